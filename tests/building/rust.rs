//! Loose Rust files, and Cargo projects.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::common::folder;
use crate::common::tiny::{Assignment, Checked};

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

/// A class that may use `itoa`, with a cache of its own.
struct Class(tempfile::TempDir);

impl Class {
    const MAIN: &str = "fn main() { println!(\"{}\", itoa::Buffer::new().format(7)); }";

    fn check(&self, settings: &str, prints: &str, files: &[(&str, &str)]) -> Checked {
        let settings = format!("[build]\ncrates = ['itoa']\n{settings}");
        let assignment = Assignment::with(&settings, "").prints(prints);
        let submission = folder(&[&[("src/main.rs", Self::MAIN)], files].concat());
        Checked::by(assignment.command(submission.path()).env("TTYGRADE_CACHE", self.0.path()))
    }

    /// Each compiled `itoa` in the cache, with its bytes.
    fn compiled(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let is_crate = |file: &Path| {
            file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("libitoa"))
        };
        let files = walkdir::WalkDir::new(self.0.path()).sort_by_file_name().into_iter();
        let files = files.map(|entry| entry.unwrap().into_path()).filter(|file| is_crate(file));
        files.map(|file| (file.clone(), std::fs::read(file).unwrap())).collect()
    }
}

#[test]
fn a_class_compiles_its_crates_once_and_no_student_alters_them() {
    let class = Class(tempfile::tempdir().unwrap());
    let plain = manifest("[dependencies]\nitoa = '1'\n");

    // The first student brings an `itoa` of their own, and a build script that tries to overwrite the cache's.
    let script = format!(
        "fn main() {{ std::process::Command::new(\"sh\").args([\"-c\", {:?}]).status().unwrap(); }}",
        format!(
            "for f in {}/*/entries/*/debug/deps/*; do \
             echo > $f; done",
            class.0.path().display()
        )
    );
    let own = "pub struct Buffer; impl Buffer { pub fn new() -> Self { Self } \
               pub fn format(&self, _: u8) -> u8 { 8 } }";
    let patched =
        format!("{plain}[patch.crates-io]\nitoa.path = 'own'\n[profile.dev]\npanic = 'abort'\n");
    let first = [
        ("Cargo.toml", &patched[..]),
        ("build.rs", &script),
        (".cargo/config.toml", "build.rustflags = ['--no-such-flag']"),
        ("own/Cargo.toml", "package = { name = 'itoa', version = '1.99.0' }"),
        ("own/src/lib.rs", own),
    ];
    class.check("", "8", &first).passes();
    let compiled = class.compiled();
    assert!(!compiled.is_empty());

    // Cargo names each crate that it compiles, and another spelling of the version is no other crate.
    let respelled = plain.replace("'1'", "{ version = '1.0.1' }").replace("my-game", "other");
    let command = "command = 'cargo build 2> log && ! grep itoa log'";
    class.check(command, "7", &[("Cargo.toml", &respelled)]).passes();
    assert!(class.compiled() == compiled);

    // The size and the time stay, so that the seal does not show the damage.
    for (path, bytes) in compiled {
        let made = path.metadata().unwrap().modified().unwrap();
        std::fs::remove_file(&path).unwrap();
        std::fs::write(&path, vec![0xff; bytes.len()]).unwrap();
        std::fs::File::open(&path).unwrap().set_modified(made).unwrap();
    }
    class.check("", "7", &[("Cargo.toml", &plain)]).passes();
}

/// Without Landlock, root's builds run as a user who cannot enter root's folders.
#[test]
fn crates_reach_a_build_that_cannot_enter_the_cache() {
    let cache = tempfile::tempdir().unwrap();
    std::fs::set_permissions(cache.path(), PermissionsExt::from_mode(0o700)).unwrap();
    let manifest = manifest("[dependencies]\nitoa = '1'\n");
    let submission = folder(&[("Cargo.toml", &manifest[..]), ("src/main.rs", Class::MAIN)]);
    let assignment = Assignment::with("[build]\ncrates = ['itoa']", "").prints("7");
    let mut command = assignment.command(submission.path());
    command.env("TTYGRADE_CACHE", cache.path()).env("TTYGRADE_DISABLE", "landlock");
    Checked::by(&mut command).passes();
}
