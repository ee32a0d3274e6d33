//! `ttygrade handout`: what the student is asked to do.

use std::path::PathBuf;

use super::output;
use crate::model::{Error, Exit, Result};
use crate::spec::Spec;
use crate::text::harmless;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in spec's name, or a spec's folder
    spec: String,
    /// Writes the starter code into this folder instead
    #[arg(long, value_name = "DIR")]
    starter: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = Spec::open(&args.spec, &[])?;
    let lacks = |what: &str| Error::Usage(format!("{} has no {what}", args.spec));
    let Some(folder) = &args.starter else {
        return output::done(&harmless(&spec.handout().ok_or_else(|| lacks("handout.md"))?));
    };
    let files = spec.folder("starter");
    if files.is_empty() {
        return Err(lacks("starter code"));
    }
    output::new_files(folder, &files)?;
    let paths = files.iter().map(|file| format!("{}\n", folder.join(&file.path).display()));
    output::done(&paths.collect::<String>())
}
