//! Compiles the C that goes into programs, which the harness embeds, and digests the engine.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

const FOLDER: &str = "src/run/world";
const WORLD: &str = "page chance clock console files moves pace paced_input polling stack wide";

fn main() {
    // The built-in specs are embedded, and a new file among them must be noticed too.
    println!("cargo::rerun-if-changed=specs");
    println!("cargo::rerun-if-changed=transcripts");
    println!("cargo::rustc-env=TTYGRADE_ENGINE={:016x}", engine_digest());
    compile("world.so", WORLD, &["-shared"]);
    compile("moves.so", "moves", &["-shared", "-DFOR_TOOLS"]);
    compile("engines.o", "engines", &["-c", "-fvisibility=default"]);
}

/// Changes with all that can change a verdict, apart from the spec, which has a digest of its own.
fn engine_digest() -> u64 {
    let mut hasher = DefaultHasher::new();
    for root in ["src", "referee", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={root}");
        for entry in walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten() {
            (entry.path(), std::fs::read(entry.path()).ok()).hash(&mut hasher);
        }
    }
    hasher.finish()
}

fn compile(product: &str, sources: &str, flags: &[&str]) {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let status = cc::Build::new()
        .opt_level(2)
        .debug(false)
        .pic(true)
        .get_compiler()
        .to_command()
        .args(["-std=gnu11", "-s", "-fvisibility=hidden", "-D_GNU_SOURCE"])
        // Fortified headers define some of the functions that the library replaces.
        .arg("-U_FORTIFY_SOURCE")
        // A signal handler cannot load the unwinder, so it is linked in.
        .arg("-static-libgcc")
        .args(flags)
        .args(sources.split(' ').map(|file| format!("{FOLDER}/{file}.c")))
        .args(["-ldl", "-pthread", "-o"])
        .arg(out.join(product))
        .status()
        .expect("ttygrade needs a C compiler to build");
    assert!(status.success(), "{product} did not compile");
}
