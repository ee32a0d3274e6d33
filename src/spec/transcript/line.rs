//! One expected line, with its wildcards.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex, RegexBuilder, regex};

use super::Matching;
use crate::text::as_seen;

pub const NUMBER: &str = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?";
/// Names the groups that hold numbers, apart from any that an author's patterns have.
const NUMBER_GROUP: &str = "ttygrade_number_";

#[derive(Debug)]
pub enum Line {
    One(LinePattern),
    /// Any number of lines that each match.
    Many(LinePattern),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Text(String),
    Wildcard {
        written: String,
        pattern: String,
    },
    /// A number that may be off by the tolerance.
    Number {
        written: String,
        value: f64,
    },
}

impl Piece {
    pub fn shown(&self) -> &str {
        match self {
            Self::Text(written) | Self::Wildcard { written, .. } | Self::Number { written, .. } => {
                written
            }
        }
    }

    /// For a student, who knows nothing of wildcards.
    fn described(&self) -> Cow<'_, str> {
        let Self::Wildcard { written, pattern } = self else { return self.shown().into() };
        match written.trim().trim_matches(['{', '}']).trim() {
            "*" => "‹any text›".into(),
            "int" => "‹a whole number›".into(),
            "number" => "‹a number›".into(),
            "word" => "‹a word›".into(),
            name if name.starts_with('/') => format!("‹text like {pattern}›").into(),
            name => format!("‹{name}›").into(),
        }
    }
}

#[derive(Debug)]
pub struct LinePattern {
    pieces: Vec<Piece>,
    matching: Matching,
    /// Absent where plain comparison will do.
    regex: Option<Regex>,
    /// Spaces that stand before the last wildcards. Where those match nothing, the printed line has
    /// lost these spaces as trailing ones.
    padding: usize,
    /// It was written with no-break spaces or other unseen marks, which a program may print or not.
    is_pasted: bool,
    /// The pieces with any spaces around their numbers, made when first needed.
    repadded: OnceLock<Option<(Vec<Piece>, Regex)>>,
    /// Its author left a blank line above it, which need not be matched.
    pub after_blank: bool,
}

