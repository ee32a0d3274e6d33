//! The pages that a browser is sent.

mod handout;

use std::sync::LazyLock;

use axum::response::Response;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::reply::Refused;
use super::scheduler::Stage;
use super::store::{Attempt, Checked};
use super::work::lab_programs;
use super::{Server, downloads, in_words};
use crate::check::Progress;
use crate::http::{self, Id};
use crate::model::Language;
use crate::report::html::{Link, Page, View};
use crate::spec::{Answers, Spec};
use crate::submission::litter;
use crate::text::{counted, in_address};

const STYLE: &str = include_str!("serve.css");

fn with_form(template: &'static str) -> Page {
    Page::served(template, STYLE, concat!(include_str!("send.js"), include_str!("form.js")))
}

pub fn assignments(server: &Server) -> Response {
    static PAGE: LazyLock<Page> =
        LazyLock::new(|| Page::served(include_str!("assignments.html"), STYLE, ""));
    http::page(&PAGE, json!({ "specs": server.specs.iter().map(summary).collect::<Value>() }))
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
            "bonus": criterion.bonus,
            "manual": criterion.manual,
            "row": row.map(|row| &row.name),
        })
    });
    let starter = spec.folder("starter").into_iter().map(
        |file| json!({ "address": downloads::starter_address(spec, &file.path), "path": file.path }),
    );
    let context = json!({
        "spec": summary(spec),
        "several": server.specs.len() > 1,
        "rubric": rubric.collect::<Value>(),
        "penalty": spec.crash_penalty,
        "handout": handout::to_html(spec),
        "starter": starter.collect::<Value>(),
        "form": form(server, spec, ""),
    });
    http::page(&PAGE, context)
}

pub fn result(server: &Server, id: Id, checked: &Checked, attempt: &Attempt) -> Response {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        with_form(concat!(include_str!("result.html"), include_str!("form.html")))
    });
    let Checked { report, sources, changes } = checked;
    // Absent once the server no longer offers the assignment.
    let spec = server.spec(&report.spec);
    let changes = changes.as_ref().map(|changes| {
        json!({ "scores": changes.scores(report), "remark": changes.remark(), "lists": changes.lists() })
    });
    let mut built = report.build.iter().flat_map(|build| &build.files);
    let answers = Answers::parse("answers", attempt.answers.as_bytes()).unwrap_or_default();
    let tried = (report.findings().filter_map(|finding| finding.question.as_deref()))
        .filter_map(|question| Some((question, *answers.to(question, question).last()?)));
    let around = json!({
        "id": id.to_string(),
        "changes": changes,
        "form": spec.map(|spec| form(server, spec, "../")),
        "can_repeat": spec.is_some() && attempt.work.is_some(),
        "answers": attempt.answers,
        "tried": tried.collect::<Value>(),
        "programs": attempt.programs,
        "program": built.find(|file| attempt.programs.contains(file)),
    });
    let view = View::new(report, sources).with_links(links(server, spec, "../")).without_commands();
    http::page(&PAGE, context! { ..Serde(view), ..Serde(around) })
}

/// Back to an assignment, and to the others.
fn links(server: &Server, spec: Option<&Spec>, root: &str) -> Vec<Link> {
    let own = spec.map(|spec| (assignment_address(spec, root), "Back to the assignment"));
    let all =
        (server.specs.len() > 1 || own.is_none()).then(|| (format!("./{root}"), "All assignments"));
    own.into_iter().chain(all).map(|(href, text)| Link { href, text: text.into() }).collect()
}

fn assignment_address(spec: &Spec, root: &str) -> String {
    format!("./{root}?spec={}", in_address(&spec.name))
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
            Stage::Queued { ahead, running, wait } => {
                let (place, wait) = (ahead + 1, in_words(wait));
                let behind = match running {
                    0 => String::new(),
                    _ => format!(", with {} under way", counted(running, "check")),
                };
                let told = format!("You are number {place} in the queue{behind}.");
                (0, Some(place), format!("{told} Expect about {wait}."))
            }
            Stage::Checking(Progress::Building) => (1, None, "Building your program.".into()),
            Stage::Checking(Progress::Playing { runs }) => {
                let runs = counted(runs as usize, "run");
                (2, None, format!("Playing your program: {runs} so far."))
            }
        };
        Self { message, place, step }
    }
}

pub fn waiting(id: Id, waiting: &Waiting) -> Response {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        Page::served(include_str!("waiting.html"), STYLE, include_str!("waiting.js"))
    });
    http::page(&PAGE, json!({ "id": id.to_string(), "waiting": waiting }))
}

static NOTICE: LazyLock<Page> =
    LazyLock::new(|| with_form(concat!(include_str!("notice.html"), include_str!("form.html"))));

/// Asks for the class code.
pub fn code() -> Response {
    http::page(&NOTICE, json!({ "heading": "Check your program", "asks_code": true }))
}

/// It may be shown without the class code, so it tells nothing of the assignment.
pub fn refused(server: &Server, refused: &Refused, root: &str) -> Response {
    let Refused { refusal, spec, entered } = refused;
    let spec = server.chosen_spec(spec.as_deref()).ok();
    let heading = match refusal {
        _ if refusal.asks_code() => "Check your program",
        Refusal::NotFound { .. } | Refusal::NoStarter | Refusal::UnknownSpec { .. } => "Not found",
        _ => "Not checked yet",
    };
    let form = entered.as_ref().and(spec).map(|spec| form(server, spec, root));
    let context = json!({
        "heading": heading,
        "message": refusal.on_page(),
        "asks_code": refusal.asks_code(),
        "back": spec.map_or(format!("./{root}"), |spec| assignment_address(spec, root)),
        "links": form.is_some().then(|| links(server, spec, root)),
        "entered": entered,
        "form": form,
    });
    http::page(&NOTICE, context)
}

fn summary(spec: &Spec) -> Value {
    json!({
        "name": spec.name,
        "title": spec.title,
        "languages": spec.languages.iter().map(Language::to_string).collect::<Value>(),
        "points": spec.full_score(),
    })
}

fn form(server: &Server, spec: &Spec, root: &str) -> Value {
    json!({
        "root": root,
        "spec": spec.name,
        "address": in_address(&spec.name),
        "lab_programs": lab_programs(spec),
        "megabytes": server.settings.upload_bytes >> 20,
        "keep": in_words(server.settings.keep),
        "litter": { "folders": litter::FOLDERS, "extensions": litter::EXTENSIONS },
    })
}
