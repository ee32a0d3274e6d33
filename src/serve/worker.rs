//! Takes uploads from the scheduler, checks them, and stores what a student may see.

use std::sync::Arc;
use std::time::Instant;

use tokio::task::spawn_blocking;

use super::form::Form;
use super::history::History;
use super::refusal::Unchecked;
use super::scheduler::PendingCheck;
use super::store::{Attempt, Checked, Outcome, Record};
use super::upload::Upload;
use super::work::{Work, lab_programs};
use super::{Server, log};
use crate::check::{self, Candidate, Options};
use crate::http::Id;
use crate::model::{Error, Report, Result, Unusable};
use crate::report::changes::Changes;
use crate::report::html;
use crate::spec::Spec;

const FILES_GONE: &str = "the files of your earlier upload are no longer kept; choose them again";

pub async fn work(server: Arc<Server>) {
    while let Some(check) = server.scheduler.next().await {
        let PendingCheck { id, spec, upload, previous, _done } = check;
        let started = Instant::now();
        let task = Task { server: server.clone(), spec: spec.clone(), id, previous };
        let failed = |fault| (outcome_of(&spec, fault), Attempt::default());
        let (outcome, attempt) = task.run(upload).await.unwrap_or_else(failed);
        if let Outcome::Checked(checked) = &outcome {
            let Report { spec, score, max_score, .. } = &checked.report;
            let seconds = started.elapsed().as_secs_f64();
            log(format_args!("{spec}: {score}/{max_score} in {seconds:.1} s"));
        }
        // Saved from here and not by the checking thread, so that a check that is dropped while the
        // server stops can never leave a report.
        let (saver, record) = (server.clone(), Record::new(&spec.name, previous, outcome, attempt));
        if let Ok(Err(fault)) = spawn_blocking(move || saver.store.save(id, &record)).await {
            log(format_args!("error: {fault}"));
        }
        server.scheduler.finish(id, started.elapsed());
    }
}

struct Task {
    server: Arc<Server>,
    spec: Spec,
    id: Id,
    previous: Option<Id>,
}

impl Task {
    async fn run(self, upload: Upload) -> Result<(Outcome, Attempt)> {
        let form = upload.form().await.map_err(|refusal| Error::io("read an upload", refusal))?;
        drop(upload);
        let checking = spawn_blocking(move || self.attempt(&form));
        checking.await.map_err(|panic| Error::io("finish a check", panic))
    }

    fn attempt(&self, form: &Form) -> (Outcome, Attempt) {
        let history = History::from_last(&self.server, self.previous);
        let again = form.again().and_then(|id| self.server.store.load(id));
        // Of the last try only the choices carry over; its files do only where the form says so.
        let last = history.attempt.map(|last| Attempt { work: None, ..last });
        let mut attempt = again.map(|record| record.attempt).or(last).unwrap_or_default();
        let work = form.work(attempt.work.take().unwrap_or_default(), &self.spec.languages);
        attempt.programs.clear();

        let outcome = match self.check(form, &work, &mut attempt) {
            Ok(mut checked) => {
                let changes =
                    history.report.and_then(|last| Changes::between(&last, &checked.report));
                checked.changes = changes.map(|changes| Changes {
                    same_files: changes.same_files && !form.keeps_all(),
                    ..changes
                });
                Outcome::Checked(Box::new(checked))
            }
            Err(error) => outcome_of(&self.spec, error),
        };
        let is_settled = matches!(&outcome, Outcome::Checked(it) if it.report.stuck_at().is_none())
            && attempt.answers.is_empty()
            && attempt.programs.len() < 2;
        attempt.work = (!is_settled).then_some(work);
        (outcome, attempt)
    }

    /// Notes in `attempt` the answers and the program that it is checked with.
    fn check(&self, form: &Form, work: &Work, attempt: &mut Attempt) -> Result<Checked> {
        let Self { server, spec, id, .. } = self;
        if work.is_empty() {
            return Err(Error::unusable(FILES_GONE));
        }
        let answers =
            form.answers(&attempt.answers).map_err(|bad| Error::unusable(bad.to_string()))?;
        attempt.answers = answers.lines();
        let is_lab = !lab_programs(spec).is_empty();
        let gathered = work.gather(&spec.languages, is_lab, server.settings.upload_bytes)?;
        attempt.programs = gathered.programs(&spec.languages);
        let remembered = attempt.main.take().filter(|main| attempt.programs.contains(main));
        let likeliest = if form.keeps_all() {
            remembered.or(gathered.main)
        } else {
            gathered.main.or(remembered)
        };
        attempt.main = form.field("main").map(String::from).or(likeliest);

        let options = Options {
            seed: server.settings.seed,
            jobs: 1,
            replay_target: match work.files.as_slice() {
                [only] => vec![only.path.clone()],
                _ => vec![".".into()],
            },
            main: attempt.main.clone(),
            answers: answers.before(&server.settings.answers),
            ..Options::default()
        };
        let candidate = Candidate::Submission(&gathered.submission);
        let advance = |progress| server.scheduler.advance(*id, progress);
        let checked = check::check(spec, candidate, &options, &advance).inspect_err(|error| {
            if let Error::Submission(Unusable::SeveralPrograms(rivals)) = error {
                attempt.programs.clone_from(rivals);
            }
        });
        let mut report = checked?.for_student();
        report.notices.splice(..0, gathered.notices);
        Ok(Checked { sources: html::sources(&report, &gathered.submission), report, changes: None })
    }
}

fn outcome_of(spec: &Spec, error: Error) -> Outcome {
    match error {
        Error::Submission(cause) => Outcome::Unusable(Unchecked::from(&cause)),
        fault => {
            log(format_args!("error: {}: {fault}", spec.name));
            Outcome::Fault
        }
    }
}
