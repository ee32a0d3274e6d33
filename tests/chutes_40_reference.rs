//! The chutes-40 reference, as a person at a terminal meets it.

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::{contains, ends_with};
use rexpect::session::PtySession;

use crate::common;

fn sit_down(players: &str, mode: &str) -> PtySession {
    let mut command = std::process::Command::new(common::REFERENCE);
    command.arg("chutes-40");
    let mut game = rexpect::session::spawn_command(command, Some(30_000)).unwrap();
    answer(&mut game, "Please, enter how many players: ", players);
    answer(&mut game, "Enter Mode: ", mode);
    game
}

/// Waits for the prompt, types, and returns what was printed before the prompt.
fn answer(game: &mut PtySession, prompt: &str, line: &str) -> String {
    let before = game.exp_string(prompt).unwrap();
    game.send_line(line).unwrap();
    before
}

fn piped(input: impl Into<Vec<u8>>) -> assert_cmd::assert::Assert {
    Command::new(common::REFERENCE)
        .arg("chutes-40")
        .write_stdin(input)
        .assert()
        .success()
        .stderr("")
}

fn rolls(screen: &str) -> Vec<&str> {
    screen.lines().filter_map(|line| line.trim_end().strip_prefix("Rolled a ")).collect()
}

#[test]
fn debug_mode_plays_the_handouts_sample() {
    let mut game = sit_down("2", "d");
    let mut screen: String = (0..15).map(|_| answer(&mut game, "(Q)uit", "r")).collect();
    screen += &game.exp_eof().unwrap();

    assert_eq!(rolls(&screen).join(" "), "6 4 3 6 3 1 3 4 1 6 4 4 5 6 4");
    let messages: Vec<_> = screen.lines().filter(|line| line.contains(": ")).collect();
    assert_eq!(messages, ["Chute: Slippery", "Ladder: Climbing", "Chute: Slippery"]);
    assert!(screen.trim_end().ends_with("Player a won."), "{screen}");
}

#[test]
fn a_power_roll_onto_another_piece_loses_the_turn() {
    let mut game = sit_down("3", "P");
    for _ in 0..2 {
        answer(&mut game, "(Q)uit", "R");
        answer(&mut game, "Roll: ", "4");
    }
    let screen = answer(&mut game, "(Q)uit", "q");

    assert!(screen.contains("landed on player a"), "{screen}");
    assert!(screen.contains("|   | a |   | 3 |") && !screen.contains("| b |"), "{screen}");
    assert!(screen.contains("----Current player is c----"), "{screen}");
    assert_eq!(game.exp_eof().unwrap().trim(), "Quitting...");
}

#[test]
fn control_d_quits() {
    let mut game = sit_down("4", "x");
    game.exp_string("(Q)uit").unwrap();
    game.send_control('d').unwrap();
    assert_eq!(game.exp_eof().unwrap().trim(), "Quitting...");
}

#[test]
fn the_end_of_input_quits_at_every_question() {
    for input in ["", "2\n", "2\np\n", "2\np\nr\n"] {
        piped(input).stdout(ends_with("Quitting...\n"));
    }
}

#[test]
fn junk_is_asked_again_at_every_question() {
    piped(&b"two\n\n\xff\n99999999999999999999\n2\np\nrabbit\n\nr\nsix\n6\nq\n"[..]).stdout(
        contains("Please enter 2 to 4 players: ")
            .count(4)
            .and(contains("Invalid option\n(R)oll\n(Q)uit\n").count(2))
            .and(contains("Type a whole number").count(1))
            .and(contains("|   |   |   | # | 1 | a | 2 |   |")),
    );
}

#[test]
fn the_largest_power_rolls_leave_the_board_empty() {
    piped("2\np\nr\n2147483647\nr\n3\nr\n-2147483648\nr\n-6\nq\n").stdout(
        contains("Rolled past the end")
            .count(1)
            .and(contains("| a |").count(0))
            .and(contains("| b |").count(2)),
    );
}

#[test]
fn regular_games_differ() {
    let play = || piped(format!("4\nn\n{}", "r\n".repeat(20))).get_output().stdout.clone();
    assert_ne!(play(), play());
}
