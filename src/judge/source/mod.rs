//! Rules about a program's source, judged on syntax trees.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::language::Language;
use crate::report::Finding;
use crate::submission::Source;

/// What a part of a criterion asks of the source: `source = { ... }` in a spec.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {}

impl Rule {
    /// What is wrong with the rule itself, such as a query that does not parse.
    pub fn mistake(&self) -> Option<String> {
        None
    }
}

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

    pub fn judge(&self, _rule: &Rule) -> Verdict {
        unimplemented!()
    }

    pub fn gather(&self, _what: Gather) -> Vec<Finding> {
        unimplemented!()
    }
}
