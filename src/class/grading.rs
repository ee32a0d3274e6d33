//! Grades whatever has no result that still holds.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::folder::fingerprint;
use super::publish::pages;
use super::record::RecordKey;
use super::register::{Assignment, Heading};
use super::roster::Student;
use super::{Class, store};
use crate::check::{self, Candidate};
use crate::jobs;
use crate::model::{BUILD, COMPLETES, Error, Points, Report, Result};
use crate::spec::{Answers, Spec};

pub struct Grader<'a> {
    pub spec: &'a Spec,
    pub seed: u64,
    pub answers: Answers,
    pub jobs: usize,
    /// Grade even what has a result that holds.
    pub redo: bool,
}

/// The attempts of some students, best first. A later one is graded only if those before it cannot be.
pub struct Task<'a> {
    attempts: Vec<RecordKey>,
    students: Vec<&'a Student>,
}

/// Students who have no new result, through no fault of theirs.
pub struct Failure {
    pub students: Vec<String>,
    pub error: Error,
}

impl Grader<'_> {
    pub fn assignment(&self) -> Assignment {
        let spec = self.spec;
        let heading =
            |id: &str, title: &str, points| Heading { id: id.into(), title: title.into(), points };
        let common =
            [(BUILD, "The program builds"), (COMPLETES, "No crash, hang or flood on valid input")];
        let common = common.map(|(id, title)| heading(id, title, Points::ZERO));
        let own = spec.criteria.iter().map(|c| heading(&c.id, &c.title, c.points));
        Assignment {
            name: spec.name.clone(),
            title: spec.title.clone(),
            argument: spec.argument.clone(),
            basis: fingerprint(&(spec.digest(), self.seed, crate::model::ENGINE)),
            rubric: common.into_iter().chain(own).collect(),
        }
    }

    /// What is left to do.
    pub fn tasks<'c>(&self, class: &'c Class) -> Vec<Task<'c>> {
        let mut sharing: BTreeMap<Vec<RecordKey>, Vec<&Student>> = BTreeMap::new();
        for student in &class.students {
            let attempts = class.attempts(student).into_iter().filter_map(|(_, key)| key);
            sharing.entry(attempts.collect()).or_default().push(student);
        }
        let tasks: Vec<_> =
            sharing.into_iter().map(|(attempts, students)| Task { attempts, students }).collect();
        let done = jobs::map(&tasks, self.jobs, |task| {
            let unrefused = task
                .attempts
                .iter()
                .map(|key| self.known(class, key))
                .find(|known| *known != Some(false));
            unrefused != Some(None)
        });
        tasks.into_iter().zip(done).filter(|(_, done)| !done).map(|(task, _)| task).collect()
    }

    /// Whether the submission gave a report, if it has a record that holds.
    fn known(&self, class: &Class, key: &RecordKey) -> Option<bool> {
        let record = key.record(&class.folder).filter(|_| !self.redo)?;
        record
            .holds(&class.register.assignment.basis, &self.answers)
            .then_some(record.outcome.is_ok())
    }

    /// Stores each result as it comes, and calls `finished` after each task.
    pub fn run(&self, class: &Class, tasks: &[Task], finished: impl Fn() + Sync) -> Vec<Failure> {
        let jobs_each = (self.jobs / tasks.len().max(1)).max(1);
        let failures = jobs::map(tasks, self.jobs, |task| {
            // One submission that trips the harness must not cost the class its results.
            let result = catch_unwind(AssertUnwindSafe(|| self.carry_out(class, task, jobs_each)))
                .unwrap_or_else(|_| Err(Error::Fault("ttygrade crashed while grading".into())));
            finished();
            let students = task.students.iter().map(|student| student.key.clone()).collect();
            result.err().map(|error| Failure { students, error })
        });
        failures.into_iter().flatten().collect()
    }

    fn carry_out(&self, class: &Class, task: &Task, jobs: usize) -> Result<()> {
        for key in &task.attempts {
            let has_report = match self.known(class, key) {
                Some(known) => known,
                None => self.grade(class, key, jobs)?,
            };
            if has_report {
                break;
            }
        }
        task.students.iter().try_for_each(|student| pages::write(class, &class.standing(student)))
    }

    fn grade(&self, class: &Class, key: &RecordKey, jobs: usize) -> Result<bool> {
        let submission = store::fetch(&class.folder, &key.files)?;
        let options = check::Options {
            seed: self.seed,
            jobs,
            main: key.main.clone(),
            answers: self.answers.clone(),
            // A student replays from their own folder.
            replay_target: vec![".".into()],
            ..check::Options::default()
        };
        let had_report = || key.record(&class.folder).is_some_and(|old| old.outcome.is_ok());
        let outcome: Result<Report, String> =
            match check::check(self.spec, Candidate::Submission(&submission), &options, &|_| {}) {
                Ok(report) => Ok(report),
                Err(Error::Submission(reason)) if had_report() => {
                    return Err(Error::unusable(format!(
                        "it was graded before, but now: {reason}"
                    )));
                }
                Err(Error::Submission(reason @ crate::model::Unusable::SeveralPrograms(_))) => {
                    Err(format!("{reason}; choose one with --main STUDENT=FILE"))
                }
                Err(Error::Submission(reason)) => Err(reason.to_string()),
                Err(ours) => return Err(ours),
            };
        let has_report = outcome.is_ok();
        key.store(&class.folder, &class.register.assignment.basis, &self.answers, outcome)?;
        Ok(has_report)
    }
}
