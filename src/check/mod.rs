//! One submission through the whole pipeline.

mod causes;
pub mod disguise;
mod gather;
pub mod handed_in;
mod model;
pub mod mutate;
pub mod piped;
mod places;
mod present;
pub mod recheck;
mod score;
pub mod stack;
mod stored;
pub mod trace;
pub mod verify;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::build::{self, Build, Request};
use crate::judge::evidence::Evidence;
use crate::model::{
    BUILD, BuildSummary, COMPLETES, Error, File, Language, Provenance, REPORT_FORMAT, Report,
    Result, Status, Timing, suggestion,
};
use crate::run::{self, Program};
use crate::spec::{Answers, Criterion, Part, Spec};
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
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub seed: u64,
    pub jobs: usize,
    /// The criteria to judge; all where empty.
    pub only: Vec<String>,
    /// The file that holds `main`, where there are several.
    pub main: Option<String>,
    pub answers: Answers,
    /// The number of the disguise that the program's screens are dressed in.
    pub disguise: Option<u64>,
    /// What referees say of how they read each line is kept.
    pub tracing: bool,
    /// How replay commands name the spec, if not by its name.
    pub replay_spec: Option<String>,
    /// How they name the candidate: its paths, or `--` and a command.
    pub replay_target: Vec<String>,
}

/// What a check is busy with.
#[derive(Debug, Clone, Copy)]
pub enum Progress {
    Building,
    Playing { runs: u64 },
}

/// A candidate, as far as it could be made ready to play.
pub struct Prepared<'a> {
    spec: &'a Spec,
    candidate: Candidate<'a>,
    main: Option<&'a str>,
    supplied: Vec<File>,
    /// Absent for a ready-made program.
    pub build: Option<Build>,
}

impl<'a> Prepared<'a> {
    pub fn new(spec: &'a Spec, candidate: Candidate<'a>, main: Option<&'a str>) -> Result<Self> {
        let mut prepared =
            Self { spec, candidate, main, supplied: spec.folder("supplied"), build: None };
        prepared.build = prepared.request().map(build::build).transpose()?;
        Ok(prepared)
    }

    fn request(&self) -> Option<Request<'_>> {
        let Candidate::Submission(submission) = self.candidate else { return None };
        let spec = self.spec;
        Some(Request {
            submission,
            settings: &spec.build,
            supplied: &self.supplied,
            languages: &spec.languages,
            rand: spec.rand,
            main: self.main,
        })
    }

    /// The program, unless its build failed.
    pub fn program(&self) -> Option<&Program> {
        match self.candidate {
            Candidate::ReadyMade(program) => Some(program),
            Candidate::Submission(_) => self.build.as_ref()?.outcome.as_ref().ok(),
        }
    }

    /// The program with sanitizers; nothing for a ready-made one.
    pub fn sanitized(&self) -> Result<Option<Result<Program, build::Failure>>> {
        self.build
            .as_ref()
            .zip(self.request())
            .map(|(build, request)| build.sanitized(request))
            .transpose()
    }

    pub fn sources(&self) -> &[crate::model::Source] {
        self.build.as_ref().map_or(&[], |build| &build.sources)
    }

    fn digest(&self) -> String {
        match self.candidate {
            Candidate::Submission(submission) => submission.digest(),
            Candidate::ReadyMade(program) => file_digest(&program.path).unwrap_or_default(),
        }
    }
}

fn file_digest(path: &Path) -> std::io::Result<String> {
    Ok(blake3::Hasher::new()
        .update_reader(std::fs::File::open(path)?)?
        .finalize()
        .to_hex()
        .to_string())
}

/// Which of a spec's criteria and parts one check judges.
struct Scope<'a> {
    /// Absent for a ready-made program.
    language: Option<Language>,
    only: &'a [String],
}

impl Scope<'_> {
    fn speaks(&self, languages: &[Language]) -> bool {
        languages.is_empty() || self.language.is_none_or(|language| languages.contains(&language))
    }

    fn is_asked(&self, criterion: &Criterion) -> bool {
        // `completes` is judged on the runs of all the others.
        self.only.is_empty() || self.only.iter().any(|id| *id == criterion.id || id == COMPLETES)
    }

    fn has(&self, criterion: &Criterion) -> bool {
        self.is_asked(criterion) && self.speaks(&criterion.languages)
    }

    fn has_part(&self, criterion: &Criterion, part: &Part) -> bool {
        use crate::spec::Basis;
        let possible = match &part.basis {
            Basis::Transcript | Basis::Script | Basis::Case(_) | Basis::Generated(_) => true,
            Basis::Source(rule) => self.language.is_some_and(|language| rule.applies_to(language)),
            Basis::Memory(_) => self.language.is_some(),
        };
        possible && self.has(criterion) && self.speaks(&part.languages)
    }
}

