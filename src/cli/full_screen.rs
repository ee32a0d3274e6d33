//! A full-screen run, as a person plays it or steps through it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::console::{Console, View};
use super::output;
use crate::model::{Error, Input, Key, LONGEST_WAIT, Result, Steer};
use crate::play::display::Display;
use crate::play::plan::{self, Plan};
use crate::play::stage::{Run, Stage};
use crate::report::terminal::{TYPED, paint};
use crate::run::Stop;
use crate::spec::transcript::steps;
use crate::text;

/// A game that has fallen further behind the real clock does not hurry to catch up.
const LONGEST_LAG: Duration = Duration::from_millis(100);

/// Reads keys and waits, as `--press` takes them.
pub fn read_steps(words: &str) -> Result<Vec<Input>> {
    steps::read(words).map_err(|bad| Error::Usage(format!("{bad}; {}", bad.help())))
}

pub fn read_steps_from(path: Option<&Path>) -> Result<Vec<Input>> {
    read_steps(&text::decode(&crate::files::read(path.unwrap_or(Path::new("/dev/stdin")))?))
}

/// Whether a run that has just started draws where it likes, and reads single keys or keeps time.
pub fn takes_over(run: &Run) -> bool {
    let is_raw = matches!(run.stop(), Stop::Waiting { raw: true, .. });
    run.display().is_some_and(Display::is_addressed) && (is_raw || run.idle_time().is_some())
}

/// Plays in real time, until the program ends or the person does. Returns what was pressed, with a
/// wait for each change that time made. A key counts as pressed at the change before it.
pub fn play(run: &mut Run) -> Result<Vec<Input>> {
    let mut console = Console::take()?;
    let mut player = Player { run, steps: Vec::new(), waited: 0, line: String::new() };
    let mut clock = Instant::now();
    while let Some(display) = player.run.display().filter(|_| player.run.is_waiting()) {
        console.show(&View::of(display), "Ctrl-D stops the program.", &player.line)?;
        let idle = player.run.idle_time().map(|idle| idle.min(LONGEST_WAIT));
        let due = idle.map(|idle| clock + Duration::from_millis(idle.into()));
        let within = due.map(|due| due.saturating_duration_since(Instant::now()));
        let Some(keys) = console.keys(within)? else { break };
        match idle.zip(due) {
            Some((idle, due)) if Instant::now() >= due => {
                player.wait(idle)?;
                clock = if due.elapsed() > LONGEST_LAG { Instant::now() } else { due };
            }
            Some(_) => {}
            None => {
                let thought = std::mem::replace(&mut clock, Instant::now()).elapsed().as_millis();
                player.run.wait(thought.min(LONGEST_WAIT.into()) as u32)?;
            }
        }
        keys.into_iter().try_for_each(|key| player.press(key))?;
    }
    drop(console);
    player.run.display().map_or(Ok(()), |display| View::of(display).print())?;
    Ok(player.steps)
}

struct Player<'a> {
    run: &'a mut Run,
    steps: Vec<Input>,
    /// The milliseconds since the last of the steps' waits.
    waited: u32,
    /// What has been typed at a prompt for a whole line.
    line: String,
}

impl Player<'_> {
    fn wait(&mut self, time: u32) -> Result<()> {
        let before = self.run.screen().to_owned();
        self.run.wait(time)?;
        self.waited = self.waited.saturating_add(time).min(LONGEST_WAIT);
        if self.run.is_waiting() && self.run.screen() != before {
            self.steps.push(Input::Wait(std::mem::take(&mut self.waited)));
        }
        Ok(())
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let reads_line = self.run.idle_time().is_none()
            && matches!(self.run.stop(), Stop::Waiting { raw: false, echo: true, .. });
        let input = match &*key.to_string() {
            _ if !self.run.is_waiting() => return Ok(()),
            _ if !reads_line => Input::Press(key),
            "enter" => Input::Line(std::mem::take(&mut self.line)),
            name => {
                self.line.extend(key.character());
                if name == "backspace" {
                    self.line.pop();
                }
                return Ok(());
            }
        };
        self.steps.push(input.clone());
        self.run.send(input, Steer::default())
    }
}

/// Shows every frame of a plan: one at a time to a person at a terminal, and else one below another.
pub fn replay(stage: &Arc<Stage>, plan: &Plan) -> Result<Run> {
    let mut frames: Vec<(String, View)> = Vec::new();
    let run = stage.follow(plan, |input, run| {
        let caption = input.map_or_else(|| "the start".to_owned(), plan::shown);
        frames.extend(run.display().map(|display| (caption, View::of(display))));
    })?;
    let mut first = 0;
    if Console::is_there() && frames.len() > 1 {
        step_through(&frames)?;
        first = frames.len() - 1;
    }
    for (index, (caption, view)) in frames.iter().enumerate().skip(first) {
        let is_repeat = index > first && frames[index - 1].1 == *view;
        let remark = if is_repeat { " (no change)" } else { "" };
        output::styled(&format!("── {}{remark}\n", paint(TYPED, caption)))?;
        if !is_repeat {
            view.print()?;
        }
    }
    Ok(run)
}

fn step_through(frames: &[(String, View)]) -> Result<()> {
    let (mut console, last) = (Console::take()?, frames.len() - 1);
    let mut at = last;
    loop {
        let (caption, view) = &frames[at];
        let note =
            format!("Frame {at} of {last}: {caption}.  ← → step, Home and End jump, q quits.");
        console.show(view, &note, "")?;
        let Some(keys) = console.keys(None)? else { return Ok(()) };
        for key in keys {
            at = match &*key.to_string() {
                "left" | "up" | "backspace" => at.saturating_sub(1),
                "right" | "down" | "space" | "enter" => last.min(at + 1),
                "home" => 0,
                "end" => last,
                "q" | "escape" => return Ok(()),
                _ => at,
            };
        }
    }
}
