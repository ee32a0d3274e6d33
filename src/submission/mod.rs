//! Files, folders and archives to a source tree in memory.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Result;

#[derive(Debug, Clone)]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

/// What one student handed in, without litter.
#[derive(Debug, Clone)]
pub struct Submission {
    /// Sorted by path.
    pub files: Vec<File>,
}

impl Submission {
    /// Reads source files, folders and archives. Every refusal is an `Error::Usage`.
    pub fn load(_paths: &[PathBuf]) -> Result<Self> {
        unimplemented!()
    }

    /// The same for files that are already in memory; archives among them are unpacked.
    pub fn from_files(_files: Vec<File>) -> Result<Self> {
        unimplemented!()
    }

    pub fn digest(&self) -> String {
        unimplemented!()
    }
}

/// A source file's text, as `text::decode` gives it.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: String,
    pub text: String,
}
