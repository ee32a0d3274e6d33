//! One game, played at the keyboard.

use super::board::Kind;
use super::draw::{LEGEND, Painter};
use super::files::{self, Win};
use super::forecast::expected_turns;
use super::game::{DOUBLE_SIX, Game, Step, dice_from};
use super::{fresh_rng, save_file};
use crate::console::{ask, say};

/// Plays until somebody wins or the players leave. `None` is the end of input.
pub fn play(mut game: Game) -> Option<()> {
    let (painter, expected) = (Painter::for_stdout(), expected_turns(&game.board));
    say(&format!("\n{}{LEGEND}\n{}", painter.grid(&game), painter.standings(&game, &expected)));
    while game.winner().is_none() {
        let prompt = format!("{}, press Enter to roll (s to save, q to quit): ", game.mover().name);
        match ask(&prompt)?.to_lowercase().as_str() {
            "" | "r" | "roll" => {
                // The news goes below the grid, where a short window still shows it.
                let news = roll(&mut game);
                let standings = if game.winner().is_none() {
                    painter.standings(&game, &expected)
                } else {
                    String::new()
                };
                say(&format!("\n{}{standings}\n{news}", painter.grid(&game)));
            }
            "s" | "save" => save("game", &save_file::game_text(&game)),
            "q" | "quit" => return Some(()),
            _ => say("That key does nothing here."),
        }
    }
    celebrate(&game);
    Some(())
}

fn roll(game: &mut Game) -> String {
    let (mover, name, mut rng) = (game.next, game.mover().name.clone(), fresh_rng());
    let dice: Vec<usize> =
        (0..dice_from(&game.board, game.mover().square)).map(|_| rng.usize(1..=6)).collect();
    let total = dice.iter().sum();
    let mut news = vec![match dice[..] {
        [first, second] => format!("{name} rolled {first} and {second}."),
        _ => format!("{name} is close to the finish, and rolled a {total}."),
    }];
    match game.advance(total) {
        Step::Overshot => news.push("That is too far: it takes an exact roll to finish.".to_owned()),
        Step::Walked(_) => {}
        Step::Jumped(jump) => news.push(match (jump.kind, jump.from, jump.to) {
            (Kind::Snake, from, to) => {
                format!("Oh no! You have landed on a snake and fallen back from square {from} to square {to}")
            }
            (Kind::Ladder, from, to) => {
                format!("Hooray! You have landed on a ladder and climbed from square {from} up to square {to}!")
            }
        }),
    }
    news.push(format!("{name} is now at square {}.", game.players[mover].square));
    if total == DOUBLE_SIX && game.winner().is_none() {
        news.push(format!("Double six! {name} has another turn."));
    }
    news.join("\n")
}

fn save(kind: &str, text: &str) {
    say(&match files::save_new(kind, text) {
        Ok(name) => format!("The {kind} is saved as {name}."),
        Err(error) => format!("The {kind} could not be saved: {error}."),
    });
}

fn celebrate(game: &Game) {
    let Some(winner) = game.winner() else { return };
    let (name, turns) = (winner.name.clone(), winner.turns);
    say(&format!("\n{name} wins in {turns} turn{}!", if turns == 1 { "" } else { "s" }));
    save("board", &save_file::board_text(&game.board));
    if let Err(error) = files::record(&Win { turns, size: game.board.size(), name }) {
        say(&format!("The win could not be recorded: {error}."));
    }
}