impl LinePattern {
    pub fn new(written: Vec<Piece>, matching: Matching) -> Result<Self, regex::Error> {
        let is_pasted = written.iter().any(|piece| as_seen(piece.shown()) != piece.shown());
        let pieces = tidy(written, matching);
        let mut padding = 0;
        for piece in pieces.iter().rev() {
            if let Piece::Text(text) = piece {
                padding += text.len() - text.trim_end().len();
                if !text.trim_end().is_empty() {
                    break;
                }
            }
        }
        let plain = matching.case && matching.spaces && matches!(pieces[..], [] | [Piece::Text(_)]);
        let regex = if plain { None } else { Some(compile(&pieces, matching, "^", " *$")?) };
        Ok(Self {
            pieces,
            matching,
            regex,
            padding,
            is_pasted,
            repadded: OnceLock::new(),
            after_blank: false,
        })
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn is_blank(&self) -> bool {
        self.pieces.is_empty()
    }

    /// The line as its author wrote it.
    pub fn shown(&self) -> String {
        self.pieces.iter().map(Piece::shown).collect()
    }

    /// The line with its wildcards put into words.
    pub fn described(&self) -> String {
        self.pieces.iter().map(Piece::described).collect()
    }

    pub fn matches(&self, printed: &str) -> bool {
        let printed = if self.is_pasted { as_seen(printed) } else { printed.into() };
        let printed = printed.trim_end_matches([' ', '\t']);
        let Some(regex) = &self.regex else {
            return printed == self.pieces.first().map_or("", Piece::shown);
        };
        let padded = match self.padding {
            0 => Cow::Borrowed(printed),
            spaces => Cow::Owned(format!("{printed}{}", " ".repeat(spaces))),
        };
        self.find(regex, &self.pieces, &padded).is_some() || self.matches_repadded(&padded)
    }

    /// In a column, a near number of another length has other spaces around it.
    fn matches_repadded(&self, printed: &str) -> bool {
        let make = || {
            self.pieces.iter().find(|piece| matches!(piece, Piece::Number { .. }))?;
            let pieces = with_any_padding(&self.pieces);
            compile(&pieces, self.matching, "^", " *$").ok().map(|regex| (pieces, regex))
        };
        let Some((pieces, regex)) = self.repadded.get_or_init(make) else { return false };
        let Some(found) = regex.captures(printed) else { return false };
        let is_resized = |(index, piece): (usize, &Piece)| matches!(piece, Piece::Number { written, .. } if written.len() != number_in(&found, index).len());
        pieces.iter().enumerate().any(is_resized) && self.find(regex, pieces, printed).is_some()
    }

    /// For a line that does not match: how many of its bytes are right, and the expected line with
    /// the wildcards on both sides of the difference filled in from it.
    pub fn fill(&self, printed: &str) -> (usize, String) {
        let find = |pieces: &[Piece], before, after, text: &str| {
            self.find(&compile(pieces, self.matching, before, after).ok()?, pieces, text)
        };
        let (taken, mut right) = (1..=self.pieces.len())
            .rev()
            .find_map(|count| Some((count, find(&self.pieces[..count], "^", "", printed)?.end)))
            .unwrap_or((0, 0));
        let Some((wrong, later)) = self.pieces[taken..].split_first() else {
            return (right, printed[..right].to_owned());
        };
        let described = wrong.described();
        let mut wanted = described.as_ref();
        if matches!(wrong, Piece::Text(_)) {
            let rest;
            (wanted, rest) = self.skip_common(wanted, &printed[right..]);
            right = printed.len() - rest.len();
        }
        let rest = &printed[right..];
        let (unfilled, filled) = (0..later.len())
            .find_map(|from| Some((from, &rest[find(&later[from..], "", "$", rest)?])))
            .unwrap_or((later.len(), ""));
        let unfilled: String = later[..unfilled].iter().map(Piece::described).collect();
        (right, format!("{}{wanted}{unfilled}{filled}", &printed[..right]))
    }

    /// Both texts from their first difference that counts.
    fn skip_common<'a, 'b>(&self, mut wanted: &'a str, mut printed: &'b str) -> (&'a str, &'b str) {
        let same = |a: char, b: char| {
            a == b || (!self.matching.case && a.to_lowercase().eq(b.to_lowercase()))
        };
        while let (Some(a), Some(b)) = (wanted.chars().next(), printed.chars().next()) {
            let past_spaces =
                (wanted.trim_start_matches(is_space), printed.trim_start_matches(is_space));
            // Spaces just before the difference are shown as written: they may be what is missing.
            let go_on_alike = || {
                past_spaces.0.chars().zip(past_spaces.1.chars()).take(1).all(|(a, b)| same(a, b))
            };
            if !self.matching.spaces && is_space(a) && is_space(b) && go_on_alike() {
                (wanted, printed) = past_spaces;
            } else if same(a, b) {
                (wanted, printed) = (&wanted[a.len_utf8()..], &printed[b.len_utf8()..]);
            } else {
                break;
            }
        }
        (wanted, printed)
    }

    /// Where the regex made from these pieces matches, with every number near enough.
    fn find(&self, regex: &Regex, pieces: &[Piece], text: &str) -> Option<std::ops::Range<usize>> {
        if !pieces.iter().any(|piece| matches!(piece, Piece::Number { .. })) {
            return regex.find(text).map(|found| found.range());
        }
        let found = regex.captures(text)?;
        let near = |(index, piece): (usize, &Piece)| {
            let Piece::Number { value, .. } = piece else { return true };
            let printed = number_in(&found, index).parse();
            printed.is_ok_and(|printed| self.matching.is_near(*value, printed))
        };
        pieces.iter().enumerate().all(near).then(|| found.get_match().range())
    }
}

fn is_space(c: char) -> bool {
    c == ' ' || c == '\t'
}

/// Joins neighbouring texts, drops the spaces that never count, and picks out numbers.
fn tidy(written: Vec<Piece>, matching: Matching) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for piece in written {
        match (pieces.last_mut(), piece) {
            (Some(Piece::Text(text)), Piece::Text(more)) => text.push_str(&as_seen(&more)),
            (_, Piece::Text(text)) => pieces.push(Piece::Text(as_seen(&text).into())),
            (_, piece) => pieces.push(piece),
        }
    }
    if let Some(Piece::Text(text)) = pieces.last_mut() {
        text.truncate(text.trim_end_matches(is_space).len());
    }
    if let (Some(Piece::Text(text)), false) = (pieces.first_mut(), matching.spaces) {
        *text = text.trim_start_matches(is_space).to_owned();
    }
    if matching.has_tolerance() {
        pieces = pieces.into_iter().flat_map(split_numbers).collect();
    }
    pieces.retain(|piece| !piece.shown().is_empty());
    pieces
}

