//! Holds what a program printed or wrote against the right answer. No I/O.

use std::borrow::Cow;
use std::collections::VecDeque;

use memchr::memchr2;

use super::line::{self, Offsets};
use crate::judge::transcript;
use crate::judge::wrong_byte::WrongByte;
use crate::model::{Diff, DiffLine, Finding, FindingCode, Pointer};
use crate::spec::cases::{Order, is_text};
use crate::spec::transcript::{Expected, Line, LinePattern, Matching, Piece};
use crate::text::{self, counted, harmless, shorten};

const LINES_BEFORE: usize = 3;
/// Of each side, this many lines from the first difference on go into the diff.
const LINES_AFTER: usize = 30;
/// A longer line is shown only around its difference.
const WIDTH: usize = 120;
const MOST_LISTED: usize = 8;

pub enum Difference {
    Lines(Box<Window>),
    /// In any order, these lines have no partner.
    Unpaired {
        missing: Listed,
        extra: Listed,
    },
    Byte(WrongByte),
}

/// The lines around the first difference.
pub struct Window {
    /// From 1, in what was printed.
    line: usize,
    column: usize,
    /// The matching lines that are left out above.
    folded: usize,
    expected: Vec<String>,
    printed: Vec<String>,
    /// There is more below.
    is_cut: bool,
    matching: Matching,
}

pub struct Listed {
    count: usize,
    first: Vec<String>,
}

/// Standard output, as text wherever the answer is text.
pub fn output(
    expected: &[u8],
    printed: &[u8],
    matching: Matching,
    order: Order,
) -> Option<Difference> {
    if !is_text(expected) {
        return bytes(expected, printed);
    } else if expected.trim_ascii_end() == printed.trim_ascii_end() {
        return None;
    }
    let (wanted, printed) = (as_saved(expected), as_printed(printed, expected));
    match order {
        Order::Given => in_order(&wanted, &printed, matching),
        Order::Any => in_any_order(&wanted, &printed, matching),
    }
}

/// A file that was written. It is text only where there is no doubt, since a wrong byte must not pass.
pub fn file(expected: &[u8], found: &[u8], matching: Matching, order: Order) -> Option<Difference> {
    let is_unicode = encoding_rs::Encoding::for_bom(expected).is_some()
        || (!expected.contains(&0) && std::str::from_utf8(expected).is_ok());
    if is_unicode { output(expected, found, matching, order) } else { bytes(expected, found) }
}

fn bytes(expected: &[u8], found: &[u8]) -> Option<Difference> {
    WrongByte::first(expected, found).map(Difference::Byte)
}

/// A file's text, without a copy where it needs none.
pub fn as_saved(bytes: &[u8]) -> Cow<'_, str> {
    let is_plain =
        |text: &&str| !text.starts_with('\u{feff}') && memchr2(b'\r', 0, bytes).is_none();
    std::str::from_utf8(bytes)
        .ok()
        .filter(is_plain)
        .map_or_else(|| text::decode(bytes).into(), Cow::from)
}

/// Output that is not UTF-8 may be in the encoding that the answer was saved in.
pub fn as_printed<'a>(printed: &'a [u8], answer: &[u8]) -> Cow<'a, str> {
    if let Ok(text) = std::str::from_utf8(printed) {
        return Cow::Borrowed(text);
    }
    let encoding = text::decoded(answer).1.output_encoding();
    if encoding != encoding_rs::UTF_8 {
        return encoding.decode_without_bom_handling(printed).0;
    }
    let mut text = String::with_capacity(printed.len());
    for chunk in printed.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(text::stray_byte));
    }
    Cow::Owned(text)
}

/// The lines that count, each with its index among all.
fn lines(text: &str, matching: Matching) -> impl Iterator<Item = (usize, &str)> {
    let trimmed = text.trim_ascii_end().split_terminator('\n').map(str::trim_ascii_end);
    trimmed.enumerate().filter(move |(_, line)| matching.blank_lines || !line.is_empty())
}

