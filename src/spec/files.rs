//! A spec's files in memory, from the binary or from a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, DirEntry, include_dir};
use walkdir::WalkDir;

use crate::model::{Document, Error, Result, suggestion};

static SPECS: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs");
static TRANSCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/transcripts");

pub const MANIFEST: &str = "spec.toml";
/// What a packed spec has in place of its model solution.
pub const STORED_ANSWERS: &str = "model-answers.json";
/// The folders that belong to a spec. Elsewhere only scripts are taken, since a class or its results
/// may lie beside spec.toml.
const FOLDERS: [&str; 6] =
    ["transcripts", "starter", "supplied", "solutions", "faults", "tests/screens"];
const MOST_BYTES: u64 = 256 << 20;
const DEEPEST_SCRIPT: usize = 3;

pub fn is_unit_test(path: &str) -> bool {
    path.starts_with("tests/") && path.ends_with("_test.lua")
}

pub fn built_in_names() -> Vec<&'static str> {
    let specs = SPECS.dirs().filter(|dir| dir.contains(dir.path().join(MANIFEST)));
    let mut names: Vec<_> = specs.filter_map(|dir| dir.path().to_str()).collect();
    names.sort_unstable();
    names
}

#[derive(Debug, Clone, Default)]
pub struct Files {
    /// By path within the spec.
    pub contents: BTreeMap<String, Arc<[u8]>>,
    /// Absent for a built-in spec.
    root: Option<PathBuf>,
    transcripts: Option<PathBuf>,
}

impl Files {
    /// A built-in name comes first; `./NAME` reaches a folder of the same name.
    pub fn open(name_or_path: &str) -> Result<Self> {
        let mut files = Self::default();
        if built_in_names().contains(&name_or_path) {
            for (source, prefix) in [(&SPECS, ""), (&TRANSCRIPTS, "transcripts/")] {
                if let Some(dir) = source.get_dir(name_or_path) {
                    files.add_embedded(dir, dir.path(), prefix);
                }
            }
            return Ok(files);
        }
        let root = find_root(name_or_path)?;
        let beside = root.canonicalize().ok().and_then(|full| {
            Some(full.parent()?.parent()?.join("transcripts").join(full.file_name()?))
        });
        let own = root.join("transcripts");
        let transcripts = beside.filter(|beside| beside.is_dir() && !own.is_dir()).unwrap_or(own);
        files.add_folder(&root, "", DEEPEST_SCRIPT, |name| {
            [MANIFEST, STORED_ANSWERS, "handout.md"].contains(&name) || name.ends_with(".lua")
        })?;
        for folder in FOLDERS {
            let path =
                if folder == "transcripts" { transcripts.clone() } else { root.join(folder) };
            if path.is_dir() {
                files.add_folder(&path, &format!("{folder}/"), usize::MAX, |_| true)?;
            }
        }
        Ok(Self { root: Some(root), transcripts: Some(transcripts), ..files })
    }

    /// Adds a file or a folder that spec.toml names, if it is there.
    pub fn add(&mut self, path: &str) -> Result<()> {
        match self.root.as_ref().map(|root| root.join(path)) {
            Some(place) if place.is_dir() => {
                self.add_folder(&place, &format!("{path}/"), usize::MAX, |_| true)
            }
            Some(place) if !self.contents.contains_key(path) => {
                self.add_folder(&place, path, 0, |_| true)
            }
            _ => Ok(()),
        }
    }

    /// Adds a file of tests or of settings, with the headers beside it.
    pub fn add_with_headers(&mut self, file: &str) -> Result<()> {
        self.add(file)?;
        let folder = crate::model::path::folder(file);
        let Some(place) = self.root.as_ref().map(|root| root.join(folder)) else { return Ok(()) };
        let (prefix, depth) = if folder.is_empty() {
            (String::new(), 1)
        } else {
            (format!("{folder}/"), DEEPEST_SCRIPT)
        };
        self.add_folder(&place, &prefix, depth, crate::syntax::is_header)
    }

    /// Where a file of the spec lies, or would lie; nowhere for a built-in spec.
    pub fn disk_path(&self, path: &str) -> Option<PathBuf> {
        match path.strip_prefix("transcripts/") {
            Some(name) => Some(self.transcripts.as_ref()?.join(name)),
            None => Some(self.root.as_ref()?.join(path)),
        }
    }

    pub fn document(&self, path: &str) -> Option<Document> {
        let name =
            self.disk_path(path).map_or_else(|| path.to_owned(), |path| path.display().to_string());
        Some(Document::new(name, self.contents.get(path)?))
    }

    /// What stands between `prefix` and `suffix` in the paths that have both.
    pub fn names<'a>(&'a self, prefix: &'a str, suffix: &'a str) -> impl Iterator<Item = &'a str> {
        self.contents.keys().filter_map(move |path| path.strip_prefix(prefix)?.strip_suffix(suffix))
    }

    fn add_embedded(&mut self, dir: &Dir<'static>, base: &Path, prefix: &str) {
        for entry in dir.entries() {
            match entry {
                DirEntry::Dir(inner) => self.add_embedded(inner, base, prefix),
                DirEntry::File(file) => {
                    let path = file.path().strip_prefix(base).unwrap_or(file.path());
                    self.contents
                        .insert(format!("{prefix}{}", path.display()), file.contents().into());
                }
            }
        }
    }

    fn add_folder(
        &mut self,
        root: &Path,
        prefix: &str,
        depth: usize,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let mut total: u64 = self.contents.values().map(|bytes| bytes.len() as u64).sum();
        let is_litter = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() > 0 && (name.starts_with('.') || name == "target" || name == "__MACOSX")
        };
        for entry in
            WalkDir::new(root).max_depth(depth).into_iter().filter_entry(|entry| !is_litter(entry))
        {
            // A folder that cannot be listed shows up as the missing file that the spec names.
            let Ok(entry) = entry else { continue };
            let path = entry.path();
            let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
            let is_known = self.contents.contains_key(&format!("{prefix}{name}"));
            if is_known || !wanted(&name) || !path.is_file() {
                continue;
            }
            let unreadable =
                |error| Error::Usage(format!("cannot read {}: {error}", path.display()));
            total += path.metadata().map_err(unreadable)?.len();
            if total > MOST_BYTES {
                let limit = MOST_BYTES >> 20;
                return Err(Error::Usage(format!(
                    "with {}, the spec is over {limit} MB",
                    path.display()
                )));
            }
            self.contents
                .insert(format!("{prefix}{name}"), std::fs::read(path).map_err(unreadable)?.into());
        }
        Ok(())
    }
}

fn find_root(name_or_path: &str) -> Result<PathBuf> {
    let path = Path::new(name_or_path);
    if path.join(MANIFEST).is_file() {
        return Ok(path.to_owned());
    }
    if path.is_file() && path.file_name().is_some_and(|name| name == MANIFEST) {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        return Ok(folder.unwrap_or(Path::new(".")).to_owned());
    }
    Err(Error::Usage(if path.is_dir() {
        format!("the folder {name_or_path} is not a spec: it has no {MANIFEST}")
    } else if path.exists() {
        format!(
            "{name_or_path} is not a spec: give a built-in name, or a folder with a {MANIFEST}, before the submission"
        )
    } else {
        format!(
            "there is no built-in spec or folder named `{name_or_path}`; {}",
            suggestion(name_or_path, built_in_names())
        )
    }))
}
