//! Running again: after a kill, after a change, and when the machine is at fault.

use std::process::Stdio;

use assert_cmd::Command;
use predicates::str::contains;

use crate::class::course::{Course, SET_UP, asking, program, right, wrong_greeting};
use crate::common::browser::eventually;

fn course_of(students: usize) -> Course {
    let course = Course::new();
    for number in 0..students {
        let greeting = if number % 3 == 0 { "Hi" } else { "Hello" };
        course.write(
            &format!("class/s{number}.c"),
            format!("// {number}\n{}", program(greeting, "Bye.")),
        );
    }
    course
}

fn without_compilers(course: &Course, arguments: &[&str]) -> assert_cmd::assert::Assert {
    let mut command = Command::from_std(course.grading(arguments));
    command.env("PATH", course.path("nothing")).env_remove("CC").assert()
}

#[test]
fn a_run_that_is_killed_goes_on_where_it_stopped() {
    let (course, undisturbed) = (course_of(10), course_of(10));
    let mut run = course.grading(&["class", "--jobs", "1"]).stdout(Stdio::null()).spawn().unwrap();
    let finished = || std::fs::read_dir(course.path("out/students")).map_or(0, Iterator::count);
    eventually("two results", || (finished() >= 2).then_some(()));
    run.kill().unwrap();
    run.wait().unwrap();
    let kept = std::fs::read_dir(course.path("out/.ttygrade/results")).unwrap().count();
    let printed = course.grade(&["class"]);
    assert!(
        kept == 10 || printed.contains(&format!("Graded {} submission", 10 - kept)),
        "{printed}"
    );
    undisturbed.grade(&["class"]);
    assert_eq!(course.read("out/grades.csv"), undisturbed.read("out/grades.csv"));
}

#[test]
fn an_unchanged_class_needs_no_compiler_and_no_file_is_written_again() {
    let course = course_of(3);
    course.grade(&["class"]);
    let before = course.times();
    without_compilers(&course, &["class"]).success().stdout(contains("nothing was graded"));
    assert_eq!(course.times(), before);

    assert!(course.write("class/s0.c", right()).grade(&["class"]).contains("Graded 1 submission."));
    let other = course.path("out/students/s1/report.json");
    assert_eq!(course.times()[&other], before[&other]);
    assert_eq!(course.scores(), ["s0|10", "s1|10", "s2|10"]);
}

#[test]
fn a_missing_compiler_gives_nobody_a_zero_and_replaces_no_result() {
    let course = course_of(2);
    without_compilers(&course, &["class"]).code(3).stderr(contains("no fault of theirs: s"));
    assert_eq!(course.grades(&["score", "status"]), ["|not graded", "|not graded"]);
    course.grade(&["class"]);
    course.write("class/s0.c", right());
    without_compilers(&course, &["class", "--seed", "2"]).code(3);
    course.merge(&[]);
    assert_eq!(course.grades(&["student", "score", "final"]), ["s0|6|no", "s1|10|no"]);
}

#[test]
fn a_result_that_cannot_be_written_is_our_fault() {
    let course = course_of(1);
    course.write("out/.ttygrade/results", "in the way");
    course.try_grade(&["class"]).code(3).stderr(contains("cannot write"));
    assert_eq!(course.scores(), ["s0|"]);
}

#[test]
fn a_referee_that_breaks_replaces_no_result() {
    let course = Course::with_criteria(SET_UP);
    course.write("class/ann.c", right()).grade(&["class"]);
    let before = course.read("out/grades.csv");
    course
        .write("spec/rules.lua", "error('oops')")
        .try_grade(&["class"])
        .code(2)
        .stderr(contains("oops"));
    assert_eq!(course.read("out/grades.csv"), before);
}

#[test]
fn a_damaged_download_does_not_replace_a_good_result() {
    let course = Course::new();
    course.write("class/ann.c", wrong_greeting()).grade(&["class"]);
    course.write("later/ann.zip", "PK\x03\x04").grade(&["later"]);
    assert!(course.grades(&["score", "notes"])[0].starts_with("6|an earlier submission counts"));
}

#[test]
fn two_runs_on_one_folder_take_turns() {
    let course = course_of(3);
    course.write("more/zed.c", right());
    let runs = ["class", "more"]
        .map(|class| course.grading(&[class]).stdout(Stdio::null()).spawn().unwrap());
    for mut run in runs {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(course.scores(), ["s0|6", "s1|10", "s2|10", "zed|10"]);
}

#[test]
fn an_answer_is_taken_once_and_redoes_only_those_who_were_stuck_on_it() {
    let course = Course::with_criteria(SET_UP);
    course.write("class/ann.c", right()).write("class/dee.c", asking("Colour? "));
    course
        .write("class/bob.c", asking("How many tiles? "))
        .write("class/cy.c", asking("how many  tiles do you want: "));
    assert!(course.grade(&["class"]).contains("stuck on 2 questions"));
    course.edit("out/answers.txt", "# How many tiles =>", "How many tiles => 30");
    assert!(course.grade(&[]).contains("Graded 2 submissions."));
    assert_eq!(course.grades(&["pending"]), ["0", "0", "0", "5"]);
    course.write("answers.txt", "How many tiles => 30\nColour => red\n");
    assert!(course.grade(&["--answers", "answers.txt"]).contains("Graded 1 submission."));
    assert!(course.grade(&[]).contains("nothing was graded"));
    assert_eq!(course.grades(&["pending"]), ["0"; 4]);
}

#[test]
fn grading_without_file_confinement_has_to_be_asked_for() {
    let course = course_of(1);
    let unconfined = |arguments| {
        Command::from_std(course.grading(arguments)).env("TTYGRADE_DISABLE", "landlock").assert()
    };
    unconfined(&["class"]).code(3).stderr(contains("--allow-unconfined"));
    assert!(!course.path("out").exists());
    unconfined(&["class", "--allow-unconfined"]).success().stderr(contains("warning"));
}

#[test]
fn a_results_folder_belongs_to_one_assignment() {
    let course = course_of(1);
    course.grade(&["class"]);
    course.edit("spec/spec.toml", "name = \"hello\"", "name = \"other\"");
    course.try_grade(&["class"]).code(2).stderr(contains("holds the results of hello"));
}

#[test]
fn a_full_disk_is_our_fault_even_where_only_the_program_meets_it() {
    let course = Course::new();
    let fill = r#"FILE *f = fopen("log", "w");
        if (!f || fprintf(f, "%600000s", "") < 0 || fclose(f)) return 1;
        char n[40];"#;
    course.write("class/ann.c", right().replace("char n[40];", fill)).write("small/file", "");
    let on_a_small_disk = |command: &str| {
        let script =
            format!("mount -t tmpfs -o size=300k small small && TMPDIR=$PWD/small {command}");
        let mut shell = assert_cmd::Command::new("unshare");
        shell.args(["--mount", "sh", "-c", &script, crate::common::HARNESS]);
        shell.current_dir(course.path("")).assert()
    };
    if on_a_small_disk("true").try_success().is_err() {
        return crate::common::skip("a small disk cannot be mounted here");
    }
    on_a_small_disk("\"$0\" grade spec class --out out").code(3).stderr(contains("is full"));
    assert_eq!(course.grades(&["status", "score"]), ["not graded|"]);
    course.grade(&[]);
    assert_eq!(course.scores(), ["ann|10"]);
}
