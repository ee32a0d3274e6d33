//! The files of a build, and which of them include which.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;

use super::system;
use crate::model::{File, Language, Source, path};
use crate::syntax::lexer::{self, Kind, Token};
use crate::syntax::outline::{Include, Outline};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(usize);

impl std::fmt::Display for FileId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Student,
    Supplied,
    /// Supplied, in place of something different that the student handed in.
    Replaced,
}

pub struct Node {
    pub path: String,
    pub bytes: Arc<[u8]>,
    pub origin: Origin,
    /// Where the file is one to compile.
    pub language: Option<Language>,
    /// Its `main` has given way to a supplied one.
    pub main_is_aside: bool,
    code: OnceLock<Code>,
}

/// A file read as source.
pub struct Code {
    pub text: String,
    pub encoding: &'static Encoding,
    pub outline: Outline,
    /// What each of the outline's includes means.
    pub targets: Vec<Target>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// The compiler finds this file as it is written.
    Exact(FileId),
    /// The compiler has to be pointed to this file.
    Meant(FileId),
    /// A system header, by its right spelling.
    System(String),
    Unknown,
}

impl Target {
    pub fn file(&self) -> Option<FileId> {
        match self {
            Self::Exact(file) | Self::Meant(file) => Some(*file),
            Self::System(_) | Self::Unknown => None,
        }
    }
}

impl Code {
    pub fn includes(&self) -> impl Iterator<Item = (&Include, &Target)> {
        self.outline.includes.iter().zip(&self.targets)
    }
}

pub struct Tree {
    /// Sorted by path.
    nodes: Vec<Node>,
    /// By file name, in lower case.
    by_name: HashMap<String, Vec<FileId>>,
    /// Includes may have the wrong case or backslashes.
    forgiving: bool,
}

impl std::ops::Index<FileId> for Tree {
    type Output = Node;

    fn index(&self, file: FileId) -> &Node {
        &self.nodes[file.0]
    }
}

