//! `ttygrade replay`: one run, as the screen looked.

use std::sync::Arc;

use super::args::{self, CandidateArgs};
use super::output;
use crate::check::Prepared;
use crate::model::{Exit, Result, Turn};
use crate::play::disguise::Disguise;
use crate::play::plan::{self, Plan};
use crate::play::screen;
use crate::play::stage::{Run, Stage};
use crate::report::terminal::{self, DIM, RED, paint};
use crate::run::{Ending, Stop};
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    candidate: CandidateArgs,
    /// The run, as a report gives it: what is typed, word by word, as in '2 d r*3 q'
    #[arg(
        long,
        value_name = "WORDS",
        allow_hyphen_values = true,
        required_unless_present = "name"
    )]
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
    output::styled(&format!("{}\n", last_word(&run, plan.inputs.len() - run.inputs())))?;
    Ok(if run.mishap().is_some() { Exit::Failed } else { Exit::Passed })
}

fn replay_lines(stage: &Arc<Stage>, plan: &Plan) -> Result<Run> {
    let mut shown = Ok(());
    let run = stage.follow(plan, |input, run| {
        let printed = if run.mishap().is_some() {
            screen::excerpt(run.screen())
        } else {
            run.screen().to_owned()
        };
        let turn = Turn { number: run.inputs(), typed: input.map(plan::shown), printed };
        if shown.is_ok() {
            shown = output::styled(&terminal::screen(&[turn]));
        }
    })?;
    shown?;
    let line_break =
        if run.screen().is_empty() || run.screen().ends_with('\n') { "" } else { "\n" };
    output::plain(line_break)?;
    Ok(run)
}

fn last_word(run: &Run, unread: usize) -> String {
    match (run.mishap(), run.stop()) {
        (Some(mishap), _) => paint(RED, &format!("── {mishap}")),
        (None, Stop::Ended(_)) if unread > 0 => {
            paint(RED, &format!("── {}", crate::play::diagnosis::OutOfStep::EndedEarly { unread }))
        }
        (None, Stop::Ended(Ending::Exited(code))) => {
            paint(DIM, &format!("── The program ended, with exit code {code}."))
        }
        (None, _) => paint(DIM, "── The replay stops here, with the program waiting for input."),
    }
}
