//! `ttygrade update`: transcripts and answers, after the model solution has changed.

use super::args::{self, CandidateArgs};
use super::{output, review};
use crate::author::answers::NewAnswers;
use crate::author::update::{Update, update};
use crate::check::{Options, Prepared};
use crate::model::{Error, Exit, Result};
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
        let known: Vec<&str> = spec.transcripts.keys().map(String::as_str).collect();
        return Err(Error::unknown("there is no transcript named", unknown, &known));
    }
    let loaded = args.candidate.load_or_model(&spec)?;
    let options = Options { main: args.candidate.main.clone(), ..Options::default() };
    let (mut changes, mut answers, mut obstacles) = (Vec::new(), NewAnswers::default(), Vec::new());
    let programs = Prepared::all(&spec, loaded.candidate(), &options)?;
    for (index, prepared) in programs.iter().enumerate() {
        // A transcript that no criterion names is of the first program.
        let is_its = |name: &String| {
            let user = spec.criteria.iter().find(|it| it.transcripts().any(|used| used == name));
            user.map_or(index == 0, |criterion| criterion.judges(prepared.name))
                && (args.names.is_empty() || args.names.contains(name))
        };
        let own: Vec<_> = spec.transcripts.iter().filter(|(name, _)| is_its(name)).collect();
        let stage = (!own.is_empty()).then(|| args::stage(&spec, prepared, false)).transpose()?;
        for ((name, old), stage) in own.into_iter().zip(stage.iter().cycle()) {
            let path = review::transcript_path(&spec, name)?;
            let Some(document) = spec.document(&format!("transcripts/{name}.txt")) else {
                continue;
            };
            match update(stage, &spec, name, &document, old)? {
                Update::Current => {}
                Update::Rewritten(text) => {
                    review::show_change(&path, &document.text, &text)?;
                    changes.push((path, text.into_bytes()));
                }
                Update::Impossible(reason) => {
                    obstacles.push(format!("{name} must be recorded again. {reason}"))
                }
            }
        }
        let parts = spec.parts().filter(|(.., part)| part.program.as_deref() == prepared.name);
        for (id, criterion, part) in parts.filter(|_| args.names.is_empty()) {
            let outcome = match &part.basis {
                Basis::Case(case) => {
                    let program = args::program(&spec, prepared, false)?;
                    let mut feeder = Feeder::new(&spec, program, &[], Default::default())?;
                    answers.add(&spec, &mut feeder, case)?
                }
                _ => answers.add_call(&spec, &prepared.calls, id)?,
            };
            let told =
                |reason| format!("{}/{} must be changed by hand. {reason}", criterion.id, part.id);
            obstacles.extend(outcome.err().map(told));
        }
    }
    obstacles.iter().try_for_each(|told| output::styled(&format!("{}\n", paint(RED, told))))?;
    let mut exit = if obstacles.is_empty() { Exit::Passed } else { Exit::Failed };
    let has_cases =
        spec.parts().any(|(.., part)| matches!(part.basis, Basis::Case(_) | Basis::Trial(_)));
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
