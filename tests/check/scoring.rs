//! From verdicts to points, bands and exit codes.

use serde_json::{Value, json};

use crate::check::{Course, PARROT};
use crate::common::{self, criterion, with_status};

const THIRDS: &str = "[[criteria]]\nid = 'rule'\npoints = 10\nscript = 'rules.lua'\nparts = [{ id = 'a' }, { id = 'b' }, { id = 'c' }]\n";

fn judged(manifest: &str, lua: &str) -> (Value, Option<i32>) {
    let course = Course::new(manifest, &[("spec/rules.lua", lua)]);
    let output = course.check(&["--format", "json"], PARROT).output().unwrap();
    (serde_json::from_slice(&output.stdout).unwrap(), output.status.code())
}

#[test]
fn parts_share_a_criterions_points() {
    let cases = [
        ("pass('rule.a') pass('rule.b') pass('rule.c')", json!(["pass", 10, 0, 10]), 0),
        (
            "pass('rule.a') pass('rule.b') pass('rule.c') fail('rule.c', 'No.')",
            json!(["fail", 6.67, 0, 10]),
            1,
        ),
        ("pass('rule.a')", json!(["unjudged", 3.33, 6.67, 10]), 4),
        ("pass('rule.a') fail('rule.b', 'No.')", json!(["fail", 3.33, 3.34, 10]), 1),
        ("pass('rule.a') fail('rule.b', 'No.') skip('rule')", json!(["fail", 5, 0, 10]), 1),
        (
            "pass('rule.a') pass('rule.b') pass('rule.c') unjudged('rule', 'Unread.')",
            json!(["unjudged", 0, 10, 10]),
            4,
        ),
        ("skip('rule')", json!(["skipped", 0, 0, 0]), 0),
        ("", json!(["unjudged", 0, 10, 10]), 4),
    ];
    for (lua, marks, exit) in cases {
        let (report, code) = judged(THIRDS, lua);
        assert_eq!(
            json!([
                criterion(&report, "rule")["status"],
                report["score"],
                report["pending"],
                report["max_score"]
            ]),
            marks,
            "{lua}"
        );
        assert_eq!(code, Some(exit), "{lua}");
    }
}

#[test]
fn a_spec_may_award_or_deny_unjudged_points() {
    for (policy, score) in [("award", json!(10)), ("deny", json!(3.33))] {
        let (report, _) =
            judged(&format!("[scoring]\nunjudged = '{policy}'\n{THIRDS}"), "pass('rule.a')");
        assert_eq!((&report["score"], &report["pending"]), (&score, &json!(0)));
    }
}

#[test]
fn an_essential_part_takes_the_whole_criterion() {
    let (report, _) = judged(
        &THIRDS.replace("'a'", "'a', essential = true"),
        "fail('rule.a', 'No.') pass('rule.b') pass('rule.c')",
    );
    assert_eq!(report["score"], 0);
}

#[test]
fn advice_and_manual_criteria_leave_the_exit_code_alone() {
    let manifest = "[[criteria]]\nid = 'tip'\npoints = 0\nscript = 'rules.lua'\n[[criteria]]\nid = 'style'\npoints = 4\nmanual = true\n";
    let (report, code) = judged(manifest, "fail('tip', 'Could be better.')");
    assert_eq!(
        (with_status(&report, "fail"), with_status(&report, "manual")),
        (vec!["tip"], vec!["style"])
    );
    assert_eq!((code, &report["pending"]), (Some(0), &json!(4)));
}

#[test]
fn crashes_cost_one_penalty_and_never_go_below_zero() {
    let crashes = "for _ = 1, 3 do local run <close> = start() run:type('crash') end pass('rule.a') pass('rule.b') pass('rule.c')";
    for (penalty, score) in [(4, 6), (25, 0)] {
        let (report, code) =
            judged(&format!("[scoring]\ncrash_penalty = {penalty}\n{THIRDS}"), crashes);
        assert_eq!((&report["score"], code), (&json!(score), Some(1)));
        assert_eq!(criterion(&report, "completes")["findings"][0]["times"], 3);
    }
}

#[test]
fn a_row_gets_its_band_once_pending_points_cannot_change_it() {
    let manifest = format!(
        "{THIRDS}[[rows]]\nname = 'Task'\ncriteria = ['rule']\nbands = [{{ name = 'Top', needs = ['rule'] }}, {{ name = 'Pass', at_least = 60 }}, {{ name = 'Fail' }}]"
    );
    let cases = [
        ("pass('rule.a') pass('rule.b') pass('rule.c')", json!("Top")),
        ("pass('rule.a') pass('rule.b') fail('rule.c', 'No.')", json!("Pass")),
        ("fail('rule.a', 'No.') fail('rule.b', 'No.')", json!("Fail")),
        ("pass('rule.a') pass('rule.b')", Value::Null),
    ];
    for (lua, band) in cases {
        assert_eq!(judged(&manifest, lua).0["rows"][0]["band"], band, "{lua}");
    }
}

#[test]
fn a_failed_build_fails_what_needs_a_run_and_the_source_is_still_judged() {
    let source = "[[criteria]]\nid = 'named'\npoints = 2\nparts = [{ id = 'greet', source = { function = { name = 'greet' } } }]\n";
    let files = [
        ("spec/rules.lua", "pass('rule.a')"),
        ("main.c", "void greet(void) {}\nint main(void) { greet(); return missing; }\n"),
    ];
    let course = Course::new(&format!("[scoring]\ncrash_penalty = 1\n{THIRDS}{source}"), &files);
    let report =
        common::json(&mut course.ttygrade(&["check", "spec", "main.c", "--format", "json"]));
    assert_eq!(with_status(&report, "fail"), ["build", "completes", "rule"]);
    assert_eq!(report["score"], 2);
    let again = &criterion(&report, "build")["findings"][0]["replay"];
    assert_eq!(again, "ttygrade check spec main.c --only build");
    assert!(
        criterion(&report, "build")["findings"][0]["log"].as_str().unwrap().contains("main.c:2")
    );
}

#[test]
fn only_judges_the_criteria_named() {
    let manifest = format!("{}{}", crate::check::ONE_TRANSCRIPT, crate::check::ONE_SCRIPT);
    let course = Course::new(
        &manifest,
        &[("spec/rules.lua", "error('played')"), ("spec/transcripts/run.txt", "Say: [[quit]]\n")],
    );
    let report = common::json(&mut course.check(&["--only", "run", "--format", "json"], PARROT));
    assert_eq!(
        (with_status(&report, "pass"), &report["max_score"]),
        (vec!["completes", "run"], &json!(10))
    );
}
