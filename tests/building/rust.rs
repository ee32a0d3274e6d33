//! Loose Rust files, and Cargo projects.

use crate::common::tiny::Assignment;

const OK: &str = "fn main() { println!(\"ok\"); }\n";

fn manifest(rest: &str) -> String {
    format!("[package]\nname = \"my-game\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{rest}")
}

#[test]
fn modules_are_followed_and_the_edition_is_found() {
    let main = "mod say;\n#[cfg(test)]\nmod checks;\n\
                fn main() { if let Some(n) = Some(1) && n == 1 { say::ok(); } }";
    let say = "pub fn ok() { println!(\"ok\"); }";
    let checked =
        Assignment::new().check(&[("my game.rs", main), ("say/mod.rs", say), ("checks.rs", "")]);
    checked.passes().built_from(&["my game.rs", "say/mod.rs"]).repaired(&["Rust 2024"]);
}

#[test]
fn rust_may_call_the_c_librarys_rand() {
    let main = "extern \"C\" { fn srand(seed: u32); fn rand() -> i32; }\n\
                fn main() { unsafe { srand(10); println!(\"{} {}\", rand() % 6 + 1, file!()); } }";
    let assignment = Assignment::with("[world]\nrand = 'msvc'", "").prints("6 main.rs");
    assignment.check(&[("main.rs", main)]).passes();
}

#[test]
fn a_cargo_project_builds_without_its_tests_crates_or_old_output() {
    let manifest =
        manifest("[dependencies]\nunused = \"1\"\n[dev-dependencies]\nproptest = \"1\"\n");
    let checked = Assignment::new().check(&[
        ("game/Cargo.toml", &manifest[..]),
        ("game/src/main.rs", "fn main() { my_game::play(); }"),
        ("game/src/lib.rs", "pub fn play() { println!(\"ok\"); }"),
        ("game/examples/show.rs", "fn main() {}"),
        ("game/target/debug/build/out.rs", "fn main() {}"),
    ]);
    let checked = checked.passes().built_from(&["game/src/lib.rs", "game/src/main.rs"]);
    checked.repaired(&["not from game/examples/show.rs", "crate `unused`"]);
}

/// The tests with `fastrand` reach the crate registry, the first time that they run.
#[test]
fn only_the_crates_that_the_spec_lists_may_be_used() {
    let main = OK.replace("println", "fastrand::bool(); println");
    let files =
        [("Cargo.toml", manifest("[dependencies]\nfastrand = \"2\"\n")), ("src/main.rs", main)];
    Assignment::new().check(&files).fails("build", "uses the crate `fastrand`");
    let allowing = Assignment::with("[build]\ncrates = ['fastrand']", "");
    allowing.check(&files).passes().repaired(&[]);
    allowing.check(&files[1..]).passes().repaired(&["Cargo.toml"]);
}

#[test]
fn an_error_is_shown_at_its_line() {
    let files = [
        ("p/Cargo.toml", &manifest("")[..]),
        ("p/src/main.rs", "fn main() {\n    nothing();\n}\n"),
    ];
    let checked = Assignment::new().check(&files);
    let place = &checked.fails("build", "does not compile")["location"];
    assert_eq!((place["file"].as_str(), place["line"].as_u64()), (Some("p/src/main.rs"), Some(2)));
}

/// From version 2 on, this `dice` would have to be `mut`.
#[test]
fn the_lock_file_decides_the_versions() {
    let lock = "version = 3\n[[package]]\nname = 'fastrand'\nversion = '1.9.0'\nchecksum = '0'\n";
    let files = [
        ("Cargo.toml", manifest("[dependencies]\nfastrand = '*'\n")),
        ("Cargo.lock", lock.to_owned()),
        (
            "src/main.rs",
            OK.replace("println", "let dice = fastrand::Rng::new(); dice.bool(); println"),
        ),
    ];
    Assignment::with("[build]\ncrates = ['fastrand']", "").check(&files).passes();
}
