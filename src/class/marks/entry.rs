//! One row of a sheet of marks, and what it says.

use super::FOLDER;
use super::items::{self, RubricItem};
use crate::class::folder::fingerprint;
use crate::class::late::{Amount, Extension};
use crate::class::sheet::{Row, Sheet, folded, number};
use crate::model::{Criterion, Points, Report, suggestion};
use crate::text::shorten;

const STUDENT: [&str; 1] = ["student"];
const ITEM: [&str; 2] = ["criterion", "item"];
const VALUE: [&str; 5] = ["points", "mark", "score", "value", "marks"];
const REASON: [&str; 3] = ["reason", "comment", "comments"];

/// A row as it was written.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub sheet: String,
    pub(super) row: u64,
    pub student: String,
    pub item: String,
    /// Empty where the row waits for its marker, is a comment, or has its points from `rubric_items`.
    pub value: String,
    pub reason: String,
    pub rubric_items: Vec<String>,
    /// The source file and the line that a comment is about.
    pub file: String,
    pub line: String,
    pub marker: String,
    pub version: String,
    pub(super) out_of: Option<Points>,
    /// The ids of the rows in other sheets that the marker saw, and marked over.
    pub(super) replaces: Vec<String>,
    /// Why its points read two ways.
    pub(super) flaw: Option<&'static str>,
}

/// What a row gives points for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Criterion(String),
    Adjustment,
    LatePenalty,
    Extension,
    FinalScore,
    /// On the work as a whole.
    Comment,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    Points(Points),
    Waived,
    Extension(Extension),
    /// With the points that it adds.
    Comment(Option<Points>),
}

pub fn is_header(row: &Row) -> bool {
    [&STUDENT[..], &ITEM, &VALUE].iter().all(|names| row.column(names).is_some())
}

/// The page writes what the items come to in both cells. Points that differ were typed by a person.
pub fn is_derived(points: &str, from_items: &str) -> bool {
    !from_items.is_empty() && number(points) == number(from_items)
}

pub fn entries<'a>(name: &'a str, sheet: &'a Sheet) -> impl Iterator<Item = Entry> + 'a {
    let header = &sheet.header;
    let [student, item, value, reason] =
        [&STUDENT[..], &ITEM, &VALUE, &REASON].map(|names| header.column(names));
    let [version, out_of, rubric_items, from_items, file, line, marker, replaces] =
        ["version", "outof", "items", "fromitems", "file", "line", "marker", "replaces"]
            .map(|name| header.column(&[name]));
    let width = header.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    // A number in the text cell after the points is the rest of a decimal comma.
    let after_points = value
        .map(|at| at + 1)
        .filter(|next| sheet.has_commas && [reason, version, marker].contains(&Some(*next)));
    let flaw = move |row: &Row| {
        let is_whole = |cell: &str| cell.trim_end_matches('%').parse::<i32>().is_ok();
        let decimals = row.get(after_points).split('/').next().unwrap_or_default();
        if row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            Some("the row has more cells than the header; put quotes around a comma")
        } else if is_whole(row.get(value)) && is_whole(decimals) {
            Some(
                "a decimal comma seems to have cut the points in two; write them with a point, as in 7.5",
            )
        } else if sheet.has_percentages
            && number(row.get(value)).is_some_and(|n| n != 0.0 && n.abs() <= 1.0)
        {
            Some(
                "the workbook has percentages, and this may be one; write points only, or save it as CSV",
            )
        } else {
            None
        }
    };
    sheet.rows.iter().map(move |row| Entry {
        sheet: name.to_owned(),
        row: row.line,
        student: row.get(student).into(),
        item: row.get(item).into(),
        value: row.get(value.filter(|_| !is_derived(row.get(value), row.get(from_items)))).into(),
        reason: row.get(reason).into(),
        rubric_items: row.words(rubric_items),
        file: row.get(line.and(file)).into(),
        line: row.get(file.and(line)).into(),
        marker: row.get(marker).into(),
        version: row.get(version).into(),
        out_of: number(row.get(out_of)).map(Points::new),
        replaces: row.words(replaces),
        flaw: flaw(row),
    })
}

