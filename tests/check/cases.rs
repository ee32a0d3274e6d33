//! Cases and generated inputs.

use predicates::str::contains;
use serde_json::Value;

use super::{Course, common, first_message};

const FOLDER: &str = "[[criteria]]\nid = \"io\"\npoints = 10\ncases = \"tests\"\n";
const RANDOM: &str =
    "[[criteria]]\nid = \"io\"\npoints = 10\ngenerated = { script = \"inputs.lua\", runs = 30 }\n";
const SUM: &str = "#include <stdio.h>\nint main(void) { long n, sum = 0; while (scanf(\"%ld\", &n) == 1) sum += n; printf(\"%ld\\n\", sum); }\n";
const LISTS: &str = "return function()\n  local all = {}\n  for i = 1, math.random(1, 20) do all[i] = math.random(-500, 500) end\n  return table.concat(all, ' ') .. '\\n'\nend\n";
const AWK_SUM: &str = "awk '{ for (i = 1; i <= NF; i++) s += $i } END { print s + 0 }'";

fn inline(cases: &str, files: &[(&str, &str)]) -> Course {
    Course::new(&format!("[[criteria]]\nid = \"io\"\npoints = 10\ncases = [{cases}]\n"), files)
}

fn finding(report: &Value) -> &Value {
    &common::criterion(report, "io")["findings"][0]
}

fn replayed(course: &Course, finding: &Value) -> String {
    let words = shlex::split(finding["replay"].as_str().unwrap()).unwrap();
    let words: Vec<&str> = words[1..].iter().map(String::as_str).collect();
    String::from_utf8(course.ttygrade(&words).output().unwrap().stdout).unwrap()
}

#[test]
fn each_case_of_a_folder_is_a_part_and_only_standard_output_counts() {
    let course = Course::new(
        FOLDER,
        &[
            ("spec/tests/1.in", "1 2"),
            ("spec/tests/1.out", "3  \r\n"),
            ("spec/tests/2.in", "\u{feff}4\r\n-5\r\n"),
            ("spec/tests/2.ans", "-1"),
            ("spec/tests/2.toml", "weight = 3"),
        ],
    );
    assert_eq!(course.report(&format!("echo debug >&2; {AWK_SUM}"))["score"], 10);
    let report = course.report("echo why >&2; echo 3");
    assert_eq!(report["score"], 2.5);
    let wrong = finding(&report);
    assert_eq!((&wrong["code"], &wrong["input"]), (&"wrong-output".into(), &"4\n-5\n".into()));
    assert_eq!(wrong["piped"]["errors"], "why");
    assert!(replayed(&course, wrong).contains("Output:\n    │ 3\n"));
}

#[test]
fn input_is_piped_byte_for_byte_however_long() {
    let bytes: Vec<u8> = (0..=255).cycle().take(300_000).collect();
    let course = Course::new(FOLDER, &[]);
    for name in ["all.in", "all.out"] {
        common::write(&course.0.path().join("spec/tests").join(name), &bytes);
    }
    assert_eq!(course.report("test -p /dev/stdin && cat /dev/stdin")["score"], 10);
    assert!(first_message(&course.report("tr '\\377' '\\376'"), "io").contains("at byte 255"));
}

#[test]
fn a_case_has_arguments_files_an_exit_code_and_any_order() {
    let course = inline(
        r#"{ args = ["a b"], files = { "in.txt" = "x\n" }, output = "x\na b", order = "any", exit = 3, writes = { "out.bin" = { from = "want.bin" } } }"#,
        &[("spec/want.bin", "\u{1}\0\u{2}")],
    );
    let run = |byte, code| {
        format!("echo \"$0\"; cat in.txt; printf '\\1\\0\\{byte}' > out.bin; exit {code}")
    };
    assert_eq!(course.report(&run(2, 3))["score"], 10);
    assert_eq!(finding(&course.report(&run(2, 0)))["code"], "wrong-exit-code");
    assert!(
        first_message(&course.report(&run(3, 3)), "io")
            .contains("byte 2, counted from 0, where it has 0x03")
    );
}

