//! Holds `src/` to the floor plan in ARCHITECTURE.md.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

/// The place of a module in the table, from the bottom up. It may use those of a lower rank.
fn rank(module: &str) -> Option<usize> {
    let (table, _) = include_str!("../ARCHITECTURE.md").split_once("| outside `src/` |").unwrap();
    let mut modules =
        table.lines().rev().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    modules.position(|known| known == module)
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

#[test]
fn the_modules_of_a_folder_do_not_import_each_other() {
    assert_no_circle("run", ("runner", "supervisor"));
    assert_no_circle("judge/rules", ("interpreter", "state"));
    assert_no_circle("judge/source", ("check", "verdict"));
}

/// Modules are taken away for as long as one uses none of the others. A circle would be left.
/// One import that is known shows that they were read.
fn assert_no_circle(folder: &str, (user, used): (&str, &str)) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
    let own = format!("crate::{}::", folder.replace('/', "::"));
    let mut uses = std::collections::BTreeMap::<String, BTreeSet<String>>::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let inside = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(inside) = inside.strip_suffix(".rs").filter(|name| *name != "mod") else {
            continue;
        };
        let mut source = std::fs::read_to_string(&file).unwrap().replace(&own, "@");
        if !inside.trim_end_matches("/mod").contains('/') {
            source = source.replace("super::", "@");
        }
        let module = inside.split('/').next().unwrap();
        let used = used_by(&source.replace("crate::", "").replace('@', "crate::"));
        uses.entry(module.into()).or_default().extend(used.into_iter().filter(|it| it != module));
    }
    assert!(uses[user].contains(used));
    let is_free =
        |used: &BTreeSet<String>, left: &[String]| left.iter().all(|it| !used.contains(it));
    let mut left = Vec::from_iter(uses.keys().cloned());
    while let Some(at) = left.iter().position(|module| is_free(&uses[module], &left)) {
        left.remove(at);
    }
    assert!(left.is_empty(), "there is a circle among {left:?}");
}
