//! The snakes-grid reference game, as a person plays it.

use std::path::Path;

use rexpect::session::{PtySession, spawn_command};

use crate::common::{REFERENCE, folder};

const NEAR_THE_END: &str =
    "snakes-grid 1\nsize 8\nsnake 14 3\nplayer 60 7 Zoë\nplayer 61 7 Bo\nnext 1\nend\n";

fn at_a_terminal(folder: &Path) -> PtySession {
    let mut command = std::process::Command::new(REFERENCE);
    command.arg("snakes-grid").current_dir(folder).env("NO_COLOR", "1");
    spawn_command(command, Some(60_000)).unwrap()
}

fn printed(folder: &Path, input: &str) -> String {
    let mut command = assert_cmd::Command::new(REFERENCE);
    let run = command.arg("snakes-grid").current_dir(folder).write_stdin(input).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_person_sets_up_a_game_rolls_and_saves_it() {
    let home = folder::<&str>(&[]);
    let mut game = at_a_terminal(home.path());
    let dialogue = [
        ("Your choice", "1"),
        ("Board size", "12"),
        ("snakes (0-12)", "12"),
        ("ladders (0-12)", "12"),
        ("players (2-6)", "2"),
        ("[Player 1]", "Ann"),
        ("[Player 2]", ""),
        ("Ann, press Enter to roll", ""),
        ("Ann is now at square", "s"),
    ];
    for (prompt, answer) in dialogue {
        game.exp_string(prompt).unwrap();
        game.send_line(answer).unwrap();
    }
    game.exp_string("saved as snakes-game-1.txt").unwrap();
    game.send_control('d').unwrap();
    game.exp_string("Thanks for playing!").unwrap();
    let saved = std::fs::read_to_string(home.path().join("snakes-game-1.txt")).unwrap();
    assert_eq!(saved.lines().filter(|line| line.starts_with("snake ")).count(), 12);
}

#[test]
fn a_finished_game_leaves_its_board_and_its_winner() {
    let home = folder(&[("snakes-game-1.txt", NEAR_THE_END)]);
    let game = printed(home.path(), &format!("2\n1\n{}", "\n".repeat(400)));
    let (winner, turns) = game.lines().find_map(|line| line.split_once(" wins in ")).unwrap();
    let turns = turns.trim_end_matches(" turns!");
    assert!(printed(home.path(), "3\n").contains(&format!("{turns}    8x8  {winner}\n")));
    let board = std::fs::read_to_string(home.path().join("snakes-board-1.txt")).unwrap();
    assert_eq!(board, "snakes-grid 1\nsize 8\nsnake 14 3\nend\n");
}

#[test]
fn saving_never_touches_an_earlier_file() {
    let home = folder(&[("snakes-game-1.txt", NEAR_THE_END), ("snakes-game-2.txt", "notes")]);
    printed(home.path(), "2\n1\ns\ns\n");
    let text =
        |number| std::fs::read_to_string(home.path().join(format!("snakes-game-{number}.txt")));
    assert_eq!(
        [1, 2, 3, 4].map(|n| text(n).unwrap()),
        [NEAR_THE_END, "notes", NEAR_THE_END, NEAR_THE_END]
    );
}

#[test]
fn a_save_that_has_been_through_an_editor_loads_the_same() {
    let load = |bytes: Vec<u8>| printed(folder(&[("game", bytes)]).path(), "2\ngame\n");
    let clean = load(NEAR_THE_END.into());
    assert!(clean.contains("Zoë, press Enter"), "{clean}");
    let windows = format!("\u{feff}{}\r\n", NEAR_THE_END.replace('\n', " \r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = NEAR_THE_END.chars().map(|c| c as u8).collect();
    for bytes in [windows.into_bytes(), utf16, latin1] {
        assert_eq!(load(bytes), clean);
    }
}

#[test]
fn a_damaged_or_missing_save_is_refused_with_the_reason() {
    let home = folder(&[("game", NEAR_THE_END.replace("14 3", "14 x"))]);
    let screen = printed(home.path(), "2\ngame\n2\nabsent\n2\n.\n");
    assert!(
        screen.contains("Cannot load game: line 3 is damaged: expected two squares."),
        "{screen}"
    );
    assert!(screen.contains("Cannot load absent: No such file"), "{screen}");
    assert!(screen.contains("Cannot load .: it is not a file."), "{screen}");
}

#[test]
fn the_grid_is_aligned_at_every_size_with_six_players() {
    for size in [8, 10, 12] {
        let input = format!("1\n{size}\n{size}\n{size}\n6\n{}", "\n".repeat(30));
        let screen = printed(folder::<&str>(&[]).path(), &input);
        let rows: Vec<&str> = screen.lines().filter(|line| line.starts_with(['│', '├'])).collect();
        assert!(rows.len() >= 3 * size);
        assert!(rows.iter().all(|row| row.chars().count() == 7 * size + 1), "{screen}");
    }
}
