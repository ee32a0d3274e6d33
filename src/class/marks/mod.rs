//! Marks by a person: the CSV files in `marks/`, read and merged.

mod adjust;
mod merge;
pub mod sheets;

use std::collections::HashMap;

use super::folder::Folder;
use super::register::Register;
use super::roster::{Index, Student};
use super::sheet::{self, Sheet, identifier};
use crate::model::{Error, Result};
pub use adjust::{Adjustments, Given};
pub use merge::{Problem, Version, merge};

pub const FOLDER: &str = "marks";
/// Its marks stand where other sheets disagree.
const DECIDING_SHEET: &str = "final.csv";
pub const FINAL_SCORE: &str = "final score";

const STUDENT: [&str; 1] = ["student"];
const ITEM: [&str; 2] = ["criterion", "item"];
const VALUE: [&str; 5] = ["points", "mark", "score", "value", "marks"];
const REASON: [&str; 3] = ["reason", "comment", "comments"];

/// One row of a sheet, as it was written.
#[derive(Debug, Clone)]
pub struct Entry {
    pub sheet: String,
    line: u64,
    pub student: String,
    pub item: String,
    /// Empty where the row still waits for its marker.
    value: String,
    reason: String,
    version: String,
    /// It has cells beyond the header's, as when `7,5` is typed between commas.
    overflows: bool,
}

impl Entry {
    /// The file and line, as an editor takes them.
    pub fn place(&self) -> String {
        format!("{FOLDER}/{}:{}", self.sheet, self.line)
    }
}

#[derive(Default)]
pub struct Marks {
    entries: Vec<Entry>,
    /// The entries for each student's key, and whether each names them alone or their group.
    addressed: HashMap<String, Vec<(usize, Addressee)>>,
    /// Filled rows that name nobody in the class.
    pub unmatched: Vec<Entry>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Addressee {
    Group,
    Own,
}

impl Marks {
    pub fn load(folder: &Folder, register: &Register, students: &[Student]) -> Result<Self> {
        let mut marks = Self::default();
        for name in folder.list(FOLDER)? {
            // Office programs keep lock files beside an open sheet.
            let is_ours = !name.starts_with(['.', '~']) && !name.ends_with('~');
            if is_ours && folder.path(FOLDER).join(&name).is_file() {
                marks.entries.extend(read_sheet(folder, &name)?);
            }
        }
        marks.address(register, students);
        Ok(marks)
    }

    fn address(&mut self, register: &Register, students: &[Student]) {
        let [mut by_key, mut by_id]: [Index; 2] = Default::default();
        let mut by_group: HashMap<String, Vec<usize>> = HashMap::new();
        let exact: HashMap<&str, usize> =
            students.iter().map(|s| s.key.as_str()).zip(0..).collect();
        for (place, student) in students.iter().enumerate() {
            by_key.add(identifier(&student.key), place);
            student.identifiers().into_iter().for_each(|id| by_id.add(id, place));
            by_id.add(identifier(&student.name), place);
            let submitter = student.submitter.iter().filter_map(|key| register.submitters.get(key));
            let teams = submitter.flat_map(|e| &e.attempts).filter_map(|a| a.receipt.team.as_ref());
            for group in student.submitter.iter().chain(teams) {
                by_group.entry(identifier(group)).or_default().push(place);
            }
        }
        for (index, entry) in self.entries.iter().enumerate() {
            let name = identifier(&entry.student);
            let own = exact.get(entry.student.as_str()).copied().or_else(|| by_key.find(&name));
            let shares_work = |members: &&Vec<usize>| match own {
                Some(own) => {
                    members.len() > 1
                        && members.iter().all(|m| students[*m].submitter == students[own].submitter)
                }
                None => members.iter().all(|m| identifier(&students[*m].key) != name),
            };
            let (places, address) = match by_group.get(&name).filter(shares_work) {
                Some(members) => (members.clone(), Addressee::Group),
                None => (own.or_else(|| by_id.find(&name)).into_iter().collect(), Addressee::Own),
            };
            if places.is_empty() && !entry.value.is_empty() {
                self.unmatched.push(entry.clone());
            }
            for place in places {
                self.addressed
                    .entry(students[place].key.clone())
                    .or_default()
                    .push((index, address));
            }
        }
    }

    /// Every row about a student, filled in or not.
    pub fn about(&self, student: &Student) -> impl Iterator<Item = (&Entry, Addressee)> {
        let rows = self.addressed.get(&student.key).into_iter().flatten();
        rows.map(|(index, address)| (&self.entries[*index], *address))
    }
}

fn read_sheet(folder: &Folder, name: &str) -> Result<Vec<Entry>> {
    let path = folder.path(FOLDER).join(name);
    let is_header = |row: &sheet::Row, _: Option<&sheet::Row>| {
        [&STUDENT[..], &ITEM, &VALUE].iter().all(|names| row.column(names).is_some())
    };
    let Sheet { header, rows } = Sheet::parse(&sheet::read(&path)?, is_header).map_err(|why| {
        let why = why.explain("student, criterion and points");
        Error::Usage(format!("cannot use {}: {why}", path.display()))
    })?;
    let [student, item, value, reason, version] =
        [&STUDENT[..], &ITEM, &VALUE, &REASON, &["version"]].map(|names| header.column(names));
    let width = header.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let entry = |row: &sheet::Row| Entry {
        sheet: name.to_owned(),
        line: row.line,
        student: row.get(student).into(),
        item: row.get(item).into(),
        value: row.get(value).into(),
        reason: row.get(reason).into(),
        version: row.get(version).into(),
        overflows: row.cells.iter().skip(width).any(|cell| !cell.is_empty()),
    };
    Ok(rows.iter().map(entry).collect())
}
