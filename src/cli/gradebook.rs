//! `ttygrade gradebook`: merges the marks, and writes a class's results again without grading.

use std::path::PathBuf;

use super::class::{self, Decisions};
use crate::class::Class;
use crate::model::{Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade --out` wrote
    #[arg(value_name = "DIR")]
    results: PathBuf,
    #[command(flatten)]
    decisions: Decisions,
}

pub fn run(args: Args) -> Result<Exit> {
    let (folder, register) = class::open_results(&args.results, class::open_folder)?;
    let settings = args.decisions.settings(&folder)?;
    let class = Class::assemble(folder, register, settings, args.decisions.lists()?)?;
    let all_used = class::publish(&class, args.decisions.include_pending)?;
    Ok(if all_used { Exit::Passed } else { Exit::Usage })
}