impl Item {
    pub fn named(name: &str, report: &Report) -> Result<Self, String> {
        let (ids, plain) =
            (report.criteria.iter().map(|criterion| criterion.id.as_str()), folded(name));
        let id = report.criterion(name).map(|criterion| criterion.id.as_str());
        let id = id.or_else(|| ids.clone().find(|id| folded(id) == plain));
        Ok(match (id, plain.as_str()) {
            (Some(id), _) => Self::Criterion(id.to_owned()),
            (_, "finalscore" | "total" | "override") => Self::FinalScore,
            (_, "latepenalty" | "late") => Self::LatePenalty,
            (_, "adjustment") => Self::Adjustment,
            (_, "extension") => Self::Extension,
            (_, "" | "comment") => Self::Comment,
            _ => {
                let (name, hint) = (shorten(name, 60), suggestion(name, ids));
                return Err(format!("the spec has no criterion `{name}`; {hint}"));
            }
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Criterion(id) => id,
            Self::Adjustment => "adjustment",
            Self::LatePenalty => "late penalty",
            Self::Extension => "extension",
            Self::FinalScore => "final score",
            Self::Comment => "comment",
        }
    }

    pub fn criterion<'a>(&self, report: &'a Report) -> Option<&'a Criterion> {
        if let Self::Criterion(id) = self { report.criterion(id) } else { None }
    }

    /// The most points that it can be given.
    pub fn most(&self, report: &Report) -> Points {
        self.criterion(report).map_or(report.highest(), |criterion| criterion.max_score)
    }
}

impl Entry {
    /// The file and line, as an editor takes them.
    pub fn place(&self) -> String {
        format!("{FOLDER}/{}:{}", self.sheet, self.row)
    }

    /// Changes with what the row says, and not when it moves.
    pub fn id(&self) -> String {
        let cells = [&self.student, &self.item, &self.value, &self.reason, &self.version];
        match (&self.rubric_items[..], self.file.as_str()) {
            ([], "") => fingerprint(&cells),
            more => fingerprint(&(cells, more, &self.line)),
        }
    }

    pub fn gives_points(&self) -> bool {
        !self.value.is_empty() || !self.rubric_items.is_empty()
    }

    pub fn is_blank(&self) -> bool {
        !self.gives_points() && self.reason.is_empty()
    }

    pub fn is_waiver(&self) -> bool {
        matches!(folded(&self.value).as_str(), "waive" | "waived")
    }

    pub fn source_line(&self) -> Option<(String, usize)> {
        let line = self.line.parse().ok().filter(|line| *line > 0 && !self.file.is_empty())?;
        Some((self.file.clone(), line))
    }

    pub(super) fn read(
        &self,
        item: &Item,
        report: &Report,
        rubric: &[RubricItem],
    ) -> Result<Value, String> {
        if let Some(flaw) = self.flaw {
            return Err(flaw.into());
        }
        let (most, is_criterion) = (item.most(report), matches!(item, Item::Criterion(_)));
        let is_on_a_line = self.source_line().is_some();
        if !is_on_a_line && [&self.file, &self.line].iter().any(|cell| !cell.is_empty()) {
            return Err("a comment on a line needs both a file and a line's number".into());
        }
        if !self.gives_points() {
            return Ok(Value::Comment(None));
        }
        match item {
            Item::Extension => {
                let extension = self.value.parse().map(Value::Extension);
                return extension.map_err(|error| format!("{error}, or as 2 days"));
            }
            Item::Comment if !is_on_a_line => {
                return Err("the row has points, and no criterion".into());
            }
            Item::Criterion(_) if !is_on_a_line && self.is_waiver() => return Ok(Value::Waived),
            Item::Criterion(id) if most == Points::ZERO => {
                return Err(format!("{id} has no points to give; use `adjustment`"));
            }
            _ => {}
        }
        let from_items = items::total(&self.rubric_items, rubric, most)?;
        if self.value.is_empty() && is_criterion && !is_on_a_line {
            return Ok(Value::Points(from_items));
        }
        let written = shorten(&self.value, 60);
        let out_of_most =
            written.split_once('/').filter(|(_, whole)| number(whole) == Some(most.value()));
        let amount = Amount::parse(out_of_most.map_or(&written, |(share, _)| share))
            .ok_or_else(|| format!("`{written}` is not a number of points"))?;
        let points = if *item == Item::LatePenalty { amount.unsigned() } else { amount }.of(most);
        let least = if *item == Item::Adjustment || is_on_a_line { -most } else { Points::ZERO };
        if !(least..=most).contains(&points) {
            let item = &self.item;
            return Err(format!("{written} is not between {least} and {most}, as {item} must be"));
        }
        Ok(if is_on_a_line { Value::Comment(Some(points)) } else { Value::Points(points) })
    }
}
