//! Code that some compiler accepts.

use crate::common::tiny::{Assignment, OK};

/// Under gcc and under clang, it prints `ok` after just these repairs.
#[track_caller]
pub fn both_build(files: &[(&str, &str)], repairs: &[&str]) {
    Assignment::new().check(files).passes().repaired(repairs);
    Assignment::new().check_with_clang(files).passes().repaired(repairs);
}

#[test]
fn headers_that_other_compilers_pull_in_are_added() {
    let main = "#include <cstdio>\n\
                int main() {\n\
                  int a[] = {2, 1}; std::sort(a, a + 2);\n\
                  if (strlen(\"a\") == a[0] && time(0) && std::numeric_limits<int>::max()) puts(\"ok\");\n\
                }";
    both_build(&[("MAIN.CPP", main)], &["<algorithm>", "<cstring>", "<ctime>", "<limits>"]);
}

#[test]
fn valid_code_gets_no_header_that_would_break_it() {
    let main = format!("int rand = 1, div = 2, time = 3, getch = 4, itoa = 5;\n{OK}");
    let assignment = Assignment::with("[world]\nrand = 'msvc'", "");
    assignment.check(&[("main.c", main)]).passes().repaired(&[]);
}

#[test]
fn rand_max_follows_the_specs_generator() {
    let main = "#include <cstdio>\n#include <cstdlib>\n#ifdef RAND_MAX\n\
                int main() { printf(\"RAND_MAX %d\\n\", RAND_MAX); }\n#endif";
    let msvc = Assignment::with("[world]\nrand = 'msvc'", "").prints("RAND_MAX 32767");
    msvc.check(&[("main.cc", main)]).passes().repaired(&[]);
    Assignment::new().prints("RAND_MAX 2147483647").check(&[("main.cc", main)]).passes();
}

#[test]
fn the_standard_is_the_one_that_the_code_needs() {
    let old =
        format!("#include <cstddef>\nusing namespace std;\ntypedef char byte;\nbyte cell;\n{OK}");
    both_build(&[("main.cxx", &old)], &["-std=gnu++14"]);
    let new = format!("consteval int six() {{ return 6; }}\n{OK}");
    both_build(&[("main.cpp", &new)], &["-std=gnu++20"]);
}

#[test]
fn cpp_in_a_c_file_builds_where_the_spec_accepts_cpp() {
    let main = format!("void step(int &square) {{ square++; }}\n{OK}");
    let checked = Assignment::new().check(&[("main.c", &main)]).passes().repaired(&["as C++"]);
    assert_eq!(checked.0["build"]["language"], "cpp");
    Assignment::with("languages = ['c']", "").check(&[("main.c", &main)]).failure("build");
}

#[test]
fn a_c_file_in_a_cpp_program_needs_no_extern_c() {
    use crate::building::layouts::{HEADER, MAIN, SAY};
    both_build(&[("main.cpp", MAIN), ("say.h", HEADER), ("say.c", SAY)], &["say.c as C++"]);
}

#[test]
fn c_gets_the_maths_library_shared_variables_and_inline_bodies() {
    let main = "#include <math.h>\n#include <stdio.h>\n#include \"game.h\"\n\
                inline int twice(int n) { return 2 * n; }\n\
                int main(void) { start(); if (twice(sqrt(turn)) == 6) puts(\"ok\"); }";
    let game = "#include \"game.h\"\nvoid start(void) { turn = 9; }";
    let files = [("main.c", main), ("game.h", "int turn;\nvoid start(void);"), ("game.c", game)];
    both_build(&files, &["share the variables", "`inline`"]);
}

#[test]
fn an_undeclared_function_keeps_its_pointer() {
    let main = "#include <stdio.h>\nint main(void) { char s[] = \"ok,\"; puts(strtok(s, \",\")); }";
    Assignment::new().check(&[("main.c", main)]).passes().repaired(&["<string.h>"]);
}

#[test]
fn a_name_that_only_this_c_library_takes_is_changed_in_every_file() {
    let main =
        "#include <stdio.h>\nint random(int);\nint main(void) { if (random(6)) puts(\"ok\"); }";
    let dice = "#include <stdlib.h>\nint random(int faces) { return faces; }";
    both_build(&[("main.c", main), ("dice.c", dice)], &["own `random`"]);
}

#[test]
fn a_missing_return_does_not_crash_and_an_unset_variable_is_zero() {
    let main = "#include <stdio.h>\n\
                int dirty() { volatile int junk[9] = {7, 7, 7, 7, 7, 7, 7, 7, 7}; }\n\
                int unset() { int sum[9]; return sum[2] + sum[6]; }\n\
                int main() { dirty(); if (unset() == 0) puts(\"ok\"); }";
    both_build(&[("main.cpp", main)], &[]);
}

#[test]
fn spaces_pasted_from_a_web_page_are_spaces_outside_strings() {
    let main = OK.replace("int main", "int\u{a0}main").replace("return", "\u{200b}return");
    Assignment::new().check(&[("main.c", main)]).passes().repaired(&["no-break"]);
}

#[test]
fn cpp_may_bend_the_rules_that_visual_studio_bends_and_no_others() {
    let bent = format!("struct Die {{ int Die::roll() {{ return 6; }} }};\n{OK}");
    both_build(&[("main.cpp", &bent)], &["bend the standard"]);
    Assignment::new().check(&[("main.cpp", format!("int *square = 6;\n{bent}"))]).failure("build");
}

#[test]
fn a_constant_member_needs_no_definition_outside_its_class() {
    let main = "#include <stdio.h>\nstruct Board { public: static const int SIZE = 30; };\n\
                int same(const int &n) { return n; }\n\
                int main() { if (same(Board::SIZE) == 30) puts(\"ok\"); }";
    both_build(&[("main.cpp", main)], &["constant `SIZE`"]);
}

#[test]
fn xcodes_fstream_brings_iomanip() {
    let main = |header| format!("#include <{header}>\nvoid pad() {{ std::setw(2); }}\n{OK}");
    Assignment::new().check(&[("main.cpp", main("fstream"))]).passes().repaired(&["<iomanip>"]);
    Assignment::new().check(&[("main.cpp", main("cstddef"))]).failure("build");
}