/// Builds, plays, judges and scores. The report holds hidden detail until `Report::for_student`.
pub fn check(
    spec: &Spec,
    candidate: Candidate,
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report> {
    let began = Instant::now();
    require_known(spec, &options.only)?;
    progress(Progress::Building);
    let prepared = Prepared::new(spec, candidate, options.main.as_deref())?;
    let build_ms = began.elapsed().as_millis() as u64;
    let mut report = handed_in::with_own_answers(candidate, options, |options| {
        Ok(judge(&prepared, options, progress)?.0)
    })?;
    report.timing =
        Timing { total_ms: began.elapsed().as_millis() as u64, build_ms, ..report.timing };
    Ok(report)
}

fn require_known(spec: &Spec, only: &[String]) -> Result<()> {
    let ids =
        || spec.criteria.iter().map(|criterion| criterion.id.as_str()).chain([BUILD, COMPLETES]);
    match only.iter().find(|id| !ids().any(|known| known == *id)) {
        Some(unknown) => Err(Error::Usage(format!(
            "the spec has no criterion named `{unknown}`; {}",
            suggestion(unknown, ids())
        ))),
        None => Ok(()),
    }
}

/// Plays, judges and scores a candidate that has been built.
fn judge(
    prepared: &Prepared,
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<(Report, Evidence)> {
    let (spec, build) = (prepared.spec, prepared.build.as_ref());
    let scope = Scope { language: build.map(|build| build.language), only: &options.only };
    let runs = Arc::new(AtomicU64::new(0));
    let playing = || progress(Progress::Playing { runs: runs.load(Ordering::Relaxed) });
    let evidence = while_calling(&playing, || gather::evidence(prepared, &scope, options, &runs))?;
    let presenter = present::Presenter::new(spec, options);
    let mut criteria = score::criteria(prepared, &scope, &evidence, &presenter)?;
    causes::tell_doubts_once(&mut criteria);
    causes::qualify_completes(&mut criteria);

    let habits = || {
        prepared.program().into_iter().flat_map(|it| it.history.habits()).map(|it| it.to_string())
    };
    let mut report = Report {
        format: REPORT_FORMAT,
        spec: spec.name.clone(),
        title: spec.title.clone(),
        full_score: spec.criteria.iter().map(|criterion| criterion.points).sum(),
        provenance: Provenance {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            compiler: build.map(|build| build.compiler.clone()),
            seed: options.seed,
            spec_digest: spec.digest(),
            submission_digest: prepared.digest(),
            parameters: spec
                .parameters
                .iter()
                .map(|(name, value)| (name.clone(), value.to_string()))
                .collect(),
        },
        build: build.map(|build| BuildSummary {
            language: build.language,
            files: build.sources.iter().map(|source| source.path.clone()).collect(),
            repairs: build.repairs.iter().cloned().chain(habits()).collect(),
        }),
        notices: notices(&evidence, &presenter),
        questions: evidence.questions.clone(),
        rows: spec.rows.clone(),
        criteria,
        timing: Timing { runs: runs.load(Ordering::Relaxed), ..Timing::default() },
        ..Report::default()
    };
    if report
        .criteria
        .iter()
        .any(|criterion| criterion.id == COMPLETES && criterion.status == Status::Fail)
        && prepared.program().is_some()
    {
        report.penalty = spec.crash_penalty;
    }
    // A ready-made program has no build for its repairs to be listed under.
    report.notices.extend(habits().filter(|_| build.is_none()));
    report.add_up();
    Ok((report, evidence))
}

fn notices(evidence: &Evidence, presenter: &present::Presenter) -> Vec<String> {
    let varies = "The program does not do the same when it is given the same input and the same random numbers, so its marks may vary too. Look for a variable that is read before it is set.";
    let over_budget = "So many runs hung or flooded that the rest were not played.";
    let unflushed = crate::play::diagnosis::OutOfStep::Unflushed.to_string();
    let seen = [
        (presenter.saw_variation(), varies),
        (evidence.over_budget, over_budget),
        (evidence.unflushed, &unflushed),
    ];
    let seen =
        seen.into_iter().filter(|(happened, _)| *happened).map(|(_, notice)| notice.to_owned());
    evidence
        .notices
        .iter()
        .cloned()
        .chain(seen)
        .chain(run::gaps().into_iter().map(|gap| gap.message))
        .collect()
}

/// Does the work, and meanwhile calls `tick` now and then.
fn while_calling<T>(tick: &(dyn Fn() + Sync), work: impl FnOnce() -> T) -> T {
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let ticker = move || {
            tick();
            while done.recv_timeout(PROGRESS_EVERY) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        };
        // Without this thread the work is merely done in silence.
        drop(std::thread::Builder::new().spawn_scoped(scope, ticker));
        let _working = working;
        work()
    })
}
