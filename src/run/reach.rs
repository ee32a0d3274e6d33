//! Brings files within reach of another user, where the kernel cannot let it past root's folders.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use regex::bytes::{Captures, Regex};
use walkdir::WalkDir;

use super::scratch::{PASSABLE, Scratch};
use super::supervisor::Job;
use crate::model::{Error, Result};

/// Whether every user can read this file, or enter this folder.
pub fn is_public(path: &Path) -> bool {
    let is_open = |path: &Path| fs::metadata(path).is_ok_and(|found| is_open_to_all(&found));
    path.canonicalize().is_ok_and(|real| real.ancestors().chain(path.ancestors()).all(is_open))
}

fn is_open_to_all(metadata: &fs::Metadata) -> bool {
    let needed = if metadata.is_dir() { 0o001 } else { 0o004 | (metadata.mode() & 0o100) >> 6 };
    metadata.mode() & needed == needed
}

/// A public folder of hard links to private files, or copies, each under its full original path.
pub struct Mirror(Scratch);

impl Mirror {
    pub fn new() -> Result<Self> {
        let scratch = Scratch::new()?;
        set_mode(scratch.path(), PASSABLE).map_err(|e| Error::io("open a scratch folder", e))?;
        Ok(Self(scratch))
    }

    /// Mirrors what the job must read and could not, and points the job at the mirror.
    pub fn serve(&self, job: &mut Job) -> Result<()> {
        let is_private = |path: &&PathBuf| {
            path.is_absolute()
                && path.exists()
                && !path.starts_with(&job.folder)
                && !is_public(path)
        };
        let private: Vec<_> =
            job.readable.iter().chain([&job.program]).filter(is_private).collect();
        if private.is_empty() {
            return Ok(());
        }
        for path in &private {
            self.add(path).map_err(|error| Error::io(format!("copy {}", path.display()), error))?;
        }
        let names: Vec<_> = private.iter().map(|p| regex::escape(&p.to_string_lossy())).collect();
        let mention = Regex::new(&names.join("|")).map_err(|e| Error::io("name the copies", e))?;
        let top = self.0.path().as_os_str().as_bytes();
        let redirect = |text: &OsStr| {
            let mirrored = |found: &Captures| [top, &found[0]].concat();
            OsString::from_vec(mention.replace_all(text.as_bytes(), mirrored).into_owned())
        };
        job.program = redirect(job.program.as_os_str()).into();
        for text in job.args.iter_mut().chain(job.env.iter_mut().map(|(_, value)| value)) {
            *text = redirect(text);
        }
        job.readable.push(self.0.path().to_owned());
        Ok(())
    }

    fn add(&self, original: &Path) -> io::Result<()> {
        let place = |path: &Path| self.0.path().join(path.strip_prefix("/").unwrap_or(path));
        let make_folder = |path: &Path| {
            fs::create_dir_all(place(path))?;
            path.ancestors()
                .filter(|folder| folder.parent().is_some())
                .try_for_each(|folder| set_mode(&place(folder), 0o755))
        };
        original.parent().map_or(Ok(()), make_folder)?;
        // A Rust toolchain's documentation is nearly all of its files.
        let walk = WalkDir::new(original).into_iter();
        for entry in walk.filter_entry(|entry| !entry.path().ends_with("share/doc")) {
            let entry = entry?;
            let (path, copy) = (entry.path(), place(entry.path()));
            if copy.symlink_metadata().is_ok() {
                continue;
            }
            if entry.path_is_symlink() && entry.depth() > 0 {
                symlink(fs::read_link(path)?, copy)?;
            } else if path.is_dir() {
                make_folder(path)?;
            } else if path.is_file() {
                let real = path.canonicalize()?;
                if !is_open_to_all(&real.metadata()?) || fs::hard_link(&real, &copy).is_err() {
                    fs::copy(real, &copy)?;
                    set_mode(&copy, 0o755)?;
                }
            }
        }
        Ok(())
    }
}

fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}
