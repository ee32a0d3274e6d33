//! The chutes-40 referee, beyond the one-mistake faults that `ttygrade verify` holds it to.

use std::path::Path;

use serde_json::Value;

use crate::common::{criterion, folder, json, repository, ttygrade, with_status};

const REWORDED: &[(&str, &str)] = &[
    ("Please, enter how many players: ", "How many are playing? "),
    ("Please enter 2 to 4 players: ", "No, try again: "),
    ("Enter Mode: ", "> "),
    ("----Current player is %c----", "Player %c's turn"),
    ("(R)oll", "R rolls"),
    ("(Q)uit", "Q stops"),
    ("Invalid option", "What?"),
    ("\"Roll: \"", "\"How far? \""),
    ("Rolled a %d", "You got a %d!"),
    ("Rolled past the end of the board. You need an exact roll.", "Too far!"),
    ("Player %c won.", "%c is the champion"),
    ("Quitting...", "Bye"),
];

fn check_program(program: impl AsRef<Path>, options: &[&str]) -> Value {
    let mut command = ttygrade();
    command.args(["check", "chutes-40", "--format", "json"]).args(options);
    json(command.arg("--").arg(program.as_ref()))
}

/// Plays the plain C solution with these replacements made in it.
fn check_edited(edits: &[(&str, &str)], options: &[&str]) -> Value {
    let path = repository("specs/chutes-40/solutions/plain-c/main.c");
    let mut source = std::fs::read_to_string(path).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "the solution has no {old}");
        source = source.replace(old, new);
    }
    let scratch = folder(&[("main.c", source)]);
    let mut compiler = std::process::Command::new("cc");
    assert!(compiler.args(["-w", "main.c"]).current_dir(&scratch).status().unwrap().success());
    check_program(scratch.path().join("a.out"), options)
}

fn score(report: &Value) -> f64 {
    report["score"].as_f64().unwrap()
}

#[test]
fn programs_that_play_no_game_score_nothing() {
    for program in ["/bin/true", "/bin/cat"] {
        assert_eq!(score(&check_program(program, &[])), 0.0, "{program}");
    }
}

#[test]
fn wrong_texts_with_right_rules_beat_right_texts_with_no_jumps() {
    let reworded = check_edited(REWORDED, &[]);
    let jumpless = check_edited(&[("    return end;", "    return to;")], &[]);

    assert_eq!(with_status(&reworded, "fail"), ["sample", "wording"]);
    // With no jump, the collision after one is out of reach.
    assert_eq!(with_status(&jumpless, "fail"), ["sample", "jumps", "collision"]);
    assert_eq!(reworded["pending"], 0);
    assert!(score(&reworded) > score(&jumpless));
}

#[test]
fn several_mistakes_are_each_charged_once() {
    let mistakes = [
        ("6, 19, 17", "6, 20, 17"),
        ("there.\\n\", letters[other]", "there.\\n\", letters[turn]"),
        ("count > 4", "count > 5"),
    ];
    let report = check_edited(&[REWORDED, &mistakes].concat(), &[]);

    let failed = ["sample", "wording", "player-count", "jumps", "collision"];
    assert_eq!(with_status(&report, "fail"), failed);
    assert_eq!(report["pending"], 0);
    assert_eq!(criterion(&report, "jumps")["score"], 8.75);
    assert_eq!(criterion(&report, "jumps")["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_piece_that_goes_too_far_costs_moves_and_not_its_jumps() {
    let report = check_edited(&[("from + roll, end", "from + roll + 1, end")], &[]);
    assert_eq!(with_status(&report, "fail"), ["sample", "moves"]);
}

#[test]
fn parameters_narrow_what_is_free() {
    let free =
        [("rand() % 2 ?", "rand() % 2 + rand() % 2 ?"), ("\"Enter Mode: \"", "\"Enter Mode:\\n\"")];
    assert!(with_status(&check_edited(&free, &[]), "fail").is_empty());

    let narrow = ["--set=message_draws=one", "--set=prompt_break=never", "--set=last_board=always"];
    assert_eq!(with_status(&check_edited(&free, &narrow), "fail"), ["sample", "wording", "board"]);
}

#[test]
fn an_empty_file_earns_nothing_for_the_rules_that_it_does_not_break() {
    let submission = folder(&[("main.cpp", "// To do.\n")]);
    let mut command = ttygrade();
    let report =
        json(command.args(["check", "chutes-40", "--format", "json"]).arg(submission.path()));
    assert_eq!(report["score"].as_f64(), Some(0.0), "{report:#}");
}
