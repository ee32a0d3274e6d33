//! Changes that `grade` or `gradebook` could make too. Each takes its turn on the folder as they do, with
//! a class of its own.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::save::within_limit;
use super::{Refusal, Server, downloads, work};
use crate::class::grading::Grader;
use crate::class::{Class, Folder, answers};
use crate::jobs::{self, lock};
use crate::model::{Error, Result};
use crate::spec::Spec;

#[derive(Deserialize)]
pub struct Answer {
    student: String,
    answer: String,
}

#[derive(Deserialize)]
pub struct Fix {
    student: String,
    /// A file's id and its new text. Without them, the student's own files count again.
    file: Option<(String, String)>,
    reason: String,
}

#[derive(Deserialize)]
pub struct Waiver {
    criterion: String,
    /// Without one, the waiver ends.
    reason: Option<String>,
}

impl Server {
    /// Waits for any other run on the folder.
    fn take_turn(&self) -> Result<Class> {
        let class = Class::read(Folder::open(&self.results, || {})?)?;
        lock(&self.marking).has_unpublished_changes = true;
        Ok(class)
    }

    fn key_of(&self, id: &str) -> Result<String, Refusal> {
        let marking = self.marking()?;
        Ok(marking.class.students[marking.find(id)?].key.clone())
    }

    /// Grades the student again now, and then the others who are stuck on the same question.
    pub fn answer(self: Arc<Self>, given: &Answer) -> Result<Value, Refusal> {
        within_limit(&[&given.answer])?;
        let marking = self.marking()?;
        let question = marking.list.lines[marking.find(&given.student)?].question.clone();
        let question = question.ok_or(Refusal::Unknown("open question"))?;
        drop(marking);
        let answers = answers::set(&self.take_turn()?.folder, &question, &given.answer)?;
        self.grade_again(&given.student).map_err(|why| {
            Error::Usage(format!("The answer is kept, but the student was not graded again. {why}"))
        })?;

        let marking = self.marking()?;
        let others = marking.list.lines.iter().filter(|line| {
            let is_answered = |asked: &String| !answers.to(asked, asked).is_empty();
            line.id != given.student && line.question.as_ref().is_some_and(is_answered)
        });
        let others: Vec<String> = others.map(|line| line.id.clone()).collect();
        drop(marking);
        let reply = json!({ "others": others.len() });
        tokio::task::spawn_blocking(move || {
            // Whoever is not graded now stays stuck, where a marker sees it.
            others.iter().for_each(|id| drop(self.grade_again(id)));
        });
        Ok(reply)
    }

    fn grade_again(&self, id: &str) -> Result<(), Refusal> {
        let (key, class) = (self.key_of(id)?, self.take_turn()?);
        let spec = self.spec(&class)?;
        grader(&spec, &class)?.grade_student(&class, &class.students[place(&class, &key)?])?;
        let marking = &mut *self.marking()?;
        marking.list.refresh_student(&marking.class, marking.find(id)?);
        Ok(())
    }

    pub fn fix(&self, fix: &Fix) -> Result<(), Refusal> {
        within_limit(&[&fix.reason])?;
        let (key, mut class) = (self.key_of(&fix.student)?, self.take_turn()?);
        let (student, spec) = (place(&class, &key)?, self.spec(&class)?);
        let grader = grader(&spec, &class)?;
        let Some((id, text)) = &fix.file else {
            class.set_fix(student, None)?;
            return Ok(grader.grade_student(&class, &class.students[student])?);
        };
        if fix.reason.trim().is_empty() {
            return Err(Refusal::NoReason);
        }
        let mut fixed = class.files_of(&class.standing(&class.students[student]))?;
        let file = fixed.files.iter_mut().find(|file| work::file_id(&file.path) == *id);
        file.ok_or(Refusal::Unknown("file"))?.bytes = text.as_bytes().into();
        Ok(grader.grade_fix(&mut class, student, &fixed, fix.reason.trim())?)
    }

    pub fn waive(&self, waiver: &Waiver) -> Result<(), Refusal> {
        let reason = waiver.reason.as_deref().map(str::trim);
        within_limit(reason.as_slice())?;
        if reason == Some("") {
            return Err(Refusal::NoReason);
        }
        let mut class = self.take_turn()?;
        class
            .register
            .assignment
            .heading(&waiver.criterion)
            .ok_or(Refusal::Unknown("criterion"))?;
        class.settings.set_waiver(&waiver.criterion, reason);
        Ok(class.settings.save(&class.folder)?)
    }

    /// Does what `ttygrade gradebook` does.
    pub fn publish(&self, anonymous: bool, include_pending: bool) -> Result<Value, Refusal> {
        let folder = Folder::open(&self.results, || {})?;
        // A mark that comes from here on may miss this run.
        lock(&self.marking).has_unpublished_changes = false;
        let published = Class::read(folder).and_then(|class| {
            let standings = class.standings(jobs::cores());
            let overview = class.publish(&standings, jobs::cores(), include_pending)?;
            Ok(downloads::offer(&class, &overview, anonymous))
        });
        Ok(published.inspect_err(|_| lock(&self.marking).has_unpublished_changes = true)?)
    }
}

fn place(class: &Class, key: &str) -> Result<usize, Refusal> {
    class.students.iter().position(|student| student.key == key).ok_or(Refusal::Unknown("student"))
}

/// One student is never graded by other rules than the rest.
fn grader<'a>(spec: &'a Spec, class: &Class) -> Result<Grader<'a>> {
    let seed = class.register.assignment.seed;
    let grader = Grader::new(spec, seed, answers::load(&class.folder, None)?, jobs::cores());
    if !grader.fits(class) {
        return Err(Error::Usage(
            "The spec or ttygrade has changed since the class was graded. Run `ttygrade grade` on this folder; the page can stay open.".into(),
        ));
    }
    Ok(grader)
}
