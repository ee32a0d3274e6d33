//! An instructor's own tree-sitter query, held against the source as it is written.

use std::collections::HashSet;
use std::ops::ControlFlow;

use tree_sitter::{Query, QueryCursor, QueryCursorOptions, QueryCursorState, StreamingIterator};

use crate::judge::source::verdict::Verdict;
use crate::spec::source_rule::QueryRule;
use crate::syntax::facts::Place;
use crate::syntax::query::compile;
use crate::syntax::{Code, tree};

/// Partial matches that are followed at once.
const MATCH_LIMIT: u32 = 256;

pub fn judge(code: &Code, rule: &QueryRule) -> Verdict {
    // A spec is refused if a query does not compile, and the rule is skipped where it has none.
    let Some(Ok(query)) = rule.text(code.language).map(|text| compile(code.language, text)) else {
        return Verdict::Holds;
    };
    let (mut places, mut doubt) = (Vec::new(), code.facts.gaps.first().map(|gap| gap.place()));
    for (file, _) in &code.trees {
        match matches(code, &query, *file) {
            Some(found) => places.extend(found),
            None => doubt = doubt.or(Some(Place { file: *file, line: 1 })),
        }
    }
    if rule.max.is_some_and(|max| places.len() > max) {
        let faults = places.into_iter().map(|place| (place, rule.message.clone()));
        return Verdict::Broken(code.findings(faults.collect()));
    }
    let too_few = rule.min.is_some_and(|min| places.len() < min);
    match doubt {
        Some(place) if too_few || rule.max.is_some() => code.unread(place),
        _ if too_few => code.lacks(None, rule.message.clone()),
        _ => Verdict::Holds,
    }
}

/// The line of each match in one file, or nothing if the search had to be cut short.
fn matches(code: &Code, query: &Query, file: usize) -> Option<Vec<Place>> {
    let text = &code.sources[file].text;
    let tree = tree::parse(code.language, text)?;
    let mut cursor = QueryCursor::new();
    cursor.set_match_limit(MATCH_LIMIT);
    let (mut rounds, mut cut_short) = (0..200 + text.len() / 10, false);
    let mut go_on = |_: &QueryCursorState| {
        cut_short |= rounds.next().is_none();
        if cut_short { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = QueryCursorOptions::new().progress_callback(&mut go_on);

    let (mut places, mut seen) = (Vec::new(), HashSet::new());
    let mut found = cursor.matches_with_options(query, tree.root_node(), text.as_bytes(), options);
    while let Some(found) = found.next() {
        let Some(node) = found.captures.first().map(|capture| capture.node) else { continue };
        let place = Place { file, line: node.start_position().row + 1 };
        if seen.insert(node.id()) && code.facts.is_read(place) && !code.is_turned_off(place) {
            places.push(place);
        }
    }
    drop(found);
    (!cut_short && !cursor.did_exceed_match_limit()).then_some(places)
}
