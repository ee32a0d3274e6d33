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

/// One crate from the registry. It is all that Cargo sees of a student's manifest outside
/// confinement.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wanted {
    pub name: String,
    pub version: String,
    pub features: Vec<String>,
}

/// The folder that holds these crates and all that they need, and the cache's entry where it is one.
pub fn fetch(
    toolchain: &Toolchain,
    workspace: &Workspace,
    crates: &[Wanted],
) -> Result<Outcome<(PathBuf, Option<Entry>)>> {
    let (cache, key) = (Cache::open(), cache::key("crates", &(&toolchain.version, crates)));
    let cached = |entry: Entry| (entry.folder.join("crates"), Some(entry));
    if let Some(entry) = cache.as_ref().and_then(|cache| cache.get(&key)) {
        return Ok(Ok(cached(entry)));
    }
    let apart = Workspace::new()?;
    apart.write("Cargo.toml", manifest(crates).as_bytes())?;
    apart.write("src/lib.rs", b"")?;
    let output = Command::new(toolchain.program("cargo"))
        .args(["vendor", "--quiet", "--respect-source-config", "--manifest-path"])
        .args([apart.path("Cargo.toml"), apart.path("fetched/crates")])
        .env("RUSTC", toolchain.program("rustc"))
        // Cargo reads settings from the folders around it, which could be a submission's.
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Error::io("run cargo", error))?;
    if !output.status.success() {
        return refusal(&String::from_utf8_lossy(&output.stderr)).map(Err);
    }
    if let Some(entry) = cache.and_then(|cache| cache.put(&key, &apart.path("fetched"))) {
        return Ok(Ok(cached(entry)));
    }
    let folder = workspace.path(&key);
    std::fs::rename(apart.path("fetched/crates"), &folder)
        .map_err(|error| Error::io("keep the fetched crates", error))?;
    Ok(Ok((folder, None)))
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
