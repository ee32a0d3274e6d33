//! The board and the moves.

const LAST_SQUARE: u32 = 30;
const JUMP: u32 = 3;
/// The snake on 6 is the one in the handout's example.
const SNAKES: [u32; 3] = [6, 19, 24];
const LADDERS: [u32; 3] = [3, 12, 28];

#[derive(Clone, Copy)]
pub enum Tile {
    Normal,
    Snake,
    Ladder,
}

impl Tile {
    fn at(square: u32) -> Self {
        if SNAKES.contains(&square) {
            Self::Snake
        } else if LADDERS.contains(&square) {
            Self::Ladder
        } else {
            Self::Normal
        }
    }

    pub fn letter(self) -> char {
        match self {
            Self::Normal => 'N',
            Self::Snake => 'S',
            Self::Ladder => 'L',
        }
    }
}

#[derive(Clone, Copy)]
pub struct Turn {
    pub player: usize,
    pub from: u32,
    pub roll: u32,
    pub tile: Tile,
    pub to: u32,
}

impl Turn {
    pub fn wins(self) -> bool {
        self.to == LAST_SQUARE
    }
}

pub struct Game {
    squares: [u32; 2],
    mover: usize,
}

impl Game {
    pub fn new() -> Self {
        Self { squares: [1; 2], mover: 0 }
    }

    /// Moves the player whose turn it is, with at most one jump.
    pub fn advance(&mut self, roll: u32) -> Turn {
        let mover = self.mover;
        let from = self.squares[mover];
        let landing = from + roll;
        let tile = Tile::at(landing);
        let to = match tile {
            Tile::Normal => landing,
            Tile::Snake => landing - JUMP,
            Tile::Ladder => landing + JUMP,
        }
        .min(LAST_SQUARE);
        self.squares[mover] = to;
        self.mover = (mover + 1) % self.squares.len();
        Turn { player: mover + 1, from, roll, tile, to }
    }
}
