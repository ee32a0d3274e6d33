//! The board, and the rules on where snakes and ladders may lie.

use std::collections::BTreeMap;

use fastrand::Rng;

pub const SIZES: [usize; 3] = [8, 10, 12];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Snake,
    Ladder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Jump {
    pub kind: Kind,
    pub from: usize,
    pub to: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error("square {0} cannot hold a snake or a ladder")]
    Square(usize),
    #[error("square {0} has a snake or a ladder already")]
    Taken(usize),
    #[error("a snake must lead down to a lower row")]
    Snake,
    #[error("a ladder must lead up to a higher row")]
    Ladder,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    size: usize,
    /// Each jump, under both of its squares.
    ends: BTreeMap<usize, Jump>,
}

impl Board {
    pub fn empty(size: usize) -> Option<Self> {
        SIZES.contains(&size).then(|| Self { size, ends: BTreeMap::new() })
    }

    /// The most snakes that `scatter` places, and the most ladders. That leaves half the squares free.
    pub fn most_of_a_kind(&self) -> usize {
        self.size
    }

    pub fn scatter(&mut self, kind: Kind, count: usize, rng: &mut Rng) {
        while self.jumps(kind).count() < count.min(self.most_of_a_kind()) {
            let (from, to) = (rng.usize(2..self.last()), rng.usize(2..self.last()));
            // A jump that does not fit is simply drawn again.
            self.add(Jump { kind, from, to }).ok();
        }
    }

    pub fn add(&mut self, jump: Jump) -> Result<(), Misfit> {
        for square in [jump.from, jump.to] {
            if !(2..self.last()).contains(&square) {
                return Err(Misfit::Square(square));
            }
            if self.ends.contains_key(&square) {
                return Err(Misfit::Taken(square));
            }
        }
        let row = |square: usize| (square - 1) / self.size;
        match jump.kind {
            Kind::Snake if row(jump.to) >= row(jump.from) => return Err(Misfit::Snake),
            Kind::Ladder if row(jump.to) <= row(jump.from) => return Err(Misfit::Ladder),
            _ => self.ends.extend([(jump.from, jump), (jump.to, jump)]),
        }
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn last(&self) -> usize {
        self.size * self.size
    }

    pub fn jumps(&self, kind: Kind) -> impl Iterator<Item = Jump> {
        let starts = self
            .ends
            .iter()
            .filter(move |(square, jump)| jump.from == **square && jump.kind == kind);
        starts.map(|(_, jump)| *jump)
    }

    /// The jump that starts or ends on a square.
    pub fn touching(&self, square: usize) -> Option<Jump> {
        self.ends.get(&square).copied()
    }

    pub fn starting_on(&self, square: usize) -> Option<Jump> {
        self.touching(square).filter(|jump| jump.from == square)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;

    fn holds_to_the_handout(size: usize, snakes: usize, ladders: usize, rng: &mut Rng) {
        let mut board = Board::empty(size).unwrap();
        board.scatter(Kind::Snake, snakes, rng);
        board.scatter(Kind::Ladder, ladders, rng);
        let row = |square: usize| square.div_ceil(size);
        assert_eq!(
            (board.jumps(Kind::Snake).count(), board.jumps(Kind::Ladder).count()),
            (snakes, ladders)
        );
        for ladder in board.jumps(Kind::Ladder) {
            assert!(
                1 <= ladder.from && ladder.from < ladder.to && ladder.to <= size * size,
                "(c) {ladder:?}"
            );
            assert_ne!(row(ladder.from), row(ladder.to), "(d)");
        }
        for snake in board.jumps(Kind::Snake) {
            assert!(
                1 <= snake.to && snake.to < snake.from && snake.from < size * size,
                "(a) {snake:?}"
            );
            assert_ne!(row(snake.from), row(snake.to), "(b)");
            for ladder in board.jumps(Kind::Ladder) {
                assert_ne!(snake.from, ladder.to, "(e)");
                assert_ne!(snake.to, ladder.from, "(f)");
                assert!(
                    snake.from != ladder.from && snake.to != ladder.to,
                    "{snake:?} meets {ladder:?}"
                );
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn boards_of_every_size_and_count_keep_the_placement_rules(seed: u64) {
            let mut rng = Rng::with_seed(seed);
            for size in SIZES {
                let most = Board::empty(size).unwrap().most_of_a_kind();
                for (snakes, ladders) in (0..=most).flat_map(|snakes| (0..=most).map(move |ladders| (snakes, ladders))) {
                    holds_to_the_handout(size, snakes, ladders, &mut rng);
                }
            }
        }
    }
}
