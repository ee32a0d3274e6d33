//! Marks by a person: the sheets in `marks/`, read and merged.

mod adjust;
mod browser;
mod entry;
mod items;
mod merge;
mod names;
pub mod sheets;
mod version;

use std::collections::HashMap;

use super::folder::Folder;
use super::register::Register;
use super::roster::Student;
use super::sheet::{BadSheet, Sheet};
use crate::model::path::extension;
use crate::model::{Error, Result};
use crate::submission::is_litter;
use crate::text::listed;
pub use adjust::{Adjustments, Given};
pub use browser::Draft;
pub use entry::{Entry, Item};
pub use items::RubricItem;
pub use merge::{Context, LiveRow, Problem, merge};
use names::{Addressee, Names};
pub use version::{Change, Version, is_unjudged};

pub const FOLDER: &str = "marks";
/// The only ones that the marking page writes.
pub const PAGE_SHEETS: [&str; 2] = [browser::SHEET, items::SHEET];
/// Its marks stand where other sheets disagree.
const DECIDING_SHEET: &str = "final.csv";

pub struct Marks {
    /// Those of the marking page's sheet come last.
    entries: Vec<Entry>,
    names: Names,
    /// The entries for each student's key, and whether each names them alone or their group.
    addressed: HashMap<String, Vec<(usize, Addressee)>>,
    /// The filled entries that name nobody.
    unmatched: Vec<usize>,
    browser: Sheet,
    pub items: Vec<RubricItem>,
}

impl Marks {
    /// Rows about a `dropped` student are passed over.
    pub fn load(
        folder: &Folder,
        register: &Register,
        students: &[Student],
        dropped: &[Student],
    ) -> Result<Self> {
        let mut marks = Self {
            entries: Vec::new(),
            names: Names::of(register, students.iter().chain(dropped)),
            addressed: HashMap::new(),
            unmatched: Vec::new(),
            browser: browser::blank_sheet(),
            items: Vec::new(),
        };
        for name in folder.list(FOLDER)?.iter().filter(|name| !is_leftover(name)) {
            let file = folder.path(FOLDER).join(name);
            let bytes = if file.is_file() { crate::files::read(&file)? } else { Vec::new() };
            let refusal =
                |why: String| Error::Usage(format!("cannot use {}: {why}", file.display()));
            if name == items::SHEET {
                marks.items = items::parse(&bytes).map_err(refusal)?;
                continue;
            }
            match Sheet::parse(&bytes, |row, _| entry::is_header(row)) {
                Ok(sheet) if name == browser::SHEET => marks.browser = sheet,
                Ok(sheet) => marks.entries.extend(entry::entries(name, &sheet)),
                Err(_) if bytes.is_empty() && !file.is_dir() => {}
                Err(BadSheet::NoHeader | BadSheet::Workbook(_))
                    if !listed("csv tsv xls xlsx ods", &extension(name)) =>
                {
                    let sheet = path(name);
                    folder.warn(format!("{sheet} is left out, because it is no sheet of marks"));
                }
                Err(why) => return Err(refusal(why.explain("student, criterion and points"))),
            }
        }
        marks.take_in_browser_sheet();
        Ok(marks)
    }

    fn take_in_browser_sheet(&mut self) {
        self.entries.retain(|entry| entry.sheet != browser::SHEET);
        self.entries.extend(entry::entries(browser::SHEET, &self.browser));
        self.addressed.values_mut().for_each(Vec::clear);
        self.unmatched.clear();
        for (index, entry) in self.entries.iter().enumerate() {
            let (keys, addressee) = self.names.find(&entry.student);
            if keys.is_empty() && entry.gives_points() {
                self.unmatched.push(index);
            }
            for key in keys {
                self.addressed.entry(key.clone()).or_default().push((index, *addressee));
            }
        }
    }

    /// Every row about a student, filled in or not.
    pub fn about(&self, student: &Student) -> impl Iterator<Item = (&Entry, Addressee)> + use<'_> {
        let rows = self.addressed.get(&student.key).into_iter().flatten();
        rows.map(|(index, addressee)| (&self.entries[*index], *addressee))
    }

    /// Filled rows that name nobody in the class, in words.
    pub fn unmatched(&self) -> Vec<String> {
        let entries = self.unmatched.iter().map(|index| &self.entries[*index]);
        entries
            .map(|entry| format!("{}: the class has no student `{}`", entry.place(), entry.student))
            .collect()
    }
}

/// A sheet's place in the results folder.
pub fn path(sheet: &str) -> String {
    format!("{FOLDER}/{sheet}")
}

/// Lock files, backups, and what Windows puts beside a copied file.
fn is_leftover(name: &str) -> bool {
    name.starts_with(['.', '~', '#'])
        || is_litter(name)
        || listed("bak crdownload identifier lnk orig part tmp", &extension(name))
}
