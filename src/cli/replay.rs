//! `ttygrade replay`: one run, as the screen looked.

use std::sync::Arc;

use super::args::{self, CandidateArgs};
use super::output;
use super::output::say;
use crate::check::Prepared;
use crate::model::{Exit, Result, Turn};
use crate::play::diagnosis::OutOfStep;
use crate::play::disguise::Disguise;
use crate::play::plan::{self, Plan};
use crate::play::screen;
use crate::play::stage::{Run, Stage};
use crate::report::terminal::{self, DIM, RED};
use crate::run::{Ending, Stop};
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    candidate: CandidateArgs,
    /// The run, as a report gives it: what is typed, word by word, as in '2 d r*3 q'
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    #[arg(required_unless_present = "name")]
    run: Option<Plan>,
    #[command(flatten)]
    case: super::replay_case::Args,
    /// Plays the build with sanitizers
    #[arg(long)]
    sanitized: bool,
    /// Dresses the program's screens in this one of `verify --disguise`'s disguises
    #[arg(long, value_name = "N")]
    disguise: Option<u64>,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = Spec::open(&args.candidate.spec, &[])?;
    let Some(plan) = &args.run else {
        return super::replay_case::run(&spec, &args.candidate, &args.case, args.sanitized);
    };
    let loaded = args.candidate.load()?;
    let prepared = Prepared::new(&spec, loaded.candidate(), args.candidate.main.as_deref())?;
    let disguise = args.disguise.map(|number| Disguise::of(&spec, number)).transpose()?;
    let program = args::program(&spec, &prepared, args.sanitized)?;
    let stage = Stage::disguised(&spec, program, prepared.sources(), Default::default(), disguise)?;
    let run = match plan.launch.screen {
        Some(_) => super::full_screen::replay(&stage, plan)?,
        None => replay_lines(&stage, plan)?,
    };
    say_how_it_ended(&run, plan.inputs.len() - run.inputs())?;
    Ok(if run.mishap().is_some() { Exit::Failed } else { Exit::Passed })
}

fn replay_lines(stage: &Arc<Stage>, plan: &Plan) -> Result<Run> {
    let mut shown = Ok(());
    let run = stage.follow(plan, |input, run| {
        let printed = run.mishap().map_or(run.screen().into(), |_| screen::excerpt(run.screen()));
        let turn = Turn { number: run.inputs(), typed: input.map(plan::shown), printed };
        if shown.is_ok() {
            shown = output::styled(&terminal::screen(&[turn]));
        }
    })?;
    shown?;
    super::by_hand::end_line(&run).map(|()| run)
}

fn say_how_it_ended(run: &Run, unread: usize) -> Result<()> {
    match (run.mishap(), run.stop()) {
        (Some(mishap), _) => say(RED, &mishap.to_string()),
        (_, Stop::Ended(_)) if unread > 0 => {
            say(RED, &OutOfStep::EndedEarly { unread }.to_string())
        }
        (_, Stop::Ended(Ending::Exited(code))) => say(DIM, &terminal::ended_with(*code)),
        _ => say(DIM, "The replay stops here, with the program waiting for input."),
    }
}
