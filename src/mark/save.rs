//! A marker's changes to marks and rubric items. Each may be sent twice, and none replaces what its
//! marker has not seen.

use serde::Deserialize;
use serde_json::{Value, json};

use super::dealer::Visitor;
use super::marking::Marking;
use super::marks::{Said, needs_reason};
use super::{Refusal, work};
use crate::class::marks::{Draft, Entry, Item, RubricItem};
use crate::class::{Class, Standing};
use crate::model::Error;

pub const LONGEST_TEXT: usize = 5000;

#[derive(Deserialize)]
pub struct MarkChange {
    student: String,
    /// `Said::seen`, as the marker was shown it.
    seen: String,
    /// A file's id and a line, for a comment on the source.
    line: Option<(String, usize)>,
    #[serde(flatten)]
    draft: Draft,
}

#[derive(Deserialize)]
pub struct ItemChange {
    /// Whose marks the page wants back.
    student: String,
    before: Option<RubricItem>,
    after: Option<RubricItem>,
}

pub fn within_limit(texts: &[&str]) -> Result<(), Refusal> {
    let is_long = |text: &&str| text.chars().count() > LONGEST_TEXT;
    if texts.iter().any(is_long) { Err(Refusal::TooLong) } else { Ok(()) }
}

impl Marking {
    pub fn save_mark(&mut self, visitor: &Visitor, change: MarkChange) -> Result<Value, Refusal> {
        let MarkChange { student, seen, line, mut draft } = change;
        within_limit(&[&draft.reason, &draft.confirmed, &draft.marker, &draft.points])?;
        let student = self.find(&student)?;
        let standing = self.standing(student);
        let item = Item::named(&draft.item, standing.unmarked_report()).map_err(Error::Usage)?;
        draft.place = line.map(|line| place(&self.class, &standing, line)).transpose()?;

        let entry = draft.entry();
        let rows = || standing.rows_about(&item, draft.place.as_ref());
        let is_saved = match rows()[..] {
            [] => entry.is_blank(),
            [only] => says_the_same(only.entry, &entry),
            _ => false,
        };
        if !is_saved {
            let now = Said::by(rows());
            if now.seen != seen {
                return Err(Refusal::Conflict(json!(now)));
            }
            let overrules = draft.place.is_none()
                && !entry.value.is_empty()
                && (entry.is_waiver() || needs_reason(&standing, &item));
            let is_explained = !(entry.reason.is_empty()
                && entry.rubric_items.is_empty()
                && draft.confirmed.trim().is_empty());
            if overrules && !is_explained {
                return Err(Refusal::NoReason);
            }
            self.class.write_mark(student, &draft)?;
            self.note_own_write()?;
            self.list.refresh_student(&self.class, student);
        }
        let standing = self.standing(student);
        let seen = Said::by(standing.rows_about(&item, draft.place.as_ref())).seen;
        Ok(json!({ "seen": seen, "marks": self.show_marks(visitor, student) }))
    }

    pub fn save_item(&mut self, visitor: &Visitor, change: ItemChange) -> Result<Value, Refusal> {
        let ItemChange { student, before, after } = change;
        let id = before.iter().chain(&after).next().ok_or(Refusal::Unknown("item"))?.id.clone();
        let after = after.map(|item| self.checked(item, &id)).transpose()?;
        let now = self.class.marks.items.iter().find(|item| item.id == id);
        if now != after.as_ref() {
            if now != before.as_ref() {
                return Err(Refusal::Conflict(json!({ "item": now })));
            }
            self.class.write_rubric_item(&id, after)?;
            self.note_own_write()?;
            self.list.refresh(&self.class, |line| line.rubric_items.contains(&id));
        }
        Ok(json!({ "marks": self.show_marks(visitor, self.find(&student)?) }))
    }

    fn checked(&self, item: RubricItem, id: &str) -> Result<RubricItem, Refusal> {
        within_limit(&[&item.text, id])?;
        let heading = self.class.register.assignment.heading(&item.criterion);
        let most = heading.ok_or(Refusal::Unknown("criterion"))?.points;
        Ok(RubricItem { id: id.to_owned(), ..item }.fit_for(most).map_err(Error::Usage)?)
    }
}

fn says_the_same(a: &Entry, b: &Entry) -> bool {
    (&a.value, &a.rubric_items, &a.reason, &a.marker, &a.version)
        == (&b.value, &b.rubric_items, &b.reason, &b.marker, &b.version)
}

/// The path and the line. A comment on earlier work may be about a file or a line that is gone.
fn place(
    class: &Class,
    standing: &Standing,
    (id, line): (String, usize),
) -> Result<(String, usize), Refusal> {
    let mut commented = standing.rows.iter().filter_map(|row| row.entry.source_line());
    if let Some(known) = commented.find(|(path, at)| work::file_id(path) == id && *at == line) {
        return Ok(known);
    }
    let source = work::source(class, standing, &id)?;
    source.location(line).map(|_| (source.path, line)).ok_or(Refusal::Unknown("line"))
}
