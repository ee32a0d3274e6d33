//! The class in memory, kept up to date with a folder that others write to as well.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;

use serde::Deserialize;
use serde_json::{Value, json};

use super::dealer::{Dealer, Visitor};
use super::list::{ClassList, Line};
use super::mask::Mask;
use super::{Refusal, marks, work};
use crate::class::{Class, Folder, Standing, fingerprint, marks as sheets};
use crate::model::Result;

/// Each watched file's inode, length and time of change.
type Stamps = BTreeMap<String, (u64, u64, i64, i64)>;

pub struct Marking {
    pub class: Class,
    pub list: ClassList,
    pub dealer: Dealer,
    pub has_unpublished_changes: bool,
    stamps: Stamps,
}

/// What an open page asks every few seconds.
#[derive(Deserialize)]
pub struct Poll {
    /// The revision of the list that it has.
    since: i64,
    student: Option<String>,
}

impl Marking {
    pub fn open(folder: Folder) -> Result<Self> {
        let (stamps, class) = (stamps(&folder)?, Class::read(folder)?);
        let (list, dealer) = (ClassList::of(&class, 0), Dealer::default());
        Ok(Self { class, list, dealer, has_unpublished_changes: false, stamps })
    }

    /// Reads the class again if a person or a run has changed what it was read from.
    pub fn catch_up(&mut self) -> Result<()> {
        let now = stamps(&self.class.folder)?;
        if now != self.stamps {
            self.class = Class::read(self.class.folder.clone())?;
            self.list = ClassList::of(&self.class, self.list.revision);
            self.stamps = now;
        }
        Ok(())
    }

    /// Takes note that we wrote the page's own sheets, so that they are not read again.
    pub fn note_own_write(&mut self) -> Result<()> {
        let is_own = |name: &str| sheets::PAGE_SHEETS.iter().any(|own| name == sheets::path(own));
        let now = stamps(&self.class.folder)?;
        self.stamps.extend(now.into_iter().filter(|(name, _)| is_own(name)));
        self.has_unpublished_changes = true;
        Ok(())
    }

    /// The place in the class of the student with this id.
    pub fn find(&self, id: &str) -> Result<usize, Refusal> {
        self.list.lines.iter().position(|line| line.id == id).ok_or(Refusal::Unknown("student"))
    }

    pub fn standing(&self, student: usize) -> Standing<'_> {
        self.class.standing(&self.class.students[student])
    }

    /// Names this folder in a browser's storage.
    pub fn identity(&self) -> String {
        let root = self.class.folder.root();
        fingerprint(&root.canonicalize().unwrap_or_else(|_| root.to_owned()).to_string_lossy())
    }

    /// What has changed in the class. The visitor keeps the student whom they have open.
    pub fn poll(&mut self, visitor: &Visitor, poll: &Poll) -> Value {
        let open = poll.student.as_ref().and_then(|id| self.find(id).ok());
        let open = open.map(|at| &self.list.lines[at]);
        open.inspect(|line| self.dealer.hold(visitor, line));
        let is_whole = !(self.list.began..=self.list.revision).contains(&poll.since);
        let mut lines: Vec<&Line> =
            self.list.lines.iter().filter(|line| is_whole || line.revision > poll.since).collect();
        if visitor.anonymous {
            lines.sort_by_key(|line| &line.id);
        }
        json!({
            "revision": self.list.revision,
            "whole": is_whole,
            "students": lines.iter().map(|line| line.shown(visitor.anonymous)).collect::<Value>(),
            "rubric": self.class.marks.items,
            "also_with": open.and_then(|line| self.dealer.other_holder(visitor, line)),
        })
    }

    /// All that the page shows of a student, who is the visitor's from now on.
    pub fn show(&mut self, visitor: &Visitor, student: usize) -> Result<Value> {
        self.dealer.hold(visitor, &self.list.lines[student]);
        let standing = self.standing(student);
        let mask = Mask::of(&standing, visitor.anonymous);
        Ok(json!({
            "work": work::shown(&self.class, &standing, &mask)?,
            "marks": self.marks(visitor, student, &standing, &mask),
            "also_with": self.dealer.other_holder(visitor, &self.list.lines[student]),
        }))
    }

    /// The part of that which a mark can change.
    pub fn show_marks(&self, visitor: &Visitor, student: usize) -> Value {
        let standing = self.standing(student);
        self.marks(visitor, student, &standing, &Mask::of(&standing, visitor.anonymous))
    }

    fn marks(&self, visitor: &Visitor, student: usize, standing: &Standing, mask: &Mask) -> Value {
        json!({
            "student": self.list.lines[student].shown(visitor.anonymous),
            "max_score": standing.report.max_score,
            "remarks": standing.remarks().iter().map(|text| mask.text(text)).collect::<Vec<_>>(),
            "late": standing.lateness.to_string(),
            "fix": standing.adjustments.fix,
            "subjects": marks::subjects(&self.class, standing),
            "comments": marks::comments(standing),
            "rubric": self.class.marks.items,
        })
    }

    /// Deals the next student who needs a person. A marker who was given a sheet gets its students only.
    pub fn next(&mut self, visitor: &Visitor, after: &str, item: Option<&str>) -> Result<Value> {
        let current = self.find(after).ok();
        let is_visitor = |marker: &str| marker.to_lowercase() == visitor.marker.to_lowercase();
        let has_sheet = self.class.settings.markers.iter().any(|marker| is_visitor(marker));
        let is_mine = |line: &Line| {
            !has_sheet || self.class.marker_of(&line.marked_as).is_none_or(is_visitor)
        };
        let lines = &self.list.lines;
        let Some((student, item)) = self.dealer.deal(visitor, lines, current, item, is_mine) else {
            let with_others = lines.iter().filter(|line| !line.to_do.is_empty()).count();
            return Ok(json!({ "with_others": with_others }));
        };
        let item = item.to_owned();
        Ok(json!({ "item": item, "shown": self.show(visitor, student)? }))
    }
}

fn stamps(folder: &Folder) -> Result<Stamps> {
    let stamp = |name: String| {
        let file = folder.path(&name).metadata().ok()?;
        Some((name, (file.ino(), file.len(), file.ctime(), file.ctime_nsec())))
    };
    Ok(Class::sources(folder)?.into_iter().filter_map(stamp).collect())
}
