//! The class in numbers: its scores, pass rates and commonest mistakes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Who;
use crate::class::Class;
use crate::class::register::Heading;
use crate::class::standing::{Standing, State};
use crate::report::{Criterion, Status};
use crate::spec::BUILD;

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
    waived: bool,
}

pub fn pass_rates<'a>(class: &'a Class, standings: &[Standing]) -> Vec<PassRate<'a>> {
    let rate = |heading: &'a Heading| {
        let graded = standings.iter().filter(|standing| standing.state == State::Graded);
        let verdicts =
            graded.flat_map(|standing| &standing.report.criteria).filter(|c| c.id == heading.id);
        let count =
            |status| verdicts.clone().filter(|criterion| criterion.status == status).count();
        let (passed, waived) = (count(Status::Pass), class.settings.waive.contains(&heading.id));
        PassRate { heading, passed, judged: passed + count(Status::Fail), waived }
    };
    class.register.assignment.rubric.iter().map(rate).collect()
}

#[derive(Serialize)]
pub struct Mistake<'a> {
    criterion: &'a str,
    part: Option<&'a str>,
    advice: bool,
    example: &'a str,
    students: Vec<Who>,
}

/// Messages quote each program's own output, so a mistake is known by the part that it fails.
pub fn mistakes<'a>(class: &Class, standings: &'a [Standing]) -> Vec<Mistake<'a>> {
    let mut by_part: BTreeMap<(&str, Option<&str>), Mistake> = BTreeMap::new();
    for standing in standings {
        let Some(report) = standing.raw() else { continue };
        let failed = || report.criteria.iter().filter(|criterion| criterion.status == Status::Fail);
        // All else that fails without a build follows from that one mistake.
        let unbuilt = failed().any(|criterion| criterion.id == BUILD);
        for criterion in failed().filter(|criterion| !unbuilt || criterion.id == BUILD) {
            for part in failed_parts(criterion) {
                let about_it = criterion.findings.iter().find(|f| {
                    part.is_none()
                        || f.part
                            .iter()
                            .flat_map(|all| all.split(", "))
                            .any(|one| Some(one) == part)
                });
                let mistake = by_part.entry((&criterion.id, part)).or_insert_with(|| Mistake {
                    criterion: &criterion.title,
                    part,
                    advice: criterion.advice,
                    example: "",
                    students: Vec::new(),
                });
                if let Some(finding) = about_it.filter(|_| mistake.example.is_empty()) {
                    mistake.example = &finding.message;
                }
                mistake.students.push(Who::is(class, standing));
            }
        }
    }
    let mut mistakes: Vec<Mistake> = by_part.into_values().collect();
    mistakes.sort_by_key(|mistake| (mistake.advice, Reverse(mistake.students.len())));
    mistakes.truncate(MISTAKES_SHOWN);
    mistakes
}

fn failed_parts(criterion: &Criterion) -> Vec<Option<&str>> {
    let failed = criterion.parts.iter().filter(|part| part.status == Status::Fail);
    let failed: Vec<_> = failed.map(|part| Some(part.id.as_str())).collect();
    if criterion.parts.len() > 1 && !failed.is_empty() { failed } else { vec![None] }
}
