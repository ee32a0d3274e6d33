//! A student's marks, as the page shows and edits them.

use serde::Serialize;

use super::work::file_id;
use crate::class::marks::{Item, LiveRow};
use crate::class::{Class, Standing};
use crate::model::{Criterion, Marked, Points, Status};

/// What stands for the work as a whole, in the page's order.
const OF_THE_WHOLE: [(Item, &str); 5] = [
    (Item::Comment, "A comment on the whole"),
    (Item::Adjustment, "Adjustment of the total"),
    (Item::Extension, "Extension"),
    (Item::LatePenalty, "Late penalty"),
    (Item::FinalScore, "Final score"),
];

/// One thing that a marker can decide.
#[derive(Serialize)]
pub struct Subject<'a> {
    item: String,
    title: &'a str,
    most: Points,
    /// The checks' own verdict, for a criterion.
    checked: Option<(Status, Points)>,
    /// What counts now, unless it waits.
    score: Option<Points>,
    waived: bool,
    /// With the reason.
    waived_for_all: Option<&'a str>,
    needs_reason: bool,
    version: String,
    #[serde(flatten)]
    said: Said<'a>,
}

#[derive(Serialize)]
pub struct LineComment<'a> {
    item: &'a str,
    file: String,
    line: usize,
    #[serde(flatten)]
    said: Said<'a>,
}

/// The rows about one thing. The one that counts comes first.
#[derive(Serialize)]
pub struct Said<'a> {
    /// Comes back with a change, and shows whether its marker had seen these rows.
    pub seen: String,
    in_question: bool,
    rows: Vec<ShownRow<'a>>,
}

#[derive(Serialize)]
struct ShownRow<'a> {
    points: &'a str,
    items: &'a [String],
    reason: &'a str,
    marker: &'a str,
    place: String,
    /// What has changed since it was given.
    change: Option<String>,
    held_back: bool,
}

impl<'a> Said<'a> {
    pub fn by(rows: Vec<&'a LiveRow<'a>>) -> Self {
        let shown = |row: &&'a LiveRow| ShownRow {
            points: &row.entry.value,
            items: &row.entry.rubric_items,
            reason: &row.entry.reason,
            marker: &row.entry.marker,
            place: row.entry.place(),
            change: row.change.map(|change| change.worded(row.item.name())),
            held_back: row.change.is_some_and(|change| change.holds_back()),
        };
        Self {
            seen: rows.iter().map(|row| row.entry.id()).collect(),
            in_question: rows.iter().any(|row| row.in_question),
            rows: rows.iter().map(shown).collect(),
        }
    }
}

/// Whether points for this would overrule the checks or the class's rules, and not fill a gap.
pub fn needs_reason(standing: &Standing, item: &Item) -> bool {
    let checked = standing.unmarked_report().criterion(item.name());
    *item != Item::Comment && checked.is_none_or(|checked| checked.pending == Points::ZERO)
}

pub fn subjects<'a>(class: &'a Class, standing: &'a Standing) -> Vec<Subject<'a>> {
    let report = standing.unmarked_report();
    let subject = |item: Item, title| Subject {
        title,
        most: item.most(report),
        checked: None,
        score: None,
        waived: false,
        waived_for_all: None,
        needs_reason: needs_reason(standing, &item),
        version: standing.version(&item).to_string(),
        said: Said::by(standing.rows_about(&item, None)),
        item: item.name().to_owned(),
    };
    let criterion = |(checked, now): (&'a Criterion, &Criterion)| Subject {
        checked: Some((checked.status, checked.score)),
        score: (now.pending == Points::ZERO).then_some(now.score),
        waived: now.marked == Some(Marked::Waived),
        waived_for_all: class.settings.waivers().find(|(id, _)| *id == now.id).map(|(_, why)| why),
        ..subject(Item::Criterion(checked.id.clone()), &checked.title)
    };
    let criteria = report.criteria.iter().zip(&standing.report.criteria);
    let criteria = criteria.filter(|(checked, _)| checked.status != Status::Skipped).map(criterion);
    criteria.chain(OF_THE_WHOLE.map(|(item, title)| subject(item, title))).collect()
}

pub fn comments<'a>(standing: &'a Standing) -> Vec<LineComment<'a>> {
    let same_subject = |a: &LiveRow, b: &LiveRow| {
        (&a.item, a.entry.source_line()) == (&b.item, b.entry.source_line())
    };
    let comment = |rows: &'a [LiveRow]| {
        let first = rows.first()?;
        let (path, line) = first.entry.source_line()?;
        let said = Said::by(rows.iter().collect());
        Some(LineComment { item: first.item.name(), file: file_id(&path), line, said })
    };
    standing.rows.chunk_by(same_subject).filter_map(comment).collect()
}
