//! Holds the cells of a screen against a picture. No I/O.

use unicode_width::UnicodeWidthChar;

use crate::model::{Cell, Colours, Patch, Screens};
use crate::play::display::row_text;
use crate::spec::transcript::Piece;
use crate::spec::transcript::screen::Picture;

/// Whether a screen's text is the picture's.
pub fn has_text(picture: &Picture, text: &str) -> bool {
    let mut rows = text.lines();
    picture.rows.iter().all(|row| row.matches(rows.next().unwrap_or_default()))
        && (picture.is_open || rows.all(str::is_empty))
}

/// The first cell that differs, counted from 0.
#[derive(Debug, PartialEq)]
pub struct Difference {
    pub row: usize,
    pub column: usize,
    /// The wanted and the shown, where only they differ.
    pub colours: Option<(Colours, Colours)>,
}

/// A screen, and the picture laid over it cell for cell.
pub struct Overlay {
    /// Pairs of a wanted and a shown cell.
    rows: Vec<Vec<(Cell, Cell)>>,
}

impl Overlay {
    pub fn new(picture: &Picture, shown: &[Vec<Cell>], colour_counts: bool) -> Self {
        let pair_up = |(index, shown): (usize, &Vec<Cell>)| {
            let bare = |cell: &Cell| Cell::new(cell.character, Colours::default());
            let shown =
                if colour_counts { shown.clone() } else { shown.iter().map(bare).collect() };
            let wanted = wanted_row(picture, index, &shown, colour_counts);
            let at = |cells: &[Cell], column| cells.get(column).copied().unwrap_or(Cell::blank());
            let columns = 0..wanted.len().max(shown.len());
            columns.map(|column| (at(&wanted, column), at(&shown, column))).collect()
        };
        let mut overlay = Self { rows: shown.iter().enumerate().map(pair_up).collect() };
        picture.scattered.iter().for_each(|character| overlay.scatter(*character));
        overlay
    }

    /// Wants this character where it is shown, if it is shown as often as it is wanted.
    fn scatter(&mut self, character: char) {
        let is_it = |cell: &Cell| cell.character == Some(character);
        let pairs = || self.rows.iter().flatten();
        if pairs().filter(|it| is_it(&it.0)).count() == pairs().filter(|it| is_it(&it.1)).count() {
            let moved = self.rows.iter_mut().flatten().filter(|it| is_it(&it.0) != is_it(&it.1));
            moved.for_each(|(wanted, shown)| *wanted = *shown);
        }
    }

    /// A wrong character is told before a wrong colour.
    pub fn first_difference(&self) -> Option<Difference> {
        let find = |differs: fn(&(Cell, Cell)) -> bool| {
            let mut rows = self.rows.iter().enumerate();
            rows.find_map(|(row, cells)| Some((row, cells.iter().position(differs)?)))
        };
        let (row, column) =
            find(|(a, b)| a.character != b.character).or_else(|| find(|(a, b)| a != b))?;
        let (wanted, shown) = self.rows[row][column];
        let is_colour = wanted.character == shown.character;
        Some(Difference {
            row,
            column,
            colours: is_colour.then_some((wanted.colours, shown.colours)),
        })
    }

    /// Both screens, cut to the part that either uses.
    pub fn screens(&self) -> Screens {
        let used = |cells: &Vec<(Cell, Cell)>| {
            let last = cells.iter().rposition(|pair| *pair != (Cell::blank(), Cell::blank()));
            last.map_or(0, |last| last + 1)
        };
        let width = self.rows.iter().map(used).max().unwrap_or(0);
        let height = self.rows.iter().rposition(|cells| used(cells) > 0).map_or(0, |last| last + 1);
        let side = |pick: fn(&(Cell, Cell)) -> Cell| {
            let row = |pairs: &Vec<(Cell, Cell)>| {
                let blanks = std::iter::repeat((Cell::blank(), Cell::blank()));
                let pairs = pairs.iter().copied().chain(blanks).take(width);
                patches(&pairs.map(|pair| (pick(&pair), pair.0 != pair.1)).collect::<Vec<_>>())
            };
            self.rows[..height].iter().map(row).collect()
        };
        Screens { expected: side(|pair| pair.0), shown: side(|pair| pair.1) }
    }
}

fn patches(cells: &[(Cell, bool)]) -> Vec<Patch> {
    let alike = cells.chunk_by(|a, b| (a.0.colours, a.1) == (b.0.colours, b.1));
    let patch = |cells: &[(Cell, bool)]| Patch {
        text: cells.iter().filter_map(|(cell, _)| cell.character).collect(),
        differs: cells[0].1,
        colours: cells[0].0.colours,
    };
    alike.map(patch).collect()
}

/// One row of the picture, with what it leaves free taken from the row that was shown.
fn wanted_row(picture: &Picture, index: usize, shown: &[Cell], colour_counts: bool) -> Vec<Cell> {
    let (pattern, text) = (picture.rows.get(index), row_text(shown));
    let mut pieces = pattern.into_iter().flat_map(|pattern| pattern.pieces());
    let has_wildcard = pieces.any(|piece| !matches!(piece, Piece::Text(_)));
    let mut cells = match pattern {
        None if picture.is_open => return shown.to_vec(),
        None => Vec::new(),
        Some(pattern) if pattern.matches(&text) => shown.to_vec(),
        Some(pattern) if has_wildcard => cells_of(&pattern.fill(&text).1),
        Some(pattern) => cells_of(&pattern.shown()),
    };
    cells.resize(cells.len().max(shown.len()), Cell::blank());
    // A wildcard moves the cells after it, so the colours of its row are free.
    let is_free = !colour_counts || has_wildcard;
    let colours = |column: usize| match is_free {
        true => shown.get(column).map(|cell| cell.colours),
        false => {
            let mut paints = picture.paints.iter();
            paints.rfind(|it| it.row == index && it.columns.contains(&column)).map(|it| it.colours)
        }
    };
    let painted = cells.iter().enumerate();
    painted.map(|(at, cell)| Cell::new(cell.character, colours(at).unwrap_or_default())).collect()
}

fn cells_of(text: &str) -> Vec<Cell> {
    let columns = |character: char| {
        std::iter::once(Some(character)).chain((character.width() == Some(2)).then_some(None))
    };
    text.chars()
        .flat_map(columns)
        .map(|character| Cell::new(character, Colours::default()))
        .collect()
}
