//! Holds `src/` to the floor plan in ARCHITECTURE.md.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

/// From the bottom up. A module may use those that stand before it.
const ORDER: &str = "text jobs testing model files run syntax submission spec play build judge report \
                     check http export author class serve mark cli";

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

/// Modules are taken away for as long as one uses none of the others. A circle would be left.
#[test]
fn no_modules_of_run_import_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/run");
    let mut uses = std::collections::BTreeMap::<String, BTreeSet<String>>::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let inside = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(inside) = inside.strip_suffix(".rs").filter(|name| *name != "mod") else {
            continue;
        };
        let mut source = std::fs::read_to_string(&file).unwrap().replace("crate::run::", "@");
        if !inside.trim_end_matches("/mod").contains('/') {
            source = source.replace("super::", "@");
        }
        let module = inside.split('/').next().unwrap();
        let used = used_by(&source.replace("crate::", "").replace('@', "crate::"));
        uses.entry(module.into()).or_default().extend(used.into_iter().filter(|it| it != module));
    }
    assert!(uses["runner"].contains("supervisor"));
    let is_free =
        |used: &BTreeSet<String>, left: &[String]| left.iter().all(|it| !used.contains(it));
    let mut left = Vec::from_iter(uses.keys().cloned());
    while let Some(at) = left.iter().position(|module| is_free(&uses[module], &left)) {
        left.remove(at);
    }
    assert!(left.is_empty(), "there is a circle among {left:?}");
}
