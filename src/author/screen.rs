//! A run of a full-screen model, to a transcript of its screens.

use std::sync::Arc;

use super::recording::Recording;
use super::update::Update;
use super::{scatter, vary, write};
use crate::judge::transcript::screen::{missed, shows};
use crate::model::{Cell, Document, Input, Launch, Result, Steer};
use crate::play::diagnosis::OutOfStep;
use crate::play::plan::Plan;
use crate::play::stage::{Run, Stage};
use crate::spec::transcript::screen::{
    EDGE, Frame, Paint, Picture, SAME, TIME_FOR_A_TURN, allow_time,
};
use crate::spec::transcript::{Transcript, quote};

/// A screen that stays as it is for this many milliseconds is waiting for a key.
const LONGEST_FRAME: u32 = 2000;

/// Whether the program changes its screen with no key, at any point of these inputs.
pub fn runs_by_itself(stage: &Arc<Stage>, launch: &Launch, inputs: &[Input]) -> Result<bool> {
    let mut run = stage.start(launch.clone())?;
    let mut inputs = inputs.iter();
    loop {
        let is_drawn = !run.screen().is_empty();
        if next_frame(&mut run)?.is_some() && is_drawn {
            return Ok(true);
        }
        let Some(input) = inputs.next() else { return Ok(false) };
        run.send(input.clone(), Steer { wait: TIME_FOR_A_TURN, ..Steer::default() })?;
    }
}

/// The inputs, each followed by a wait for the next frame.
pub fn with_waits(stage: &Arc<Stage>, launch: &Launch, inputs: &[Input]) -> Result<Vec<Input>> {
    let mut run = stage.start(launch.clone())?;
    let mut timed = Vec::new();
    for input in inputs {
        run.send(input.clone(), Steer::default())?;
        timed.push(input.clone());
        timed.extend(next_frame(&mut run)?.map(Input::Wait));
    }
    Ok(timed)
}

/// Lets time pass until the screen changes, and says how long that took.
fn next_frame(run: &mut Run) -> Result<Option<u32>> {
    let (before, mut waited) = (run.screen().to_owned(), 0);
    while let Some(idle) = run.idle_time().filter(|idle| *idle <= LONGEST_FRAME - waited) {
        run.wait(idle)?;
        waited += idle;
        if run.is_waiting() && run.screen() != before {
            return Ok(Some(waited));
        }
    }
    Ok(None)
}

pub fn plan(launch: Launch, inputs: Vec<Input>) -> Plan {
    let mut inputs: Vec<_> = inputs.into_iter().map(|input| (input, Steer::default())).collect();
    allow_time(&mut inputs);
    Plan { launch, inputs }
}

/// The colours on a run's screen, where they count.
pub fn paints(run: &Run) -> Vec<Paint> {
    let display = run.display().filter(|_| run.stage().screen.colour);
    let mut paints = Vec::new();
    for (row, cells) in display.map(|it| it.cells()).unwrap_or_default().iter().enumerate() {
        let mut start = 0;
        for alike in cells.chunk_by(|a: &Cell, b| a.colours == b.colours) {
            let (columns, colours) = (start..start + alike.len(), alike[0].colours);
            start = columns.end;
            paints.extend((!colours.is_plain()).then_some(Paint { row, columns, colours }));
        }
    }
    paints
}

fn picture(rows: Vec<String>, paints: &[Paint], scattered: &[char]) -> String {
    let rows = if rows.is_empty() { vec![String::new()] } else { rows };
    let rows = rows.into_iter().map(|row| format!("{EDGE}{row}"));
    let scattered = scattered.iter().map(|character| format!("{{{{anywhere {character}}}}}"));
    rows.chain(paints.iter().map(Paint::to_string)).chain(scattered).collect::<Vec<_>>().join("\n")
}

