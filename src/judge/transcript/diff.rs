//! Expected against printed text, to the short diff that a report shows. No I/O.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthChar;

use super::align::{self, Aligned, Numbered};
use crate::model::{Diff, DiffLine, Pointer};
use crate::spec::transcript::Expected;
use crate::text;

const CONTEXT: usize = 3;
const MOST_ROWS: usize = 32;
const WIDTH: usize = 160;

/// The diff of a text that does not match.
pub fn diff(expected: &Expected, printed: &str) -> Option<Diff> {
    let mut builder = DiffBuilder::default();
    (!builder.add(expected, printed, None)).then(|| builder.finish())
}

/// Collects a run's screens, one after another.
#[derive(Default)]
pub struct DiffBuilder {
    rows: Vec<DiffLine>,
    pointer: Option<Pointer>,
    /// Lines of the screen above the one being added.
    above: usize,
    /// The index, in the screen being added, of the line below the last one that has a row.
    next_line: usize,
}

/// An expected line with its wildcards applied, and how many bytes of its printed twin are right.
struct Wanted {
    text: String,
    right: usize,
    /// A line that is not matched stays a difference, even if the program printed its very wildcards.
    is_matched: bool,
    after_blank: bool,
}

impl DiffBuilder {
    /// Adds a screen and what was then typed. Returns whether it matched.
    pub fn add(&mut self, expected: &Expected, screen: &str, typed: Option<String>) -> bool {
        let start = self.rows.len();
        self.next_line = 0;
        let fits = align::matches(expected, screen);
        if fits {
            self.add_same(&align::lines(expected, screen));
        } else {
            self.add_differences(expected, screen);
        }
        if let Some(typed) = typed {
            self.add_typed(start, expected, screen, typed);
        }
        self.above += screen.split('\n').count();
        fits
    }

    /// Blank lines are shown even where they need not match, since another check may ask for them.
    fn with_blanks<'a>(&mut self, lines: &[Numbered<'a>]) -> Vec<&'a str> {
        let mut shown = Vec::new();
        for (index, line) in lines {
            shown.extend((*index > self.next_line).then_some("").into_iter().chain([*line]));
            self.next_line = index + 1;
        }
        shown
    }

    /// The middle of a long stretch is folded at once, so that it is never held.
    fn add_same(&mut self, lines: &[Numbered]) {
        let lines = self.with_blanks(lines);
        let middle = CONTEXT..lines.len().saturating_sub(CONTEXT + 1);
        for (index, line) in lines.iter().enumerate() {
            if !middle.contains(&index) {
                self.rows.push(DiffLine::Same {
                    text: text::harmless(&text::shorten(line, WIDTH)).into_owned(),
                    typed: None,
                });
            } else if index == middle.start {
                self.rows.push(DiffLine::Folded { count: middle.len() });
            }
        }
    }

    fn add_differences(&mut self, expected: &Expected, screen: &str) {
        let (aligned, beyond) = align::align(expected, screen);
        let (wanted, printed) = apply_wildcards(&aligned);
        let old: Vec<_> = wanted.iter().map(|line| (line.text.as_str(), line.is_matched)).collect();
        let new: Vec<_> = printed.iter().map(|(_, line)| (*line, true)).collect();
        for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, old, new) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                self.add_same(&printed[new]);
            } else {
                let line = printed
                    .get(new.start)
                    .map_or(screen.matches('\n').count(), |(index, _)| *index);
                self.add_change(&wanted[old], &printed[new], line);
            }
        }
        if beyond > 0 {
            self.rows.push(DiffLine::Cut { count: beyond });
        }
    }

    fn add_change(&mut self, wanted: &[Wanted], printed: &[Numbered], line: usize) {
        let pair = wanted.first().zip(printed.first());
        let right =
            pair.and_then(|(wanted, (_, printed))| printed.get(..wanted.right)).unwrap_or_default();
        let is_space_at = |text: &str| {
            text.get(right.len()..).is_some_and(|rest| rest.starts_with(char::is_whitespace))
        };
        let spaces = pair.is_some_and(|(wanted, (_, printed))| {
            is_space_at(&wanted.text) || is_space_at(printed)
        });
        // A long line is shown from a little before its first difference.
        let skipped = right.chars().count().saturating_sub(WIDTH * 3 / 4);
        let show =
            |index: usize, text: &str| draw(text, if index == 0 { skipped } else { 0 }, spaces);
        let first_printed = printed.first().map_or(self.next_line, |(index, _)| *index);
        if first_printed > self.next_line || wanted.first().is_some_and(|line| line.after_blank) {
            self.rows.push(DiffLine::Same { text: String::new(), typed: None });
        }
        self.next_line = first_printed;
        let first_wanted = self.rows.len();
        let kept = &wanted[..wanted.len().min(MOST_ROWS / 3)];
        for (index, line) in kept.iter().enumerate() {
            let blank = (index > 0 && line.after_blank).then(String::new);
            let texts = blank.into_iter().chain([show(index, &line.text)]);
            self.rows.extend(texts.map(|text| DiffLine::Expected { text, typed: None }));
        }
        if kept.len() < wanted.len() {
            self.rows.push(DiffLine::Cut { count: wanted.len() - kept.len() });
        }
        self.pointer.get_or_insert(Pointer {
            line: self.above + line + 1,
            column: right.chars().count() + 1,
            row: if printed.is_empty() { first_wanted } else { self.rows.len() },
            offset: show(0, right).chars().count(),
        });
        let printed = self.with_blanks(printed);
        self.rows.extend(
            printed
                .iter()
                .enumerate()
                .map(|(index, line)| DiffLine::Printed { text: show(index, line), typed: None }),
        );
    }

    /// Puts the input at the end of the prompt, on both sides, or else on a line of its own.
    fn add_typed(&mut self, start: usize, expected: &Expected, screen: &str, input: String) {
        let prompt = screen.rsplit('\n').next().unwrap_or_default();
        let on_prompt = expected.matching.blank_lines || !prompt.trim().is_empty();
        let (mut wanted_open, mut printed_open) = (expected.open, on_prompt);
        for row in self.rows[start..].iter_mut().rev() {
            let is_same = matches!(row, DiffLine::Same { .. });
            let (open, text, typed) = match row {
                DiffLine::Expected { text, typed } => (&mut wanted_open, text, typed),
                DiffLine::Printed { text, typed } | DiffLine::Same { text, typed } => {
                    (&mut printed_open, text, typed)
                }
                DiffLine::Folded { .. } | DiffLine::Cut { .. } => break,
            };
            if std::mem::take(open) {
                if prompt.ends_with(' ') || (prompt.is_empty() && !text.is_empty()) {
                    text.push(' ');
                }
                *typed = Some(input.clone());
            }
            if is_same {
                break;
            }
        }
        if !on_prompt || printed_open {
            self.rows.push(DiffLine::Same { text: String::new(), typed: Some(input) });
        }
    }

    /// Folds the matching stretches, and cuts what is too long.
    pub fn finish(self) -> Diff {
        let differs = |row: &DiffLine| {
            matches!(
                row,
                DiffLine::Expected { .. } | DiffLine::Printed { .. } | DiffLine::Cut { .. }
            )
        };
        let near = |index: usize| {
            self.rows[index.saturating_sub(CONTEXT)..]
                .iter()
                .take(index.min(CONTEXT) + CONTEXT + 1)
                .any(differs)
        };
        let size = |row: &DiffLine| {
            if let DiffLine::Folded { count } | DiffLine::Cut { count } = row { *count } else { 1 }
        };
        let (mut lines, mut pointer) = (Vec::new(), None);
        for (index, row) in self.rows.iter().enumerate() {
            if lines.len() >= MOST_ROWS {
                lines.push(DiffLine::Cut { count: self.rows[index..].iter().map(size).sum() });
                break;
            }
            if let Some(at) = self.pointer.filter(|at| at.row == index) {
                pointer = Some(Pointer { row: lines.len(), ..at });
            }
            let folds = !near(index) || matches!(row, DiffLine::Folded { .. });
            match lines.last_mut() {
                Some(DiffLine::Folded { count }) if folds => *count += size(row),
                _ if folds => lines.push(DiffLine::Folded { count: size(row) }),
                _ => lines.push(row.clone()),
            }
        }
        Diff { lines, pointer }
    }
}

