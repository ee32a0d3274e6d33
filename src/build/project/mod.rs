//! Reads a submission's tree, with the supplied files added, and picks the program in it.

mod choice;
pub mod edits;
mod names;
pub mod system;
mod tree;
pub mod units;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Request;
use super::repair::Repair;
use super::workspace::Workspace;
use crate::model::{Error, File, Language, Rand, Result, path};
use crate::syntax::lexer::Kind;
use crate::text::{self, harmless, listed, some_of};
pub use edits::Edits;
pub use tree::{FileId, Origin, Target, Tree};

const MOST_SOURCES: usize = 1000;
const MOST_DATA_FILES: usize = 100;
const MOST_DATA_BYTES: usize = 4 << 20;

pub struct Project {
    pub tree: Tree,
    /// The file that holds `main`.
    pub entry: FileId,
    /// The edits that are made before any repair.
    pub edits: Edits,
    passed_over: Vec<FileId>,
}

impl Project {
    pub fn new(request: Request) -> Result<Self> {
        let is_accepted =
            |path: &str| Language::of_path(path).is_some_and(|language| request.accepts(language));
        let handed_in = &request.submission.files;
        match handed_in.iter().filter(|file| is_accepted(&file.path)).count() {
            0 => return Err(no_source(request)),
            count if count > MOST_SOURCES => {
                let message =
                    format!("there are {count} source files, past the limit of {MOST_SOURCES}");
                return Err(Error::unusable(message));
            }
            _ => {}
        }
        let tree = Tree::new(with_supplied(handed_in, request.supplied), request.settings.repairs);
        let sources: Vec<_> = tree.files().filter(|file| is_accepted(&tree[*file].path)).collect();
        let choice::Choice { entry, passed_over } = choice::choose(&tree, &sources, request.main)?;
        let small_rand_max = request.rand == Rand::Msvc
            && !tree.closure([entry]).iter().any(|file| edits::defines_rand_max(&tree, *file));
        Ok(Self { tree, entry, edits: Edits { small_rand_max, ..Edits::default() }, passed_over })
    }

    /// By the name of the entry file.
    pub fn language(&self) -> Language {
        self.tree[self.entry].language.unwrap_or(Language::Cpp)
    }

    pub fn entry_path(&self) -> &str {
        &self.tree[self.entry].path
    }

    /// The nearest file around the entry whose name, in lower case, is in the list.
    pub fn nearest(&self, names: &str) -> Option<FileId> {
        let named = names.split_ascii_whitespace().flat_map(|name| self.tree.named(name));
        let distance = |file: &FileId| path::distance(&self.tree[*file].path, self.entry_path());
        named.filter(|file| distance(file).0 == 0).min_by_key(distance)
    }

    /// Copies the tree into the workspace: source as edited, and all else as it is.
    pub fn lay_out(&self, workspace: &Workspace, edits: &Edits) -> Result<()> {
        let tree = &self.tree;
        let code = tree.closure(tree.files().filter(|file| tree[*file].language.is_some()));
        tree.files().try_for_each(|file| {
            let place = path::join(Workspace::SOURCE, &tree[file].path);
            if code.contains(&file) {
                workspace.write(&place, &edits.apply(tree, file))
            } else {
                workspace.write(&place, &tree[file].bytes)
            }
        })
    }

    /// What was done before any compiler ran, to a program that is made of these files.
    pub fn repairs(&self, files: &BTreeSet<FileId>) -> Vec<Repair> {
        let path = |file: &FileId| self.tree[*file].path.clone();
        let over: Vec<_> =
            self.passed_over.iter().filter(|f| !files.contains(f)).map(path).collect();
        let mut repairs = Vec::new();
        if !over.is_empty() {
            repairs.push(Repair::Chose { file: path(&self.entry), over });
        }
        for file in files {
            let (node, code) = (&self.tree[*file], self.tree.code(*file));
            if node.origin == Origin::Replaced {
                repairs.push(Repair::Replaced { file: path(file) });
            }
            let encoding = text::decoded(&node.bytes).1;
            if encoding != encoding_rs::UTF_8 {
                repairs.push(Repair::Decoded { file: path(file), encoding: encoding.name() });
            }
            repairs.extend(code.includes().filter_map(|(include, target)| {
                let meant = match target {
                    Target::Meant(meant) if self.tree[*meant].origin == Origin::Student => {
                        path(meant)
                    }
                    Target::System(name) if *name != include.name => format!("<{name}>"),
                    _ => return None,
                };
                let written = code.text.get(include.span.clone())?.to_owned();
                Some(Repair::Include { file: path(file), written, meant })
            }));
        }
        repairs
    }

