//! Snakes and ladders on 30 squares: the keys and the texts.

mod die;
mod game;

use crate::console::{ask, say};
use die::Die;
use game::{Game, Turn};

#[derive(clap::Args)]
pub struct Options {
    /// Start each turn line with the turn's number
    #[arg(long)]
    turn_numbers: bool,
    /// End the game after this many turns
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    max_turns: u32,
}

enum Ending {
    Won { player: usize },
    Quit,
    OutOfTurns,
}

pub fn play(options: &Options) {
    say("Press C to continue next turn, or E to end the game:");
    let ending = play_turns(options);
    say("-- GAME OVER --");
    match ending {
        Ending::Won { player } => say(&format!("Player {player} is the winner!!!")),
        Ending::Quit => say("Thanks for playing!!!"),
        Ending::OutOfTurns => say("The maximum number of turns has been reached..."),
    }
}

fn play_turns(options: &Options) -> Ending {
    let die = Die::from_clock();
    let mut game = Game::new();
    for number in 1..=options.max_turns {
        if !wants_another_turn() {
            return Ending::Quit;
        }
        let turn = game.advance(die.roll());
        let Turn { player, from, roll, tile, to } = turn;
        let prefix = if options.turn_numbers { format!("{number} ") } else { String::new() };
        say(&format!("{prefix}{player} {from} {roll} {} {to}", tile.letter()));
        if turn.wins() {
            return Ending::Won { player };
        }
    }
    Ending::OutOfTurns
}

/// Reads until C or E. The end of input counts as E.
fn wants_another_turn() -> bool {
    loop {
        match ask("").as_deref() {
            Some("C" | "c") => return true,
            Some("E" | "e") | None => return false,
            Some("") => {}
            Some(_) => {
                say("Invalid option, please press C to continue next turn or E to end the game")
            }
        }
    }
}
