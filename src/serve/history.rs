//! A browser's earlier tries at an assignment. A cookie names its last upload, and each upload names
//! the one before it, so neither Back nor a second tab changes what "the last try" is.

use axum::http::{HeaderMap, HeaderValue};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Server;
use super::access::{self, Visitor};
use super::store::{Attempt, Outcome};
use crate::http::Id;
use crate::model::Report;

/// How many uploads that gave no report are looked past.
const MOST_PASSED_OVER: usize = 10;

fn cookie_name(spec: &str) -> String {
    format!("last-{}", utf8_percent_encode(spec, NON_ALPHANUMERIC))
}

pub fn last_upload(headers: &HeaderMap, spec: &str) -> Option<Id> {
    let name = cookie_name(spec);
    Id::parse(access::cookies(headers).find(|cookie| cookie.name() == name)?.value())
}

/// It needs no signature: whoever knows a report's id may read that report.
pub fn cookie(visitor: &Visitor, spec: &str, upload: Id) -> Option<HeaderValue> {
    visitor.cookie(cookie_name(spec), upload).to_string().try_into().ok()
}

#[derive(Default)]
pub struct History {
    /// The last upload that was looked at. Its answers and its choice of program still hold.
    pub attempt: Option<Attempt>,
    pub report: Option<Report>,
}

impl History {
    pub fn from_last(server: &Server, mut last: Option<Id>) -> Self {
        let (mut history, mut comparable) = (Self::default(), true);
        for _ in 0..MOST_PASSED_OVER {
            let Some((id, record)) = last.and_then(|id| Some((id, server.store.load(id)?))) else {
                break;
            };
            last = record.previous;
            // The last try is one that is still being checked, and no earlier one may pass for it.
            comparable &= server.scheduler.stage(id).is_none();
            if !matches!(record.outcome, Outcome::Unfinished) {
                history.attempt.get_or_insert(record.attempt);
            }
            if let Outcome::Checked(checked) = record.outcome {
                history.report = comparable.then_some(checked.report);
                break;
            }
        }
        history
    }
}
