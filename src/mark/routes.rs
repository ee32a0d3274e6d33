//! The page, and the requests that it makes.

use std::sync::{Arc, LazyLock};

use axum::extract::{Path, Query, Request, State};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::dealer::Visitor;
use super::save::LONGEST_TEXT;
use super::{Refusal, Server, downloads, work};
use crate::class::publish::INDEX;
use crate::http;
use crate::jobs::{self, lock};
use crate::model::Error;
use crate::report::html::Page;

type Shared = State<Arc<Server>>;
type Reply = Result<Response, Refusal>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    key: String,
    file: String,
}

pub fn router(server: Arc<Server>) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/download", get(async |server, Query(asked)| file(server, asked).await))
        // The key is in the path, so that the links between these pages keep it.
        .route("/results/{key}/{*file}", get(async |server, Path(asked)| file(server, asked).await))
        .route("/{action}", post(action))
        .layer(middleware::from_fn_with_state(server.clone(), guard))
        .with_state(server)
}

/// Every request passes here first, whatever its path.
async fn guard(State(server): Shared, request: Request, next: Next) -> Response {
    let Query(Parameters { key, .. }) = Query::try_from_uri(request.uri()).unwrap_or_default();
    let path = request.uri().path();
    let key =
        path.strip_prefix("/results/").and_then(|rest| rest.split('/').next()).unwrap_or(&key);
    let mut response = match server.access.admit(key, request.headers(), path == "/") {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    http::protect(response.headers_mut());
    response
}

async fn on_a_thread(work: impl FnOnce() -> Reply + Send + 'static) -> Reply {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::defect())?
}

/// A request and an answer in JSON.
async fn action(
    State(server): Shared,
    Path(action): Path<String>,
    Query(visitor): Query<Visitor>,
    Json(asked): Json<Value>,
) -> Reply {
    on_a_thread(move || Ok(Json(act(server, &action, &visitor, &asked)?).into_response())).await
}

fn act(server: Arc<Server>, action: &str, who: &Visitor, asked: &Value) -> Result<Value, Refusal> {
    let field = |name: &str| asked[name].as_str().unwrap_or_default();
    match action {
        "poll" => {
            server.games.sweep();
            Ok(server.marking()?.poll(who, &read(asked)?))
        }
        "student" => {
            let mut marking = server.marking()?;
            let student = marking.find(field("student"))?;
            Ok(marking.show(who, student)?)
        }
        "file" => {
            let marking = server.marking()?;
            let standing = marking.standing(marking.find(field("student"))?);
            Ok(work::source(&marking.class, &standing, field("file"))?.text.into())
        }
        "leave" => {
            lock(&server.marking).dealer.release(who);
            server.games.stop(who);
            Ok(Value::Null)
        }
        "next" => Ok(server.marking()?.next(who, field("after"), asked["item"].as_str())?),
        "mark" => server.marking()?.save_mark(who, read(asked)?),
        "item" => server.marking()?.save_item(who, read(asked)?),
        "play" => server.start_game(who, &read(asked)?).map(|played| json!(played)),
        "type" => server.games.type_in(who, read(asked)?).map(|played| json!(played)),
        "answer" => server.answer(&read(asked)?),
        "fix" => server.fix(&read(asked)?).map(Value::from),
        "waive" => server.waive(&read(asked)?).map(Value::from),
        "publish" => server.publish(who.anonymous, asked["include_pending"] == true),
        _ => Err(Refusal::Unknown("action")),
    }
}

fn read<T: DeserializeOwned>(asked: &Value) -> Result<T, Error> {
    T::deserialize(asked).map_err(|why| Error::Usage(format!("the request is not whole: {why}")))
}

async fn page(State(server): Shared) -> Reply {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        let script = concat!(
            include_str!("page/server.js"),
            include_str!("page/outbox.js"),
            include_str!("page/student.js"),
            include_str!("page/editor.js"),
            include_str!("page/comments.js"),
            include_str!("page/program.js"),
            include_str!("page/class.js"),
            include_str!("page/keys.js"),
        );
        Page::served(include_str!("page/page.html"), include_str!("page/page.css"), script)
    });
    on_a_thread(move || {
        let marking = lock(&server.marking);
        let context = json!({
            "title": marking.class.register.assignment.title,
            "folder": marking.identity(),
            "index": format!("results/{}/{INDEX}", server.access.key),
            "markers": marking.class.settings.markers,
            "longest": LONGEST_TEXT,
        });
        Ok(http::page(&PAGE, context))
    })
    .await
}

/// One of the results. A page shows the marks given since they were written, but writes nothing.
async fn file(State(server): Shared, Parameters { file, .. }: Parameters) -> Reply {
    on_a_thread(move || {
        let marking = server.marking()?;
        if marking.has_unpublished_changes
            && let Some(page) = marking.class.preview(&file, jobs::cores())?
        {
            return Ok(http::stored_page(page.into_bytes()));
        }
        let students: Vec<_> = marking.class.students.iter().map(|one| one.key.clone()).collect();
        let folder = marking.class.folder.clone();
        drop(marking);
        let bytes = downloads::read(&folder, &students, &file)?;
        let is_page = file.ends_with(".html");
        Ok(if is_page { http::stored_page(bytes) } else { http::download(&file, bytes) })
    })
    .await
}
