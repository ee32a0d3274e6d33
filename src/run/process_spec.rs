//! A program to start, and the bounds that it runs within.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::machine::Machine;

pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProcessSpec {
    pub program: PathBuf,
    /// The program's name first.
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub directory: PathBuf,
    /// All that it may write to.
    pub folder: PathBuf,
    pub readable: Vec<PathBuf>,
    /// It is a submission's run, and has the world.
    pub interactive: bool,
    /// It has pipes in place of a terminal.
    pub piped: bool,
    pub sanitized: bool,
    pub resources: Resources,
    pub user: Option<u32>,
    pub machine: Machine,
}

impl ProcessSpec {
    pub fn has_terminal(&self) -> bool {
        self.interactive && !self.piped
    }
}

/// Limits on a whole process tree. Sizes are in bytes.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Resources {
    pub cpu_time: Duration,
    pub memory: u64,
    pub stack: u64,
    pub processes: u64,
    pub file: u64,
    pub disk: u64,
}
