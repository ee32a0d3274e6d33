//! The student's source, with findings on its lines.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::highlight::highlight;
use super::places::{Place, Places};
use crate::model::{File, Points, Report, Source};
use crate::submission::Submission;

/// Past this much source, only lines with findings are shown, so that the page stays quick.
const MOST_LINES: usize = 8_000;
const MOST_BYTES: usize = 1_000_000;

/// The files to list beside a report: those that were built or commented on, as many as a page can use.
pub fn sources(report: &Report, submission: &Submission) -> Vec<Source> {
    let commented = report.comments.iter().flat_map(|comment| &comment.place).map(|(file, _)| file);
    let built = report.build.iter().flat_map(|build| &build.files);
    let wanted: HashSet<&String> = built.chain(commented).collect();
    let mut room = 2 * MOST_BYTES;
    let files = submission.files.iter().filter(|file| wanted.contains(&file.path));
    let fitting = |file: &File| {
        room = room.checked_sub(file.bytes.len())?;
        Some(file.source())
    };
    files.filter_map(fitting).collect()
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
    html: String,
    remarks: Vec<Remark<'a>>,
}

#[derive(Serialize)]
struct Remark<'a> {
    /// Absent for a marker's comment.
    criterion: Option<&'a str>,
    title: &'a str,
    message: String,
    advice: bool,
    points: Option<Points>,
}

/// What the `listing` macro of `evidence.html` shows, for each file.
pub fn listings<'a>(report: &'a Report, sources: &'a [Source]) -> Vec<Listing<'a>> {
    let mut remarks = remarks_by_place(report, sources);
    let (mut lines_shown, mut bytes_shown) = (0, 0);
    let list = |source: &'a Source| {
        let mut listing =
            Listing { path: &source.path, lines: Vec::new(), remarks: 0, left_out: 0 };
        for (html, number) in highlight(source).into_iter().zip(1..) {
            let remarks = remarks.remove(&(listing.path, number)).unwrap_or_default();
            if remarks.is_empty() && (lines_shown >= MOST_LINES || bytes_shown >= MOST_BYTES) {
                listing.left_out += 1;
                continue;
            }
            lines_shown += 1;
            bytes_shown += html.len();
            listing.remarks += remarks.len();
            listing.lines.push(Line { number, html, remarks });
        }
        listing
    };
    sources.iter().map(list).collect()
}

fn remarks_by_place<'a>(
    report: &'a Report,
    sources: &'a [Source],
) -> HashMap<Place<'a>, Vec<Remark<'a>>> {
    let places = Places::new(sources);
    let mut remarks: HashMap<_, Vec<Remark>> = HashMap::new();
    for criterion in &report.criteria {
        for (place, message) in criterion.findings.iter().flat_map(|finding| places.of(finding)) {
            let here = remarks.entry(place).or_default();
            if here.iter().all(|known| known.message != message) {
                let (title, advice) = (&criterion.title, criterion.advice);
                let criterion = Some(criterion.id.as_str());
                here.push(Remark { criterion, title, message, advice, points: None });
            }
        }
    }
    for comment in &report.comments {
        let Some((file, line)) = &comment.place else { continue };
        let (message, points) = (comment.text.clone(), comment.points);
        let remark = Remark { criterion: None, title: "Marker", message, advice: true, points };
        remarks.entry((file.as_str(), *line)).or_default().push(remark);
    }
    remarks
}
