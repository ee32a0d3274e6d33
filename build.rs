//! Compiles the library that every run preloads, which the harness embeds.

use std::path::PathBuf;

const FOLDER: &str = "src/run/world";
const SOURCES: [&str; 6] = ["page.c", "chance.c", "clock.c", "console.c", "polling.c", "loop.c"];

fn main() {
    // The built-in specs are embedded, and a new file among them must be noticed too.
    println!("cargo::rerun-if-changed=specs");
    println!("cargo::rerun-if-changed=transcripts");
    println!("cargo::rerun-if-changed=referee");
    for file in SOURCES.iter().chain(&["world.h"]) {
        println!("cargo::rerun-if-changed={FOLDER}/{file}");
    }
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let status = cc::Build::new()
        .opt_level(2)
        .debug(false)
        .pic(true)
        .get_compiler()
        .to_command()
        .args(["-std=gnu11", "-shared", "-s", "-fvisibility=hidden", "-D_GNU_SOURCE"])
        // Fortified headers define some of the functions that the library replaces.
        .arg("-U_FORTIFY_SOURCE")
        .args(SOURCES.map(|file| format!("{FOLDER}/{file}")))
        .args(["-ldl", "-pthread", "-o"])
        .arg(out.join("world.so"))
        .status()
        .expect("ttygrade needs a C compiler to build");
    assert!(status.success(), "the world library did not compile");
}
