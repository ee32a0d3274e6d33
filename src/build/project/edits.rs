//! The copy of a source file that the compiler sees. Every line keeps its number.

use std::collections::BTreeSet;
use std::ops::Range;

use super::cuts::{self, Change, Cuts};
use super::encoding;
use super::microsoft;
use super::tree::{FileId, Target, Tree};
use crate::build::repair::Repair;
use crate::model::path;
use crate::syntax::lexer::{Kind, Token};

/// Microsoft's `RAND_MAX`, as wide as the name so that columns stay true.
const SMALL_RAND_MAX: &str = "0x007fff";

/// Changes to all the C and C++ files of a build.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edits {
    /// Done in the text, because a forced `#include <stdlib.h>` would break some valid programs.
    pub small_rand_max: bool,
    pub void_main: bool,
    pub odd_spaces: bool,
    pub exception_text: bool,
    pub old_loops: bool,
    /// `clock` counts milliseconds.
    pub windows_clock: bool,
    /// Microsoft's forms of numbers, formats and `main` are put into standard ones.
    pub microsoft: bool,
    /// One file has to be compiled as UTF-8, so all are.
    pub as_utf8: bool,
    pub renamed: BTreeSet<&'static str>,
    /// Members that are `static const`, with a value in their class and no definition outside it.
    pub constants: BTreeSet<String>,
    pub cuts: Cuts,
    pub long_conversions: Cuts,
}

impl Edits {
    pub fn repairs(&self) -> Vec<Repair> {
        let switches = [
            (self.void_main, Repair::VoidMain),
            (self.odd_spaces, Repair::OddSpaces),
            (self.exception_text, Repair::ExceptionText),
            (self.old_loops, Repair::OldLoops),
            (self.windows_clock, Repair::WindowsClock),
            (!self.long_conversions.is_empty(), Repair::LongInFormat),
        ];
        let made = switches.into_iter().filter_map(|(on, repair)| on.then_some(repair));
        let renamed = self.renamed.iter().map(|name| Repair::Renamed(name));
        made.chain(renamed).chain(self.constants.iter().cloned().map(Repair::Constant)).collect()
    }

    pub fn apply(&self, tree: &Tree, file: FileId) -> Vec<u8> {
        let original = &tree.code(file).text;
        let own_cuts = self.cuts.get(&tree[file].path).cloned().unwrap_or_default();
        if tree.is_rust(file) {
            return encoding::for_compiler(tree, file, &cuts::apply(original, own_cuts), true);
        }
        let mut changes: Vec<_> =
            include_changes(tree, file).chain(self.word_changes(tree, file)).collect();
        if self.microsoft {
            changes.extend(microsoft::changes(tree, file).into_iter().map(|(change, _)| change));
        }
        if self.void_main {
            changes.extend(wrap_void_main(tree, file).into_iter().flatten());
        }
        if self.old_loops {
            changes.extend(super::old_loops::changes(tree, file));
        }
        if self.exception_text {
            let spans = exceptions_with_text(tree, file).into_iter();
            changes.extend(spans.map(|span| (span, "runtime_error".to_owned())));
        }
        let constants = self.constants.iter().filter_map(|name| static_const(tree, file, name));
        changes.extend(constants.map(|span| (span, "constexpr".to_owned())));
        changes.extend(own_cuts);
        changes.extend(self.long_conversions.get(&tree[file].path).cloned().unwrap_or_default());
        let edited = cuts::apply(original, changes);
        encoding::for_compiler(tree, file, &edited, self.as_utf8)
    }

