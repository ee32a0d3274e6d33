//! The copy of a spec that students may have.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::model::{Error, File, Result};
use crate::spec::{Criterion, MANIFEST, Spec};

/// The spec without its hidden criteria, what only they use, its solutions and its faults.
pub fn files(spec: &Spec, share_scripts: bool) -> Result<Vec<File>> {
    let (hidden, open): (Vec<&Criterion>, Vec<&Criterion>) =
        spec.criteria.iter().partition(|criterion| criterion.hidden);
    if open.is_empty() {
        let why = "every criterion is hidden, so there is nothing to give students";
        return Err(Error::Usage(why.to_owned()));
    }
    let scripts = reachable_scripts(spec, open.iter().flat_map(|criterion| criterion.scripts()));
    // A checker that open cases use too gives no hidden case away.
    let shares = |it: &&Criterion| it.playing_scripts().any(|script| scripts.contains(script));
    let shared: Vec<&Criterion> = hidden.iter().copied().filter(shares).collect();
    if let Some(criterion) = shared.first().filter(|_| !share_scripts) {
        return Err(Error::Usage(format!(
            "the hidden criterion `{}` is judged by a script that open criteria need too; give it a script of its own, or pass --share-scripts to let students read that one",
            criterion.id
        )));
    }
    let named: BTreeSet<&str> = open.iter().flat_map(|criterion| criterion.transcripts()).collect();
    let is_needed = |name: &&String| named.contains(&name[..]) || is_quoted(spec, &scripts, name);
    let transcripts = spec.transcripts.keys().filter(is_needed);
    let transcripts: BTreeSet<String> =
        transcripts.map(|name| format!("transcripts/{name}.txt")).collect();

    let is_public = |path: &str| {
        scripts.contains(path)
            || transcripts.contains(path)
            || open.iter().any(|criterion| criterion.files.contains(path))
            || path == "handout.md"
            || path.starts_with("starter/")
            || path.starts_with("supplied/")
    };
    let mut files: Vec<File> =
        spec.files().into_iter().filter(|file| is_public(&file.path)).collect();
    files.push(File::new(MANIFEST, manifest(spec, &hidden, &shared, &transcripts)?.to_string()));
    files.extend(crate::check::piped::stored_answers(spec, |criterion| !criterion.hidden)?);
    Ok(files)
}

/// Whether one of the scripts has this name as a string, as it must to load a module or a transcript.
fn is_quoted(spec: &Spec, scripts: &BTreeSet<&str>, name: &str) -> bool {
    let mut texts = scripts.iter().filter_map(|script| spec.document(script));
    texts.any(|script| {
        ['"', '\''].iter().any(|mark| script.text.contains(&format!("{mark}{name}{mark}")))
    })
}

fn reachable_scripts<'a>(
    spec: &'a Spec,
    roots: impl Iterator<Item = &'a str>,
) -> BTreeSet<&'a str> {
    let mut reached: BTreeSet<&str> = roots.collect();
    let requires = |reached: &BTreeSet<&str>, path: &str| {
        let module = regex::escape(path.trim_end_matches(".lua")).replace('/', "[./]");
        let call = regex::Regex::new(&format!(r#"require\s*\(?\s*["']{module}["']"#));
        let mut scripts = reached.iter().filter_map(|script| spec.document(script));
        call.is_ok_and(|call| scripts.any(|script| call.is_match(&script.text)))
    };
    while let Some(next) =
        spec.scripts.keys().find(|path| !reached.contains(&path[..]) && requires(&reached, path))
    {
        reached.insert(next);
    }
    reached
}

/// Written anew from its values, since a comment could tell what a hidden criterion does.
fn manifest(
    spec: &Spec,
    hidden: &[&Criterion],
    shared: &[&Criterion],
    transcripts: &BTreeSet<String>,
) -> Result<Table> {
    let written = spec.document(MANIFEST).map(|file| file.toml(0..file.text.len()));
    let mut manifest: Table = written.transpose()?.unwrap_or_default();
    let is_hidden = |id: Option<&Value>| {
        hidden.iter().any(|criterion| id.and_then(Value::as_str) == Some(&criterion.id))
    };
    manifest.remove("verify");
    if let Some(Value::Array(criteria)) = manifest.get_mut("criteria") {
        criteria.retain(|criterion| !is_hidden(criterion.get("id")));
    }
    if let Some(Value::Array(rows)) = manifest.get_mut("rows") {
        // A row's band would be wrong without all of its criteria.
        let names_hidden = |list: Option<&Value>| {
            list.and_then(Value::as_array)
                .is_some_and(|ids| ids.iter().any(|id| is_hidden(Some(id))))
        };
        let bands =
            |row: &Value| row.get("bands").and_then(Value::as_array).cloned().unwrap_or_default();
        rows.retain(|row| {
            !names_hidden(row.get("criteria"))
                && !bands(row).iter().any(|band| names_hidden(band.get("needs")))
        });
    }
    if let Some(Value::Table(patterns)) = manifest.get_mut("patterns") {
        let documents = transcripts.iter().filter_map(|path| spec.document(path));
        let texts: Vec<String> = documents.map(|file| file.text.replace(' ', "")).collect();
        patterns.retain(|name, _| {
            texts.iter().any(|text| text.contains(&format!("{{{{{}", name.replace(' ', ""))))
        });
    }
    if !shared.is_empty()
        && let Value::Table(scoring) =
            manifest.entry("scoring").or_insert_with(|| Table::new().into())
    {
        let ignored =
            spec.scoring.ignore.iter().chain(shared.iter().map(|criterion| &criterion.id));
        scoring.insert("ignore".to_owned(), ignored.cloned().collect::<Vec<_>>().into());
    }
    Ok(manifest)
}
