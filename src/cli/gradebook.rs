//! `ttygrade gradebook`: merges the marks, and writes a class's results again without grading.

use std::path::PathBuf;

use super::class::{self, Decisions};
use crate::class::{Class, Folder, Register};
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
    let no_class = || class::no_class(&args.results);
    if !Folder::holds_results(&args.results) {
        return Err(no_class());
    }
    let lists = args.decisions.lists()?;
    let folder = class::open_folder(&args.results)?;
    let (register, settings) = (Register::load(&folder)?, args.decisions.settings(&folder)?);
    if register.submitters.is_empty() {
        return Err(no_class());
    }
    let class = Class::assemble(folder, register, settings, lists)?;
    let all_used = class::publish(&class, args.decisions.include_pending)?;
    Ok(if all_used { Exit::Passed } else { Exit::Usage })
}
