//! Compiles once the crates that programs have in common.
//!
//! They are compiled for an empty package, in a workspace that no student's file has been in, and
//! all that decides the result is in its key. A student's build starts from a copy. Cargo takes from
//! that copy only what fits the build's own sources, features and profile, and compiles the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::SystemTime;
use std::{fs, io};

use serde::Serialize;
use walkdir::WalkDir;

use super::cargo::{Cargo, Profile};
use super::crates::Wanted;
use crate::build::cache::{self, Cache};
use crate::build::workspace::{Ran, Workspace};
use crate::model::path;

const PACKAGE: &str =
    "[package]\nname = 'shared-crates'\nversion = '0.0.0'\nedition = '2021'\n[workspace]\n";

/// Puts these crates, compiled, where Cargo will find them. Says whether it did.
pub fn provide(cargo: &Cargo, crates: &[Wanted], profile: Profile, workspace: &Workspace) -> bool {
    let entry = || {
        // Cargo knows a crate by the path of its source, which lasts only in the cache.
        let sources = &cargo.fetched.as_ref()?.entry.as_ref()?.folder;
        let (cache, manifest) = (Cache::open()?, manifest(crates)?);
        let parts = (&cargo.toolchain.version, &cargo.flags, sources, &manifest, profile);
        let key = cache::key("compiled", &parts);
        cache.get_or_make(&key, || {
            cache.put(&key, &compile(cargo, &manifest, profile)?.path(Workspace::OUTPUT))
        })
    };
    let Some(entry) = entry() else { return false };
    withdraw(workspace);
    let copied = copy(&entry.folder, &workspace.path(Workspace::OUTPUT));
    copied.inspect_err(|_| withdraw(workspace)).is_ok()
}

/// Whether a build failed over a compiled file, which might be a damaged copy.
pub fn may_have_caused(ran: &Ran) -> bool {
    let is_named = |profile| ran.log.contains(&format!("/{}/{profile}/", Workspace::OUTPUT));
    !ran.succeeded() && ran.over_limit().is_none() && ["debug", "release"].into_iter().any(is_named)
}

pub fn withdraw(workspace: &Workspace) {
    fs::remove_dir_all(workspace.path(Workspace::OUTPUT)).ok();
}

#[derive(Default, Serialize)]
#[serde(rename_all = "kebab-case")]
struct Dependency<'a> {
    version: &'a str,
    default_features: bool,
    features: BTreeSet<&'a str>,
}

/// It names no versions, since only the right ones were fetched. So `0.8` and `0.8.5` are one key.
fn manifest(crates: &[Wanted]) -> Option<String> {
    let mut lists: BTreeMap<&str, BTreeMap<&str, Dependency>> = BTreeMap::new();
    for wanted in crates {
        let dependency = lists.entry(wanted.list).or_default().entry(&wanted.name).or_default();
        dependency.version = "*";
        dependency.default_features |= wanted.default_features;
        dependency.features.extend(wanted.features.iter().map(String::as_str));
    }
    Some(PACKAGE.to_owned() + &toml::to_string(&lists).ok()?)
}

/// What compiled is kept even where a crate did not, so that not every student waits for that one twice.
fn compile(cargo: &Cargo, manifest: &str, profile: Profile) -> Option<Workspace> {
    let apart = Workspace::new().ok()?;
    let build_script =
        manifest.contains("[build-dependencies").then_some(("build.rs", "fn main() {}"));
    for (name, text) in
        [("Cargo.toml", manifest), ("src/lib.rs", "")].into_iter().chain(build_script)
    {
        apart.write(&path::join(Workspace::SOURCE, name), text.as_bytes()).ok()?;
    }
    let mut tool = Cargo::build_tool(cargo.toolchain, &apart, profile.flag());
    cargo.toolchain.equip(&mut tool).ok()?;
    cargo.equip(&mut tool, &apart).ok()?;
    apart.run(&tool).ok()?.over_limit().is_none().then_some(apart)
}

/// The copies all get one time, or Cargo would take some to be older than what they were made from.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let now = SystemTime::now();
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let place = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(place)?;
            continue;
        }
        let mut file = fs::File::create_new(place)?;
        io::copy(&mut fs::File::open(entry.path())?, &mut file)?;
        file.set_permissions(PermissionsExt::from_mode(0o755))?;
        file.set_modified(now)?;
    }
    Ok(())
}
