//! `ttygrade new`: a spec to start from.

use std::path::PathBuf;

use super::output;
use crate::author::{from_course, start};
use crate::model::{Exit, Result};
use crate::spec::Spec;
use crate::text::{counted, shell_word};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Copies this spec, to reweight or adapt it
    #[arg(long, value_name = "SPEC")]
    from: Option<String>,
    /// The model solution: a source file, a folder or a zip
    #[arg(long, value_name = "PATH", conflicts_with = "from")]
    model: Vec<PathBuf>,
    /// A folder of inputs, NAME.in, each with NAME.out or NAME.ans or else answered by the model
    #[arg(long, value_name = "FOLDER", conflicts_with = "from")]
    cases: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let source = args.from.map(|name| Spec::open(&name, &[])).transpose()?;
    let is_course = !args.model.is_empty() || args.cases.is_some();
    let given = match is_course {
        true => Some(from_course::files(&args.model, args.cases.as_deref())?),
        false => source.as_ref().map(Spec::files),
    };
    let files = start::files(&args.folder, given)?;
    let made = is_course.then(|| Spec::from_files(&args.folder.display().to_string(), &files));
    let made = made.transpose()?;
    output::new_files(&args.folder, &files)?;
    let folder = args.folder.display().to_string();
    // A bare name could be that of a built-in spec.
    let folder =
        shell_word(&if folder.contains('/') { folder } else { format!("./{folder}") }).into_owned();
    if let Some(spec) = made {
        let count = counted(spec.parts().count(), "case");
        let verify = match spec.model() {
            Some(_) => format!("  ttygrade verify {folder}\n"),
            None => String::new(),
        };
        let check = format!("  ttygrade check {folder} SUBMISSION\n");
        let made = format!("Made a spec in {folder}, with {count} in {folder}/tests.");
        return output::done(&format!("{made} Now run:\n{verify}{check}"));
    }
    let next = match source {
        Some(_) => format!("Change {folder}/spec.toml, then run:\n"),
        None => format!(
            "Put your solution in {folder}/solutions/model/ and your rubric in {folder}/spec.toml, then run:\n  ttygrade record {folder} sample\n"
        ),
    };
    output::done(&format!("Made a spec in {folder}.\n{next}  ttygrade verify {folder}\n"))
}
