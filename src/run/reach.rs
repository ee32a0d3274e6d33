//! Brings files within reach of another user, where the kernel cannot let it past root's folders.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use regex::bytes::{Captures, Regex};
use walkdir::WalkDir;

use super::process_spec::ProcessSpec;
use super::scratch::{PASSABLE, Scratch, is_open_to_all, is_public};
use crate::model::{Error, Result};

/// A public folder of hard links to private files, or copies, each under its full original path.
pub struct Mirror(Scratch);

impl Mirror {
    pub fn new() -> Result<Self> {
        let scratch = Scratch::new()?;
        set_mode(scratch.path(), PASSABLE).map_err(|e| Error::io("open a scratch folder", e))?;
        Ok(Self(scratch))
    }

    /// Mirrors what the program must read and could not, and points the program at the mirror.
    pub fn serve(&self, process: &mut ProcessSpec) -> Result<()> {
        let is_private = |path: &&PathBuf| {
            path.is_absolute()
                && path.exists()
                && !path.starts_with(&process.folder)
                && !is_public(path)
        };
        let private: Vec<_> =
            process.readable.iter().chain([&process.program]).filter(is_private).collect();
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
        process.program = redirect(process.program.as_os_str()).into();
        for text in process.args.iter_mut().chain(process.env.iter_mut().map(|(_, value)| value)) {
            *text = redirect(text);
        }
        process.readable.push(self.0.path().to_owned());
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
