//! Picks the file that holds the program's `main`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::tree::{FileId, Origin, Tree};
use super::{names, units};
use crate::model::{Error, Result, Unusable, path};
use crate::syntax::outline::Main;
use crate::text::{self, listed};

/// Past this many equally likely programs, none is looked at more closely.
const MOST_COMPARED: usize = 50;
/// A program this many times smaller than another is a stub, such as an IDE's "Hello, world".
const STUB_RATIO: usize = 10;

pub struct Choice {
    pub entry: FileId,
    /// The other files with a `main`, where the choice was ours.
    pub passed_over: Vec<FileId>,
}

/// Whether a file or anything that it includes defines `main`.
pub fn main_of(tree: &Tree, file: FileId) -> Main {
    let own = tree.code(file).outline.main;
    if tree.is_rust(file) || own == Main::Present {
        return own;
    }
    tree.closure([file]).into_iter().map(|part| tree.code(part).outline.main).fold(own, Main::max)
}

/// `sources` are the files in an accepted language. With no `main` among them, the likeliest is
/// picked, for the compiler to say what is wrong.
pub fn choose(tree: &Tree, sources: &[FileId], wanted: Option<&str>) -> Result<Choice> {
    if let Some(wanted) = wanted {
        return Ok(Choice { entry: named(tree, sources, wanted)?, passed_over: Vec::new() });
    }
    let with_main: Vec<_> =
        sources.iter().copied().filter(|file| main_of(tree, *file) != Main::Absent).collect();
    let entry = match narrow(tree, with_main.clone())[..] {
        [] => likeliest(tree, sources).ok_or_else(|| Error::unusable("there is no source"))?,
        [entry] => entry,
        ref rivals => return Err(unclear(tree, rivals)),
    };
    let own = tree.closure([entry]);
    let is_rival = |file: &FileId| {
        !own.contains(file)
            && tree.code(*file).outline.main != Main::Absent
            && path::name(&tree[*file].path) != "build.rs"
    };
    Ok(Choice { entry, passed_over: with_main.into_iter().filter(is_rival).collect() })
}

fn likeliest(tree: &Tree, sources: &[FileId]) -> Option<FileId> {
    sources.iter().copied().min_by_key(|file| {
        let node = &tree[*file];
        let size = Reverse(node.bytes.len());
        (
            node.origin != Origin::Student,
            names::demerits(&node.path),
            !is_named_main(&node.path),
            size,
        )
    })
}

/// Each sign in turn keeps the candidates that do best by it.
fn narrow(tree: &Tree, mut candidates: Vec<FileId>) -> Vec<FileId> {
    let path = |file: FileId| tree[file].path.as_str();
    keep_least(&mut candidates, |file| tree[file].origin == Origin::Student);
    let size =
        |file| program(tree, file).iter().map(|f| tree.code(*f).outline.tokens).sum::<usize>();
    // Stubs go first, since the real work may be in a file that is still called `StartingCode.c`.
    if (2..=MOST_COMPARED).contains(&candidates.len()) {
        // A test framework's header is large, and has its `main` under an `#ifdef`.
        let is_program = |file: &&FileId| {
            !names::is_test(path(**file)) && main_of(tree, **file) == Main::Present
        };
        let programs = candidates.iter().filter(is_program);
        let most = programs.map(|file| size(*file)).max().unwrap_or(0);
        keep_least(&mut candidates, |file| size(file) * STUB_RATIO < most);
    }
    keep_least(&mut candidates, |file| names::demerits(path(file)));
    keep_least(&mut candidates, |file| Reverse(main_of(tree, file)));
    if !(2..=MOST_COMPARED).contains(&candidates.len()) {
        return candidates;
    }
    let included =
        |file| candidates.iter().any(|c| *c != file && tree.closure([*c]).contains(&file));
    let included: BTreeSet<_> = candidates.iter().copied().filter(|file| included(*file)).collect();
    keep_least(&mut candidates, |file| included.contains(&file));

    candidates.sort_by_key(|file| (depth(path(*file)), path(*file).len()));
    let mut seen = HashSet::new();
    candidates.retain(|file| seen.insert(texts(tree, *file)));

    keep_least(&mut candidates, |file| !in_project_file(tree, file));
    // `main.cpp` stands out from the files beside and below it, unless one of them is much more.
    let stands_out = |file: &&FileId| {
        let over = |other: &FileId| {
            path::distance(path(**file), path(*other)).0 == 0
                && (depth(path(*other)) > depth(path(**file)) || !is_named_main(path(*other)))
                && size(*other) <= 2 * size(**file)
        };
        is_named_main(path(**file)) && candidates.iter().filter(|other| other != file).all(over)
    };
    match candidates.iter().find(stands_out) {
        Some(file) => vec![*file],
        None => candidates,
    }
}

