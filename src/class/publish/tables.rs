//! `grades.csv`, `feedback.csv`, `changes.csv` and `history.csv`.

use super::{feedback, pages};
use crate::class::Class;
use crate::class::history::{Move, Step};
use crate::class::register::Heading;
use crate::class::sheet::{for_excel, text_cell};
use crate::class::standing::{Standing, State};
use crate::model::{Criterion, Points, Result, Status};

pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback.csv";
pub const CHANGES: &str = "changes.csv";
pub const HISTORY: &str = "history.csv";

#[rustfmt::skip]
const GRADE_COLUMNS: [&str; 15] = [
    "student", "score", "max_score", "pending", "final", "status", "name", "email", "percent",
    "raw_score", "crash_penalty", "late_penalty", "late", "submitted", "notes",
];
const FEEDBACK_COLUMNS: [&str; 7] =
    ["student", "name", "email", "score", "max_score", "feedback", "report"];
#[rustfmt::skip]
const CHANGE_COLUMNS: [&str; 11] = [
    "student", "criterion", "before", "after", "change", "raw_before", "raw_after", "score_before",
    "score_after", "cause", "time",
];

pub fn write(class: &Class, all: &[Standing], exported: &[&Standing]) -> Result<()> {
    let rubric = &class.register.assignment.rubric;
    let header = GRADE_COLUMNS.map(String::from).into_iter().chain(rubric.iter().map(column_name));
    let grades = all.iter().map(|standing| grade_row(standing, rubric)).collect();
    class.folder.write(GRADES, &for_excel(&header.collect::<Vec<_>>(), grades)?)?;
    let with_reports = exported.iter().copied().filter(|standing| pages::has_report(standing));
    let feedback = with_reports.map(feedback_row).collect();
    class.folder.write(FEEDBACK, &for_excel(&FEEDBACK_COLUMNS, feedback)?)
}

pub fn write_moves(class: &Class, of_this_run: &[Move], all: &[Move]) -> Result<()> {
    let dropped = &class.settings.drop;
    for (name, moves) in [(CHANGES, of_this_run), (HISTORY, all)] {
        let present = moves.iter().filter(|moved| !dropped.contains(&moved.student));
        let rows: Vec<_> = present.flat_map(change_rows).collect();
        if rows.is_empty() {
            class.folder.remove(name)?;
        } else {
            class.folder.write(name, &for_excel(&CHANGE_COLUMNS, rows)?)?;
        }
    }
    Ok(())
}

fn column_name(Heading { id, .. }: &Heading) -> String {
    if GRADE_COLUMNS.contains(&id.as_str()) { format!("{id} (criterion)") } else { id.clone() }
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn grade_row(standing: &Standing, rubric: &[Heading]) -> Vec<String> {
    let (student, report) = (standing.student, &standing.report);
    let late_penalty = standing.adjustments.late_penalty.as_ref().map(|given| given.points);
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
        late_penalty.unwrap_or_default().to_string(),
        standing.lateness.to_string(),
        or_blank(standing.attempt.and_then(|attempt| attempt.receipt.time)),
        text_cell(&standing.remarks().join("; ").replace('\n', " ")),
    ];
    // A final score leaves nothing pending, and gives no criterion a score.
    let is_passed_over = |criterion: &Criterion| {
        report.overridden
            && criterion.score == Points::ZERO
            && matches!(criterion.status, Status::Manual | Status::Unjudged)
    };
    let has_score = |it: &Criterion| {
        it.pending < it.max_score && it.status != Status::Skipped && !is_passed_over(it)
    };
    let is_graded = standing.state == State::Graded;
    let cell = |heading: &Heading| match report.criterion(&heading.id) {
        Some(it) if it.max_score == Points::ZERO && is_graded => it.status.to_string(),
        Some(it) if has_score(it) => it.score.to_string(),
        _ => String::new(),
    };
    fixed.into_iter().chain(rubric.iter().map(cell)).collect()
}

fn feedback_row(standing: &Standing) -> Vec<String> {
    let (student, report) = (standing.student, &standing.report);
    let who = [&student.key, &student.name, &student.email].map(|text| text_cell(text));
    let scores = [report.score, report.max_score].map(|points| points.to_string());
    let told = [text_cell(&feedback::text(standing)), pages::report_page(&student.key)];
    who.into_iter().chain(scores).chain(told).collect()
}

fn change_rows(moved: &Move) -> Vec<Vec<String>> {
    let row = |step: &Step| {
        let names = [&moved.student, &step.item].map(|name| text_cell(name));
        let own = [step.before, step.after, step.after - step.before].map(Some);
        let numbers = own.into_iter().chain(moved.raw).chain(moved.score).map(or_blank);
        let why = [step.cause.to_string(), moved.time.clone()];
        names.into_iter().chain(numbers).chain(why).collect()
    };
    moved.steps.iter().map(row).collect()
}
