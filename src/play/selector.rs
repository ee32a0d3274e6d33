//! A menu in which the arrow keys move a highlight. It is found by pressing them.

use std::ops::Range;

use super::display::{Display, Glyph};
use super::stage::Run;
use crate::model::{Input, Key, Result, Steer};
use crate::spec::transcript::screen::TIME_FOR_A_TURN;

/// Each pair moves the highlight on and back.
const KEY_PAIRS: [[&str; 2]; 4] = [["down", "up"], ["right", "left"], ["s", "w"], ["j", "k"]];
const MOST_ENTRIES: usize = 24;

type Rows = Vec<Vec<Glyph>>;

#[derive(Debug, PartialEq)]
pub struct Selector {
    keys: [&'static str; 2],
    entries: Vec<Entry>,
}

#[derive(Debug, PartialEq)]
struct Entry {
    label: String,
    /// Its cells while it is highlighted, and the column of the first.
    glyphs: Vec<Glyph>,
    column: usize,
    /// The letters and digits of its row, highlighted and not.
    rows: [String; 2],
}

impl Selector {
    /// Presses keys in a run that is then of no further use.
    pub fn discover(mut run: Run) -> Result<Option<Self>> {
        for keys in KEY_PAIRS {
            match screens_under(&mut run, keys)? {
                Some((screens, _)) if screens.len() == 1 => {}
                found => return Ok(found.and_then(|(all, wraps)| Self::read(keys, &all, wraps))),
            }
        }
        Ok(None)
    }

    /// `screens` holds one for each place of the highlight, in the order in which it moves.
    fn read(keys: [&'static str; 2], screens: &[Rows], wraps: bool) -> Option<Self> {
        let marks: Vec<_> =
            (0..screens.len()).map(|at| highlight(screens, at)).collect::<Option<_>>()?;
        let entry = |(at, (row, marked)): (usize, &(usize, Range<usize>))| {
            let beside = || marks.iter().filter(|it| it.0 == *row).map(|it| it.1.start);
            let glyphs = &screens[at][*row];
            let start = if beside().any(|other| other < marked.start) { marked.start } else { 0 };
            let next = beside().filter(|other| *other > marked.start).min();
            let end = (start + phrase_length(&glyphs[start..])).max(marked.end);
            let own = &glyphs[start..end.min(next.unwrap_or(end))];
            let other = &screens[(at + 1) % screens.len()][*row];
            let rows = [glyphs, other].map(|row| letters_and_digits(&text(row)));
            Entry { label: words(own), glyphs: own.to_vec(), column: start, rows }
        };
        let mut entries: Vec<Entry> = marks.iter().enumerate().map(entry).collect();
        let first = (0..marks.len()).min_by_key(|at| (marks[*at].0, marks[*at].1.start))?;
        entries.rotate_left(if wraps { first } else { 0 });
        entries.iter().all(|entry| !entry.label.is_empty()).then_some(Self { keys, entries })
    }

    pub fn labels(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.label.as_str()).collect()
    }

    /// Whether a printed line is one of the menu's own.
    pub fn owns(&self, line: &str) -> bool {
        let line = letters_and_digits(line);
        self.entries.iter().any(|entry| entry.rows.contains(&line))
    }

    /// The entry that is highlighted. Earlier showings of the menu may stand above.
    pub fn highlighted(&self, rows: &[Vec<Glyph>]) -> Option<usize> {
        rows.iter().rev().find_map(|row| {
            let is_here = |entry: &Entry| {
                row.get(entry.column..).is_some_and(|rest| rest.starts_with(&entry.glyphs))
            };
            self.entries.iter().position(is_here)
        })
    }

    /// Whether the keys move the highlight now. A menu may stay on the screen during a question.
    pub fn is_live(&self, mut run: Run, at: usize) -> Result<bool> {
        let next = if at + 1 < self.entries.len() { at + 1 } else { at - 1 };
        self.go(&mut run, at, next)?;
        Ok(waiting_screen(&run).and_then(|rows| self.highlighted(&rows)) == Some(next))
    }

