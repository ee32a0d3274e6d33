//! All that decides a run: how it starts, and what is typed.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Key, Size};

/// Whose `rand` the program gets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rand {
    /// Linux.
    #[default]
    Glibc,
    /// Visual Studio, and Code::Blocks with MinGW.
    Msvc,
    /// macOS.
    Macos,
}

/// The start of a run. The same launch and the same inputs give the same run.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Launch {
    /// Decides the clock, the process id and all entropy.
    pub seed: u64,
    /// Seconds since 1970, in place of the time that the seed gives.
    pub clock: Option<u32>,
    /// Starts `rand` as if by `srand` of this, so that a program that never seeds still varies.
    pub rand: Option<u32>,
    /// The clock jumps by days at each input, not by seconds.
    pub wide_clock: bool,
    /// The program gets a screen of this size, and time passes only when it is let.
    pub screen: Option<Size>,
    pub args: Vec<String>,
    /// Laid in the run's folder.
    pub files: BTreeMap<String, Arc<[u8]>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// Text and then Enter; without Enter where the terminal is raw and the text is one character.
    Line(String),
    /// Exactly these characters.
    Keys(String),
    /// One key, sent as the terminal's mode requires.
    Press(Key),
    /// On a screen: this many milliseconds pass.
    Wait(u32),
    /// The end of input, for this read and all later ones.
    End,
}

/// Changes made to the world just as an input is typed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Steer {
    /// Sets `rand` as if by `srand` of this. It is not logged.
    pub rand: Option<u32>,
    /// Sets the clock, in seconds since 1970, in place of its usual jump.
    pub clock: Option<u32>,
    /// Reseeds all that comes from the launch's seed from here on: entropy and the clock's jumps.
    pub seed: Option<u64>,
    /// What the next calls of `rand` return, whatever `srand` does, until the next input. The
    /// generator moves on at each call as usual, and answers once these are used up.
    pub draws: Vec<u32>,
    /// On a screen: the milliseconds that pass after the input.
    pub wait: u32,
}

/// The longest line that can be typed, in bytes.
pub const LONGEST_LINE: usize = 1 << 20;
/// In milliseconds.
pub const LONGEST_WAIT: u32 = 60_000;
