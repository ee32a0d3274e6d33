//! Transcripts against live programs.

use crate::check::{Course, ONE_TRANSCRIPT, PARROT, first_message};
use crate::common::{criterion, json, with_status};

const SESSION: &str = "Say: [[hi]]\nYou said hi.\nSay: [[quit]]\n";

#[test]
fn a_transcript_passes_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}"
        .encode_utf16()
        .chain(SESSION.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms = [
        SESSION.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{}", SESSION.replace('\n', " \t\n")).into_bytes(),
        SESSION.trim_end().into(),
        utf16,
    ];
    for bytes in forms {
        let course = Course::with_transcript("");
        crate::common::write(&course.0.path().join("spec/transcripts/run.txt"), bytes);
        assert_eq!(course.report(PARROT)["score"], 10);
    }
}

#[test]
fn a_carriage_return_in_the_file_does_not_reach_the_program() {
    let report = Course::with_transcript("[[Ann]]\r\n3\r\n").report("read name; echo ${#name}");
    assert_eq!(report["score"], 10);
}

#[test]
fn a_run_that_is_out_of_step_says_how() {
    let cases = [
        ("Say: [[hi]]\nYou said hi.\n", "still asks for input after it should have ended"),
        ("Say: [[quit]]\n[[more]]\n", "ended while input remained: 1 line was never read"),
        ("+++\nends = 'waiting'\n+++\nSay: [[quit]]\n", "should have asked for more"),
        ("+++\nexit = 2\n+++\nSay: [[quit]]\n", "exit code 0, and should end with 2"),
    ];
    for (text, sentence) in cases {
        let report = Course::with_transcript(text).report(PARROT);
        assert!(first_message(&report, "run").contains(sentence), "{report:#}");
        assert_eq!(with_status(&report, "fail"), ["run"]);
    }
}

#[test]
fn a_prompt_that_comes_after_its_read_is_named_as_unflushed() {
    let report =
        Course::with_transcript("Number: [[3]]\nThanks\n").report("read n; echo 'Number: Thanks'");
    assert!(first_message(&report, "run").contains("before its prompt is flushed"), "{report:#}");
}

#[test]
fn a_slip_late_in_a_long_line_is_pointed_at() {
    let long = "x".repeat(300);
    let report = Course::with_transcript(&format!("A? [[1]]\n{long}, end\n"))
        .report(&format!("printf 'A? '; read a; echo '{long} end'"));
    assert!(first_message(&report, "run").contains("line 2, column 301"), "{report:#}");
}

#[test]
fn arguments_and_files_go_in_and_files_come_out() {
    let settings = "+++\nargs = ['in.txt']\nfiles = { 'in.txt' = \"3\\n4\\n\" }\nwrites = { 'out.txt' = \"sum 7.00\\n\" }\nmatch = { tolerance = 0.05 }\n+++\n";
    let course = Course::with_transcript(&format!("{settings}Done\n"));
    let summing = |format: &str| {
        format!("{{ read a; read b; }} < $0; echo \"{format}\" > out.txt; echo Done")
    };
    assert_eq!(course.report(&summing("sum $((a + b)).01"))["score"], 10);
    assert!(
        first_message(&course.report(&summing("sum $((a * b))")), "run")
            .contains("The file out.txt differs")
    );
    assert!(first_message(&course.report("echo Done"), "run").contains("there is none"));
}

#[test]
fn a_crash_on_risky_input_costs_its_own_criterion_alone() {
    let text = "Say: [[crash]]\n{{...}}\n";
    assert_eq!(
        with_status(&Course::with_transcript(text).report(PARROT), "fail"),
        ["completes", "run"]
    );
    let risky = Course::with_transcript(&format!("+++\nrisky = true\n+++\n{text}")).report(PARROT);
    assert_eq!(with_status(&risky, "fail"), ["run"]);
}

