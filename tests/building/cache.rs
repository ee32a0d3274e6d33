//! The cache saves time, and changes nothing else.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::common::folder;
use crate::common::tiny::{Assignment, Checked, OK};

/// `<array>` is the quickest of the headers that are precompiled.
fn program(start: &str) -> String {
    format!("{start}\n#include <array>\nstd::array<int, 2> dice;\n{OK}")
}

fn check(cache: &Path, compiler: &str, main: &str) -> Checked {
    let (assignment, root) = (Assignment::new(), folder(&[("main.cpp", main)]));
    Checked::by(assignment.command(root.path()).env("TTYGRADE_CACHE", cache).env("CXX", compiler))
}

fn headers(cache: &Path) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(cache).into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "gch")).collect()
}

fn modified(file: &Path) -> std::time::SystemTime {
    file.metadata().unwrap().modified().unwrap()
}

#[test]
fn a_precompiled_header_is_made_once_and_its_damage_is_harmless() {
    for compiler in ["g++", "clang++"] {
        let cache = tempfile::tempdir().unwrap();
        check(cache.path(), compiler, &program("")).passes();
        let [header] = &headers(cache.path())[..] else { panic!("no single header") };
        let made = modified(header);
        check(cache.path(), compiler, &program("#include <cstdlib>")).passes();
        assert_eq!(modified(header), made);

        // The size and the time stay, so that the seal does not show it.
        let mut bytes = fs::read(header).unwrap();
        let start = bytes.len() / 50;
        bytes[start..].fill(0xff);
        fs::set_permissions(header, PermissionsExt::from_mode(0o644)).unwrap();
        fs::write(header, bytes).unwrap();
        fs::File::open(header).unwrap().set_modified(made).unwrap();
        check(cache.path(), compiler, &program("")).passes().repaired(&[]);
    }
}

#[test]
fn a_precompiled_header_never_reaches_code_that_did_not_ask_for_it() {
    let cache = tempfile::tempdir().unwrap();
    check(cache.path(), "g++", &program("")).passes();
    let own_array = format!("#include <utility>\nnamespace std {{ int array; }}\n{OK}");
    check(cache.path(), "g++", &own_array).passes().repaired(&[]);
    let configured = program("#define _GLIBCXX_ASSERTIONS").replace("puts", "dice[2] = 0; puts");
    check(cache.path(), "g++", &configured).failure("completes");
}

#[test]
fn a_cache_that_cannot_be_made_is_done_without() {
    check(Path::new("/dev/null/cache"), "g++", &program("")).passes();
}

#[test]
fn a_build_cannot_write_to_the_cache() {
    let cache = tempfile::tempdir().unwrap();
    fs::set_permissions(cache.path(), PermissionsExt::from_mode(0o777)).unwrap();
    let planted = cache.path().join("planted");
    let command = format!("[build]\ncommand = 'echo > {}; cc main.c'", planted.display());
    let (assignment, root) = (Assignment::with(&command, ""), folder(&[("main.c", OK)]));
    Checked::by(assignment.command(root.path()).env("TTYGRADE_CACHE", cache.path())).passes();
    assert!(!planted.exists());
}
