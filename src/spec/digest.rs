//! Digests that change when a verdict could, and not when a file is saved another way.

use std::collections::BTreeMap;

use super::cases::is_text;
use super::files::{Files, STORED_ANSWERS, is_unit_test};
use super::parameters::Value;
use super::rubric::{Basis, Criterion};

const LENGTH: usize = 32;

#[derive(Clone, Default)]
struct Digest(blake3::Hasher);

impl Digest {
    fn add(&mut self, text: &str) {
        self.0.update(&(text.len() as u64).to_le_bytes()).update(text.as_bytes());
    }

    fn add_files(&mut self, files: &Files, wanted: impl Fn(&str) -> bool) {
        for (path, bytes) in files.contents.iter().filter(|(path, _)| wanted(path)) {
            self.add(path);
            if path.starts_with("supplied/") || !is_text(bytes) {
                self.add(&blake3::hash(bytes).to_hex());
            } else {
                self.add(&crate::text::decode(bytes));
            }
        }
    }

    fn finish(&self) -> String {
        self.0.finalize().to_hex().chars().take(LENGTH).collect()
    }
}

/// Gives each criterion its digest, and returns that of the whole spec.
pub fn assign(
    criteria: &mut [Criterion],
    manifest: &toml::Table,
    files: &Files,
    parameters: &BTreeMap<String, Value>,
    model: Option<&str>,
) -> String {
    let mut settings = Digest::default();
    for (name, value) in parameters {
        settings.add(&format!("{name}={value}"));
    }
    let mut scripts = settings.clone();
    // A script may play any transcript.
    scripts.add_files(files, |path| {
        (path.ends_with(".lua") && !is_unit_test(path)) || path.starts_with("transcripts/")
    });
    for shared in ["match", "patterns", "screen"].into_iter().filter_map(|key| manifest.get(key)) {
        scripts.add(&shared.to_string());
    }
    let scripts = scripts.finish();

    let written = manifest.get("criteria").and_then(toml::Value::as_array).into_iter().flatten();
    for (criterion, written) in criteria.iter_mut().zip(written.filter_map(toml::Value::as_table)) {
        let mut digest = Digest::default();
        for (key, value) in
            written.iter().filter(|(key, _)| !["title", "hint", "hidden"].contains(&key.as_str()))
        {
            digest.add(&format!("{key}={value}"));
        }
        // A manual criterion's script only gathers notes.
        if !criterion.manual && criterion.scripts().next().is_some() {
            digest.add(&scripts);
        }
        for name in criterion.transcripts() {
            digest.add_files(files, |path| path == format!("transcripts/{name}.txt"));
            for shared in
                ["match", "patterns", "screen"].into_iter().filter_map(|key| manifest.get(key))
            {
                digest.add(&shared.to_string());
            }
        }
        // Transcripts with free wording are settled together, with the help of these keys.
        if manifest.contains_key("actions") && criterion.transcripts().next().is_some() {
            digest.add_files(files, |path| path.starts_with("transcripts/"));
            for shared in ["actions", "answers"].into_iter().filter_map(|key| manifest.get(key)) {
                digest.add(&shared.to_string());
            }
        }
        if criterion.parts.iter().any(|part| part.basis.is_piped()) {
            digest.add_files(files, |path| criterion.files.contains(path));
            for case in criterion.parts.iter().filter_map(|part| part.basis.case()) {
                digest.add(&format!("{} {:?}", case.key(), case.matching));
            }
            if criterion.needs_model() {
                let folder = format!("solutions/{}/", model.unwrap_or_default());
                digest.add_files(files, |path| path.starts_with(&folder) || path == STORED_ANSWERS);
            }
            settings.add(&digest.finish());
        }
        for program in criterion.parts.iter().filter_map(|part| part.program.as_ref()) {
            digest.add(program);
        }
        let has_trials = criterion.trials().next().is_some();
        if has_trials
            || criterion.parts.iter().any(|part| matches!(part.basis, Basis::Formatted(_)))
        {
            // The solutions give values and signatures.
            let gives_values = |path: &str| {
                path.starts_with("solutions/")
                    || path.starts_with("starter/")
                    || path == STORED_ANSWERS
            };
            digest.add_files(files, |path| {
                criterion.files.contains(path) || (has_trials && gives_values(path))
            });
            manifest.get("match").into_iter().for_each(|shared| digest.add(&shared.to_string()));
            settings.add(&digest.finish());
        }
        criterion.digest = digest.finish();
    }

    settings.add(&manifest.to_string());
    settings.add(&scripts);
    settings
        .add_files(files, |path| path.starts_with("transcripts/") || path.starts_with("supplied/"));
    settings.finish()
}
