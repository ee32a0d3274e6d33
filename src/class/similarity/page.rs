//! `similarity.html`, for the instructor alone.

use std::sync::LazyLock;

use serde::Serialize;

use super::fingerprint::sources;
use super::rank::{Pair, Ranking};
use super::stretches::{Side, stretches};
use crate::model::{Result, Source};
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
) -> Result<String> {
    static PAGE: LazyLock<Page> =
        LazyLock::new(|| Page::new(include_str!("page.html"), include_str!("page.css"), ""));
    let view = |(rank, pair): (usize, &Pair)| {
        let students = [pair.first, pair.second];
        let compared =
            || Some(Comparison::of(&[load(pair.first)?, load(pair.second)?], &ranking.ignored));
        PairView {
            names: students.map(|student| names.get(student).map_or("", String::as_str)),
            percents: pair.percents,
            percent: pair.percent,
            comparison: (rank < MAX_SIDE_BY_SIDE).then(compared).flatten(),
        }
    };
    Ok(PAGE.render(View {
        title,
        submissions: names.len(),
        typical_percent: ranking.typical_percent,
        found: ranking.pairs.len(),
        pairs: ranking.pairs.iter().take(MAX_LISTED).enumerate().map(view).collect(),
    }))
}

#[derive(Serialize)]
struct View<'a> {
    title: &'a str,
    submissions: usize,
    typical_percent: u8,
    found: usize,
    pairs: Vec<PairView<'a>>,
}

#[derive(Serialize)]
struct PairView<'a> {
    names: [&'a str; 2],
    percents: [u8; 2],
    percent: u8,
    comparison: Option<Comparison>,
}

#[derive(Serialize)]
struct Comparison {
    stretches: Vec<Aligned>,
    /// Shorter stretches that did not fit.
    left_out: usize,
}

#[derive(Serialize)]
struct Aligned {
    sides: [Excerpt; 2],
    /// The numbers of the lines that stand side by side, so that a reformatted copy stays level.
    rows: Vec<[Vec<usize>; 2]>,
}

#[derive(Serialize)]
struct Excerpt {
    file: String,
    first: usize,
    last: usize,
    /// From `first` on. They may stop short of `last`.
    lines: Vec<String>,
}

impl Comparison {
    fn of(submissions: &[Submission; 2], ignored: &[u64]) -> Self {
        let sources = submissions.each_ref().map(sources);
        let found = stretches([&sources[0], &sources[1]], ignored);
        let (mut shown, mut room) = (Vec::new(), MAX_LINES);
        for stretch in &found {
            let excerpts =
                [0, 1].map(|side| Excerpt::of(&sources[side], &stretch.sides[side], room));
            room -= excerpts[0].lines.len().max(excerpts[1].lines.len());
            let row = |(at, anchor): (usize, &[usize; 2])| {
                [0, 1].map(|side| {
                    let end = excerpts[side].first + excerpts[side].lines.len();
                    (anchor[side]
                        ..stretch.anchors.get(at + 1).map_or(end, |next| end.min(next[side])))
                        .collect::<Vec<_>>()
                })
            };
            let rows = stretch
                .anchors
                .iter()
                .enumerate()
                .map(row)
                .filter(|row| row.iter().any(|side| !side.is_empty()));
            let rows = rows.collect();
            shown.push(Aligned { sides: excerpts, rows });
            if room == 0 {
                break;
            }
        }
        Self { left_out: found.len() - shown.len(), stretches: shown }
    }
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
