//! Transcripts in the student's own words.

use std::path::Path;
use std::process::Command;

use predicates::str::contains;
use serde_json::Value;

use super::{Course, ONE_TRANSCRIPT, common, first_message};

const FREE: &str = "+++\nwording = \"free\"\n+++\n";

/// Checks bank.c against the example spec.
struct Bank(tempfile::TempDir);

impl Bank {
    fn build() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut compile = Command::new("cc");
        compile.arg(common::repository("tests/check/bank.c")).arg("-o");
        assert!(compile.arg(folder.path().join("bank")).status().unwrap().success());
        // The example's long history takes most of the time, and `verify` plays it.
        let example = common::repository("examples/specs/bank");
        for name in ["spec.toml", "sums.txt", "refusals.txt", "history.txt", "quit.txt"] {
            let path =
                Path::new(if name.ends_with(".txt") { "transcripts" } else { "" }).join(name);
            let text = std::fs::read_to_string(example.join(&path)).unwrap();
            common::write(
                &folder.path().join("spec").join(path),
                text.replace("repeat 43", "repeat 1"),
            );
        }
        Self(folder)
    }

    fn report(&self, flags: &[&Path], habits: &str) -> Value {
        let mut check = common::ttygrade();
        check.args(["check", "--format", "json"]).arg(self.0.path().join("spec"));
        common::json(
            check.args(flags).arg("--").arg(self.0.path().join("bank")).args(habits.split(' ')),
        )
    }
}

#[test]
fn a_correct_program_passes_with_any_menu_and_any_questions_of_its_own() {
    let bank = Bank::build();
    for habits in [
        "account memo heading",
        "bare-prompts offers-retry",
        "words",
        "one-line bare-prompts",
        "prose",
        "words silent",
        "nested",
        "misleading",
        "german goes-on-by-number",
        "arrows confirms opening",
        "german leave confirms another pauses opening asks-again",
    ] {
        let report = bank.report(&[], habits);
        assert_eq!(report["score"], 10, "{habits}: {report:#}");
    }
}

#[test]
fn a_menu_that_ncurses_draws_is_read_from_the_screen() {
    let bank = Bank::build();
    let mut check = common::ttygrade();
    check.arg("check").arg(bank.0.path().join("spec"));
    check.arg(common::repository("tests/check/curses_bank.c")).assert().success();
}

#[test]
fn a_fault_costs_its_own_criterion() {
    let bank = Bank::build();
    for (habits, failed, code) in [
        ("takes-zero confirms pauses", &["refusals"][..], "not-refused"),
        ("keeps-one asks-again", &["sums"], "refused-good-input"),
        ("keeps-one", &["sums"], "refused-good-input"),
        ("checks-once asks-again", &["refusals"], "not-refused"),
        ("german always-adds", &["sums", "refusals"], "missing-value"),
        ("heading stale", &["sums", "refusals"], "missing-value"),
        ("words bare-prompts takes-zero", &["refusals"], "not-refused"),
        ("crashes", &["refusals"], "crash"),
        ("stays", &["quit"], "still-asking"),
    ] {
        let report = bank.report(&[], habits);
        assert_eq!(common::with_status(&report, "fail"), failed, "{habits}: {report:#}");
        assert_eq!(report["pending"], 0, "{habits}");
        assert_eq!(common::criterion(&report, failed[0])["findings"][0]["code"], code, "{habits}");
    }
}

#[test]
fn what_cannot_be_driven_waits_for_a_person_whose_answer_is_used() {
    let bank = Bank::build();
    let report = bank.report(&[], "password");
    assert_eq!(common::with_status(&report, "unjudged"), ["sums", "refusals", "history"]);
    assert_eq!(common::criterion(&report, "sums")["findings"][0]["question"], "The magic word:");
    let answers = bank.0.path().join("answers.txt");
    common::write(&answers, "magic word => xyzzy\n");
    assert_eq!(bank.report(&[Path::new("--answers"), &answers], "password")["score"], 10);
}

#[test]
fn questions_without_a_menu_are_answered_in_their_order() {
    let course = Course::with_transcript(&format!(
        "{FREE}{{{{refuses -1}}}}\n[[6]]\n[[7]]\n{{{{shows 42}}}}\n"
    ));
    let program = |opening: &str, sign: &str| {
        format!(
            "{opening} printf 'Width: '; read w; while [ $w -lt 0 ]; do printf 'Be serious: '; read w; done
             printf 'Height: '; read h; echo \"It is $((w {sign} h)).\"; printf 'Again? (y/n) '; read more"
        )
    };
    let nosy = "printf 'Who? '; read who; printf 'How old? '; read age;";
    assert_eq!(course.report(&program(nosy, "*"))["score"], 10);
    assert_eq!(
        first_message(&course.report(&program("", "+")), "run"),
        "After typing `-1`, typing `6` and typing `7`, the program should show `42`, and does not."
    );
}

#[test]
fn record_writes_a_transcript_that_another_menu_passes() {
    let actions = "[actions]\ndeposit = []\n";
    let course = Course::new(&format!("{actions}{ONE_TRANSCRIPT}"), &[]);
    let solution = |name: &str| common::repository("examples/specs/bank/solutions").join(name);
    let mut record = course.ttygrade(&["record", "spec", "run", "--free", "--yes"]);
    record
        .arg(solution("model"))
        .write_stdin("1\n25\n3\n5\n")
        .assert()
        .success()
        .stdout(contains("balance = ["));
    assert_eq!(
        std::fs::read_to_string(course.0.path().join("spec/transcripts/run.txt")).unwrap(),
        "+++\nformat = 1\nwording = \"free\"\n+++\n\
         {{choose deposit}}\n[[25]]\n{{choose balance}}\n{{shows 125}}\n{{choose quit}}\n"
    );
    course.ttygrade(&["check", "spec"]).arg(solution("spanish")).assert().success();
}

#[test]
fn record_knows_a_refusal_that_leads_back_to_the_menu() {
    let course = Course::new(&format!("[actions]\ndeposit = []\n{ONE_TRANSCRIPT}"), &[]);
    let mut record = course.ttygrade(&["record", "spec", "run", "--free", "--yes"]);
    record.arg(common::repository("examples/specs/bank/solutions/model"));
    record.write_stdin("1\n7\n1\n-5\n1\n0\n1\n25\n3\n5\n").assert().success();
    let written =
        std::fs::read_to_string(course.0.path().join("spec/transcripts/run.txt")).unwrap();
    let steps =
        "[[7]]\n{{choose deposit}}\n{{refuses -5}}\n{{refuses 0}}\n[[25]]\n{{choose balance}}";
    assert!(written.contains(steps), "{written}");
}

#[test]
fn the_example_verifies() {
    common::ttygrade()
        .arg("verify")
        .arg(common::repository("examples/specs/bank"))
        .assert()
        .success();
}
