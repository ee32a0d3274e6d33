//! Holds a program against a transcript.

mod align;
mod diff;
mod files;
pub mod free;
pub mod screen;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::evidence::{Evidence, Observation, Risk, Tally};
use crate::model::{Diff, Finding, FindingCode, Result, Steer};
use crate::play::diagnosis::OutOfStep;
use crate::play::stage::{Mark, Run, Stage};
use crate::play::{pause, plan};
use crate::run::{Ending, Stop};
use crate::spec::transcript::{Ends, Expected, Transcript};
use crate::spec::{Answers, Spec};

pub use align::{Aligned, align, matches};
use diff::DiffBuilder;
pub use diff::diff;
use files::wrong_file;

/// After the first difference, this many more screens are compared.
const SCREENS_AFTER: usize = 3;

/// One playing of a transcript.
pub struct Attempt {
    /// At its last turn.
    pub run: Run,
    /// The first thing that was wrong.
    pub mismatch: Option<Observation>,
    /// Why there can be no verdict.
    pub doubt: Option<Observation>,
    /// Every input answered the question that it was written for, and none was bad on purpose.
    had_valid_input: bool,
}

impl Attempt {
    /// Records what the attempt shows apart from the transcript's own verdict.
    pub fn witness(&self, hidden: bool, evidence: &mut Evidence) {
        let risk = if self.had_valid_input { Risk::Completes } else { Risk::Free };
        evidence.witness(&self.run, risk, hidden);
        evidence.keep(&self.run, hidden);
    }

    /// Records the transcript's own verdict.
    pub fn count(&self, tally: &mut Tally) {
        match (&self.mismatch, &self.doubt) {
            _ if self.run.is_void() => {}
            (Some(mismatch), _) => tally.against.add(mismatch.clone()),
            (None, Some(doubt)) => tally.doubts.add(doubt.clone()),
            (None, None) => tally.passed = true,
        }
    }

    /// What was wrong, or else what was in doubt.
    pub fn complaint(self) -> Option<Finding> {
        self.mismatch.or(self.doubt).map(|observation| observation.finding)
    }
}

/// Plays one of the spec's transcripts, of any kind. Those with free wording are settled together, so
/// for several of them `free::play` is cheaper.
pub fn play_one(
    stage: &Arc<Stage>,
    spec: &Spec,
    name: &str,
    person: &Answers,
) -> Result<Option<Attempt>> {
    match spec.transcripts.get(name) {
        Some(written) if written.steps.is_none() => play(stage, name, written).map(Some),
        Some(_) => Ok(free::play(stage, spec, person)?.attempts.remove(name)),
        None => Ok(None),
    }
}

/// Plays a transcript with exact wording, and again without its steering if that fails. Of two
/// failures, the one that got further is the fairer.
pub fn play(stage: &Arc<Stage>, name: &str, transcript: &Transcript) -> Result<Attempt> {
    if let Some(frames) = &transcript.frames {
        return screen::play(stage, name, transcript, frames);
    }
    let steered = attempt(stage, name, transcript, true)?;
    if steered.mismatch.is_none()
        || transcript.inputs.iter().all(|(_, steer)| *steer == Steer::default())
    {
        return Ok(steered);
    }
    let free = attempt(stage, name, transcript, false)?;
    let reach = |attempt: &Attempt| match &attempt.mismatch {
        Some(mismatch) => mismatch.at.as_ref().map_or(0, |at| at.inputs),
        None => usize::MAX,
    };
    Ok(if reach(&free) > reach(&steered) { free } else { steered })
}

/// The first screen that did not match.
struct Difference<'a> {
    at: Mark,
    expected: &'a Expected,
    cause: Option<OutOfStep>,
}

