//! One submission through the whole pipeline.

use crate::error::Result;
use crate::report::Report;
use crate::run::Program;
use crate::spec::{Answers, Spec};
use crate::submission::Submission;

/// What is graded.
#[derive(Clone, Copy)]
pub enum Candidate<'a> {
    Submission(&'a Submission),
    /// Source and memory criteria are skipped.
    ReadyMade(&'a Program),
}

/// The seed that is used unless `--seed` gives another.
pub const DEFAULT_SEED: u64 = 1;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub seed: u64,
    pub jobs: usize,
    /// The criteria to judge; all where empty.
    pub only: Vec<String>,
    /// The file that holds `main`, where there are several.
    pub main: Option<String>,
    pub answers: Answers,
    /// How replay commands name the candidate: its paths, or `--` and a command.
    pub replay_target: Vec<String>,
}

/// What a check is busy with.
#[derive(Debug, Clone, Copy)]
pub enum Progress {
    Building,
    Playing { runs: u64 },
}

/// Builds, plays, judges and scores. The report holds hidden detail until `Report::for_student`.
pub fn check(
    _spec: &Spec,
    _candidate: Candidate,
    _options: &Options,
    _progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report> {
    unimplemented!()
}