#[test]
fn a_crash_after_a_difference_counts_only_while_the_input_still_fits() {
    let failed = |prompt: &str| {
        let report = Course::with_transcript(&format!("{prompt} [[crash]]\n")).report(PARROT);
        with_status(&report, "fail").join(" ")
    };
    assert_eq!(failed("Say!"), "completes run");
    assert_eq!(failed("How many players?"), "run");
}

#[test]
fn a_steered_transcript_passes_programs_that_draw_early_or_often() {
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ srand(10); for (int turn = 0; turn < 2; turn++) {{ {body} }} }}\n"
        )
    };
    // Under Microsoft's generator, state 10 gives 6 and then 4, and 4671141 is the state between them.
    let transcript = "{{rand 10}}[[]]\n6\n{{rand 4671141}}[[]]\n4\n";
    let course = Course::new(
        &format!("[world]\nrand = 'msvc'\n{ONE_TRANSCRIPT}"),
        &[
            ("spec/transcripts/run.txt", transcript),
            ("often.c", &program(r#"getchar(); printf("%d\n", rand() % 6 + 1); rand(); rand();"#)),
            ("early.c", &program(r#"int die = rand() % 6 + 1; getchar(); printf("%d\n", die);"#)),
            ("wrong.c", &program(r#"getchar(); printf("%d\n", rand() % 5 + 1);"#)),
        ],
    );
    for (file, status) in [("often.c", "pass"), ("early.c", "pass"), ("wrong.c", "fail")] {
        let report = json(&mut course.ttygrade(&["check", "spec", file, "--format", "json"]));
        assert_eq!(criterion(&report, "run")["status"], status, "{file}");
    }
}

#[test]
fn spaces_pasted_from_a_handout_match_plain_ones_and_themselves() {
    let course = Course::with_transcript(
        "A\u{a0}name:\u{a0}[[An\u{200b}n]]\u{a0}\n\u{a0}\n\u{200b}Hi,\u{202f}3\n",
    );
    let greeter = |space| format!("printf 'A{space}name: '; read name; echo \"Hi, ${{#name}}\"");
    assert_eq!(
        [" ", "\u{a0}", ""].map(|space| course.report(&greeter(space))["score"] == 10),
        [true, true, false]
    );
}

#[test]
fn an_accent_that_was_pasted_apart_from_its_letter_matches_a_joined_one() {
    assert_eq!(Course::with_transcript("an\u{303}o\n").report("echo año")["score"], 10);
}

#[test]
fn an_empty_transcript_must_check_an_exit_code_or_a_file() {
    for empty in ["", " \n\u{a0}\n", "+++\nargs = ['a']\n+++\n"] {
        let refused = Course::with_transcript(empty).check(&[], "true").assert().code(2);
        refused.stderr(predicates::str::contains("this transcript is empty"));
    }
    assert_eq!(Course::with_transcript("+++\nexit = 3\n+++\n").report("exit 3")["score"], 10);
}

#[test]
fn binary_files_are_recorded_and_compared_byte_for_byte() {
    let course = Course::with_transcript("");
    crate::common::write(&course.0.path().join("in.bin"), b"\xff\xd8\0\r\n\x80");
    let flags =
        ["--file", "in.bin", "--writes", "out.bin", "--yes", "--", "cp", "in.bin", "out.bin"];
    course.ttygrade(&["record", "spec", "run"]).args(flags).assert().success();
    assert_eq!(course.report(r"printf '\377\330\0\r\n\200' > out.bin")["score"], 10);
    assert_eq!(course.report("cp in.bin out.bin")["score"], 10);
    let report = course.report(r"tr -d '\r' < in.bin > out.bin");
    assert!(
        first_message(&report, "run").contains("byte 3, counted from 0, where it has 0x0A"),
        "{report:#}"
    );
}

#[test]
fn a_null_byte_is_no_part_of_a_written_text() {
    let course = Course::with_transcript("+++\nwrites = { out = 'ab' }\n+++\n");
    assert_eq!(course.report(r"printf 'ab\r\n' > out")["score"], 10);
    assert_eq!(course.report(r"printf 'a\0b\n' > out")["score"], 0);
}
