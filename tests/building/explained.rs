//! The commonest failures of a build get one plain sentence, at the line to mend.

use crate::common::tiny::{Assignment, Checked, OK};

#[track_caller]
fn points_at(checked: &Checked, phrase: &str, file: &str, line: u64) {
    let place = &checked.fails("build", phrase)["location"];
    assert_eq!((place["file"].as_str(), place["line"].as_u64()), (Some(file), Some(line)));
}

#[test]
fn both_compilers_errors_are_explained() {
    for (main, phrase, line) in [
        ("int main(void) {\n  int a = 1\n\n  return a;\n}\n", "semicolon is missing", 2),
        ("void f(int a) {\n  if (a) {\n    a++;\n}\nint main(void) {\n}\n", "no `}`", 2),
        ("int main(void) {\n  int total = 0;\n  return totl;\n}\n", "`totl` is not known", 3),
        (
            "\nint cells[30000][30000], more[9][9];\nint last;\nint main(void) { return cells[1][1] + more[1][1] + last; }\nstatic int tail[1 << 29];\nint f(void) { static int n; return tail[n]; }",
            "array is too large",
            2,
        ),
    ] {
        let (assignment, files) = (Assignment::with("languages = ['c']", ""), [("main.c", main)]);
        points_at(&assignment.check(&files), phrase, "main.c", line);
        points_at(&assignment.check_with_clang(&files), phrase, "main.c", line);
    }
}

#[test]
fn headers_that_include_each_other_are_named() {
    let main = format!("#include \"a.h\"\n{OK}");
    let header = |one, other| format!("#include \"{one}.h\"\n#include \"{other}.h\"\n");
    let files = [
        ("main.cpp", main),
        ("a.h", header('b', 'c')),
        ("b.h", header('a', 'c')),
        ("c.h", header('a', 'b')),
    ];
    points_at(&Assignment::new().check(&files), "a.h, b.h and c.h include each other", "a.h", 1);
}

#[test]
fn c_and_rust_are_recognised_under_the_name_of_cpp() {
    let c = format!("#include <stdlib.h>\nvoid f(void) {{ int *new = malloc(4); }}\n{OK}");
    let rust = "fn main() { println!(\"ok\"); }";
    for (source, language) in [(&c[..], "c"), (rust, "rust")] {
        let checked =
            Assignment::new().check(&[("main.cpp", source)]).passes().repaired(&["Took main.cpp"]);
        assert_eq!(checked.0["build"]["language"], language);
    }
    Assignment::with("languages = ['cpp']", "").check(&[("main.cpp", c)]).failure("build");
}
