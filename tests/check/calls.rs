//! Calls, and files of unit tests.

use predicates::str::contains;
use serde_json::Value;

use super::{Course, common};

const HEADER: (&str, &str) = (
    "spec/supplied/shapes.h",
    "int area(int w, int h);\ndouble half(int n);\nint twice_area(int side);\n",
);
const SHAPES: &str = "int area(int w, int h) { return w * h; }\n\
                      double half(int n) { return n / 2.0; }\n\
                      int twice_area(int side) { return side ? 2 * area(side, side) : 0; }\n";
const SHAPE_CALLS: &str =
    "{ call = 'area(3, 4)', returns = '12' }, { call = 'half(5)', returns = '2.5' },
    { call = 'twice_area(2)', returns = 8 }, { call = 'twice_area(0)', returns = 0 }";

fn course(calls: &str, files: &[(&str, &str)]) -> Course {
    Course::new(&format!("[[criteria]]\nid = 'fns'\npoints = 12\ncalls = [{calls}]\n"), files)
}

/// The report on a submission that has only these files.
fn report(course: &Course, files: &[(&str, &str)]) -> Value {
    let folder = common::folder(files);
    common::json(course.ttygrade(&["check", "--format=json", "spec"]).arg(folder.path()))
}

/// A `+` for each part that passed, and a `-` for each that did not.
fn marks(report: &Value) -> String {
    let parts = common::criterion(report, "fns")["parts"].as_array().unwrap();
    parts.iter().map(|part| if part["status"] == "pass" { '+' } else { '-' }).collect()
}

#[track_caller]
fn assert_marks(report: &Value, wanted: &str, phrases: &[&str]) {
    let findings = &common::criterion(report, "fns")["findings"];
    assert_eq!(marks(report), wanted, "{findings:#}");
    for phrase in phrases {
        assert!(findings.to_string().contains(phrase), "{phrase}: {findings:#}");
    }
}

#[test]
fn a_fault_in_one_function_costs_only_the_calls_that_reach_it() {
    let course = course(SHAPE_CALLS, &[HEADER]);
    let area = "int area(int w, int h) { return w * h; }";
    let wanted = "The signature wanted is `int area(int w, int h)`";
    for (instead, marks, said) in [
        (
            "#include <stdio.h>\nint area(int w, int h) { puts(\"debug\"); return w * h; }\nint main() { oops }",
            "++++",
            "",
        ),
        ("int area(int w, int h) { return w + h; }", "-+++", "returns `7`, and should return `12`"),
        ("", "-+-+", wanted),
        ("double area(double w, double h) { return w * h; }", "-+-+", wanted),
        ("int area(int w, int h) { return w * h }", "-+-+", "`area` does not compile"),
        (
            "int area(int w, int h) {\n  if (w) {\n  return w * h;\n}",
            "-+-+",
            "braces do not pair up",
        ),
        ("void exit(int);\nint area(int w, int h) { exit(0); }", "-+-+", "ends the whole program"),
        ("int area(int w, int h) { return *(volatile int *)0; }", "-+-+", "in `area`, at line 1"),
    ] {
        let report = report(&course, &[("shapes.c", &SHAPES.replace(area, instead))]);
        assert_marks(&report, marks, &[said]);
    }
}

#[test]
fn values_of_c_are_compared_whatever_their_type() {
    let code = "#include <stdio.h>\ntypedef struct { int x; char name[4]; } P;\n\
        static P make(int x) { P p = {x, \"ab\"}; return p; }\n\
        void flip(int *a, int n) { int t = a[0]; a[0] = a[n - 1]; a[n - 1] = t; }\n\
        char *rest(char *s) { return *s ? s + 1 : NULL; }\n\
        float third(void) { return 1.0f / 3; }\nint cut(void) { return 2; }\n\
        void echo(void) { int n; scanf(\"%d\", &n); printf(\"n=%d \\n\", n); }\n";
    let course = course(
        r#"{ call = 'make(1)', returns = '(P){1, "ab"}' }, { call = 'make(1)', returns = { x = 1, name = '"ab"' } },
        { setup = 'int a[] = {1, 2, 3}, *p = a', call = 'flip(a, 3)', after = { a = [3, 2, 1], p = '{1 + 2}' } },
        { setup = 'int m[2][2] = {{1, 2}, {3, 4}};', call = 'flip(m[0], 2)', after = { m = '{{2, 1}, {3, 4}}' } },
        { call = 'rest("a\"\n")', returns = '"\"\n"' }, { call = 'rest("")', returns = 'NULL' },
        { call = 'third()', returns = '1.0 / 3' }, { setup = 'puts("x");', call = 'echo()', input = '7', prints = 'n=7' },
        { call = 'make(1)', returns = '{1, "ac"}' }, { call = 'cut()', returns = '5 / 2.0' },
        { call = 'rest("")', returns = '""' }, { call = 'echo()', input = '8', prints = 'n=7' }"#,
        &[],
    );
    assert_marks(&report(&course, &[("a.c", code)]), "++++++++----", &["differs from the answer"]);
}

