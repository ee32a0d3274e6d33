//! Temporary folders, all inside one that goes when the harness does.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::Mutex;

use super::machine::machine;
use super::{interrupt, lock, reach, supervisor};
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
        interrupt::halt_if_stopping();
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
        remove(&self.0);
    }
}

fn root() -> io::Result<PathBuf> {
    let mut root = lock(&ROOT);
    if let Some((path, _)) = &*root {
        return Ok(path.clone());
    }
    if interrupt::is_stopping() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    let mut parent = std::env::temp_dir().canonicalize()?;
    if machine().needs_mirrors() && !reach::is_public(&parent) {
        parent = "/tmp".into();
    }
    let path = fresh_folder(&parent, "ttygrade-", PASSABLE)?;
    let janitor = supervisor::start_janitor(&path).inspect_err(|_| remove(&path))?;
    *root = Some((path.clone(), janitor));
    Ok(path)
}

fn fresh_folder(parent: &Path, prefix: &str, mode: u32) -> io::Result<PathBuf> {
    let path = tempfile::Builder::new().prefix(prefix).rand_bytes(12).tempdir_in(parent)?.keep();
    fs::set_permissions(&path, Permissions::from_mode(mode))?;
    Ok(path)
}

pub fn remove_all() {
    if let Some((path, mut janitor)) = lock(&ROOT).take() {
        remove(&path);
        let _ = janitor.kill();
        let _ = janitor.wait();
    }
}

/// Removes a tree whatever its modes and its depth. Each folder's subfolders are first moved to the
/// top, so that no path grows long.
pub fn remove(top: &Path) {
    const ATTEMPTS: usize = 3;
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(PRIVATE));
    // Another thread may still be writing when we are interrupted.
    for _ in 0..ATTEMPTS {
        if fs::remove_dir(top).is_ok() || unlock(top).is_err() {
            return;
        }
        let mut folders = vec![top.to_owned()];
        while let Some(folder) = folders.pop() {
            let entries: Vec<_> = fs::read_dir(&folder).into_iter().flatten().flatten().collect();
            for entry in entries {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let moved = top.join(format!("{:x}", fastrand::u64(..)));
                    let _ = unlock(&path);
                    folders.push(if fs::rename(&path, &moved).is_ok() { moved } else { path });
                } else {
                    let _ = fs::remove_file(path);
                }
            }
            let _ = fs::remove_dir(folder);
        }
    }
}
