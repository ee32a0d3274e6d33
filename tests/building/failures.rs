//! A failed build is the student's. A missing compiler and a wrong path are not.

use std::os::unix::fs::symlink;

use crate::building::layouts::{HEADER, MAIN};
use crate::common::folder;
use crate::common::tiny::{Assignment, Checked, OK, refusal};

#[test]
fn a_failed_build_shows_the_error_that_no_repair_removes() {
    let main = "#include <conio.h>\nint main() {\n  int turn = 1\n  return strlen(\"\");\n}\n";
    let assignment = Assignment::new();
    let files = [("src/main.cpp", main)];
    for checked in [assignment.check(&files), assignment.check_with_clang(&files)] {
        let finding = checked.fails("build", "does not compile");
        let log = finding["log"].as_str().unwrap();
        assert!(log.starts_with("src/main.cpp:") && log.contains("expected"), "{log}");
        assert!(!log.contains("conio") && !log.contains("/tmp"), "{log}");
        assert_eq!(finding["location"]["file"], "src/main.cpp");
        checked.built_from(&["src/main.cpp"]);
    }
}

#[test]
fn only_the_first_errors_are_shown() {
    let main: String = (0..500).map(|n| format!("int a{n} = b{n};\n")).collect();
    let checked = Assignment::new().check(&[("main.c", main + OK)]);
    assert_eq!(checked.failure("build")["log"].as_str().unwrap().matches("error:").count(), 5);
}

#[test]
fn a_failed_link_names_what_is_missing() {
    Assignment::new().check(&[("main.c", MAIN), ("say.h", HEADER)]).fails("build", "uses `say`");
    let checked = Assignment::new().check(&[("game.c", "int turn;")]);
    checked.fails("build", "no `main`");
    checked.built_from(&["game.c"]);
}

#[test]
fn a_forged_complaint_about_the_machine_is_still_a_failed_build() {
    let main = format!(
        "#error fatal error: Killed signal terminated program\n#error No space left on device\n{OK}"
    );
    Assignment::new().check(&[("main.c", main)]).failure("build");
}

#[test]
fn a_missing_broken_or_killed_compiler_is_our_fault() {
    let dying = "#!/bin/sh\ncase \"$*\" in *main.c*) kill -9 $$;; esac\nexec gcc \"$@\"\n";
    let (assignment, root, tools) =
        (Assignment::new(), folder(&[("main.c", OK)]), folder(&[("cc", dying)]));
    let dying = format!("sh {}", tools.path().join("cc").display());
    for (compiler, phrase) in [
        ("no-such-cc", "cannot be found"),
        ("false", "cannot build any program"),
        (&dying, "was killed"),
    ] {
        let message = refusal(assignment.command(root.path()).env("CC", compiler), 3);
        assert!(message.contains(phrase), "{message}");
    }
}

#[test]
fn cc_may_carry_arguments() {
    let (assignment, root) =
        (Assignment::new(), folder(&[("main.c", OK.replace("\"ok\"", "WORD"))]));
    let checked =
        Checked::by(assignment.command(root.path()).env("CC", "clang '-DWORD=\"ok\"'")).passes();
    assert!(checked.0["provenance"]["compiler"].as_str().unwrap().contains("clang"));
}

#[test]
fn a_path_with_nothing_to_build_gets_one_message_and_no_score() {
    let assignment = Assignment::with("languages = ['c']", "");
    let root = folder(&[
        ("python/game.py", ""),
        ("rust/main.rs", ""),
        ("secret.c", OK),
        ("link/notes", ""),
    ]);
    std::fs::create_dir(root.path().join("empty")).unwrap();
    symlink(root.path().join("secret.c"), root.path().join("link/main.c")).unwrap();
    symlink("loop.c", root.path().join("loop.c")).unwrap();
    for (name, phrase) in [
        ("absent.c", "absent.c does not exist"),
        ("loop.c", "loop.c cannot be read"),
        ("/dev/zero", "neither a file nor a folder"),
        ("empty", "it is empty"),
        ("python", "no source file in C: it holds game.py"),
        ("rust", "no source file in C: it holds main.rs"),
        ("link", "main.c is a link that leads outside"),
    ] {
        let message = refusal(&mut assignment.command(&root.path().join(name)), 2);
        assert!(message.contains(phrase), "{message}");
    }
}
