//! A fixed board, and a generator of its own that is seeded from the clock. The limit is 7 rounds.

use std::io::stdin;
use std::time::{SystemTime, UNIX_EPOCH};

struct Die(u64);

impl Die {
    fn roll(&mut self) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % 6) as i32 + 1
    }
}

fn tile(square: i32) -> (char, i32) {
    match square {
        3 | 13 | 29 => ('S', -3),
        10 | 18 | 27 => ('L', 3),
        _ => ('N', 0),
    }
}

fn continues() -> bool {
    for line in stdin().lines().map_while(Result::ok) {
        match line.trim() {
            "C" => return true,
            "E" => return false,
            _ => println!("Invalid option, please press C to continue next turn or E to end the game"),
        }
    }
    false
}

fn play(die: &mut Die) -> String {
    let mut squares = [1, 1];
    for round in 1..=7 {
        for (player, square) in (1..).zip(&mut squares) {
            if !continues() {
                return "Thanks for playing!!!".to_owned();
            }
            let roll = die.roll();
            let (letter, jump) = tile(*square + roll);
            let to = (*square + roll + jump).clamp(1, 30);
            println!("{round} {player} {square} {roll} {letter} {to}");
            *square = to;
            if to == 30 {
                return format!("Player {player} is the winner!!!");
            }
        }
    }
    "The maximum number of turns has been reached...".to_owned()
}

fn main() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    println!("Press C to continue next turn, or E to end the game:");
    let closing = play(&mut Die(now.as_nanos() as u64 | 1));
    println!("{closing}\n-- GAME OVER --");
}
