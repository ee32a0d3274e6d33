//! `similarity.html`, for the instructor alone.

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::{Value, json};

use super::fingerprint::sources;
use super::rank::{Pair, Ranking};
use super::stretches::{Side, Stretch, stretches};
use crate::model::Source;
use crate::report::html::Page;
use crate::submission::Submission;
use crate::text;

const MAX_LISTED: usize = 500;
const MAX_SIDE_BY_SIDE: usize = 50;
/// The lines shown of one submission in one pair, and the characters of one line.
const MAX_LINES: usize = 400;
const MAX_WIDTH: usize = 200;

/// `names` and `load` take indices into the class. Only the pairs shown side by side are loaded.
pub fn page(
    title: &str,
    ranking: &Ranking,
    names: &[String],
    load: impl Fn(usize) -> Option<Submission>,
) -> String {
    static PAGE: LazyLock<Page> =
        LazyLock::new(|| Page::new(include_str!("page.html"), include_str!("page.css"), ""));
    let view = |(rank, pair): (usize, &Pair)| {
        let compared =
            || Some(comparison(&[load(pair.first)?, load(pair.second)?], &ranking.ignored));
        json!({
            "names": [names.get(pair.first), names.get(pair.second)],
            "percents": pair.percents,
            "percent": pair.percent,
            "comparison": (rank < MAX_SIDE_BY_SIDE).then(compared).flatten(),
        })
    };
    PAGE.render(json!({
        "title": title,
        "submissions": names.len(),
        "typical_percent": ranking.typical_percent,
        "found": ranking.pairs.len(),
        "pairs": ranking.pairs.iter().take(MAX_LISTED).enumerate().map(view).collect::<Value>(),
    }))
}

#[derive(Serialize)]
struct Excerpt {
    file: String,
    first: usize,
    last: usize,
    /// From `first` on. They may stop short of `last`.
    lines: Vec<String>,
}

/// The stretches that two submissions share, and how many shorter ones did not fit.
fn comparison(submissions: &[Submission; 2], ignored: &[u64]) -> Value {
    let sources = submissions.each_ref().map(sources);
    let found = stretches([&sources[0], &sources[1]], ignored);
    let (mut shown, mut room) = (Vec::new(), MAX_LINES);
    for Stretch { sides, anchors, .. } in &found {
        let sides = [0, 1].map(|side| Excerpt::of(&sources[side], &sides[side], room));
        room -= sides[0].lines.len().max(sides[1].lines.len());
        // The numbers of the lines that stand side by side, so that a reformatted copy stays level.
        let numbers = |at: usize, side: usize| {
            let end = sides[side].first + sides[side].lines.len();
            let end = anchors.get(at + 1).map_or(end, |next| end.min(next[side]));
            Vec::from_iter(anchors[at][side]..end)
        };
        let mut rows: Vec<_> =
            (0..anchors.len()).map(|at| [numbers(at, 0), numbers(at, 1)]).collect();
        rows.retain(|row| row.iter().any(|side| !side.is_empty()));
        shown.push(json!({ "sides": sides, "rows": rows }));
        if room == 0 {
            break;
        }
    }
    json!({ "left_out": found.len() - shown.len(), "stretches": shown })
}

impl Excerpt {
    fn of(sources: &[Source], side: &Side, room: usize) -> Self {
        let (source, first, last) = (&sources[side.file], *side.lines.start(), *side.lines.end());
        let lines = source.text.lines().take(last).skip(first - 1).take(room);
        let lines =
            lines.map(|line| text::shorten(line.trim_end(), MAX_WIDTH).into_owned()).collect();
        Self { file: source.path.clone(), first, last, lines }
    }
}
