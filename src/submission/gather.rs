//! Collects a submission's files within its limits, and unpacks the archives among them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::archive::{self, Archive, Kind};
use super::litter;
use crate::model::{File, Language, Reason, Refusal, path};

/// Litter counts, so this is far above the size of any program.
const MOST_FILES: usize = 20_000;
const MOST_KEPT_BYTES: u64 = 64 << 20;
const MOST_ARCHIVE_BYTES: u64 = 256 << 20;
const MOST_UNPACKED_BYTES: u64 = 2 << 30;
/// All archives together may unpack to this much, and to so many times the size of the outermost.
const FREE_UNPACKED_BYTES: u64 = 100 << 20;
const MOST_SWELLING: u64 = 20;
/// Of the files that are kept. Each costs a build some time.
const MOST_FOLDERS: usize = 2000;
const DEEPEST_ARCHIVE: usize = 3;

#[derive(Default)]
pub struct Gathering {
    files: BTreeMap<String, Arc<[u8]>>,
    /// Not unpacked yet.
    archives: Vec<File>,
    folders: HashSet<String>,
    seen: usize,
    /// What has been unpacked, whether it was kept or not, and the limit on that.
    unpacked_bytes: u64,
    most_unpacked: u64,
    kept_bytes: u64,
    archive_bytes: u64,
    /// In place of the usual limits on those two.
    most_bytes: Option<u64>,
}

impl Gathering {
    pub fn within(most_bytes: Option<u64>) -> Self {
        Self { most_bytes, ..Self::default() }
    }

    /// Counts a file or folder against the limit.
    pub fn count(&mut self) -> Result<(), Refusal> {
        self.seen += 1;
        if self.seen > MOST_FILES {
            return Err(Reason::TooMany(MOST_FILES).about("the submission"));
        }
        Ok(())
    }

    /// Takes a file. It is read only if it is wanted and fits.
    pub fn offer(
        &mut self,
        path: String,
        size: u64,
        read: impl FnOnce() -> Result<Arc<[u8]>, Refusal>,
    ) -> Result<(), Refusal> {
        self.count()?;
        if path.is_empty() || litter::is_file(&path) {
            return Ok(());
        }
        let (used, limit) = if archive::has_archive_name(&path) {
            (&mut self.archive_bytes, MOST_ARCHIVE_BYTES)
        } else {
            (&mut self.kept_bytes, MOST_KEPT_BYTES)
        };
        let limit = self.most_bytes.unwrap_or(limit);
        if used.saturating_add(size) > limit {
            return Err(Reason::TooLarge(limit).about(path));
        }
        let bytes = read()?;
        if litter::is_binary(&bytes) {
            return Ok(());
        }
        *used += size;
        if archive::is_archive(&path, &bytes) {
            self.archives.push(File { path, bytes });
            return Ok(());
        }
        for folder in path::folders(&path) {
            if !self.folders.insert(folder.to_owned()) {
                break;
            } else if self.folders.len() > MOST_FOLDERS {
                return Err(Reason::TooManyFolders(MOST_FOLDERS).about("the submission"));
            }
        }
        match self.files.entry(path) {
            Entry::Occupied(taken) if *taken.get() != bytes => {
                Err(Reason::Clash.about(taken.key()))
            }
            entry => {
                entry.or_insert(bytes);
                Ok(())
            }
        }
    }

    /// All the files, sorted by path.
    pub fn finish(mut self) -> Result<Vec<File>, Refusal> {
        let packed: u64 = self.archives.iter().map(|file| file.bytes.len() as u64).sum();
        self.most_unpacked =
            (FREE_UNPACKED_BYTES + packed * MOST_SWELLING).min(MOST_UNPACKED_BYTES);
        for _ in 0..DEEPEST_ARCHIVE {
            self.unpack_waiting()?;
        }
        if let Some(innermost) = self.archives.first() {
            return Err(Reason::TooDeep(DEEPEST_ARCHIVE).about(&innermost.path));
        }
        if let Some(clash) = self.files.keys().find(|file| self.folders.contains(*file)) {
            return Err(Reason::Clash.about(clash));
        }
        Ok(self.files.into_iter().map(|(path, bytes)| File { path, bytes }).collect())
    }

