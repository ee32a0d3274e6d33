//! Writes a new screen so that it keeps the wildcards of the one that it replaces.

use regex::Regex;

use super::write::{literal, literal_lines};
use crate::judge::transcript::{Aligned, align};
use crate::spec::transcript::{Expected, Line, LinePattern, Piece};

/// The screen's lines, written as the old ones were wherever those still fit.
pub fn rewrite(old: &Expected, screen: &str) -> Vec<String> {
    let printed: Vec<&str> = screen.split('\n').collect();
    let mut lines: Vec<Vec<String>> =
        literal_lines(screen).into_iter().map(|line| vec![line]).collect();
    // Where each old line stands now.
    let mut places = vec![None; old.lines.len()];
    let (aligned, _) = align(old, screen);
    for stretch in
        aligned.chunk_by(|a, b| matches!(a, Aligned::Match(..)) == matches!(b, Aligned::Match(..)))
    {
        let mut changed: Vec<&LinePattern> = stretch.iter().filter_map(Aligned::missing).collect();
        for step in stretch {
            let gap = |at: usize| &printed[at][printed[at].trim_end().len()..];
            match *step {
                Aligned::Match(index, (at, _)) => {
                    lines[at] = match &old.lines[index] {
                        Line::One(pattern) => vec![written(pattern.pieces()) + gap(at)],
                        Line::Many(_) => Vec::new(),
                    };
                    places[index].get_or_insert(at);
                }
                Aligned::Extra((at, text)) => {
                    let mut olds = changed.iter().enumerate();
                    let kept = olds.find_map(|(index, old)| Some((index, reworded(old, text)?)));
                    if let Some((index, kept)) = kept {
                        lines[at] = vec![kept + gap(at)];
                        changed.drain(..=index);
                    }
                }
                Aligned::Missing(_) => {}
            }
        }
    }
    // A wildcard for whole lines stays, whether or not it takes any now.
    let mut next = printed.len() - 1;
    for (line, place) in old.lines.iter().zip(places).rev() {
        next = place.unwrap_or(next);
        if let Line::Many(pattern) = line {
            lines[next].insert(0, pattern.shown());
        }
    }
    lines.concat()
}

pub fn written(pieces: &[Piece]) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => literal(text),
        Piece::Wildcard { written, .. } | Piece::Number { written, .. } => written.clone(),
    };
    pieces.iter().map(piece).collect()
}

/// The printed line with the old line's wildcards in it, if they fit between changed texts. Texts of as
/// many words as before are tried first, then any text that keeps its edges.
fn reworded(old: &LinePattern, printed: &str) -> Option<String> {
    let is_wildcard = |piece: &Piece| matches!(piece, Piece::Wildcard { .. });
    let stretches: Vec<&[Piece]> =
        old.pieces().chunk_by(|a, b| !is_wildcard(a) && !is_wildcard(b)).collect();
    let wildcards = || {
        old.pieces().iter().filter_map(|piece| {
            if let Piece::Wildcard { written, .. } = piece { Some(written) } else { None }
        })
    };
    wildcards().next()?;
    let word_for_word = |text: &str| {
        let words = text.split(' ').map(|word| if word.is_empty() { "" } else { r"\S+" });
        words.collect::<Vec<_>>().join(" ")
    };
    let same_edges = |text: &str| {
        let edge = |is_space: bool| if is_space { " " } else { "" };
        format!("{}.*?{}", edge(text.starts_with(' ')), edge(text.len() > 1 && text.ends_with(' ')))
    };
    [&word_for_word as &dyn Fn(&str) -> String, &same_edges].into_iter().find_map(|loosen| {
        let part = |(index, stretch): (usize, &&[Piece])| match stretch {
            [Piece::Wildcard { pattern, .. }] => format!("(?<kept{index}>{pattern})"),
            texts => loosen(&texts.iter().map(Piece::shown).collect::<String>()),
        };
        let pattern: String = stretches.iter().enumerate().map(part).collect();
        let found = Regex::new(&format!("^{pattern}$")).ok()?.captures(printed)?;
        let (mut line, mut done) = (String::new(), 0);
        let places = (0..stretches.len()).filter_map(|index| found.name(&format!("kept{index}")));
        for (place, written) in places.zip(wildcards()) {
            line += &(literal(&printed[done..place.start()]) + written);
            done = place.end();
        }
        Some(line + &literal(&printed[done..]))
    })
}
