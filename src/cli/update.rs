//! `ttygrade update`: transcripts and answers, after the model solution has changed.

use super::args::{self, CandidateArgs};
use super::{output, review};
use crate::author::answers::NewAnswers;
use crate::author::update::{Update, update};
use crate::check::Prepared;
use crate::model::{Error, Exit, Result, suggestion};
use crate::play::feeder::Feeder;
use crate::report::terminal::{RED, paint};
use crate::spec::{Basis, Spec};
use crate::text::{counted, decode};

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
        match update(&stage, &spec, name, &document, old)? {
            Update::Current => {}
            Update::Rewritten(text) => {
                review::show_change(&path, &document.text, &text)?;
                changes.push((path, text.into_bytes()));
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
    let has_cases = spec.parts().any(|(.., part)| matches!(part.basis, Basis::Case(_)));
    let mut answers = NewAnswers::default();
    let program = args::program(&spec, &prepared, false)?;
    for (_, criterion, part) in spec.parts().filter(|_| args.names.is_empty()) {
        let Basis::Case(case) = &part.basis else { continue };
        let mut feeder = Feeder::new(&spec, program.clone(), &[], Default::default())?;
        if let Err(reason) = answers.add(&spec, &mut feeder, case)? {
            let told = format!("{}/{} must be changed by hand. {reason}", criterion.id, part.id);
            output::styled(&format!("{}\n", paint(RED, &told)))?;
            exit = Exit::Failed;
        }
    }
    for file in answers.files(&spec) {
        let path = review::path_of(&spec, &file.path)?;
        let before = spec.document(&file.path).map(|old| old.text).unwrap_or_default();
        review::show_change(&path, &before, &decode(&file.bytes))?;
        changes.push((path, file.bytes.to_vec()));
    }
    let count = counted(changes.len(), if has_cases { "file" } else { "transcript" });
    if changes.is_empty() {
        output::plain(match exit {
            Exit::Passed if has_cases => "The answers match the model.\n",
            Exit::Passed => "The transcripts match the model.\n",
            _ => "",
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
