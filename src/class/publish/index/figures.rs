//! The class in numbers: its scores, pass rates and commonest mistakes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Who;
use crate::class::Class;
use crate::class::register::Heading;
use crate::class::standing::Standing;
use crate::model::{BUILD, Criterion, DiffLine, Finding, Status};

const BARS: usize = 10;
const MISTAKES_SHOWN: usize = 12;

/// How many scores fall in each tenth. The last takes in 100%.
pub fn histogram(percentages: &[f64]) -> [usize; BARS] {
    let mut bars = [0; BARS];
    for percent in percentages {
        bars[((percent / 100.0 * BARS as f64) as usize).min(BARS - 1)] += 1;
    }
    bars
}

#[derive(Serialize)]
pub struct PassRate<'a> {
    heading: &'a Heading,
    passed: usize,
    /// Those who passed or failed, and not those who wait for a marker.
    judged: usize,
    manual: bool,
    waived: bool,
}

/// By the checks alone: a marker's 9 of 10 is no failure.
pub fn pass_rates<'a>(class: &'a Class, standings: &[Standing]) -> Vec<PassRate<'a>> {
    let rate = |heading: &'a Heading| {
        let criteria = standings.iter().filter_map(Standing::raw).flat_map(|raw| &raw.criteria);
        let verdicts = criteria.filter(|criterion| criterion.id == heading.id);
        let count =
            |status| verdicts.clone().filter(|criterion| criterion.status == status).count();
        let passed = count(Status::Pass);
        PassRate {
            heading,
            passed,
            judged: passed + count(Status::Fail),
            manual: count(Status::Manual) > 0,
            waived: class.settings.waive.contains(&heading.id),
        }
    };
    class.register.assignment.rubric.iter().map(rate).collect()
}

#[derive(Serialize)]
pub struct Mistake<'a> {
    criterion: &'a str,
    part: Option<&'a str>,
    advice: bool,
    expected: Option<&'a str>,
    example: Option<&'a Finding>,
    students: Vec<Who>,
}

/// Messages quote each program's own output, so a mistake is known by the part that it fails, and
/// by the line that was expected.
pub fn mistakes<'a>(class: &Class, standings: &'a [Standing]) -> Vec<Mistake<'a>> {
    let mut alike = BTreeMap::new();
    for standing in standings {
        let Some(report) = standing.raw() else { continue };
        let failed = || report.criteria.iter().filter(|criterion| criterion.status == Status::Fail);
        // All else that fails without a build follows from that one mistake.
        let unbuilt = failed().any(|criterion| criterion.id == BUILD);
        for criterion in failed().filter(|criterion| !unbuilt || criterion.id == BUILD) {
            for part in failed_parts(criterion) {
                let example = criterion.findings.iter().find(|finding| is_about(finding, part));
                let expected = example.and_then(expected_line);
                let (criterion_id, advice) = (&criterion.id, criterion.advice);
                let mistake = Mistake {
                    criterion: &criterion.title,
                    part,
                    expected,
                    advice,
                    example,
                    students: Vec::new(),
                };
                alike
                    .entry((criterion_id, part, expected))
                    .or_insert(mistake)
                    .students
                    .push(Who::is(class, standing));
            }
        }
    }
    let mut mistakes: Vec<Mistake> = alike.into_values().collect();
    mistakes.sort_by_key(|mistake| (mistake.advice, Reverse(mistake.students.len())));
    mistakes.truncate(MISTAKES_SHOWN);
    mistakes
}

fn is_about(finding: &Finding, part: Option<&str>) -> bool {
    let mut named = finding.part.iter().flat_map(|parts| parts.split(", "));
    part.is_none_or(|part| named.any(|one| one == part))
}

/// A line with numbers in it may change with the dice, and so tells no two mistakes apart.
fn expected_line(finding: &Finding) -> Option<&str> {
    finding.diff.as_ref()?.lines.iter().find_map(|line| match line {
        DiffLine::Expected { text, .. } if !text.contains(|c: char| c.is_ascii_digit()) => {
            Some(text.as_str())
        }
        _ => None,
    })
}

fn failed_parts(criterion: &Criterion) -> Vec<Option<&str>> {
    let failed = criterion.parts.iter().filter(|part| part.status == Status::Fail);
    let failed: Vec<_> = failed.map(|part| Some(part.id.as_str())).collect();
    if criterion.parts.len() > 1 && !failed.is_empty() { failed } else { vec![None] }
}
