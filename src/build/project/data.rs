//! The files that a run finds in its folder.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::tree::{FileId, Origin, Tree};
use crate::model::{Error, Result, path};
use crate::syntax::lexer::Kind;
use crate::text::listed;

/// Every run gets a fresh copy of each. The limits on a spec and on a submission bound their size.
const MOST_FILES: usize = 2000;
/// For the copies of a file beyond its first.
const MOST_REPEATED_BYTES: usize = 16 << 20;

/// Those supplied, and those that a string in the program seems to name. Each is laid where the
/// student's own runs could have found it: as seen from each folder around `entry`.
pub fn files(
    tree: &Tree,
    entry: FileId,
    program: &BTreeSet<FileId>,
) -> Result<Vec<(String, Arc<[u8]>)>> {
    let wanted = wanted(tree, program)?;
    let (mut laid, mut placed, mut room) = (Vec::new(), BTreeSet::new(), MOST_REPEATED_BYTES);
    let (mut names, mut folders) = (BTreeSet::new(), BTreeSet::new());
    for from in path::folders(&tree[entry].path) {
        for file in &wanted {
            let (name, bytes) = (path::relative(from, &tree[*file].path), &tree[*file].bytes);
            let cost = if placed.contains(file) { bytes.len().max(4096) } else { 0 };
            let clashes = names.contains(&name)
                || folders.contains(&name)
                || path::folders(&name).any(|folder| names.contains(folder));
            if cost <= room && !name.starts_with("../") && !clashes {
                room -= cost;
                placed.insert(*file);
                folders.extend(path::folders(&name).map(str::to_owned));
                names.insert(name.clone());
                laid.push((name, bytes.clone()));
            }
        }
    }
    Ok(laid)
}

fn wanted(tree: &Tree, program: &BTreeSet<FileId>) -> Result<Vec<FileId>> {
    let tokens = program.iter().flat_map(|file| tree.tokens(*file));
    let strings: String = tokens.filter(|it| it.kind == Kind::Text).map(|it| it.text).collect();
    let strings = strings.to_lowercase();
    let is_wanted = |file: &FileId| {
        let (node, extension) = (&tree[*file], path::extension(&tree[*file].path));
        let is_named = || {
            strings.contains(&path::name(&node.path).to_lowercase())
                || (!extension.is_empty() && strings.contains(&format!(".{extension}\"")))
        };
        node.language.is_none()
            && !listed("h hh hpp hxx", &extension)
            && (node.origin != Origin::Student || is_named())
    };
    let wanted: Vec<_> = tree.files().filter(is_wanted).collect();
    let own = wanted.iter().filter(|file| tree[**file].origin == Origin::Student).count();
    let past = |count| format!("{count} data files, past the limit of {MOST_FILES}");
    match (own, wanted.len() - own) {
        (_, supplied) if supplied > MOST_FILES => {
            Err(Error::Setting(format!("the spec supplies {}", past(supplied))))
        }
        _ if own > MOST_FILES => Err(Error::unusable(format!("the program names {}", past(own)))),
        _ => Ok(wanted),
    }
}
