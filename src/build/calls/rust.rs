//! Writes a driver in Rust. It goes at the end of the crate's root, where private functions are in reach.

use std::collections::BTreeSet;

use super::draft::{Draft, Owner};
use super::inventory::{Inventory, Listing};
use super::salvage::Salvage;
use super::{FENCE, RECORD, Suite};
use crate::build::project::cuts::{self, Change};
use crate::build::project::names;
use crate::model::{Language, path};
use crate::spec::calls::{Call, Probe, Target, Test, TestFile, Throws, Value};
use crate::syntax::items::Shape;
use crate::syntax::lexer;
use crate::text::listed;

const IMPORTS: &str = "use super::*;\nuse super::ttygrade_probe::{self as ttygrade, \
                       Comparable as _, Incomparable as _, Printable as _, Unprintable as _};";
const COLLECTIONS: &str = "HashMap HashSet BTreeMap BTreeSet VecDeque BinaryHeap";

pub fn draft(salvage: &Salvage) -> Draft {
    let words = salvage.words();
    let Some(root) = root(salvage.inventory, &words) else { return Draft::default() };
    let mut draft = Draft::new(root.path);
    (draft.text, draft.lines) = ("\n".to_owned(), root.text.matches('\n').count() + 1);
    let prelude = include_str!("prelude/calls.rs");
    draft.write(
        Owner::Driver,
        &format!(
            "fn main() {{ ttygrade_calls::run() }}\nmod ttygrade_probe {{\n\
             const RECORD: &str = {RECORD:?};\nconst FENCE: &str = {FENCE:?};\n{prelude}}}"
        ),
    );
    let arms = match salvage.suite {
        Suite::File(file) => write_tests(&mut draft, salvage, file, root),
        Suite::Calls(_) => write_calls(&mut draft, salvage, root, &words),
    };
    draft.write(Owner::Driver, "pub fn run() {\nmatch ttygrade::start() {");
    arms.iter().for_each(|(number, arm)| {
        draft.write(Owner::Call(*number), &format!("{number} => {arm},"))
    });
    draft.write(Owner::Driver, "_ => {}\n}\nttygrade::say(\"done\");\n}\n}");

    draft.cuts = salvage.cuts();
    let changes = draft.cuts.entry(root.path.to_owned()).or_default();
    let mains = root.items.iter().filter(|item| item.is_main());
    changes.extend(mains.map(|main| cuts::blank(root.text, Language::Rust, main.span.clone(), "")));
    changes.push((root.text.len()..root.text.len(), std::mem::take(&mut draft.text)));
    draft
}

/// Of the files that are no module of another, the one whose crate declares most of the names.
fn root<'a>(inventory: &'a Inventory, words: &BTreeSet<String>) -> Option<&'a Listing<'a>> {
    let own = inventory.own_files();
    let is_module = |file: &Listing| {
        let mut others = inventory.files.iter().filter(|other| other.id != file.id);
        others.any(|other| {
            inventory.tree.code(other.id).targets.iter().any(|it| it.file() == Some(file.id))
        })
    };
    inventory.files.iter().min_by_key(|file| {
        let reached: Vec<_> = inventory.reach(&[file]).filter(|it| own.contains(&it.id)).collect();
        let known = words.iter().filter(|word| reached.iter().any(|it| it.declares(word))).count();
        (std::cmp::Reverse(known), is_module(file), names::demerits(file.path))
    })
}

