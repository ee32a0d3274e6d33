//! `ttygrade verify --mutate`.

use assert_cmd::Command;
use predicates::str::contains;
use tempfile::TempDir;

use crate::common::{folder, ttygrade, write};

const SPEC: &str = r#"
format = 1
name = "adult"
title = "Adult or not"

[[criteria]]
id = "answers"
title = "The answers"
points = 1
transcripts = ["old", "young"]
"#;

const MODEL: &str = r#"#include <stdio.h>
int main(void) {
    int age;
    scanf("%d", &age);
    if (age >= 18) puts("adult");
}
"#;

fn spec(model: &str) -> TempDir {
    folder(&[
        ("spec.toml", SPEC),
        ("transcripts/old.txt", "[[40]]\nadult\n"),
        ("transcripts/young.txt", "[[5]]\n"),
        ("solutions/model/main.c", model),
    ])
}

fn mutate(spec: &TempDir) -> Command {
    let mut command = ttygrade();
    command.arg("verify").arg(spec.path()).arg("--mutate");
    command
}

#[test]
fn mutants_that_keep_full_marks_are_listed_until_the_hole_is_closed() {
    let spec = spec(MODEL);
    mutate(&spec).assert().success().stdout(
        r#"adult, solutions/model: 6 mutants
  main.c:5: off by one keeps full marks
    - if (age >= 18) puts("adult");
    + if (age > 18) puts("adult");
  main.c:5: off by one keeps full marks
    - if (age >= 18) puts("adult");
    + if (age >= 19) puts("adult");
4 of 6 caught (66%), 2 with full marks, 0 unjudged; 0 more did not build
"#,
    );
    write(&spec.path().join("transcripts/old.txt"), "[[18]]\nadult\n");
    mutate(&spec).assert().success().stdout(contains("6 of 6 caught (100%)"));
}

#[test]
fn a_sample_is_spread_over_the_program() {
    let assert = mutate(&spec(MODEL)).args(["--mutants", "2"]).assert().success();
    assert.stdout(contains("2 of 6 mutants\n2 of 2 caught"));
}

#[test]
fn a_mutant_that_does_not_build_is_set_aside() {
    let model = format!("enum {{ ONE = 1 }};\n_Static_assert(ONE == 1, \"one\");\n{MODEL}");
    mutate(&spec(&model))
        .assert()
        .success()
        .stdout(contains("4 of 6 caught"))
        .stdout(contains("1 more did not build"));
}

#[test]
fn a_model_that_fails_gets_no_mutants() {
    mutate(&spec(&MODEL.replace("adult", "old")))
        .assert()
        .code(1)
        .stdout(contains("the model must pass"));
}

#[test]
fn a_spec_with_no_model_is_refused() {
    let spec = spec(MODEL);
    std::fs::remove_dir_all(spec.path().join("solutions")).unwrap();
    mutate(&spec).assert().code(2).stderr(contains("no model solution"));
}
