//! A bounded store of things that are slow to make and owe nothing to a student's code.
//!
//! An entry is a folder that appears whole, by a rename, and never changes. Its seal records the
//! size and time of each file, so a damaged entry is seen and made again. Builds only ever read it.
//! Any trouble with the cache just means doing without.

use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

const LAYOUT: &str = "v1";
const SEAL: &str = "seal";
const DEFAULT_MEGABYTES: u64 = 1024;
/// An entry that is still unsealed after this long was left by a process that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub struct Cache {
    root: PathBuf,
    most_bytes: u64,
}

/// An entry in use. It is not evicted while this lives.
pub struct Entry {
    pub folder: PathBuf,
    _lock: fs::File,
}

impl Entry {
    /// Removes an entry that proved useless.
    pub fn discard(self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

/// A name for whatever is decided by these parts.
pub fn key(kind: &str, parts: &impl std::fmt::Debug) -> String {
    let digest = blake3::hash(format!("{} {parts:?}", env!("CARGO_PKG_VERSION")).as_bytes());
    format!("{kind}-{}", &digest.to_hex()[..24])
}

impl Cache {
    /// The user's cache, unless it is turned off or somebody else could write to it.
    pub fn open() -> Option<Self> {
        let variable =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let root = variable("TTYGRADE_CACHE")
            .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("ttygrade")))
            .or_else(|| Some(variable("HOME")?.join(".cache/ttygrade")))?;
        let megabytes = std::env::var("TTYGRADE_CACHE_MB").ok().and_then(|size| size.parse().ok());
        Self::at(&root, megabytes.unwrap_or(DEFAULT_MEGABYTES).saturating_mul(1 << 20))
    }

    fn at(root: &Path, most_bytes: u64) -> Option<Self> {
        let root = (most_bytes > 0).then(|| root.join(LAYOUT))?;
        for folder in ["entries", "claims"] {
            fs::DirBuilder::new().recursive(true).mode(0o755).create(root.join(folder)).ok()?;
        }
        let folder = root.metadata().ok()?;
        let is_ours =
            folder.uid() == rustix::process::geteuid().as_raw() && folder.mode() & 0o022 == 0;
        is_ours.then_some(Self { root: root.canonicalize().ok()?, most_bytes })
    }

    fn entries(&self) -> PathBuf {
        self.root.join("entries")
    }

    pub fn keys(&self) -> Vec<String> {
        let entries = fs::read_dir(self.entries()).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    pub fn get(&self, key: &str) -> Option<Entry> {
        let folder = self.entries().join(key);
        let mut lock = fs::File::open(folder.join(SEAL)).ok()?;
        lock.try_lock_shared().ok()?;
        let mut seal = String::new();
        lock.read_to_string(&mut seal).ok();
        if inventory(&folder).ok()?.0 != seal {
            fs::remove_dir_all(&folder).ok();
            return None;
        }
        // The seal's own time records the last use.
        lock.set_modified(SystemTime::now()).ok();
        Some(Entry { folder, _lock: lock })
    }

    /// Stores a copy of the regular files in a folder.
    pub fn put(&self, key: &str, content: &Path) -> Option<Entry> {
        let size = inventory(content).ok()?.1;
        self.evict_down_to(self.most_bytes.checked_sub(size)?);
        let (draft, folder) = (self.draft(content).ok()?, self.entries().join(key));
        if !folder.join(SEAL).exists() {
            fs::remove_dir_all(&folder).ok();
        }
        // This fails where another process was first, and then its entry serves as well.
        fs::rename(draft.path(), folder).ok();
        self.get(key)
    }

    fn draft(&self, content: &Path) -> io::Result<tempfile::TempDir> {
        let draft = tempfile::tempdir_in(self.entries())?;
        for entry in WalkDir::new(content) {
            let entry = entry?;
            let copy =
                draft.path().join(entry.path().strip_prefix(content).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(&copy)?;
                fs::set_permissions(&copy, PermissionsExt::from_mode(0o755))?;
            } else if entry.file_type().is_file() {
                fs::copy(entry.path(), &copy)?;
                fs::set_permissions(&copy, PermissionsExt::from_mode(0o444))?;
            }
        }
        fs::write(draft.path().join(SEAL), inventory(draft.path())?.0)?;
        Ok(draft)
    }

    /// Removes the entries that have gone unused longest.
    fn evict_down_to(&self, most_bytes: u64) {
        let describe = |key: String| {
            let folder = self.entries().join(key);
            let used = folder.join(SEAL).metadata().or_else(|_| folder.metadata()).ok()?;
            Some((used.modified().ok()?, inventory(&folder).ok()?.1, folder))
        };
        let mut entries: Vec<_> = self.keys().into_iter().filter_map(describe).collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (used, size, folder) in entries {
            let seal = fs::File::open(folder.join(SEAL));
            let goes = match &seal {
                Ok(seal) => total > most_bytes && seal.try_lock().is_ok(),
                Err(_) => used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER),
            };
            if goes && fs::remove_dir_all(folder).is_ok() {
                total -= size;
            }
        }
    }

