//! Brings the stored answers of cases and calls in line with a changed model solution.

use std::ops::Range;

use crate::check::calls::BuiltCalls;
use crate::judge::calls;
use crate::judge::cases::compare;
use crate::judge::cases::{Answer, Judge, Wrong};
use crate::model::{File, Result};
use crate::play::feeder::Feeder;
use crate::spec::cases::{Case, Content, Home, Wanted};
use crate::spec::{MANIFEST, PartId, Spec};

/// The error says why an answer cannot be brought in line.
type Outcome = Result<(), String>;

/// The new answers of all the cases that have been looked at.
#[derive(Default)]
pub struct NewAnswers {
    files: Vec<File>,
    /// Strings of spec.toml, with what replaces each.
    strings: Vec<(Range<usize>, String)>,
}

impl NewAnswers {
    /// Plays a case on the model.
    pub fn add(&mut self, spec: &Spec, feeder: &mut Feeder, case: &Case) -> Result<Outcome> {
        // What is taken from the model cannot be out of date.
        let mut case = case.clone();
        case.writes.retain(|_, wanted| *wanted != Wanted::AsModel);
        if case.output == Wanted::AsModel {
            (case.output, case.checker) = (Wanted::Anything, None);
        }
        if case.exit == Wanted::AsModel {
            case.exit = Wanted::Anything;
        }
        let judge = Judge { spec, model: &|_| Ok(Ok(Default::default())) };
        loop {
            let attempt = judge.attempt(feeder, &case, &Answer::default())?;
            let Some(wrong) = &attempt.wrong else { return Ok(Ok(())) };
            let stored = match wrong {
                Wrong::Output(_) => Some((&mut case.output, Some(&attempt.fed.output))),
                Wrong::File(name, _) => {
                    let mut files = case.writes.iter_mut().zip(&attempt.fed.files);
                    let file = files.find(|((known, _), _)| *known == name);
                    file.map(|((_, wanted), bytes)| (wanted, bytes.as_ref()))
                }
                _ => None,
            };
            let Some((wanted, Some(bytes))) = stored else {
                return Ok(Err(wrong.finding(&attempt.fed).message));
            };
            match std::mem::take(wanted) {
                Wanted::Given(Content { home: Some(Home::File(path)), .. }) => {
                    self.files.push(File::new(path, bytes));
                }
                Wanted::Given(Content { home: Some(Home::Manifest(span)), .. }) => {
                    let text = compare::as_printed(bytes, b"");
                    self.strings.push((span, toml_edit::Value::from(&*text).to_string()));
                }
                _ => return Ok(Err(wrong.finding(&attempt.fed).message)),
            }
        }
    }

    /// Makes a call on the model.
    pub fn add_call(&mut self, spec: &Spec, built: &BuiltCalls, id: PartId) -> Result<Outcome> {
        let made = spec.part(id).1.basis.trial().zip(built.attempt_alone(spec, id)?);
        let Some((trial, attempt)) = made else { return Ok(Ok(())) };
        let told = |wrong| Ok(Err(built.finding(trial, wrong, None).message));
        let outcome = match &attempt.outcome {
            Ok(outcome) => outcome,
            Err(wrong) => return told(wrong),
        };
        let Some(wrong) = calls::verdict(trial, outcome, outcome) else { return Ok(Ok(())) };
        let new = trial.call().and_then(|call| match (&wrong, &call.prints) {
            (calls::Wrong::Value { probe, .. }, _) => {
                call.probes[*probe].home.clone().zip(calls::returned_literal(outcome))
            }
            (
                calls::Wrong::Printed(_),
                Wanted::Given(Content { home: Some(Home::Manifest(span)), .. }),
            ) => Some((span.clone(), compare::as_printed(&outcome.output, b"").into_owned())),
            _ => None,
        });
        let Some((span, text)) = new else { return told(&wrong) };
        self.strings.push((span, toml_edit::Value::from(text).to_string()));
        Ok(Ok(()))
    }

    /// The spec's files that change.
    pub fn files(mut self, spec: &Spec) -> Vec<File> {
        if let Some(mut manifest) = spec.document(MANIFEST).filter(|_| !self.strings.is_empty()) {
            self.strings.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
            for (span, string) in self.strings {
                manifest.text.replace_range(span, &string);
            }
            self.files.push(File::new(MANIFEST, &manifest.text));
        }
        self.files
    }
}
