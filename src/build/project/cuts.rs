//! Stretches of a file that the compiler must not see. Every line keeps its number.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::tree::{FileId, Origin, Tree};
use crate::model::Language;
use crate::syntax::outline::Main;
use crate::syntax::{items, lexer};

/// A stretch of a text, and what takes its place.
pub type Change = (Range<usize>, String);
/// By the file's path.
pub type Cuts = BTreeMap<String, Vec<Change>>;

/// A change that lies within another is left out.
pub fn apply(text: &str, mut changes: Vec<Change>) -> String {
    changes.sort_by_key(|(span, _)| (span.start, !span.is_empty(), Reverse(span.end)));
    changes.dedup();
    let (mut edited, mut done) = (String::new(), 0);
    for (span, replacement) in changes {
        if let Some(between) = text.get(done..span.start) {
            edited.extend([between, &replacement]);
            done = span.end;
        }
    }
    edited + text.get(done..).unwrap_or_default()
}

/// Puts `instead` where the stretch starts, and a space for each of its bytes. Directives stay, since
/// an `#if` may end outside it.
pub fn blank(text: &str, language: Language, span: Range<usize>, instead: &str) -> Change {
    let stretch = &text[span.clone()];
    let mut blanked: Vec<u8> =
        stretch.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    let tokens: Vec<_> = lexer::code_tokens(stretch, language).collect();
    for directive in lexer::stretches(&tokens).filter(|tokens| tokens[0].in_directive) {
        let kept = directive[0].start..directive[directive.len() - 1].end();
        blanked[kept.clone()].copy_from_slice(&stretch.as_bytes()[kept]);
    }
    (span, format!("{instead}{}", String::from_utf8_lossy(&blanked)))
}

/// Where a supplied file is the program, every `main` of the student's goes, and any that it includes.
pub fn other_mains(tree: &mut Tree, entry: FileId) -> Cuts {
    let mut cuts = Cuts::new();
    if tree[entry].origin == Origin::Student || tree.is_rust(entry) {
        return cuts;
    }
    let is_own = |file: &FileId| tree[*file].origin == Origin::Student;
    let compiled = |file: &FileId| tree[*file].language.is_some() && !tree.is_rust(*file);
    for file in tree.closure(tree.files().filter(is_own).filter(compiled).chain([entry])) {
        let code = tree.code(file);
        if file == entry || code.outline.main == Main::Absent {
            continue;
        }
        let mains = items::of(&code.text, Language::Cpp).into_iter().filter(items::Item::is_main);
        let changes: Vec<_> =
            mains.map(|main| blank(&code.text, Language::Cpp, main.span, "")).collect();
        if !changes.is_empty() {
            cuts.insert(tree[file].path.clone(), changes);
            tree.forget_main(file);
        }
    }
    cuts
}
