//! A bad access costs `memory`, and is told as one sentence with the student's own line.

use crate::common;
use crate::common::criterion;
use crate::common::tiny::{Assignment, Checked};

fn assignment(memory: &str) -> Assignment {
    let criterion =
        format!("[[criteria]]\nid = 'memory'\ntitle = 'Memory'\npoints = 1\nmemory = {memory}");
    Assignment::with("", &criterion).prints("n? [[3]]\nok\n")
}

/// A program that reads 3 into `n`, prints `ok`, and runs the statement on its line 5.
fn program(header: &str, statement: &str) -> String {
    format!(
        "#include <{header}>\n#include <stdio.h>\n#include <stdlib.h>\n\
         int board[3]; int act(int n) {{\n{statement}\nreturn 0; }}\n\
         int main(void) {{ int n; printf(\"n? \"); scanf(\"%d\", &n); puts(\"ok\"); act(n); }}\n"
    )
}

#[track_caller]
fn is_told(checked: &Checked, file: &str, sentence: &str) {
    let finding = checked.fails("memory", &format!("Line 5 of {file} {sentence}"));
    assert_eq!(finding["run"]["typed"], serde_json::json!(["3"]));
    for leak in ["Sanitizer", "0x0", "runtime error", "/tmp/ttygrade"] {
        assert!(!checked.0.to_string().contains(leak), "{:#}", checked.0);
    }
}

fn under_both(file: &str, header: &str, cases: &[(&str, &str)]) {
    for (statement, sentence) in cases {
        let files = [(file, program(header, statement))];
        is_told(&assignment("{}").check(&files), file, sentence);
        is_told(&assignment("{}").check_with_clang(&files), file, sentence);
    }
}

#[test]
fn a_stray_write_that_spoils_the_output_costs_memory_alone_where_that_has_points() {
    let source = |word: &str| {
        let text = format!(
            "#include <stdio.h>\nchar before[16] = \"{word}\", board[16] = \"#\", after[16] = \"{word}\";\n\
             int main(void) {{ int n; printf(\"n? \"); scanf(\"%d\", &n);\n\
             board[n + 13] = board[n - 19] = 'x'; puts(*before == 'x' ? before : after); }}\n"
        );
        [("main.c", text)]
    };
    let grader = assignment("{}");
    for checked in [grader.check(&source("ok")), grader.check_with_clang(&source("ok"))] {
        checked.fails("memory", "Line 4");
        assert_eq!(criterion(&checked.0, "prints")["status"], "pass", "{:#}", checked.0);
        assert!(criterion(&checked.0, "memory")["notes"].to_string().contains("`prints`"));
    }
    grader.check(&source("no")).failure("prints");
    let advice = "[[criteria]]\nid = 'memory'\ntitle = 'Memory'\npoints = 0\nmemory = {}";
    Assignment::with("", advice).prints("n? [[3]]\nok\n").check(&source("ok")).failure("prints");
}

#[test]
fn an_access_outside_an_array_names_the_index_or_the_array() {
    under_both(
        "my game/main.c",
        "string.h",
        &[
            (
                "int g[4][3] = {{0}}; return g[0][n];",
                "uses index 3 on 3 elements, where only 0 to 2",
            ),
            ("int *p = board; return p[n];", "reads memory past the end of `board`"),
            (
                "char name[8]; return strlen(strncpy(name + 6, \"ab\", n));",
                "writes to memory past the end of `name`",
            ),
            (
                "int *p = malloc(8); return p[2 - n];",
                "reads memory before the start of an allocated block",
            ),
        ],
    );
}

#[test]
fn a_bad_pointer_is_told_by_its_kind() {
    under_both(
        "main.c",
        "string.h",
        &[
            ("int *p = malloc(8); free(p); return *p;", "reads memory that has already been freed"),
            ("int *p = 0; p[n] = 1;", "writes to memory through a null pointer"),
        ],
    );
}

#[test]
fn the_librarys_index_checks_point_to_the_students_line() {
    under_both(
        "src/main.cpp",
        "array",
        &[(
            "static struct { std::array<int, 3> a; int b; } s; return s.a[n];",
            "uses an index outside its std::array",
        )],
    );
    let files = [("main.cpp", program("array", "std::array<int, 3> a{}; return a.at(2 - n);"))];
    is_told(&assignment("{}").check(&files), "main.cpp", "uses index -1 on 3 elements");
}

#[test]
fn a_bad_access_that_does_not_crash_costs_memory_alone() {
    let checked = assignment("{}").check(&[("main.c", program("string.h", "return board[n];"))]);
    assert_eq!(common::with_status(&checked.0, "fail"), ["memory"]);
}

#[test]
fn a_leak_counts_only_where_the_spec_says_so() {
    let files = [("main.c", program("string.h", "while (n--) *(int *)malloc(8) = n;"))];
    assignment("{}").check(&files).passes();
    is_told(
        &assignment("{ leaks = true }").check(&files),
        "main.c",
        "allocates memory that is never freed",
    );
}

#[test]
fn a_crash_that_is_no_bad_access_does_not_cost_memory() {
    let checked = assignment("{}").check(&[("main.c", program("string.h", "return 6 / (n - 3);"))]);
    assert_eq!(common::with_status(&checked.0, "fail"), ["completes", "prints"]);
}

#[test]
fn in_rust_an_index_panic_is_the_bad_access() {
    let main = "use std::io::Write;\nfn main() {\n\
                print!(\"n? \"); std::io::stdout().flush().unwrap();\n\
                let n: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n\
                println!(\"ok\"); println!(\"{}\", [0; 3][n]);\n}";
    is_told(&assignment("{}").check(&[("main.rs", main)]), "main.rs", "uses index 3 on 3 elements");
}

#[test]
fn an_access_just_before_a_global_names_that_global() {
    let second = "static int first[3], second[3]; int *at = second; first[0] = at[2 - n];";
    let cases = [
        ("int *at = board; at[2 - n] = 1;", "writes to memory before the start of `board`"),
        (second, "reads memory before the start of"),
    ];
    under_both("main.c", "string.h", &cases);
}

#[test]
fn a_repaired_program_that_hangs_gets_the_same_report_with_both_builds_side_by_side() {
    let criterion = "[[criteria]]\nid = 'memory'\npoints = 1\nmemory = { script = 'memory.lua' }";
    let assignment = Assignment::with("[limits]\ncpu_seconds = 0.1", criterion)
        .prints("n? [[1]]\nok\n")
        .has("memory.lua", "start():type('1')\nstart():type('3')");
    let submission =
        common::folder(&[("main.c", program("conio.h", "while (n == 1) {} board[n] = 1;"))]);
    let [alone, beside] = ["--jobs=1", "--jobs=2"]
        .map(|jobs| Checked::by(assignment.command(submission.path()).arg(jobs)));
    is_told(&beside, "main.c", "uses index 3");
    beside.fails("completes", "stuck in a loop");
    assert_eq!(alone.0["criteria"], beside.0["criteria"]);
}
