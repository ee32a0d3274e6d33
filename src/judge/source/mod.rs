//! Rules about a program's source, judged on syntax trees.

mod query;
mod rule;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::language::Language;
use crate::report::Finding;
use crate::submission::Source;
pub use rule::Rule;

/// What to gather for the person who marks a criterion: `gather = [...]` in a spec.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Gather {
    ShortNames,
    CommentShare,
    UnevenIndentation,
    RepeatedBlocks,
}

#[derive(Debug, Clone)]
pub enum Verdict {
    Holds,
    Broken(Vec<Finding>),
    /// The answer lies in a part that could not be parsed.
    Unread(Finding),
}

/// One program's parsed source.
pub struct Code {}

impl Code {
    pub fn parse(_language: Language, _sources: &[Source]) -> Self {
        Self {}
    }

    /// Names everything that was handed in, for `file` rules. Without it they see only the sources.
    pub fn with_files(self, _paths: impl IntoIterator<Item = String>) -> Self {
        self
    }

    pub fn judge(&self, _rule: &Rule) -> Verdict {
        unimplemented!()
    }

    pub fn gather(&self, _what: Gather) -> Vec<Finding> {
        unimplemented!()
    }
}
