//! Plays a program under a pseudo-terminal, confined, in a world whose time and chance are ours.
//!
//! A `Runner` starts each run through a `supervisor`: a pooled process that starts the program,
//! `confine`s it, watches its limits and ends its whole tree. The thread that holds the `Session`
//! talks to the program directly: through the `terminal`, the `world`'s shared page, and the
//! kernel's word on when it `wait`s.

#![allow(unsafe_code)]

mod budget;
mod ceilings;
mod code_page;
mod confine;
mod elf;
mod history;
mod interrupt;
mod late_prompt;
mod listener;
mod live;
mod machine;
mod piped;
mod poll;
mod probe;
mod process_spec;
mod processes;
mod reach;
mod ready_made;
mod remove;
mod runner;
mod scratch;
mod session;
mod stopping;
mod supervisor;
mod terminal;
mod tool;
mod wait;
mod world;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use ceilings::room_for;
pub use code_page::CodePage;
pub use confine::files::open_to_programs;
pub use history::{Habit, History};
pub use interrupt::{on_interrupt, stop_everything};
pub use piped::{Feed, Piped};
pub use probe::{gaps, layers};
pub use runner::Runner;
pub use scratch::Scratch;
pub use session::Session;
pub use tool::Tool;
pub use world::ENGINES;

/// Something that can be started.
#[derive(Debug, Clone, Default)]
pub struct Program {
    /// An absolute path.
    pub path: PathBuf,
    pub args: Vec<std::ffi::OsString>,
    /// Files and folders beyond the system's that it may read and execute.
    pub readable: Vec<PathBuf>,
    /// The submission's data files, laid in the folder of every run.
    pub files: Vec<(String, Arc<[u8]>)>,
    /// Built with sanitizers.
    pub sanitized: bool,
    /// Leaks are reported at exit (sanitized programs only).
    pub leak_check: bool,
    /// It goes on in silence after a bad access (sanitized programs only).
    pub forgiving: bool,
    /// It is helped with the habits of Windows programs.
    pub windows_console: bool,
    /// Its `clock` counts milliseconds, sleep among them, as on Windows.
    pub windows_clock: bool,
    pub code_page: CodePage,
    /// Shared by all its builds.
    pub history: Arc<History>,
}

/// The calls that a program was in as it crashed or hung.
#[derive(Debug, Clone, Default)]
pub struct Stacks {
    /// For each look, addresses within the program from the innermost call outwards.
    pub looks: Arc<[Vec<u32>]>,
    /// The crash came from running out of stack.
    pub overflowed: bool,
}

/// Why a run ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// It used up its CPU time without asking for input.
    Spun,
    /// It neither computed nor asked for input.
    Stalled,
    /// It printed more than the limit.
    Flooded,
    /// It went on reading after the end of input.
    LoopedAtEndOfInput,
    OverMemory,
    OverDisk,
    /// It had more processes and threads than the limit.
    OverProcesses,
    /// Never started: earlier runs used up the submission's budget.
    OverBudget,
}

/// What a program did between one input and its next wait.
#[derive(Debug, Clone)]
pub struct Stretch {
    /// The bytes printed, standard error among them.
    pub printed: Vec<u8>,
    /// They open with a prompt that was still in the program's buffer at the wait before.
    pub late_prompt: bool,
    pub stop: Stop,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stop {
    Waiting {
        /// The terminal hands over single keys, not lines.
        raw: bool,
        /// The terminal would show what is typed.
        echo: bool,
        /// Output is known to be sitting in the program's buffer.
        unflushed: bool,
    },
    Ended(Ending),
}

#[derive(Debug, Clone, Default)]
pub struct WorldLog {
    /// The first arguments of `srand` and `srandom`, in order.
    pub seeds: Vec<u32>,
    /// How many times they were called.
    pub seedings: u64,
    /// Calls of `rand` and `random`.
    pub draws: u64,
    /// Calls of `getrandom`, `random_device` and their kin.
    pub entropy_reads: u64,
    pub clock_reads: u64,
}

#[derive(Debug, Clone)]
pub struct ToolOutput {
    pub ending: Ending,
    /// Standard output and standard error, in order and bounded.
    pub printed: Vec<u8>,
}

/// A protection that this machine cannot give.
#[derive(Debug, Clone)]
pub struct Gap {
    /// Files are unprotected without it.
    pub exposes_files: bool,
    /// What is missing and what follows from that, as a sentence.
    pub message: String,
    pub remedy: &'static str,
}

/// Whether tools get copies of the private files that they may read, at other paths.
pub fn mirrors_files() -> bool {
    probe::machine().needs_mirrors()
}

/// Called first in `main`, before any thread starts. Returns an exit code where this process was
/// started as a supervisor and has done that job.
pub fn init() -> Option<ExitCode> {
    let served = supervisor::serve_if_asked();
    if served.is_none() {
        interrupt::install();
        ceilings::lift();
    }
    served
}
