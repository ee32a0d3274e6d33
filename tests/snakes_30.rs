//! The snakes-30 referee on programs with many mistakes, or none of the game at all.
//! `ttygrade verify` covers the correct solutions and the programs with one mistake.

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{REFERENCE, criterion, folder, json, repository, ttygrade, with_status};

const TURN_LINE: &str = r#"printf("%d %d %d %c %d\n", player + 1, from, die, type, to);"#;
const SEEDING: &str = "srand((unsigned)time(NULL));";

/// The plain C solution, with each text replaced.
fn edited(edits: &[(&str, &str)]) -> TempDir {
    let mut source =
        std::fs::read_to_string(repository("specs/snakes-30/solutions/plain/main.c")).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "{old}");
        source = source.replace(old, new);
    }
    folder(&[("main.c", source)])
}

fn check_with(submission: &TempDir, options: &[&str]) -> Value {
    json(
        ttygrade()
            .args(["check", "snakes-30", "--format", "json", "--set", "games=30"])
            .args(options)
            .arg(submission.path()),
    )
}

fn check(edits: &[(&str, &str)]) -> Value {
    check_with(&edited(edits), &[])
}

fn check_program(options: &[&str], program: &[&str]) -> Value {
    json(
        ttygrade()
            .args(["check", "snakes-30", "--format", "json"])
            .args(options)
            .arg("--")
            .args(program),
    )
}

fn score(report: &Value) -> f64 {
    report["score"].as_f64().unwrap()
}

#[test]
fn programs_that_are_not_the_game_score_nothing() {
    for program in ["true", "cat"] {
        let report = check_program(&[], &[program]);
        assert_eq!((score(&report), report["max_score"].as_f64()), (0.0, Some(100.0)), "{program}");
    }
}

#[test]
fn wrong_punctuation_everywhere_scores_above_jumps_that_do_not_work() {
    let careless = check(&[
        ("turn, or E to end the game:", "turn or E to end the game"),
        ("option, please", "option. Please"),
        ("%d %d %d %c %d", "%d, %d, %d, %c, %d"),
        ("-- GAME OVER --", "--GAME OVER--"),
        ("!!!", "!"),
        ("reached...", "reached."),
    ]);
    let broken =
        check(&[("to -= 3", "to -= 0"), ("to += 3", "to += 0"), ("MAX_TURNS 100", "MAX_TURNS 30")]);
    assert_eq!(
        with_status(&careless, "fail"),
        ["menu", "invalid-key", "turn-line", "game-over", "win", "quit", "turn-limit"]
    );
    assert_eq!(with_status(&broken, "fail"), ["jumps"]);
    assert_eq!(score(&broken), 90.0);
    assert!(score(&careless) > score(&broken), "{}", score(&careless));
}

#[test]
fn six_mistakes_at_once_each_cost_their_own_criterion() {
    let report = check(&[
        (
            TURN_LINE,
            r#"printf("Jugador %d\nDado: %d\nCasilla %d -> %d (%c)\n", player + 1, die, from, to, type);"#,
        ),
        ("if (!wants_turn())", "if (turn > 1 && !wants_turn())"),
        ("int player = 0;", "int player = 1;"),
        ("to += 3", "to += 4"),
        ("-- GAME OVER --", "Fin del juego"),
        (SEEDING, ""),
    ]);
    assert_eq!(
        with_status(&report, "fail"),
        ["jumps", "start", "keys", "turn-line", "game-over", "seeding"]
    );
    assert_eq!(report["pending"].as_f64(), Some(0.0));
}

#[test]
fn a_mistake_in_every_game_is_one_finding_that_can_be_replayed() {
    let report = check(&[("to -= 3", "to -= 2")]);
    let findings = criterion(&report, "jumps")["findings"].as_array().unwrap();
    let own = findings.iter().filter(|finding| finding["cause"].is_null());
    assert_eq!(own.count(), 1, "{findings:?}");
    assert!(
        findings[0]["message"]
            .as_str()
            .unwrap()
            .contains("so the turn must end on 11. It ends on 12.")
    );
    assert!(findings[0]["replay"].as_str().unwrap().starts_with("ttygrade replay"));
}