fn attempt(
    stage: &Arc<Stage>,
    name: &str,
    transcript: &Transcript,
    steered: bool,
) -> Result<Attempt> {
    let mut run = stage.start(transcript.launch.clone())?;
    let mut diff = DiffBuilder::default();
    let mut first: Option<Difference> = None;
    let mut had_valid_input = !transcript.risky;
    for (index, expected) in transcript.screens.iter().enumerate() {
        if index == transcript.inputs.len() && transcript.ends == Ends::Exit {
            pause::skip(&mut run, |screen| matches(expected, screen))?;
        }
        let next = transcript.inputs.get(index).filter(|_| run.is_waiting());
        let since = first.as_ref().map_or(0, |first| index - first.at.inputs);
        let fits = since > SCREENS_AFTER
            || diff.add(expected, run.screen(), next.map(|(input, _)| plan::shown(input)));
        match &mut first {
            Some(first) if since == 1 && came_late(first, run.screen()) => {
                first.cause = Some(OutOfStep::Unflushed)
            }
            None if !fits => {
                first = Some(Difference {
                    at: run.mark(),
                    expected,
                    cause: out_of_step(&run, transcript),
                })
            }
            _ => {}
        }
        // The run goes on past a difference, since a later crash is a finding of its own.
        let Some((input, steer)) = next else { break };
        had_valid_input &= first.is_none() || align::ends_alike(expected, run.screen());
        run.send(input.clone(), if steered { steer.clone() } else { Steer::default() })?;
    }
    let mismatch = match (first, run.mishap()) {
        (_, Some(mishap)) if transcript.risky => Some(Observation::of_mishap(mishap, &run)),
        (Some(Difference { at, cause, .. }), _) => {
            let code = cause.map_or(FindingCode::WrongText, OutOfStep::code);
            let cause = cause.map(|cause| format!(" {cause}")).unwrap_or_default();
            Some(differs(
                code,
                &format!("The screen differs from the transcript “{name}”"),
                diff.finish(),
                &cause,
                at,
            ))
        }
        (None, _) => wrong_ending(&run, transcript).or_else(|| wrong_leavings(&run, transcript)),
    };
    Ok(Attempt { run, mismatch, doubt: None, had_valid_input })
}

fn differs(code: FindingCode, opening: &str, diff: Diff, cause: &str, at: Mark) -> Observation {
    let place = diff
        .pointer
        .map(|at| format!(" at line {}, column {}", at.line, at.column))
        .unwrap_or_default();
    let finding =
        Finding { diff: Some(diff), ..Finding::new(code, format!("{opening}{place}.{cause}")) };
    Observation { at: Some(at), ..finding.into() }
}

fn out_of_step(run: &Run, transcript: &Transcript) -> Option<OutOfStep> {
    let unread = transcript.inputs.len() - run.inputs();
    match run.stop() {
        Stop::Waiting { unflushed: true, .. } => Some(OutOfStep::Unflushed),
        Stop::Waiting { .. } => {
            (unread == 0 && transcript.ends == Ends::Exit).then_some(OutOfStep::StillAsking)
        }
        Stop::Ended(_) => {
            (unread > 0 && run.mishap().is_none()).then_some(OutOfStep::EndedEarly { unread })
        }
    }
}

/// Whether the prompt that was missing opens the next screen, as it does when it sat in a buffer.
fn came_late(first: &Difference, next: &str) -> bool {
    let opening = next.lines().next().unwrap_or_default();
    let mut ends = opening.char_indices().take(200).map(|(at, c)| at + c.len_utf8());
    first.expected.open
        && ends
            .any(|end| matches(first.expected, &format!("{}{}", first.at.screen, &opening[..end])))
}

fn wrong_ending(run: &Run, transcript: &Transcript) -> Option<Observation> {
    let unread = transcript.inputs.len() - run.inputs();
    let wants_more = unread > 0 || transcript.ends == Ends::Waiting;
    let out_of_step = |how: OutOfStep| (how.code(), how.to_string());
    let (code, message) = match (run.stop(), run.mishap(), transcript.exit) {
        (Stop::Waiting { .. }, ..) if transcript.ends == Ends::Exit => {
            out_of_step(OutOfStep::StillAsking)
        }
        // Where the spec has a penalty for it, a mishap after the last line is not charged twice.
        (_, Some(mishap), exit)
            if wants_more || exit.is_some() || !run.stage().has_crash_penalty =>
        {
            (mishap.code(), mishap.to_string())
        }
        (Stop::Ended(_), ..) if unread > 0 => out_of_step(OutOfStep::EndedEarly { unread }),
        (Stop::Ended(_), ..) if wants_more => {
            let message = "The program ended where it should have asked for more input.";
            (FindingCode::EndedEarly, message.to_owned())
        }
        _ => return None,
    };
    Some(Observation::of(code, message, run))
}

/// What is wrong with the exit code, or with the files that the run left.
fn wrong_leavings(run: &Run, transcript: &Transcript) -> Option<Observation> {
    match (run.stop(), transcript.exit) {
        (Stop::Ended(Ending::Exited(code)), Some(wanted)) if *code != wanted => {
            let message =
                format!("The program ended with exit code {code}, and should end with {wanted}.");
            Some(Observation::of(FindingCode::WrongExitCode, message, run))
        }
        _ => wrong_file(run, transcript),
    }
}
