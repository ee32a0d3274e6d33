//! A diff laid out in two columns.

use serde::Serialize;

use crate::model::{Diff, DiffLine};

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Row {
    Same { line: Cell },
    Changed { expected: Option<Cell>, printed: Option<Cell> },
    Folded { count: usize },
    Cut { count: usize },
}

/// A line, split around the stretch that differs.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Cell {
    before: String,
    /// Present and empty where something is missing at this place.
    marked: Option<String>,
    after: String,
    typed: Option<String>,
}

impl Cell {
    fn new(text: &str, typed: &Option<String>) -> Self {
        Self { before: text.to_owned(), typed: typed.clone(), ..Self::default() }
    }

    /// Marks all but the first `start` and the last `end` characters.
    fn mark(&mut self, start: usize, end: usize) {
        let text: Vec<char> = self.before.chars().collect();
        let (before, rest) = text.split_at(start.min(text.len()));
        let (marked, after) = rest.split_at(rest.len().saturating_sub(end));
        self.before = before.iter().collect();
        self.marked = Some(marked.iter().collect());
        self.after = after.iter().collect();
    }
}

/// Pairs the expected and the printed lines of each stretch of differences, in order.
pub fn side_by_side(diff: &Diff) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut stretch = Stretch::default();
    for (index, line) in diff.lines.iter().enumerate() {
        let wrong_at = diff.pointer.filter(|pointer| pointer.row == index).map(|p| p.offset);
        let row = match line {
            DiffLine::Expected { text, typed } => {
                stretch.expected.push(Cell::new(text, typed));
                continue;
            }
            DiffLine::Printed { text, typed } => {
                stretch.printed.push((Cell::new(text, typed), wrong_at));
                continue;
            }
            DiffLine::Same { text, typed } => Row::Same { line: Cell::new(text, typed) },
            DiffLine::Folded { count } => Row::Folded { count: *count },
            DiffLine::Cut { count } => Row::Cut { count: *count },
        };
        rows.extend(std::mem::take(&mut stretch).into_rows());
        rows.push(row);
    }
    rows.extend(stretch.into_rows());
    rows
}

#[derive(Default)]
struct Stretch {
    expected: Vec<Cell>,
    /// Each with the place of its first wrong character, where the judge named one.
    printed: Vec<(Cell, Option<usize>)>,
}

impl Stretch {
    fn into_rows(self) -> impl Iterator<Item = Row> {
        let (mut expected, mut printed) =
            (self.expected.into_iter().peekable(), self.printed.into_iter().peekable());
        // A blank line is never the wrong version of a line that says something.
        let mut next = move || {
            let blank = |cell: &Cell| cell.before.is_empty();
            match (expected.peek().map(blank), printed.peek().map(|(cell, _)| blank(cell))) {
                (Some(true), Some(false)) => (expected.next(), None),
                (Some(false), Some(true)) => (None, printed.next()),
                _ => (expected.next(), printed.next()),
            }
        };
        std::iter::from_fn(move || match next() {
            (None, None) => None,
            (Some(mut expected), Some((mut printed, wrong_at))) => {
                mark_difference(&mut expected, &mut printed, wrong_at);
                Some(Row::Changed { expected: Some(expected), printed: Some(printed) })
            }
            (expected, printed) => {
                Some(Row::Changed { expected, printed: printed.map(|(cell, _)| cell) })
            }
        })
    }
}

fn mark_difference(expected: &mut Cell, printed: &mut Cell, wrong_at: Option<usize>) {
    let (wanted, got) = (&expected.before, &printed.before);
    if wanted == got {
        return;
    }
    let start = wanted.chars().zip(got.chars()).take_while(|(a, b)| a == b).count();
    let room = wanted.chars().count().min(got.chars().count()) - start;
    let from_the_end = wanted.chars().rev().zip(got.chars().rev());
    let end = from_the_end.take_while(|(a, b)| a == b).count().min(room);
    expected.mark(start, end);
    // The judge knows better where a wildcard or a loose match hides an earlier difference.
    printed.mark(wrong_at.unwrap_or(start), end);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(expected: &[&str], printed: &[&str]) -> Vec<Row> {
        let expected =
            expected.iter().map(|t| DiffLine::Expected { text: t.to_string(), typed: None });
        let printed =
            printed.iter().map(|t| DiffLine::Printed { text: t.to_string(), typed: None });
        side_by_side(&Diff { lines: expected.chain(printed).collect(), pointer: None })
    }

    fn cell(before: &str, marked: Option<&str>, after: &str) -> Option<Cell> {
        let marked = marked.map(String::from);
        Some(Cell { before: before.into(), marked, after: after.into(), typed: None })
    }

    #[test]
    fn a_missing_character_is_marked_on_both_sides() {
        let (expected, printed) = (cell("Olé", Some(","), " Ann"), cell("Olé", Some(""), " Ann"));
        assert_eq!(rows(&["Olé, Ann"], &["Olé Ann"]), [Row::Changed { expected, printed }]);
    }

    #[test]
    fn a_repeated_character_is_marked_once() {
        let (expected, printed) = (cell("aa", Some(""), ""), cell("aa", Some("a"), ""));
        assert_eq!(rows(&["aa"], &["aaa"]), [Row::Changed { expected, printed }]);
    }

    #[test]
    fn an_extra_line_stands_opposite_nothing() {
        let extra = Row::Changed { expected: None, printed: cell("c", None, "") };
        assert_eq!(rows(&["a"], &["b", "c"]).last(), Some(&extra));
    }
}
