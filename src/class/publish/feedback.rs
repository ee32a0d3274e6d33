//! A few lines for a student: the score, and where points were lost.

use crate::class::standing::Standing;
use crate::model::{Comment, Criterion, DiffLine, Finding, FindingCode, Points, Report, Status};
use crate::text::{counted, shorten};

pub fn text(standing: &Standing) -> String {
    let report = match standing.raw() {
        Some(raw) => {
            let own = Report { notices: Vec::new(), ..raw.clone().for_student() };
            &standing.adjustments.apply(own)
        }
        None => &standing.report,
    };
    let mut lines = vec![format!("{}: {} of {}.", report.title, report.score, report.max_score)];
    if report.pending > Points::ZERO {
        lines.push(format!("Still to be marked: {}.", report.pending));
    }
    let failed: Vec<_> =
        report.criteria.iter().filter(|c| c.status == Status::Fail && !c.advice).collect();
    // A program that does not build fails many criteria for one reason, which is told once.
    for alike in failed.chunk_by(|a, b| a.marked.is_none() && cause(a) == cause(b)) {
        lines.extend(losses(alike));
    }
    if report.penalty > Points::ZERO {
        lines.push(format!("Penalty for crashing, hanging or flooding: {}.", report.penalty));
    }
    let full_marks =
        report.criteria.iter().filter(|c| c.status == Status::Pass && c.marked.is_some());
    lines.extend(
        full_marks.filter_map(|c| Some(format!("* {}: {}", c.title, c.notes.first()?.message))),
    );
    for Comment { place, points, text, .. } in &report.comments {
        let place =
            place.as_ref().map_or(String::new(), |(file, line)| format!(" on {file}:{line}"));
        let points = points.map_or(String::new(), |points| format!(" ({:+})", points.value()));
        lines.push(format!("Comment{place}{points}: {text}"));
    }
    lines.extend(report.notices.iter().cloned());
    lines.join("\n")
}

fn cause(criterion: &Criterion) -> Vec<String> {
    let Some(Finding { message, diff, code, .. }) = criterion.findings.first() else {
        return Vec::new();
    };
    let differences = diff.iter().flat_map(|diff| &diff.lines).filter_map(|line| match line {
        DiffLine::Expected { text, .. } => Some(format!("Expected: {}", shorten(text, 120))),
        DiffLine::Printed { text, .. } => Some(format!("Printed: {}", shorten(text, 120))),
        _ => None,
    });
    let longest = if *code == FindingCode::Marked { usize::MAX } else { 240 };
    let message = shorten(&message.replace('\n', " "), longest).into_owned();
    std::iter::once(message).chain(differences).collect()
}

fn losses(alike: &[&Criterion]) -> Option<String> {
    let titles: Vec<&str> = alike.iter().map(|criterion| criterion.title.as_str()).collect();
    let mut line = match titles.len() {
        ..=3 => format!("* {}", titles.join("; ")),
        many => format!("* {}", counted(many, "check")),
    };
    let most: Points = alike.iter().map(|criterion| criterion.max_score).sum();
    if most > Points::ZERO {
        let score: Points = alike.iter().map(|criterion| criterion.score).sum();
        line += &format!(" ({score} of {most})");
    }
    let cause = cause(alike.first()?).join("\n    ");
    Some(if cause.is_empty() { line } else { format!("{line}: {cause}") })
}
