//! The results folder: one writer at a time, and no file ever half written.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::jobs::lock;
use crate::model::{Error, Result};

/// Where the folder keeps what only ttygrade reads.
pub const STATE: &str = ".ttygrade";
/// Where `Folder::refresh` notes what it has made.
pub const STAMPS: &str = ".ttygrade/stamps";

/// The version of every file under `STATE`, and of the settings.
pub const FORMAT: u32 = 1;

#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
    /// Where files are written before they move into place.
    drafts: PathBuf,
    drafts_made: Arc<AtomicU64>,
    warnings: Arc<Mutex<Vec<String>>>,
    /// The kernel lets go of it however this process ends.
    _lock: Arc<File>,
}

impl Folder {
    pub fn holds_results(root: &Path) -> bool {
        root.join(STATE).join("lock").is_file() || root.join(STATE).join("class.json").is_file()
    }

    /// Makes the folder if need be. Calls `waiting` before it waits for another run to finish.
    pub fn open(root: &Path, waiting: impl FnOnce()) -> Result<Self> {
        Self::locked(root, "", |lock| {
            waiting();
            lock.lock()
        })
    }

    /// For the marking page, which writes only sheets of its own, and so keeps no run waiting.
    pub fn open_for_marking(root: &Path) -> Result<Self> {
        Self::locked(root, "marking-", |_| Err(ErrorKind::ResourceBusy.into()))
    }

    fn locked(root: &Path, role: &str, wait: impl FnOnce(&File) -> io::Result<()>) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(Error::Usage(format!("{} is a file, not a folder", root.display())));
        }
        let [lock, drafts] =
            ["lock", "drafts"].map(|name| root.join(format!("{STATE}/{role}{name}")));
        let prepare = || -> io::Result<File> {
            fs::create_dir_all(&drafts)?;
            let lock = File::options().create(true).append(true).open(lock)?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => wait(&lock)?,
                other => other?,
            }
            // Drafts that are still there belong to a run that was killed.
            fs::read_dir(&drafts)?.try_for_each(|draft| remove(&draft?.path()))?;
            Ok(lock)
        };
        let lock = prepare().map_err(|error| match error.kind() {
            ErrorKind::ResourceBusy => Error::Usage(format!(
                "another `ttygrade mark` serves {}; any number of markers can use its address",
                root.display()
            )),
            _ => Error::io(format!("use {}", root.display()), error),
        })?;
        let (drafts_made, warnings) = Default::default();
        Ok(Self { root: root.to_owned(), drafts, drafts_made, warnings, _lock: Arc::new(lock) })
    }

    /// Keeps something for the run's summary that concerns no row of the class.
    pub fn warn(&self, warning: String) {
        let mut warnings = lock(&self.warnings);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        lock(&self.warnings).clone()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Nothing where there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.path(name)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.failure("read", name, error)),
        }
    }

    /// Replaces a file in one step, and leaves it alone where it already has this content.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.put(name, bytes, false)
    }

    /// The same, for what could not be made again if the power failed.
    pub fn write_durably(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.put(name, bytes, true)
    }

    fn put(&self, name: &str, bytes: &[u8], durably: bool) -> Result<()> {
        if fs::read(self.path(name)).is_ok_and(|present| present == bytes) {
            return Ok(());
        }
        self.replace(name, |draft| {
            let mut file = File::create(draft)?;
            file.write_all(bytes)?;
            if durably { file.sync_data() } else { Ok(()) }
        })
    }

    /// The names of what one of its folders holds, in order.
    pub fn list(&self, name: &str) -> Result<Vec<String>> {
        let failure = |error| self.failure("list", name, error);
        let mut names = Vec::new();
        if self.path(name).exists() {
            for entry in fs::read_dir(self.path(name)).map_err(failure)? {
                names.push(entry.map_err(failure)?.file_name().to_string_lossy().into_owned());
            }
        }
        names.sort();
        Ok(names)
    }

    /// Lets `make` build a file or a folder elsewhere, then moves it into place.
    pub fn replace(&self, name: &str, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let number = self.drafts_made.fetch_add(1, Ordering::Relaxed);
        let (draft, path) = (self.drafts.join(number.to_string()), self.path(name));
        let placed = make(&draft).and_then(|()| {
            fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
            if draft.is_dir() {
                remove(&path)?;
            }
            fs::rename(&draft, &path)
        });
        placed.map_err(|error| {
            // On a full disk, give the space back. The next run tries again if this fails.
            let _ = remove(&draft);
            self.failure("write", name, error)
        })
    }

    /// Runs `make` unless `outputs` are there already, and were made from what `stamp` stands for.
    pub fn refresh(
        &self,
        name: &str,
        stamp: &str,
        outputs: &[&str],
        make: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let (name, stamp) =
            (format!("{STAMPS}/{name}"), format!("{stamp} {}", crate::model::ENGINE));
        let there = outputs.iter().all(|output| self.path(output).exists());
        if there && self.read(&name)?.is_some_and(|made_from| made_from == stamp.as_bytes()) {
            return Ok(());
        }
        self.remove(&name)?;
        make()?;
        self.write(&name, stamp.as_bytes())
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        remove(&self.path(name)).map_err(|error| self.failure("remove", name, error))
    }

    /// One of the state's files, or the default where it has not been written yet. Nothing where both
    /// it and its spare copy are damaged.
    pub fn load<T: DeserializeOwned + Default>(&self, name: &str) -> Result<Option<T>> {
        let (name, spare) = (format!("{STATE}/{name}"), format!("{STATE}/spare/{name}"));
        for place in [&name, &spare] {
            let bytes = self.read(place)?.unwrap_or_default();
            if let Ok(Versioned { format: FORMAT, content }) = serde_json::from_slice(&bytes) {
                return Ok(Some(content));
            }
            let other = serde_json::from_slice::<Versioned<IgnoredAny>>(&bytes);
            if other.is_ok_and(|other| other.format > FORMAT) {
                return Err(self.failure("read", place, "a newer ttygrade wrote it"));
            }
        }
        Ok((!self.path(&name).exists()).then(T::default))
    }

    /// The same for a file that a run can do without. `loss` says what is lost with it.
    pub fn load_or_start_again<T: DeserializeOwned + Default>(
        &self,
        name: &str,
        loss: &str,
    ) -> Result<T> {
        Ok(self.load(name)?.unwrap_or_else(|| {
            self.warn(format!("{STATE}/{name} was damaged, and is started again; {loss}"));
            T::default()
        }))
    }

    pub fn save(&self, name: &str, content: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(&Versioned { format: FORMAT, content })
            .map_err(|error| self.failure("write", name, error))?;
        self.write_durably(&format!("{STATE}/{name}"), &bytes)?;
        self.write(&format!("{STATE}/spare/{name}"), &bytes)
    }

    pub fn failure(&self, verb: &str, name: &str, error: impl std::fmt::Display) -> Error {
        Error::io(format!("{verb} {}", self.path(name).display()), error)
    }
}

#[derive(Serialize, serde::Deserialize)]
struct Versioned<T> {
    format: u32,
    content: T,
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

/// A short name for a value, which changes when the value does.
pub fn fingerprint(value: &impl Serialize) -> String {
    // Every map that we hash has text for keys, so this cannot fail.
    blake3::hash(&serde_json::to_vec(value).unwrap_or_default()).to_hex()[..24].to_owned()
}
