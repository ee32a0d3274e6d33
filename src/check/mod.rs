//! One submission through the whole pipeline.

pub mod calls;
mod causes;
pub mod disguise;
mod gather;
pub mod handed_in;
mod lab;
mod model;
pub mod mutate;
pub mod piped;
mod places;
mod prepared;
mod present;
pub mod recheck;
mod score;
pub mod stack;
mod stored;
mod tidiness;
pub mod trace;
pub mod verify;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::jobs;
use crate::judge::evidence::Evidence;
use crate::model::{
    BUILD, BuildSummary, COMPLETES, Error, Language, Provenance, REPORT_FORMAT, Report, Result,
    Timing,
};
use crate::run::{self, Program};
use crate::spec::{Answers, Criterion, Part, Spec};
use crate::submission::Submission;
pub use prepared::Prepared;
use score::Judged;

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

/// Which of a spec's criteria and parts one check judges.
struct Scope<'a> {
    /// Absent for a ready-made program.
    language: Option<Language>,
    only: &'a [String],
    /// Which program of a lab.
    program: Option<&'a str>,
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
        self.is_asked(criterion)
            && self.speaks(&criterion.languages)
            && criterion.judges(self.program)
    }

    fn has_part(&self, criterion: &Criterion, part: &Part) -> bool {
        use crate::spec::Basis;
        let possible = match &part.basis {
            Basis::Transcript | Basis::Script | Basis::Case(_) | Basis::Generated(_) => true,
            Basis::Source(rule) => self.language.is_some_and(|language| rule.applies_to(language)),
            Basis::Memory(_) | Basis::Trial(_) | Basis::NoWarnings(_) | Basis::Formatted(_) => {
                self.language.is_some()
            }
        };
        possible
            && part.program.as_deref() == self.program
            && self.has(criterion)
            && self.speaks(&part.languages)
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
    let prepared = Prepared::all(spec, candidate, options)?;
    let build_ms = began.elapsed().as_millis() as u64;
    let mut report = handed_in::with_own_answers(candidate, options, |options| {
        Ok(judge(spec, &prepared, options, progress)?.0)
    })?;
    report.timing =
        Timing { total_ms: began.elapsed().as_millis() as u64, build_ms, ..report.timing };
    Ok(report)
}

fn require_known(spec: &Spec, only: &[String]) -> Result<()> {
    let ids: Vec<&str> = spec.criteria.iter().map(|it| &*it.id).chain([BUILD, COMPLETES]).collect();
    let unknown = only.iter().find(|id| !ids.contains(&id.as_str()));
    unknown.map_or(Ok(()), |id| Err(Error::unknown("the spec has no criterion named", id, &ids)))
}

/// Plays, judges and scores a candidate whose programs have been built.
fn judge(
    spec: &Spec,
    programs: &[Prepared],
    options: &Options,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<(Report, Evidence)> {
    let runs = Arc::new(AtomicU64::new(0));
    let playing = || progress(Progress::Playing { runs: runs.load(Ordering::Relaxed) });
    let each = Options { jobs: options.jobs.div_ceil(programs.len().max(1)), ..options.clone() };
    let gather = |it: &Prepared| gather::evidence(it, &it.scope(&options.only), &each, &runs);
    let gathered = while_calling(&playing, || jobs::try_map(programs, options.jobs, gather))?;
    let mut judged = Vec::new();
    for (prepared, evidence) in programs.iter().zip(gathered) {
        let presenter = present::Presenter::new(spec, options, prepared.name);
        judged.push(Judged { prepared, scope: prepared.scope(&options.only), evidence, presenter });
    }
    let mut criteria = score::criteria(spec, &judged)?;
    causes::tell_doubts_once(&mut criteria);
    causes::qualify_completes(&mut criteria);

    let builds = || programs.iter().filter_map(|prepared| prepared.build.as_ref());
    let first = builds().min_by_key(|build| build.compiler.is_empty());
    let habits = programs.iter().filter_map(Prepared::program).flat_map(|it| it.history.habits());
    let habits: Vec<String> = habits.map(|habit| habit.to_string()).collect();
    // A ready-made program has no build for its repairs to be listed under.
    let notices = judged.iter().flat_map(|it| notices(&it.evidence, &it.presenter));
    let notices = distinct(notices.chain(habits.iter().filter(|_| first.is_none()).cloned()));
    let has_broken = judged.iter().any(|it| !it.evidence.completes.against.is_empty());
    let mut report = Report {
        format: REPORT_FORMAT,
        spec: spec.name.clone(),
        title: spec.title.clone(),
        full_score: spec.full_score(),
        penalty: if has_broken { spec.crash_penalty } else { Default::default() },
        provenance: Provenance {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            compiler: first.map(|build| build.compiler.clone()),
            seed: options.seed,
            spec_digest: spec.digest(),
            submission_digest: programs.first().map(Prepared::digest).unwrap_or_default(),
            parameters: spec.parameters.iter().map(|(k, v)| (k.clone(), v.to_string())).collect(),
        },
        build: first.map(|build| BuildSummary {
            language: build.language,
            files: distinct(builds().flat_map(|it| &it.sources).map(|source| source.path.clone())),
            repairs: distinct(builds().flat_map(|it| it.repairs.clone()).chain(habits)),
        }),
        notices,
        questions: distinct(judged.iter().flat_map(|it| it.evidence.questions.clone())),
        rows: spec.rows.clone(),
        criteria,
        timing: Timing { runs: runs.load(Ordering::Relaxed), ..Timing::default() },
        ..Report::default()
    };
    report.add_up();
    Ok((report, Evidence::merged(judged.into_iter().map(|it| it.evidence))))
}

/// In the order of their first appearance.
fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in all {
        seen.extend((!seen.contains(&item)).then_some(item));
    }
    seen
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
    let gaps = run::gaps().into_iter().map(|gap| gap.message);
    evidence.notices.iter().cloned().chain(seen).chain(gaps).collect()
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
