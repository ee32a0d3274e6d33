//! What the end-to-end tests share.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

pub mod browser;
pub mod greet;
pub mod rig;
pub mod tiny;

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const HARNESS: &str = env!("CARGO_BIN_EXE_ttygrade");
pub const REFERENCE: &str = env!("CARGO_BIN_EXE_ttygrade-ref");

pub fn ttygrade() -> Command {
    let mut command = Command::new(HARNESS);
    command.env_remove("CLICOLOR_FORCE");
    command
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A scratch folder that holds these files.
pub fn folder<B: AsRef<[u8]>>(files: &[(&str, B)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        write(&root.path().join(name), bytes);
    }
    root
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

/// The JSON that a command prints.
pub fn json(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
        panic!("no JSON ({}): {}", output.status, String::from_utf8_lossy(&output.stderr))
    })
}

pub fn criterion<'a>(report: &'a Value, id: &str) -> &'a Value {
    let criteria = report["criteria"].as_array().unwrap();
    criteria
        .iter()
        .find(|criterion| criterion["id"] == id)
        .unwrap_or_else(|| panic!("no criterion {id}"))
}

/// The ids of the criteria that have this status.
pub fn with_status<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    let criteria = report["criteria"].as_array().unwrap();
    criteria.iter().filter(|c| c["status"] == status).map(|c| c["id"].as_str().unwrap()).collect()
}

/// Leaves a test out where this machine cannot run it, and says so. In CI it fails.
pub fn skip(reason: &str) {
    use std::io::Write;
    assert!(std::env::var_os("CI").is_none(), "{reason}");
    // Not `eprintln!`, whose text the test runner hides for a test that passes.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let _ = writeln!(std::io::stderr(), "skipped {test}: {reason}");
}
