//! What the results folder last showed, which the next run needs in order to tell what has changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::marks::{Item, Version, is_unjudged};
use super::standing::Standing;
use crate::model::{Points, Result};

pub const FILE: &str = "ledger.json";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// Digests of the files that were written for a person to fill in.
    issued: BTreeMap<String, String>,
    /// The submission of each student, and the digest of each criterion.
    work: BTreeMap<String, String>,
    criteria: BTreeMap<String, String>,
    /// The points of each criterion, and each student's most points and criteria without a verdict.
    points: BTreeMap<String, Points>,
    reports: BTreeMap<String, (Points, Vec<String>)>,
    /// The versions of rows that markers added themselves.
    first_seen: BTreeMap<String, Version>,
    pub markers: Vec<String>,
    /// The marker of each student or group.
    pub dealt: BTreeMap<String, String>,
    #[serde(rename = "likeness")]
    pub similar: Similar,
}

/// What the index says of `similarity.html`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Similar {
    /// Changes with the submissions that were compared.
    pub stamp: String,
    /// The closest pairs, and how alike they are in percent.
    pub closest: Vec<(String, String, u8)>,
}

impl Ledger {
    pub fn load(folder: &Folder) -> Result<Self> {
        folder.load_or_start_again(FILE, "marks without a version now count for the present work")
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
        let present = || Some(blake3::hash(&folder.read(name).ok()??).to_string());
        self.issued.get(name).is_some_and(|issued| present().as_ref() == Some(issued))
    }

    /// A row that is new was written while the folder showed what this ledger remembers.
    pub fn version_of(&self, row: &str, student: &str, item: &Item) -> Option<Version> {
        self.first_seen.get(row).cloned().or_else(|| {
            let (work, report) = (self.work.get(student)?, self.reports.get(student));
            let Item::Criterion(id) = item else {
                return Some(Version::new(work, "", report.map(|(most, _)| *most), false));
            };
            let unjudged = report.is_some_and(|(_, unjudged)| unjudged.contains(id));
            let digest =
                self.criteria.get(id).filter(|_| !work.is_empty()).map_or("", String::as_str);
            Some(Version::new(work, digest, self.points.get(id).copied(), unjudged))
                .filter(|_| self.points.contains_key(id) || self.criteria.contains_key(id))
        })
    }

    pub fn remember(&mut self, standings: &[Standing]) {
        self.first_seen = standings.iter().flat_map(|s| s.unversioned.iter().cloned()).collect();
        (self.work, self.reports) = Default::default();
        for standing in standings {
            let (key, report) = (&standing.student.key, standing.unmarked_report());
            let unjudged = report.criteria.iter().filter(|c| is_unjudged(c)).map(|c| c.id.clone());
            self.work.insert(key.clone(), standing.work().to_owned());
            self.reports.insert(key.clone(), (report.max_score, unjudged.collect()));
            for criterion in standing.raw().iter().flat_map(|raw| &raw.criteria) {
                self.criteria.insert(criterion.id.clone(), criterion.digest.clone());
                self.points.insert(criterion.id.clone(), criterion.max_score);
            }
        }
    }

    pub fn work_of(&self, student: &str) -> Option<&str> {
        self.work.get(student).map(String::as_str)
    }
}