    fn word_changes(&self, tree: &Tree, file: FileId) -> Vec<Change> {
        let mut before = ["", ""];
        let change = |token: Token<'_>, before: [&str; 2]| {
            let names_macro = matches!(
                before,
                [_, "define" | "undef" | "ifdef" | "ifndef" | "defined"] | ["defined", "("]
            );
            match token.text {
                "RAND_MAX" if self.small_rand_max && !names_macro => {
                    Some(SMALL_RAND_MAX.to_owned())
                }
                "CLOCKS_PER_SEC" | "CLK_TCK" if self.windows_clock && !names_macro => {
                    Some("1000L".to_owned())
                }
                _ if self.odd_spaces && token.kind == Kind::OddSpace => Some(" ".to_owned()),
                name if self.renamed.contains(name) => Some(format!("{name}_own")),
                _ => None,
            }
        };
        let mut changes = Vec::new();
        for token in tree.tokens(file) {
            changes.extend(change(token, before).map(|replacement| (token.span(), replacement)));
            before = [before[1], token.text];
        }
        changes
    }
}

/// Whether the file gives `RAND_MAX` a value of its own, other than as a fallback.
pub fn defines_rand_max(tree: &Tree, file: FileId) -> bool {
    let after = |words: &[&str]| {
        let mut pairs = tree.tokens(file).zip(tree.tokens(file).skip(1));
        pairs.any(|(first, second)| second.text == "RAND_MAX" && words.contains(&first.text))
    };
    tree.code(file).text.contains("RAND_MAX") && after(&["define", "int"]) && !after(&["ifndef"])
}

fn include_changes(tree: &Tree, file: FileId) -> impl Iterator<Item = Change> {
    tree.code(file).includes().filter_map(move |(include, target)| {
        let header = match target {
            Target::Meant(meant) => {
                format!(
                    "\"{}\"",
                    path::relative(path::folder(&tree[file].path), &tree[*meant].path)
                )
            }
            Target::System(name) if *name != include.name => format!("<{name}>"),
            _ => return None,
        };
        Some((include.span.clone(), header))
    })
}

/// The `exception` in `throw exception("why")`. Only Microsoft's takes a text.
pub fn exceptions_with_text(tree: &Tree, file: FileId) -> Vec<Range<usize>> {
    let mut tokens: Vec<_> = tree.tokens(file).collect();
    tokens.retain(|token| !matches!(token.text, "std" | "::" | "new"));
    let thrown = tokens.windows(4).filter_map(|four| match four {
        [throw, class, open, first] if first.text != ")" => ([throw.text, class.text, open.text]
            == ["throw", "exception", "("])
        .then(|| class.span()),
        _ => None,
    });
    thrown.collect()
}

/// The `const` in `static const int NAME =`.
pub fn static_const(tree: &Tree, file: FileId, name: &str) -> Option<Range<usize>> {
    let tokens: Vec<_> = tree.tokens(file).filter(|token| !token.in_directive).collect();
    tokens.split(|token| matches!(token.text, ";" | "{" | "}" | "(")).find_map(|statement| {
        let word = |text| statement.iter().find(|token| token.text == text);
        let names = |pair: &[Token]| pair[0].text == name && pair[1].text == "=";
        word("static")
            .and(word("const"))
            .filter(|_| statement.windows(2).any(names))
            .map(Token::span)
    })
}

/// Renames `void main` and calls it from a true `main`, which leaves its `return;` lines valid.
pub fn wrap_void_main(tree: &Tree, file: FileId) -> Option<Vec<Change>> {
    let tokens: Vec<_> = tree.tokens(file).collect();
    let texts: Vec<_> = tokens.iter().map(|token| token.text).collect();
    let at = texts.windows(3).position(|three| three == ["void", "main", "("])?;
    let arguments = microsoft::arguments(&texts[at + 3..]);
    let calls = tokens.windows(2).filter(|pair| pair[0].text == "main" && pair[1].text == "(");
    let mut changes: Vec<_> = calls.map(|pair| (pair[0].span(), "void_main".to_owned())).collect();
    let end = tree.code(file).text.len();
    let entry =
        format!("\n\nint main(int count, char **values) {{ void_main({arguments}); return 0; }}\n");
    changes.push((end..end, entry));
    Some(changes)
}
