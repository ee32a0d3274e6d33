//! Lists a zip, tar or tar.gz archive, and reads its entries one at a time. No entry's name is ever
//! used as a path on disk.

mod names;
mod tar;
mod zip;

use std::collections::HashMap;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use encoding_rs::Encoding;

use crate::jobs::lock;
use crate::model::{Reason, Refusal, path};
use crate::text::listed;
pub use names::decode as decode_name;

/// The most bytes that one byte of a zip or a gzip can stand for.
pub const MOST_DEFLATION: u64 = 1032;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub most_entries: usize,
    /// The size of all entries together, unpacked.
    pub most_bytes: u64,
    /// The encoding of names that are not UTF-8.
    pub code_page: Option<&'static Encoding>,
}

#[derive(Debug, Clone)]
pub struct Entry {
    /// As `path::confined` gives it, unless the entry is refused.
    pub path: String,
    /// Unpacked. `Archive::read` never gives more, so check it before reading.
    pub size: u64,
    pub kind: Kind,
    /// The index in a zip, or the offset in a tar.
    position: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// To this path in the same archive.
    Link(String),
    /// It is not safe or not possible to read. The other entries still are.
    Refused(Reason),
}

/// An open archive. It may be read from several threads.
pub struct Archive {
    name: String,
    entries: Vec<Entry>,
    by_path: HashMap<String, usize>,
    store: Mutex<Store>,
}

trait Input: Read + Seek + Send {}
impl<T: Read + Seek + Send> Input for T {}

enum Store {
    Zip(zip::Store),
    Tar(Box<dyn Input>),
}

/// An entry as its format lists it.
struct Listed {
    name: Vec<u8>,
    size: u64,
    kind: ListedKind,
    position: u64,
}

enum ListedKind {
    Plain(Kind),
    /// The target is named from the link's folder.
    Symlink(Vec<u8>),
    /// The target is named from the top of the archive.
    HardLink(Vec<u8>),
}

enum Format {
    Zip,
    Tar,
    Gzip,
    Other(&'static str),
}

impl Format {
    fn of(start: &[u8]) -> Option<Self> {
        Some(match start {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'R', b'a', b'r', b'!', 0x1a, ..] => Self::Other("rar"),
            [b'7', b'z', 0xbc, 0xaf, ..] => Self::Other("7z"),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Other("xz"),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Self::Other("bzip2"),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Self::Other("zstd"),
            _ if start.get(257..262) == Some(b"ustar") => Self::Tar,
            _ => return None,
        })
    }
}

pub fn is_gzip(start: &[u8]) -> bool {
    matches!(Format::of(start), Some(Format::Gzip))
}

pub fn has_archive_name(name: &str) -> bool {
    listed("zip tar tgz rar 7z txz tbz2", &path::extension(name))
        || path::extension(path::stem(name)) == "tar"
}

/// Goes by the name first, because documents such as `.docx` are zips too.
pub fn is_archive(name: &str, start: &[u8]) -> bool {
    has_archive_name(name)
        || (matches!(&*path::extension(name), "" | "gz") && Format::of(start).is_some())
}

impl Archive {
    pub fn open(file: &Path, options: Options) -> Result<Self, Refusal> {
        let name = file.display().to_string();
        let input = std::fs::File::open(file).map_err(|error| Reason::from(error).about(&name))?;
        Self::new(&name, Box::new(BufReader::new(input)), options).map_err(|why| why.about(name))
    }

    pub fn from_bytes(name: &str, bytes: Arc<[u8]>, options: Options) -> Result<Self, Refusal> {
        Self::new(name, Box::new(Cursor::new(bytes)), options).map_err(|why| why.about(name))
    }

