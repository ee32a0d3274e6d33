//! `ttygrade trace`: runs as their referee read them.

use std::num::NonZeroUsize;

use unicode_width::UnicodeWidthStr;

use super::check::Judging;
use super::output;
use crate::check::trace::{Traced, trace};
use crate::model::{Error, Exit, Result};
use crate::report::terminal::{BOLD, DIM, GREEN, RED, paint};
use crate::text::{harmless, shell_word};

/// What was made of a line starts in this column, unless the line is longer.
const MARGIN: usize = 56;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judging: Judging,
    /// Shows the first N runs that were read [default: those that findings point at, or else the longest]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
}

pub fn run(args: Args) -> Result<Exit> {
    let (spec, options) = args.judging.open()?;
    let loaded = args.judging.candidate.load()?;
    let runs = trace(&spec, loaded.candidate(), &options, args.runs.map(usize::from))?;
    if runs.is_empty() {
        let reason = "the program did not build, or the spec's scripts never call `trace`";
        return Err(Error::Usage(format!("there is nothing to show: {reason}")));
    }
    runs.iter().try_for_each(|run| output::styled(&describe(run)))?;
    Ok(Exit::Passed)
}

fn describe(run: &Traced) -> String {
    let mut out = format!("{}\n", paint(BOLD, &format!("Run {}", shell_word(&run.plan))));
    for turn in &run.turns {
        if let Some(typed) = &turn.typed {
            let typed = paint(BOLD, if typed.is_empty() { "⏎" } else { typed });
            out += &format!("{} {typed}\n", paint(DIM, "typed"));
        }
        for (line, meanings) in &turn.lines {
            let line = harmless(line);
            out += &format!("    {} {line}", paint(DIM, "│"));
            if !meanings.is_empty() {
                let gap = " ".repeat(MARGIN.saturating_sub(line.width()));
                out += &format!("{gap} {}", paint(GREEN, &format!("← {}", meanings.join("; "))));
            }
            out.push('\n');
        }
    }
    out.extend(run.findings.iter().map(|finding| format!("{}\n", paint(RED, finding))));
    out + "\n"
}