    /// An archive that is the whole submission is unpacked in place. Any other becomes a folder of
    /// its own name, where it cannot mix with an unpacked copy.
    fn unpack_waiting(&mut self) -> Result<(), Refusal> {
        let waiting = std::mem::take(&mut self.archives);
        let alone = waiting.len() == 1 && !self.has_source();
        let mut unopened = None;
        for file in waiting {
            match self.open(&file) {
                Ok(archive) if alone => self.unpack(&archive, path::folder(&file.path))?,
                Ok(archive) => self.unpack(&archive, &file.path)?,
                Err(
                    refusal @ Refusal { reason: Reason::Corrupt(_) | Reason::OtherKind(_), .. },
                ) => {
                    unopened.get_or_insert(refusal);
                }
                Err(refusal) => return Err(refusal),
            }
        }
        // A stray archive that will not open is no reason to turn away the source beside it.
        unopened.filter(|_| !self.has_source()).map_or(Ok(()), Err)
    }

    fn open(&mut self, file: &File) -> Result<Archive, Refusal> {
        // A tar.gz is unpacked whole as it is opened, and a zip is only listed.
        let is_gzip = archive::is_gzip(&file.bytes);
        let room = self.most_unpacked - self.unpacked_bytes;
        let most_bytes = if is_gzip { room } else { MOST_UNPACKED_BYTES };
        let options = archive::Options { most_entries: MOST_FILES, most_bytes, code_page: None };
        let opened = Archive::from_bytes(&file.path, file.bytes.clone(), options);
        let unpacked = match &opened {
            _ if !is_gzip => 0,
            Ok(archive) => archive.length(),
            Err(Refusal { reason: Reason::TooLarge(_), .. }) => u64::MAX,
            Err(_) => room.min(file.bytes.len() as u64 * archive::MOST_DEFLATION),
        };
        self.count_unpacked(unpacked, &file.path)?;
        opened
    }

    fn count_unpacked(&mut self, bytes: u64, archive: &str) -> Result<(), Refusal> {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes);
        match self.unpacked_bytes > self.most_unpacked {
            true => Err(Reason::Swells(self.most_unpacked).about(archive)),
            false => Ok(()),
        }
    }

    /// Nothing is read before all is known to fit. A link counts as the file that it stands for.
    fn unpack(&mut self, archive: &Archive, folder: &str) -> Result<(), Refusal> {
        let mut wanted = Vec::new();
        for entry in archive.entries() {
            let content = match &entry.kind {
                Kind::File => Some(entry),
                Kind::Folder => None,
                Kind::Link(target) => archive.file(target),
                Kind::Refused(reason) => return Err(archive.refusal(entry, reason.clone())),
            };
            let path = path::confined(&path::join(folder, &entry.path))
                .map_err(|reason| archive.refusal(entry, reason))?;
            match content.filter(|_| !litter::is_file(&path) && !self.kept_elsewhere(&path)) {
                Some(content) => wanted.push((path, content)),
                None => self.count()?,
            }
        }
        let size = wanted.iter().fold(0, |sum: u64, (_, content)| sum.saturating_add(content.size));
        self.count_unpacked(size, archive.name())?;
        let offer = |(path, content): (String, &archive::Entry)| {
            self.offer(path, content.size, || archive.read(content))
        };
        wanted.into_iter().try_for_each(offer)
    }

    /// A loose document beside the archive, such as a README, comes before its namesake inside.
    fn kept_elsewhere(&self, path: &str) -> bool {
        self.files.contains_key(path) && Language::of_path(path).is_none()
    }

    fn has_source(&self) -> bool {
        self.files.keys().any(|path| Language::of_path(path).is_some())
    }
}
