//! What the game asks. Each function gives `None` at the end of input.

use crate::console::{ask, say};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Debug,
    Power,
    Regular,
}

#[derive(PartialEq, Eq)]
pub enum Choice {
    Roll,
    Quit,
}

pub fn get_player_count() -> Option<usize> {
    let mut answer = ask("Please, enter how many players: ")?;
    loop {
        match answer.parse() {
            Ok(count @ 2..=4) => return Some(count),
            _ => answer = ask("Please enter 2 to 4 players: ")?,
        }
    }
}

pub fn get_mode() -> Option<Mode> {
    say(
        "Choose which mode to play in\n(D)ebug mode\n(P)ower mode\nAnything else will be regular mode",
    );
    Some(match ask("Enter Mode: ")?.as_str() {
        "d" | "D" => Mode::Debug,
        "p" | "P" => Mode::Power,
        _ => Mode::Regular,
    })
}

pub fn print_menu(letter: char) -> Option<Choice> {
    say(&format!("----Current player is {letter}----"));
    loop {
        match ask("(R)oll\n(Q)uit\n")?.as_str() {
            "r" | "R" => return Some(Choice::Roll),
            "q" | "Q" => return Some(Choice::Quit),
            _ => say("Invalid option"),
        }
    }
}

pub fn get_power_roll() -> Option<i32> {
    loop {
        match ask("Roll: ")?.parse() {
            Ok(roll) => return Some(roll),
            Err(_) => say("Type a whole number, such as 4, or -2 to go backwards."),
        }
    }
}
