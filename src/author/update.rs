//! Brings a stored transcript in line with a changed model solution.

use std::sync::Arc;

use super::recording::Recording;
use super::start::parse_manifest;
use super::{carry, write};
use crate::judge::transcript;
use crate::model::{Document, Result};
use crate::play::diagnosis::OutOfStep;
use crate::play::plan::Plan;
use crate::play::stage::Stage;
use crate::spec::Spec;
use crate::spec::transcript::{Ends, Stored, Transcript, split_settings};

pub enum Update {
    Current,
    Rewritten(String),
    /// The stored input no longer fits the program, for this reason.
    Impossible(String),
}

pub fn update(
    stage: &Arc<Stage>,
    spec: &Spec,
    name: &str,
    document: &Document,
    old: &Transcript,
) -> Result<Update> {
    let attempt = transcript::play_one(stage, spec, name, &Default::default())?;
    match attempt.and_then(transcript::Attempt::complaint) {
        None => return Ok(Update::Current),
        // Which values matter is its author's choice.
        Some(finding) if old.steps.is_some() => return Ok(Update::Impossible(finding.message)),
        Some(_) => {}
    }
    if let Some(frames) = &old.frames {
        return super::screen::update(stage, document, old, frames);
    }
    let plan = Plan { launch: old.launch.clone(), inputs: old.inputs.clone() };
    let names: Vec<_> = old.writes.keys().chain(old.binary_writes.keys()).cloned().collect();
    let new = match Recording::make(stage, plan, &names)? {
        Err(reason) => return Ok(Update::Impossible(reason)),
        Ok(new) if new.exit.is_none() && old.ends == Ends::Exit => {
            return Ok(Update::Impossible(OutOfStep::StillAsking.to_string()));
        }
        Ok(new) => new,
    };
    let screens = old.screens.iter().zip(&new.screens);
    let screens: Vec<_> = screens.map(|(old, screen)| carry::rewrite(old, screen)).collect();
    let body = write::body(&screens, &old.inputs);

    let (fenced, _) = split_settings(document)?;
    if fenced.is_empty() {
        return Ok(Update::Rewritten(body));
    }
    let mut settings = parse_manifest(&document.text[fenced])?;
    if let Some(code) = new.exit {
        if old.exit.is_some_and(|wanted| wanted != code) {
            settings["exit"] = toml_edit::value(i64::from(code));
        }
        if old.ends == Ends::Waiting {
            settings.remove("ends");
        }
    }
    for (name, text) in &new.files {
        let lines = match old.writes.get(name) {
            Some(expected) if transcript::matches(expected, text) => continue,
            Some(expected) => carry::rewrite(expected, text),
            None => write::literal_lines(text),
        };
        settings["writes"][name] = toml_edit::value(lines.join("\n"));
    }
    for (name, bytes) in &new.binary {
        if let Stored::Binary { base64 } = Stored::of(bytes) {
            settings["writes"][name] =
                toml_edit::value(toml_edit::InlineTable::from_iter([("base64", base64)]));
        }
    }
    Ok(Update::Rewritten(write::transcript(&settings.to_string(), &body)))
}
