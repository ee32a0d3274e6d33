//! What a student sees.

use std::process::Command;

use crate::check::{Course, ONE_SCRIPT, ONE_TRANSCRIPT};
use crate::common::{self, HARNESS, criterion};

const SLIPS: &str = r#"echo Welcome; echo to; echo the; echo parrot; echo house
while printf 'Say: '; read word; do
  case $word in quit) exit 0;; crash) printf '\033[31mOuch\033]0;title\007\n'; kill -SEGV $$;; *) echo "You  said $word";; esac
done"#;

fn course() -> Course {
    let manifest = format!(
        "title = 'The parrot'\n[scoring]\ncrash_penalty = 2\n{ONE_TRANSCRIPT}hint = 'Mind the spaces.'\n{ONE_SCRIPT}parts = [{{ id = 'repeats' }}, {{ id = 'stop' }}]\n"
    );
    let transcript =
        "Welcome\nto\nthe\nparrot\nhouse\nSay: [[hi]]\nYou said {{word}}\nSay: [[quit]]\n";
    let lua = r#"
        local run <close> = start()
        check(run:type("it's 5*5"):find("5*5", 1, true), "rule.repeats", "Not repeated.", { at = run })
        fail("rule.stop", "You typed a word, and the answer lacks its full stop.", { at = run })
        run:type("crash")"#;
    let course = Course::new(
        &manifest,
        &[
            ("spec/transcripts/run.txt", transcript),
            ("spec/rules.lua", lua),
            ("my parrot", &format!("#!/bin/sh\n{SLIPS}")),
        ],
    );
    std::fs::set_permissions(
        course.0.path().join("my parrot"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    course
}

/// Notices tell of this machine's confinement, and digests of the test's own files.
fn portable(course: &Course) -> serde_json::Value {
    let mut report = common::json(&mut course.ttygrade(&[
        "check",
        "spec",
        "--format",
        "json",
        "--",
        "./my parrot",
    ]));
    report.as_object_mut().unwrap().retain(|key, _| key != "timing" && key != "notices");
    report
}

#[test]
fn the_terminal_report() {
    let output = course()
        .ttygrade(&["check", "spec", "--", "./my parrot"])
        .assert()
        .code(1)
        .get_output()
        .clone();
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap());
}

#[test]
fn the_json_report() {
    insta::assert_snapshot!(
        format!("{:#}", portable(&course())).replace(env!("CARGO_PKG_VERSION"), "VERSION")
    );
}

#[test]
fn a_findings_command_replays_its_run() {
    let course = course();
    let report = portable(&course);
    let command = criterion(&report, "completes")["findings"][0]["replay"].as_str().unwrap();
    let output = Command::new("sh")
        .arg("-c")
        .arg(command.replacen("ttygrade", HARNESS, 1))
        .current_dir(course.0.path())
        .output()
        .unwrap();
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap());
}

#[test]
fn colour_is_for_terminals_and_the_programs_own_codes_never_reach_them() {
    let course = course();
    let on_a_terminal = |no_colour: &str| {
        let mut command = Command::new(HARNESS);
        command.args(["check", "spec", "--", "./my parrot"]).current_dir(course.0.path());
        command.env("TERM", "xterm").env("NO_COLOR", no_colour).env_remove("CLICOLOR");
        let screen =
            rexpect::session::spawn_command(command, Some(60_000)).unwrap().exp_eof().unwrap();
        screen[screen.find("The parrot").unwrap()..].to_owned()
    };
    let coloured = on_a_terminal("");
    assert!(coloured.contains("\x1b[31m") && !coloured.contains("\x1b]"));
    assert!(!on_a_terminal("1").contains('\x1b'));
}

#[test]
fn a_program_that_varies_by_itself_is_flagged() {
    let course =
        Course::with_script("local run <close> = start() fail('rule', 'Wrong.', { at = run })");
    let is_flagged =
        |program| course.report(program)["notices"].to_string().contains("does not do the same");
    // A file's time comes from the kernel, which the world does not control.
    assert!(is_flagged("echo > made; stat -c %y made"));
    assert!(!is_flagged("echo same"));
}

#[test]
fn built_in_specs_are_listed_with_their_handouts() {
    let listed = common::ttygrade().arg("list").assert().success().get_output().stdout.clone();
    let names: Vec<String> = String::from_utf8(listed)
        .unwrap()
        .lines()
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect();
    assert_eq!(names, ["chutes-40", "snakes-30", "snakes-grid"]);
    for name in names {
        let handout =
            std::fs::read_to_string(common::repository(&format!("specs/{name}/handout.md")))
                .unwrap();
        common::ttygrade().args(["handout", &name]).assert().success().stdout(handout);
    }
}
