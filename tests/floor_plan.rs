//! Holds `src/` to the floor plan in ARCHITECTURE.md.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

/// From the bottom up. A module may use those that stand before it.
const ORDER: &str = "text jobs testing model run syntax submission spec play build judge report check \
                     export author class serve mark cli";

fn rank(module: &str) -> Option<usize> {
    ORDER.split_whitespace().position(|known| known == module)
}

/// The top-level modules that a file names.
fn used_by(source: &str) -> BTreeSet<String> {
    let paths = Regex::new(r"crate::(\w+|\{[^;]*\};)").unwrap();
    let heads = Regex::new(r"(?:^\{|,|^)\s*([a-z_]+)").unwrap();
    let nested = Regex::new(r"::\{[^{}]*\}").unwrap();
    let mut used = BTreeSet::new();
    for path in paths.captures_iter(source) {
        let flat = nested.replace_all(&path[1], "");
        used.extend(heads.captures_iter(&flat).map(|head| head[1].to_owned()));
    }
    used
}

#[test]
fn reads_plain_and_grouped_imports() {
    let source = "use crate::{build, run::{self, wait}};\nfn f() { crate::spec::open() }";
    assert_eq!(Vec::from_iter(used_by(source)), ["build", "run", "spec"]);
}

#[test]
fn no_import_runs_upward() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let inside = file.strip_prefix(&root).unwrap();
        let Some(top) = inside.iter().next().and_then(|top| Path::new(top).file_stem()) else {
            continue;
        };
        let top = top.to_str().unwrap();
        if file.extension().is_none_or(|end| end != "rs") || ["bin", "lib", "main"].contains(&top) {
            continue;
        }
        let own = rank(top).unwrap_or_else(|| panic!("`{top}` is not in the floor plan"));
        let used = used_by(&std::fs::read_to_string(&file).unwrap());
        let above = used.iter().filter(|module| rank(module) > Some(own));
        upward.extend(above.map(|module| format!("{} uses {module}", inside.display())));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