fn number_in<'a>(found: &Captures<'a>, piece: usize) -> &'a str {
    found.name(&format!("{NUMBER_GROUP}{piece}")).map_or("", |number| number.as_str())
}

/// The numbers in an expected text that a tolerance applies to.
pub fn decimals(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, f64)> {
    // Dates and versions match too, and stay text because they do not parse.
    let found = regex!(r"(?:\B-)?[0-9]+(?:\.[0-9]+)+(?:[eE][-+]?[0-9]+)?").find_iter(text);
    found.filter_map(|found| Some((found.range(), found.as_str().parse().ok()?)))
}

/// The length of the number that a printed text opens with. A last point is left to the expected text
/// that follows, if that opens with one.
pub fn number_length(printed: &str, follows: &str) -> usize {
    static OPENING: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(&format!("^{NUMBER}")).ok());
    let number = OPENING.as_ref().and_then(|it| it.find(printed)).map_or("", |it| it.as_str());
    number.strip_suffix('.').filter(|_| follows.starts_with('.')).unwrap_or(number).len()
}

fn split_numbers(piece: Piece) -> Vec<Piece> {
    let Piece::Text(text) = &piece else { return vec![piece] };
    let mut pieces = Vec::new();
    let mut done = 0;
    for (span, value) in decimals(text) {
        pieces.push(Piece::Text(text[done..span.start].to_owned()));
        done = span.end;
        pieces.push(Piece::Number { written: text[span].to_owned(), value });
    }
    pieces.push(Piece::Text(text[done..].to_owned()));
    pieces
}

/// The same pieces with any spaces, or none, on both sides of each number.
fn with_any_padding(pieces: &[Piece]) -> Vec<Piece> {
    let is_number = |at: usize| matches!(pieces.get(at), Some(Piece::Number { .. }));
    let padding = || Piece::Wildcard { written: String::new(), pattern: r"[ \t]*".to_owned() };
    let padded = |(at, piece): (usize, &Piece)| match piece {
        Piece::Number { .. } => vec![padding(), piece.clone(), padding()],
        Piece::Text(text) => {
            let text = if is_number(at + 1) { text.trim_end_matches(is_space) } else { text };
            let follows = at.checked_sub(1).is_some_and(is_number);
            vec![Piece::Text(if follows { text.trim_start_matches(is_space) } else { text }.into())]
        }
        _ => vec![piece.clone()],
    };
    pieces.iter().enumerate().flat_map(padded).collect()
}

fn compile(
    pieces: &[Piece],
    matching: Matching,
    before: &str,
    after: &str,
) -> Result<Regex, regex::Error> {
    let mut source = before.to_owned();
    if !matching.spaces && !before.is_empty() {
        source.push_str(r"[ \t]*");
    }
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Text(text) if matching.spaces => source.push_str(&regex::escape(text)),
            Piece::Text(text) => {
                let mut characters: Vec<char> =
                    text.chars().map(|c| if is_space(c) { ' ' } else { c }).collect();
                characters.dedup_by(|a, b| *a == ' ' && *b == ' ');
                source.push_str(
                    &regex::escape(&String::from_iter(characters)).replace(' ', r"[ \t]+"),
                );
            }
            Piece::Wildcard { pattern, .. } => source.push_str(&format!("(?:{pattern})")),
            Piece::Number { .. } => source.push_str(&format!("(?<{NUMBER_GROUP}{index}>{NUMBER})")),
        }
    }
    source.push_str(after);
    RegexBuilder::new(&source).case_insensitive(!matching.case).build()
}
