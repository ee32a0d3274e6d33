//! `ttygrade play`: a submission, played by hand.

use super::args::{self, CandidateArgs};
use super::console::Console;
use super::output::say;
use super::{by_hand, full_screen, output};
use crate::author::screen;
use crate::check::{DEFAULT_SEED, Prepared};
use crate::model::{Exit, Launch, Result};
use crate::report::terminal::{DIM, RED, ended_with};
use crate::run::{self, Ending, Stop};
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    candidate: CandidateArgs,
    /// Decides the clock and all chance; one seed gives one game
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Plays the build with sanitizers
    #[arg(long)]
    sanitized: bool,
    /// Gives the program a whole screen and real time, as a full-screen spec or program gets unasked
    #[arg(long)]
    screen: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = Spec::open(&args.candidate.spec, &[])?;
    let loaded = args.candidate.load()?;
    let spinner = output::progress(None).with_message("Building");
    let prepared = Prepared::new(&spec, loaded.candidate(), args.candidate.main.as_deref())?;
    let stage = args::stage(&spec, &prepared, args.sanitized)?;
    drop(spinner);
    for gap in run::gaps() {
        say(DIM, &gap.message)?;
    }
    let by_line = Launch { seed: args.seed, ..Launch::default() };
    let on_screen = Launch { screen: Some(spec.screen.size()), ..by_line.clone() };
    let has_console = Console::is_there();
    let is_full_screen = args.screen
        || spec.is_full_screen
        || (has_console && full_screen::takes_over(&stage.start(on_screen.clone())?));
    let run = if !is_full_screen {
        say(DIM, "Ctrl-D stops the program.")?;
        let mut run = stage.start(by_line)?;
        by_hand::play(&mut run, |_, _| {})?;
        run
    } else if has_console {
        let mut run = stage.start(on_screen)?;
        full_screen::play(&mut run)?;
        run
    } else {
        full_screen::replay(&stage, &screen::plan(on_screen, full_screen::read_steps_from(None)?))?
    };
    match (run.mishap(), run.stop()) {
        (Some(mishap), _) => say(RED, &mishap.to_string())?,
        (None, Stop::Ended(Ending::Exited(code))) => say(DIM, &ended_with(*code))?,
        (None, _) => say(DIM, "Stopped, with the program waiting for input.")?,
    }
    Ok(if run.mishap().is_some() { Exit::Failed } else { Exit::Passed })
}
