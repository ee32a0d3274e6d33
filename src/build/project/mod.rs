//! Reads a submission's tree, with the supplied files added, and picks the program in it.

mod choice;
pub mod cuts;
pub mod data;
pub mod edits;
pub mod encoding;
pub mod formats;
mod language;
mod microsoft;
pub mod names;
pub mod old_loops;
pub mod system;
mod tree;
pub mod units;

use std::collections::BTreeSet;

use super::Request;
use super::repair::Repair;
use super::workspace::Workspace;
use crate::model::{Error, File, Language, Rand, Result, path};
use crate::text::{self, harmless, listed, some_of};
pub use edits::Edits;
pub use tree::{FileId, Origin, Target, Tree};

const MOST_SOURCES: usize = 1000;
/// Past these, files that are not code are left out of a build that runs only the C or C++ compiler.
const MOST_FILES_COPIED: usize = 500;
const LARGEST_COPIED: usize = 1 << 20;

pub struct Project {
    pub tree: Tree,
    /// The file that holds `main`.
    pub entry: FileId,
    /// The edits that are made before any repair.
    pub edits: Edits,
    /// Linked with the program.
    pub object: Option<std::sync::Arc<[u8]>>,
    passed_over: Vec<FileId>,
    /// Cargo or the spec's command builds it, and may read any file.
    has_build_tool: bool,
    /// Build scripts that were saved on Windows.
    windows_scripts: BTreeSet<FileId>,
}

impl Project {
    pub fn new(request: Request) -> Result<Self> {
        let mut named =
            request.submission.files.iter().filter_map(|it| Language::of_path(&it.path));
        Self::read(request, !named.any(|language| request.accepts(language)))
    }

    /// The same with its `.cpp` files taken for C, where these files of a failed build may be that.
    pub fn as_c(&self, request: Request, files: &BTreeSet<FileId>) -> Option<Self> {
        let settings = request.settings;
        // Compiling as C must be no way around the flags that the spec has for C++.
        let may_be_c = self.language() == Language::Cpp
            && !self.has_build_tool
            && settings.cpp_flags.is_empty()
            && files.iter().all(|file| language::may_be_c(&self.tree.code(*file).text));
        may_be_c.then(|| Self::read(request, true).ok())?.filter(|c| c.language() == Language::C)
    }

    fn read(request: Request, cpp_may_be_c: bool) -> Result<Self> {
        let (handed_in, repairs) = (&request.submission.files, request.settings.repairs);
        let named = || handed_in.iter().filter_map(|file| Language::of_path(&file.path));
        let count = named().filter(|language| request.accepts(*language)).count();
        if count > MOST_SOURCES {
            let message =
                format!("there are {count} source files, past the limit of {MOST_SOURCES}");
            return Err(Error::unusable(message));
        }
        let is_open = |language| repairs && request.accepts(language);
        let may_be_rust = is_open(Language::Rust) && named().all(|it| it != Language::Rust);
        let may_be_c = is_open(Language::C) && cpp_may_be_c;
        let language_of = |file: &File| match Language::of_path(&file.path)? {
            _ if may_be_rust && language::is_rust(file) => Some(Language::Rust),
            Language::Cpp if may_be_c && language::may_be_c(&text::decode(&file.bytes)) => {
                Some(Language::C)
            }
            named => Some(named),
        };
        let is_accepted =
            |language: Option<Language>| language.is_some_and(|it| request.accepts(it));
        let has_source = |files: &[File]| files.iter().any(|file| is_accepted(language_of(file)));
        // Templates live in headers, and need only a supplied program around them.
        let has_header = handed_in.iter().any(|file| crate::syntax::is_header(&file.path));
        if !(has_source(handed_in) || (has_header && has_source(request.supplied))) {
            return Err(no_source(request));
        }
        let mut tree = Tree::new(with_supplied(handed_in, request.supplied), language_of, repairs);
        let sources: Vec<_> =
            tree.files().filter(|file| is_accepted(tree[*file].language)).collect();
        let choice::Choice { entry, passed_over } = choice::choose(&tree, &sources, request.main)?;
        // The spec's own command may build several programs.
        let has_command = request.settings.command.is_some();
        let cuts =
            if has_command { cuts::Cuts::new() } else { cuts::other_mains(&mut tree, entry) };
        let small_rand_max = request.rand == Rand::Msvc
            && !tree.closure([entry]).iter().any(|file| edits::defines_rand_max(&tree, *file));
        let program = tree.closure(units::likely(&tree, entry));
        let as_utf8 = program.iter().any(|file| encoding::needs_utf8(&tree, *file));
        let scripts =
            tree.files().filter(|file| repairs && has_command && is_windows_script(&tree[*file]));
        Ok(Self {
            object: None,
            edits: Edits { cuts, small_rand_max, as_utf8, microsoft: repairs, ..Edits::default() },
            has_build_tool: has_command || tree.is_rust(entry),
            windows_scripts: scripts.collect(),
            tree,
            entry,
            passed_over,
        })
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
            let bytes = &tree[file].bytes;
            let is_small = tree.files().len() <= MOST_FILES_COPIED && bytes.len() <= LARGEST_COPIED;
            if code.contains(&file) {
                workspace.write(&place, &edits.apply(tree, file))
            } else if self.windows_scripts.contains(&file) {
                workspace.write(&place, text::decode(bytes).as_bytes())
            } else if is_small || self.has_build_tool {
                workspace.write(&place, bytes)
            } else {
                Ok(())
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
        repairs.extend(self.windows_scripts.iter().map(|it| Repair::LineEnds { file: path(it) }));
        for file in files {
            let (node, code) = (&self.tree[*file], self.tree.code(*file));
            if node.origin == Origin::Student && node.main_is_aside {
                repairs.push(Repair::OwnMain { file: path(file) });
            }
            if node.origin == Origin::Replaced {
                repairs.push(Repair::Replaced { file: path(file) });
            }
            if let Some(language) =
                node.language.filter(|it| Language::of_path(&node.path) != Some(*it))
            {
                repairs.push(Repair::Recognised { file: path(file), language });
            }
            if code.encoding != encoding_rs::UTF_8
                && !encoding::has_stray_comment(&self.tree, *file)
            {
                repairs.push(Repair::Decoded { file: path(file), encoding: code.encoding.name() });
            }
            if self.edits.microsoft && !self.tree.is_rust(*file) {
                let changes = microsoft::changes(&self.tree, *file);
                repairs.extend(changes.into_iter().map(|(_, repair)| repair));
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
}

fn is_windows_script(node: &tree::Node) -> bool {
    let is_script = node.bytes.starts_with(b"#!")
        || listed("sh mk", &path::extension(&node.path))
        || listed("makefile gnumakefile", &path::name(&node.path).to_lowercase());
    is_script
        && (node.bytes.contains(&b'\r') || encoding_rs::Encoding::for_bom(&node.bytes).is_some())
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
            let same = copy.bytes == *bytes
                || (bytes.len() <= LARGEST_COPIED
                    && text::decode(&copy.bytes) == text::decode(bytes));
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