#[test]
fn the_model_gives_the_values_and_a_packed_spec_keeps_them() {
    let model = "#include <stdio.h>\nint inc(int *n) { return ++*n; }\nvoid greet(void) { puts(\"hi\"); }\n";
    let course = course(
        "{ setup = 'int n = 1;', call = 'inc(&n)', after = ['n'] }, { call = 'greet()' }",
        &[("spec/solutions/model/a.c", model), ("right.c", model)],
    );
    let wrong = model.replace("++*n", "*n + 1").replace("hi", "ho");
    assert_marks(&report(&course, &[("a.c", &wrong)]), "--", &["`n` is `1`, and should be `2`"]);
    common::write(&course.0.path().join("wrong.c"), wrong);
    course.ttygrade(&["pack", "spec", "--out", "packed"]).assert().success();
    course.ttygrade(&["check", "packed", "right.c"]).assert().success();
    course.ttygrade(&["check", "packed", "wrong.c"]).assert().code(1);
    let mut replay = course.ttygrade(&["replay", "spec", "wrong.c", "--case=fns/call-1"]);
    replay.assert().success().stdout(contains("`inc(&n)` returns `2`"));
}

#[test]
fn update_follows_the_model() {
    let course =
        course("{ call = 'half(5)', returns = '2' }", &[("spec/solutions/model/a.c", SHAPES)]);
    course
        .ttygrade(&["update", "spec", "--yes"])
        .assert()
        .success()
        .stdout(contains("returns = \"2.5\""));
    course.ttygrade(&["verify", "spec"]).assert().success();
}

#[test]
fn a_bad_call_is_a_located_error_with_no_score() {
    let model = [
        ("spec/solutions/model/a.c", "void idle(void) {}\nint one(void) { return 1; }"),
        ("a.c", "int x;"),
    ];
    for (call, files, said) in [
        (
            "{ call = 'one(1, 2)', returns = 1 }",
            &model[..],
            "spec.toml:6: `call-1` does not work with the model",
        ),
        ("{ call = 'idle()' }", &model, "returns nothing and prints nothing"),
        ("{ call = 'one()' }", &model[1..], "no model solution"),
        ("{ call = 'one(', returns = 1 }", &model, "never closed"),
        ("{ file = 'tests.cpp' }", &model, "has no file tests.cpp"),
        ("", &model, "there are no calls here"),
    ] {
        let errors =
            common::tiny::refusal(&mut course(call, files).ttygrade(&["check", "spec", "a.c"]), 2);
        assert!(errors.replace("│ ", "").contains(said), "{said}: {errors}");
    }
}

#[test]
fn nothing_of_a_hidden_call_reaches_a_student() {
    let course = Course::new(
        "[[criteria]]\nid = 'fns'\npoints = 1\ncalls = [{ call = 'peek()', prints = '' }]\n\
         [[criteria]]\nid = 'secret'\npoints = 1\nhidden = true\n\
         calls = [{ call = 'peek(\"sesame\")', returns = 1 }, { call = 'fall(\"sesame\")', returns = 1 }]\n",
        &[],
    );
    // It prints the strings of its own driver.
    let code = "#include <stdio.h>\nint fall(const char *s) { fputs(s, stderr); return *(volatile int *)0; }\n\
        void peek(void) { FILE *f = fopen(\"/proc/self/exe\", \"r\"); char w[7] = \"\"; int c; puts(\"looked\");\n\
        while (f && (c = getc(f)) != EOF) { for (int i = 0; i < 5; i++) w[i] = w[i + 1]; w[5] = c;\n\
        if (w[0] == 's' && w[1] == 'e' && w[3] == 'a' && w[5] == 'e') puts(w); } }\n";
    let report = report(&course, &[("a.c", code)]);
    assert_marks(&report, "-", &["looked"]);
    assert_eq!(common::with_status(&report, "fail"), ["completes", "fns", "secret"]);
    assert!(!report.to_string().contains("sesame"), "{report:#}");
}

#[test]
fn files_that_clash_as_one_are_built_apart_and_memory_plays_the_calls_again() {
    let course = Course::new(
        "[[criteria]]\nid = 'fns'\npoints = 2\ncalls = [{ call = 'a(4)', returns = 0 }, { call = 'b()', returns = 2 }]\n\
         [[criteria]]\nid = 'memory'\npoints = 1\nmemory = {}\n",
        &[],
    );
    let files = [
        ("src/a.c", "static int own[4];\nint a(int at) { return own[at] == 12345; }"),
        ("src/b.c", "static int own = 2;\nint b(void) { return own; }"),
    ];
    let report = report(&course, &files);
    assert_marks(&report, "++", &[]);
    assert_eq!(common::criterion(&report, "memory")["findings"][0]["location"]["line"], 2);
}

