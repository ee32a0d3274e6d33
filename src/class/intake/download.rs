//! A class's folder or archive, as a list of top-level items that are read only when asked for.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::class::folder::Folder;
use crate::class::publish::GRADES;
use crate::model::{Error, File, Language, Reason, Result, path};
use crate::submission::archive::{self, Archive, Entry, Kind};
use crate::submission::{Submission, is_litter};

const MOST_ENTRIES: usize = 1_000_000;
const MOST_BYTES: u64 = 64 << 30;
/// What is read into memory for one student.
const LARGEST_ITEM: u64 = 256 << 20;

pub struct Download {
    /// Sorted by name.
    pub items: Vec<Item>,
    /// The names of other runs' results that lie among them.
    pub left_out: Vec<String>,
    origin: PathBuf,
    archive: Option<Archive>,
}

pub struct Item {
    pub name: String,
    pub is_folder: bool,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    /// It could lead anywhere, such as to the spec or to another student's work.
    Link,
    /// Entries of the archive, each with its path below the item.
    Packed(Vec<(String, Entry)>),
}

impl Download {
    /// The results folder `out` is no student's, should it lie among theirs.
    pub fn open(
        origin: &Path,
        code_page: Option<&'static encoding_rs::Encoding>,
        out: &Path,
    ) -> Result<Self> {
        let (mut items, archive) = if origin.is_dir() {
            (items_on_disk(origin)?, None)
        } else {
            let options =
                archive::Options { most_entries: MOST_ENTRIES, most_bytes: MOST_BYTES, code_page };
            let archive = Archive::open(origin, options)?;
            let entries = archive.entries().iter().map(|entry| (entry.path.clone(), entry.clone()));
            (packed_items(entries), Some(archive))
        };
        if let Ok(out) = out.canonicalize() {
            items
                .retain(|item| !item.is_at(|place| place.canonicalize().is_ok_and(|it| it == out)));
        }
        let is_results = |item: &mut Item| {
            item.is_at(|place| Folder::holds_results(place) && place.join(GRADES).exists())
        };
        let left_out = items.extract_if(.., is_results).map(|item| item.name).collect();
        if items.is_empty() {
            return Err(Error::Usage(format!("{} holds no submissions", origin.display())));
        }
        Ok(Self { items, left_out, origin: origin.to_owned(), archive })
    }

    /// The items inside the only item, where that is a folder.
    pub fn inner_items(&self) -> Option<Vec<Item>> {
        let inner = match self.items.as_slice() {
            [Item { is_folder: true, place: Place::Disk(folder), .. }] => {
                items_on_disk(folder).ok()
            }
            [Item { is_folder: true, place: Place::Packed(entries), .. }] => {
                Some(packed_items(entries.iter().cloned()))
            }
            _ => None,
        };
        inner.filter(|items| !items.is_empty())
    }

    pub fn is_archive(&self) -> bool {
        self.archive.is_some()
    }

