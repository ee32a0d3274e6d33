//! `ttygrade handout`: what the student is asked to do.

use std::path::PathBuf;

use super::output;
use crate::model::{Error, Exit, Result};
use crate::spec::Spec;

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
    match &args.starter {
        None => output::plain(&crate::text::harmless(
            &spec.handout().ok_or_else(|| lacks("handout.md"))?,
        ))?,
        Some(folder) => {
            let files = Some(spec.folder("starter"))
                .filter(|files| !files.is_empty())
                .ok_or_else(|| lacks("starter code"))?;
            output::new_files(folder, &files)?;
            output::plain(
                &files
                    .iter()
                    .map(|file| format!("{}\n", folder.join(&file.path).display()))
                    .collect::<String>(),
            )?;
        }
    }
    Ok(Exit::Passed)
}
