//! Temporary folders, all inside one that goes when the harness does.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::Mutex;

use super::probe::machine;
use super::remove::remove_tree;
use super::{stopping, supervisor};
use crate::jobs::lock;
use crate::model::{Error, Result};

/// The folder that holds all others, and the process that removes it if we are killed outright.
static ROOT: Mutex<Option<(PathBuf, Child)>> = Mutex::new(None);

/// Others may pass through a folder with this mode, but not list it.
pub const PASSABLE: u32 = 0o711;
const PRIVATE: u32 = 0o700;
const LEAST_FREE_FILES: u64 = 16;

/// A fresh folder, removed when dropped and when the harness is interrupted.
#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let made = root().and_then(|root| fresh_folder(&root, "", PRIVATE));
        stopping::halt_if_stopping();
        made.map(Self).map_err(|error| {
            let parent = std::env::temp_dir();
            Error::io(format!("make a scratch folder in {} (TMPDIR)", parent.display()), error)
        })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether its disk has fewer bytes to spare than these, or hardly a file.
    pub fn lacks_room(&self, bytes: u64) -> bool {
        // A file system with no fixed size gives its totals as zero.
        rustix::fs::statvfs(&self.0).is_ok_and(|disk| {
            (disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < bytes)
                || (disk.f_files > 0 && disk.f_favail < LEAST_FREE_FILES)
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_tree(&self.0);
    }
}

fn root() -> io::Result<PathBuf> {
    let mut root = lock(&ROOT);
    if let Some((path, _)) = &*root {
        return Ok(path.clone());
    }
    if stopping::is_stopping() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    let mut parent = std::env::temp_dir().canonicalize()?;
    if machine().needs_mirrors() && !is_public(&parent) {
        parent = "/tmp".into();
    }
    let path = fresh_folder(&parent, "ttygrade-", PASSABLE)?;
    let cleaner = supervisor::start_cleaner(&path).inspect_err(|_| remove_tree(&path))?;
    *root = Some((path.clone(), cleaner));
    Ok(path)
}

fn fresh_folder(parent: &Path, prefix: &str, mode: u32) -> io::Result<PathBuf> {
    let path = tempfile::Builder::new().prefix(prefix).rand_bytes(12).tempdir_in(parent)?.keep();
    fs::set_permissions(&path, Permissions::from_mode(mode))?;
    Ok(path)
}

pub fn remove_all() {
    if let Some((path, mut cleaner)) = lock(&ROOT).take() {
        remove_tree(&path);
        let _ = cleaner.kill();
        let _ = cleaner.wait();
    }
}

/// Whether every user can read this file, or enter this folder.
pub fn is_public(path: &Path) -> bool {
    let is_open = |path: &Path| fs::metadata(path).is_ok_and(|found| is_open_to_all(&found));
    path.canonicalize().is_ok_and(|real| real.ancestors().chain(path.ancestors()).all(is_open))
}

pub fn is_open_to_all(metadata: &fs::Metadata) -> bool {
    let needed = if metadata.is_dir() { 0o001 } else { 0o004 | (metadata.mode() & 0o100) >> 6 };
    metadata.mode() & needed == needed
}