/// The text below the settings, which all these versions of the run match.
pub fn body(versions: &[&Recording]) -> String {
    let Some(first) = versions.first() else { return String::new() };
    let (mut lines, mut last) = (Vec::new(), String::new());
    for (index, screen) in first.screens.iter().enumerate() {
        lines.extend(index.checked_sub(1).map(|at| write::input(&first.plan.inputs[at])));
        if first.exit.is_some() && index == first.plan.inputs.len() {
            lines.extend(last_words(versions, index));
        } else if index > 0 || !screen.is_empty() {
            let screens: Vec<&str> = versions.iter().map(|it| it.screens[index].as_str()).collect();
            let (scattered, screens) = scatter::gather(&screens);
            let height = screens.iter().map(Vec::len).max().unwrap_or(0);
            let row = |at: usize| {
                let each = screens.iter().map(|rows| rows.get(at).map_or("", String::as_str));
                vary::line(&each.collect::<Vec<_>>())
            };
            let drawn = picture((0..height).map(row).collect(), &first.paints[index], &scattered);
            lines.push(if drawn == last { SAME.to_owned() } else { drawn.clone() });
            last = drawn;
        }
    }
    lines.join("\n") + "\n"
}

/// What is left on the screen at the end depends on how a program draws. So only the new lines with
/// words in them are kept, and they may stand anywhere.
fn last_words(versions: &[&Recording], last: usize) -> Vec<String> {
    let screens = &versions[0].screens;
    let before = last.checked_sub(1).map_or("", |before| &screens[before]);
    let mut marks = Vec::new();
    for line in screens[last].lines().map(str::trim) {
        let mut words = line.split(|c: char| !c.is_alphabetic());
        let has_word = words.any(|word| word.chars().any(|letter| !word.starts_with(letter)));
        let is_steady = versions.iter().all(|version| version.screens[last].contains(line));
        let mark = format!("{{{{shows {}}}}}", quote(line));
        if has_word && is_steady && !before.contains(line) && !marks.contains(&mark) {
            marks.push(mark);
        }
    }
    marks
}

/// Draws again the screens that the model no longer shows, and leaves all else as it is written.
pub fn update(
    stage: &Arc<Stage>,
    document: &Document,
    old: &Transcript,
    frames: &[Frame],
) -> Result<Update> {
    let (mut text, mut done) = (String::new(), 0);
    let (mut redrawn, mut last) = (None::<&Arc<Picture>>, String::new());
    let (mut frames, mut trouble) = (frames.iter(), None);
    let plan = Plan { launch: old.launch.clone(), inputs: old.inputs.clone() };
    let run = stage.follow(&plan, |_, run| {
        let Some(frame) = frames.next() else { return };
        trouble = trouble.take().or(missed(run, frame, old.matching));
        let Some(written) = &frame.picture else { return };
        let repeats_redrawn = redrawn.is_some_and(|redrawn| Arc::ptr_eq(redrawn, written));
        if repeats_redrawn || !shows(run, written) {
            let keep = |(at, row): (usize, &str)| match written.rows.get(at) {
                Some(pattern) if pattern.matches(row) => super::carry::written(pattern.pieces()),
                _ => write::literal(row),
            };
            let rows = run.screen().lines().enumerate().map(keep).collect();
            let drawn = picture(rows, &paints(run), &written.scattered);
            text += &document.text[done..frame.span.start];
            text += if drawn == last { SAME } else { &drawn };
            (done, redrawn, last) = (frame.span.end, Some(written), drawn);
        } else {
            last.clear();
        }
    })?;
    let unread = plan.inputs.len() - run.inputs();
    Ok(match (run.mishap(), trouble) {
        (Some(mishap), _) => Update::Impossible(mishap.to_string()),
        _ if unread > 0 => Update::Impossible(OutOfStep::EndedEarly { unread }.to_string()),
        (_, Some(miss)) => Update::Impossible(format!("The program {miss}")),
        _ if done == 0 => Update::Impossible("The program ends in another way.".to_owned()),
        _ => Update::Rewritten(text + &document.text[done..]),
    })
}
