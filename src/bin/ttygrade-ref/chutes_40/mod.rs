//! Chutes and ladders on 40 squares, with the functions that the handout names.

mod board;
mod dice;
mod questions;

use crate::console::say;
use board::{Jump, LAST_SQUARE, Player, Square, has_chute_or_ladder, print_board};
use dice::Generator;
use questions::{Choice, Mode, get_mode, get_player_count, get_power_roll, print_menu};

/// The seed of debug mode and power mode.
const FIXED_SEED: u32 = 10;

pub fn play() {
    say("-----Chutes and ladders-----");
    say("1,2 3 go up, and #, $, and ^ go down");
    match play_to_the_end() {
        Some(winner) => say(&format!("Player {winner} won.")),
        None => say("Quitting..."),
    }
}

/// The winner's letter, or `None` when the players quit or the input ends.
fn play_to_the_end() -> Option<char> {
    let count = get_player_count()?;
    let mut players: Vec<_> =
        ('a'..).take(count).map(|letter| Player { letter, square: None }).collect();
    let mode = get_mode()?;
    let mut generator = match mode {
        Mode::Debug | Mode::Power => Generator::seeded(FIXED_SEED),
        Mode::Regular => Generator::from_clock(),
    };

    let mut current = 0;
    loop {
        let Player { letter, square } = players[current];
        print_board(&players);
        if print_menu(letter)? == Choice::Quit {
            return None;
        }
        let roll = get_roll(mode, &mut generator)?;
        let target = r#move(square, roll, &mut generator);
        let blocks = |it: &&Player| it.letter != letter && target.is_some() && it.square == target;
        match players.iter().find(blocks).map(|other| other.letter) {
            Some(other) => {
                say(&format!("You would have landed on player {other}, so you lose this turn."));
            }
            None => players[current].square = target,
        }
        if players[current].square == Some(LAST_SQUARE) {
            return Some(letter);
        }
        current = (current + 1) % count;
    }
}

fn get_roll(mode: Mode, generator: &mut Generator) -> Option<i32> {
    if mode == Mode::Power {
        return get_power_roll();
    }
    let roll = generator.roll();
    say(&format!("Rolled a {roll}"));
    Some(roll)
}

/// Where a roll takes a piece, whatever the other pieces do. `None` is off the board, which is also
/// where a piece goes that backs past the first square.
fn r#move(from: Option<Square>, roll: i32, generator: &mut Generator) -> Option<Square> {
    let landing = Square::try_from(from.map_or(-1, i64::from) + i64::from(roll)).ok()?;
    if landing > LAST_SQUARE {
        say("Rolled past the end of the board. You need an exact roll.");
        return from;
    }
    let Some((jump, end)) = has_chute_or_ladder(landing) else {
        return Some(landing);
    };
    match jump {
        Jump::Chute => activate_chute(generator),
        Jump::Ladder => activate_ladder(generator),
    }
    Some(end)
}

fn activate_chute(generator: &mut Generator) {
    say(generator.either("Chute: Slippery", "Chute: Down you go"));
}

fn activate_ladder(generator: &mut Generator) {
    say(generator.either("Ladder: Climbing", "Ladder: Up you go"));
}