    /// Adds an empty folder for each of these names that no item has.
    pub fn add_empty<'a>(&mut self, names: impl Iterator<Item = &'a String>) {
        let empty = |name: &String| Item::packed(name.clone(), true);
        self.items.extend(names.map(empty));
        self.items.sort_by(|a, b| a.name.cmp(&b.name));
        self.items.dedup_by(|later, earlier| later.name == earlier.name);
    }

    /// A folder's files, or the item itself under the name `file_name`.
    pub fn files(&self, item: &Item, file_name: &str) -> Result<Vec<File>> {
        let named = |below: &str| if item.is_folder { below } else { file_name }.to_owned();
        let too_large = || Reason::TooLarge(LARGEST_ITEM).about(&item.name).into();
        match (&item.place, &self.archive) {
            (Place::Link, _) => Err(Reason::LinkLeadsOut.about(&item.name).into()),
            (Place::Disk(folder), _) if item.is_folder => {
                Ok(Submission::load(std::slice::from_ref(folder))?.files)
            }
            (Place::Disk(file), _) if !file.is_file() => {
                Err(Reason::Special.about(&item.name).into())
            }
            (Place::Disk(file), _) if file.metadata().is_ok_and(|it| it.len() > LARGEST_ITEM) => {
                Err(too_large())
            }
            (Place::Disk(file), _) => {
                let bytes =
                    std::fs::read(file).map_err(|why| Reason::from(why).about(&item.name))?;
                Ok(vec![File::new(named(""), bytes)])
            }
            (Place::Packed(entries), Some(archive)) => {
                let wanted = || {
                    let files = entries.iter().filter(|(below, _)| !is_litter(below));
                    files.filter_map(|(below, entry)| match &entry.kind {
                        Kind::Folder => None,
                        // A link may not lead into another student's work.
                        Kind::Link(target) => {
                            let own = entry.path.strip_suffix(below.as_str())?;
                            let stays = !below.is_empty() && target.starts_with(own);
                            Some((below, archive.file(target).filter(|_| stays)?))
                        }
                        _ => Some((below, entry)),
                    })
                };
                if wanted().map(|(_, entry)| entry.size).sum::<u64>() > LARGEST_ITEM {
                    return Err(too_large());
                }
                let read = |(below, entry): (&String, _)| {
                    Ok(File { path: named(below), bytes: archive.read(entry)? })
                };
                wanted().map(read).collect()
            }
            (Place::Packed(_), None) => Ok(Vec::new()),
        }
    }

    /// The text of an item that is a file.
    pub fn text(&self, item: &Item) -> Result<String> {
        let files = self.files(item, &item.name)?;
        Ok(files.first().map(|file| crate::text::decode(&file.bytes)).unwrap_or_default())
    }

    /// A refusal as a student may read it, without the instructor's path to the download.
    pub fn without_origin(&self, message: &str) -> String {
        let origin = self.origin.join("").display().to_string();
        match self.archive {
            Some(_) => {
                message.replacen(origin.trim_end_matches('/'), "this part of the download", 1)
            }
            None => message.strip_prefix(&origin).unwrap_or(message).to_owned(),
        }
    }
}

impl Item {
    fn is_at(&self, fits: impl Fn(&Path) -> bool) -> bool {
        matches!(&self.place, Place::Disk(place) if fits(place))
    }
    fn packed(name: String, is_folder: bool) -> Self {
        Self { name, is_folder, place: Place::Packed(Vec::new()) }
    }
}

/// What an operating system or a tool leaves in any folder. A student's stray `.exe` is still their
/// entry, and so is one whose name merely begins with a dot.
fn is_clutter(name: &str, is_folder: bool) -> bool {
    const KNOWN: &str = "__macosx thumbs.db desktop.ini .cache .devcontainer .fseventsd .git .github .hg \
        .idea .ipynb_checkpoints .spotlight-v100 .svn .temporaryitems .ttygrade .venv .vs .vscode";
    let lower = name.to_lowercase();
    let may_be_work = is_folder || Language::of_path(name).is_some() || lower.ends_with(".zip");
    crate::text::listed(KNOWN, &lower)
        || ["._", ".#", ".trash"].iter().any(|start| lower.starts_with(start))
        || (name.starts_with('.') && !may_be_work)
}

fn items_on_disk(folder: &Path) -> Result<Vec<Item>> {
    let refusal = |error| Reason::from(error).about(folder.display());
    let mut items = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(refusal)? {
        let entry = entry.map_err(refusal)?;
        let (name, place) =
            (archive::decode_name(entry.file_name().as_bytes(), None), entry.path());
        let kind = entry.file_type().map_err(refusal)?;
        if !is_clutter(&name, kind.is_dir()) {
            let name = path::confined(&name).unwrap_or(name);
            let place = if kind.is_symlink() { Place::Link } else { Place::Disk(place) };
            items.push(Item { name, is_folder: kind.is_dir(), place });
        }
    }
    items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(items)
}

fn packed_items(entries: impl Iterator<Item = (String, Entry)>) -> Vec<Item> {
    let mut items: BTreeMap<String, Item> = BTreeMap::new();
    for (path, entry) in entries {
        // A refused path, such as `../x`, is kept, so that the student's row can say so.
        let mut parts = path.split('/').skip_while(|part| matches!(*part, "" | "." | ".."));
        let Some(name) = parts.next() else { continue };
        let below = parts.collect::<Vec<_>>().join("/");
        let item = items.entry(name.into()).or_insert_with(|| Item::packed(name.into(), false));
        item.is_folder |= entry.kind == Kind::Folder || !below.is_empty();
        if let Place::Packed(entries) = &mut item.place {
            entries.push((below, entry));
        }
    }
    items.into_values().filter(|item| !is_clutter(&item.name, item.is_folder)).collect()
}
