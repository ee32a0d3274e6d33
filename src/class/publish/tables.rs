//! `grades.csv`, `feedback.csv` and `changes.csv`.

use super::{feedback, pages};
use crate::class::Class;
use crate::class::register::Heading;
use crate::class::sheet::{text_cell, to_csv_for_excel};
use crate::class::standing::{Standing, State};
use crate::model::{Criterion, Points, Report, Result, Status};

pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback.csv";
pub const CHANGES: &str = "changes.csv";

const GRADE_COLUMNS: [&str; 15] = [
    "student",
    "score",
    "max_score",
    "pending",
    "final",
    "status",
    "name",
    "email",
    "percent",
    "raw_score",
    "crash_penalty",
    "late_penalty",
    "late",
    "submitted",
    "notes",
];
const FEEDBACK_COLUMNS: [&str; 7] =
    ["student", "name", "email", "score", "max_score", "feedback", "report"];
const CHANGE_COLUMNS: [&str; 7] =
    ["student", "criterion", "before", "after", "change", "raw_before", "raw_after"];

pub fn write(
    class: &Class,
    all: &[Standing],
    exported: &[&Standing],
    moves: &[Move],
) -> Result<()> {
    let table = |header: &[&str], rows: Vec<Vec<String>>| {
        to_csv_for_excel(
            &[vec![header.iter().map(|name| text_cell(name)).collect()], rows].concat(),
        )
    };
    let rubric = &class.register.assignment.rubric;
    let criteria: Vec<String> = rubric.iter().map(column_name).collect();
    let header: Vec<&str> =
        GRADE_COLUMNS.into_iter().chain(criteria.iter().map(String::as_str)).collect();
    let grades = all.iter().map(|standing| grade_row(standing, rubric)).collect();
    class.folder.write(GRADES, &table(&header, grades)?)?;
    let with_reports = exported.iter().filter(|standing| pages::has_report(standing));
    class.folder.write(
        FEEDBACK,
        &table(&FEEDBACK_COLUMNS, with_reports.map(|s| feedback_row(s)).collect())?,
    )?;
    if moves.is_empty() {
        class.folder.remove(CHANGES)
    } else {
        class
            .folder
            .write(CHANGES, &table(&CHANGE_COLUMNS, moves.iter().flat_map(change_rows).collect())?)
    }
}

fn column_name(Heading { id, .. }: &Heading) -> String {
    if GRADE_COLUMNS.contains(&id.as_str()) { format!("{id} (criterion)") } else { id.clone() }
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn grade_row(standing: &Standing, rubric: &[Heading]) -> Vec<String> {
    let (student, report) = (standing.student, &standing.report);
    let fixed: [String; GRADE_COLUMNS.len()] = [
        text_cell(&student.key),
        or_blank(standing.score()),
        report.max_score.to_string(),
        report.pending.to_string(),
        if standing.is_final() { "yes" } else { "no" }.into(),
        standing.state.word().into(),
        text_cell(&student.name),
        text_cell(&student.email),
        or_blank(standing.percent()),
        or_blank(standing.raw().map(|raw| raw.score)),
        report.penalty.to_string(),
        standing
            .adjustments
            .late_penalty
            .as_ref()
            .map_or(Points::ZERO, |given| given.points)
            .to_string(),
        standing.lateness.to_string(),
        or_blank(standing.attempt.and_then(|attempt| attempt.receipt.time)),
        text_cell(&standing.remarks().join("; ").replace('\n', " ")),
    ];
    let cell = |heading: &Heading| match report
        .criteria
        .iter()
        .find(|criterion| criterion.id == heading.id)
    {
        Some(criterion)
            if criterion.max_score == Points::ZERO && standing.state == State::Graded =>
        {
            criterion.status.to_string()
        }
        Some(criterion)
            if criterion.pending < criterion.max_score && criterion.status != Status::Skipped =>
        {
            criterion.score.to_string()
        }
        _ => String::new(),
    };
    fixed.into_iter().chain(rubric.iter().map(cell)).collect()
}

fn feedback_row(standing: &Standing) -> Vec<String> {
    let (student, report) = (standing.student, &standing.report);
    let [key, name, email, text] =
        [&student.key, &student.name, &student.email, &feedback::text(standing)]
            .map(|text| text_cell(text));
    vec![
        key,
        name,
        email,
        report.score.to_string(),
        report.max_score.to_string(),
        text,
        pages::report_page(&student.key),
    ]
}

/// What a student's latest regrade changed in the checks' own scores.
pub struct Move<'a> {
    pub standing: &'a Standing<'a>,
    pub before: Points,
    pub after: Points,
    pub steps: Vec<Step<'a>>,
}

pub struct Step<'a> {
    pub criterion: &'a str,
    pub before: Points,
    pub after: Points,
}

impl Move<'_> {
    /// `wording +2, sums -1`
    pub fn described(&self) -> String {
        let steps = self
            .steps
            .iter()
            .map(|step| format!("{} {:+}", step.criterion, (step.after - step.before).value()));
        steps.collect::<Vec<_>>().join(", ")
    }
}

pub fn moves<'a>(standings: &'a [Standing]) -> Vec<Move<'a>> {
    let moved = |standing: &'a Standing| {
        let (old, new) = (standing.graded.as_ref()?.1.earlier.last()?, standing.raw()?);
        let in_both =
            |criterion: &&Criterion| new.criteria.iter().any(|other| other.id == criterion.id);
        let ids = new
            .criteria
            .iter()
            .chain(old.criteria.iter().filter(|c| !in_both(c)))
            .map(|c| c.id.as_str());
        let steps =
            ids.map(|id| Step { criterion: id, before: worth(old, id), after: worth(new, id) });
        let steps: Vec<_> = steps.filter(|step| step.before != step.after).collect();
        (!steps.is_empty()).then_some(Move { standing, before: old.score, after: new.score, steps })
    };
    standings.iter().filter_map(moved).collect()
}

/// What a criterion added to the score.
fn worth(report: &Report, id: &str) -> Points {
    match report.criteria.iter().find(|criterion| criterion.id == id) {
        _ if id == crate::model::COMPLETES => Points::ZERO - report.penalty,
        found => found.map_or(Points::ZERO, |criterion| criterion.score),
    }
}

fn change_rows(moved: &Move) -> Vec<Vec<String>> {
    let row = |step: &Step| {
        let numbers =
            [step.before, step.after, step.after - step.before, moved.before, moved.after];
        let names = [&moved.standing.student.key, step.criterion].map(text_cell);
        names.into_iter().chain(numbers.map(|points| points.to_string())).collect()
    };
    moved.steps.iter().map(row).collect()
}