    fn new(name: &str, mut input: Box<dyn Input>, options: Options) -> Result<Self, Reason> {
        let mut start = Vec::new();
        input.by_ref().take(512).read_to_end(&mut start)?;
        input.rewind()?;
        let (store, listing) = match Format::of(&start) {
            Some(Format::Other(kind)) => return Err(Reason::OtherKind(kind)),
            Some(Format::Gzip) => tar::list(tar::inflate(input, options)?, options)?,
            Some(Format::Tar) => tar::list(input, options)?,
            // A zip may have anything in front of it.
            Some(Format::Zip) | None => zip::list(input, options)?,
        };
        let size = listing.iter().fold(0, |sum: u64, entry| sum.saturating_add(entry.size));
        if size > options.most_bytes {
            return Err(Reason::TooLarge(options.most_bytes));
        }

        let guess = || names::code_page(listing.iter().map(|entry| &entry.name[..]));
        let code_page = options.code_page.or_else(guess);
        let entries: Vec<_> = listing.into_iter().map(|entry| entry.checked(code_page)).collect();
        let by_path = entries.iter().enumerate().map(|(at, e)| (e.path.clone(), at)).collect();
        Ok(Self { name: name.to_owned(), entries, by_path, store: Mutex::new(store) })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of a tar, with its headers and whatever follows its last entry. A zip has none.
    pub fn length(&self) -> u64 {
        match &mut *lock(&self.store) {
            Store::Tar(input) => input.seek(SeekFrom::End(0)).unwrap_or(0),
            Store::Zip(_) => 0,
        }
    }

    /// In the archive's own order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The regular file at this path.
    pub fn file(&self, path: &str) -> Option<&Entry> {
        self.entries.get(*self.by_path.get(path)?).filter(|entry| entry.kind == Kind::File)
    }

    pub fn read(&self, entry: &Entry) -> Result<Arc<[u8]>, Refusal> {
        let mut store = lock(&self.store);
        let bytes = match (&entry.kind, &mut *store) {
            (Kind::Refused(reason), _) => return Err(self.refusal(entry, reason.clone())),
            (Kind::Folder | Kind::Link(_), _) => return Err(self.refusal(entry, Reason::Special)),
            (Kind::File, Store::Zip(store)) => zip::read(store, entry.position, entry.size),
            (Kind::File, Store::Tar(input)) => tar::read(input, entry.position, entry.size),
        };
        match bytes {
            Ok(bytes) if bytes.len() as u64 == entry.size => Ok(bytes.into()),
            Ok(_) => Err(corrupt("a file in it is not of its stated size").about(&self.name)),
            Err(reason) => Err(reason.about(&self.name)),
        }
    }

    pub fn refusal(&self, entry: &Entry, reason: Reason) -> Refusal {
        reason.about(format_args!("{} in {}", entry.path, self.name))
    }
}

impl Listed {
    fn checked(self, code_page: Option<&'static Encoding>) -> Entry {
        let Self { name, size, kind, position } = self;
        // Decoding comes first: the second byte of a GBK character can look like a backslash.
        let name = names::decode(&name, code_page);
        let path = match path::confined(&name) {
            // Dropbox lists the top folder so.
            _ if name == "/" => String::new(),
            Ok(path) => path,
            Err(reason) => {
                return Entry { path: name, size, kind: Kind::Refused(reason), position };
            }
        };
        let link = |folder, target: &[u8]| {
            path::resolve(folder, &names::decode(target, code_page))
                .map_or(Kind::Refused(Reason::LinkLeadsOut), Kind::Link)
        };
        let kind = match kind {
            ListedKind::Plain(Kind::File) if name.ends_with(['/', '\\']) => Kind::Folder,
            ListedKind::Plain(kind) => kind,
            ListedKind::Symlink(target) => link(path::folder(&path), &target),
            ListedKind::HardLink(target) => link("", &target),
        };
        Entry { path, size, kind, position }
    }
}

fn corrupt(cause: impl std::fmt::Display) -> Reason {
    Reason::Corrupt(crate::text::harmless(&crate::text::shorten(&cause.to_string(), 100)).into())
}
