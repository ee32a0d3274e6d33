//! The pages that a browser is sent.

mod handout;

use std::sync::LazyLock;

use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::changes::Changes;
use super::refusal::Refusal;
use super::scheduler::Stage;
use super::store::{Checked, Id};
use super::{Server, in_words};
use crate::check::Progress;
use crate::model::{Language, Points};
use crate::report::html::{Page, View};
use crate::spec::Spec;
use crate::submission::litter;
use crate::text::counted;

const STYLE: &str = include_str!("serve.css");

fn with_form(template: &'static str) -> Page {
    Page::served(template, STYLE, include_str!("form.js"))
}

pub fn respond(page: &Page, context: impl Serialize) -> Response {
    // Only a header can forbid framing.
    let policy = format!("{}; frame-ancestors 'none'", page.policy());
    ([(CONTENT_SECURITY_POLICY, policy)], Html(page.render(context))).into_response()
}

pub fn assignments(server: &Server) -> Response {
    static PAGE: LazyLock<Page> =
        LazyLock::new(|| Page::served(include_str!("assignments.html"), STYLE, ""));
    respond(&PAGE, json!({ "specs": server.specs.iter().map(summary).collect::<Value>() }))
}

pub fn assignment(server: &Server, spec: &Spec) -> Response {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        with_form(concat!(include_str!("assignment.html"), include_str!("form.html")))
    });
    let rubric = spec.criteria.iter().map(|criterion| {
        let row = spec.rows.iter().find(|row| row.criteria.contains(&criterion.id));
        json!({
            "title": criterion.title,
            "points": criterion.points,
            "manual": criterion.manual,
            "row": row.map(|row| &row.name),
        })
    });
    let context = json!({
        "spec": summary(spec),
        "several": server.specs.len() > 1,
        "rubric": rubric.collect::<Value>(),
        "penalty": spec.crash_penalty,
        "handout": handout::to_html(spec),
        "form": form(server, spec, "", None),
    });
    respond(&PAGE, context)
}

pub fn result(server: &Server, id: Id, checked: &Checked) -> Response {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        with_form(concat!(include_str!("result.html"), include_str!("form.html")))
    });
    #[derive(Serialize)]
    struct Context<'a> {
        #[serde(flatten)]
        view: View<'a>,
        id: String,
        changes: &'a Option<Changes>,
        /// Absent once the server no longer offers the assignment.
        form: Option<Value>,
    }
    let Checked { report, sources, changes } = checked;
    let form = server.spec(&report.spec).map(|spec| form(server, spec, "../", Some(id)));
    respond(&PAGE, Context { view: View::new(report, sources), id: id.to_string(), changes, form })
}

/// What a student is told while an upload is unfinished.
#[derive(Serialize)]
pub struct Waiting {
    pub message: String,
    /// In the queue, from 1. Absent once the check has begun.
    place: Option<usize>,
    /// 0 queued, 1 building, 2 playing.
    step: u8,
}

impl From<Stage> for Waiting {
    fn from(stage: Stage) -> Self {
        let (step, place, message) = match stage {
            Stage::Queued { ahead, wait } => {
                let (place, wait) = (ahead + 1, in_words(wait));
                (
                    0,
                    Some(place),
                    format!("You are number {place} in the queue. Expect about {wait}."),
                )
            }
            Stage::Checking(Progress::Building) => (1, None, "Building your program.".into()),
            Stage::Checking(Progress::Playing { runs }) => (
                2,
                None,
                format!("Playing your program: {} so far.", counted(runs as usize, "run")),
            ),
        };
        Self { message, place, step }
    }
}

pub fn waiting(id: Id, waiting: &Waiting) -> Response {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        Page::served(include_str!("waiting.html"), STYLE, include_str!("waiting.js"))
    });
    respond(&PAGE, json!({ "id": id.to_string(), "waiting": waiting }))
}

static NOTICE: LazyLock<Page> =
    LazyLock::new(|| Page::served(include_str!("notice.html"), STYLE, ""));

/// Asks for the class code.
pub fn code() -> Response {
    respond(&NOTICE, json!({ "heading": "Check your program", "asks_code": true }))
}

pub fn refused(refusal: &Refusal, root: &str) -> Response {
    let asks_code = matches!(refusal, Refusal::NoCode | Refusal::WrongCode);
    let heading = match refusal {
        _ if asks_code => "Check your program",
        Refusal::NotFound { .. } => "Not found",
        _ => "Not checked",
    };
    let (message, root) = (refusal.message(), format!("./{root}"));
    respond(
        &NOTICE,
        json!({ "heading": heading, "asks_code": asks_code, "message": message, "root": root }),
    )
}

fn summary(spec: &Spec) -> Value {
    json!({
        "name": spec.name,
        "title": spec.title,
        "languages": spec.languages.iter().map(Language::to_string).collect::<Value>(),
        "points": spec.criteria.iter().map(|criterion| criterion.points).sum::<Points>(),
    })
}

fn form(server: &Server, spec: &Spec, root: &str, previous: Option<Id>) -> Value {
    let paste_names = spec.languages.iter().map(|language| match language {
        Language::C => "main.c",
        Language::Cpp => "main.cpp",
        Language::Rust => "main.rs",
    });
    json!({
        "root": root,
        "spec": spec.name,
        "previous": previous.map(|id| id.to_string()),
        "paste_names": paste_names.collect::<Value>(),
        "megabytes": server.settings.upload_bytes >> 20,
        "keep": in_words(server.settings.keep),
        "litter": { "folders": litter::FOLDERS, "extensions": litter::EXTENSIONS },
    })
}
