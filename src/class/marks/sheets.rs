//! The sheets that markers are given to fill in.

use std::collections::{BTreeMap, HashSet};

use super::{FINAL_SCORE, FOLDER, Version};
use crate::class::Class;
use crate::class::ledger::Ledger;
use crate::class::sheet::{folded, text_cell, to_csv_for_excel};
use crate::class::standing::{Standing, State};
use crate::model::{Points, Result};

const HEADER: [&str; 7] = ["student", "name", "criterion", "out_of", "points", "reason", "version"];
const ONLY_MARKER: &str = "marks";

/// Gives everything that waits for a person a row in some sheet. A sheet that anyone has touched is
/// never written again; rows that it lacks go into a new one.
pub fn issue(class: &Class, standings: &[Standing], ledger: &mut Ledger) -> Result<()> {
    let folder = &class.folder;
    let (untouched, touched): (Vec<String>, Vec<String>) = folder
        .list(FOLDER)?
        .into_iter()
        .partition(|name| ledger.is_untouched(folder, &format!("{FOLDER}/{name}")));

    let only = [ONLY_MARKER.to_owned()];
    let markers =
        if class.settings.markers.is_empty() { &only[..] } else { &class.settings.markers };
    let mut sheets: BTreeMap<String, Vec<Vec<String>>> = BTreeMap::new();
    let mut seen = HashSet::new();
    if ledger.markers != markers {
        ledger.markers = markers.to_vec();
        ledger.dealt.clear();
    }
    let mut turns = markers.iter().cycle().skip(ledger.dealt.len());
    for standing in standings {
        let rows = rows_for(class, standing, &touched);
        // A group is marked once.
        if rows.is_empty() || !seen.insert(standing.marked_as()) {
            continue;
        }
        // A marker keeps the students whom they were dealt.
        let earlier = ledger.dealt.get(standing.marked_as());
        let Some(marker) = earlier.or_else(|| turns.next()).cloned() else { break };
        let numbered = (2..).map(|number| format!("{marker}-{number}.csv"));
        let mut names = std::iter::once(format!("{marker}.csv")).chain(numbered);
        let name = names.find(|name| !touched.contains(name)).unwrap_or_default();
        sheets.entry(name).or_default().extend(rows);
        ledger.dealt.insert(standing.marked_as().to_owned(), marker);
    }
    if touched.is_empty() && sheets.is_empty() {
        sheets.insert(format!("{ONLY_MARKER}.csv"), Vec::new());
    }

    for name in untouched.iter().filter(|name| !sheets.contains_key(*name)) {
        folder.remove(&format!("{FOLDER}/{name}"))?;
    }
    for (name, mut rows) in sheets {
        // One criterion at a time, across students, is marked more evenly.
        rows.sort_by(|a, b| a[2].cmp(&b[2]));
        rows.insert(0, HEADER.map(String::from).to_vec());
        ledger.issue(folder, &format!("{FOLDER}/{name}"), &to_csv_for_excel(&rows)?)?;
    }
    Ok(())
}

/// What a marker has to give this student points for: its name, the most points, and its digest.
pub fn waiting<'a>(standing: &'a Standing) -> Vec<(&'a str, Points, &'a str)> {
    let report = &standing.report;
    match standing.state {
        _ if report.pending == Points::ZERO => Vec::new(),
        State::Graded => (report.criteria.iter().filter(|c| c.pending > Points::ZERO))
            .map(|c| (c.id.as_str(), c.max_score, c.digest.as_str()))
            .collect(),
        State::NotGraded | State::Missing | State::Unrecognised => Vec::new(),
        State::Empty | State::Unreadable(_) | State::Ungradable(_) => {
            vec![(FINAL_SCORE, report.max_score, "")]
        }
    }
}

fn rows_for(class: &Class, standing: &Standing, touched: &[String]) -> Vec<Vec<String>> {
    let has_row = |item: &str| {
        let mut rows = class.marks.about(standing.student);
        rows.any(|(entry, _)| touched.contains(&entry.sheet) && folded(&entry.item) == folded(item))
    };
    let row = |(item, most, digest): (&str, Points, &str)| {
        let version = Version::new(standing.work(), digest).to_string();
        let [student, name, item] =
            [standing.marked_as(), &standing.student.name, item].map(text_cell);
        vec![student, name, item, most.to_string(), String::new(), String::new(), version]
    };
    waiting(standing).into_iter().filter(|(item, ..)| !has_row(item)).map(row).collect()
}
