//! Brings the stored answers of cases in line with a changed model solution.

use std::ops::Range;

use crate::judge::cases::compare;
use crate::judge::cases::{Answer, Judge, Wrong};
use crate::model::{File, Result};
use crate::play::feeder::Feeder;
use crate::spec::cases::{Case, Content, Home, Wanted};
use crate::spec::{MANIFEST, Spec};

/// The new answers of all the cases that have been looked at.
#[derive(Default)]
pub struct NewAnswers {
    files: Vec<File>,
    /// Strings of spec.toml, with what replaces each.
    strings: Vec<(Range<usize>, String)>,
}

impl NewAnswers {
    /// Plays a case on the model. The inner error says why it cannot be brought in line.
    pub fn add(
        &mut self,
        spec: &Spec,
        feeder: &mut Feeder,
        case: &Case,
    ) -> Result<Result<(), String>> {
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
                    self.files.push(File { path, bytes: bytes[..].into() });
                }
                Wanted::Given(Content { home: Some(Home::Manifest(span)), .. }) => {
                    let text = compare::as_printed(bytes, b"");
                    self.strings.push((span, toml_edit::Value::from(&*text).to_string()));
                }
                _ => return Ok(Err(wrong.finding(&attempt.fed).message)),
            }
        }
    }

    /// The spec's files that change.
    pub fn files(mut self, spec: &Spec) -> Vec<File> {
        if let Some(mut manifest) = spec.document(MANIFEST).filter(|_| !self.strings.is_empty()) {
            self.strings.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
            for (span, string) in self.strings {
                manifest.text.replace_range(span, &string);
            }
            self.files.push(super::text_file(MANIFEST, &manifest.text));
        }
        self.files
    }
}
