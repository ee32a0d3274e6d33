//! The addresses. Every link and redirect is relative, so a proxy may show them under any path.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Path, Query, Request, State};
use axum::http::header::{CONTENT_LOCATION, SET_COOKIE};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{AppendHeaders, IntoResponse, Json, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde_json::json;

use super::connection::Peer;
use super::intake::{self, Asked, Queued, Visit};
use super::pages::{self, Waiting};
use super::refusal::Refusal;
use super::reply::{self, Entered, Format, Refused};
use super::store::{Attempt, Checked, Outcome, Record};
use super::{Server, downloads};
use crate::http::{self, Id};
use crate::model::Error;

type Shared = State<Arc<Server>>;
type Answer = Result<Response, Refused>;

pub fn router(server: Arc<Server>) -> Router {
    Router::new()
        .route("/", get(first_page).post(enter))
        .route("/upload", post(upload))
        .route("/check", post(check))
        .route("/reports/{id}", get(report))
        .route("/reports/{id}/status", get(status))
        .route("/reports/{id}/answers.txt", get(answers))
        .route("/starter/{spec}", get(starter))
        .route("/starter/{spec}/{*file}", get(starter))
        .fallback(async |State(server): Shared| Refused::from(not_found(&server)))
        .method_not_allowed_fallback(async || Refused::from(Refusal::NoForm))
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
    let Asked { format, spec, .. } = asked.as_ref().cloned().unwrap_or_default();
    let format = format.unwrap_or(Format::accepted(request.headers()));
    let root = "../".repeat(request.uri().path().matches('/').count().saturating_sub(1));
    let visitor = server.access.identify(peer, request.headers(), request.method() == Method::POST);

    let mut response = match (visitor, asked) {
        (Err(refusal), _) => Refused::from(refusal).into_response(),
        (_, Err(_)) => Refused::from(Refusal::UnknownFormat).into_response(),
        (Ok(visitor), Ok(asked)) => {
            let server = server.clone();
            request.extensions_mut().insert(Visit { server, visitor, asked, format });
            next.run(request).await
        }
    };
    if let Some(mut refused) = response.extensions_mut().remove::<Refused>() {
        refused.spec = refused.spec.or(spec);
        response = reply::worded(&server, &refused, format, &root);
    }
    http::protect(response.headers_mut());
    response
}

async fn first_page(Extension(visit): Extension<Visit>) -> Answer {
    let Visit { server, visitor, asked, .. } = &visit;
    if server.access.admit(visitor, None).is_err() {
        return Ok(pages::code());
    }
    let page = match server.chosen_spec(asked.spec.as_deref()) {
        Ok(spec) => pages::assignment(server, spec),
        Err(_) if asked.spec.is_none() => pages::assignments(server),
        Err(refusal) => return Err(refusal.into()),
    };
    Ok(with_cookies(&visit, None, page))
}

/// Takes the class code, and leads back to the page that asked for it.
async fn enter(Extension(visit): Extension<Visit>, request: Request) -> Answer {
    let back = format!("./?{}", request.uri().query().unwrap_or_default());
    let (_, form) = intake::receive(&visit, request).await?;
    visit.server.access.admit(&visit.visitor, form.field("code"))?;
    Ok(with_cookies(&visit, None, Redirect::to(back.trim_end_matches('?'))))
}

/// Queues an upload, and names the address at which its report will be.
async fn upload(Extension(visit): Extension<Visit>, request: Request) -> Answer {
    let Queued { id, cookie, .. } = intake::submit(&visit, request).await?;
    let address = format!("reports/{id}");
    Ok(if visit.asked.format == Some(Format::Json) {
        with_cookies(&visit, cookie, (StatusCode::ACCEPTED, Json(json!({ "report": address }))))
    } else {
        with_cookies(&visit, cookie, Redirect::to(&address))
    })
}

/// Queues an upload, and waits for its report.
async fn check(Extension(visit): Extension<Visit>, request: Request) -> Answer {
    /// A client that hangs up gives up its place.
    struct Place<'a>(&'a Server, Id);
    impl Drop for Place<'_> {
        fn drop(&mut self) {
            self.0.scheduler.withdraw(self.1);
        }
    }

    let Queued { id, done, cookie } = intake::submit(&visit, request).await?;
    let _place = Place(&visit.server, id);
    let _ = done.await;
    let format = visit.asked.format.unwrap_or(Format::Text);
    let report = stored(&visit.server, id, move |_, checked, _| reply::report(checked, format));
    let answer = ([(CONTENT_LOCATION, format!("reports/{id}"))], report.await?);
    Ok(with_cookies(&visit, cookie, answer))
}

