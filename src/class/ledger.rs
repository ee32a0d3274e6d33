//! What the results folder last showed, which the next run needs in order to tell what has changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::marks::Version;
use super::standing::Standing;
use crate::model::Result;

const FILE: &str = "ledger.json";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// Digests of the files that were written for a person to fill in.
    issued: BTreeMap<String, String>,
    /// The submission of each student, and the digest of each criterion.
    work: BTreeMap<String, String>,
    criteria: BTreeMap<String, String>,
    /// The versions of rows that markers added themselves.
    first_seen: BTreeMap<String, Version>,
    pub markers: Vec<String>,
    /// The marker of each student or group.
    pub dealt: BTreeMap<String, String>,
    pub likeness: Closest,
}

/// What the index says of `similarity.html`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Closest {
    /// Changes with the submissions that were compared.
    pub stamp: String,
    /// The closest pairs, and how alike they are in percent.
    pub closest: Vec<(String, String, u8)>,
}

impl Ledger {
    pub fn load(folder: &Folder) -> Result<Self> {
        folder.load(FILE)
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        folder.save(FILE, self)
    }

    pub fn issue(&mut self, folder: &Folder, name: &str, bytes: &[u8]) -> Result<()> {
        self.issued.insert(name.to_owned(), blake3::hash(bytes).to_string());
        folder.write(name, bytes)
    }

    /// Whether a file is still as it was issued.
    pub fn is_untouched(&self, folder: &Folder, name: &str) -> bool {
        let present =
            || folder.read(name).ok().flatten().map(|bytes| blake3::hash(&bytes).to_string());
        self.issued.get(name).is_some_and(|issued| present().as_ref() == Some(issued))
    }

    /// A row that is new was written while the folder showed what this ledger remembers.
    pub fn version_of(&self, row: &str, student: &str, criterion: Option<&str>) -> Option<Version> {
        self.first_seen.get(row).cloned().or_else(|| {
            let digest = criterion.map_or(Some(""), |id| self.criteria.get(id).map(String::as_str));
            Some(Version::new(self.work.get(student)?, digest?))
        })
    }

    pub fn remember(&mut self, standings: &[Standing]) {
        self.work =
            standings.iter().map(|s| (s.student.key.clone(), s.work().to_owned())).collect();
        self.first_seen = standings.iter().flat_map(|s| s.unversioned.iter().cloned()).collect();
        let criteria = standings.iter().flat_map(|standing| &standing.report.criteria);
        for criterion in criteria.filter(|criterion| !criterion.digest.is_empty()) {
            self.criteria.insert(criterion.id.clone(), criterion.digest.clone());
        }
    }
}
