//! The snakes-grid referee on programs that it cannot play, and on how its marks compare.
//! `ttygrade verify` covers the correct solutions and the programs with one mistake.

use serde_json::Value;

use crate::common::{criterion, folder, json, repository, ttygrade, with_status};

/// Checks the classic solution with each text replaced.
fn check(edits: &[(&str, &str)], options: &[&str]) -> Value {
    let path = repository("specs/snakes-grid/solutions/classic/main.c");
    let mut source = std::fs::read_to_string(path).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "{old}");
        source = source.replace(old, new);
    }
    let submission = folder(&[("main.c", source)]);
    let arguments = ["check", "snakes-grid", "--format", "json", "--set", "boards=1"];
    json(ttygrade().args(arguments).args(options).arg(submission.path()))
}

#[test]
fn programs_that_are_not_the_game_score_nothing() {
    for program in ["true", "cat"] {
        let report =
            json(ttygrade().args(["check", "snakes-grid", "--format", "json", "--", program]));
        assert_eq!(report["score"].as_f64(), Some(0.0), "{program}");
    }
}

#[test]
fn wrong_punctuation_scores_above_jumps_that_do_not_work() {
    let only = ["--only", "jump-messages"];
    let careless = check(&[("Oh no!", "Oh no,"), ("Hooray!", "Hooray,")], &only);
    let broken =
        check(&[("return tail;", "return square;"), ("return top;", "return square;")], &only);
    assert_eq!((careless["score"].as_f64(), broken["score"].as_f64()), (Some(3.0), Some(0.0)));
}

#[test]
fn an_unknown_question_leaves_points_open_until_a_person_answers_it() {
    let question = "    char pin[80];\n    do { printf(\"Favourite planet: \"); read_line(pin, 80); } while (atoi(pin) != 4711);\n    game->size = ask_size();";
    let edits = [("    game->size = ask_size();", question)];
    let stuck = check(&edits, &["--only", "players"]);
    assert_eq!(
        (with_status(&stuck, "unjudged"), with_status(&stuck, "fail")),
        (vec!["players"], vec![])
    );
    assert!(criterion(&stuck, "players").to_string().contains("Favourite planet"));

    let answers = folder(&[("answers.txt", "Favourite planet => 4711\n")]);
    let path = answers.path().join("answers.txt");
    let answered = check(&edits, &["--only", "players", "--answers", path.to_str().unwrap()]);
    assert_eq!(criterion(&answered, "players")["status"], "pass");
}

#[test]
fn asking_for_more_boards_than_one_campaign_holds_examines_them() {
    let report = check(&[], &["--only", "placement", "--set", "boards=75"]);
    let placement = criterion(&report, "placement");
    let note = placement["notes"][0]["message"].as_str().unwrap();
    let whole: u32 = note.rsplit("On ").next().unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(placement["status"] == "pass" && whole >= 75, "{note}");
}

#[test]
fn a_grid_that_cannot_be_read_is_neither_failed_nor_passed() {
    let edits = [(r#"printf("|%3d %-4s", square, label);"#, r#"printf("|%-8s", label);"#)];
    assert_eq!(criterion(&check(&edits, &["--only", "display"]), "display")["status"], "unjudged");
}

#[test]
fn sizes_may_have_names_and_a_quiz_in_play_sets_nothing() {
    let sizes = r#"char word[80];
        for (game->size = 0; !game->size;) {
            printf("Tabuleiro pequeno, normal ou grande? ");
            read_line(word, sizeof word);
            if (!strcmp(word, "pequeno\n")) game->size = 8;
            if (!strcmp(word, "normal\n")) game->size = 10;
            if (!strcmp(word, "grande\n")) game->size = 12;
        }"#;
    let quiz = r#"if (game->positions[player] % 10 == 5) {
            printf("What is 5 x 7? ");
            read_line(line, sizeof line);
        }
        if (again)
            printf("Take"#;
    let edits =
        [("game->size = ask_size();", sizes), ("if (again)\n            printf(\"Take", quiz)];
    assert_eq!(
        criterion(&check(&edits, &["--only", "board-size"]), "board-size")["status"],
        "pass"
    );
}

#[test]
fn one_die_that_stays_after_a_snake_is_caught() {
    let sticky = "static int near[MAX_PLAYERS];
        near[player] = *position > 0 && (near[player] || game->last - *position <= 6);
        if (near[player]) {";
    let report =
        check(&[("if (game->last - *position <= 6) {", sticky)], &["--only", "one-die,placement"]);
    assert_eq!(with_status(&report, "fail"), ["one-die"]);
}
