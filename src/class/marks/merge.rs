//! All the rows about one student, to one decision on each thing that they mark.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::adjust::{Adjustments, Given};
use super::{Addressee, DECIDING_SHEET, Entry};
use crate::class::folder::fingerprint;
use crate::class::late::{Amount, Extension};
use crate::class::sheet::{folded, number};
use crate::model::{Points, Report, suggestion};
use crate::text::shorten;

/// Something about a student's marks that a person should look at.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Problem {
    #[error("{place}: {problem}")]
    BadRow { place: String, problem: String },
    #[error("marks for {item} conflict: {}", .rows.join(" and "))]
    Conflict { item: String, rows: Vec<String> },
    #[error("{place}: the {changed} has changed since {item} was marked")]
    Stale { place: String, item: String, changed: &'static str },
}

/// What a marker was looking at: a submission, and the criterion as the spec then had it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    work: String,
    criterion: String,
}

impl Version {
    pub fn new(work: &str, criterion_digest: &str) -> Self {
        let short = |text: &str| fingerprint(&text).chars().take(6).collect();
        Self { work: short(work), criterion: short(criterion_digest) }
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let (work, criterion) = text.strip_prefix('v')?.split_once('-')?;
        Some(Self { work: work.into(), criterion: criterion.into() })
    }
}

/// The letter in front keeps a spreadsheet from taking it for a number.
impl std::fmt::Display for Version {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "v{}-{}", self.work, self.criterion)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Criterion(String),
    Adjustment,
    LatePenalty,
    Extension,
    FinalScore,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Value {
    Points(Points),
    Extension(Extension),
}

pub struct Merged {
    pub adjustments: Adjustments,
    pub extension: Option<Extension>,
    pub problems: Vec<Problem>,
    /// The versions of rows that state none, by the row's fingerprint.
    pub unversioned: Vec<(String, Version)>,
}

/// `first_seen` gives the version for a row that states none, from its fingerprint and criterion.
pub fn merge<'a>(
    rows: impl Iterator<Item = (&'a Entry, Addressee)>,
    report: &Report,
    work: &str,
    first_seen: impl Fn(&str, Option<&str>) -> Option<Version>,
) -> Merged {
    let mut merged = Merged {
        adjustments: Adjustments::default(),
        extension: None,
        problems: Vec::new(),
        unversioned: Vec::new(),
    };
    let mut by_item: BTreeMap<Item, Vec<(_, &Entry, Value)>> = BTreeMap::new();
    for (entry, address) in rows.filter(|(entry, _)| !entry.value.is_empty()) {
        match read(entry, report) {
            Ok((item, value)) => {
                let rank = (entry.sheet.eq_ignore_ascii_case(DECIDING_SHEET), address);
                by_item.entry(item).or_default().push((rank, entry, value));
            }
            Err(problem) => merged.problems.push(Problem::BadRow { place: entry.place(), problem }),
        }
    }
    for (item, mut rows) in by_item {
        let top = rows.iter().map(|(rank, ..)| *rank).max();
        rows.retain(|(rank, ..)| Some(*rank) == top);
        let Some(&(_, entry, value)) =
            rows.iter().min_by_key(|(_, entry, _)| entry.reason.is_empty())
        else {
            continue;
        };
        if rows.iter().any(|(.., other)| *other != value) {
            let rows =
                rows.iter().map(|(_, entry, _)| format!("{} in {}", entry.value, entry.place()));
            merged
                .problems
                .push(Problem::Conflict { item: entry.item.clone(), rows: rows.collect() });
            continue;
        }
        match value {
            // New work is what an extension is for, so it never goes stale.
            Value::Extension(extension) => merged.extension = Some(extension),
            Value::Points(points) => {
                merged.check_version(entry, &item, report, work, &first_seen);
                merged.give(item, Given { points, reason: entry.reason.clone() });
            }
        }
    }
    merged
}

impl Merged {
    fn give(&mut self, item: Item, given: Given) {
        let all = &mut self.adjustments;
        match item {
            Item::Criterion(id) => drop(all.criteria.insert(id, given)),
            Item::Adjustment => all.adjustment = Some(given),
            Item::LatePenalty => all.late_penalty = Some(given),
            Item::FinalScore => all.final_score = Some(given),
            Item::Extension => {}
        }
    }

    fn check_version(
        &mut self,
        entry: &Entry,
        item: &Item,
        report: &Report,
        work: &str,
        first_seen: impl Fn(&str, Option<&str>) -> Option<Version>,
    ) {
        let criterion =
            report.criteria.iter().find(|c| matches!(item, Item::Criterion(id) if *id == c.id));
        let now = Version::new(work, criterion.map_or("", |criterion| &criterion.digest));
        let then = Version::parse(&entry.version).unwrap_or_else(|| {
            let row = fingerprint(&[
                &entry.student,
                &entry.item,
                &entry.value,
                &entry.reason,
                &entry.version,
            ]);
            let then =
                first_seen(&row, criterion.map(|c| c.id.as_str())).unwrap_or_else(|| now.clone());
            self.unversioned.push((row, then.clone()));
            then
        });
        let changed =
            match (then.work == now.work, then.criterion == now.criterion || criterion.is_none()) {
                (false, _) => "submission",
                (true, false) => "criterion",
                (true, true) => return,
            };
        self.problems.push(Problem::Stale {
            place: entry.place(),
            item: entry.item.clone(),
            changed,
        });
    }
}

fn read(entry: &Entry, report: &Report) -> Result<(Item, Value), String> {
    if entry.overflows {
        return Err("the row has more cells than the header; put quotes around a comma".into());
    }
    let exact = report.criteria.iter().find(|c| c.id == entry.item);
    let criterion =
        exact.or_else(|| report.criteria.iter().find(|c| folded(&c.id) == folded(&entry.item)));
    let (item, most) = match (criterion, folded(&entry.item).as_str()) {
        (Some(criterion), _) if criterion.max_score == Points::ZERO => {
            return Err(format!("{} has no points to give; use `adjustment`", criterion.id));
        }
        (Some(criterion), _) => (Item::Criterion(criterion.id.clone()), criterion.max_score),
        (_, "finalscore" | "total" | "override") => (Item::FinalScore, report.max_score),
        (_, "latepenalty" | "late") => (Item::LatePenalty, report.max_score),
        (_, "adjustment") => (Item::Adjustment, report.max_score),
        (_, "extension") => {
            let extension =
                entry.value.parse().map_err(|error| format!("{error}, or as 2 days"))?;
            return Ok((Item::Extension, Value::Extension(extension)));
        }
        _ => {
            let hint = suggestion(&entry.item, report.criteria.iter().map(|c| c.id.as_str()));
            return Err(format!(
                "the spec has no criterion `{}`; {hint}",
                shorten(&entry.item, 60)
            ));
        }
    };
    let written = shorten(&entry.value, 60);
    let out_of_most =
        written.split_once('/').filter(|(_, whole)| number(whole) == Some(most.value()));
    let amount = Amount::parse(out_of_most.map_or(&written, |(share, _)| share))
        .ok_or_else(|| format!("`{written}` is not a number of points"))?;
    let points = if item == Item::LatePenalty { amount.unsigned() } else { amount }.of(most);
    let least = if item == Item::Adjustment { Points::ZERO - most } else { Points::ZERO };
    if !(least..=most).contains(&points) {
        return Err(format!(
            "{written} is not between {least} and {most}, as {} must be",
            entry.item
        ));
    }
    Ok((item, Value::Points(points)))
}
