//! What a marker looks at: a student's source, and the evidence for each criterion.

use std::collections::HashMap;
use std::sync::LazyLock;

use minijinja::context;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::Refusal;
use super::mask::Mask;
use crate::class::{Class, Standing, fingerprint};
use crate::model::{File, Result, Source};
use crate::report::html::{Page, listing};

/// Of the files that were not built, such as a README.
const MOST_OTHER_FILES: usize = 12;
const LARGEST_OTHER_FILE: usize = 64 << 10;

/// Names a file in requests. Its path may give the student's name away.
pub fn file_id(path: &str) -> String {
    format!("f{}", &fingerprint(&path)[..10])
}

pub fn source(class: &Class, standing: &Standing, id: &str) -> Result<Source, Refusal> {
    let files = class.files_of(standing)?.files;
    let file = files.into_iter().find(|file| file_id(&file.path) == id);
    Ok(file.ok_or(Refusal::Unknown("file"))?.source())
}

/// HTML for the page, and the id and name of each file in it.
pub fn shown(class: &Class, standing: &Standing, mask: &Mask) -> Result<Value> {
    static FRAGMENT: LazyLock<Page> =
        LazyLock::new(|| Page::new(include_str!("page/work.html"), "", ""));
    let (submission, report) = (class.files_of(standing)?, class.whole_report(standing)?);
    let mut sources = listing::sources(&report, &submission);
    let is_other = |file: &&File| {
        file.bytes.len() <= LARGEST_OTHER_FILE
            && !file.bytes.contains(&0)
            && sources.iter().all(|source| source.path != file.path)
    };
    let others = submission.files.iter().filter(is_other).take(MOST_OTHER_FILES);
    sources.extend(others.map(File::source).collect::<Vec<_>>());
    let ids: Vec<String> = sources.iter().map(|source| file_id(&source.path)).collect();
    for source in &mut sources {
        (source.path, source.text) = (mask.text(&source.path), mask.text(&source.text));
    }
    let report = mask.report(report);
    let anchors: HashMap<_, _> = sources.iter().map(|source| &source.path).zip(&ids).collect();
    let html = FRAGMENT.render(context! {
        listings => Serde(listing::listings(&report, &sources)),
        ids => Serde(&ids),
        anchors => Serde(anchors),
        criteria => Serde(&report.criteria),
        stuck => Serde(standing.stuck_at().and(report.stuck_at())),
    });
    let file = |(source, id): (&Source, &String)| json!({ "id": id, "path": source.path });
    Ok(json!({ "html": html, "files": sources.iter().zip(&ids).map(file).collect::<Value>() }))
}
