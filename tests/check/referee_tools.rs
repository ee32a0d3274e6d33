//! What helps an author to find a referee's faults: unit tests, traces, disguises and stacked faults.

use predicates::prelude::*;
use predicates::str::contains;

use crate::check::{Course, ONE_SCRIPT, PARROT, first_message};
use crate::common::{self, criterion};

/// Answers two numbers with their doubles.
const DOUBLER: &str = r#"#include <stdio.h>
int main(void) {
    int n;
    printf("Number: ");
    if (scanf("%d", &n) != 1) return 0;
    printf("Double %d\n", 2 * n);
    printf("Number: ");
    if (scanf("%d", &n) != 1) return 0;
    fflush(stdout);
    fflush(stdout);
    printf("Double %d\n", n + n);
}
"#;

fn doubler(manifest: &str, lua: &str, more: &[(&str, &str)]) -> Course {
    let files = [("spec/solutions/model/main.c", DOUBLER), ("spec/rules.lua", lua)];
    Course::new(manifest, &[&files, more].concat())
}

fn two_rules() -> String {
    ["first", "second"].map(|id| ONE_SCRIPT.replace("\"rule\"", &format!("{id:?}"))).concat()
}

#[test]
fn a_blocked_rule_earns_nothing_and_points_at_its_cause() {
    let lua =
        r#"fail("first", "It stops early.") blocked("second", "first", "It never gets here.")"#;
    let report = Course::new(&two_rules(), &[("spec/rules.lua", lua)]).report(PARROT);
    assert_eq!([&report["score"], &report["max_score"], &report["pending"]], [0, 20, 0]);
    let finding = &criterion(&report, "second")["findings"][0];
    assert_eq!([&finding["code"], &finding["cause"]], ["blocked", "first"]);
}

#[test]
fn evidence_for_a_rule_comes_before_its_being_blocked() {
    let lua =
        r#"fail("first", "Wrong.") blocked("second", "first", "Not reached.") pass("second")"#;
    let report = Course::new(&two_rules(), &[("spec/rules.lua", lua)]).report(PARROT);
    assert_eq!(criterion(&report, "second")["status"], "pass");
}

#[test]
fn the_librarys_own_unit_tests_pass() {
    let specs = ["tests/referee", "examples/specs/tic-tac-toe"].map(common::repository);
    common::ttygrade().arg("test").args(specs).assert().success();
}

#[test]
fn the_guide_quotes_the_example_as_it_stands() {
    let read = |path: &str| std::fs::read_to_string(common::repository(path)).unwrap();
    let files = ["game", "rules", "screen"];
    let example =
        files.map(|name| read(&format!("examples/specs/tic-tac-toe/{name}.lua"))).concat();
    let guide = read("docs/referee-guide.md");
    let quoted: Vec<_> =
        guide.split("```lua\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!quoted.is_empty());
    for code in quoted {
        assert!(example.contains(code), "{code}");
    }
}

#[test]
fn a_unit_test_that_fails_shows_its_line() {
    let tests = r#"local test = require("referee.test")
        return { counts = function()
          test.equal(#test.screen("menu"), 3)
        end }"#;
    let more =
        [("spec/tests/a_test.lua", tests), ("spec/tests/screens/menu.txt", "1 Go\r\n2 Quit\r\n")];
    let said = contains("a_test.lua:3").and(contains("expected 3, and got 2"));
    doubler(ONE_SCRIPT, "", &more).ttygrade(&["test", "spec"]).assert().code(1).stdout(said);
}

#[test]
fn an_error_inside_the_library_points_at_the_specs_own_line() {
    let course =
        Course::with_script("local list = require('referee.list')\n\nlist.map(nil, print)");
    course.check(&[], PARROT).assert().code(2).stderr(contains("rules.lua:3"));
}

#[test]
fn a_trace_shows_each_reading_beside_its_line() {
    let lua =
        r#"local run = start() run:type("hi") trace(run, run.lines[1], "an echo") pass("rule")"#;
    let said = predicate::str::is_match(r"You said hi\. +← an echo").unwrap();
    let args = ["trace", "spec", "--", "sh", "-c", PARROT];
    Course::with_script(lua).ttygrade(&args).assert().success().stdout(said);
}

#[test]
fn a_disguise_costs_a_referee_that_does_not_look_for_the_way_in() {
    let manifest =
        format!("[verify.disguise]\nfree = ['start-menu']\nmoves = '^Double'\n{ONE_SCRIPT}");
    let trusting = r#"check(start():type(21):find("Double 42"), "rule", "No double.")"#;
    let searching = r#"
        local function trial(session) return table.concat(session:type(21).lines):find("Double 42") and 1 or 0 end
        local _, best = require("referee.way_in").find({ trial = trial })
        check(best.score == 1, "rule", "No double.")"#;
    let args = ["verify", "spec", "--disguise", "--sample", "6"];
    let lost = contains("(start-menu): 10 lost");
    doubler(&manifest, trusting, &[]).ttygrade(&args).assert().code(1).stdout(lost);
    doubler(&manifest, searching, &[]).ttygrade(&args).assert().success();
}

#[test]
fn stacking_finds_a_fault_that_hides_another() {
    let patch = |fails: &str, line: usize, from: &str| {
        let old = DOUBLER.lines().nth(line - 1).unwrap();
        let new = old.replace(from, "n");
        format!(
            "solution: model\nfails: {fails}\n\n--- a/main.c\n+++ b/main.c\n@@ -{line} +{line} @@\n-{old}\n+{new}\n"
        )
    };
    let patches = [patch("first", 6, "2 * n"), patch("second", 11, "n + n")];
    let faults = [("spec/faults/a.patch", &*patches[0]), ("spec/faults/b.patch", &*patches[1])];
    let manifest = two_rules().replacen("points = 10", "points = 1", 1);
    let play = r#"local run = start()
        local right = check(run:type(2):find("Double 4"), "first", "Wrong.")
        local again = run:type(3):find("Double 6")"#;
    let lenient = format!("{play} check(again or not right, 'second', 'Wrong.')");
    let fair = format!("{play} check(again, 'second', 'Wrong.')");
    let args = ["verify", "spec", "--stack"];
    let rise = contains("second rises from 0 to 10");
    doubler(&manifest, &lenient, &faults).ttygrade(&args).assert().code(1).stdout(rise);
    doubler(&manifest, &fair, &faults).ttygrade(&args).assert().success();
}

#[test]
fn the_log_tells_what_is_built_run_and_typed() {
    let course = doubler(ONE_SCRIPT, "start():type(21) fail('rule', 'Wrong.')", &[]);
    let check = ["check", "spec", "spec/solutions/model", "--format", "json"];
    let log = || contains("main.c").and(contains("start")).and(contains("Line(\"21\")"));
    course.ttygrade(&check).arg("-v").assert().stderr(log());
    course.ttygrade(&check).env("TTYGRADE_LOG", "1").assert().stderr(log());
    course.ttygrade(&check).assert().stderr("");
    assert_eq!(first_message(&common::json(course.ttygrade(&check).arg("-v")), "rule"), "Wrong.");
}
