//! Fetches the crates that a spec allows, since a confined build has no network.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use toml::{Table, Value};

use super::Toolchain;
use crate::build::cache::{self, Cache, Entry};
use crate::build::workspace::Workspace;
use crate::build::{Failure, Outcome, diagnostics};
use crate::model::{Error, Result};

/// How Cargo says that the request is wrong, as against the network or the machine.
const BAD_REQUEST: [&str; 3] =
    ["failed to select a version", "failed to parse the version", "not allowed to"];

/// One crate from the registry. Outside confinement, Cargo sees only these of a student's manifest,
/// and only names and versions of the lock file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wanted {
    pub name: String,
    pub version: String,
    pub features: Vec<String>,
}

/// The folder that holds these crates and all that they need, and the cache's entry where it is one.
/// The `locked` versions come first, unless they cannot be had.
pub fn fetch(
    toolchain: &Toolchain,
    workspace: &Workspace,
    crates: &[Wanted],
    locked: &[(String, String)],
) -> Result<Outcome<(PathBuf, Option<Entry>)>> {
    let (cache, key) = (Cache::open(), cache::key("crates", &(&toolchain.version, crates, locked)));
    let cached = |entry: Entry| (entry.folder.join("crates"), Some(entry));
    if let Some(entry) = cache.as_ref().and_then(|cache| cache.get(&key)) {
        return Ok(Ok(cached(entry)));
    }
    let apart = Workspace::new()?;
    apart.write("Cargo.toml", manifest(crates).as_bytes())?;
    apart.write("Cargo.lock", lock_file(locked).as_bytes())?;
    apart.write("src/lib.rs", b"")?;
    let fetched = workspace.path(&key);
    let output = Command::new(toolchain.program("cargo"))
        .args(["vendor", "--quiet", "--respect-source-config", "--manifest-path"])
        .args([apart.path("Cargo.toml"), fetched.join("crates")])
        .env("RUSTC", toolchain.program("rustc"))
        // Cargo reads settings from the folders around it, which could be a submission's.
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Error::io("run cargo", error))?;
    if !output.status.success() && !locked.is_empty() {
        return fetch(toolchain, workspace, crates, &[]);
    } else if !output.status.success() {
        return refusal(&String::from_utf8_lossy(&output.stderr)).map(Err);
    }
    let entry = cache.and_then(|cache| cache.put(&key, &fetched));
    Ok(Ok(entry.map_or((fetched.join("crates"), None), cached)))
}

fn lock_file(locked: &[(String, String)]) -> String {
    const SOURCE: &str = "registry+https://github.com/rust-lang/crates.io-index";
    let package = |(name, version): &(String, String)| {
        let (name, version) = (Value::from(name.as_str()), Value::from(version.as_str()));
        format!("[[package]]\nname = {name}\nversion = {version}\nsource = '{SOURCE}'\n")
    };
    format!("version = 3\n{}", locked.iter().map(package).collect::<String>())
}

fn refusal(log: &str) -> Result<Failure> {
    let mut causes = log.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_students = |line: &&str| BAD_REQUEST.iter().any(|phrase| line.contains(phrase));
    match causes.clone().find(is_students).filter(|_| !log.contains("offline")) {
        Some(cause) => Ok(Failure {
            log: diagnostics::excerpt([cause]),
            ..Failure::new(
                "Cargo.toml asks for a version or a feature that its crate does not have.",
            )
        }),
        None => Err(Error::io(
            "fetch the crates that the spec allows",
            diagnostics::excerpt(causes.next_back()),
        )),
    }
}

fn manifest(crates: &[Wanted]) -> String {
    let mut text =
        "package = { name = 'submission', edition = '2021' }\nworkspace = { resolver = '3' }\n"
            .to_owned();
    for (index, Wanted { name, version, features }) in crates.iter().enumerate() {
        let fields = [
            ("package", Value::from(name.as_str())),
            ("version", version.as_str().into()),
            ("features", features.clone().into()),
        ];
        let fields: Table =
            fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        text += &format!("dependencies.crate{index} = {}\n", Value::Table(fields));
    }
    text
}
