//! Gathers the evidence of `no_warnings` and `formatted`.

use similar::{ChangeTag, TextDiff};

use crate::build::{Build, Failure, Request, tidiness};
use crate::model::{Diff, DiffLine, Finding, FindingCode, Result, Source};
use crate::spec::Style;
use crate::text::{counted, harmless, shorten};

const MOST_LINES: usize = 24;

fn finding(code: FindingCode, failure: &Failure) -> Finding {
    Finding { code, ..failure.finding() }
}

pub fn warnings(request: Request, build: &Build, flags: &[String]) -> Result<Vec<Finding>> {
    let failure = tidiness::warnings(request, build, flags)?;
    Ok(failure.iter().map(|failure| finding(FindingCode::CompilerWarning, failure)).collect())
}

/// One finding for each file that the formatter would change.
pub fn layout(request: Request, build: &Build, style: &Style) -> Result<Vec<Finding>> {
    if build.sources.iter().all(|source| source.text.trim().is_empty()) {
        let message = "The source is empty, so there is nothing to check.";
        return Ok(vec![Finding::new(FindingCode::MissingInSource, message)]);
    }
    Ok(match tidiness::formatted(request, build, style)? {
        Ok(texts) => {
            build.sources.iter().zip(&texts).filter_map(|(one, text)| changes(one, text)).collect()
        }
        Err(failure) => vec![finding(FindingCode::Unformatted, &failure)],
    })
}

fn changes(source: &Source, formatted: &str) -> Option<Finding> {
    let diff = TextDiff::from_lines(&source.text[..], formatted);
    let places = diff.grouped_ops(0);
    let line =
        places.first()?.iter().find(|op| op.tag() != similar::DiffTag::Equal)?.old_range().start;
    let changed = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    let mut lines: Vec<_> = changed
        .map(|change| {
            let whole = change.value().trim_end_matches('\n');
            let (code, trailing) = whole.split_at(whole.trim_end().len());
            let drawn = code.replace('\t', "→") + &"·".repeat(trailing.chars().count());
            let (text, typed) = (harmless(&shorten(&drawn, 200)).into_owned(), None);
            match change.tag() {
                ChangeTag::Insert => DiffLine::Expected { text, typed },
                _ => DiffLine::Printed { text, typed },
            }
        })
        .collect();
    let count = lines.len().saturating_sub(MOST_LINES);
    lines.splice(lines.len() - count.., (count > 0).then_some(DiffLine::Cut { count }));
    let message = format!(
        "The formatter would change {} in {}.",
        harmless(&source.path),
        counted(places.len(), "place")
    );
    let last = source.text.lines().count();
    Some(Finding {
        location: source.location((line + 1).min(last)),
        diff: Some(Diff { lines, pointer: None }),
        ..Finding::new(FindingCode::Unformatted, message)
    })
}
