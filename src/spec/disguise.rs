//! `[verify.disguise]`: what a correct program may add to its screens.

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::rubric::{Checker, Criterion};
use crate::model::Checked;

/// What `verify --disguise` dresses the solutions in.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// The extras that the handout leaves free.
    #[schemars(with = "Vec<Extra>")]
    free: Spanned<Vec<Extra>>,
    /// A regular expression for the lines that tell a move. Extras during play follow them.
    #[schemars(with = "String")]
    moves: Spanned<String>,
    /// A regular expression for the lines whose wording is the student's own. They may get emoji.
    #[schemars(with = "Option<String>")]
    #[serde(default)]
    own_lines: Option<Spanned<String>>,
    /// Criteria that an extra may fairly cost.
    #[schemars(with = "Vec<String>")]
    #[serde(default)]
    may_fail: Vec<Spanned<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Extra {
    StartMenu,
    Question,
    Pauses,
    Recaps,
    Banners,
    Pictures,
    Colour,
    Emoji,
}

impl std::fmt::Display for Extra {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        serde::Serialize::serialize(self, out)
    }
}

#[derive(Debug, Clone)]
pub struct Freedoms {
    /// Never empty.
    pub extras: Vec<Extra>,
    pub moves: Regex,
    pub own_lines: Option<Regex>,
    pub may_fail: Vec<String>,
}

impl Freedoms {
    pub(super) fn compile(
        written: &Written,
        checker: &Checker,
        criteria: &[Criterion],
    ) -> Checked<Self> {
        let regex =
            |pattern: &Spanned<String>| checker.manifest.regex(pattern.get_ref(), pattern.span());
        if written.free.get_ref().is_empty() {
            return Err(checker.manifest.mistake(written.free.span(), "name at least one extra"));
        }
        for id in &written.may_fail {
            checker.one_of(id, "criterion", criteria.iter().map(|known| known.id.as_str()))?;
        }
        Ok(Self {
            extras: written.free.get_ref().clone(),
            moves: regex(&written.moves)?,
            own_lines: written.own_lines.as_ref().map(regex).transpose()?,
            may_fail: written.may_fail.iter().map(|id| id.get_ref().clone()).collect(),
        })
    }
}