fn keep_least<K: Ord>(files: &mut Vec<FileId>, key: impl Fn(FileId) -> K) {
    let least = files.iter().map(|file| key(*file)).min();
    files.retain(|file| Some(key(*file)) == least);
}

fn depth(file: &str) -> usize {
    file.matches('/').count()
}

fn is_named_main(file: &str) -> bool {
    path::stem(file).eq_ignore_ascii_case("main")
}

fn program(tree: &Tree, entry: FileId) -> BTreeSet<FileId> {
    tree.closure(units::likely(tree, entry))
}

/// Equal for two copies of one program.
fn texts(tree: &Tree, entry: FileId) -> BTreeSet<&str> {
    program(tree, entry).into_iter().map(|file| tree.code(file).text.trim()).collect()
}

/// Whether a Makefile or an IDE's project in a folder around the file names it.
fn in_project_file(tree: &Tree, file: FileId) -> bool {
    let here = &tree[file].path;
    let is_project = |other: &FileId| {
        let there = &tree[*other].path;
        (listed("makefile cmakelists.txt", &path::name(there).to_lowercase())
            || listed("cbp dev vcxproj", &path::extension(there)))
            && path::distance(there, here).0 == 0
            // Each of several versions may have a project of its own, or have lost it.
            && tree.named(path::name(here)).all(|twin| path::distance(there, &tree[twin].path).0 == 0)
    };
    tree.files().filter(is_project).any(|project| {
        let name = path::relative(path::folder(&tree[project].path), here).to_lowercase();
        let text = text::decode(&tree[project].bytes).to_lowercase().replace('\\', "/");
        let in_name = |c: char| c.is_alphanumeric() || "_-./".contains(c);
        text.match_indices(&name).any(|(at, _)| {
            !text[..at].trim_end_matches("./").ends_with(in_name)
                && !text[at + name.len()..].starts_with(in_name)
        })
    })
}

fn unclear(tree: &Tree, rivals: &[FileId]) -> Error {
    let mut names: Vec<_> = rivals.iter().map(|file| tree[*file].path.clone()).collect();
    names.sort();
    Error::Submission(Unusable::SeveralPrograms(names))
}

/// The file that a person names: by its path in the submission, the end of that, or a longer path
/// to it.
fn named(tree: &Tree, sources: &[FileId], wanted: &str) -> Result<FileId> {
    let plain = format!("/{}", path::confined(wanted).unwrap_or_else(|_| wanted.to_owned()));
    let rooted = |file: FileId| format!("/{}", tree[file].path);
    let mut fitting = sources.to_vec();
    fitting.retain(|file| rooted(*file).ends_with(&plain) || plain.ends_with(&rooted(*file)));
    keep_least(&mut fitting, |file| {
        Reverse(plain.ends_with(&rooted(file)).then(|| rooted(file).len()))
    });
    match fitting[..] {
        [file] => Ok(file),
        [] => {
            let nearest =
                text::nearest(wanted, sources.iter().map(|file| tree[*file].path.as_str()));
            let (wanted, nearest) = (wanted.to_owned(), nearest.map(String::from));
            Err(Error::Submission(Unusable::NoSuchMain { wanted, nearest }))
        }
        _ => Err(unclear(tree, &fitting)),
    }
}
