//! One playing of a transcript's keys and waits.

use std::sync::Arc;

use super::{complaint, holds};
use crate::judge::evidence::Observation;
use crate::judge::transcript::{Attempt, wrong_leavings};
use crate::model::{FindingCode, Input, Result, Steer};
use crate::play::diagnosis::OutOfStep;
use crate::play::pause;
use crate::play::stage::{Run, Stage};
use crate::spec::transcript::screen::{
    Frame, TIME_FOR_A_KEY, TIME_FOR_A_TURN, TIME_TO_END, keeps_time,
};
use crate::spec::transcript::{Ends, Transcript};

/// A program may take this many milliseconds to draw its first screen, or to animate a turn.
const LONGEST_DELAY: u32 = 1000;
/// The first screen starts the clock of a game, so its moment is found this exactly.
const FINE_STEP: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    Exact,
    /// A frame may come a little early or late, and time is then counted from when it came.
    Lenient,
}

pub struct Shown {
    pub attempt: Attempt,
    pub frames_held: usize,
    /// The program waited for time to pass, so other timing could give other screens.
    pub has_slept: bool,
}

pub struct Showing<'a> {
    run: Run,
    transcript: &'a Transcript,
    timing: Timing,
    /// The transcript's milliseconds since time last changed the screen.
    unchanged_for: u32,
    /// The milliseconds by which the run is behind the transcript.
    behind: i64,
}

impl<'a> Showing<'a> {
    pub fn play(
        stage: &Arc<Stage>,
        name: &str,
        transcript: &'a Transcript,
        frames: &[Frame],
        timing: Timing,
    ) -> Result<Shown> {
        let run = stage.start(transcript.launch.clone())?;
        let mut showing = Self { run, transcript, timing, unchanged_for: 0, behind: 0 };
        let (mut mismatch, mut frames_held, mut has_slept) = (None, 0, false);
        let steps = std::iter::once(None).chain(transcript.inputs.iter().map(Some));
        for (index, (step, frame)) in steps.zip(frames).enumerate() {
            let unread = transcript.inputs.len() - index;
            let has_held = showing.reach(step, frame, unread == 0)?;
            let run = &showing.run;
            has_slept |= run.idle_time().is_some();
            if unread > 0 && !run.is_waiting() {
                mismatch.get_or_insert_with(|| ended_early(run));
                break;
            } else if mismatch.is_some() {
                continue;
            } else if has_held {
                frames_held += 1;
            } else {
                let step = step.map(|(input, _)| input);
                mismatch = Some(complaint(run, name, frame, step, transcript.matching));
                // The run goes on, since a later crash is a finding of its own.
                showing.timing = Timing::Exact;
            }
        }
        let mut run = showing.run;
        if mismatch.is_none() {
            mismatch = wrong_ending(&mut run, transcript)?;
        }
        if let Some(mishap) = run.mishap().filter(|_| transcript.risky) {
            mismatch = Some(Observation::of_mishap(mishap, &run));
        }
        let attempt = Attempt { run, mismatch, doubt: None, had_valid_input: !transcript.risky };
        Ok(Shown { attempt, frames_held, has_slept })
    }

    /// Takes the step that leads to a frame, and says whether the frame holds.
    fn reach(
        &mut self,
        step: Option<&(Input, Steer)>,
        frame: &Frame,
        is_last: bool,
    ) -> Result<bool> {
        let is_timed = keeps_time(&self.transcript.inputs);
        let is_lenient = self.timing == Timing::Lenient;
        let has_held = match step {
            Some((Input::Wait(time), steer)) if is_lenient => {
                self.wait_about(*time, steer, frame)?
            }
            None if is_lenient => self.look_for(frame, FINE_STEP, LONGEST_DELAY)?.is_some(),
            None => self.holds(frame),
            Some((input, steer)) => {
                self.run.send(input.clone(), steer.clone())?;
                self.unchanged_for = self.unchanged_for.saturating_add(steer.wait);
                let (stride, most) = match (is_lenient, is_timed) {
                    (false, _) => (0, 0),
                    (true, true) => (FINE_STEP, TIME_FOR_A_KEY),
                    (true, false) => (TIME_FOR_A_KEY, LONGEST_DELAY),
                };
                let delay = self.look_for(frame, stride, most)?;
                self.behind -= i64::from(delay.unwrap_or(0));
                delay.is_some()
            }
        };
        let is_ending = is_lenient && is_last && self.transcript.ends == Ends::Exit;
        Ok(has_held || (is_ending && self.look_for(frame, TIME_FOR_A_TURN, TIME_TO_END)?.is_some()))
    }

    fn holds(&self, frame: &Frame) -> bool {
        holds(&self.run, frame, self.transcript.matching)
    }

    /// Lets time pass until the frame holds, and says how much that took.
    fn look_for(&mut self, frame: &Frame, stride: u32, most: u32) -> Result<Option<u32>> {
        let mut waited = 0;
        while !self.holds(frame) {
            let Some(idle) = self.run.idle_time().filter(|idle| *idle <= most - waited) else {
                return Ok(None);
            };
            let time = idle.max(stride).min(most - waited);
            self.run.wait(time)?;
            waited += time;
        }
        Ok(Some(waited))
    }

    fn wait_about(&mut self, time: u32, steer: &Steer, frame: &Frame) -> Result<bool> {
        let is_news = !self.holds(frame);
        self.unchanged_for = self.unchanged_for.saturating_add(time);
        let share = if frame.is_empty() { 0.0 } else { self.run.stage().screen.time_tolerance };
        let slack = (f64::from(self.unchanged_for) * share) as u32;
        let due = u32::try_from(i64::from(time) + self.behind).unwrap_or(0);
        let early = slack.min(due).min(time / 2);
        self.run.send(Input::Wait(due - early), steer.clone())?;
        self.behind = early.into();
        if is_news {
            (self.behind, self.unchanged_for) = (0, 0);
        }
        Ok(self.look_for(frame, (slack / 6).max(1), early + slack)?.is_some())
    }
}

fn ended_early(run: &Run) -> Observation {
    match run.mishap() {
        Some(mishap) => Observation::of_mishap(mishap, run),
        None => {
            let message = "The program ended where it should have gone on.";
            Observation::of(FindingCode::EndedEarly, message, run)
        }
    }
}

fn wrong_ending(run: &mut Run, transcript: &Transcript) -> Result<Option<Observation>> {
    if transcript.ends == Ends::Exit && run.idle_time().is_some() {
        run.wait(TIME_TO_END)?;
    }
    if transcript.ends == Ends::Exit && run.idle_time().is_none() {
        pause::pass_on_screen(run)?;
    }
    Ok(match (transcript.ends, run.is_waiting()) {
        (Ends::Exit, true) => {
            let message = "The program goes on where it should have ended.";
            Some(Observation::of(OutOfStep::StillAsking.code(), message, run))
        }
        (Ends::Waiting, false) => Some(ended_early(run)),
        _ if run.mishap().is_some() && transcript.exit.is_some() => Some(ended_early(run)),
        _ => wrong_leavings(run, transcript),
    })
}
