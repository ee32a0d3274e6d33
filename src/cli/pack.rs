//! `ttygrade pack`: a spec's copy for students.

use std::path::PathBuf;

use super::output;
use crate::author::pack;
use crate::model::{Error, Exit, Result};
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in spec's name, or a spec's folder
    spec: String,
    /// The folder to make
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Packs a script that hidden and open criteria share
    #[arg(long)]
    share_scripts: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = Spec::open(&args.spec, &[])?;
    let files = pack::files(&spec, args.share_scripts)?;
    // What is there already could be the very thing that is now hidden.
    if args.out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::Usage(format!(
            "{} is not empty, so nothing was written",
            args.out.display()
        )));
    }
    output::new_files(&args.out, &files)?;
    let mut paths: Vec<String> = files.iter().map(|file| format!("  {}\n", file.path)).collect();
    paths.sort();
    let hidden: Vec<&str> = spec
        .criteria
        .iter()
        .filter(|criterion| criterion.hidden)
        .map(|criterion| criterion.id.as_str())
        .collect();
    let left_out = if hidden.is_empty() {
        "No criterion is hidden.".to_owned()
    } else {
        format!("Left out, as hidden: {}.", hidden.join(", "))
    };
    output::plain(&format!(
        "Students may have {}:\n{}{left_out}\n",
        args.out.display(),
        paths.concat()
    ))?;
    Ok(Exit::Passed)
}
