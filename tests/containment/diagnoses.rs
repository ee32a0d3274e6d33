//! Each way of going wrong has its own sentence, with the last screen and the input so far.

use std::process::Command;

use serde_json::Value;

use crate::common::criterion;
use crate::common::rig::{Rig, Setting};
use crate::containment::rig;

const TIGHT: &str = "[limits]\ncpu_seconds = 0.2\nmemory_mb = 64\nprocesses = 16\n\
    file_mb = 2\ndisk_mb = 8\noutput_kb = 64";
const ROOMY: &str = "[limits]\ncpu_seconds = 20\nmemory_mb = 64\nprocesses = 16\n\
    file_mb = 2\ndisk_mb = 8\noutput_kb = 64";

fn report(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no report: {errors}"))
}

/// The one finding of `completes`, for a candidate that goes wrong after its first input.
fn diagnosis(rig: &Rig, setting: Setting, candidate: &[&str]) -> String {
    let script = "local run = start() run:type('go') run:end_input()";
    let report = report(rig.check(setting, script).args(candidate));
    let findings = criterion(&report, "completes")["findings"].as_array().unwrap().clone();
    let [finding] = &findings[..] else { panic!("{candidate:?}, {setting:?}: {findings:?}") };
    assert_eq!(finding["run"]["typed"][0], "go", "{finding}");
    assert_eq!(finding["run"]["turns"][0]["printed"], "Ready? ", "{finding}");
    finding["message"].as_str().unwrap().to_owned()
}

fn assert_diagnoses(rig: &Rig, settings: &[Setting], cases: &[(&str, &str)]) {
    for setting in settings {
        for (act, words) in cases {
            let message = diagnosis(rig, *setting, &["--", "./program", "after-input", act]);
            assert!(message.contains(words), "{act}, {setting:?}: {message}");
        }
    }
}

#[test]
fn crashes_floods_and_passed_limits_are_named() {
    let cases = [
        ("segv", "a segmentation fault"),
        ("divide", "divided by zero"),
        ("abort", "it aborted"),
        ("assert", "an assertion failed: `zero == 1`"),
        ("overflow", "wrote past the end of a local array"),
        ("double-free", "freed memory twice"),
        ("flood", "prints without end"),
        ("print-at-end", "once the input has ended"),
        ("read-at-end", "once the input has ended"),
        ("memory", "more memory than the limit"),
        ("big-file", "more to its files"),
        ("many-files", "more to its files"),
        ("deleted-files", "more to its files"),
        ("forks", "more processes"),
    ];
    assert_diagnoses(&rig(ROOMY), &Setting::all(), &cases);
}

#[test]
fn a_loop_is_told_from_a_wait_for_something_else() {
    let cases = [("spin", "never reads input"), ("stall", "other than the keyboard")];
    assert_diagnoses(&rig(TIGHT), &Setting::all(), &cases);
    assert_diagnoses(&rig(TIGHT), &[Setting::usual()], &[("sleep-loop", "or sleeps")]);
}

#[test]
fn an_uncaught_exception_and_a_panic_are_quoted_the_same_each_time() {
    let rig = Rig::new("");
    rig.write(
        "main.cpp",
        "#include <cstdio>\n#include <stdexcept>\n\
         int main() { printf(\"Ready? \"); getchar(); throw std::out_of_range(\"tile 41\"); }",
    );
    let message = diagnosis(&rig, Setting::usual(), &["main.cpp"]);
    assert!(message.contains("nothing caught: std::out_of_range (tile 41)"), "{message}");

    rig.write(
        "main.rs",
        "fn main() { eprint!(\"Ready? \"); std::io::stdin().lines().next(); panic!(\"tile 41\"); }",
    );
    let message = diagnosis(&rig, Setting::usual(), &["main.rs"]);
    assert!(message.contains("panicked: tile 41"), "{message}");
    let screens = rig.shown_for(Setting::usual(), &["main.rs"], "play({}, '') play({}, '')");
    assert_eq!(screens[0], screens[1]);
}

/// The report on a candidate under a spec with one transcript.
fn against_transcript(rig: &Rig, transcript: &str, candidate: &[&str]) -> Value {
    rig.write("spec/transcripts/sample.txt", transcript);
    report(rig.check(Setting::usual(), "").args(candidate))
}

const SAMPLE: &str = "[[criteria]]\nid = 'sample'\ntitle = 'Sample'\npoints = 1\n\
    transcripts = ['sample']\n";

