//! Where two submissions match.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::fingerprint::{RUN, Run, runs};
use crate::model::Source;

/// Matches this many tokens apart are one stretch with an edit in it.
const MAX_GAP: usize = 3 * RUN;
/// The fewest tokens in a stretch that is worth showing.
const MIN_TOKENS: usize = RUN + 4;
/// How many places of a repeated run are tried, and how many runs ahead are looked at for each.
const LOOK: usize = 16;

pub struct Stretch {
    pub sides: [Side; 2],
    pub tokens: usize,
    /// Lines, one of each side, at which the same code begins. Both numbers rise, and the first is the start.
    pub anchors: Vec<[usize; 2]>,
}

pub struct Side {
    /// An index into that submission's sources.
    pub file: usize,
    pub lines: RangeInclusive<usize>,
}

/// Longest first. `ignored` is sorted.
pub fn stretches(sources: [&[Source]; 2], ignored: &[u64]) -> Vec<Stretch> {
    let [first, second] = sources.map(|sources| {
        let mut runs = runs(sources);
        runs.retain(|run| ignored.binary_search(&run.print).is_err());
        runs
    });
    let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, run) in second.iter().enumerate() {
        places.entry(run.print).or_default().push(at);
    }

    let mut found = Vec::new();
    let mut start = 0;
    while let Some(run) = first.get(start) {
        let agreement = |at: &usize| {
            let ahead = first[start..].iter().zip(&second[*at..]).take(LOOK);
            (ahead.take_while(|(a, b)| a.print == b.print).count(), Reverse(*at))
        };
        let partner = places
            .get(&run.print)
            .and_then(|places| places.iter().copied().take(LOOK).max_by_key(agreement));
        let Some(partner) = partner else {
            start += 1;
            continue;
        };
        let mut end = (start, partner);
        let lines_at = |(a, b): (usize, usize)| [*first[a].lines.start(), *second[b].lines.start()];
        let mut anchors = vec![lines_at(end)];
        while let Some(next) = next_match(&first, &second, end) {
            end = next;
            let [a, b] = lines_at(end);
            anchors.extend(
                anchors.last().is_some_and(|last| a > last[0] && b > last[1]).then_some([a, b]),
            );
        }
        let side = |from: &Run, to: &Run| Side {
            file: from.file,
            lines: *from.lines.start()..=*to.lines.end(),
        };
        let sides = [side(run, &first[end.0]), side(&second[partner], &second[end.1])];
        found.push(Stretch { sides, anchors, tokens: first[end.0].position - run.position + RUN });
        start = end.0 + 1;
    }
    found.retain(|stretch| stretch.tokens >= MIN_TOKENS);
    found.sort_by_key(|stretch| Reverse(stretch.tokens));
    found
}

/// The next runs that match, close after these.
fn next_match(first: &[Run], second: &[Run], (a, b): (usize, usize)) -> Option<(usize, usize)> {
    close_after(first, a).find_map(|a| {
        Some((a, close_after(second, b).find(|b| first[a].print == second[*b].print)?))
    })
}

fn close_after(runs: &[Run], at: usize) -> impl Iterator<Item = usize> {
    let is_close = move |next: &usize| {
        runs[*next].file == runs[at].file && runs[*next].position <= runs[at].position + MAX_GAP
    };
    (at + 1..runs.len()).take_while(is_close)
}
