//! How many more turns a player can expect to need.

use super::board::Board;
use super::game::{DOUBLE_SIX, Step, dice_from};

const PRECISION: f64 = 1e-3;
/// Ends the sum on a hand-made board that cannot be won.
const MOST_SWEEPS: usize = 1000;

/// The chance of each total.
fn totals(dice: usize) -> Vec<(usize, f64)> {
    match dice {
        1 => (1..=6).map(|total| (total, 1.0 / 6.0)).collect(),
        _ => (2..=12_usize).map(|total| (total, (6 - total.abs_diff(7)) as f64 / 36.0)).collect(),
    }
}

/// The expected number of turns to the finish, by square. A square's value depends on those that it leads to, snakes
/// included, so the board is swept from the top until the values settle.
pub fn expected_turns(board: &Board) -> Vec<f64> {
    let last = board.last();
    let outcomes = |square| -> Vec<(usize, f64, f64)> {
        let outcome = |(total, chance)| {
            let end = Step::of(board, square, total).end(square);
            (end, chance, if total == DOUBLE_SIX && end != last { 0.0 } else { 1.0 })
        };
        totals(dice_from(board, square)).into_iter().map(outcome).collect()
    };
    let outcomes: Vec<_> = (0..last).map(outcomes).collect();
    let mut expected = vec![0.0; last + 1];
    for _ in 0..MOST_SWEEPS {
        let mut change: f64 = 0.0;
        for square in (0..last).rev() {
            let (mut sum, mut leaves) = (0.0, 1.0);
            for &(end, chance, turns) in &outcomes[square] {
                sum += chance * (turns + if end == square { 0.0 } else { expected[end] });
                leaves -= if end == square { chance } else { 0.0 };
            }
            change = change.max(sum / leaves - expected[square]);
            expected[square] = sum / leaves;
        }
        if change < PRECISION {
            break;
        }
    }
    expected
}

#[cfg(test)]
mod tests {
    use super::super::board::Kind;
    use super::super::game::{Game, Player};
    use super::*;

    #[test]
    fn an_exact_roll_of_one_die_takes_six_turns() {
        let expected = expected_turns(&Board::empty(8).unwrap());
        assert!(expected[58..64].iter().all(|turns| (turns - 6.0).abs() < 0.01), "{expected:?}");
    }

    #[test]
    fn the_forecast_is_the_mean_of_played_games() {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut board = Board::empty(8).unwrap();
        board.scatter(Kind::Snake, 8, &mut rng);
        board.scatter(Kind::Ladder, 4, &mut rng);
        let mut play = || {
            let players = vec![Player { name: "A".into(), square: 0, turns: 0 }];
            let mut game = Game { board: board.clone(), players, next: 0 };
            while game.winner().is_none() {
                game.advance(
                    (0..dice_from(&board, game.mover().square)).map(|_| rng.usize(1..=6)).sum(),
                );
            }
            f64::from(game.mover().turns)
        };
        let mean = (0..5000).map(|_| play()).sum::<f64>() / 5000.0;
        assert!((mean / expected_turns(&board)[0] - 1.0).abs() < 0.03, "{mean}");
    }
}
