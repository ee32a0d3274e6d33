//! All the rows about one student, to one decision on each thing that they mark.

use std::collections::BTreeMap;

use super::adjust::{Adjustments, Given};
use super::entry::Value;
use super::names::Addressee;
use super::{Change, DECIDING_SHEET, Entry, Item, Marks, RubricItem, Version};
use crate::class::late::Extension;
use crate::class::ledger::Ledger;
use crate::class::roster::Student;
use crate::model::{Comment, Report};

/// Something about a student's marks that a person should look at.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Problem {
    #[error("{place}: {problem}")]
    BadRow { place: String, problem: String },
    #[error("marks for {item} conflict: {}", .rows.join(" and "))]
    Conflict { item: String, rows: Vec<String> },
    #[error("{place}: {}", .change.worded(.item))]
    Changed { place: String, item: String, change: Change },
    #[error("{place}: the comment is left out, because {why}")]
    UnusedComment { place: String, why: String },
}

impl Problem {
    /// Whether a sheet has to be mended.
    pub fn is_mistake(&self) -> bool {
        matches!(self, Self::BadRow { .. } | Self::Conflict { .. })
    }

    pub fn holds_back(&self) -> bool {
        self.is_mistake() || matches!(self, Self::Changed { change, .. } if change.holds_back())
    }
}

/// What a student's rows are read against.
pub struct Context<'a> {
    pub student: &'a Student,
    /// The checks' own.
    pub report: &'a Report,
    pub work: &'a str,
    pub ledger: &'a Ledger,
}

/// A filled row that nobody has marked over.
#[derive(Debug, Clone)]
pub struct LiveRow<'a> {
    pub entry: &'a Entry,
    pub item: Item,
    pub change: Option<Change>,
    /// A person has to look at the rows about this thing.
    pub in_question: bool,
}

#[derive(Default)]
pub struct Merged<'a> {
    pub adjustments: Adjustments,
    pub extension: Option<Extension>,
    pub problems: Vec<Problem>,
    /// Of the rows about one thing, the one that counts comes first.
    pub rows: Vec<LiveRow<'a>>,
    /// The versions of rows that state none, by the row's id.
    pub unversioned: Vec<(String, Version)>,
}

struct Candidate<'a> {
    entry: &'a Entry,
    addressee: Addressee,
    value: Result<Value, String>,
    change: Option<Change>,
}

impl Candidate<'_> {
    fn is_held_back(&self) -> bool {
        self.change.is_some_and(Change::holds_back)
    }

    fn rank(&self) -> (bool, bool, bool, Addressee) {
        let decides = self.entry.sheet.eq_ignore_ascii_case(DECIDING_SHEET);
        (self.entry.gives_points(), !self.is_held_back(), decides, self.addressee)
    }
}

pub fn merge<'a>(marks: &'a Marks, context: &Context) -> Merged<'a> {
    let mut merged = Merged::default();
    let replaced: Vec<&String> =
        marks.about(context.student).flat_map(|(entry, _)| &entry.replaces).collect();
    let mut by_subject: BTreeMap<_, Vec<Candidate>> = BTreeMap::new();
    for (entry, addressee) in marks.about(context.student) {
        // The page's own row may say just what the row that it replaces did.
        if entry.is_blank() || (entry.replaces.is_empty() && replaced.contains(&&entry.id())) {
            continue;
        }
        let place = entry.place();
        match Item::named(&entry.item, context.report) {
            Err(problem) if entry.gives_points() => {
                merged.problems.push(Problem::BadRow { place, problem })
            }
            Err(why) => merged.problems.push(Problem::UnusedComment { place, why }),
            Ok(item) => {
                let value = entry.read(&item, context.report, &marks.items);
                let change = merged.change_since(entry, &item, context);
                let candidate = Candidate { entry, addressee, value, change };
                by_subject.entry((item, entry.source_line())).or_default().push(candidate);
            }
        }
    }
    for ((item, _), mut rows) in by_subject {
        rows.sort_by_key(|row| (std::cmp::Reverse(row.rank()), row.entry.reason.is_empty()));
        let known_problems = merged.problems.len();
        merged.decide(&item, &rows, &marks.items);
        let in_question = merged.problems.len() > known_problems;
        for &Candidate { entry, change, .. } in &rows {
            merged.rows.push(LiveRow { entry, item: item.clone(), change, in_question });
        }
    }
    merged
}

