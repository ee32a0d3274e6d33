//! Takes uploads from the scheduler, checks them, and stores what a student may see.

use std::sync::Arc;
use std::time::Instant;

use tokio::task::spawn_blocking;

use super::changes::Changes;
use super::scheduler::PendingCheck;
use super::store::{Checked, Id, Outcome, Record};
use super::upload::{Form, Upload};
use super::{Server, log};
use crate::check::{self, Candidate, Options};
use crate::model::{Error, Result};
use crate::report::html;
use crate::spec::Spec;
use crate::submission::Submission;

pub async fn work(server: Arc<Server>) {
    while let Some(PendingCheck { id, spec, upload, previous, _done }) =
        server.scheduler.next().await
    {
        let started = Instant::now();
        let outcome =
            outcome(&server, spec.clone(), id, previous, upload).await.unwrap_or_else(|fault| {
                log(format_args!("error: {}: {fault}", spec.name));
                Outcome::Fault
            });
        if let Outcome::Checked(checked) = &outcome {
            let (report, seconds) = (&checked.report, started.elapsed().as_secs_f64());
            log(format_args!(
                "{}: {}/{} in {seconds:.1} s",
                report.spec, report.score, report.max_score
            ));
        }
        // Saved from here and not by the checking thread, so that a check that is dropped while the
        // server stops can never leave a report.
        let (saver, record) = (server.clone(), Record::new(&spec.name, outcome));
        if let Ok(Err(fault)) = spawn_blocking(move || saver.store.save(id, &record)).await {
            log(format_args!("error: {fault}"));
        }
        server.scheduler.finish(id, started.elapsed());
    }
}

async fn outcome(
    server: &Arc<Server>,
    spec: Spec,
    id: Id,
    previous: Option<Id>,
    upload: Upload,
) -> Result<Outcome> {
    let form = upload.form().await.map_err(|refusal| Error::io("read an upload", refusal))?;
    drop(upload);
    let server = server.clone();
    spawn_blocking(move || judge(&server, &spec, id, previous, form))
        .await
        .map_err(|panic| Error::io("finish a check", panic))?
}

fn judge(
    server: &Server,
    spec: &Spec,
    id: Id,
    previous: Option<Id>,
    form: Form,
) -> Result<Outcome> {
    let options = Options {
        seed: server.settings.seed,
        jobs: 1,
        replay_target: match form.files.as_slice() {
            [only] => vec![only.path.clone()],
            _ => vec![".".into()],
        },
        main: form.field("main").map(String::from),
        ..Options::default()
    };
    let unpacked_bytes = Some(3 * server.settings.upload_bytes);
    let submission = match Submission::from_files_within(form.files, unpacked_bytes) {
        Err(Error::Submission(reason)) => {
            return Ok(Outcome::Unusable { reason: reason.to_string() });
        }
        unpacked => unpacked?,
    };
    let advance = |progress| server.scheduler.advance(id, progress);
    let report = match check::check(spec, Candidate::Submission(&submission), &options, &advance) {
        Err(Error::Submission(reason)) => {
            return Ok(Outcome::Unusable { reason: reason.to_string() });
        }
        checked => checked?.for_student(),
    };
    let changes = match previous.and_then(|id| server.store.load(id)).map(|record| record.outcome) {
        Some(Outcome::Checked(before)) => Changes::between(&before.report, &report),
        _ => None,
    };
    let sources = html::sources(&report, &submission);
    Ok(Outcome::Checked(Box::new(Checked { report, sources, changes })))
}
