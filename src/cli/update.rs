//! `ttygrade update`: transcripts, after the model solution has changed.

use super::args::{self, CandidateArgs};
use super::{output, review};
use crate::author::update::{Update, update};
use crate::check::Prepared;
use crate::model::{Error, Exit, Result, suggestion};
use crate::report::terminal::{RED, paint};
use crate::spec::Spec;
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    candidate: CandidateArgs,
    /// Updates only this transcript
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    /// Writes the changes without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = Spec::open(&args.candidate.spec, &[])?;
    if let Some(unknown) = args.names.iter().find(|name| !spec.transcripts.contains_key(*name)) {
        let known = spec.transcripts.keys().map(String::as_str);
        return Err(Error::Usage(format!(
            "there is no transcript named `{unknown}`; {}",
            suggestion(unknown, known)
        )));
    }
    let loaded = args.candidate.load_or_model(&spec)?;
    let prepared = Prepared::new(&spec, loaded.candidate(), args.candidate.main.as_deref())?;
    let stage = args::stage(&spec, &prepared, false)?;
    let (mut changes, mut exit) = (Vec::new(), Exit::Passed);
    for (name, old) in spec
        .transcripts
        .iter()
        .filter(|(name, _)| args.names.is_empty() || args.names.contains(name))
    {
        let path = review::transcript_path(&spec, name)?;
        let Some(document) = spec.document(&format!("transcripts/{name}.txt")) else { continue };
        match update(&stage, name, &document, old)? {
            Update::Current => {}
            Update::Rewritten(text) => {
                review::show_change(&path, &document.text, &text)?;
                changes.push((path, text));
            }
            Update::Impossible(reason) => {
                output::styled(&format!(
                    "{}\n",
                    paint(RED, &format!("{name} must be recorded again. {reason}"))
                ))?;
                exit = Exit::Failed;
            }
        }
    }
    let count = counted(changes.len(), "transcript");
    if changes.is_empty() {
        output::plain(if exit == Exit::Passed {
            "The transcripts match the model.\n"
        } else {
            ""
        })?;
    } else if args.yes || review::agrees(&format!("Rewrite {count}?"))? {
        changes.iter().try_for_each(|(path, text)| review::save(path, text))?;
        output::plain(&format!("Rewrote {count}.\n"))?;
    } else {
        output::plain("Nothing was written. Pass --yes to write these changes.\n")?;
        exit = Exit::Failed;
    }
    Ok(exit)
}
