//! Many submissions: from an LMS's download to its gradebook.
//!
//! `intake` enters a download in the `register` and keeps its files in the `store`. `grading` gives
//! each submission a `record`. A `standing` is a record with the `marks` of people applied, and
//! `publish` writes everything that people read from the standings alone, so it needs no spec.

pub mod answers;
mod folder;
mod gradebook;
pub mod grading;
mod history;
pub mod intake;
mod late;
mod ledger;
mod lists;
pub mod marks;
mod matching;
pub mod publish;
mod record;
mod register;
mod roster;
pub mod settings;
mod sheet;
pub mod similarity;
mod standing;
pub mod store;
mod time;
mod workbook;

use crate::model::{Error, Report, Result};
use crate::submission::Submission;
pub use folder::{FORMAT, Folder, STATE, fingerprint};
use gradebook::{Gradebook, Target};
pub use late::LatePolicy;
use ledger::Ledger;
pub use lists::Lists;
use marks::Marks;
use record::RecordKey;
use register::{Attempt, Fix, Submitter};
pub use register::{Lms, Register};
pub use roster::Student;
use settings::Settings;
pub use standing::Standing;
pub use time::Time;

/// Everything in a results folder that grading and publishing read.
pub struct Class {
    pub folder: Folder,
    pub register: Register,
    pub settings: Settings,
    /// Sorted by key.
    pub students: Vec<Student>,
    dropped: Vec<Student>,
    gradebook: Option<(Gradebook, Target)>,
    pub marks: Marks,
    ledger: Ledger,
}

impl Class {
    /// Checks all that the instructor has given, and only then stores it in the folder.
    pub fn assemble(
        folder: Folder,
        register: Register,
        settings: Settings,
        lists: Lists,
    ) -> Result<Self> {
        let lists = lists.or_kept(&folder)?;
        let class = Self::of(folder, register, settings, &lists)?;
        class.register.save(&class.folder)?;
        class.settings.save(&class.folder)?;
        lists.keep(&class.folder)?;
        Ok(class)
    }

    /// The class as the folder has it.
    pub fn read(folder: Folder) -> Result<Self> {
        let (register, settings) = (Register::load(&folder)?, Settings::load(&folder)?);
        let lists = Lists::read(None, None)?.or_kept(&folder)?;
        Self::of(folder, register, settings, &lists)
    }

    /// The files of which one changes whenever `read` would give another class, or a run has ended.
    pub fn sources(folder: &Folder) -> Result<Vec<String>> {
        let mut names =
            [settings::FILE, publish::GRADES, publish::INDEX].map(String::from).to_vec();
        names.extend([register::FILE, ledger::FILE].map(|name| format!("{STATE}/{name}")));
        for within in [marks::FOLDER, lists::FOLDER] {
            names.extend(folder.list(within)?.iter().map(|name| format!("{within}/{name}")));
        }
        Ok(names)
    }

    fn of(folder: Folder, register: Register, settings: Settings, lists: &Lists) -> Result<Self> {
        let gradebook = lists.gradebook(settings.column.as_deref(), &register.assignment.title)?;
        let mut students = roster::students_of(&register);
        students.iter_mut().for_each(|it| it.dropped = settings.drop.contains(&it.key));
        matching::enrol(&mut students, lists.roster()?, |_, _| {});
        if let Some((gradebook, _)) = &gradebook {
            matching::enrol(&mut students, gradebook.people(), |student, row| {
                student.gradebook_row = Some(row)
            });
        }
        check_new_names(&settings, &Settings::load(&folder)?, &register, &students)?;
        let dropped: Vec<_> =
            students.extract_if(.., |student| settings.drop.contains(&student.key)).collect();
        students.sort_by_cached_key(|student| (student.key.to_lowercase(), student.key.clone()));
        let marks = Marks::load(&folder, &register, &students, &dropped)?;
        let ledger = Ledger::load(&folder)?;
        Ok(Self { folder, register, settings, students, dropped, gradebook, marks, ledger })
    }

    /// The files that were graded for a student, if there are any.
    pub fn files_of(&self, standing: &Standing) -> Result<Submission> {
        match standing.graded_files() {
            "" => Ok(Submission { files: Vec::new() }),
            name => store::fetch(&self.folder, name),
        }
    }

    /// The checks' own report, with all its evidence.
    pub fn whole_report(&self, standing: &Standing) -> Result<Report> {
        match &standing.graded {
            Some((key, _)) => key.whole_report(&self.folder),
            None => Ok(standing.unmarked_report().clone()),
        }
    }

    /// Has a fix graded in place of the files that count for a student, or with `None` their own again.
    pub fn set_fix(&mut self, student: usize, fix: Option<&Fix>) -> Result<()> {
        let student = &self.students[student];
        let attempt =
            self.standing(student).attempt.filter(|attempt| attempt.files().is_some()).cloned();
        let Some((submitter, attempt)) = student.submitter.as_ref().zip(attempt) else {
            return Err(Error::Usage("there are no files to fix".into()));
        };
        self.register.fix(submitter, &attempt, fix);
        self.register.save(&self.folder)
    }

    /// The marker whose sheet has this student or group, where `--markers` shares the class out.
    pub fn marker_of(&self, marked_as: &str) -> Option<&str> {
        self.ledger.dealt.get(marked_as).map(String::as_str)
    }

    pub fn has_gradebook(&self) -> bool {
        self.gradebook.is_some()
    }

    /// Whoever handed in a student's work.
    fn submitter(&self, student: &Student) -> Option<&Submitter> {
        self.register.submitters.get(student.submitter.as_ref()?)
    }

    fn record_key(&self, student: &Student, files: &str) -> RecordKey {
        let main = student.submitter.as_ref().and_then(|key| self.settings.main.get(key));
        RecordKey { files: files.to_owned(), main: main.cloned() }
    }

    /// The attempt that counts, then those that could stand in for it, each with its record's key if it has files.
    fn attempts(&self, student: &Student) -> Vec<(&Attempt, Option<RecordKey>)> {
        let pick = self.settings.pick(student.submitter.as_deref().unwrap_or_default());
        let attempts = self.submitter(student).into_iter().flat_map(|it| it.candidates(pick));
        let key = |files| self.record_key(student, files);
        attempts.map(|attempt| (attempt, attempt.graded_files().map(key))).collect()
    }
}

/// Names that were accepted once stay accepted, though the spec or the class has changed since.
fn check_new_names(
    new: &Settings,
    old: &Settings,
    register: &Register,
    students: &[Student],
) -> Result<()> {
    let criteria: Vec<&str> =
        register.assignment.rubric.iter().map(|heading| heading.id.as_str()).collect();
    let submitters: Vec<&str> = register.submitters.keys().map(String::as_str).collect();
    let keys = students.iter().map(|student| student.key.as_str());
    let everyone: Vec<&str> = keys.chain(submitters.iter().copied()).collect();
    let is_new = |key: &&String| *key != settings::EVERYONE && !old.attempt.contains_key(*key);
    let chosen = new.attempt.keys().filter(is_new);
    let built = new.main.keys().filter(|key| !old.main.contains_key(*key));
    new.waive.difference(&old.waive).try_for_each(|id| one_of(id, "criterion", &criteria))?;
    new.drop.difference(&old.drop).try_for_each(|key| one_of(key, "student", &everyone))?;
    chosen.chain(built).try_for_each(|key| one_of(key, "student", &submitters))
}

fn one_of(name: &str, kind: &str, known: &[&str]) -> Result<()> {
    let unknown = || Error::unknown(&format!("there is no {kind}"), name, known);
    known.contains(&name).then_some(()).ok_or_else(unknown)
}
