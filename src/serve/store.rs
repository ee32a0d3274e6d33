//! The data folder: reports by their unguessable ids, uploads that wait, and the cookies' secret.

use std::fs;
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::refusal::Unchecked;
use super::work::Work;
use crate::http::Id;
use crate::model::{Error, Report, Result, Source};
use crate::report::changes::Changes;

const FORMAT: u32 = 1;
const UPLOAD_PREFIX: &str = "upload-";
/// No upload is taken with less free disk than this, which the checks under way may need.
const RESERVE_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    pub spec: String,
    /// The same browser's upload before this one.
    #[serde(default)]
    pub previous: Option<Id>,
    pub outcome: Outcome,
    #[serde(default)]
    pub attempt: Attempt,
}

/// What an upload was checked with.
#[derive(Default, Serialize, Deserialize)]
pub struct Attempt {
    /// The student's own, as lines of an answers file.
    pub answers: String,
    /// The files that hold a `main`, and the one that was asked for.
    pub programs: Vec<String>,
    pub main: Option<String>,
    /// Kept only where the page offers to check it again: after an error, or with a question, an
    /// answer or several programs.
    pub work: Option<Work>,
}

impl Record {
    pub fn new(spec: &str, previous: Option<Id>, outcome: Outcome, attempt: Attempt) -> Self {
        Self { format: FORMAT, spec: spec.to_owned(), previous, outcome, attempt }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// Waiting or being checked; or else dropped, if the scheduler does not know it.
    Unfinished,
    /// The files are no submission, such as a damaged archive.
    Unusable(Unchecked),
    /// Ours, and told in the log alone: its words may quote the spec.
    Fault,
    Checked(Box<Checked>),
}

/// The student's copy. Hidden detail is never stored.
#[derive(Serialize, Deserialize)]
pub struct Checked {
    pub report: Report,
    pub sources: Vec<Source>,
    pub changes: Option<Changes>,
}

pub struct Store {
    folder: PathBuf,
    keep: Duration,
}

impl Store {
    pub fn open(data: &Path, keep: Duration) -> Result<Self> {
        let folder = data.join("reports");
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder).map_err(|error| {
            Error::Usage(format!("cannot make {}: {error}. Name another --data", folder.display()))
        })?;
        Ok(Self { folder, keep })
    }

    /// Made once, so that cookies outlive a restart.
    pub fn secret(&self) -> Result<Vec<u8>> {
        let path = self.folder.with_file_name("secret");
        if let Some(secret) = fs::read(&path).ok().filter(|secret| secret.len() >= 32) {
            return Ok(secret);
        }
        let secret = Id::random()?.to_string().into_bytes();
        self.write(&path, &secret, true).map(|()| secret)
    }

    /// A private file, deleted when it is dropped, or else swept like a report.
    pub fn spool(&self) -> std::io::Result<NamedTempFile> {
        NamedTempFile::with_prefix_in(UPLOAD_PREFIX, &self.folder)
    }

    pub fn has_room(&self) -> bool {
        rustix::fs::statvfs(&self.folder)
            .map_or(true, |disk| disk.f_bavail.saturating_mul(disk.f_frsize) > RESERVE_BYTES)
    }

    pub fn save(&self, id: Id, record: &Record) -> Result<()> {
        let json =
            serde_json::to_vec(record).map_err(|error| Error::io("store a report", error))?;
        self.write(&self.path(id), &json, !matches!(record.outcome, Outcome::Unfinished))
    }

    pub fn load(&self, id: Id) -> Option<Record> {
        let path = Some(self.path(id)).filter(|path| !self.has_expired(path))?;
        let record: Record = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        (record.format == FORMAT).then_some(record)
    }

    pub fn remove(&self, id: Id) {
        let _ = fs::remove_file(self.path(id));
    }

    /// Deletes what has been kept for its time. Files that are not ours are left alone.
    pub fn sweep(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let ours = name.starts_with(UPLOAD_PREFIX)
                || name.strip_suffix(".json").and_then(Id::parse).is_some();
            if ours && self.has_expired(&entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn has_expired(&self, path: &Path) -> bool {
        let written = fs::metadata(path).and_then(|file| file.modified());
        written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > self.keep))
    }

    fn path(&self, id: Id) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    fn write(&self, path: &Path, bytes: &[u8], durably: bool) -> Result<()> {
        let write = || -> std::io::Result<()> {
            let mut file = self.spool()?;
            file.write_all(bytes)?;
            if durably {
                file.as_file().sync_all()?;
            }
            file.persist(path)?;
            Ok(())
        };
        write().map_err(|error| Error::io(format!("write in {}", self.folder.display()), error))
    }
}
