//! Scores in words. Points that nobody has judged never read as lost.

use super::causes::nothing_built;
use super::outline::{Kind, Topic};
use crate::model::{Criterion, Points, Report, Row, Status};

fn is_open(criterion: &Criterion) -> bool {
    matches!(criterion.status, Status::Unjudged | Status::Manual)
}

/// The score, unless it is nothing and most of the points have no verdict.
pub fn score(report: &Report) -> Option<Points> {
    let open = |c: &Criterion| if is_open(c) { c.max_score } else { c.pending };
    let open: Points = report.criteria.iter().map(open).sum();
    let is_known = report.overridden || open + open <= report.max_score;
    Some(report.score).filter(|score| *score > Points::ZERO || is_known)
}

/// `7 / 10`, `7 / 10 so far` or `No score yet`.
pub fn total(report: &Report) -> String {
    let so_far = if unchecked(report) > Points::ZERO { " so far" } else { "" };
    score(report)
        .map_or("No score yet".into(), |score| format!("{score} / {}{so_far}", report.max_score))
}

/// The points that only a person can give.
pub fn for_marker(report: &Report) -> Points {
    let manual = report.criteria.iter().filter(|criterion| criterion.status == Status::Manual);
    manual.map(|criterion| criterion.pending).sum()
}

/// The points that a later check may still give.
pub fn unchecked(report: &Report) -> Points {
    report.pending - for_marker(report)
}

/// `3 / 5` or `? / 5`, and nothing for a criterion without points.
pub fn marks(criterion: &Criterion) -> String {
    if criterion.max_score == Points::ZERO || criterion.status == Status::Skipped {
        return String::new();
    }
    let sign = if criterion.bonus { "+" } else { "" };
    format!("{sign}{}", out_of(criterion.score, criterion.max_score, is_open(criterion)))
}

pub fn row_marks(report: &Report, row: &Row) -> String {
    let mut own = report.criteria.iter().filter(|criterion| row.criteria.contains(&criterion.id));
    let is_judged = own.any(|c| !c.advice && matches!(c.status, Status::Pass | Status::Fail));
    out_of(row.score, row.max_score, !is_judged)
}

fn out_of(score: Points, most: Points, open: bool) -> String {
    if open && score == Points::ZERO { format!("? / {most}") } else { format!("{score} / {most}") }
}

/// Where the work stands, in one sentence.
pub fn verdict(report: &Report, topics: &[Topic]) -> String {
    let has = |status| report.criteria.iter().any(|criterion| criterion.status == status);
    let count = |kind| topics.iter().filter(|topic| topic.kind == kind).count();
    let sentence = match (topics.first(), count(Kind::Mistake)) {
        _ if report.overridden => "A marker set the score.",
        (Some(first), _) if nothing_built(first.criterion) && first.kind == Kind::Mistake => {
            "The program does not build, so it could not be run."
        }
        (Some(first), _) if first.kind == Kind::Question => {
            "The check stopped at a question that the program asks, and needs an answer to go on."
        }
        (_, 1) => "There is one thing to mend.",
        (_, mistakes @ 2..) => return format!("There are {mistakes} things to mend."),
        _ if has(Status::Unjudged) && !has(Status::Pass) && !has(Status::Fail) => {
            "Nothing could be checked."
        }
        _ if count(Kind::Marked) > 0 && report.pending == Points::ZERO => {
            "The work has been marked."
        }
        _ if count(Kind::Marked) > 0 => "The work has been marked in part.",
        _ if count(Kind::Unchecked) > 0 => {
            "No mistake was found, but not everything could be checked."
        }
        _ if count(Kind::Manual) > 0 => "No mistake was found.",
        _ if report.score < report.max_score => "Every check passed.",
        _ if count(Kind::Bonus) > 0 => "Everything passed, apart from a bonus.",
        _ => "Everything passed.",
    };
    sentence.to_owned()
}

/// What the score leaves out, a sentence each.
pub fn caveats(report: &Report) -> Vec<String> {
    let caveats = [
        (report.penalty, "A crash, a hang or endless output takes", "off the total."),
        (unchecked(report), "The checks could not yet decide on", "of the total."),
        (for_marker(report), "A marker has yet to decide on", "of the total."),
    ];
    let sentence = |(points, before, after): (Points, _, _)| {
        let unit = if points == Points::new(1.0) { "point" } else { "points" };
        (points > Points::ZERO).then(|| format!("{before} {points} {unit} {after}"))
    };
    caveats.into_iter().filter_map(sentence).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::report::sample::of_criteria;

    #[test]
    fn nothing_judged_is_no_score_and_a_real_zero_is_one() {
        let with = |first: &str, second: &str| {
            total(&of_criteria(json!([["a", first, 90, []], ["b", second, 10, []]])))
        };
        assert_eq!(with("unjudged", "unjudged"), "No score yet");
        assert_eq!(with("unjudged", "fail"), "No score yet");
        assert_eq!(with("unjudged", "pass"), "10 / 100 so far");
        assert_eq!(with("fail", "manual"), "0 / 100");
    }

    #[test]
    fn only_manual_points_are_left_to_a_marker() {
        let report = of_criteria(json!([["a", "unjudged", 90, []], ["b", "manual", 1, []]]));
        let wanted = [
            "The checks could not yet decide on 90 points of the total.",
            "A marker has yet to decide on 1 point of the total.",
        ];
        assert_eq!(caveats(&report), wanted);
    }
}