#[test]
fn a_program_that_rolls_twice_from_one_seed_loses_only_advice() {
    let report = check(&[
        ("return rand()", &format!("{SEEDING} return rand()")),
        ("to = from + die;", "to = from + roll();"),
    ]);
    assert_eq!(with_status(&report, "fail"), ["seeding"]);
    assert_eq!(score(&report), 100.0);
}

#[test]
fn dice_that_cannot_be_steered_leave_a_high_limit_unjudged() {
    let report = check(&[("return rand() % 6 + 1;", "static int n; return n++ * 5 % 6 + 1;")]);
    assert_eq!(with_status(&report, "fail"), ["seeding"]);
    assert_eq!(criterion(&report, "turn-limit")["status"], "unjudged");
    assert_eq!(criterion(&report, "game-over")["status"], "pass");
}

#[test]
fn a_board_that_cannot_be_held_still_passes_on_at_most_three_and_three() {
    let own = "static unsigned state; static int next(int n) { state = state * 69069 + 1; return (state >> 16) % n; }
        static char board[LAST + 1]; static const char unused[LAST + 1] = {";
    let scatter = "state = time(NULL); for (int i = 0; i < 6; i++) board[2 + 4 * i + next(4)] = \"SL\"[i % 2];";
    let report = check(&[
        ("static const char board[LAST + 1] = {", own),
        ("rand() % 6", "next(6)"),
        (SEEDING, scatter),
    ]);
    let board = criterion(&report, "board");
    assert_eq!(board["status"], "pass");
    assert!(board.to_string().contains("could not be held still"), "{board}");
}

#[test]
fn a_fixed_board_that_square_30_could_explain_is_unjudged_and_an_emptier_one_fails() {
    assert_eq!(with_status(&check(&[("[23] = 'S'", "[30] = 'S'")]), "unjudged"), ["board"]);
    assert_eq!(
        with_status(&check(&[("[8] = 'L', [11] = 'L', [28] = 'L',", "")]), "fail"),
        ["board", "jumps"]
    );
}

#[test]
fn a_question_that_nothing_answers_leaves_the_points_pending_until_a_person_does() {
    let question =
        r#"int pin = 0; puts("PIN?"); if (scanf("%d", &pin) != 1 || pin != 4711) return 1;"#;
    let submission = edited(&[(SEEDING, &format!("{SEEDING} {question}"))]);
    let stuck = check_with(&submission, &[]);
    assert_eq!((score(&stuck), stuck["pending"].as_f64()), (0.0, Some(100.0)));
    assert!(with_status(&stuck, "fail").is_empty());

    let answers = folder(&[("answers.txt", "format = 1\nPIN => 4711\n")]);
    let answered = check_with(
        &submission,
        &["--answers", answers.path().join("answers.txt").to_str().unwrap()],
    );
    assert_eq!(score(&answered), 100.0);
}

#[test]
fn a_question_that_wants_several_values_costs_nothing() {
    let question = r#"int a, b; puts("Enter tiles and turns:");
        if (scanf("%d %d", &a, &b) != 2 || a != 30) abort();"#;
    assert_eq!(score(&check(&[(SEEDING, &format!("{SEEDING} {question}"))])), 100.0);
}

#[test]
fn parameters_narrow_what_the_handout_leaves_open() {
    let narrow = [
        "--set",
        "games=20",
        "--set",
        "turn_line=six",
        "--set",
        "winning_square=31",
        "--set",
        "longest_limit=40",
    ];
    let five = check_program(&narrow, &[REFERENCE, "snakes-30"]);
    assert_eq!(with_status(&five, "fail"), ["turn-line", "win", "turn-limit"]);
    let six =
        check_program(&narrow, &[REFERENCE, "snakes-30", "--turn-numbers", "--max-turns", "40"]);
    assert_eq!(with_status(&six, "fail"), ["win"]);
}
