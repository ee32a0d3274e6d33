//! Files, folders and archives to a source tree in memory.

pub mod archive;
mod disk;
mod gather;
pub mod litter;

use std::path::PathBuf;

use crate::model::{File, Result, path};
use gather::Gathering;
pub use litter::is_file as is_litter;

/// What one student handed in, without litter.
#[derive(Debug, Clone)]
pub struct Submission {
    /// Sorted by path.
    pub files: Vec<File>,
}

impl Submission {
    /// Reads source files, folders and archives. Every refusal is an `Error::Submission`.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let mut gathering = Gathering::default();
        disk::read(paths, &mut gathering)?;
        Ok(Self { files: gathering.finish()? })
    }

    /// The same for files that are already in memory; archives among them are unpacked.
    pub fn from_files(files: Vec<File>) -> Result<Self> {
        Self::from_files_within(files, None)
    }

    /// The same under a lower limit on the bytes that are kept, for where many are unpacked at once.
    pub fn from_files_within(files: Vec<File>, most_bytes: Option<u64>) -> Result<Self> {
        let mut gathering = Gathering::within(most_bytes);
        for file in files {
            let path = path::confined(&file.path).map_err(|reason| reason.about(&file.path))?;
            gathering.offer(path, file.bytes.len() as u64, || Ok(file.bytes))?;
        }
        Ok(Self { files: gathering.finish()? })
    }

    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for part in self.files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]) {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        hasher.finalize().to_hex().to_string()
    }
}
