//! Answers in the form that the client asked for: a page, JSON or text.

use axum::http::header::{
    ACCEPT, CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, RETRY_AFTER,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Json, Response};
use serde::Deserialize;
use serde_json::json;

use super::pages;
use super::refusal::Refusal;
use super::store::Checked;
use crate::report::{html, terminal};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Text,
    Json,
    Html,
}

impl Format {
    /// For a request that names none: a page for a browser, and text for everyone else.
    pub fn accepted(headers: &HeaderMap) -> Self {
        match headers.get(ACCEPT).and_then(|accept| accept.to_str().ok()) {
            Some(accept) if accept.contains("text/html") => Self::Html,
            _ => Self::Text,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Json => "json",
            Self::Html => "html",
        }
    }
}

/// The report as `check` prints it.
pub fn report(checked: &Checked, format: Format) -> Response {
    let Checked { report, sources, .. } = checked;
    match format {
        Format::Text => terminal::plain(&terminal::render(report)).into_response(),
        Format::Json => Json(report).into_response(),
        Format::Html => pages::respond(html::page(), html::View::new(report, sources)),
    }
}

/// A refusal travels as it is until `worded` knows the format that the client wants.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status(), axum::Extension(self)).into_response()
    }
}

/// `root` leads from the request's address to the first page.
pub fn worded(refusal: &Refusal, format: Format, root: &str) -> Response {
    let (message, retry_after) = (refusal.message(), refusal.retry_after());
    let body = match format {
        Format::Text => format!("{}\n", text::harmless(&message)).into_response(),
        Format::Json => {
            Json(json!({ "error": message, "retry_after": retry_after })).into_response()
        }
        Format::Html => pages::refused(refusal, root),
    };
    (refusal.status(), retry_after.map(|wait| [(RETRY_AFTER, wait)]), body).into_response()
}

/// The headers of every answer. A report's address is its key, so it must not leak or be cached.
pub fn protect(headers: &mut HeaderMap) {
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-store"),
    ] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    headers.insert("x-robots-tag", HeaderValue::from_static("noindex"));
}