#[test]
fn a_program_out_of_step_with_its_input_is_told_so() {
    let rig = rig(SAMPLE);
    for (act, transcript, words) in [
        ("never-quits", "? [[quit]]\nBye\n", "still asks for input"),
        ("streams", "ABC[[one]]\n[[two]]\n", "ended while input remained"),
        ("unflushed", "n? [[3]]\n", "before its prompt is flushed"),
    ] {
        let report = against_transcript(&rig, transcript, &["--", "./program", act]);
        let findings = criterion(&report, "sample")["findings"].to_string();
        assert!(findings.contains(words), "{act}: {findings}");
    }
}

#[test]
fn a_missing_flush_is_named_in_every_language() {
    let sources = [
        (
            "main.rs",
            "fn main() { print!(\"n? \"); std::io::stdin().lines().next(); println!(\"ok\"); }",
        ),
        (
            "main.cpp",
            "#include <iostream>\nint main() { std::ios::sync_with_stdio(false); std::cin.tie(0);\n\
             std::cout << \"n? \"; std::cin.get(); std::cout << \"ok\\n\"; }",
        ),
    ];
    let rig = Rig::new(SAMPLE);
    for (name, source) in sources {
        rig.write(name, source);
        let report = against_transcript(&rig, "n? [[3]]\nok\n", &[name]);
        let findings = criterion(&report, "sample")["findings"].to_string();
        assert!(findings.contains("before its prompt is flushed"), "{name}: {findings}");
    }
}

#[test]
fn huge_wrong_output_gives_a_short_report() {
    for limits in ["", "[limits]\noutput_kb = 8000\ncpu_seconds = 20"] {
        let rig = rig(&format!("{SAMPLE}{limits}"));
        for act in ["lines", "long-line"] {
            let report = against_transcript(&rig, "Hello\n", &["--", "./program", act]);
            assert_eq!(criterion(&report, "sample")["status"], "fail");
            let flooded = criterion(&report, "completes")["status"] == "fail";
            assert_eq!(flooded, limits.is_empty(), "{act}");
            assert!(report.to_string().len() < 50_000, "{act}: {}", report.to_string().len());
        }
    }
}

#[test]
fn a_program_that_hangs_now_and_then_is_still_played_and_one_that_always_does_is_not() {
    let script = "local endings = { exit = 0, hang = 0, budget = 0 }
        for run = 1, 110 do
          local run <close> = start({ args = { run % EVERY == 0 and 'stall' or 'streams' } })
          endings[run.ending] = endings[run.ending] + 1
        end
        show(endings.exit, endings.hang, endings.budget)";
    let rig = rig(TIGHT);
    assert_eq!(rig.shown(Setting::usual(), &script.replace("EVERY", "10")), ["99 11 0"]);

    assert_eq!(rig.shown(Setting::usual(), &script.replace("EVERY", "1")), ["0 100 10"]);
}

#[test]
fn a_limit_out_of_range_is_a_mistake_in_the_spec() {
    for limit in ["cpu_seconds = -1", "cpu_seconds = nan", "memory_mb = 0", "cpu = 1"] {
        let rig = Rig::new(&format!("[limits]\n{limit}"));
        let output = rig.check(Setting::usual(), "").args(["--", "true"]).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && errors.contains("spec.toml:10"), "{errors}");
    }
}

#[test]
fn a_script_hears_of_a_missing_flush_in_rust_and_under_musl() {
    let is_told = |rig: &Rig, candidate: &[&str]| {
        let script = "local run = start() run:type('3')";
        let report = report(rig.check(Setting::usual(), script).args(candidate));
        report["notices"].to_string().contains("before its prompt is flushed")
    };
    let rig = Rig::new("");
    for (prompt, is_late) in [("print!(\"n? \")", true), ("println!(\"n? \")", false)] {
        let rest = "std::io::stdin().lines().next(); println!(\"Sum: 3\");";
        rig.write("main.rs", &format!("fn main() {{ {prompt}; {rest} }}"));
        assert_eq!(is_told(&rig, &["main.rs"]), is_late, "{prompt}");
    }
    let source = "#include <stdio.h>\nint main() { printf(\"n? \"); getchar(); puts(\"ok\"); }";
    rig.write("main.c", source);
    for linking in ["-static", "-pie"] {
        let mut musl = Command::new("musl-gcc");
        musl.args([linking, "main.c"]).current_dir(rig.path(""));
        assert!(musl.status().unwrap().success());
        assert!(is_told(&rig, &["--", "./a.out"]), "{linking}");
    }
}