impl Tree {
    pub fn new(
        mut files: Vec<(File, Origin)>,
        language_of: impl Fn(&File) -> Option<Language>,
        forgiving: bool,
    ) -> Self {
        files.sort_by(|(a, _), (b, _)| a.path.cmp(&b.path));
        let mut tree = Self { nodes: Vec::new(), by_name: HashMap::new(), forgiving };
        for (file, origin) in files {
            let (language, File { path, bytes }) = (language_of(&file), file);
            let namesakes = tree.by_name.entry(path::name(&path).to_lowercase()).or_default();
            namesakes.push(FileId(tree.nodes.len()));
            tree.nodes.push(Node {
                path,
                bytes,
                origin,
                language,
                main_is_aside: false,
                code: OnceLock::new(),
            });
        }
        tree
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.nodes.len()).map(FileId)
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.nodes.binary_search_by(|node| node.path.as_str().cmp(path)).ok().map(FileId)
    }

    /// The files of this name in any folder and any case.
    pub fn named(&self, name: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.by_name.get(&name.to_lowercase()).into_iter().flatten().copied()
    }

    pub fn is_rust(&self, file: FileId) -> bool {
        self[file].language == Some(Language::Rust)
    }

    pub fn code(&self, file: FileId) -> &Code {
        self[file].code.get_or_init(|| {
            let mut text = text::decode(&self[file].bytes);
            // DOS ended a text file with Ctrl-Z, and some editors still do.
            text.truncate(text.trim_end_matches('\x1a').len());
            let rust = self.is_rust(file);
            let outline = if rust { Outline::of_rust(&text) } else { Outline::of_c(&text) };
            let resolve = if rust { Self::resolve_module } else { Self::resolve_include };
            let targets = outline.includes.iter().map(|each| resolve(self, file, each)).collect();
            let bytes = &self[file].bytes;
            let encoding =
                if str::from_utf8(bytes).is_ok() { UTF_8 } else { text::decoded(bytes).1 };
            Code { text, encoding, outline, targets }
        })
    }

    /// Its `main` has been set aside, which makes it a library.
    pub fn forget_main(&mut self, file: FileId) {
        self.nodes[file.0].main_is_aside = true;
        if let Some(code) = self.nodes[file.0].code.get_mut() {
            code.outline.main = crate::syntax::outline::Main::Absent;
        }
    }

    pub fn tokens(&self, file: FileId) -> impl Iterator<Item = Token<'_>> {
        let language = if self.is_rust(file) { Language::Rust } else { Language::Cpp };
        lexer::tokens(&self.code(file).text, language).filter(|token| token.kind != Kind::Comment)
    }

    /// These files and all that they include, at any depth.
    pub fn closure(&self, roots: impl IntoIterator<Item = FileId>) -> BTreeSet<FileId> {
        let mut reached = BTreeSet::new();
        let mut waiting: Vec<_> = roots.into_iter().collect();
        while let Some(file) = waiting.pop() {
            if reached.insert(file) {
                waiting.extend(self.code(file).targets.iter().filter_map(Target::file));
            }
        }
        reached
    }

    /// Whether the code of these files has a word that passes the test.
    pub fn mentions(&self, files: &BTreeSet<FileId>, test: impl Fn(&str) -> bool) -> bool {
        let mut tokens = files.iter().flat_map(|file| self.tokens(*file));
        tokens.any(|token| token.kind == Kind::Word && test(token.text))
    }

    pub fn source(&self, file: FileId) -> Source {
        Source { path: self[file].path.clone(), text: self.code(file).text.clone() }
    }

    pub fn own_sources(&self, files: &BTreeSet<FileId>) -> Vec<Source> {
        let own = files.iter().filter(|file| self[**file].origin == Origin::Student);
        own.map(|file| self.source(*file)).collect()
    }

    fn resolve_include(&self, from: FileId, include: &Include) -> Target {
        let (written, here) = (include.name.as_str(), self[from].path.as_str());
        let plain: String = written.trim().replace('\\', "/").nfc().collect();
        let beside = path::resolve(path::folder(here), &plain).filter(|_| !include.angled);
        if let Some(file) = beside.as_deref().and_then(|beside| self.find(beside)) {
            return if plain == written { Target::Exact(file) } else { self.forgiven(file) };
        }
        // `Time.cpp` means its own `Time.h` by "time.h". Any other file means the system's.
        let is_own = !include.angled && path::stem(here).eq_ignore_ascii_case(path::stem(&plain));
        if system::is_header(written) && !is_own {
            return Target::System(plain);
        }
        let lower = plain.to_lowercase();
        let ending = format!("/{}", lower.trim_start_matches(['.', '/']));
        let fitting =
            self.named(path::name(&plain)).filter(|file| *file != from).filter_map(|file| {
                let path = &self[file].path;
                let is_beside =
                    beside.as_ref().is_some_and(|b| b.to_lowercase() == path.to_lowercase());
                let has_ending = format!("/{}", path.to_lowercase()).ends_with(&ending);
                let rank = (
                    !is_beside,
                    !has_ending,
                    super::names::demerits(path),
                    path::distance(here, path),
                );
                (has_ending || !include.angled).then_some((rank, file))
            });
        match fitting.min() {
            Some((_, file)) if self[file].path.ends_with(written) => Target::Meant(file),
            Some((_, file)) => self.forgiven(file),
            None if system::is_header(&lower) && self.forgiving => Target::System(lower),
            None if include.angled => Target::Unknown,
            None => self.download_of(&lower).map_or(Target::Unknown, |file| self.forgiven(file)),
        }
    }

    /// A browser saves a second `board.h` as `board (1).h`. The highest number is the latest.
    fn download_of(&self, wanted: &str) -> Option<FileId> {
        const MOST_DOWNLOADS: u32 = 20;
        let (stem, extension) = path::name(wanted).rsplit_once('.')?;
        let names = (1..=MOST_DOWNLOADS).rev().flat_map(|number| {
            [" ", ""].map(|space| format!("{stem}{space}({number}).{extension}"))
        });
        names.filter_map(|name| self.named(&name).next()).next()
    }

    fn forgiven(&self, file: FileId) -> Target {
        if self.forgiving { Target::Meant(file) } else { Target::Unknown }
    }

    fn resolve_module(&self, from: FileId, module: &Include) -> Target {
        let here = &self[from].path;
        let folders = [here.trim_end_matches(".rs"), path::folder(here)];
        let names = [format!("{}.rs", module.name), format!("{}/mod.rs", module.name)];
        let mut places =
            folders.iter().flat_map(|f| names.iter().filter_map(|n| path::resolve(f, n)));
        places.find_map(|place| self.find(&place)).map_or(Target::Unknown, Target::Exact)
    }
}
