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
    let out = args.out.display();
    // What is there already could be the very thing that is now hidden.
    if args.out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::Usage(format!("{out} is not empty, so nothing was written")));
    }
    output::new_files(&args.out, &files)?;
    let mut paths: Vec<String> = files.iter().map(|file| format!("  {}\n", file.path)).collect();
    paths.sort();
    let hidden: Vec<&str> = spec.criteria.iter().filter(|it| it.hidden).map(|it| &*it.id).collect();
    let left_out = match hidden[..] {
        [] => "No criterion is hidden.".to_owned(),
        _ => format!("Left out, as hidden: {}.", hidden.join(", ")),
    };
    output::done(&format!("Students may have {out}:\n{}{left_out}\n", paths.concat()))
}
