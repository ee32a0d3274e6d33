//! Finds a transcript's values in printed text. No I/O.

use std::ops::Range;

use regex::{Regex, regex};
use unicode_normalization::UnicodeNormalization;

use super::shape::plain;
use crate::spec::transcript::Matching;
use crate::spec::transcript::free::{Check, Value, Wanted};

/// Dates and times come first, so that their parts are not taken for numbers.
fn digits() -> &'static Regex {
    regex!(
        r"(?x)
    (?<moment> [0-9]{1,4}-[0-9]{2}-[0-9]{2,4} | [0-9]{1,4}/[0-9]{1,2}/[0-9]{2,4} | [0-9]{1,2}:[0-9]{2}:[0-9]{2} )
  | [0-9]+ (?:[.,'’\u{a0}\u{202f}][0-9]+)* (?:[eE][-+][0-9]+)?"
    )
}

const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// How a check came out wrong.
#[derive(Debug, Clone, PartialEq)]
pub enum Miss {
    Absent(Wanted),
    Present(Wanted),
    OutOfOrder(Vec<Wanted>),
}

/// Printed text, ready to be searched.
pub struct Output {
    text: String,
    numbers: Vec<(Range<usize>, f64)>,
    matching: Matching,
}

impl Output {
    pub fn new(text: &str, matching: Matching) -> Self {
        let text = plain(text).nfc().collect::<String>();
        Self { numbers: numbers(&text), text, matching }
    }

    pub fn judge(&self, check: &Check) -> Option<Miss> {
        match check {
            Check::Never(wanted) => {
                (!self.places(wanted).is_empty()).then(|| Miss::Present(wanted.clone()))
            }
            Check::Shows(all) => self.absent(all),
            Check::InOrder(all) => self.absent(all).or_else(|| {
                let next = |from: usize, wanted| {
                    let later = self.places(wanted).into_iter().filter(|at| at.start >= from);
                    later.map(|at| at.end).min()
                };
                all.iter().try_fold(0, next).is_none().then(|| Miss::OutOfOrder(all.clone()))
            }),
        }
    }

    /// A value that is wanted twice must be shown twice.
    fn absent(&self, all: &[Wanted]) -> Option<Miss> {
        let times = |wanted| all.iter().filter(|other| *other == wanted).count();
        all.iter()
            .find(|wanted| self.places(wanted).len() < times(*wanted))
            .cloned()
            .map(Miss::Absent)
    }

    fn places(&self, wanted: &Wanted) -> Vec<Range<usize>> {
        let of = |value: &Value| match value.number {
            Some(number) => {
                let near = self.numbers.iter().filter(|(_, n)| self.matching.is_near(number, *n));
                near.map(|(place, _)| place.clone()).collect()
            }
            None => occurrences(&self.text, &plain(&value.written).nfc().collect::<String>()),
        };
        wanted.0.iter().flat_map(of).collect()
    }
}

/// Where the words stand in a text, other than within a longer word.
pub fn occurrences(text: &str, words: &str) -> Vec<Range<usize>> {
    // A currency or a unit may touch a number. Chinese and Japanese put no spaces between their words.
    let has_letters = words.contains(char::is_alphabetic);
    let is_part = |c: char| c.is_numeric() || (has_letters && c.is_alphabetic() && c < '\u{2e80}');
    let joins = |c: Option<char>| c.is_some_and(is_part);
    let is_whole = |place: &Range<usize>| {
        let runs_in = joins(words.chars().next()) && joins(text[..place.start].chars().next_back());
        let runs_on = joins(words.chars().next_back()) && joins(text[place.end..].chars().next());
        !runs_in && !runs_on && !place.is_empty()
    };
    text.match_indices(words).map(|(at, _)| at..at + words.len()).filter(is_whole).collect()
}

/// Each number in a text, with its place.
pub fn numbers(text: &str) -> Vec<(Range<usize>, f64)> {
    let mut numbers = Vec::new();
    for found in digits().captures_iter(text) {
        if found.name("moment").is_some() {
            continue;
        }
        let (digits, mut start) = (&found[0], found.get_match().start());
        let sign = if is_negative(&text[..start]) { -1.0 } else { 1.0 };
        if let Some(value) = value_of(digits) {
            numbers.push((found.get_match().range(), sign * value));
            continue;
        }
        // Commas that group nothing part the items of a list.
        for (index, item) in digits.split(',').enumerate() {
            let value =
                item.parse::<f64>().map(|value| if index == 0 { sign * value } else { value });
            numbers.extend(value.map(|value| (start..start + item.len(), value)));
            start += item.len() + 1;
        }
    }
    numbers
}

/// Whether this text ends in a minus sign, as in `-$`, and not in a dash, as in `Dune-` or `---`.
fn is_negative(before: &str) -> bool {
    let before = before.strip_suffix(CURRENCIES).unwrap_or(before);
    let ahead = before.strip_suffix(['-', '−']);
    ahead.is_some_and(|ahead| !ahead.ends_with(|c: char| c.is_alphanumeric() || c == '-'))
}

/// Reads `1250.5`, `1,250.50`, `1.250,50` and `12,75`.
fn value_of(digits: &str) -> Option<f64> {
    let read = |point: char| {
        let (whole, fraction) = digits.split_once(point).unwrap_or((digits, "0"));
        let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
        let is_grouped = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
        let fits = (groups.len() == 1 || is_grouped) && (point == '.' || fraction.len() <= 2);
        format!("{}.{fraction}", groups.concat()).parse().ok().filter(|_| fits)
    };
    digits.parse().ok().or_else(|| read('.')).or_else(|| read(','))
}
