//! The limits and the compilers of the grader's machine cost no student a point.

use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::common::tiny::{Assignment, Checked, OK, refusal};
use crate::common::{HARNESS, criterion, folder, repository, skip};

const MEMORY: &str = "[[criteria]]\nid = 'memory'\npoints = 1\nmemory = {}";

/// The harness, started through these words.
fn through(words: &[&str]) -> Command {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).arg(HARNESS);
    command
}

fn check(mut harness: Command, assignment: &Assignment, submission: &Path) -> Command {
    harness.args(assignment.command(submission).get_args());
    harness
}

#[test]
fn a_limit_on_addresses_is_our_fault_and_doctor_names_it() {
    let limited = || through(&["prlimit", "--as=4000000000"]);
    let submission = folder(&[("main.c", OK)]);
    let message =
        refusal(&mut check(limited(), &Assignment::with("", MEMORY), submission.path()), 3);
    assert!(message.contains("ulimit -v"), "{message}");
    Checked::by(&mut check(limited(), &Assignment::new(), submission.path())).passes();
    limited().arg("doctor").assert().code(1).stdout(predicates::str::contains("ulimit"));
}

#[test]
fn a_cargo_project_with_a_library_builds_where_no_file_can_be_moved() {
    let tools = tempfile::tempdir().unwrap();
    let wrapper = tools.path().join("no-moves");
    let source = repository("tests/building/no_moves.c");
    Command::new("cc").arg(source).arg("-o").arg(&wrapper).assert().success();
    if Command::new(&wrapper).arg("true").ok().is_err() {
        return skip("it needs Landlock");
    }
    let submission = folder(&[
        ("Cargo.toml", "[package]\nname = 'game'\nedition = '2021'"),
        ("src/lib.rs", "pub fn play() { println!(\"ok\"); }"),
        ("src/main.rs", "fn main() { game::play(); }"),
    ]);
    let harness = through(&[wrapper.to_str().unwrap()]);
    Checked::by(&mut check(harness, &Assignment::new(), submission.path())).passes();
}

#[test]
fn a_standard_header_that_the_compiler_lacks_is_our_fault() {
    let old = "#!/bin/sh\ncase \"$*\" in *main.cpp*) exec g++ -nostdinc++ \"$@\";; esac\nexec g++ \"$@\"\n";
    let (tools, submission) =
        (folder(&[("c++", old)]), folder(&[("main.cpp", format!("#include <format>\n{OK}"))]));
    let compiler = format!("sh {}", tools.path().join("c++").display());
    let message = refusal(Assignment::new().command(submission.path()).env("CXX", compiler), 3);
    assert!(message.contains("<format>") && message.contains("too old"), "{message}");
}

/// gcc 14 or later, where scripts/test.sh puts it.
fn new_gcc() -> Option<PathBuf> {
    Some(repository("target/new-gcc/bin/gcc")).filter(|gcc| gcc.exists())
}

#[test]
fn old_c_builds_under_a_new_gcc() {
    let Some(gcc) = new_gcc() else {
        return skip("it needs the gcc that scripts/test.sh installs");
    };
    let main = r#"#include <stdio.h>
        typedef int bool;
        enum { false, true };
        int twice();
        static count;
        void show(char *text) { puts(text); return 0; }
        int nothing(void) { return; }
        main() {
            int cells[2][2], *first = cells, nullptr = NULL;
            if (twice(2) == 4 && later() && toupper('a') == 'A') show("ok");
        }
        int twice(n) { return 2 * n; }
        later() { return true; }"#;
    let build = "[build]\ncommand = 'gcc main.c -o game'";
    for settings in ["", build] {
        let (assignment, submission) =
            (Assignment::with(settings, ""), folder(&[("main.c", main)]));
        let checked = Checked::by(assignment.command(submission.path()).env("CC", &gcc)).passes();
        assert_eq!(checked.0["build"]["language"], "c");
    }
}

#[test]
fn a_program_that_prints_nothing_has_been_run_for_memory() {
    let assignment = Assignment::with("", MEMORY).prints("+++\nexit = 0\n+++\n");
    let checked = assignment.check(&[("main.c", "int main(void) { return 0; }")]);
    assert_eq!(criterion(&checked.0, "memory")["status"], "pass");
}
