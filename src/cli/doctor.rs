//! `ttygrade doctor`: what this machine can build, and which protections it gives.

use std::ffi::OsString;

use super::output;
use crate::build;
use crate::model::{Exit, Input, Launch, Limits, Rand, Result, Steer};
use crate::report::terminal::{BOLD, paint};
use crate::run::{self, Ending, Program, Runner, Stop};

const WIDTH: usize = 100;
/// Of the mark and the name before each line's text.
const INDENT: usize = 21;

/// A name, and either how things are or what is wrong and how to mend it.
type Line = (String, std::result::Result<String, String>);

pub fn run() -> Result<Exit> {
    let sections = [("Building", compilers()), ("Playing", playing())];
    for (title, lines) in &sections {
        let lines: String = lines.iter().map(draw).collect();
        output::styled(&format!("{}\n{lines}\n", paint(BOLD, title)))?;
    }
    let all = sections.iter().flat_map(|(_, lines)| lines);
    match all.filter(|(_, state)| state.is_err()).count() {
        0 => output::plain("Nothing is missing.\n").map(|()| Exit::Passed),
        count => {
            let problems = crate::text::counted(count, "problem");
            output::plain(&format!("{problems} found.\n")).map(|()| Exit::Failed)
        }
    }
}

fn compilers() -> Vec<Line> {
    let mut lines = Vec::new();
    for tools in build::survey() {
        let has_sanitizers =
            tools.compiler.is_ok() && tools.language != crate::model::Language::Rust;
        lines.push((tools.language.to_string(), tools.compiler));
        if has_sanitizers {
            let state = tools.sanitizers.map(|()| "address and bounds checks".to_owned());
            lines.push((format!("{} sanitizers", tools.language), state));
        }
    }
    lines
}

fn playing() -> Vec<Line> {
    let layers = run::layers().into_iter().map(|layer| {
        let state = layer.state.map(str::to_owned);
        (layer.name.to_owned(), state.map_err(|gap| format!("{}\n{}", gap.message, gap.remedy)))
    });
    let trial = trial_run().unwrap_or_else(|error| Err(error.to_string()));
    layers.chain([("trial run".to_owned(), trial)]).collect()
}

/// Plays a small dialogue, which needs the terminal, wait detection and the world all to work.
fn trial_run() -> Result<std::result::Result<String, String>> {
    const CLOCK: u32 = 1_000_000_000;
    let command = ["/bin/sh", "-c", "read answer; echo $answer; date +%s"].map(OsString::from);
    let runner = Runner::new(Program::ready_made(&command)?, &Limits::default(), Rand::default())?;
    let (mut session, _) = runner.start(&Launch::default())?;
    let steer = Steer { clock: Some(CLOCK), ..Steer::default() };
    let reply = session.send(&Input::Line("hello".to_owned()), &steer)?;
    let printed = String::from_utf8_lossy(&reply.printed);
    Ok(if reply.stop == Stop::Ended(Ending::Exited(0)) && printed == format!("hello\n{CLOCK}\n") {
        Ok("a shell was played in step, on the harness's clock".to_owned())
    } else {
        Err(format!(
            "A shell should have printed hello and {CLOCK}, but printed {printed:?}.\nCheck that \
             /proc and /dev/pts are mounted, and that /bin/sh and date are dynamically linked."
        ))
    })
}

fn draw((name, state): &Line) -> String {
    let (mark, Ok(text) | Err(text)) = (crate::report::terminal::tick(state.is_ok()), state);
    let text = textwrap::fill(&crate::text::harmless(text), WIDTH - INDENT);
    format!("  {mark} {name:<16} {}\n", text.replace('\n', &format!("\n{:INDENT$}", "")))
}
