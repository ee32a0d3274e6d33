//! The sheets that markers are given to fill in.

use std::collections::{BTreeMap, HashSet};

use super::{FOLDER, Item, path};
use crate::class::Class;
use crate::class::ledger::Ledger;
use crate::class::sheet::{folded, for_excel, text_cell};
use crate::class::standing::Standing;
use crate::model::Result;

const HEADER: [&str; 7] = ["student", "name", "criterion", "out_of", "points", "reason", "version"];
const ONLY_MARKER: &str = "marks";

/// Gives everything that waits for a person a row in some sheet. A sheet that anyone has touched is
/// never written again; rows that it lacks go into a new one.
pub fn issue(class: &Class, standings: &[Standing], ledger: &mut Ledger) -> Result<()> {
    let folder = &class.folder;
    let (untouched, touched): (Vec<String>, Vec<String>) =
        folder.list(FOLDER)?.into_iter().partition(|name| ledger.is_untouched(folder, &path(name)));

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
        folder.remove(&path(name))?;
    }
    for (name, mut rows) in sheets {
        // One criterion at a time, across students, is marked more evenly.
        rows.sort_by(|a, b| a[2].cmp(&b[2]));
        ledger.issue(folder, &path(&name), &for_excel(&HEADER, rows)?)?;
    }
    Ok(())
}

fn rows_for(class: &Class, standing: &Standing, touched: &[String]) -> Vec<Vec<String>> {
    let has_row = |item: &Item| {
        let mut rows = class.marks.about(standing.student).map(|(entry, _)| entry);
        rows.any(|entry| {
            touched.contains(&entry.sheet)
                && entry.file.is_empty()
                && folded(&entry.item) == folded(item.name())
        })
    };
    let row = |item: Item| {
        let (most, version) = (item.most(&standing.report), standing.version(&item));
        let names = [standing.marked_as(), &standing.student.name, item.name()].map(text_cell);
        let rest = [most.to_string(), String::new(), String::new(), version.to_string()];
        names.into_iter().chain(rest).collect()
    };
    standing.waiting().into_iter().filter(|item| !has_row(item)).map(row).collect()
}
