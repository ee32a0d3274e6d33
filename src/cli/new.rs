//! `ttygrade new`: a spec to start from.

use std::path::PathBuf;

use super::output;
use crate::author::start;
use crate::model::{Exit, Result};
use crate::spec::Spec;
use crate::text::shell_word;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Copies this spec, to reweight or adapt it
    #[arg(long, value_name = "SPEC")]
    from: Option<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let source = args.from.map(|name| Spec::open(&name, &[])).transpose()?;
    output::new_files(&args.folder, &start::files(&args.folder, source.as_ref())?)?;
    let folder = args.folder.display().to_string();
    // A bare name could be that of a built-in spec.
    let folder =
        shell_word(&if folder.contains('/') { folder } else { format!("./{folder}") }).into_owned();
    let next = match source {
        Some(_) => format!("Change {folder}/spec.toml, then run:\n"),
        None => format!(
            "Put your solution in {folder}/solutions/model/ and your rubric in {folder}/spec.toml, then run:\n  ttygrade record {folder} sample\n"
        ),
    };
    output::plain(&format!("Made a spec in {folder}.\n{next}  ttygrade verify {folder}\n"))?;
    Ok(Exit::Passed)
}
