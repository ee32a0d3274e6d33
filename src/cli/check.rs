//! `ttygrade check`: one submission.

use std::path::PathBuf;

use super::args::{CandidateArgs, PlayArgs, read_answers};
use super::format::Format;
use super::output;
use crate::check::{Options, Progress, check};
use crate::error::{Exit, Result};
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    candidate: CandidateArgs,
    #[command(flatten)]
    play: PlayArgs,
    /// How to print the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Judges only these criteria
    #[arg(long, value_name = "CRITERION", value_delimiter = ',')]
    only: Vec<String>,
    /// A file of `question => answer` lines, for questions that the spec does not know
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Shows the detail of hidden criteria too
    #[arg(long)]
    show_hidden: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = Spec::open(&args.candidate.spec, &args.play.settings)?;
    let options = Options {
        only: args.only,
        main: args.candidate.main.clone(),
        answers: args.answers.as_deref().map(read_answers).transpose()?.unwrap_or_default(),
        replay_spec: Some(args.candidate.spec.clone()),
        replay_target: args.candidate.words(),
        ..args.play.options()
    };
    let loaded = args.candidate.load().inspect_err(|error| args.format.print_refusal(error))?;
    let spinner = output::progress(None);
    let report = check(&spec, loaded.candidate(), &options, &|progress| match progress {
        Progress::Building => spinner.set_message("Building"),
        Progress::Playing { runs } => {
            spinner.set_message(format!("Playing: {}", crate::text::counted(runs as usize, "run")))
        }
    });
    drop(spinner);
    let report = report.inspect_err(|error| args.format.print_refusal(error))?;
    let report = if args.show_hidden { report } else { report.for_student() };
    args.format.print(&report, &loaded, &args.candidate.paths)?;
    Ok(report.exit())
}
