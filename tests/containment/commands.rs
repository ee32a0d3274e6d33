//! `doctor` and `play`.

use std::process::Command;

use predicates::prelude::*;
use predicates::str::contains;
use rexpect::session::{PtySession, spawn_command};

use crate::common::rig::{Rig, Setting};
use crate::containment::rig;

fn without(rig: &Rig, disabled: &'static str) -> Command {
    rig.ttygrade(Setting { disabled, ..Setting::usual() })
}

fn typed_into(mut command: Command, args: &[&str], input: &str) -> assert_cmd::assert::Assert {
    command.args(args);
    assert_cmd::Command::from_std(command).write_stdin(input).assert()
}

#[test]
fn doctor_names_each_missing_layer_with_its_remedy() {
    let rig = Rig::new("");
    typed_into(without(&rig, ""), &["doctor"], "")
        .code(0)
        .stdout(contains("✓ C++ sanitizers").and(contains("✓ trial run")));
    typed_into(without(&rig, "landlock,listener"), &["doctor"], "").code(1).stdout(
        contains("✗ files")
            .and(contains("Linux 5.13"))
            .and(contains("✗ wait detection"))
            .and(contains("✓ network"))
            .and(contains("✓ trial run")),
    );
}

#[test]
fn a_report_says_which_protection_was_missing() {
    let args = ["check", "./spec", "--", "true"];
    let rig = Rig::new("");
    typed_into(without(&rig, "landlock"), &args, "").stdout(contains("no Landlock"));
    typed_into(without(&rig, ""), &args, "").stdout(contains("Landlock").not());
}

#[test]
fn play_shows_no_escape_code_and_does_not_end_the_programs_input() {
    let rig = rig("");
    typed_into(without(&rig, ""), &["play", "./spec", "--", "./program", "escapes"], "")
        .code(0)
        .stdout(contains("\nred\n── Stopped").and(contains("\x1b").not()));
}

#[test]
fn play_takes_lines_from_a_pipe_and_names_a_crash() {
    let args = ["play", "./spec", "--", "./program", "after-input", "segv"];
    typed_into(without(&rig(""), ""), &args, "\u{feff}go\r\n")
        .code(1)
        .stdout(contains("Ready? go\n── The program crashed"));
}

fn at_keyboard(rig: &Rig, args: &[&str]) -> PtySession {
    let mut command = without(rig, "");
    command.args(["play", "./spec", "--", "./program"]).args(args);
    spawn_command(command, Some(60_000)).unwrap()
}

#[test]
fn a_person_plays_by_lines_and_by_keys() {
    let rig = rig("");
    let mut person = at_keyboard(&rig, &["ask", "plain"]);
    person.exp_string("? ").unwrap();
    person.send_line("two words").unwrap();
    person.exp_string("got two words").unwrap();
    person.send_control('d').unwrap();
    person.exp_string("Stopped").unwrap();

    let mut person = at_keyboard(&rig, &["keys"]);
    person.exp_string("Ctrl-D").unwrap();
    person.send("k").unwrap();
    person.flush().unwrap();
    person.exp_string("key 1107").unwrap();
}
