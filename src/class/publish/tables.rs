//! `grades.csv`, `feedback.csv`, `changes.csv` and `history.csv`.

use super::{feedback, pages};
use crate::class::Class;
use crate::class::history::{Move, Step};
use crate::class::register::Heading;
use crate::class::sheet::{text_cell, to_csv_for_excel};
use crate::class::standing::{Standing, State};
use crate::model::{Criterion, Points, Result, Status};

pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback.csv";
pub const CHANGES: &str = "changes.csv";
pub const HISTORY: &str = "history.csv";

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
#[rustfmt::skip]
const CHANGE_COLUMNS: [&str; 11] = [
    "student", "criterion", "before", "after", "change", "raw_before", "raw_after", "score_before",
    "score_after", "cause", "time",
];

fn table(header: &[&str], rows: Vec<Vec<String>>) -> Result<Vec<u8>> {
    to_csv_for_excel(&[vec![header.iter().map(|name| text_cell(name)).collect()], rows].concat())
}

pub fn write(class: &Class, all: &[Standing], exported: &[&Standing]) -> Result<()> {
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
    )
}

pub fn write_moves(class: &Class, of_this_run: &[Move], all: &[Move]) -> Result<()> {
    let dropped = &class.settings.drop;
    for (name, moves) in [(CHANGES, of_this_run), (HISTORY, all)] {
        let rows: Vec<_> = moves
            .iter()
            .filter(|moved| !dropped.contains(&moved.student))
            .flat_map(change_rows)
            .collect();
        if rows.is_empty() {
            class.folder.remove(name)?;
        } else {
            class.folder.write(name, &table(&CHANGE_COLUMNS, rows)?)?;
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
    // A final score leaves nothing pending, and gives no criterion a score.
    let is_passed_over = |criterion: &Criterion| {
        report.overridden
            && criterion.score == Points::ZERO
            && matches!(criterion.status, Status::Manual | Status::Unjudged)
    };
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
            if criterion.pending < criterion.max_score
                && criterion.status != Status::Skipped
                && !is_passed_over(criterion) =>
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

fn change_rows(moved: &Move) -> Vec<Vec<String>> {
    let row = |step: &Step| {
        let names = [&moved.student, &step.item].map(|name| text_cell(name));
        let own = [step.before, step.after, step.after - step.before].map(Some);
        let numbers = own.into_iter().chain(moved.raw).chain(moved.score).map(or_blank);
        names
            .into_iter()
            .chain(numbers)
            .chain([step.cause.to_string(), moved.time.clone()])
            .collect()
    };
    moved.steps.iter().map(row).collect()
}
