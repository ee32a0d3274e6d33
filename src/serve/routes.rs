//! The addresses. Every link and redirect is relative, so a proxy may show them under any path.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Path, Query, Request, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LOCATION, SET_COOKIE};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{AppendHeaders, IntoResponse, Json, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde::Deserialize;
use serde_json::json;

use super::access::Visitor;
use super::connection::Peer;
use super::intake::{self, Queued};
use super::pages::{self, Waiting};
use super::refusal::Refusal;
use super::reply::{self, Entered, Format, Refused};
use super::store::{Attempt, Checked, Id, Outcome, Record};
use super::{Server, downloads};
use crate::model::Error;

type Shared = State<Arc<Server>>;
type Answer = Result<Response, Refused>;

#[derive(Clone, Default, Deserialize)]
struct Asked {
    format: Option<Format>,
    spec: Option<String>,
    code: Option<String>,
}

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
            request.extensions_mut().insert(visitor);
            request.extensions_mut().insert(asked);
            next.run(request).await
        }
    };
    if let Some(mut refused) = response.extensions_mut().remove::<Refused>() {
        refused.spec = refused.spec.or(spec);
        response = reply::worded(&server, &refused, format, &root);
    }
    crate::http::protect(response.headers_mut());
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
    let page = match server.chosen_spec(asked.spec.as_deref()) {
        Ok(spec) => pages::assignment(&server, spec),
        Err(_) if asked.spec.is_none() => pages::assignments(&server),
        Err(refusal) => return Err(refusal.into()),
    };
    Ok(with_cookies(&server, &visitor, None, page))
}

/// Takes the class code, and leads back to the page that asked for it.
async fn enter(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    request: Request,
) -> Answer {
    let back = format!("./?{}", request.uri().query().unwrap_or_default());
    let (_, form) = intake::receive(&server, &visitor, request).await?;
    server.access.admit(&visitor, form.field("code"))?;
    Ok(with_cookies(&server, &visitor, None, Redirect::to(back.trim_end_matches('?'))))
}

/// Queues an upload, and names the address at which its report will be.
async fn upload(
    State(server): Shared,
    Extension(visitor): Extension<Visitor>,
    Extension(asked): Extension<Asked>,
    request: Request,
) -> Answer {
    let queued = intake::submit(&server, &visitor, asked.spec, request).await?;
    let address = format!("reports/{}", queued.id);
    let answer = match asked.format {
        Some(Format::Json) => {
            (StatusCode::ACCEPTED, Json(json!({ "report": address }))).into_response()
        }
        _ => Redirect::to(&address).into_response(),
    };
    Ok(with_cookies(&server, &visitor, queued.cookie, answer))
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

    let Queued { id, done, cookie } =
        intake::submit(&server, &visitor, asked.spec, request).await?;
    let _place = Place(&server, id);
    let _ = done.await;
    let format = asked.format.unwrap_or(Format::Text);
    let report = stored(&server, id, move |_, checked, _| reply::report(checked, format)).await?;
    let answer = ([(CONTENT_LOCATION, format!("reports/{id}"))], report);
    Ok(with_cookies(&server, &visitor, cookie, answer))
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
    stored(&server, id, move |server, checked, attempt| match (asked.format, format) {
        (None, Format::Html) => pages::result(server, id, checked, attempt),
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

async fn answers(State(server): Shared, Path(id): Path<String>) -> Answer {
    let id = Id::parse(&id).ok_or_else(|| not_found(&server))?;
    stored(&server, id, |_, _, attempt| downloads::answers(&attempt.answers)).await
}

async fn starter(
    State(server): Shared,
    Path(path): Path<HashMap<String, String>>,
    Extension(visitor): Extension<Visitor>,
    Extension(asked): Extension<Asked>,
) -> Answer {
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
fn with_cookies(
    server: &Server,
    visitor: &Visitor,
    more: Option<HeaderValue>,
    answer: impl IntoResponse,
) -> Response {
    let cookies = server.access.cookie(visitor).into_iter().chain(more);
    (AppendHeaders(cookies.map(|cookie| (SET_COOKIE, cookie))), answer).into_response()
}

fn not_found(server: &Server) -> Refusal {
    Refusal::NotFound { keep: server.settings.keep }
}
