//! Arguments that several commands take.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::check::{self, Candidate, Prepared};
use crate::files;
use crate::model::{Error, Result};
use crate::play::stage::Stage;
use crate::run::Program;
use crate::spec::{Answers, Spec};
use crate::submission::Submission;

/// How a spec is played.
#[derive(clap::Args)]
pub struct PlayArgs {
    /// Decides the clock and all chance; one seed gives one report
    #[arg(long, value_name = "N", default_value_t = check::DEFAULT_SEED)]
    pub seed: u64,
    /// How many things to do at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Sets a parameter that the spec declares
    #[arg(long = "set", value_name = "NAME=VALUE")]
    pub settings: Vec<String>,
}

impl PlayArgs {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(crate::jobs::cores, usize::from)
    }

    pub fn options(&self) -> check::Options {
        check::Options { seed: self.seed, jobs: self.jobs(), ..check::Options::default() }
    }
}

/// A spec, and the program to play by it.
#[derive(clap::Args)]
pub struct CandidateArgs {
    /// A built-in spec's name, or a spec's folder
    pub spec: String,
    /// Source files, a folder, a zip or a tar.gz
    #[arg(value_name = "PATH", conflicts_with = "program")]
    pub paths: Vec<PathBuf>,
    /// The file that holds main, where there are several
    #[arg(long, value_name = "FILE", conflicts_with = "program")]
    pub main: Option<String>,
    /// A ready-made program and its arguments
    #[arg(last = true, value_name = "PROGRAM")]
    pub program: Vec<OsString>,
}

/// A candidate that has been read.
pub enum Loaded {
    Submission(Submission),
    ReadyMade(Program),
}

impl Loaded {
    pub fn candidate(&self) -> Candidate<'_> {
        match self {
            Self::Submission(submission) => Candidate::Submission(submission),
            Self::ReadyMade(program) => Candidate::ReadyMade(program),
        }
    }
}

/// The ready-made program that the spec names. A path is taken from the spec's folder. A bare name is
/// looked for beside the harness, then on PATH.
pub fn reference(spec: &Spec) -> Result<Option<Program>> {
    let Some((name, words)) = spec.verify.reference.split_first() else { return Ok(None) };
    let beside = std::env::current_exe().ok().map(|harness| harness.with_file_name(name));
    let local = if name.contains('/') { spec.disk_path(name) } else { beside };
    let program = local.filter(|path| path.is_file()).map_or_else(|| name.into(), OsString::from);
    let words: Vec<_> = [program].into_iter().chain(words.iter().map(OsString::from)).collect();
    Program::ready_made(&words).map(Some).map_err(|_| {
        let remedy = if name == "ttygrade-ref" { "; `cargo build` builds it" } else { "" };
        let place = "beside ttygrade or on PATH";
        Error::Fault(format!("cannot find the reference program {name}, {place}{remedy}"))
    })
}

impl CandidateArgs {
    fn is_given(&self) -> bool {
        !(self.paths.is_empty() && self.program.is_empty())
    }

    pub fn load(&self) -> Result<Loaded> {
        if !self.is_given() {
            return Err(Error::Usage("name the submission after the spec: source files, a folder or a zip, or `-- PROGRAM`".to_owned()));
        }
        if self.program.is_empty() {
            Submission::load(&self.paths).map(Loaded::Submission)
        } else {
            Program::ready_made(&self.program).map(Loaded::ReadyMade)
        }
    }

    /// The candidate, or else the program that the spec's transcripts are recorded from.
    pub fn load_or_model(&self, spec: &Spec) -> Result<Loaded> {
        if self.is_given() {
            return self.load();
        }
        match spec.model() {
            Some(model) => Submission::from_files(spec.solution(model)).map(Loaded::Submission),
            None => reference(spec)?.map(Loaded::ReadyMade).ok_or_else(|| {
                Error::Usage("the spec has no model solution: put one in solutions/model/, or name its source here".to_owned())
            }),
        }
    }

    /// The words that name this candidate in a replay command.
    pub fn words(&self) -> Vec<String> {
        let paths = self.paths.iter().map(|path| path.as_os_str());
        let dashes = self.program.first().map(|_| "--".as_ref());
        let program = dashes.into_iter().chain(self.program.iter().map(OsString::as_os_str));
        paths.chain(program).map(|word| word.to_string_lossy().into_owned()).collect()
    }
}

/// The program of a prepared candidate, ready to play. A failed build is an error here.
pub fn stage(spec: &Spec, prepared: &Prepared, sanitized: bool) -> Result<Arc<Stage>> {
    Stage::new(spec, program(spec, prepared, sanitized)?, prepared.sources(), Arc::default())
}

pub fn program(spec: &Spec, prepared: &Prepared, sanitized: bool) -> Result<Program> {
    let built = match prepared.build.as_ref().map(|build| build.outcome.clone()) {
        Some(Ok(_)) if sanitized => prepared.sanitized()?.map(|built| {
            built.map(|program| Program { leak_check: spec.counts_leaks(), ..program })
        }),
        Some(outcome) => Some(outcome),
        None => prepared.program().cloned().filter(|_| !sanitized).map(Ok),
    };
    let program =
        built.ok_or_else(|| Error::Usage("a ready-made program cannot be sanitized".to_owned()))?;
    program.map_err(|failure| Error::Usage(format!("{}\n{}", failure.message, failure.log)))
}

/// None, where no file is named.
pub fn read_answers(path: Option<&Path>) -> Result<Answers> {
    let read = |path: &Path| Answers::parse(&path.display().to_string(), &files::read(path)?);
    Ok(path.map(read).transpose()?.unwrap_or_default())
}

/// A submission that can run the reference need only do that to play a perfect game.
pub fn warn_of_open_reference(spec: &Spec) {
    let Ok(Some(Program { path, readable, .. })) = reference(spec) else { return };
    if readable.iter().chain([&path]).all(|file| crate::run::open_to_programs(file)) {
        let (path, name) = (path.display(), &spec.name);
        eprintln!(
            "warning: Students' programs can run {path}, the reference of {name}. Keep it under /opt."
        );
    }
}
