//! The squares, counted from 0 at the top left, and how they are drawn.

use crate::console::say;

pub type Square = u32;

const COLUMNS: Square = 8;
const ROWS: Square = 5;
pub const LAST_SQUARE: Square = COLUMNS * ROWS - 1;

/// The start, the end and the symbol of each ladder and chute.
const JUMPS: [(Square, Square, char); 6] =
    [(11, 4, '1'), (27, 6, '2'), (36, 19, '3'), (3, 17, '#'), (12, 30, '$'), (26, 35, '%')];

#[derive(Clone, Copy)]
pub struct Player {
    pub letter: char,
    /// `None` is off the board.
    pub square: Option<Square>,
}

pub enum Jump {
    /// Leads down, towards the goal.
    Chute,
    /// Leads up, away from the goal.
    Ladder,
}

/// What starts on this square, and where it leads.
pub fn has_chute_or_ladder(square: Square) -> Option<(Jump, Square)> {
    let &(start, end, _) = JUMPS.iter().find(|&&(start, ..)| start == square)?;
    Some((if end > start { Jump::Chute } else { Jump::Ladder }, end))
}

fn square_symbol(square: Square) -> char {
    JUMPS
        .iter()
        .find(|&&(start, end, _)| square == start || square == end)
        .map_or(' ', |&(.., symbol)| symbol)
}

/// Prints the board and the blank line below it.
pub fn print_board(players: &[Player]) {
    let mut text = String::new();
    for row in 0..ROWS {
        for square in row * COLUMNS..(row + 1) * COLUMNS {
            let piece = players.iter().find(|player| player.square == Some(square));
            let symbol = piece.map_or_else(|| square_symbol(square), |player| player.letter);
            text.extend(['|', ' ', symbol, ' ']);
        }
        text.push_str("|\n");
    }
    say(&text);
}