#[test]
fn a_crash_a_hang_or_a_flood_after_the_right_output_fails_that_case_alone() {
    let cases = ["ok", "crash", "hang", "flood"]
        .map(|word| format!("{{ input = '{word}', output = 'fine' }}"));
    let course = Course::new(
        &format!(
            "limits.cpu_seconds = 0.2\n[[criteria]]\nid = 'io'\npoints = 8\ncases = [{}]",
            cases.join(",")
        ),
        &[],
    );
    let report = course.report(
        "read w; echo fine; case $w in crash) kill -SEGV $$;; hang) while :; do :; done;; flood) exec yes;; esac",
    );
    let findings = common::criterion(&report, "io")["findings"].as_array().unwrap();
    assert_eq!(
        findings.iter().map(|it| &it["code"]).collect::<Vec<_>>(),
        ["crash", "hang", "flood"]
    );
    assert_eq!(
        (&report["score"], common::with_status(&report, "fail")),
        (&2.into(), vec!["completes", "io"])
    );
}

#[test]
fn a_checker_accepts_any_right_answer_and_gives_its_reason() {
    let checker = "return function(input, output)\n  local n = tonumber(output)\n  return n ~= nil and n * n == tonumber(input), 'its square is not ' .. input\nend";
    let course = inline("{ input = '9', checker = 'root.lua' }", &[("spec/root.lua", checker)]);
    assert_eq!(course.report("echo -3")["score"], 10);
    assert!(first_message(&course.report("echo 4"), "io").ends_with("its square is not 9"));
}

#[test]
fn bad_cases_are_located_errors_with_no_score() {
    let model = ("spec/solutions/model/main.c", "int main(void) { return *(volatile int *)0; }");
    for (manifest, files, said) in [
        (FOLDER, &[("spec/tests/1.in", "")][..], "spec.toml:6: tests/1.in has no answer"),
        (FOLDER, &[("spec/tests/README", "")], "the folder tests holds no cases"),
        (FOLDER, &[("spec/tests/1.out", "")], "tests/1.out is an answer with no input"),
        (&FOLDER.replace("\"tests\"", "[{ inptu = '' }]"), &[], "did you mean `input`?"),
        (&FOLDER.replace("tests", "../tests"), &[], "not a file or a folder inside"),
        (RANDOM, &[model, ("spec/inputs.lua", LISTS)], "no answer to a generated input"),
        (
            RANDOM,
            &[model, ("spec/inputs.lua", "return function()\nerror('no')\nend")],
            "inputs.lua:2: no",
        ),
        (RANDOM, &[model, ("spec/inputs.lua", "return function() end")], "must return the input"),
        (
            RANDOM,
            &[model, ("spec/inputs.lua", "return function() while true do end end")],
            "never ends",
        ),
    ] {
        let output = Course::new(manifest, files).check(&[], "cat").assert().code(2).stdout("");
        let errors = String::from_utf8_lossy(&output.get_output().stderr).replace('│', "");
        let errors = errors.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(errors.contains(said), "{said}: {errors}");
    }
}

#[test]
fn a_generated_input_that_fails_is_shrunk_and_can_be_replayed() {
    let course =
        Course::new(RANDOM, &[("spec/solutions/model/main.c", SUM), ("spec/inputs.lua", LISTS)]);
    assert_eq!(course.report(AWK_SUM)["score"], 10);
    let report = course.report(&AWK_SUM.replace("s +=", "if ($i < 123) s +="));
    assert_eq!((&report["score"], &finding(&report)["input"]), (&0.into(), &"123\n".into()));
    assert!(replayed(&course, finding(&report)).contains("Input:\n    │ 123\n"));

    common::write(
        &course.0.path().join("spec/solutions/other/main.c"),
        SUM.replace("+= n", "+= n % 400"),
    );
    course
        .ttygrade(&["verify", "spec"])
        .assert()
        .code(1)
        .stdout(contains("the model solution disagree"));
}

