//! The screens of a full-screen program, for a terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthChar;

use super::{BOLD, DIM, GREEN, RED, paint};
use crate::model::{Cell, Colour, Colours, Patch, Screens};

/// Two screens of this many columns fit side by side.
const WIDEST: usize = 44;
const NARROWEST: usize = "expected".len();

/// A character at its column, and whether it differs.
type Placed = (usize, char, Colours, bool);

fn style(colours: Colours) -> Style {
    use AnsiColor::{Black, Blue, Cyan, Green, Magenta, Red, White, Yellow};
    let ansi = |colour: Colour| {
        [Black, Red, Green, Yellow, Blue, Magenta, Cyan, White][colour as usize].into()
    };
    match (colours.text, colours.background) {
        (Colour::White, Colour::Black) => Style::new(),
        (text, Colour::Black) => Style::new().fg_color(Some(ansi(text))),
        (text, background) => {
            Style::new().fg_color(Some(ansi(text))).bg_color(Some(ansi(background)))
        }
    }
}

/// A row in its colours, without the blanks at its end.
pub fn row(cells: &[Cell]) -> String {
    let used = cells.iter().rposition(|cell| *cell != Cell::blank()).map_or(0, |last| last + 1);
    let painted = |alike: &[Cell]| {
        let text: String = alike.iter().filter_map(|cell| cell.character).collect();
        paint(style(alike[0].colours), &text)
    };
    cells[..used].chunk_by(|a, b| a.colours == b.colours).map(painted).collect()
}

/// The two screens, with a pointer under each cell that differs. Wide ones are cut to the columns
/// around the first difference.
pub fn side_by_side(screens: &Screens) -> String {
    let place = |side: &[Vec<Patch>]| side.iter().map(|row| placed(row)).collect::<Vec<_>>();
    let (expected, shown) = (place(&screens.expected), place(&screens.shown));
    let all = || expected.iter().chain(&shown).flatten();
    let width = all().map(|(column, c, ..)| column + columns(*c)).max().unwrap_or(0);
    let first = all().find(|(.., differs)| *differs).map_or(0, |(column, ..)| *column);
    let start = first.saturating_sub(WIDEST / 2).min(width.saturating_sub(WIDEST));
    let window = start..start + width.clamp(NARROWEST, WIDEST);

    let heading = format!("{:1$}", "expected", window.len());
    let mut out = format!("        {}     {}\n", paint(GREEN, &heading), paint(RED, "shown"));
    let edge = paint(DIM, "│");
    for (index, (expected, shown)) in expected.iter().zip(&shown).enumerate() {
        let [(left, left_marks), (right, right_marks)] =
            [expected, shown].map(|it| cut(it, &window));
        let number = paint(DIM, &format!("{:>6}", index + 1));
        out += &format!("{number} {edge}{left}{edge}   {edge}{right}{edge}\n");
        let marks = format!("        {left_marks}     {right_marks}");
        if marks.contains('^') {
            out += &(paint(BOLD, marks.trim_end()) + "\n");
        }
    }
    if width > WIDEST {
        let note = format!("Columns {} to {} are shown.", window.start + 1, window.end);
        out += &format!("        {}\n", paint(DIM, &note));
    }
    out
}

fn columns(character: char) -> usize {
    character.width().unwrap_or(1).max(1)
}

fn placed(row: &[Patch]) -> Vec<Placed> {
    let (mut placed, mut column) = (Vec::new(), 0);
    for patch in row {
        for character in patch.text.chars() {
            placed.push((column, character, patch.colours, patch.differs));
            column += columns(character);
        }
    }
    placed
}

/// The part of a row that lies in these columns, and the pointers for the line below it.
fn cut(row: &[Placed], window: &std::ops::Range<usize>) -> (String, String) {
    let is_inside = |(column, character, ..): &&Placed| {
        *column >= window.start && column + columns(*character) <= window.end
    };
    let inside: Vec<&Placed> = row.iter().filter(is_inside).collect();
    let indent = " ".repeat(inside.first().map_or(0, |(column, ..)| column - window.start));
    let (mut text, mut marks) = (indent.clone(), indent);
    for alike in inside.chunk_by(|a, b| (a.2, a.3) == (b.2, b.3)) {
        let (.., colours, differs) = *alike[0];
        let characters: String = alike.iter().map(|(_, character, ..)| character).collect();
        let style = if differs && colours.is_plain() { BOLD.invert() } else { style(colours) };
        text += &paint(style, &characters);
        marks += &if differs { "^" } else { " " }.repeat(characters.chars().map(columns).sum());
    }
    let padding = " ".repeat(window.len().saturating_sub(marks.len()));
    (text + &padding, marks + &padding)
}
