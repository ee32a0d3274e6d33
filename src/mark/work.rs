//! What a marker looks at: a student's source, and the evidence for each criterion.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::Refusal;
use super::mask::Mask;
use crate::class::{Class, Standing, fingerprint};
use crate::model::{File, Result, Source};
use crate::report::html::{Page, listing};
use crate::text::decode;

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
    let File { path, bytes } = file.ok_or(Refusal::Unknown("file"))?;
    Ok(Source { path, text: decode(&bytes) })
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
    let others: Vec<&File> =
        submission.files.iter().filter(is_other).take(MOST_OTHER_FILES).collect();
    sources.extend(
        others.iter().map(|file| Source { path: file.path.clone(), text: decode(&file.bytes) }),
    );

    let ids: Vec<String> = sources.iter().map(|source| file_id(&source.path)).collect();
    for source in &mut sources {
        (source.path, source.text) = (mask.text(&source.path), mask.text(&source.text));
    }
    let report = mask.report(report);
    let anchors: HashMap<_, _> = sources.iter().map(|source| &source.path).zip(&ids).collect();
    let mut findings = report.criteria.iter().flat_map(|criterion| &criterion.findings);
    let stuck =
        findings.find(|finding| finding.question.is_some() && standing.stuck_at().is_some());
    let html = FRAGMENT.render(Fragment {
        listings: listing::listings(&report, &sources),
        ids: &ids,
        anchors,
        criteria: &report.criteria,
        stuck,
    });
    let file = |(source, id): (&Source, &String)| json!({ "id": id, "path": source.path });
    Ok(json!({ "html": html, "files": sources.iter().zip(&ids).map(file).collect::<Value>() }))
}

#[derive(serde::Serialize)]
struct Fragment<'a> {
    listings: Vec<listing::Listing<'a>>,
    /// Of each listing's file.
    ids: &'a [String],
    anchors: HashMap<&'a String, &'a String>,
    criteria: &'a [crate::model::Criterion],
    stuck: Option<&'a crate::model::Finding>,
}
