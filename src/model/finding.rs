//! One thing that a report has to say, with what shows it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{FindingCode, Screens};

/// All text in it but `input` is bounded in length, and may hold anything that a student wrote or printed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub code: FindingCode,
    pub message: String,
    /// The part of the criterion that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// How often the mistake was seen, where that is more than once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<u64>,
    /// A command that shows the run again, or else checks the criterion again. Notes without a run
    /// have none.
    pub replay: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Preformatted text, such as a compiler's errors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screens: Option<Screens>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Playback>,
    /// What was piped to the program, whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piped: Option<PipedRun>,
    /// The earlier turn, of this run or another, that the last turn of `run` contradicts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Earlier>,
    /// The question that the referee could not answer, as an answers file would name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The criterion under which the reason for this one is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// It gives away a run that students must not see.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

impl Finding {
    pub fn new(code: FindingCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), ..Self::default() }
    }

    /// It says why there is no verdict.
    pub fn is_doubt(&self) -> bool {
        use FindingCode::{NoVerdict, UnansweredQuestion, UnreadSource};
        matches!(self.code, NoVerdict | UnansweredQuestion | UnreadSource)
    }

    /// The replay command, where it shows a run. A reader of the report has no use for the other kind.
    pub fn run_command(&self) -> Option<&String> {
        let is_replay = |command: &&String| command.starts_with("ttygrade replay ");
        self.replay.as_ref().filter(|command| self.run.is_some() || is_replay(command))
    }
}

/// A line of the student's source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    /// From 1.
    pub line: usize,
    pub text: String,
}

/// A run as the screen showed it, cut at the turn that matters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    /// Everything typed, from the start.
    pub typed: Vec<String>,
    /// The last turns. Those of a long run start part-way.
    pub turns: Vec<Turn>,
    /// Each turn's `printed` is the whole screen, in place of the one before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub full_screen: bool,
}

/// A run with no terminal. Each text is cut to the place that matters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PipedRun {
    pub args: Vec<String>,
    /// The files that it was given, by name.
    pub files: BTreeMap<String, String>,
    pub input: String,
    /// Absent where the finding's diff shows it.
    pub output: Option<String>,
    pub errors: String,
}

/// One input and what was printed after it. The screen is each turn's `typed`, a line break, and
/// its `printed`, one turn after another.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// How many inputs had been typed, this one included.
    pub number: usize,
    /// Absent at the start of the run.
    pub typed: Option<String>,
    pub printed: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Earlier {
    pub turn: Turn,
    /// Present where the turn belongs to another run.
    pub replay: Option<String>,
}

/// Expected text against printed text, with wildcards already applied.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub lines: Vec<DiffLine>,
    /// The first wrong character.
    pub pointer: Option<Pointer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum DiffLine {
    /// A line that is right, with what was typed at its end.
    Same { text: String, typed: Option<String> },
    /// Wanted and not printed. Invisible characters are drawn.
    Expected { text: String, typed: Option<String> },
    /// Printed and not wanted. Invisible characters are drawn.
    Printed { text: String, typed: Option<String> },
    /// Matching lines, left out.
    Folded { count: usize },
    /// Further lines, left out to keep the report short.
    Cut { count: usize },
}

impl DiffLine {
    pub fn differs(&self) -> bool {
        matches!(self, Self::Expected { .. } | Self::Printed { .. })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pointer {
    /// The line of the screen, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// The index in `Diff::lines` of the line to point at.
    pub row: usize,
    /// How many characters of that row's drawn text come before the wrong one.
    pub offset: usize,
}
