//! Holds a full-screen program against a transcript.

mod compare;
mod showing;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::Attempt;
use super::free::{Miss, Output};
use crate::judge::evidence::Observation;
use crate::model::{Finding, FindingCode, Input, Result};
use crate::play::display::{Display, row_text};
use crate::play::plan;
use crate::play::stage::{Run, Stage};
use crate::spec::transcript::screen::{Frame, Picture};
use crate::spec::transcript::{Matching, Transcript};
use compare::Overlay;
use showing::{Showing, Timing};

/// Plays the transcript to the millisecond. If that fails, and the program keeps time, it is played
/// again with allowance for a program that runs a little fast or slow.
pub fn play(
    stage: &Arc<Stage>,
    name: &str,
    transcript: &Transcript,
    frames: &[Frame],
) -> Result<Attempt> {
    let show = |timing| Showing::play(stage, name, transcript, frames, timing);
    let exact = show(Timing::Exact)?;
    if exact.attempt.mismatch.is_none() || !exact.has_slept {
        return Ok(exact.attempt);
    }
    let lenient = show(Timing::Lenient)?;
    let is_better = lenient.attempt.mismatch.is_none() || lenient.frames_held > exact.frames_held;
    Ok(if is_better { lenient.attempt } else { exact.attempt })
}

/// Whether the picture is on the screen, or was as the program ended.
pub fn shows(run: &Run, picture: &Picture) -> bool {
    let colour_counts = run.stage().screen.colour;
    let fits =
        |cells: &[_]| Overlay::new(picture, cells, colour_counts).first_difference().is_none();
    let Some(display) = run.display() else { return false };
    let is_on_screen = match compare::has_text(picture, run.screen()) {
        true => !colour_counts || fits(&display.cells()),
        false => !picture.scattered.is_empty() && fits(&display.cells()),
    };
    is_on_screen || display.parting().is_some_and(fits)
}

/// The text on the screen, below that which the program wiped away as it ended.
pub fn all_text(run: &Run) -> String {
    let parting = run.display().and_then(Display::parting).unwrap_or_default();
    parting.iter().map(|row| row_text(row) + "\n").chain([run.screen().to_owned()]).collect()
}

/// The first of a frame's marks that does not hold.
pub fn missed(run: &Run, frame: &Frame, matching: Matching) -> Option<Miss> {
    let output = std::cell::LazyCell::new(|| Output::new(&all_text(run), matching));
    frame.checks.iter().find_map(|check| output.judge(check))
}

fn holds(run: &Run, frame: &Frame, matching: Matching) -> bool {
    frame.picture.as_ref().is_none_or(|picture| shows(run, picture))
        && missed(run, frame, matching).is_none()
}

/// What is wrong with a frame that does not hold. `step` led to it.
fn complaint(
    run: &Run,
    name: &str,
    frame: &Frame,
    step: Option<&Input>,
    matching: Matching,
) -> Observation {
    let moment = match step {
        None => "At the start".to_owned(),
        Some(wait @ Input::Wait(_)) => format!("After a wait of {}", plan::shown(wait)),
        Some(Input::Press(key)) => format!("After the key `{key}`"),
        Some(typed) => format!("After typing `{}`", plan::shown(typed)),
    };
    let picture = frame.picture.as_ref().filter(|picture| !shows(run, picture));
    let finding = match (picture.zip(run.display()), missed(run, frame, matching)) {
        (None, Some(miss)) => Finding::new(miss.code(), format!("{moment}, the program {miss}")),
        (compared, _) => {
            let colour_counts = run.stage().screen.colour;
            let overlay = compared
                .map(|(picture, shown)| Overlay::new(picture, &shown.cells(), colour_counts));
            let place = overlay.as_ref().and_then(Overlay::first_difference).map(|cell| {
                let colours = cell
                    .colours
                    .map(|(wanted, shown)| format!(", which should be {wanted} and is {shown}"));
                let (row, column) = (cell.row + 1, cell.column + 1);
                format!(" at row {row}, column {column}{}", colours.unwrap_or_default())
            });
            let place = place.unwrap_or_default();
            let message =
                format!("{moment}, the screen differs from the transcript “{name}”{place}.");
            let screens = overlay.as_ref().map(Overlay::screens);
            Finding { screens, ..Finding::new(FindingCode::WrongScreen, message) }
        }
    };
    Observation { at: Some(run.mark()), ..finding.into() }
}
