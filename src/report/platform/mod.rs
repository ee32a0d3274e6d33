//! The report for platforms that courses use. Each format shows what the terminal shows, cut to fit.

pub mod github;
pub mod gradescope;
pub mod junit;

use super::headline::{for_marker, score, unchecked};
use super::terminal;
use crate::model::{Criterion, Points, Report, Status};
use crate::text::harmless;

const CUT: &str = "\n[The rest is cut. Run ttygrade check to see it all.]";

/// The score, with what it leaves out.
fn headline(report: &Report) -> String {
    let mut line =
        score(report).map_or("none yet".into(), |score| format!("{score} / {}", report.max_score));
    if report.penalty > Points::ZERO {
        line += &format!(", after a penalty of {}", report.penalty);
    }
    for (points, state) in
        [(unchecked(report), "not checked yet"), (for_marker(report), "to be marked by a person")]
    {
        if points > Points::ZERO {
            line += &format!(", with {points} more {state}");
        }
    }
    line
}

/// Each criterion with its findings as plain text, in about `budget` bytes together.
fn details(report: &Report, budget: usize) -> impl Iterator<Item = (&Criterion, String)> {
    let explained = |criterion: &Criterion| criterion.status != Status::Pass;
    let share = budget / report.criteria.iter().filter(|c| explained(c)).count().max(1);
    report.criteria.iter().map(move |criterion| {
        let text = explained(criterion).then(|| terminal::criterion(criterion));
        let text = terminal::plain(&text.unwrap_or_default());
        (criterion, clipped(&harmless(text.trim_end()), share))
    })
}

fn clipped(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    text[..text.floor_char_boundary(bytes.saturating_sub(CUT.len()))].to_owned() + CUT
}

/// The result in a word or two.
fn verdict(criterion: &Criterion) -> &'static str {
    match criterion.status {
        Status::Pass => "passed",
        Status::Fail if criterion.advice => "advice",
        Status::Fail if criterion.bonus => "bonus",
        Status::Fail => "failed",
        Status::Unjudged => "not judged",
        Status::Manual => "for a marker",
        Status::Skipped => "does not apply",
    }
}

#[cfg(test)]
mod tests;