    /// Counts a wish for an entry that is not there. Once there have been `wishes` of them, one
    /// caller at a time gets the right to make it, for as long as it holds the result.
    pub fn claim(&self, key: &str, wishes: u64) -> Option<fs::File> {
        let mut counter = self.counter(key)?;
        counter.write_all(b".").ok()?;
        (counter.metadata().ok()?.len() >= wishes).then_some(())?;
        counter.try_lock().ok()?;
        counter.set_len(0).ok()?;
        Some(counter)
    }

    /// Callers that lack the same entry take turns, so that only the first has to make it.
    pub fn get_or_make(&self, key: &str, make: impl FnOnce() -> Option<Entry>) -> Option<Entry> {
        self.get(key).or_else(|| {
            let turn = self.counter(key)?;
            turn.lock().ok()?;
            self.get(key).or_else(make)
        })
    }

    /// Keys share 4,096 counters, which bounds their number.
    fn counter(&self, key: &str) -> Option<fs::File> {
        let counter = self.root.join("claims").join(&blake3::hash(key.as_bytes()).to_hex()[..3]);
        fs::File::options().append(true).create(true).open(counter).ok()
    }
}

/// What the seal of this folder should say, and the size of its files.
fn inventory(folder: &Path) -> io::Result<(String, u64)> {
    let (mut hasher, mut size) = (blake3::Hasher::new(), 0);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && (entry.depth(), entry.file_name()) != (1, SEAL.as_ref()) {
            let file = entry.metadata()?;
            writeln!(hasher, "{:?} {} {:?}", entry.file_name(), file.len(), file.modified()?)?;
            size += file.len();
        }
    }
    Ok((hasher.finalize().to_hex().to_string(), size))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cache with room for two copies of the content.
    fn small_cache() -> (tempfile::TempDir, Cache, PathBuf) {
        let root = tempfile::tempdir().unwrap();
        let content = root.path().join("content");
        fs::create_dir(&content).unwrap();
        fs::write(content.join("file"), [1; 100]).unwrap();
        let cache = Cache::at(root.path(), 250).unwrap();
        (root, cache, content)
    }

    #[test]
    fn the_stalest_entry_that_is_not_in_use_makes_room() {
        let (_root, cache, content) = small_cache();
        let in_use = cache.put("a", &content).unwrap();
        cache.put("b", &content).unwrap();
        cache.put("c", &content).unwrap();
        assert!(in_use.folder.join("file").exists());
        assert!(cache.get("b").is_none() && cache.get("c").is_some());
    }

    #[test]
    fn a_damaged_entry_is_not_given_out_and_can_be_made_again() {
        let (_root, cache, content) = small_cache();
        for lost in ["file", SEAL] {
            fs::remove_file(cache.put("a", &content).unwrap().folder.join(lost)).unwrap();
            assert!(cache.get("a").is_none());
        }
        assert_eq!(
            fs::read(cache.put("a", &content).unwrap().folder.join("file")).unwrap(),
            [1; 100]
        );
    }

    #[test]
    fn one_caller_at_a_time_may_make_an_entry() {
        let (_root, cache, _) = small_cache();
        assert!(cache.claim("a", 2).is_none());
        let held = cache.claim("a", 2);
        assert!(held.is_some() && cache.claim("a", 1).is_none());
    }
}
