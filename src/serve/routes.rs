//! The addresses. Every link and redirect is relative, so a proxy may show them under any path.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, Query, Request, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LOCATION, SET_COOKIE};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Json, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::oneshot;

use super::access::Visitor;
use super::connection::Peer;
use super::pages::{self, Waiting};
use super::refusal::Refusal;
use super::reply::{self, Format};
use super::scheduler::PendingCheck;
use super::store::{Checked, Id, Outcome, Record};
use super::upload::{Form, Upload};
use super::{Server, log};
use crate::model::Error;
use crate::spec::Spec;

type Shared = State<Arc<Server>>;
type Answer = Result<Response, Refusal>;

#[derive(Clone, Default, Deserialize)]
struct Asked {
    format: Option<Format>,
    spec: Option<String>,
}

pub fn router(server: Arc<Server>) -> Router {
    Router::new()
        .route("/", get(first_page).post(enter))
        .route("/upload", post(upload))
        .route("/check", post(check))
        .route("/reports/{id}", get(report))
        .route("/reports/{id}/status", get(status))
        .fallback(async |State(server): Shared| not_found(&server))
        .method_not_allowed_fallback(async || Refusal::NoForm)
        .layer(middleware::from_fn_with_state(server.clone(), around))
        .with_state(server)
}

/// Learns who asks and for what format, and finishes every answer.
async fn around(
    State(server): Shared,
    Extension(Peer(peer)): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let asked = Query::<Asked>::try_from_uri(request.uri()).map(|query| query.0);
    let format = asked.as_ref().ok().and_then(|asked| asked.format);
    let format = format.unwrap_or(Format::accepted(request.headers()));
    let root = "../".repeat(request.uri().path().matches('/').count().saturating_sub(1));
    let visitor = server.access.identify(peer, request.headers(), request.method() == Method::POST);

    let mut response = match (visitor, asked) {
        (Err(refusal), _) => refusal.into_response(),
        (_, Err(_)) => Refusal::UnknownFormat.into_response(),
        (Ok(visitor), Ok(asked)) => {
            request.extensions_mut().insert(visitor);
            request.extensions_mut().insert(asked);
            next.run(request).await
        }
    };
    if let Some(refusal) = response.extensions().get::<Refusal>() {
        response = reply::worded(refusal, format, &root);
    }
    reply::protect(response.headers_mut());
    response
}

async fn first_page(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Extension(asked): Extension<Asked>,
) -> Answer {
    if server.access.admit(&visitor, None).is_err() {
        return Ok(pages::code());
    }
    let page = match chosen_spec(&server, asked.spec.as_deref()) {
        Ok(spec) => pages::assignment(&server, spec),
        Err(_) if asked.spec.is_none() => pages::assignments(&server),
        Err(refusal) => return Err(refusal),
    };
    Ok(with_session(&server, &visitor, page))
}

/// Takes the class code, and leads back to the page that asked for it.
async fn enter(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    request: Request,
) -> Answer {
    let back = format!("./?{}", request.uri().query().unwrap_or_default());
    receive(&server, &visitor, request).await?;
    Ok(with_session(&server, &visitor, Redirect::to(back.trim_end_matches('?'))))
}

/// Queues an upload, and names the address at which its report will be.
async fn upload(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Extension(asked): Extension<Asked>,
    request: Request,
) -> Answer {
    let (id, _) = submit(&server, &visitor, request).await?;
    let address = format!("reports/{id}");
    let answer = match asked.format {
        Some(Format::Json) => {
            (StatusCode::ACCEPTED, Json(json!({ "report": address }))).into_response()
        }
        _ => Redirect::to(&address).into_response(),
    };
    Ok(with_session(&server, &visitor, answer))
}

/// Queues an upload, and waits for its report.
async fn check(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Extension(asked): Extension<Asked>,
    request: Request,
) -> Answer {
    /// A client that hangs up gives up its place.
    struct Place<'a>(&'a Server, Id);
    impl Drop for Place<'_> {
        fn drop(&mut self) {
            self.0.scheduler.withdraw(self.1);
        }
    }

    let (id, done) = submit(&server, &visitor, request).await?;
    let _place = Place(&server, id);
    let _ = done.await;
    let format = asked.format.unwrap_or(Format::Text);
    let report = stored(&server, id, move |_, checked| reply::report(checked, format)).await?;
    Ok(with_session(&server, &visitor, ([(CONTENT_LOCATION, format!("reports/{id}"))], report)))
}

