//! Holds a spec against small faults in its model solution.

use super::{Candidate, Options, Prepared, check};
use crate::judge::source::Mutant;
use crate::model::{BUILD, Error, Exit, File, Report, Result};
use crate::spec::{Basis, Criterion, Spec};
use crate::submission::Submission;
use crate::syntax::Code;

/// What the spec made of one mutant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Caught,
    /// Nothing failed, but something has no verdict.
    Unjudged,
    FullMarks,
    DoesNotBuild,
    /// A rule script stopped with this error.
    BrokeTheSpec(String),
}

pub struct Model<'a> {
    spec: &'a Spec,
    pub name: &'a str,
    submission: Submission,
    code: Code,
}

impl<'a> Model<'a> {
    pub fn of(spec: &'a Spec) -> Result<Self> {
        let missing = || {
            let remedy = "put one in solutions/NAME/";
            let lack = format!("{} has no model solution to make mutants of", spec.argument);
            Error::Usage(format!("{lack}; {remedy}"))
        };
        let name = spec.model().ok_or_else(missing)?;
        let submission = Submission::from_files(spec.solution(name))?;
        let programs =
            Prepared::all(spec, Candidate::Submission(&submission), &Options::default())?;
        let language = programs.iter().flat_map(|it| &it.build).map(|it| it.language).max();
        let mut sources: Vec<_> = programs.iter().flat_map(Prepared::sources).cloned().collect();
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        sources.dedup_by(|a, b| a.path == b.path);
        let code = Code::parse(language.ok_or_else(missing)?, &sources);
        drop(programs);
        Ok(Self { spec, name, submission, code })
    }

    pub fn check(&self, options: &Options) -> Result<Report> {
        check(self.spec, Candidate::Submission(&self.submission), options, &|_| {})
    }

    pub fn mutants(&self) -> Vec<Mutant<'_>> {
        self.code.mutants()
    }

    pub fn outcome(&self, mutant: &Mutant, options: &Options) -> Result<Outcome> {
        let mutate = |file: &File| match file.path == mutant.source.path {
            true => File::new(&file.path, mutant.text()),
            false => file.clone(),
        };
        let submission = Submission { files: self.submission.files.iter().map(mutate).collect() };
        let candidate = Candidate::Submission(&submission);
        let judge = |options: &Options| match check(self.spec, candidate, options, &|_| {}) {
            Ok(report) => Ok(outcome_of(&report)),
            Err(error) if error.exit() == Exit::Usage => {
                Ok(Outcome::BrokeTheSpec(error.to_string()))
            }
            Err(error) => Err(error),
        };

        // Most mutants are caught without the sanitized build, which costs the most.
        let plain = self.spec.criteria.iter().filter(|criterion| !is_sanitized(criterion));
        let only: Vec<_> = plain.map(|criterion| criterion.id.clone()).collect();
        if only.len() < self.spec.criteria.len() {
            let outcome = judge(&Options { only, ..options.clone() })?;
            if !matches!(outcome, Outcome::FullMarks | Outcome::Unjudged) {
                return Ok(outcome);
            }
        }
        judge(options)
    }
}

fn is_sanitized(criterion: &Criterion) -> bool {
    criterion.parts.iter().any(|part| matches!(part.basis, Basis::Memory(_)))
}

fn outcome_of(report: &Report) -> Outcome {
    match report.exit() {
        _ if report.has_failed(BUILD) => Outcome::DoesNotBuild,
        Exit::Passed => Outcome::FullMarks,
        Exit::Unjudged => Outcome::Unjudged,
        _ => Outcome::Caught,
    }
}

/// `count` of the items, evenly spread, or all of them if there are no more.
pub fn even_sample<T>(items: &[T], count: usize) -> Vec<&T> {
    let count = count.min(items.len());
    (0..count).map(|step| &items[(2 * step + 1) * items.len() / (2 * count)]).collect()
}
