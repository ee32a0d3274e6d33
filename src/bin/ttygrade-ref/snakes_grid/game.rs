//! The rules of a turn.

use std::ops::RangeInclusive;

use super::board::{Board, Jump};

pub const PLAYERS: RangeInclusive<usize> = 2..=6;
pub const LONGEST_NAME: usize = 16;
const ONE_DIE_WITHIN: usize = 6;
pub const DOUBLE_SIX: usize = 12;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Player {
    pub name: String,
    /// 0 is off the board.
    pub square: usize,
    /// Finished turns. The extra roll after a double six belongs to the same turn.
    pub turns: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    pub board: Board,
    pub players: Vec<Player>,
    /// The index of the player who rolls next.
    pub next: usize,
}

/// What one roll does to a piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Overshot,
    Walked(usize),
    Jumped(Jump),
}

impl Step {
    pub fn of(board: &Board, square: usize, total: usize) -> Self {
        match square + total {
            landing if landing > board.last() => Self::Overshot,
            landing => board.starting_on(landing).map_or(Self::Walked(landing), Self::Jumped),
        }
    }

    pub fn end(self, from: usize) -> usize {
        match self {
            Self::Overshot => from,
            Self::Walked(square) => square,
            Self::Jumped(jump) => jump.to,
        }
    }
}

pub fn dice_from(board: &Board, square: usize) -> usize {
    if board.last() - square <= ONE_DIE_WITHIN { 1 } else { 2 }
}

/// A name as it can be shown and saved, or `None` if nothing is left of it.
pub fn tidy_name(text: &str) -> Option<String> {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let name: String = words.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}

impl Game {
    pub fn mover(&self) -> &Player {
        &self.players[self.next]
    }

    pub fn winner(&self) -> Option<&Player> {
        self.players.iter().find(|player| player.square == self.board.last())
    }

    /// Moves the next player by the total of their dice, and passes the turn on unless it was a double six.
    pub fn advance(&mut self, total: usize) -> Step {
        let player = &mut self.players[self.next];
        let step = Step::of(&self.board, player.square, total);
        player.square = step.end(player.square);
        if total != DOUBLE_SIX || player.square == self.board.last() {
            player.turns = player.turns.saturating_add(1);
            self.next = (self.next + 1) % self.players.len();
        }
        step
    }
}