    /// The files that a run may want to open: those supplied, and those that a string in the program
    /// seems to name. Each is laid where the student's own runs could have found it.
    pub fn data_files(&self, program: &BTreeSet<FileId>) -> Vec<(String, Arc<[u8]>)> {
        let tree = &self.tree;
        let tokens = program.iter().flat_map(|file| tree.tokens(*file));
        let strings: String = tokens.filter(|t| t.kind == Kind::Text).map(|t| t.text).collect();
        let is_wanted = |file: &FileId| {
            let (node, extension) = (&tree[*file], path::extension(&tree[*file].path));
            let is_named = strings.contains(path::name(&node.path))
                || (!extension.is_empty() && strings.contains(&format!(".{extension}\"")));
            node.language.is_none()
                && !listed("h hh hpp hxx", &extension)
                && (is_named || node.origin != Origin::Student)
        };
        let wanted: Vec<_> = tree.files().filter(is_wanted).take(MOST_DATA_FILES).collect();
        let mut laid: Vec<(String, Arc<[u8]>)> = Vec::new();
        let mut room = MOST_DATA_BYTES;
        for folder in path::folders(self.entry_path()) {
            for node in wanted.iter().map(|file| &tree[*file]) {
                let name = path::relative(folder, &node.path);
                let within = |inner: &str, outer: &str| path::folders(inner).any(|f| f == outer);
                let clashes = |(other, _): &(String, _)| {
                    *other == name || within(other, &name) || within(&name, other)
                };
                let fits = node.bytes.len() <= room && laid.len() < MOST_DATA_FILES;
                if fits && !name.starts_with("../") && !laid.iter().any(clashes) {
                    room -= node.bytes.len();
                    laid.push((name, node.bytes.clone()));
                }
            }
        }
        laid
    }
}

/// A supplied file replaces the student's copies of it. Where there is none, it goes into the
/// innermost folder that holds all the source.
fn with_supplied(handed_in: &[File], supplied: &[File]) -> Vec<(File, Origin)> {
    let sources = || handed_in.iter().filter(|file| Language::of_path(&file.path).is_some());
    let holds_all =
        |folder: &&str| sources().all(|file| path::folders(&file.path).any(|f| f == *folder));
    let home = sources().take(1).flat_map(|file| path::folders(&file.path)).find(holds_all);
    let mut files: Vec<_> = handed_in.iter().map(|file| (file.clone(), Origin::Student)).collect();
    for File { path, bytes } in supplied {
        let ending = format!("/{}", path.to_lowercase());
        let is_copy = |file: &File| format!("/{}", file.path.to_lowercase()).ends_with(&ending);
        let mut placed = false;
        for (copy, origin) in
            files.iter_mut().take(handed_in.len()).filter(|(file, _)| is_copy(file))
        {
            let same = text::decode(&copy.bytes) == text::decode(bytes);
            *origin = if same { Origin::Supplied } else { Origin::Replaced };
            copy.bytes = bytes.clone();
            placed = true;
        }
        if !placed {
            let path = path::join(home.unwrap_or_default(), path);
            files.push((File { path, bytes: bytes.clone() }, Origin::Supplied));
        }
    }
    files
}

fn no_source(request: Request) -> Error {
    let all = [Language::C, Language::Cpp, Language::Rust];
    let accepted: Vec<_> = all
        .iter()
        .filter(|language| request.accepts(**language))
        .map(Language::to_string)
        .collect();
    let names: Vec<_> = request.submission.files.iter().map(|file| file.path.clone()).collect();
    let found = match names[..] {
        [] => "it is empty, or holds only built programs and editors' files".to_owned(),
        _ => format!("it holds {}", harmless(&some_of(&names))),
    };
    Error::unusable(format!(
        "the submission has no source file in {}: {found}",
        accepted.join(" or ")
    ))
}
