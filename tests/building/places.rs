//! A crash or a hang names its function and its line, on each card that it costs.

use crate::common::tiny::{Assignment, Checked};

const QUICK: &str = "[limits]\ncpu_seconds = 0.1";

/// Prints all that is expected, and then calls `act`, whose body begins at line 3.
fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\nint act(int n) {{\n{body}\n}}\nint main(void) {{ puts(\"ok\"); fflush(stdout); act(0); }}\n"
    )
}

#[track_caller]
fn is_placed(checked: &Checked, id: &str, sentence: &str, line: usize) {
    let finding = checked.fails(id, &format!("{sentence} in `act`, at line {line} of main."));
    assert_eq!(finding["location"]["line"], line, "{finding:#}");
}

#[test]
fn every_kind_has_its_place_in_a_terminal_and_through_a_pipe() {
    let cases = "[[criteria]]\nid = 'piped'\npoints = 1\ncases = 'cases'";
    let assignment = Assignment::with(QUICK, cases).has("cases/a.in", "").has("cases/a.out", "ok");
    for (body, sentence, line) in [
        ("n *= 2;\nreturn 7 / n;", "It happened", 4),
        ("char *text = 0;\nreturn sscanf(text, \"%d\", &n);", "It happened", 4),
        ("int (*next)(int) = 0;\nreturn next(n);", "It happened", 4),
        ("n++;\nreturn act(n) + 1;", "The call that repeats is", 4),
        ("n++;\nwhile (n) {\nfor (int i = 0; i < 3; i++)\nn = 1;\n}", "The loop is", 4),
        ("n++;\nfor (;;)\nputs(\"\");", "The loop is", 4),
    ] {
        let checked = assignment.check(&[("main.c", program(body))]);
        for id in ["completes", "prints", "piped"] {
            is_placed(&checked, id, sentence, line);
        }
    }
}

#[test]
fn clang_and_rust_give_places_too() {
    let assignment = Assignment::with(QUICK, "");
    let checked = assignment.check_with_clang(&[("main.c", program("return 7 / n;"))]);
    is_placed(&checked, "prints", "It happened", 3);
    let main = "fn act(n: u8) {\n    while n == 0 {}\n}\nfn main() { act(0) }";
    is_placed(&assignment.check(&[("main.rs", main)]), "prints", "The loop is", 2);
}

#[test]
fn a_penalty_pays_for_a_crash_after_the_last_line() {
    let assignment = Assignment::with("[scoring]\ncrash_penalty = 0.25", "");
    let checked = assignment.check(&[("main.c", program("return 7 / n;"))]);
    assert_eq!(checked.0["score"], 0.75);
}

#[test]
fn the_spec_sets_the_size_of_the_stack() {
    let files = [("main.c", program("char cells[20 << 20];\nreturn cells[n];"))];
    Assignment::new().check(&files).fails("prints", "ran out of stack");
    Assignment::with("[limits]\nstack_mb = 32", "").check(&files).passes();
}

#[test]
fn a_small_limit_on_memory_counts_none_of_the_harnesss_own() {
    let files = [("main.c", program("return n;"))];
    Assignment::with("[limits]\nmemory_mb = 3", "").check(&files).passes();
}
