//! Labs of several programs, the spec's compiler, warnings, layout and bonuses.

use predicates::str::contains;
use serde_json::Value;

use super::{Course, common, first_message};

fn prints(word: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ puts(\"{word}\"); }}\n")
}

fn exercise(id: &str, more: &str) -> String {
    format!(
        "[[criteria]]\nid = '{id}'\npoints = 4\nprogram = '{id}.c'\ncases = [{{ output = '{id}' }}]\n{more}\n"
    )
}

fn report(course: &Course) -> Value {
    common::json(&mut course.ttygrade(&["check", "spec", "work", "--format=json"]))
}

#[test]
fn each_program_of_a_lab_is_built_and_failed_on_its_own() {
    let manifest = ["ex1", "ex2", "ex3"].map(|id| exercise(id, "")).concat()
        + "[[criteria]]\nid = 'talk'\npoints = 1\nprogram = 'ex4'\ntranscripts = ['run']\n\
           [[criteria]]\nid = 'clean'\npoints = 4\nparts = [{ id = 'warnings', no_warnings = ['-Wall'] }]\n";
    let course = Course::new(
        &manifest,
        &[
            ("spec/transcripts/run.txt", "ex4\n"),
            ("work/Ex1.c", &prints("ex1")),
            ("work/ex2.c", "int main(void) { oops }"),
            ("work/ex4/main.c", &prints("other")),
        ],
    );
    let report = report(&course);
    assert_eq!(common::with_status(&report, "fail"), ["build", "ex2", "ex3", "talk", "clean"]);
    assert_eq!(report["score"], 6);
    assert_eq!(
        common::criterion(&report, "build")["findings"][1]["message"],
        "The submission has no ex3.c."
    );
    let replay = common::criterion(&report, "talk")["findings"][0]["replay"].as_str().unwrap();
    let words = shlex::split(replay).unwrap();
    course
        .ttygrade(&Vec::from_iter(words[1..].iter().map(String::as_str)))
        .assert()
        .stdout(contains("other"));
    course.check(&[], "echo ex1").assert().code(2).stderr(contains("--only"));
    course.check(&["--only", "ex1"], "echo ex1").assert().success();
}

#[test]
fn a_bonus_lifts_the_score_and_may_be_left_out() {
    let course = Course::new(
        &(exercise("ex1", "") + &exercise("ex2", "bonus = true")),
        &[("work/ex1.c", &prints("ex1"))],
    );
    course.ttygrade(&["check", "spec", "work"]).assert().success().stdout(contains("4 / 4"));
    common::write(&course.0.path().join("work/ex2.c"), prints("ex2"));
    let report = report(&course);
    assert_eq!((&report["score"], &report["max_score"]), (&8.into(), &4.into()));
    std::fs::create_dir(course.0.path().join("class")).unwrap();
    std::fs::rename(course.0.path().join("work"), course.0.path().join("class/ann")).unwrap();
    course.ttygrade(&["grade", "spec", "class", "--out", "out"]).assert().success();
    let grades = std::fs::read_to_string(course.0.path().join("out/grades.csv")).unwrap();
    assert!(grades.contains(",8,4,"), "{grades}");
}

#[test]
fn the_spec_names_its_compiler() {
    let code =
        "#include <stdio.h>\nint main(void) {\n#ifdef __clang__\nputs(\"ex1\");\n#endif\n}\n";
    for (compiler, other, score) in [("clang", "gcc", 4), ("gcc", "clang", 0)] {
        let course = Course::new(
            &format!("build.compiler = '{compiler}'\n{}", exercise("ex1", "")),
            &[("ex1.c", code)],
        );
        let report = common::json(
            course.ttygrade(&["check", "spec", "ex1.c", "--format=json"]).env("CC", other),
        );
        assert_eq!(report["score"], score);
    }
}

#[test]
fn only_the_students_own_warnings_count_and_no_pragma_hides_them() {
    let with = |flag: &str, code: &str| {
        Course::new(
            &format!(
                "[[criteria]]\nid = 'clean'\npoints = 1\nparts = [{{ id = 'w', no_warnings = ['{flag}'] }}]\n"
            ),
            &[("spec/supplied/given.h", "static int unused;\n"), ("work/a.c", code)],
        )
    };
    assert_eq!(report(&with("-Wall", "#include \"given.h\"\nint main(void) {}\n"))["score"], 1);
    let hushed =
        "#pragma GCC diagnostic ignored \"-Wunused-variable\"\nint main(void) { int n; }\n";
    assert_eq!(
        first_message(&report(&with("-Wall", hushed)), "clean"),
        "The compiler gives 1 warning under `-Wall`."
    );
    with("-Wnothing", hushed)
        .ttygrade(&["check", "spec", "work"])
        .assert()
        .code(2)
        .stderr(contains("no_warnings"));
}

#[test]
fn layout_is_held_to_the_specs_style_and_not_the_students() {
    let with = |style: &str, files: &[(&str, &str)]| {
        let parts =
            format!("{{ id = 'f', formatted = '{style}' }}, {{ id = 'w', no_warnings = [] }}");
        report(&Course::new(
            &format!("[[criteria]]\nid = 'tidy'\npoints = 2\nparts = [{parts}]\n"),
            files,
        ))
    };
    let wide = ("work/a.c", "int main(void) {\r\n    int n = 0;\r\n    return n;\r\n}\r\n");
    assert_eq!(
        with(".clang-format", &[wide, ("spec/.clang-format", "IndentWidth: 4\n")])["score"],
        2
    );
    let report = with("llvm", &[wide, ("work/.clang-format", "DisableFormat: true\n")]);
    assert_eq!(
        (&report["score"], &common::criterion(&report, "tidy")["findings"][0]["location"]["line"]),
        (&1.into(), &2.into())
    );
    assert_eq!(with("rustfmt", &[("work/a.rs", "fn main() {}\n")])["score"], 2);
    assert_eq!(with("rustfmt", &[("work/a.rs", "fn main() { let n = 1; }\n")])["score"], 0);
}

#[test]
fn a_students_own_main_gives_way_to_a_supplied_one() {
    let driver =
        "#include <stdio.h>\nint square(int);\nint main(void) { printf(\"%d\\n\", square(7)); }\n";
    let own = "static int unused(void) { return 0; }\nint square(int n) { return n * n; }\nint main(void) { return unused(); }\n";
    let course = Course::new(
        "build.c_flags = ['-Wall', '-Werror']\n[[criteria]]\nid = 'run'\npoints = 1\ncases = [{ output = '49' }]\n",
        &[("spec/supplied/driver.c", driver), ("work/square.c", own)],
    );
    let report = report(&course);
    assert_eq!(
        (&report["score"], &report["build"]["repairs"][0]),
        (&1.into(), &"Set aside the `main` in square.c.".into())
    );
}
