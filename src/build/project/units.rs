//! Which files are compiled along with the one that holds `main`.

use std::collections::BTreeSet;

use super::choice::main_of;
use super::names::demerits;
use super::tree::{FileId, Origin, Tree};
use crate::model::path;
use crate::syntax::outline::Main;

/// What the student most likely compiled, with `entry` first and the surest next: the file behind
/// each header in use, the supplied files, and the files beside `entry`. In Rust it is the crate's
/// roots.
pub fn likely(tree: &Tree, entry: FileId) -> Vec<FileId> {
    let here = &tree[entry].path;
    if tree.is_rust(entry) {
        let mut libraries = path::folders(here).filter_map(|f| tree.find(&path::join(f, "lib.rs")));
        return [entry].into_iter().chain(libraries.next().filter(|lib| *lib != entry)).collect();
    }
    let mut units = vec![entry];
    add_implementations(tree, &mut units);
    let is_beside = |file: &FileId| {
        let there = &tree[*file].path;
        tree[*file].origin != Origin::Student
            || (path::folder(there) == path::folder(here) && demerits(there) <= demerits(here))
    };
    let beside = tree.files().filter(is_beside).filter(|file| !units.contains(file));
    let beside =
        beside.filter(|file| is_library(tree, *file) && main_of(tree, *file) == Main::Absent);
    // A file whose `main` was set aside waits in the reserve until the link needs it.
    units.extend(beside.filter(|file| !tree[*file].main_is_aside).collect::<Vec<_>>());
    add_implementations(tree, &mut units);

    // A file that another includes is compiled as part of that one.
    let reached = tree.closure(units.iter().copied());
    let included: BTreeSet<_> = reached
        .iter()
        .flat_map(|file| &tree.code(*file).targets)
        .filter_map(|t| t.file())
        .collect();
    units.retain(|unit| *unit == entry || !included.contains(unit));
    units
}

/// The other files that could supply what the likely ones lack, nearest first. Tests and old
/// versions in other folders are not among them.
pub fn reserve(tree: &Tree, entry: FileId, likely: &[FileId]) -> Vec<FileId> {
    let here = &tree[entry].path;
    let may_serve = |file: &FileId| {
        let there = &tree[*file].path;
        is_library(tree, *file) && demerits(path::folder(there)) <= demerits(here)
    };
    let mut reserve: Vec<_> =
        tree.files().filter(may_serve).filter(|f| !likely.contains(f)).collect();
    reserve
        .sort_by_key(|file| (demerits(&tree[*file].path), path::distance(here, &tree[*file].path)));
    reserve
}

fn is_library(tree: &Tree, file: FileId) -> bool {
    tree[file].language.is_some() && !tree.is_rust(file) && main_of(tree, file) != Main::Present
}

/// Adds `board.cpp` for `board.h`, and so on for the headers that it uses.
fn add_implementations(tree: &Tree, units: &mut Vec<FileId>) {
    let mut seen = BTreeSet::new();
    let mut next = 0;
    while let Some(unit) = units.get(next).copied() {
        next += 1;
        for header in tree.closure([unit]).into_iter().filter(|header| seen.insert(*header)) {
            let here = &tree[header].path;
            let names =
                ["cpp", "cc", "cxx", "c++", "c"].map(|end| format!("{}.{end}", path::stem(here)));
            let namesakes = names.iter().flat_map(|name| tree.named(name));
            let nearest = namesakes.min_by_key(|file| {
                let there = &tree[*file].path;
                let of_another = demerits(there).saturating_sub(demerits(here));
                (of_another, path::distance(here, there), path::distance(&tree[unit].path, there))
            });
            let wanted = |file: &FileId| {
                tree[header].language.is_none()
                    && demerits(&tree[*file].path) <= demerits(here).max(demerits(&tree[unit].path))
                    && is_library(tree, *file)
                    && !units.contains(file)
            };
            units.extend(nearest.filter(wanted));
        }
    }
}
