//! From a posted form to a place in the queue.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::HeaderValue;
use tokio::sync::oneshot;

use super::access::Visitor;
use super::form::Form;
use super::refusal::Refusal;
use super::reply::{Entered, Format, Refused};
use super::scheduler::PendingCheck;
use super::store::{Attempt, Outcome, Record};
use super::upload::Upload;
use super::{Server, history, log};
use crate::http::Id;

/// What every handler learns of a request before its body.
#[derive(Clone)]
pub struct Visit {
    pub server: Arc<Server>,
    pub visitor: Visitor,
    pub asked: Asked,
    /// The one that is asked for, or else the one that the client accepts.
    pub format: Format,
}

/// The query of an address.
#[derive(Clone, Default, serde::Deserialize)]
pub struct Asked {
    pub format: Option<Format>,
    pub spec: Option<String>,
    pub code: Option<String>,
}

pub struct Queued {
    pub id: Id,
    /// Wakes when the check is done or dropped.
    pub done: oneshot::Receiver<()>,
    /// Makes this upload the browser's last try.
    pub cookie: Option<HeaderValue>,
}

pub async fn receive(visit: &Visit, request: Request) -> Result<(Upload, Form), Refusal> {
    let Visit { server, visitor, .. } = visit;
    let (limit, timeout) = (server.settings.upload_bytes, server.settings.client_timeout);
    let _slot = server.arriving.take(visitor.origin).ok_or(Refusal::Busy { wait: timeout })?;
    if !server.store.has_room() {
        log("error: uploads are refused, because the data folder's disk is nearly full");
        return Err(Refusal::Busy { wait: Duration::from_secs(600) });
    }
    let upload = Upload::receive(request, &server.store, limit, timeout).await?;
    let form = upload.form().await?;
    Ok((upload, form))
}

/// The address names the assignment for a form that names none, or cannot be read.
pub async fn submit(visit: &Visit, request: Request) -> Result<Queued, Refused> {
    let (Visit { server, visitor, .. }, spec) = (visit, visit.asked.spec.clone());
    let refused = |refusal, spec, form: &Form| Refused {
        refusal,
        spec,
        entered: Some(Entered::of(form).into()),
    };
    let headers = request.headers().clone();
    let (upload, form) = match receive(visit, request).await {
        Ok(received) => received,
        Err(refusal) => return Err(refused(refusal, spec, &Form::default())),
    };
    let name = form.field("spec").map(String::from).or(spec);
    let queue = || -> Result<Queued, Refusal> {
        server.access.admit(visitor, form.field("code"))?;
        let spec = server.chosen_spec(name.as_deref())?;
        if !form.has_work() {
            return Err(Refusal::NoFiles);
        }
        form.answers("")?;
        let named = || form.field("previous").and_then(Id::parse).or(form.again());
        let previous = history::last_upload(&headers, &spec.name).or_else(named);
        let id = Id::random().map_err(Refusal::fault)?;
        let record = Record::new(&spec.name, previous, Outcome::Unfinished, Attempt::default());
        server.store.save(id, &record).map_err(Refusal::fault)?;
        let (_done, done) = oneshot::channel();
        let check = PendingCheck { id, spec: spec.clone(), upload, previous, _done };
        let client = visitor.client(form.field("client"));
        let admitted = server.scheduler.admit(check, client, visitor.origin);
        admitted.inspect_err(|_| server.store.remove(id))?;
        Ok(Queued { id, done, cookie: history::cookie(visitor, &spec.name, id) })
    };
    queue().map_err(|refusal| refused(refusal, name, &form))
}
