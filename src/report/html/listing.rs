//! The student's source, with findings on its lines.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::model::{Report, Source};
use crate::submission::Submission;
use crate::text;

/// Past this much source, only lines with findings are shown, so that the page stays quick.
const MOST_LINES: usize = 8_000;
const MOST_BYTES: usize = 500_000;
const LONGEST_LINE: usize = 400;

/// The files to list beside a report: those that were built, as many as a page can use.
pub fn sources(report: &Report, submission: &Submission) -> Vec<Source> {
    let built: HashSet<&String> = report.build.iter().flat_map(|build| &build.files).collect();
    let mut room = 4 * MOST_BYTES;
    let files = submission.files.iter().filter(|file| built.contains(&file.path));
    files
        .filter_map(|file| {
            room = room.checked_sub(file.bytes.len())?;
            Some(Source { path: file.path.clone(), text: text::decode(&file.bytes) })
        })
        .collect()
}

#[derive(Serialize)]
pub struct Listing<'a> {
    pub path: &'a str,
    lines: Vec<Line<'a>>,
    remarks: usize,
    left_out: usize,
}

#[derive(Serialize)]
struct Line<'a> {
    number: usize,
    text: Cow<'a, str>,
    remarks: Vec<Remark<'a>>,
}

#[derive(Serialize)]
struct Remark<'a> {
    criterion: &'a str,
    title: &'a str,
    message: &'a str,
    advice: bool,
}

pub fn listings<'a>(report: &'a Report, sources: &'a [Source]) -> Vec<Listing<'a>> {
    let mut remarks = remarks_by_place(report);
    let (mut lines_shown, mut bytes_shown) = (0, 0);
    let list = |source: &'a Source| {
        let mut listing =
            Listing { path: &source.path, lines: Vec::new(), remarks: 0, left_out: 0 };
        for (text, number) in source.text.lines().zip(1..) {
            let remarks = remarks.remove(&(listing.path, number)).unwrap_or_default();
            if remarks.is_empty() && (lines_shown >= MOST_LINES || bytes_shown >= MOST_BYTES) {
                listing.left_out += 1;
                continue;
            }
            let text = text::shorten(text, LONGEST_LINE);
            lines_shown += 1;
            bytes_shown += text.len();
            listing.remarks += remarks.len();
            listing.lines.push(Line { number, text, remarks });
        }
        listing
    };
    sources.iter().map(list).collect()
}

fn remarks_by_place(report: &Report) -> HashMap<(&str, usize), Vec<Remark<'_>>> {
    let mut remarks: HashMap<_, Vec<_>> = HashMap::new();
    for criterion in &report.criteria {
        for finding in &criterion.findings {
            if let Some(place) = &finding.location {
                remarks.entry((place.file.as_str(), place.line)).or_default().push(Remark {
                    criterion: &criterion.id,
                    title: &criterion.title,
                    message: &finding.message,
                    advice: criterion.advice,
                });
            }
        }
    }
    remarks
}
