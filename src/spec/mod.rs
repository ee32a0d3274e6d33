//! spec.toml to a checked `Spec`.

use crate::error::Result;
use crate::report::Points;

#[derive(Debug, thiserror::Error)]
#[error("mistake")]
pub struct Mistake {}

/// A person's answers to questions that the spec does not know.
#[derive(Debug, Clone, Default)]
pub struct Answers {}

impl Answers {
    /// Reads an answers file: lines of `question => answer`.
    pub fn parse(_file_name: &str, _bytes: &[u8]) -> Result<Self> {
        unimplemented!()
    }
}

pub struct Spec {
    pub name: String,
    pub title: String,
    pub criteria: Vec<Criterion>,
}

pub struct Criterion {
    pub id: String,
    pub title: String,
    pub points: Points,
    pub hidden: bool,
    pub manual: bool,
}

impl Spec {
    /// Opens a built-in name or a path, with `--set NAME=VALUE` settings.
    pub fn open(_name_or_path: &str, _settings: &[String]) -> Result<Self> {
        unimplemented!()
    }

    /// Of everything that can change a verdict, parameters included.
    pub fn digest(&self) -> String {
        unimplemented!()
    }

    /// handout.md.
    pub fn handout(&self) -> Option<String> {
        unimplemented!()
    }

    /// The files below one of the spec's folders, such as `starter`, with paths relative to it.
    pub fn folder(&self, _name: &str) -> Vec<crate::submission::File> {
        unimplemented!()
    }
}