#[test]
fn classes_of_cpp_are_tested_by_value_and_by_what_they_throw() {
    let header = "#pragma once\n#include <vector>\nclass Stack {\n  std::vector<int> items;\npublic:\n  \
                  void push(int n);\n  int pop();\n  int peek() const;\n  bool operator==(const Stack &o) const { return items == o.items; }\n  \
                  std::vector<int> all() const { return items; }\n};\n";
    let code = "#include \"stack.h\"\n#include <stdexcept>\nvoid Stack::push(int n) { items.push_back(n); }\n\
                int Stack::pop() { if (items.empty()) throw std::out_of_range(\"empty\"); int n = items.back(); items.pop_back(); return n; }\n";
    let course = course(
        r#"{ setup = 'Stack s; s.push(1); s.push(2);', call = 's.pop()', returns = 2, after = { 's.all()' = 'vector<int>{1}' } },
        { call = 'Stack().pop()', throws = 'std::logic_error' }, { setup = 'Stack s; s.push(1);', call = 's.pop()', after = { s = 'Stack()' } },
        { call = 'make_pair(string("a"), 0.5f)', returns = '{"a", 0.5}' },
        { call = 'Stack().pop()', throws = 'std::runtime_error' }, { call = 'Stack().pop()', returns = 0 },
        { setup = 'Stack s;', call = 's.push(1)', after = { s = 'Stack()' } }, { call = 'Stack().peek()', returns = 0 }"#,
        &[("spec/supplied/stack.h", header)],
    );
    let said = ["throws std::out_of_range", "`Stack::peek` is not defined", "`int peek() const`"];
    assert_marks(&report(&course, &[("stack.cpp", code)]), "++++----", &said);
}

#[test]
fn rust_is_tested_by_calls_and_by_a_file_of_tests() {
    let tests = "use lab::{area, gone};\n#[test]\nfn right() { assert_eq!(area(2, 3), 6); }\n\
                 #[cfg(test)]\nmod inner {\n use super::*;\n #[test]\n #[should_panic(expected = \"flat\")]\n fn flat() { area(0, 1); }\n}\n\
                 #[test]\nfn wrong() { assert_eq!(area(2, 2), 5); }\n#[test]\nfn lacking() { gone(); }\n";
    let code = "#[derive(Debug, PartialEq)]\nenum Size { Big }\nfn area(w: u32, h: u32) -> u32 { assert!(w > 0, \"flat\"); w * h }\n\
                fn sort(all: &mut Vec<i32>) -> Option<Size> { all.sort(); Some(Size::Big) }\n\
                fn broken() -> u32 { \"one\" }\nfn main() { println!(\"{}\", area(1, 1)); }\n";
    let course = course(
        "{ setup = 'let mut v = vec![2, 1];', call = 'sort(&mut v)', returns = 'Some(Size::Big)', after = { v = [1, 2] } },
        { call = 'area(0, 1)', throws = 'flat' }, { call = 'broken()', returns = 1 }, { file = 'tests/lab.rs' }",
        &[("spec/tests/lab.rs", tests)],
    );
    let said = ["`broken` does not compile", "left: 4", "`lacking` does not compile"];
    assert_marks(&report(&course, &[("main.rs", code)]), "++-++--", &said);
}

fn runs_on(head: &str, case: fn(&str) -> String, check: &str) {
    let bodies = ["area(2, 3) == 6", "area(2, 2) == 5", "half(1) > 0", "twice_area(1) == 2"];
    let test = |(at, body)| format!("{} {{ {check}({body}); }}\n", case(&format!("t{at}")));
    let tests: String = bodies.into_iter().enumerate().map(test).collect();
    let file = format!(
        "{head}\n#include \"../src/shapes.h\"\n{tests}#ifdef READY\n{} {{}}\n#endif\n",
        case("off")
    );
    let course = course("{ file = 'tests/all.cpp' }", &[HEADER, ("spec/tests/all.cpp", &file)]);
    let code = "#include <stdlib.h>\nint area(int w, int h) { return w * h; }\n\
                int twice_area(int) { exit(0); }\nint main() { return 1; }\n";
    let said =
        ["t1` fails", "all.cpp", "`double half(int n)`", "ends the whole program", "did not run"];
    assert_marks(&report(&course, &[("shapes.cpp", code)]), "+----", &said);
}

#[test]
fn a_file_for_doctest_is_a_part_for_each_test() {
    let head = "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include \"doctest.h\"";
    runs_on(head, |name| format!("TEST_CASE(\"a, [*] {name}\")"), "CHECK");
}

#[test]
fn a_file_for_catch2_is_a_part_for_each_test() {
    let head = "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>";
    runs_on(head, |name| format!("TEST_CASE(\"a, [*] {name}\", \"[tag]\")"), "REQUIRE");
}

#[test]
fn a_file_for_googletest_is_a_part_for_each_test() {
    runs_on("#include <gtest/gtest.h>", |name| format!("TEST(Shapes, {name})"), "EXPECT_TRUE");
}
