//! Fetches the crates that a spec allows, since a confined build has no network.

use std::fs;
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

/// The file in a request's entry that holds the key of its sources.
const ANSWER: &str = "answer";

/// One crate from the registry. Outside confinement, Cargo sees only these of a student's manifest,
/// and only names and versions of the lock file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wanted {
    pub name: String,
    pub version: String,
    pub features: Vec<String>,
    pub default_features: bool,
    /// The table of the manifest in which it stands.
    pub list: &'static str,
}

impl Wanted {
    pub fn new(name: &str, version: &str) -> Self {
        let (name, version) = (name.to_owned(), version.to_owned());
        Self { name, version, features: Vec::new(), default_features: true, list: "dependencies" }
    }

    pub fn from_manifest(name: &str, list: &'static str, dependency: &Value) -> Self {
        let version = dependency.get("version").unwrap_or(dependency).as_str().unwrap_or("*");
        let features = dependency.get("features").and_then(Value::as_array).into_iter().flatten();
        Self {
            features: features.filter_map(Value::as_str).map(str::to_owned).collect(),
            default_features: dependency.get("default-features") != Some(&Value::Boolean(false)),
            list,
            ..Self::new(name, version)
        }
    }
}

/// The sources of some crates and of all that they need.
pub struct Fetched {
    pub folder: PathBuf,
    /// Absent where they are not in the cache.
    pub entry: Option<Entry>,
}

impl From<Entry> for Fetched {
    fn from(entry: Entry) -> Self {
        Self { folder: entry.folder.join("crates"), entry: Some(entry) }
    }
}

/// The `locked` versions come first, unless they cannot be had. The cache keeps the sources under
/// the versions that were chosen, so that requests which come to the same share one folder.
pub fn fetch(
    toolchain: &Toolchain,
    workspace: &Workspace,
    crates: &[Wanted],
    locked: &[(String, String)],
) -> Result<Outcome<Fetched>> {
    // Cargo learns the folder's path from a file, in which no mirror can redirect it.
    let cache = Cache::open().filter(|_| !crate::run::mirrors_files());
    let request = cache::key("request", &(&toolchain.version, crates, locked));
    let known = |cache: &Cache| {
        cache.get(&fs::read_to_string(cache.get(&request)?.folder.join(ANSWER)).ok()?)
    };
    if let Some(entry) = cache.as_ref().and_then(known) {
        return Ok(Ok(entry.into()));
    }
    let apart = Workspace::new()?;
    apart.write("Cargo.toml", manifest(crates).as_bytes())?;
    apart.write("Cargo.lock", lock_file(locked).as_bytes())?;
    apart.write("src/lib.rs", b"")?;
    let fetched = workspace.path(&request);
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
    let store = |cache: Cache| {
        let lock = fs::read_to_string(apart.path("Cargo.lock")).ok()?.parse().ok()?;
        let key = cache::key("crates", &(&toolchain.version, self::locked(&lock)?));
        let entry = cache.get(&key).or_else(|| cache.put(&key, &fetched))?;
        apart.write(&format!("note/{ANSWER}"), key.as_bytes()).ok()?;
        // An older note may name sources that have been evicted.
        if let Some(older) = cache.get(&request) {
            older.discard();
        }
        cache.put(&request, &apart.path("note"));
        Some(entry.into())
    };
    let unstored = Fetched { folder: fetched.join("crates"), entry: None };
    Ok(Ok(cache.and_then(store).unwrap_or(unstored)))
}

/// The names and versions of the registry's crates in a lock file.
pub fn locked(lock: &Table) -> Option<Vec<(String, String)>> {
    let packages = lock.get("package")?.as_array()?.iter().filter_map(|package| {
        let field = |name| package.get(name).and_then(Value::as_str).map(str::to_owned);
        field("name").zip(field("version")).filter(|_| package.get("checksum").is_some())
    });
    Some(packages.collect())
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
    for (index, Wanted { name, version, features, .. }) in crates.iter().enumerate() {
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
