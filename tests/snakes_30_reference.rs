//! A person plays the snakes-30 reference game.

use assert_cmd::Command;
use predicates::str::contains;
use rexpect::session::{PtySession, spawn_command};

use crate::common::REFERENCE;

const MENU: &str = "Press C to continue next turn, or E to end the game:";
const INVALID: &str = "Invalid option, please press C to continue next turn or E to end the game";

fn sit_down(options: &[&str]) -> PtySession {
    let mut command = std::process::Command::new(REFERENCE);
    command.arg("snakes-30").args(options);
    let mut game = spawn_command(command, Some(30_000)).unwrap();
    assert_eq!(game.read_line().unwrap(), MENU);
    game
}

fn answer(game: &mut PtySession, key: &str) -> String {
    game.send_line(key).unwrap();
    game.read_line().unwrap()
}

fn piped(options: &[&str], input: impl Into<Vec<u8>>) -> String {
    let played = Command::new(REFERENCE)
        .arg("snakes-30")
        .args(options)
        .write_stdin(input)
        .assert()
        .success();
    String::from_utf8(played.get_output().stdout.clone()).unwrap()
}

#[test]
fn c_plays_a_turn_another_key_is_refused_and_e_ends_the_game() {
    let mut game = sit_down(&[]);
    assert!(answer(&mut game, "C").starts_with("1 1 "));
    assert_eq!(answer(&mut game, "x"), INVALID);
    assert!(answer(&mut game, "c").starts_with("2 1 "));
    assert_eq!(answer(&mut game, "E"), "-- GAME OVER --");
    assert_eq!(game.exp_eof().unwrap().trim(), "Thanks for playing!!!");
}

#[test]
fn numbered_turns_run_out_at_the_limit() {
    let mut game = sit_down(&["--turn-numbers", "--max-turns", "2"]);
    assert!(answer(&mut game, "C").starts_with("1 1 1 "));
    assert!(answer(&mut game, "C").starts_with("2 2 1 "));
    game.exp_string("-- GAME OVER --\r\nThe maximum number of turns has been reached...").unwrap();
    game.exp_eof().unwrap();
}

#[test]
fn the_player_who_reaches_30_is_the_winner() {
    let screen = piped(&["--max-turns", "1000"], "C\n".repeat(1000));
    let [winner, over, turn] = screen.lines().rev().take(3).collect::<Vec<_>>()[..] else {
        panic!("{screen}")
    };
    assert!(turn.ends_with(" 30"), "{screen}");
    assert_eq!(over, "-- GAME OVER --");
    assert_eq!(winner, format!("Player {} is the winner!!!", &turn[..1]));
}

#[test]
fn junk_is_refused_and_the_end_of_input_ends_the_game() {
    let screen = piped(&[], [b"\n\xff\xfe\n".as_slice(), &[b'C'; 10_000], b"\n"].concat());
    assert_eq!(
        screen,
        format!("{MENU}\n{INVALID}\n{INVALID}\n-- GAME OVER --\nThanks for playing!!!\n")
    );
}

#[test]
fn a_limit_of_no_turns_is_refused() {
    Command::new(REFERENCE)
        .args(["snakes-30", "--max-turns", "0"])
        .assert()
        .code(2)
        .stderr(contains("--max-turns"));
}
