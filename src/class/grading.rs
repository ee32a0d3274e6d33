//! Grades whatever has no result that still holds.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::folder::{Folder, fingerprint};
use super::publish::pages;
use super::record::RecordKey;
use super::register::{Assignment, Fix, Heading};
use super::roster::Student;
use super::{Class, store};
use crate::check::recheck::{Digests, recheck};
use crate::check::{self, Candidate};
use crate::jobs;
use crate::model::{BUILD, BUILD_TITLE, COMPLETES, COMPLETES_TITLE, Error, Points, Report, Result};
use crate::spec::{Answers, MANIFEST, Spec};
use crate::submission::Submission;

pub struct Grader<'a> {
    spec: &'a Spec,
    seed: u64,
    answers: Answers,
    jobs: usize,
    /// Grade even what has a result that holds.
    pub redo: bool,
    basis: String,
    digests: Digests,
    /// How many submissions needed only the criteria that had changed.
    partial: AtomicUsize,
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

impl<'a> Grader<'a> {
    pub fn new(spec: &'a Spec, seed: u64, answers: Answers, jobs: usize) -> Self {
        let basis = fingerprint(&(spec.digest(), seed, crate::model::ENGINE));
        let digests = Digests::of(spec, seed);
        Self { spec, seed, answers, jobs, redo: false, basis, digests, partial: 0.into() }
    }

    pub fn graded_in_part(&self) -> usize {
        self.partial.load(Ordering::Relaxed)
    }

    /// Whether the class was last graded by this spec, with this seed, by this ttygrade.
    pub fn fits(&self, class: &Class) -> bool {
        class.register.assignment.basis == self.basis
    }

    /// Keeps the code that all students were given. `settings` are those that opened the spec.
    pub fn assignment(&self, folder: &Folder, settings: &[String]) -> Result<Assignment> {
        let spec = self.spec;
        let given_code =
            Submission { files: [spec.folder("starter"), spec.folder("supplied")].concat() };
        let on_disk =
            spec.disk_path(MANIFEST).and_then(|_| std::path::absolute(&spec.argument).ok());
        let heading = |id: &str, title: &str, points, bonus| Heading {
            id: id.into(),
            title: title.into(),
            points,
            bonus,
        };
        let common = [(BUILD, BUILD_TITLE), (COMPLETES, COMPLETES_TITLE)];
        let common = common.map(|(id, title)| heading(id, title, Points::ZERO, false));
        let own = spec.criteria.iter().map(|it| heading(&it.id, &it.title, it.points, it.bonus));
        let location = on_disk.map_or(spec.argument.clone(), |path| path.display().to_string());
        Ok(Assignment {
            name: spec.name.clone(),
            title: spec.title.clone(),
            argument: spec.argument.clone(),
            basis: self.basis.clone(),
            rubric: common.into_iter().chain(own).collect(),
            location: Some(location),
            seed: self.seed,
            settings: settings.to_vec(),
            given_code: Some(store::keep(folder, &given_code)?),
        })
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
            let mut known = task.attempts.iter().map(|key| self.known(class, key));
            known.find(|known| *known != Some(false)) != Some(None)
        });
        tasks.into_iter().zip(done).filter(|(_, done)| !done).map(|(task, _)| task).collect()
    }

    /// Whether the submission gave a report, if it has a record that holds.
    fn known(&self, class: &Class, key: &RecordKey) -> Option<bool> {
        let record = key.record(&class.folder).filter(|_| !self.redo)?;
        (record.basis == self.basis && record.agrees_with(&self.answers))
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

    /// Grades one student now, if their result does not hold.
    pub fn grade_student(&self, class: &Class, student: &Student) -> Result<()> {
        let attempts = class.attempts(student).into_iter().filter_map(|(_, key)| key).collect();
        self.carry_out(class, &Task { attempts, students: vec![student] }, self.jobs)
    }

    /// Grades a staff member's copy of a student's files, and only then puts it in their place.
    pub fn grade_fix(
        &self,
        class: &mut Class,
        student: usize,
        fixed: &Submission,
        reason: &str,
    ) -> Result<()> {
        let files = store::keep(&class.folder, fixed)?;
        let key = class.record_key(&class.students[student], &files);
        self.grade(class, &key, self.jobs)?;
        if let Some(Err(why)) = key.record(&class.folder).map(|record| record.outcome) {
            return Err(Error::Usage(format!("the fix cannot be graded: {why}")));
        }
        class.set_fix(student, Some(&Fix { files, reason: reason.to_owned() }))
    }

    fn carry_out(&self, class: &Class, task: &Task, jobs: usize) -> Result<()> {
        for key in &task.attempts {
            if self.known(class, key).map_or_else(|| self.grade(class, key, jobs), Ok)? {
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
        let old = key.record(&class.folder).filter(|old| old.outcome.is_ok());
        let candidate = Candidate::Submission(&submission);
        let check = || {
            if old.as_ref().is_some_and(|old| !self.redo && old.agrees_with(&self.answers))
                && let (Some(then), Ok(report)) =
                    (key.digests(&class.folder), key.whole_report(&class.folder))
                && let Some(report) =
                    recheck(self.spec, candidate, &options, report, (&then, &self.digests))?
            {
                self.partial.fetch_add(1, Ordering::Relaxed);
                return Ok(report);
            }
            check::check(self.spec, candidate, &options, &|_| {})
        };
        let outcome: Result<Report, String> = match check() {
            Ok(report) => Ok(report),
            Err(Error::Submission(reason)) if old.is_some() => {
                return Err(Error::unusable(format!("it was graded before, but now: {reason}")));
            }
            Err(Error::Submission(reason @ crate::model::Unusable::SeveralPrograms(_))) => {
                Err(format!("{reason}; choose one with --main STUDENT=FILE"))
            }
            Err(Error::Submission(reason)) => Err(reason.to_string()),
            Err(ours) => return Err(ours),
        };
        let has_report = outcome.is_ok();
        key.store(&class.folder, (&self.basis, &self.digests), &self.answers, outcome)?;
        Ok(has_report)
    }
}
