//! The class in numbers: its scores, pass rates and commonest mistakes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Who;
use crate::class::Class;
use crate::class::register::Heading;
use crate::class::standing::Standing;
use crate::model::{BUILD, COMPLETES, Criterion, Finding, FindingCode, Status};
use crate::report::outline::{self, Kind};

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
        // A program that does not build has not crashed, nor broken any rule.
        let reports = standings.iter().filter_map(Standing::raw);
        let verdicts = reports
            .filter(|raw| heading.id != COMPLETES || !raw.has_failed(BUILD))
            .filter_map(|raw| raw.criterion(&heading.id))
            .filter(|it| it.findings.iter().all(|found| found.code != FindingCode::NotBuilt));
        let count = |status| verdicts.clone().filter(|it| it.status == status).count();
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
    name: String,
    advice: bool,
    example: &'a Finding,
    students: Vec<Who>,
}

/// Messages quote each program's own output, so a mistake is known by its name.
pub fn mistakes<'a>(standings: &'a [Standing]) -> Vec<Mistake<'a>> {
    let mut alike = BTreeMap::new();
    for standing in standings {
        for (criterion, example) in mistakes_of(standing) {
            let (name, advice) = (name(criterion, example), criterion.advice);
            let mistake = Mistake { name, advice, example, students: Vec::new() };
            alike.entry(mistake.name.clone()).or_insert(mistake).students.push(Who::is(standing));
        }
    }
    let mut mistakes: Vec<Mistake> = alike.into_values().collect();
    mistakes.sort_by_key(|mistake| (mistake.advice, Reverse(mistake.students.len())));
    mistakes.truncate(MISTAKES_SHOWN);
    mistakes
}

/// One finding of each kind, leaving out what only follows from another mistake, and what a person has
/// waived or given full points for.
pub fn mistakes_of<'a>(standing: &'a Standing) -> Vec<(&'a Criterion, &'a Finding)> {
    let Some(raw) = standing.raw().filter(|_| !standing.report.overridden) else {
        return Vec::new();
    };
    let mut topics = outline::topics(raw);
    topics.retain(|topic| matches!(topic.kind, Kind::Mistake | Kind::Advice));
    topics.retain(|topic| standing.report.has_failed(&topic.criterion.id));
    let mut seen = BTreeSet::new();
    topics
        .into_iter()
        .flat_map(|topic| topic.findings.into_iter().map(move |finding| (topic.criterion, finding)))
        .filter(|(criterion, finding)| {
            finding.code != FindingCode::MoreFailures && seen.insert(name(criterion, finding))
        })
        .collect()
}

/// `The greeting: wrong text (second player)`
pub fn name(criterion: &Criterion, finding: &Finding) -> String {
    let kind = match finding.code {
        _ if criterion.id == BUILD => return "The program does not build".to_owned(),
        FindingCode::Crash => return "The program crashes".to_owned(),
        FindingCode::Hang => return "The program hangs".to_owned(),
        FindingCode::Flood => return "The program prints without end".to_owned(),
        FindingCode::OverLimit => "uses too much memory, disk or time",
        FindingCode::BadMemoryAccess => "bad memory access",
        FindingCode::StillAsking => "asks for more input than it should",
        FindingCode::EndedEarly => "ends too early",
        FindingCode::UnflushedPrompt => "prompt not flushed",
        FindingCode::WrongText => "wrong text",
        FindingCode::WrongScreen => "wrong screen",
        FindingCode::WrongOutput => "wrong output",
        FindingCode::WrongValue => "wrong result",
        FindingCode::WrongExitCode => "wrong exit code",
        FindingCode::MissingFile => "file not written",
        FindingCode::WrongFile => "wrong file contents",
        FindingCode::MissingValue => "a value is not shown",
        FindingCode::UnwantedValue => "shows what it should not",
        FindingCode::WrongOrder => "wrong order",
        FindingCode::NotRefused => "accepts bad input",
        FindingCode::RefusedGoodInput => "refuses good input",
        FindingCode::NoMenuEntry => "not in the menu",
        FindingCode::MissingInSource => "missing from the source",
        _ => "not met",
    };
    let part = finding.part.as_ref().map(|part| format!(" ({})", part.replace(['-', '_'], " ")));
    format!("{}: {kind}{}", criterion.title, part.unwrap_or_default())
}
