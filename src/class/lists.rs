//! The roster and the gradebook: given once, and kept in `lists/` for later runs.

use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::gradebook::{Gradebook, Target};
use super::roster::{self, Person};
use super::workbook;
use crate::model::{Error, Result};

pub const FOLDER: &str = "lists";
const ROSTER: &str = "lists/roster";
const GRADEBOOK: &str = "lists/gradebook";
const EXTENSIONS: [&str; 4] = ["csv", "xlsx", "ods", "xls"];

pub struct Lists {
    roster: Option<List>,
    gradebook: Option<List>,
}

struct List {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl List {
    fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), bytes: crate::files::read(path)? })
    }

    fn refusal(&self, why: impl std::fmt::Display) -> Error {
        Error::Usage(format!("cannot use {}: {why}", self.path.display()))
    }
}

impl Lists {
    pub fn read(roster: Option<&Path>, gradebook: Option<&Path>) -> Result<Self> {
        Ok(Self {
            roster: roster.map(List::read).transpose()?,
            gradebook: gradebook.map(List::read).transpose()?,
        })
    }

    pub(super) fn or_kept(mut self, folder: &Folder) -> Result<Self> {
        for (list, name) in [(&mut self.roster, ROSTER), (&mut self.gradebook, GRADEBOOK)] {
            let mut kept =
                EXTENSIONS.iter().map(|extension| folder.path(&format!("{name}.{extension}")));
            if let (None, Some(path)) = (&list, kept.find(|path| path.exists())) {
                *list = Some(List::read(&path)?);
            }
        }
        Ok(self)
    }

    pub(super) fn keep(&self, folder: &Folder) -> Result<()> {
        for (list, name) in [(&self.roster, ROSTER), (&self.gradebook, GRADEBOOK)] {
            let Some(List { bytes, .. }) = list else { continue };
            let own = workbook::extension(bytes).unwrap_or("csv");
            folder.write(&format!("{name}.{own}"), bytes)?;
            for other in EXTENSIONS.iter().filter(|other| **other != own) {
                folder.remove(&format!("{name}.{other}"))?;
            }
        }
        Ok(())
    }

    /// An exported gradebook serves as a roster too.
    pub(super) fn roster(&self) -> Result<Vec<Person>> {
        let Some(list) = &self.roster else { return Ok(Vec::new()) };
        match Gradebook::parse(&list.bytes) {
            Ok(gradebook) if gradebook.has_assignments() => Ok(gradebook.people()),
            _ => roster::parse(&list.bytes)
                .map_err(|why| list.refusal(why.explain("student, name, username, id or email"))),
        }
    }

    pub(super) fn gradebook(
        &self,
        column: Option<&str>,
        title: &str,
    ) -> Result<Option<(Gradebook, Target)>> {
        let Some(list) = &self.gradebook else { return Ok(None) };
        let gradebook = Gradebook::parse(&list.bytes).map_err(|why| list.refusal(why))?;
        let target = gradebook.target(column, title).map_err(|why| list.refusal(why))?;
        Ok(Some((gradebook, target)))
    }
}