impl Merged<'_> {
    fn change_since(&mut self, entry: &Entry, item: &Item, context: &Context) -> Option<Change> {
        let Context { student, report, work, ledger } = *context;
        // New work is what an extension is for.
        if *item == Item::Extension {
            return None;
        }
        let then = match Version::parse(&entry.version) {
            Some(mut stated) => {
                stated.out_of = stated.out_of.or(entry.out_of);
                stated
            }
            None => {
                let seen = ledger.version_of(&entry.id(), &student.key, item);
                let then = seen.unwrap_or_else(|| Version::of(work, report, item));
                self.unversioned.push((entry.id(), then.clone()));
                then
            }
        };
        then.change(work, report, item)
            .filter(|change| entry.gives_points() || *change == Change::Work)
    }

    /// `rows` are about one thing, and the highest in rank come first.
    fn decide(&mut self, item: &Item, rows: &[Candidate], rubric: &[RubricItem]) {
        let is_marked_anew = rows.iter().any(|row| row.entry.gives_points() && !row.is_held_back());
        let changed = |row: &Candidate, change| Problem::Changed {
            place: row.entry.place(),
            item: item.name().into(),
            change,
        };
        let mut marks: Vec<(&Candidate, Value)> = Vec::new();
        for row in rows.iter().filter(|row| !(row.is_held_back() && is_marked_anew)) {
            let place = row.entry.place();
            match (row.value.clone(), row.change) {
                (Ok(Value::Comment(None)), Some(_)) => {
                    let why = "the submission has changed".into();
                    self.problems.push(Problem::UnusedComment { place, why });
                }
                (_, Some(change)) if change.holds_back() => {
                    self.problems.push(changed(row, change))
                }
                (Err(problem), _) => self.problems.push(Problem::BadRow { place, problem }),
                (Ok(value @ Value::Comment(None)), _) => self.apply(item, row.entry, value, rubric),
                (Ok(value), _) => marks.push((row, value)),
            }
        }
        let Some(&(first, value)) = marks.first() else { return };
        marks.retain(|(row, _)| row.rank() == first.rank());
        if marks.iter().any(|(_, other)| *other != value) {
            let told = |(row, value): &(&Candidate, Value)| match value {
                Value::Points(points) => format!("{points} in {}", row.entry.place()),
                _ => format!("{} in {}", row.entry.value, row.entry.place()),
            };
            let (item, rows) = (first.entry.item.clone(), marks.iter().map(told).collect());
            self.problems.push(Problem::Conflict { item, rows });
            return;
        }
        self.problems.extend(first.change.map(|change| changed(first, change)));
        self.apply(item, first.entry, value, rubric);
    }

    fn apply(&mut self, item: &Item, entry: &Entry, value: Value, rubric: &[RubricItem]) {
        let all = &mut self.adjustments;
        let given = |points| Given { points, reason: reason(entry, rubric) };
        match (item, value) {
            // The reason for an extension is private.
            (_, Value::Extension(extension)) => self.extension = Some(extension),
            (Item::Extension, _) => {}
            (_, Value::Comment(points)) => all.comments.push(Comment {
                text: entry.reason.clone(),
                criterion: matches!(item, Item::Criterion(_)).then(|| item.name().to_owned()),
                place: entry.source_line(),
                points,
            }),
            (_, Value::Waived) => drop(
                all.waived.insert(item.name().into(), Given::explained("Waived", &entry.reason)),
            ),
            (Item::Criterion(id), Value::Points(points)) => {
                drop(all.criteria.insert(id.clone(), given(points)))
            }
            (Item::Adjustment | Item::Comment, Value::Points(points)) => {
                all.adjustment = Some(given(points))
            }
            (Item::LatePenalty, Value::Points(points)) => all.late_penalty = Some(given(points)),
            (Item::FinalScore, Value::Points(points)) => all.final_score = Some(given(points)),
        }
    }
}

/// The row's rubric items, then its own words.
fn reason(entry: &Entry, rubric: &[RubricItem]) -> String {
    let told = |item: &RubricItem| match item.points.value() {
        points if points != 0.0 && entry.value.is_empty() => format!("{} ({points:+})", item.text),
        _ => item.text.clone(),
    };
    let items = rubric.iter().filter(|item| entry.rubric_items.contains(&item.id)).map(told);
    let own = Some(entry.reason.clone()).filter(|reason| !reason.is_empty());
    items.chain(own).collect::<Vec<_>>().join("; ")
}
