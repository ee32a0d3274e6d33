//! A file in memory, as bytes and as source text.

use std::sync::Arc;

use super::Location;
use crate::text;

#[derive(Debug, Clone)]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

impl File {
    pub fn new(path: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self { path: path.into(), bytes: bytes.as_ref().into() }
    }

    pub fn source(&self) -> Source {
        Source { path: self.path.clone(), text: text::decode(&self.bytes) }
    }
}

/// A source file's text, as `text::decode` gives it.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Source {
    pub path: String,
    pub text: String,
}

impl Source {
    /// A line of this file, counted from 1.
    pub fn location(&self, line: usize) -> Option<Location> {
        let text = self.text.lines().nth(line.checked_sub(1)?)?;
        let text = text::shorten(text.trim_end(), 200).into_owned();
        Some(Location { file: self.path.clone(), line, text })
    }
}