/// The paths of the crate's modules that declare any of the names.
fn modules(inventory: &Inventory, root: &Listing, words: &BTreeSet<String>) -> BTreeSet<String> {
    let (mut found, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut waiting = vec![(root.id, "super".to_owned())];
    while let Some((id, module)) = waiting.pop() {
        let Some(file) =
            inventory.files.iter().find(|file| file.id == id).filter(|_| seen.insert(id))
        else {
            continue;
        };
        for item in file.items.iter().filter(|it| it.class.is_none() && it.shape != Shape::Import) {
            if words.contains(&item.name) && item.modules.iter().all(|name| name != "tests") {
                found.insert([std::slice::from_ref(&module), &item.modules].concat().join("::"));
            }
        }
        for (include, target) in inventory.tree.code(id).includes() {
            waiting.extend(
                target
                    .file()
                    .map(|id| (id, format!("{module}::{}", include.name.replace('/', "::")))),
            );
        }
    }
    found
}

/// Globs for the crate's modules, where the driver has its extras.
fn imports(salvage: &Salvage, root: &Listing) -> String {
    let modules = modules(salvage.inventory, root, &salvage.words());
    modules.iter().filter(|_| salvage.has_extras).map(|path| format!("use {path}::*; ")).collect()
}

/// Gives the expression that makes each call.
fn write_calls(
    draft: &mut Draft,
    salvage: &Salvage,
    root: &Listing,
    words: &BTreeSet<String>,
) -> Vec<(usize, String)> {
    draft.write(Owner::Driver, &format!("mod ttygrade_calls {{\n{IMPORTS}"));
    draft.write(Owner::Extras, &imports(salvage, root));
    let is_own = |word: &str| salvage.inventory.files.iter().any(|file| file.declares(word));
    for collection in words.iter().filter(|word| listed(COLLECTIONS, word) && !is_own(word)) {
        draft.write(Owner::Driver, &format!("use std::collections::{collection};"));
    }
    let write = |(number, call)| {
        draft.write(
            Owner::Call(number),
            &format!("fn ttygrade_call_{number}() {{\n{}}}", body(call)),
        );
        (number, format!("ttygrade_call_{number}()"))
    };
    salvage.calls().into_iter().map(write).collect()
}

fn body(call: &Call) -> String {
    let (mut during, mut after) = (String::new(), String::new());
    for (number, probe) in call.probes.iter().enumerate() {
        match &probe.target {
            Target::Returned => during += &look_at(number, probe, "*ttygrade_result"),
            Target::Member(member) => {
                during += &look_at(number, probe, &format!("ttygrade_result{member}"))
            }
            Target::After(value) => after += &look_at(number, probe, value),
        }
    }
    let panic = if let Throws::Named(message) = &call.throws { &message[..] } else { "" };
    let (setup, code, cleanup) =
        (&call.setup, &call.code, call.cleanup.as_deref().unwrap_or_default());
    format!(
        "{setup}\n;\nttygrade::call({panic:?}, || match &({code}\n) {{ ttygrade_result => {{ {during} }} }});\n\
         {after}{cleanup}\n;"
    )
}

fn look_at(number: usize, probe: &Probe, value: &str) -> String {
    let of = |reference| format!("(&ttygrade::Probe({reference}, {number}))");
    let (got, wanted) = (of("ttygrade_got"), of("&ttygrade_wanted"));
    let mut steps = format!("{got}.ttygrade_show(\"got\");");
    if let Some(code) = probe.wanted.as_ref().filter(|code| Value::literal(code).is_none()) {
        steps += &format!(
            "let ttygrade_wanted = ttygrade::alike(ttygrade_got, {code}\n);\
             {wanted}.ttygrade_show(\"want\"); {got}.ttygrade_compare(&ttygrade_wanted);"
        );
    }
    format!("match &({value}\n) {{ ttygrade_got => {{ {steps} }} }}\n")
}

/// The file becomes a module, and its tests plain functions. Gives the expression that runs each.
fn write_tests(
    draft: &mut Draft,
    salvage: &Salvage,
    file: &TestFile,
    root: &Listing,
) -> Vec<(usize, String)> {
    for name in crate_names(salvage, file).iter().filter(|_| salvage.has_extras) {
        draft.write(Owner::Extras, &format!("extern crate self as {name};"));
    }
    draft.write(Owner::Driver, "mod ttygrade_suite {");
    let changes = [salvage.changes(None), as_module(salvage, file, root)].concat();
    draft.write(Owner::TestFile, &cuts::apply(&file.text, changes));
    draft.write(Owner::Extras, &imports(salvage, root));
    draft.write(Owner::Driver, &format!("use super::*;\n}}\nmod ttygrade_calls {{\n{IMPORTS}"));
    let run = |number: &usize| {
        let Test { name, panics, .. } = &file.tests[*number];
        (*number, format!("ttygrade::test({panics:?}, super::ttygrade_suite::{name})"))
    };
    salvage.live.iter().map(run).collect()
}

/// What the tests call the student's crate, whatever Cargo.toml does.
fn crate_names<'a>(salvage: &Salvage, file: &'a TestFile) -> BTreeSet<&'a str> {
    let tokens: Vec<_> = lexer::code_tokens(&file.text, Language::Rust).map(|it| it.text).collect();
    let all_items =
        || salvage.inventory.files.iter().flat_map(|it| &it.items).chain(&salvage.test_items);
    let is_taken = |name: &str| {
        listed("std core alloc self super crate", name)
            || listed("u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 char str", name)
            || !name.starts_with(char::is_lowercase)
            || all_items().any(|item| item.shape == Shape::Module && item.name == name)
            || salvage.inventory.crates.iter().any(|allowed| allowed.replace('-', "_") == name)
            // The name has been imported, or is a method with a type argument.
            || tokens.windows(2).any(|pair| listed(":: .", pair[0]) && pair[1] == name)
    };
    let starts = tokens.windows(3).filter(|three| three[1] == "::" && three[2] != "<");
    starts.map(|three| three[0]).filter(|name| !is_taken(name)).collect()
}

fn as_module(salvage: &Salvage, file: &TestFile, root: &Listing) -> Vec<Change> {
    let blank = |span, instead: &str| cuts::blank(&file.text, Language::Rust, span, instead);
    let mut changes = Vec::new();
    for item in &salvage.test_items {
        let head = &file.text[item.opening..item.head().end];
        let is_test = file.tests.iter().any(|test| test.span == item.span);
        if item.shape == Shape::Module && item.body.is_none() {
            let is_root = item.name == path::stem(root.path);
            let module = if is_root { "crate".to_owned() } else { format!("crate::{}", item.name) };
            changes.push(blank(item.span.clone(), &format!("use {module} as {};", item.name)));
        } else if head.starts_with("extern crate") {
            changes.push(blank(item.span.clone(), ""));
        } else if is_test || item.shape == Shape::Module {
            let visibility = if head.starts_with("pub") { "" } else { "pub " };
            changes.push(blank(item.span.start..item.opening, visibility));
        }
    }
    let tokens: Vec<_> = lexer::code_tokens(&file.text, Language::Rust).collect();
    let for_tests =
        tokens.windows(3).filter(|it| [it[0].text, it[1].text, it[2].text] == ["cfg", "(", "test"]);
    changes.extend(for_tests.map(|three| blank(three[2].span(), "all()")));
    changes
}
