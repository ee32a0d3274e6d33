//! `ttygrade check`: one submission.

use std::path::PathBuf;

use super::args::{CandidateArgs, Loaded, PlayArgs, read_answers};
use super::format::Format;
use super::{output, watch};
use crate::check::{Options, Progress, check};
use crate::model::{Exit, Report, Result};
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judging: Judging,
    /// How to print the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Shows the detail of hidden criteria too
    #[arg(long)]
    show_hidden: bool,
    /// Checks again on each save, and shows what changed
    #[arg(long)]
    watch: bool,
}

/// What is judged, and how.
#[derive(clap::Args)]
pub struct Judging {
    #[command(flatten)]
    pub candidate: CandidateArgs,
    #[command(flatten)]
    play: PlayArgs,
    /// Judges only these criteria
    #[arg(long, value_name = "CRITERION", value_delimiter = ',')]
    only: Vec<String>,
    /// A file of `question => answer` lines, for questions that the spec does not know
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Dresses the program's screens in this one of `verify --disguise`'s disguises
    #[arg(long, value_name = "N")]
    disguise: Option<u64>,
}

impl Judging {
    pub fn open(&self) -> Result<(Spec, Options)> {
        let spec = Spec::open(&self.candidate.spec, &self.play.settings)?;
        let options = Options {
            only: self.only.clone(),
            main: self.candidate.main.clone(),
            answers: read_answers(self.answers.as_deref())?,
            disguise: self.disguise,
            replay_spec: Some(self.candidate.spec.clone()),
            replay_target: self.candidate.words(),
            ..self.play.options()
        };
        Ok((spec, options))
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let Judging { candidate, answers, .. } = &args.judging;
    if args.watch {
        // A spec that cannot be opened is told at once.
        args.judging.open()?;
        return watch::watch(candidate, answers.as_deref(), args.format, || check_once(&args));
    }
    let (report, loaded) = check_once(&args)?;
    args.format.print(&report, &loaded, &candidate.paths)?;
    Ok(report.exit())
}

fn check_once(args: &Args) -> Result<(Report, Loaded)> {
    let (spec, options) = args.judging.open()?;
    let loaded =
        args.judging.candidate.load().inspect_err(|error| args.format.print_refusal(error))?;
    let spinner = output::progress(None);
    let report = check(&spec, loaded.candidate(), &options, &|progress| match progress {
        Progress::Building => spinner.set_message("Building"),
        Progress::Playing { runs } => {
            spinner.set_message(format!("Playing: {}", crate::text::counted(runs as usize, "run")))
        }
    });
    drop(spinner);
    let report = report.inspect_err(|error| args.format.print_refusal(error))?;
    Ok((if args.show_hidden { report } else { report.for_student() }, loaded))
}