async fn report(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Answer {
    let Visit { server, asked, format, .. } = visit;
    let id = Id::parse(&id).ok_or_else(|| not_found(&server))?;
    if let Some(waiting) = server.scheduler.stage(id).map(Waiting::from) {
        let answer = match format {
            Format::Html => pages::waiting(id, &waiting),
            Format::Json => Json(waiting).into_response(),
            Format::Text => (waiting.message + "\n").into_response(),
        };
        return Ok((StatusCode::ACCEPTED, answer).into_response());
    }
    stored(&server, id, move |server, checked, attempt| match (asked.format, format) {
        (None, Format::Html) => pages::result(server, id, checked, attempt),
        _ => http::download(format.file_name(), reply::report(checked, format)),
    })
    .await
}

/// What the waiting page polls: `null` once there is nothing to wait for.
async fn status(State(server): Shared, Path(id): Path<String>) -> Json<Option<Waiting>> {
    Json(Id::parse(&id).and_then(|id| server.scheduler.stage(id)).map(Waiting::from))
}

async fn answers(State(server): Shared, Path(id): Path<String>) -> Answer {
    let id = Id::parse(&id).ok_or_else(|| not_found(&server))?;
    stored(&server, id, |_, _, attempt| downloads::answers(&attempt.answers)).await
}

async fn starter(
    Extension(visit): Extension<Visit>,
    path: Path<HashMap<String, String>>,
) -> Answer {
    let Visit { server, visitor, asked, .. } = visit;
    let part = |name: &str| path.get(name).map(String::as_str);
    let admitted = server.access.admit(&visitor, asked.code.as_deref());
    let file =
        admitted.and_then(|()| downloads::starter(server.chosen_spec(part("spec"))?, part("file")));
    file.map_err(|refusal| Refused { spec: part("spec").map(String::from), ..refusal.into() })
}

/// Shows a finished report, off the thread that serves connections.
async fn stored(
    server: &Arc<Server>,
    id: Id,
    show: impl FnOnce(&Server, &Checked, &Attempt) -> Response + Send + 'static,
) -> Answer {
    let server = server.clone();
    let load = move || -> Answer {
        let Record { spec, outcome, attempt, .. } =
            server.store.load(id).ok_or_else(|| not_found(&server))?;
        let refusal = match outcome {
            Outcome::Checked(checked) => return Ok(show(&server, &checked, &attempt)),
            Outcome::Unfinished => Refusal::Dropped,
            Outcome::Unusable(cause) => Refusal::Unusable(Box::new(cause)),
            Outcome::Fault => Refusal::Fault,
        };
        Err(Refused { refusal, spec: Some(spec), entered: Some(Entered::kept(id, attempt).into()) })
    };
    let shown = tokio::task::spawn_blocking(load).await;
    shown.map_err(|panic| Refusal::fault(Error::io("show a report", panic)))?
}

/// Gives a session to a visitor who has none, and sets one more cookie.
fn with_cookies(visit: &Visit, more: Option<HeaderValue>, answer: impl IntoResponse) -> Response {
    let cookies = visit.server.access.cookie(&visit.visitor).into_iter().chain(more);
    (AppendHeaders(cookies.map(|cookie| (SET_COOKIE, cookie))), answer).into_response()
}

fn not_found(server: &Server) -> Refusal {
    Refusal::NotFound { keep: server.settings.keep }
}
