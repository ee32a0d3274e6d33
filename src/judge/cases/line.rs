//! Whether a printed line is the expected one. It agrees with a transcript's line that has no
//! wildcards, and needs no regular expression, so a million lines are quick.

use crate::spec::transcript::{Matching, decimals, number_length};

const SPACES: [char; 2] = [' ', '\t'];

/// How many bytes of each line come before the first difference that counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Offsets {
    pub expected: usize,
    pub printed: usize,
}

/// Neither line has trailing spaces.
pub fn difference(expected: &str, printed: &str, matching: Matching) -> Option<Offsets> {
    if expected == printed {
        return None;
    }
    let mut walk = Walk { expected, printed, matching, at: Offsets::default() };
    if !matching.spaces {
        walk.skip_spaces();
    }
    // A number of another length may be padded otherwise.
    let (mut repadded, mut resized) = (None, false);
    let numbers = matching.has_tolerance().then(|| decimals(expected)).into_iter().flatten();
    for (span, value) in numbers {
        let before = expected[..span.start].trim_end_matches(SPACES).len();
        if !walk.text(before) {
            return Some(walk.at);
        }
        repadded = repadded.or(walk.padding());
        let rest = &printed[walk.at.printed..];
        let number = &rest[..number_length(rest, &expected[span.end..])];
        if !number.parse().is_ok_and(|number| matching.is_near(value, number)) {
            return Some(walk.at);
        }
        resized |= number.len() != span.len();
        walk.at = Offsets { expected: span.end, printed: walk.at.printed + number.len() };
        repadded = repadded.or(walk.padding());
    }
    let is_whole = walk.text(expected.len()) && walk.at.printed == printed.len();
    if is_whole { repadded.filter(|_| !resized) } else { Some(walk.at) }
}

/// The line without the differences that do not count, tolerance aside.
pub fn plain(line: &str, matching: Matching) -> std::borrow::Cow<'_, str> {
    let mut line = std::borrow::Cow::Borrowed(line);
    if !matching.spaces {
        let words: Vec<&str> = line.split(SPACES).filter(|word| !word.is_empty()).collect();
        line = words.join(" ").into();
    }
    if matching.case { line } else { line.to_lowercase().into() }
}

struct Walk<'a> {
    expected: &'a str,
    printed: &'a str,
    matching: Matching,
    at: Offsets,
}

impl<'a> Walk<'a> {
    /// Passes the spaces that both lines have here, and gives them.
    fn skip_spaces(&mut self) -> [&'a str; 2] {
        let skip = |line: &'a str, at: &mut usize| {
            let start = *at;
            *at = line.len() - line[start..].trim_start_matches(SPACES).len();
            &line[start..*at]
        };
        [skip(self.expected, &mut self.at.expected), skip(self.printed, &mut self.at.printed)]
    }

    /// Passes the spaces beside a number, and gives their place if they differ.
    fn padding(&mut self) -> Option<Offsets> {
        let at = self.at;
        let [expected, printed] = self.skip_spaces();
        let is_alike = expected == printed
            || (!self.matching.spaces && expected.is_empty() == printed.is_empty());
        (!is_alike).then_some(at)
    }

    /// Walks up to this byte of the expected line, and says whether it got there.
    fn text(&mut self, end: usize) -> bool {
        while self.at.expected < end {
            let expected = self.expected[self.at.expected..].chars().next();
            let Some((a, b)) = expected.zip(self.printed[self.at.printed..].chars().next()) else {
                return false;
            };
            if !self.matching.spaces && SPACES.contains(&a) && SPACES.contains(&b) {
                self.skip_spaces();
            } else if a == b || (!self.matching.case && a.to_lowercase().eq(b.to_lowercase())) {
                self.at.expected += a.len_utf8();
                self.at.printed += b.len_utf8();
            } else {
                return false;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::transcript::{LinePattern, Piece};

    #[test]
    fn cases_and_transcripts_agree_on_what_counts() {
        let near = Matching { tolerance: Some(0.02), ..Matching::default() };
        let loose = Matching { spaces: false, case: false, ..Matching::default() };
        for (expected, printed, matching, agrees) in [
            ("a   10.00", "a    9.99", near, true),
            ("b    0.00", "b   -0.00", near, true),
            ("|10.00|9.99 |", "| 9.99|10.00|", near, true),
            ("c 1500.00", "c 1.5e+03", near, true),
            ("It is 3.00.", "It is 3.", near, true),
            ("x = 1.50", "x =1.50", near, false),
            ("x = 1.50", "x = 1.53", near, false),
            ("x = 1.50", "x = nan", near, false),
            ("1.00 2.00", "1.00", near, false),
            ("7 items", "7.0 items", near, false),
            ("Sum:  É 4", " sum: é\t4", loose, true),
            ("a b", "ab", loose, false),
            ("a b", "a  b", Matching::default(), false),
        ] {
            let pattern = LinePattern::new(vec![Piece::Text(expected.into())], matching).unwrap();
            assert_eq!(pattern.matches(printed), agrees, "transcript: {expected} / {printed}");
            let found = difference(expected, printed, matching);
            assert_eq!(found.is_none(), agrees, "case: {expected} / {printed}");
        }
    }
}