async fn report(
    State(server): Shared,
    Path(id): Path<String>,
    Extension(asked): Extension<Asked>,
    headers: HeaderMap,
) -> Answer {
    let id = Id::parse(&id).ok_or_else(|| not_found(&server))?;
    let format = asked.format.unwrap_or(Format::accepted(&headers));
    if let Some(waiting) = server.scheduler.stage(id).map(Waiting::from) {
        let answer = match format {
            Format::Html => pages::waiting(id, &waiting),
            Format::Json => Json(waiting).into_response(),
            Format::Text => (waiting.message + "\n").into_response(),
        };
        return Ok((StatusCode::ACCEPTED, answer).into_response());
    }
    stored(&server, id, move |server, checked| match (asked.format, format) {
        (None, Format::Html) => pages::result(server, id, checked),
        _ => {
            let name = format!("attachment; filename=\"report.{}\"", format.extension());
            ([(CONTENT_DISPOSITION, name)], reply::report(checked, format)).into_response()
        }
    })
    .await
}

/// What the waiting page polls: `null` once there is nothing to wait for.
async fn status(State(server): Shared, Path(id): Path<String>) -> Json<Option<Waiting>> {
    Json(Id::parse(&id).and_then(|id| server.scheduler.stage(id)).map(Waiting::from))
}

/// Reads a form from a visitor who has a session, or sends the class code in it.
async fn receive(
    server: &Server,
    visitor: &Visitor,
    request: Request,
) -> Result<(Upload, Form), Refusal> {
    let settings = &server.settings;
    let _slot = server
        .arriving
        .take(visitor.origin)
        .ok_or(Refusal::Busy { wait: settings.client_timeout })?;
    if !server.store.has_room() {
        log("error: uploads are refused, because the data folder's disk is nearly full");
        return Err(Refusal::Busy { wait: Duration::from_secs(600) });
    }
    let upload =
        Upload::receive(request, &server.store, settings.upload_bytes, settings.client_timeout)
            .await?;
    let form = upload.form().await?;
    server.access.admit(visitor, form.field("code"))?;
    Ok((upload, form))
}

/// The receiver wakes when the check is done or dropped.
async fn submit(
    server: &Server,
    visitor: &Visitor,
    request: Request,
) -> Result<(Id, oneshot::Receiver<()>), Refusal> {
    let (upload, form) = receive(server, visitor, request).await?;
    let spec = chosen_spec(server, form.field("spec"))?.clone();
    if form.files.is_empty() {
        return Err(Refusal::NoFiles);
    }
    let id = Id::random().map_err(Refusal::fault)?;
    server.store.save(id, &Record::new(&spec.name, Outcome::Unfinished)).map_err(Refusal::fault)?;
    let (_done, wakes) = oneshot::channel();
    let check = PendingCheck {
        id,
        spec,
        upload,
        previous: form.field("previous").and_then(Id::parse),
        _done,
    };
    let admitted =
        server.scheduler.admit(check, visitor.client(form.field("client")), visitor.origin);
    admitted.map(|()| (id, wakes)).inspect_err(|_| server.store.remove(id))
}

/// Shows a finished report, off the thread that serves connections.
async fn stored(
    server: &Arc<Server>,
    id: Id,
    show: impl FnOnce(&Server, &Checked) -> Response + Send + 'static,
) -> Answer {
    let server = server.clone();
    let load = move || match server.store.load(id).ok_or_else(|| not_found(&server))?.outcome {
        Outcome::Checked(checked) => Ok(show(&server, &checked)),
        Outcome::Unfinished => Err(Refusal::Dropped),
        Outcome::Unusable { reason } => Err(Refusal::Unusable { reason }),
        Outcome::Fault => Err(Refusal::Fault),
    };
    let shown = tokio::task::spawn_blocking(load).await;
    shown.map_err(|panic| Refusal::fault(Error::io("show a report", panic)))?
}

/// A server with one assignment needs no name for it.
fn chosen_spec<'a>(server: &'a Server, name: Option<&str>) -> Result<&'a Spec, Refusal> {
    let chosen = match (name, server.specs.as_slice()) {
        (Some(name), _) => server.spec(name),
        (None, [only]) => Some(only),
        (None, _) => None,
    };
    let known = || server.specs.iter().map(|spec| spec.name.clone()).collect();
    chosen.ok_or_else(|| Refusal::UnknownSpec { known: known() })
}

fn with_session(server: &Server, visitor: &Visitor, answer: impl IntoResponse) -> Response {
    (server.access.cookie(visitor).map(|cookie| [(SET_COOKIE, cookie)]), answer).into_response()
}

fn not_found(server: &Server) -> Refusal {
    Refusal::NotFound { keep: server.settings.keep }
}
