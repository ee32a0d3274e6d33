//! Plays a program under a pseudo-terminal, confined, in a world whose time and chance are ours.

#![allow(unsafe_code)]

mod plan;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Result;
pub use plan::{Input, Launch, Rand, Steer};

/// The `[limits]` table of a spec.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {}

/// Something that can be started.
#[derive(Debug, Clone, Default)]
pub struct Program {
    /// An absolute path.
    pub path: PathBuf,
    pub args: Vec<std::ffi::OsString>,
    /// Files and folders beyond the system's that it may read and execute.
    pub readable: Vec<PathBuf>,
    /// The submission's data files, laid in the folder of every run.
    pub files: Vec<(String, std::sync::Arc<[u8]>)>,
    /// Built with sanitizers.
    pub sanitized: bool,
    /// Leaks are reported at exit (sanitized programs only).
    pub leak_check: bool,
    /// `fflush(stdin)`, `system("cls")` and `system("pause")` act as they do on Windows.
    pub windows_console: bool,
}

/// Why a run ended.
#[derive(Debug, Clone, PartialEq, Eq)]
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
    /// Never started: earlier runs used up the submission's budget.
    OverBudget,
}

/// What a program did between one input and its next wait.
#[derive(Debug, Clone)]
pub struct Stretch {
    /// The bytes printed, standard error among them.
    pub printed: Vec<u8>,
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

/// Starts the runs of one program, from any thread, and keeps their common budget.
pub struct Runner {}

impl Runner {
    pub fn new(_program: Program, _limits: &Limits, _rand: Rand) -> Result<Self> {
        unimplemented!()
    }

    /// Starts a run and plays it up to its first wait.
    pub fn start(&self, _launch: &Launch) -> Result<(Session, Stretch)> {
        unimplemented!()
    }
}

/// One live run. Dropping it ends every process of the run and removes its folder.
pub struct Session {}

impl Session {
    /// Steers the world, types, and plays up to the next wait. Only for a run that is waiting.
    pub fn send(&mut self, _input: &Input, _steer: &Steer) -> Result<Stretch> {
        unimplemented!()
    }

    /// What the program has asked of the world so far.
    pub fn world_log(&self) -> WorldLog {
        unimplemented!()
    }

    /// A regular file in the run's folder, after the program's end too. Links are not followed.
    pub fn read_file(&self, _name: &str) -> Option<Vec<u8>> {
        unimplemented!()
    }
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

/// The longest line that `Session::send` delivers, in bytes.
pub const LONGEST_LINE: usize = 4095;

/// A build tool to run confined and without a terminal.
#[derive(Debug, Clone, Default)]
pub struct Tool {
    pub program: PathBuf,
    pub args: Vec<std::ffi::OsString>,
    /// Added to the built environment.
    pub env: Vec<(std::ffi::OsString, std::ffi::OsString)>,
    /// Where it starts: inside the `Scratch`, which is all that it may write to.
    pub directory: PathBuf,
    /// Files and folders beyond the system's that it may read and execute, such as a toolchain
    /// under a home folder.
    pub readable: Vec<PathBuf>,
    pub cpu_time: Duration,
}

#[derive(Debug, Clone)]
pub struct ToolOutput {
    pub ending: Ending,
    /// Standard output and standard error, in order and bounded.
    pub printed: Vec<u8>,
}

impl Tool {
    pub fn run(&self, _scratch: &Scratch) -> Result<ToolOutput> {
        unimplemented!()
    }
}

/// A fresh folder, removed when dropped and when the harness is interrupted.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        tempfile::tempdir()
            .map(Self)
            .map_err(|e| crate::error::Error::io("make a scratch folder", e))
    }

    pub fn path(&self) -> &std::path::Path {
        self.0.path()
    }
}

/// A protection that this machine cannot give.
#[derive(Debug, Clone)]
pub struct Gap {
    /// Files are unprotected without it.
    pub exposes_files: bool,
    /// What is missing and what follows from that, as a sentence.
    pub message: String,
}

/// What this machine lacks; empty under full confinement.
pub fn gaps() -> Vec<Gap> {
    Vec::new()
}

/// Called first in `main`, before any thread starts. Returns an exit code where this process was
/// started as a supervisor and has done that job.
pub fn init() -> Option<ExitCode> {
    None
}