    /// Moves the highlight.
    pub fn go(&self, run: &mut Run, from: usize, to: usize) -> Result<()> {
        (0..from.abs_diff(to)).try_for_each(|_| press(run, self.keys[usize::from(to < from)]))
    }
}

fn press(run: &mut Run, name: &str) -> Result<()> {
    let steer = Steer { wait: TIME_FOR_A_TURN, ..Steer::default() };
    Key::named(name).map_or(Ok(()), |key| run.send(Input::Press(key), steer))
}

/// The screen of a run that waits for a key.
pub fn waiting_screen(run: &Run) -> Option<Rows> {
    run.display().filter(|_| run.reads_keys()).map(Display::glyphs)
}

/// The screens through which a pair of keys leads, and whether the last leads to the first.
fn screens_under(run: &mut Run, [on, back]: [&str; 2]) -> Result<Option<(Vec<Rows>, bool)>> {
    let mut screens: Vec<Rows> = Vec::new();
    for key in [on, back] {
        screens.drain(..screens.len().saturating_sub(1));
        loop {
            press(run, key)?;
            let screen = waiting_screen(run).filter(|_| screens.len() <= MOST_ENTRIES);
            match screen {
                None => return Ok(None),
                Some(screen) if screens.last() == Some(&screen) => break,
                Some(screen) if screens.first() == Some(&screen) => {
                    return Ok(Some((screens, true)).filter(|_| key == on));
                }
                Some(screen) => screens.push(screen),
            }
        }
    }
    screens.reverse();
    Ok(Some((screens, false)))
}

/// The row and columns in which one screen stands out from all the others, and has their words.
fn highlight(screens: &[Rows], at: usize) -> Option<(usize, Range<usize>)> {
    screens[at].iter().enumerate().find_map(|(row, own)| {
        let others = screens.iter().enumerate().filter(|(other, _)| *other != at);
        let others: Vec<&[Glyph]> = others.map(|(_, rows)| &*rows[row]).collect();
        let stands_out = |column: &usize| {
            let usual = others[0][*column];
            // Of two screens, each differs from the other at both entries. A mark may push its label aside.
            let is_stronger = || (first_word(own), own[*column]) > (first_word(others[0]), usual);
            let is_odd = own[*column] != usual && (others.len() > 1 || is_stronger());
            is_odd && others.iter().all(|other| other[*column] == usual)
        };
        let mut columns = (0..own.len()).filter(stands_out);
        let first = columns.next()?;
        let label = words(own).to_lowercase();
        let is_entry = others.iter().all(|other| words(other).to_lowercase() == label);
        (is_entry && !label.is_empty())
            .then(|| (row, first..columns.next_back().unwrap_or(first) + 1))
    })
}

fn first_word(glyphs: &[Glyph]) -> usize {
    let is_letter = |glyph: &Glyph| glyph.character.is_none_or(char::is_alphabetic);
    glyphs.windows(2).position(|pair| pair.iter().all(is_letter)).unwrap_or(0)
}

/// Up to the first wide gap after a word, beyond which something else may be drawn.
fn phrase_length(glyphs: &[Glyph]) -> usize {
    let word = first_word(glyphs);
    let is_gap = |pair: &[Glyph]| pair.iter().all(|glyph| glyph.character == Some(' '));
    glyphs[word..].windows(2).position(is_gap).map_or(glyphs.len(), |gap| word + gap)
}

fn text(glyphs: &[Glyph]) -> String {
    glyphs.iter().filter_map(|glyph| glyph.character).collect()
}

/// Without single letters, which may be the highlight, as in `[x]`.
fn words(glyphs: &[Glyph]) -> String {
    let text = text(glyphs);
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() > 1);
    words.collect::<Vec<_>>().join(" ")
}

fn letters_and_digits(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Size;

    fn drawn(printed: &str) -> Rows {
        let mut display = Display::new(Size { columns: 40, rows: 6 }).unwrap();
        display.draw(printed.replace('\n', "\r\n").as_bytes(), false);
        display.glyphs()
    }

    /// Draws the labels once for each, with that one in the first form and the others in the second.
    fn screens(labels: &[&str], forms: [&str; 2]) -> Vec<Rows> {
        let screen = |chosen: &&str| {
            let entry = |label: &&str| forms[usize::from(label != chosen)].replace('_', label);
            drawn(&format!("Help on {chosen}\n{}", labels.iter().map(entry).collect::<String>()))
        };
        labels.iter().map(screen).collect()
    }

    #[test]
    fn any_kind_of_highlight_is_read() {
        for forms in [
            ["> _\n", "  _\n"],
            ["-> _\n", "_\n"],
            ["[x] _\n", "[ ] _\n"],
            ["| _    <\n", "| _\n"],
            ["\x1b[7m_\x1b[0m\n", "_\n"],
            ["\x1b[1m1. _\x1b[0m\n", "1. _\n"],
            ["\x1b[97m_\n", "\x1b[37m_\n"],
            ["[_] ", " _  "],
            ["\x1b[44m_\x1b[0m ", "_ "],
        ] {
            for labels in [&["Pay in", "List", "Quit"][..], &["Yes", "No"]] {
                let mut screens = screens(labels, forms);
                screens.rotate_left(1);
                let selector = Selector::read(KEY_PAIRS[0], &screens, true).unwrap();
                assert_eq!(selector.labels(), labels, "{forms:?}");
                assert_eq!(selector.highlighted(&screens[0]), Some(1), "{forms:?}");
            }
        }
    }

    #[test]
    fn screens_that_say_different_things_are_no_menu() {
        let screens = ["Pay in\nQuit\nNo such key", "Pay in\nQuit\nChoose"].map(drawn);
        assert_eq!(Selector::read(KEY_PAIRS[0], &screens, true), None);
    }
}
