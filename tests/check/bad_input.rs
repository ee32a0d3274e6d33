//! Each mistake of the user gets one clear message, the right exit code, and no score.

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

use crate::check::{Course, ONE_SCRIPT, ONE_TRANSCRIPT, PARROT};

fn refuses(command: &mut Command, code: i32, words: &[&str]) {
    let mut outcome = command.assert().code(code).stdout("").stderr(contains("panicked").not());
    for word in words {
        outcome = outcome.stderr(contains(*word));
    }
}

#[test]
fn wrong_usage_names_its_cause() {
    let course = Course::new(
        ONE_TRANSCRIPT,
        &[
            ("spec/transcripts/run.txt", "Hi\n"),
            ("main.c", "int main(void) {}\n"),
            ("words.txt", "tiles: 30\n"),
        ],
    );
    std::fs::create_dir(course.0.path().join("empty")).unwrap();
    let cases: [(&[&str], &[&str]); 11] = [
        (&["check", "spec", "absent.c"], &["absent.c"]),
        (&["check", "spec", "empty"], &["empty"]),
        (&["check", "spec"], &["name the submission"]),
        (&["check", "chutes40", "main.c"], &["did you mean `chutes-40`?"]),
        (&["check", "main.c"], &["main.c is not a spec"]),
        (&["check", "empty", "main.c"], &["has no spec.toml"]),
        (&["check", "spec", "--", "./absent"], &["absent"]),
        (&["check", "spec", "main.c", "--set", "size=3"], &["no parameter `size`"]),
        (&["check", "spec", "main.c", "--only", "rnu"], &["no criterion named `rnu`"]),
        (&["check", "spec", "main.c", "--answers", "words.txt"], &["words.txt:1:", "=>"]),
        (&["replay", "spec", "main.c", "--run", "a*many"], &["`a*many`"]),
    ];
    for (args, words) in cases {
        refuses(&mut course.ttygrade(args), 2, words);
    }
}

#[test]
fn a_missing_compiler_is_our_fault() {
    let course = Course::new(
        ONE_TRANSCRIPT,
        &[("spec/transcripts/run.txt", "Hi\n"), ("main.c", "int main(void) {}\n")],
    );
    refuses(
        course.ttygrade(&["check", "spec", "main.c"]).env("CC", "no-such-cc"),
        3,
        &["no-such-cc"],
    );
}

#[test]
fn a_mistake_in_spec_toml_is_shown_at_its_line() {
    let course = Course::new("[[criteria]]\nid = \"run\"\npionts = 10\n", &[]);
    let output = course.check(&[], PARROT).assert().code(2).get_output().clone();
    insta::assert_snapshot!(String::from_utf8_lossy(&output.stderr));

    let criterion = |rest: &str| format!("[[criteria]]\nid = \"a\"\n{rest}\n");
    let cases = [
        (
            criterion("points = 1\ntranscripts = [\"smaple\"]"),
            "spec.toml:6: there is no transcript",
            "did you mean `sample`?",
        ),
        (
            criterion("points = 1\nscript = \"rule.lua\""),
            "spec.toml:6:",
            "did you mean `rules.lua`?",
        ),
        (criterion("points = -1\nmanual = true"), "spec.toml:5:", "points go from 0"),
        (criterion("points = nan\nmanual = true"), "spec.toml:5:", "points go from 0"),
        (criterion("points = 1"), "spec.toml:4:", "nothing to judge it by"),
        (criterion("points = 1\nmanual = true").repeat(2), "spec.toml:8:", "`a` is used twice"),
        (format!("languages = [\"rsut\"]\n{ONE_SCRIPT}"), "spec.toml:3:", "did you mean `rust`?"),
        (
            format!("{ONE_SCRIPT}[patterns]\ndie = '[1-6'"),
            "spec.toml:8:",
            "not a regular expression",
        ),
        (
            format!("{ONE_SCRIPT}[[rows]]\nname = 'A'\ncriteria = ['rules']"),
            "spec.toml:9:",
            "did you mean `rule`?",
        ),
        (format!("{ONE_SCRIPT}[parameters.n]\ndefault = 0\nmin = 1"), "spec.toml:7:", "from 1"),
        ("title = \"unclosed\n".to_owned(), "spec.toml:3:", "string"),
    ];
    for (manifest, place, help) in cases {
        let course =
            Course::new(&manifest, &[("spec/transcripts/sample.txt", ""), ("spec/rules.lua", "")]);
        refuses(&mut course.check(&[], PARROT), 2, &[place, help]);
    }
}

#[test]
fn a_later_format_is_named_before_the_keys_that_it_explains() {
    let course = Course::with_transcript("+++\nnovelty = 1\nformat = 2\n+++\n");
    refuses(&mut course.check(&[], PARROT), 2, &["run.txt:3: this file is format 2"]);
}

#[test]
fn a_mistake_in_a_transcript_is_shown_at_its_line() {
    let cases = [
        ("Hi\n{{nubmer}}\n", "run.txt:2:", "did you mean `number`?"),
        ("Say: [[a]] more\n", "run.txt:1:", "must end its line"),
        ("a\nb {{int\n", "run.txt:2:", "never closed"),
        ("{{/(/}}\n", "run.txt:1:", "not a regular expression"),
        ("{{rand x}}[[a]]\n", "run.txt:1:", "not a whole number"),
        ("{{rand 1}}\n[[a]]\n", "run.txt:1:", "just before an input"),
        ("+++\nexti = 0\n+++\n", "run.txt:2:", "did you mean `exit`?"),
        ("+++\nfiles = { '../x' = '' }\n+++\n", "run.txt:2:", "within the program's folder"),
    ];
    for (text, place, help) in cases {
        refuses(&mut Course::with_transcript(text).check(&[], PARROT), 2, &[place, help]);
    }
}

#[test]
fn a_mistake_in_a_script_is_shown_at_its_line() {
    let cases = [
        ("if then", "near 'then'"),
        ("strat()", "did you mean `start`?"),
        ("start():tpye('a')", "did you mean `type`?"),
        ("local _ = start().wating", "did you mean `waiting`?"),
        ("start({ sede = 1 })", "did you mean `seed`?"),
        ("pass('rlue')", "did you mean `rule`?"),
        ("fail('rule', 'no', { expcted = '' })", "did you mean `expected`?"),
        ("require('rule')", "did you mean `rules.lua`?"),
        ("local _ = params.size", "no parameter named `size`"),
        ("regex('(')", "not a regular expression"),
        ("local _ = #nil", "length of a nil"),
        ("io.open('/etc/passwd')", "no function or variable named `io`"),
        ("os.exit(0)", "no function or variable named `os`"),
        ("for _ = 1, 9 do start() end", "runs are open already"),
        ("parallel({ 1 }, function() end)", "field of a module"),
    ];
    for (line, help) in cases {
        refuses(
            &mut Course::with_script(&format!("pass('rule')\n{line}\n")).check(&[], PARROT),
            2,
            &["rules.lua:2:", help],
        );
    }
}

#[test]
fn a_script_has_bounded_time_and_memory() {
    let endless = "while true do pcall(function() while true do end end) end";
    refuses(
        &mut Course::with_script(endless).check(&[], PARROT),
        2,
        &["rules.lua:1:", "used up its time"],
    );
    let greedy =
        "local kept = {}\nfor index = 1, 1000 do kept[index] = ('x'):rep(1 << 20) .. index end";
    refuses(&mut Course::with_script(greedy).check(&[], PARROT), 2, &["rules.lua", "MB of memory"]);
}
