//! A line without what varies in it, so that two printings of one message compare equal.

use super::values::occurrences;
use crate::play::question::NAME;

/// What stands for a number, or for something that was typed.
const ANY: char = '0';

/// A printed line that is not blank.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub text: String,
    pub shape: String,
}

pub struct Shapes {
    /// The texts that are typed, the longest first.
    typed: Vec<String>,
}

impl Shapes {
    pub fn new<'a>(typed: impl Iterator<Item = &'a str>) -> Self {
        // A single letter would also hide the `y` of `y/n`.
        let is_text = |text: &&str| text.len() > 1 && text.contains(char::is_alphabetic);
        let mut typed: Vec<String> = typed.chain([NAME]).filter(is_text).map(plain).collect();
        typed.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        typed.dedup();
        Self { typed }
    }

    pub fn lines(&self, screen: &str) -> Vec<Line> {
        let said = screen.lines().map(str::trim).filter(|line| !line.is_empty());
        said.map(|line| Line { text: line.to_owned(), shape: self.of(line) }).collect()
    }

    pub fn of(&self, line: &str) -> String {
        let line = self.typed.iter().fold(plain(line), |line, typed| without(line, typed));
        let mut shape = String::with_capacity(line.len());
        for c in line.chars() {
            if c.is_ascii_digit() {
                let is_sign = |c| c == '-' || c == '+';
                let goes_on = shape.strip_suffix(['.', ',']).unwrap_or(&shape).strip_suffix(ANY);
                let signed = || shape.strip_suffix(is_sign).unwrap_or(&shape);
                shape.truncate(goes_on.unwrap_or_else(signed).len());
            }
            shape.push(if c.is_ascii_digit() { ANY } else { c });
        }
        shape
    }
}

/// In small letters, with single spaces.
pub fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The line with a placeholder wherever these words stand.
pub fn without(mut line: String, words: &str) -> String {
    for place in occurrences(&line, words).into_iter().rev() {
        line.replace_range(place, ANY.encode_utf8(&mut [0; 4]));
    }
    line
}
