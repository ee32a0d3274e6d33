//! Answers in the form that the client asked for: a page, JSON or text.

use axum::http::HeaderMap;
use axum::http::header::{ACCEPT, RETRY_AFTER};
use axum::response::{IntoResponse, Json, Response};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::form::Form;
use super::refusal::Refusal;
use super::store::{Attempt, Checked};
use super::{Server, pages};
use crate::http::{self, Id};
use crate::report::html::View;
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

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Text => "report.txt",
            Self::Json => "report.json",
            Self::Html => "report.html",
        }
    }
}

const ANSWER_BY_CURL: &str = "This server takes the file of answers as -F answers=@FILE.\n";

/// The report as `check` prints it.
pub fn report(checked: &Checked, format: Format) -> Response {
    let Checked { report, sources, .. } = checked;
    match format {
        Format::Text => {
            let how = if report.stuck_at().is_some() { ANSWER_BY_CURL } else { "" };
            (terminal::plain(&terminal::render(report)) + how).into_response()
        }
        Format::Json => Json(report).into_response(),
        Format::Html => http::page(html::page(), View::new(report, sources).without_commands()),
    }
}

/// A refusal, with what a page needs to let the student go on from it.
#[derive(Clone)]
pub struct Refused {
    pub refusal: Refusal,
    /// The name of the assignment that the request was about.
    pub spec: Option<String>,
    /// Present where it was an upload.
    pub entered: Option<Box<Entered>>,
}

/// What the upload form is filled in with again.
#[derive(Clone, Default, Serialize)]
pub struct Entered {
    pasted: String,
    /// Which program of a lab was pasted.
    name: Option<String>,
    /// Hidden fields.
    carried: Vec<(String, String)>,
    /// The files that the server has kept, and those among them that hold a `main`.
    files: Vec<String>,
    programs: Vec<String>,
    lost_files: bool,
}

impl Entered {
    /// Of a form that was refused at once. Nothing is stored for those.
    pub fn of(form: &Form) -> Self {
        let (pasted, lost_files) = (form.pasted().to_owned(), !form.files.is_empty());
        let name = form.field("name").map(String::from);
        Self { pasted, name, carried: form.carried(), lost_files, ..Self::default() }
    }

    pub fn kept(id: Id, attempt: Attempt) -> Self {
        let work = attempt.work.unwrap_or_default();
        Self {
            pasted: work.pasted,
            carried: vec![("again".into(), id.to_string())],
            files: work.files.into_iter().map(|file| file.path).collect(),
            programs: Some(attempt.programs).filter(|all| all.len() > 1).unwrap_or_default(),
            ..Self::default()
        }
    }
}

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, spec: None, entered: None }
    }
}

/// It travels as it is until `worded` knows the format that the client wants.
impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        (self.refusal.status(), axum::Extension(self)).into_response()
    }
}

/// `root` leads from the request's address to the first page.
pub fn worded(server: &Server, refused: &Refused, format: Format, root: &str) -> Response {
    let refusal = &refused.refusal;
    let (message, retry_after) = (refusal.message(), refusal.retry_after());
    let body = match format {
        Format::Text => format!("{}\n", text::harmless(&message)).into_response(),
        Format::Json => {
            let page = json!({ "message": refusal.on_page(), "asks_code": refusal.asks_code() });
            Json(json!({ "error": message, "retry_after": retry_after, "page": page }))
                .into_response()
        }
        Format::Html => pages::refused(server, refused, root),
    };
    (refusal.status(), retry_after.map(|wait| [(RETRY_AFTER, wait)]), body).into_response()
}
