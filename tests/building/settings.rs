//! What a spec's `[build]` table and `supplied/` folder do.

use crate::building::layouts::{HEADER, MAIN, SAY};
use crate::common::folder;
use crate::common::tiny::{Assignment, OK, WRONG, refusal};

const MEMORY: &str = "[[criteria]]\nid = 'memory'\ntitle = 'Memory'\npoints = 1\nmemory = {}";

#[test]
fn the_specs_flags_reach_the_compiler() {
    let assignment =
        Assignment::with("[build]\nc_flags = ['-DWORD=\"ok\"', '-Wall', '-Werror']", "");
    let main = OK.replace("\"ok\"", "WORD");
    assignment.check(&[("main.c", &main)]).passes();
    assignment.check(&[("main.c", main.replace("return", "int unused; return"))]).failure("build");
}

#[test]
fn a_flag_that_the_compiler_lacks_is_a_mistake_in_the_spec() {
    for (key, file) in [("c_flags", ("main.c", OK)), ("rust_flags", ("main.rs", "fn main() {}"))] {
        let assignment = Assignment::with(&format!("[build]\n{key} = ['--no-such-flag']"), "");
        let message = refusal(&mut assignment.command(folder(&[file]).path()), 2);
        assert!(message.contains(key) && message.contains("no-such-flag"), "{message}");
    }
}

#[test]
fn supplied_files_replace_the_students_and_are_not_judged() {
    let assignment = Assignment::new().supplies("say.h", HEADER).supplies("say.c", SAY);
    let files = [("work/main.c", MAIN), ("work/say.c", &SAY.replace("ok", "no"))];
    assignment
        .check(&files)
        .passes()
        .built_from(&["work/main.c"])
        .repaired(&["Replaced work/say.c"]);
}

#[test]
fn a_supplied_main_comes_before_the_students() {
    let assignment = Assignment::new().supplies("driver.c", MAIN).supplies("say.h", HEADER);
    assignment.check(&[("say.c", SAY), ("main.c", WRONG)]).passes().built_from(&["say.c"]);
}

#[test]
fn make_builds_afresh_and_with_sanitizers_though_it_names_gcc() {
    let assignment = Assignment::with("[build]\ncommand = 'make'\nprogram = 'game'", MEMORY);
    let main = OK.replace("return 0;", "int a[2], i = 2; i = a[i];");
    let makefile = "game: src/main.c\n\tgcc src/main.c -o game\n";
    let files = [("p/src/main.c", &main[..]), ("p/Makefile", makefile), ("p/game", "#!/bin/sh\n")];
    let checked = assignment.check(&files);
    assert_eq!(checked.fails("memory", "index 2")["location"]["file"], "p/src/main.c");
    assert_eq!(checked.0["score"].as_f64(), Some(1.0));
}

#[test]
fn the_program_that_cmake_makes_is_found() {
    let assignment =
        Assignment::with("[build]\ncommand = 'cmake -B build && cmake --build build'", "");
    let project =
        "cmake_minimum_required(VERSION 3.10)\nproject(game C)\nadd_executable(game main.c)\n";
    assignment.check(&[("main.c", OK), ("CMakeLists.txt", project)]).passes();
}

#[test]
fn a_command_fails_for_the_student_and_a_missing_tool_for_us() {
    let assignment = Assignment::with("[build]\ncommand = 'make'\nprogram = 'game'", "");
    let made_by = |recipe: &str| {
        assignment.check(&[("main.c", OK), ("Makefile", &format!("all:\n\t{recipe}\n"))])
    };
    made_by("false").fails("build", "`make` failed");
    made_by("ln -s /bin/true game").fails("build", "did not make game");
    let lacking = Assignment::with("[build]\ncommand = 'no-such-tool all'", "");
    let message = refusal(&mut lacking.command(folder(&[("main.c", OK)]).path()), 3);
    assert!(message.contains("needs no-such-tool"), "{message}");
}
