//! Which `main` is the program.

use crate::common::folder;
use crate::common::tiny::{Assignment, Checked, OK, WRONG, refusal};

#[test]
fn tests_and_old_versions_are_passed_over_and_named() {
    let files =
        [("game.c", OK), ("tests/main.c", WRONG), ("game_old.c", WRONG), ("BoardTest.c", WRONG)];
    let checked = Assignment::new().check(&files).passes().built_from(&["game.c"]);
    checked.repaired(&["from game.c, and not from BoardTest.c, game_old.c, tests/main.c"]);
}

#[test]
fn a_main_in_a_comment_or_a_dead_branch_is_none() {
    let dead =
        "/* int main() {} */\n#if 0\nint main() {}\n#endif\n#ifdef TEST\nint main() {}\n#endif\n";
    Assignment::new().check(&[("game.c", OK), ("board.c", dead)]).passes().built_from(&["game.c"]);
}

#[test]
fn identical_copies_are_one_program() {
    let copy = OK.replace('\n', "\r\n");
    Assignment::new()
        .check(&[("a/b/game.c", OK), ("c/game.c", &copy)])
        .passes()
        .built_from(&["c/game.c"]);
}

#[test]
fn a_project_file_says_which_is_meant() {
    let project = "<Project><Unit filename=\"b.c\" /></Project>";
    Assignment::new().check(&[("ab.c", WRONG), ("b.c", OK), ("game.cbp", project)]).passes();
}

#[test]
fn the_file_called_main_is_preferred_unless_it_is_a_stub() {
    Assignment::new().check(&[("main.c", OK), ("dice.c", WRONG), ("v1/main.c", WRONG)]).passes();
    let game = format!("int board[] = {{{}}};\n{OK}", "0, ".repeat(200));
    Assignment::new().check(&[("main.c", WRONG), ("StartingCode.c", &game)]).passes();
}

#[test]
fn an_unclear_choice_names_the_candidates_and_takes_a_flag() {
    let (assignment, root) =
        (Assignment::new(), folder(&[("v1/main.c", WRONG), ("v2/main.c", OK)]));
    let message = refusal(&mut assignment.command(root.path()), 2);
    assert!(
        message.contains("v1/main.c, v2/main.c") && message.contains("--main FILE"),
        "{message}"
    );
    Checked::by(assignment.command(root.path()).args(["--main", "v2/main.c"])).passes();
    let message = refusal(assignment.command(root.path()).args(["--main", "v2/mian.c"]), 2);
    assert!(message.contains("did you mean v2/main.c?"), "{message}");
}

#[test]
fn a_test_frameworks_header_does_not_make_the_program_a_stub() {
    let framework =
        format!("#ifdef WITH_MAIN\nint main() {{}}\n#endif\n{}", "int check(int);\n".repeat(200));
    let unit = "#define WITH_MAIN\n#include \"frame.h\"\n";
    let files = [("game.c", OK), ("unit.c", unit), ("frame.h", &framework)];
    Assignment::new().check(&files).passes();
}