/// The expected lines as they would have been printed: a line that matched becomes the printed one,
/// and a line that did not has its wildcards filled in from the printed line in its place.
fn apply_wildcards<'a>(aligned: &[Aligned<'a>]) -> (Vec<Wanted>, Vec<Numbered<'a>>) {
    let (mut wanted, mut printed) = (Vec::new(), Vec::new());
    let is_match = |step: &Aligned| matches!(step, Aligned::Match(..));
    for stretch in aligned.chunk_by(|a, b| is_match(a) == is_match(b)) {
        let mut twins = stretch.iter().filter_map(|step| {
            if let Aligned::Extra((_, line)) = step { Some(*line) } else { None }
        });
        for step in stretch {
            match step {
                Aligned::Match(_, line) => {
                    wanted.push(Wanted {
                        text: line.1.to_owned(),
                        right: 0,
                        is_matched: true,
                        after_blank: false,
                    });
                    printed.push(*line);
                }
                Aligned::Missing(pattern) => {
                    let (right, text) = twins
                        .next()
                        .map_or_else(|| (0, pattern.described()), |twin| pattern.fill(twin));
                    wanted.push(Wanted {
                        text,
                        right,
                        is_matched: false,
                        after_blank: pattern.after_blank,
                    });
                }
                Aligned::Extra(line) => printed.push(*line),
            }
        }
    }
    (wanted, printed)
}

/// A line from its `skipped`th character on, with all that cannot be seen drawn.
fn draw(line: &str, skipped: usize, spaces: bool) -> String {
    let mut drawn = String::from(if skipped > 0 { "…" } else { "" });
    let mut characters = line.chars().skip(skipped);
    for c in characters.by_ref().take(WIDTH) {
        match c {
            ' ' => drawn.push(if spaces { '·' } else { ' ' }),
            '\t' => drawn.push('→'),
            _ if c.is_ascii_control() => drawn.push(text::control_picture(c)),
            _ if c.is_whitespace() || c.width().unwrap_or(0) == 0 => {
                drawn.push_str(&format!("<U+{:04X}>", u32::from(c)))
            }
            _ => drawn.push_str(&text::harmless(c.encode_utf8(&mut [0; 4]))),
        }
    }
    drawn.extend(characters.next().map(|_| '…'));
    drawn
}
