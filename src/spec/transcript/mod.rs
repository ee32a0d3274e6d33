//! Transcripts: what a run should look like.

pub mod free;
mod line;
mod parse;
pub mod screen;
pub mod steps;
mod stored;

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::model::{Checked, Document, Input, Launch, ScreenSettings, Steer};
pub use line::{Line, LinePattern, Piece, decimals, number_length};
pub use parse::{quote, split_settings};
pub use stored::Stored;

#[derive(Debug)]
pub struct Transcript {
    pub launch: Launch,
    /// One more than there are inputs: before the first, and after each.
    pub screens: Vec<Expected>,
    pub inputs: Vec<(Input, Steer)>,
    /// With free wording, these stand in place of screens and inputs.
    pub steps: Option<Vec<free::Step>>,
    /// For a full-screen program, these stand in place of screens.
    pub frames: Option<Vec<screen::Frame>>,
    /// Which differences count.
    pub matching: Matching,
    /// The files that the program must leave, by name.
    pub writes: BTreeMap<String, Expected>,
    /// Those that must be right to the byte.
    pub binary_writes: BTreeMap<String, Arc<[u8]>>,
    pub exit: Option<i32>,
    pub ends: Ends,
    /// A crash costs this transcript, not `completes`.
    pub risky: bool,
}

/// Text that the program should print.
#[derive(Debug, Default)]
pub struct Expected {
    pub lines: Vec<Line>,
    /// Input follows it.
    pub takes_input: bool,
    /// The last line is a prompt: the input is typed on it.
    pub open: bool,
    pub matching: Matching,
}

/// What the program does after the last input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ends {
    #[default]
    Exit,
    Waiting,
    Any,
}

/// A `match` table, of a spec or of one transcript.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MatchKeys {
    /// Blank lines count. They do not, if left out.
    blank_lines: Option<bool>,
    /// Capitals count. They do, if left out.
    case: Option<bool>,
    /// The number of spaces counts. It does, if left out.
    spaces: Option<bool>,
    /// A number with a decimal point matches any number within this distance.
    tolerance: Option<f64>,
    /// The same, as a share of the expected number.
    relative_tolerance: Option<f64>,
}

/// Which differences count.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Matching {
    pub blank_lines: bool,
    pub case: bool,
    pub spaces: bool,
    pub tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl Default for Matching {
    fn default() -> Self {
        Self {
            blank_lines: false,
            case: true,
            spaces: true,
            tolerance: None,
            relative_tolerance: None,
        }
    }
}

impl Matching {
    pub fn has_tolerance(&self) -> bool {
        self.tolerance.is_some() || self.relative_tolerance.is_some()
    }

    /// Whether a printed number is within the tolerance of the expected one.
    pub fn is_near(&self, expected: f64, printed: f64) -> bool {
        let relative = self.relative_tolerance.unwrap_or(0.0) * expected.abs();
        // Decimal fractions are inexact, and a difference of exactly the tolerance is within it.
        let allowed = self.tolerance.unwrap_or(0.0).max(relative)
            + expected.abs().max(1.0) * 4.0 * f64::EPSILON;
        (printed - expected).abs() <= allowed
    }

    pub(super) fn with(self, keys: MatchKeys) -> Self {
        Self {
            blank_lines: keys.blank_lines.unwrap_or(self.blank_lines),
            case: keys.case.unwrap_or(self.case),
            spaces: keys.spaces.unwrap_or(self.spaces),
            tolerance: keys.tolerance.or(self.tolerance),
            relative_tolerance: keys.relative_tolerance.or(self.relative_tolerance),
        }
    }
}

/// What all of a spec's transcripts share.
#[derive(Debug, Clone)]
pub struct Conventions {
    pub matching: Matching,
    /// Regular expressions, by name.
    pub patterns: BTreeMap<String, String>,
    pub actions: free::Actions,
    pub screen: ScreenSettings,
}

impl Default for Conventions {
    fn default() -> Self {
        let patterns = [("int", "[-+]?[0-9]+"), ("number", line::NUMBER), ("word", r"\S+")];
        Self {
            matching: Matching::default(),
            actions: free::Actions::new(),
            screen: ScreenSettings::default(),
            patterns: patterns
                .into_iter()
                .map(|(name, pattern)| (name.to_owned(), pattern.to_owned()))
                .collect(),
        }
    }
}

impl Conventions {
    pub(super) fn new(
        manifest: &Document,
        keys: MatchKeys,
        patterns: &BTreeMap<String, Spanned<String>>,
    ) -> Checked<Self> {
        let matching = Matching::default().with(keys);
        let mut conventions = Self { matching, ..Self::default() };
        for (name, pattern) in patterns {
            manifest.regex(pattern.get_ref(), pattern.span())?;
            conventions.patterns.insert(name.clone(), pattern.get_ref().clone());
        }
        Ok(conventions)
    }
}

impl Expected {
    /// Text that must be printed as it stands, with no wildcards.
    pub fn literal(text: &str) -> Self {
        let matching = Matching { blank_lines: true, ..Matching::default() };
        let line = |line: &str| {
            LinePattern::new(vec![Piece::Text(line.to_owned())], matching).ok().map(Line::One)
        };
        Self { lines: text.lines().filter_map(line).collect(), matching, ..Self::default() }
    }
}
