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
use crate::spec::transcript::{Ends, Transcript, split_settings};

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
    let plan = Plan { launch: old.launch.clone(), inputs: old.inputs.clone() };
    let new = match Recording::make(stage, plan, &old.writes.keys().cloned().collect::<Vec<_>>())? {
        Err(reason) => return Ok(Update::Impossible(reason)),
        Ok(new) if new.exit.is_none() && old.ends == Ends::Exit => {
            return Ok(Update::Impossible(OutOfStep::StillAsking.to_string()));
        }
        Ok(new) => new,
    };
    let screens: Vec<_> = old
        .screens
        .iter()
        .zip(&new.screens)
        .map(|(old, screen)| carry::rewrite(old, screen))
        .collect();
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
    for ((name, expected), text) in old.writes.iter().zip(new.files.values()) {
        if !transcript::matches(expected, text) {
            settings["writes"][name] = toml_edit::value(carry::rewrite(expected, text).join("\n"));
        }
    }
    Ok(Update::Rewritten(write::transcript(&settings.to_string(), &body)))
}