fn in_order(expected: &str, printed: &str, matching: Matching) -> Option<Difference> {
    let (mut wanted, mut shown) = (lines(expected, matching), lines(printed, matching));
    let (mut before, mut same, mut next_index) = (VecDeque::new(), 0, 0);
    let (first_wanted, first_shown, at) = loop {
        let (a, b) = (wanted.next(), shown.next());
        let (index, line) = match (a, b) {
            (None, None) => return None,
            (Some((_, one)), Some((index, other))) => {
                match line::difference(one, other, matching) {
                    Some(at) => break (a, b, at),
                    None => (index, other),
                }
            }
            _ => break (a, b, Offsets::default()),
        };
        (same, next_index) = (same + 1, index + 1);
        before.push_back(line);
        if before.len() > LINES_BEFORE {
            before.pop_front();
        }
    };
    let right = first_shown.map_or("", |(_, line)| &line[..at.printed]);
    let is_far = right.chars().count() > WIDTH;
    let window =
        |first: Option<(usize, &str)>, at, rest: &mut dyn Iterator<Item = (usize, &str)>| {
            let cut = |line: &str| shorten(line, 2 * WIDTH).into_owned();
            let first = first.map(|(_, line)| if is_far { around(line, at) } else { cut(line) });
            let later = rest.take(LINES_AFTER).map(|(_, line)| cut(line));
            before.iter().map(|line| cut(line)).chain(first).chain(later).collect()
        };
    Some(Difference::Lines(Box::new(Window {
        line: first_shown.map_or(next_index, |(index, _)| index) + 1,
        column: right.chars().count() + 1,
        folded: same - before.len(),
        expected: window(first_wanted, at.expected, &mut wanted),
        printed: window(first_shown, at.printed, &mut shown),
        is_cut: wanted.next().or(shown.next()).is_some(),
        matching,
    })))
}

/// A long line, from a little before this byte.
fn around(line: &str, at: usize) -> String {
    let start = line[..at].char_indices().nth_back(WIDTH / 3).map_or(0, |(start, _)| start);
    format!("…{}", shorten(&line[start..], WIDTH))
}

fn in_any_order(expected: &str, printed: &str, matching: Matching) -> Option<Difference> {
    let sides = [expected, printed].map(|text| lines(text, matching).map(|it| it.1).collect());
    let [missing, extra] = super::pairing::unpaired(sides, matching);
    let listed = |lines: &[&str]| Listed {
        count: lines.len(),
        first: (lines.iter().take(MOST_LISTED))
            .map(|line| harmless(&shorten(line, WIDTH)).into_owned())
            .collect(),
    };
    (missing.len() + extra.len() > 0)
        .then(|| Difference::Unpaired { missing: listed(&missing), extra: listed(&extra) })
}

impl Difference {
    /// The printed line, from 1, at which it begins.
    pub fn line(&self) -> Option<usize> {
        if let Self::Lines(window) = self { Some(window.line) } else { None }
    }

    /// `subject` is what differs, such as "The output".
    pub fn finding(&self, code: FindingCode, subject: &str) -> Finding {
        let message = format!("{subject} differs from the answer{}.", self.place());
        Finding { diff: self.diff(), ..Finding::new(code, message) }
    }

    fn place(&self) -> String {
        match self {
            Self::Lines(window) => format!(" at line {}, column {}", window.line, window.column),
            Self::Unpaired { missing, extra } => format!(
                ", whatever the order of the lines: it lacks {}, and has {} too many",
                counted(missing.count, "line"),
                extra.count
            ),
            Self::Byte(place) => place.to_string(),
        }
    }

    fn diff(&self) -> Option<Diff> {
        match self {
            Self::Lines(window) => window.diff(),
            Self::Unpaired { missing, extra } => {
                let lines = (missing.rows(|text| DiffLine::Expected { text, typed: None }))
                    .chain(extra.rows(|text| DiffLine::Printed { text, typed: None }));
                Some(Diff { lines: lines.collect(), pointer: None })
            }
            Self::Byte(_) => None,
        }
    }
}

impl Listed {
    fn rows(&self, row: fn(String) -> DiffLine) -> impl Iterator<Item = DiffLine> {
        let count = self.count - self.first.len();
        self.first.iter().cloned().map(row).chain((count > 0).then_some(DiffLine::Cut { count }))
    }
}

