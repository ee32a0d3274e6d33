//! The page, and the requests that it makes.

use std::sync::{Arc, LazyLock};

use axum::extract::{Query, Request, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::dealer::Visitor;
use super::save::LONGEST_TEXT;
use super::{Refusal, Server, downloads, lock, work};
use crate::http;
use crate::model::Error;
use crate::report::html::Page;

type Shared = Arc<Server>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    key: String,
    file: String,
}

#[derive(Deserialize)]
struct Student {
    student: String,
}

#[derive(Deserialize)]
struct File {
    student: String,
    file: String,
}

pub fn router(server: Shared) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/download", get(download))
        .route(
            "/poll",
            call(|server, visitor, poll| {
                server.games.sweep();
                Ok(server.desk()?.poll(visitor, &poll))
            }),
        )
        .route(
            "/student",
            call(|server, visitor, Student { student }| {
                let mut desk = server.desk()?;
                let student = desk.find(&student)?;
                Ok(desk.show(visitor, student)?)
            }),
        )
        .route(
            "/file",
            call(|server, _, File { student, file }| {
                let desk = server.desk()?;
                Ok(work::source(&desk.class, &desk.standing(desk.find(&student)?), &file)?.text)
            }),
        )
        .route(
            "/leave",
            call(|server, visitor, ()| {
                lock(&server.desk).dealer.release(visitor);
                server.games.stop(visitor);
                Ok(())
            }),
        )
        .route("/next", call(|server, visitor, next| Ok(server.desk()?.next(visitor, &next)?)))
        .route("/mark", call(|server, visitor, change| server.desk()?.save_mark(visitor, change)))
        .route("/item", call(|server, visitor, change| server.desk()?.save_item(visitor, change)))
        .route("/play", call(|server, visitor, start| server.start_game(visitor, &start)))
        .route("/type", call(|server, visitor, typed| server.games.type_in(visitor, typed)))
        .route("/answer", call(|server, _, answer| server.clone().answer(&answer)))
        .route("/fix", call(|server, _, fix| server.fix(&fix)))
        .route("/waive", call(|server, _, waiver| server.waive(&waiver)))
        .route("/publish", call(|server, visitor, asked| server.publish(visitor, &asked)))
        .layer(middleware::from_fn_with_state(server.clone(), guard))
        .with_state(server)
}

/// Every request passes here first, whatever its path.
async fn guard(State(server): State<Shared>, request: Request, next: Next) -> Response {
    let Query(Parameters { key, .. }) = Query::try_from_uri(request.uri()).unwrap_or_default();
    let mut response =
        match server.access.admit(&key, request.headers(), request.uri().path() == "/") {
            Ok(()) => next.run(request).await,
            Err(refusal) => refusal.into_response(),
        };
    http::protect(response.headers_mut());
    response
}

/// A request and an answer in JSON.
fn call<Asked, Reply>(
    work: fn(&Shared, &Visitor, Asked) -> Result<Reply, Refusal>,
) -> MethodRouter<Shared>
where
    Asked: DeserializeOwned + Send + 'static,
    Reply: Serialize + Send + 'static,
{
    post(move |State(server): State<Shared>, Query(visitor): Query<Visitor>, Json(asked)| {
        on_a_thread(move || work(&server, &visitor, asked).map(Json))
    })
}

async fn on_a_thread<Reply: Send + 'static>(
    work: impl FnOnce() -> Result<Reply, Refusal> + Send + 'static,
) -> Result<Reply, Refusal> {
    let defect = |_| Error::Fault("ttygrade met a defect of its own".to_owned());
    tokio::task::spawn_blocking(work).await.map_err(defect)?
}

async fn page(State(server): State<Shared>) -> Result<impl IntoResponse, Refusal> {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        let script = [
            include_str!("page/server.js"),
            include_str!("page/outbox.js"),
            include_str!("page/student.js"),
            include_str!("page/editor.js"),
            include_str!("page/comments.js"),
            include_str!("page/program.js"),
            include_str!("page/class.js"),
            include_str!("page/keys.js"),
        ];
        Page::served(
            include_str!("page/page.html"),
            include_str!("page/page.css"),
            &script.concat(),
        )
    });
    on_a_thread(move || {
        let desk = lock(&server.desk);
        let page = PAGE.render(json!({
            "title": desk.class.register.assignment.title,
            "folder": desk.identity(),
            "markers": desk.class.settings.markers,
            "longest": LONGEST_TEXT,
        }));
        let policy = format!("{}; frame-ancestors 'none'", PAGE.policy());
        Ok(([(CONTENT_SECURITY_POLICY, policy)], Html(page)))
    })
    .await
}

async fn download(
    State(server): State<Shared>,
    Query(Parameters { file, .. }): Query<Parameters>,
) -> Result<impl IntoResponse, Refusal> {
    on_a_thread(move || {
        let desk = server.desk()?;
        let students: Vec<_> = desk.class.students.iter().map(|one| one.key.clone()).collect();
        let folder = desk.class.folder.clone();
        drop(desk);
        let bytes = downloads::read(&folder, &students, &file)?;
        let name = file.rsplit('/').next().unwrap_or_default();
        Ok(([(CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], bytes))
    })
    .await
}