#[test]
fn a_packed_spec_has_the_models_answers_and_nothing_hidden() {
    let hidden = "[[criteria]]\nid = 'secret'\npoints = 5\nhidden = true\ncases = 'tests/secret'\n";
    let course = Course::new(
        &format!("{FOLDER}{}{hidden}", RANDOM.replace("\"io\"", "\"random\"")),
        &[
            ("spec/solutions/model/main.c", SUM),
            ("spec/inputs.lua", LISTS),
            ("spec/tests/1.in", "1 2"),
            ("spec/tests/secret/1.in", "424242"),
        ],
    );
    assert!(!course.report("kill -SEGV $$").to_string().contains("424242"));
    let listing = course.ttygrade(&["pack", "spec", "--out", "packed"]).output().unwrap().stdout;
    let listing = String::from_utf8(listing).unwrap();
    assert!(!listing.contains("tests/secret") && !listing.contains("solutions"), "{listing}");
    for (program, code) in [(AWK_SUM, 0), ("echo 3", 1)] {
        course
            .ttygrade(&["check", "packed", "--seed=7", "--", "sh", "-c", program])
            .assert()
            .code(code);
    }
}

#[test]
fn new_makes_a_working_spec_and_update_follows_the_model() {
    let course = Course::new(
        "",
        &[("sum.c", SUM), ("bank/1.in", "1 2"), ("bank/1.out", "4\n"), ("bank/2.in", "")],
    );
    course.ttygrade(&["new", "lab", "--cases", "bank"]).assert().code(2);
    assert!(!course.0.path().join("lab").exists());
    course.ttygrade(&["new", "lab", "--model", "sum.c", "--cases", "bank"]).assert().success();
    course.ttygrade(&["update", "lab", "--yes"]).assert().success().stdout(contains("-4\n+3\n"));
    course.ttygrade(&["verify", "lab"]).assert().success();
    let mut record = course.ttygrade(&["record", "lab", "run", "--input", "bank/1.in"]);
    record.assert().code(2).stderr(contains("`cases`"));
}

#[test]
fn memory_plays_the_cases_again() {
    let source = "#include <stdio.h>\nint a[4];\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", a[n]); }\n";
    let cases = "cases = [{ input = '1', output = '0' }, { input = '4', output = '0' }]";
    let course = Course::new(
        &format!(
            "[[criteria]]\nid = 'out'\npoints = 8\n{cases}\n[[criteria]]\nid = 'io'\npoints = 2\nmemory = {{}}"
        ),
        &[("main.c", source)],
    );
    let report = common::json(&mut course.ttygrade(&["check", "spec", "main.c", "--format=json"]));
    assert_eq!((&report["score"], &finding(&report)["input"]), (&8.into(), &"4".into()));
    assert_eq!(finding(&report)["location"]["line"], 3);
}

#[test]
fn a_hidden_case_stays_hidden_where_a_criterion_with_a_script_replays_it() {
    let criteria = "[[criteria]]\nid = 'secret'\npoints = 1\nhidden = true\n\
        cases = [{ input = 'SECRET', output = '' }]\n\
        [[criteria]]\nid = 'robust'\npoints = 2\nscript = 'rules.lua'\nmemory = {}\n";
    let program = "#include <stdio.h>\n\
        char a[4], b[64];\nint main(void) { a[getchar() - 'O'] = 1; return 0; }\n";
    let course = Course::new(criteria, &[("spec/rules.lua", "pass('robust')"), ("a.c", program)]);
    let report = common::json(&mut course.ttygrade(&["check", "spec", "a.c", "--format=json"]));
    assert_eq!(common::criterion(&report, "robust")["findings"][0]["code"], "hidden");
    assert!(!report.to_string().contains("SECRET"));
}