impl Window {
    fn diff(&self) -> Option<Diff> {
        let pattern = |line: &String| {
            LinePattern::new(vec![Piece::Text(line.clone())], self.matching).ok().map(Line::One)
        };
        let lines = self.expected.iter().filter_map(pattern).collect();
        let expected = Expected { lines, matching: self.matching, ..Expected::default() };
        let printed: String = self.printed.iter().flat_map(|line| [line, "\n"]).collect();
        let Diff { mut lines, pointer } = transcript::diff(&expected, &printed)?;
        // Where the two windows end, one seems to lack what the other has.
        let is_fold = |row: &DiffLine| matches!(row, DiffLine::Folded { .. });
        if let Some(fold) = lines.iter().rposition(is_fold).filter(|at| self.is_cut && *at > 0) {
            lines.truncate(fold);
        }
        let shift = usize::from(self.folded > 0);
        lines.splice(..0, (self.folded > 0).then_some(DiffLine::Folded { count: self.folded }));
        let (line, column) = (self.line, self.column);
        let pointer = pointer.map(|at| Pointer { line, column, row: at.row + shift, ..at });
        Some(Diff { lines, pointer })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(expected: &[u8], printed: &[u8], order: Order) -> Option<String> {
        output(expected, printed, Matching::default(), order).map(|found| found.place())
    }

    #[test]
    fn trailing_space_and_the_way_an_answer_was_saved_never_count() {
        for expected in
            [&b"caf\xc3\xa9\n1\n"[..], b"caf\xe9 \r\n1", b"\xff\xfec\0a\0f\0\xe9\0\n\x001\0"]
        {
            assert_eq!(place(expected, "café\t\r\n1\n\n".as_bytes(), Order::Given), None);
        }
        assert_eq!(place(b"caf\xe9\n1\n", b"caf\xe9 \n1", Order::Given), None);
    }

    #[test]
    fn the_first_difference_is_placed() {
        let at = |expected: &str, printed: &str| {
            place(expected.as_bytes(), printed.as_bytes(), Order::Given).unwrap()
        };
        assert_eq!(at("1\n22\n", "1\n\n23\n"), " at line 3, column 2");
        assert_eq!(at("1\n2\n", "1\n"), " at line 2, column 1");
        assert_eq!(at("1\n", "1\0\n"), " at line 1, column 2");
        assert_eq!(at("", " x"), " at line 1, column 1");
    }

    #[test]
    fn a_long_line_is_shown_around_its_difference() {
        let [expected, printed] = ["a", "b"].map(|odd| format!("{0}{odd}{0}", "7 ".repeat(50_000)));
        let found =
            output(expected.as_bytes(), printed.as_bytes(), Matching::default(), Order::Given);
        let Diff { lines, pointer: Some(pointer) } = found.unwrap().diff().unwrap() else {
            panic!()
        };
        let DiffLine::Printed { text, .. } = &lines[pointer.row] else { panic!("{lines:?}") };
        assert_eq!((pointer.column, text.chars().nth(pointer.offset)), (100_001, Some('b')));
    }

    #[test]
    fn in_any_order_each_line_needs_its_own_partner() {
        assert_eq!(place(b"a\nb\na\n", b"b\na\na", Order::Any), None);
        assert!(
            place(b"a\nb\na\n", b"b\nb\na", Order::Any)
                .unwrap()
                .contains("lacks 1 line, and has 1")
        );
        let near = Matching { tolerance: Some(0.02), ..Matching::default() };
        assert!(output(b"10.00\n5.00\n", b"5.01\n9.99\n", near, Order::Any).is_none());
        assert!(output(b"9.99\n10.00\n", b"10.00\n10.015\n", near, Order::Any).is_none());
    }

    #[test]
    fn binary_files_are_held_byte_for_byte() {
        let at = |expected: &[u8], found: &[u8]| {
            file(expected, found, Matching::default(), Order::Given).unwrap().place()
        };
        assert!(
            at(b"\x01\0\x80\n", b"\x01\0\x81\n")
                .contains("byte 2, counted from 0, where it has 0x81")
        );
        assert!(at(b"\x01\x02 ", b"\x01\x02").contains("ends and should go on with 0x20"));
        assert!(at(b"\xf0\xf1\n", b"\xf0\xf1\r\n").contains("byte 2"));
    }
}
