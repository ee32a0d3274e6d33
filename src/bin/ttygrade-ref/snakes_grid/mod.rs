//! Snakes and ladders on a drawn grid: the menu, and the questions that set up a game.

mod board;
mod draw;
mod files;
mod forecast;
mod game;
mod save_file;
mod table;

use std::ops::RangeInclusive;

use crate::console::{ask, say};
use board::{Board, Kind};
use game::{Game, PLAYERS, Player, tidy_name};
use save_file::Saved;

const MENU: &str = "
=== Snakes and Ladders ===
1. New game
2. Load a saved game or board
3. Table of winners
4. How to play
5. Quit";

const RULES: &str = "
Take turns to roll two dice, and race to the last square.
A ladder takes you up, and a snake takes you down.
A double six gives you another turn.
Within 6 squares of the finish you roll one die, and must land exactly.
Below the board you see how many turns each of you can expect to need.";

const WINNERS_SHOWN: usize = 20;

pub fn play() {
    while choose().is_some() {}
    say("\nThanks for playing!");
}

/// `None` ends the program: the player has quit, or the input has ended.
fn choose() -> Option<()> {
    say(MENU);
    match ask_number("Your choice", 1..=5)? {
        1 => table::play(seat_players(new_board()?)?)?,
        2 => load()?,
        3 => show_winners(),
        4 => say(&format!("{RULES}\n\n{}", draw::LEGEND)),
        _ => return None,
    }
    Some(())
}

fn fresh_rng() -> fastrand::Rng {
    getrandom::u64().map_or_else(|_| fastrand::Rng::new(), fastrand::Rng::with_seed)
}

fn ask_number(question: &str, range: RangeInclusive<usize>) -> Option<usize> {
    let (least, most) = (range.start(), range.end());
    loop {
        match ask(&format!("{question} ({least}-{most}): "))?.parse() {
            Ok(number) if range.contains(&number) => return Some(number),
            _ => say(&format!("Please type a whole number from {least} to {most}.")),
        }
    }
}

fn new_board() -> Option<Board> {
    let mut board = loop {
        let answer = ask("Board size (8, 10 or 12): ")?.to_lowercase();
        let side = answer
            .split_once('x')
            .filter(|(a, b)| a.trim() == b.trim())
            .map_or(&*answer, |(side, _)| side.trim());
        match side.parse().ok().and_then(Board::empty) {
            Some(board) => break board,
            None => say("Please type 8, 10 or 12."),
        }
    };
    let mut rng = fresh_rng();
    for (kind, question) in [(Kind::Snake, "Number of snakes"), (Kind::Ladder, "Number of ladders")]
    {
        board.scatter(kind, ask_number(question, 0..=board.most_of_a_kind())?, &mut rng);
    }
    Some(board)
}

fn seat_players(board: Board) -> Option<Game> {
    let count = ask_number("Number of players", PLAYERS)?;
    let mut players: Vec<Player> = Vec::new();
    while players.len() < count {
        let usual = format!("Player {}", players.len() + 1);
        let name = tidy_name(&ask(&format!("Name [{usual}]: "))?).unwrap_or(usual);
        if players.iter().any(|player| player.name == name) {
            say("That name is taken.");
        } else {
            players.push(Player { name, square: 0, turns: 0 });
        }
    }
    Some(Game { board, players, next: 0 })
}

fn load() -> Option<()> {
    let saves = files::saves();
    if saves.is_empty() {
        say("Nothing has been saved in this folder yet.");
    }
    (1..).zip(&saves).for_each(|(number, name)| say(&format!("{number}. {name}")));
    let answer = ask("Number or file name (Enter to go back): ")?;
    if answer.is_empty() {
        return Some(());
    }
    let listed = answer.parse::<usize>().ok().and_then(|number| saves.get(number.checked_sub(1)?));
    let name = listed.unwrap_or(&answer);
    let text = files::read(name).map_err(|error| error.to_string());
    match text.and_then(|text| save_file::parse(&text).map_err(|damage| damage.to_string())) {
        Ok(Saved::Game(game)) => table::play(game)?,
        Ok(Saved::Board(board)) => table::play(seat_players(board)?)?,
        Err(reason) => say(&format!("Cannot load {name}: {reason}.")),
    }
    Some(())
}

fn show_winners() {
    match files::winners() {
        Ok(wins) if wins.is_empty() => say("Nobody has won yet."),
        Ok(wins) => {
            say("\nTurns  Board  Winner");
            for win in wins.iter().take(WINNERS_SHOWN) {
                let board = format!("{0}x{0}", win.size);
                say(&format!("{:>5}  {board:>5}  {}", win.turns, win.name));
            }
        }
        Err(error) => say(&format!("Cannot show the winners: {error}.")),
    }
}
