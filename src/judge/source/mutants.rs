//! Small faults made in a correct program, to learn whether a spec would notice them.

use std::collections::HashSet;
use std::ops::Range;

use crate::model::{Language, Source};
use crate::syntax::facts::Place;
use crate::syntax::read::test_item;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::{Code, arithmetic};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    FlippedComparison,
    OffByOne,
    WrongOperator,
    FlippedLogic,
    DroppedStatement,
    ChangedText,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::FlippedComparison => "flipped comparison",
            Self::OffByOne => "off by one",
            Self::WrongOperator => "wrong operator",
            Self::FlippedLogic => "flipped logic",
            Self::DroppedStatement => "dropped statement",
            Self::ChangedText => "changed text",
        })
    }
}

/// What each operator may become.
const SWAPS: [(Fault, &[(&str, &str)]); 5] = [
    (
        Fault::FlippedComparison,
        &[("==", "!="), ("!=", "=="), ("<", ">="), (">", "<="), ("<=", ">"), (">=", "<")],
    ),
    (
        Fault::OffByOne,
        &[("<", "<="), ("<=", "<"), (">", ">="), (">=", ">"), ("..", "..="), ("..=", "..")],
    ),
    (Fault::WrongOperator, &[("+", "-"), ("-", "+"), ("*", "+"), ("/", "%"), ("%", "/")]),
    (Fault::WrongOperator, &[("+=", "-="), ("-=", "+="), ("++", "--"), ("--", "++")]),
    (Fault::FlippedLogic, &[("&&", "||"), ("||", "&&"), ("!", "")]),
];

/// One edit of one file.
#[derive(Debug, Clone)]
pub struct Mutant<'a> {
    pub source: &'a Source,
    pub line: usize,
    pub fault: Fault,
    bytes: Range<usize>,
    replacement: String,
}

impl Mutant<'_> {
    /// The whole file with the fault in it. Every line keeps its number.
    pub fn text(&self) -> String {
        let mut text = self.source.text.clone();
        let lost_lines = "\n".repeat(text[self.bytes.clone()].matches('\n').count());
        text.replace_range(self.bytes.clone(), &format!("{}{lost_lines}", self.replacement));
        text
    }

    /// Its line as it was, and as it becomes.
    pub fn before_and_after(&self) -> [String; 2] {
        let line_of = |text: &str| {
            text::shorten(text.lines().nth(self.line - 1).unwrap_or("").trim(), 200).into_owned()
        };
        [line_of(&self.source.text), line_of(&self.text())]
    }
}

impl Code {
    /// Every mutant, in order of file and place. Tests, and code that is turned off, have none.
    pub fn mutants(&self) -> Vec<Mutant<'_>> {
        let mut files: Vec<_> = self.trees.iter().map(|(file, _)| *file).collect();
        files.sort_unstable();
        files.into_iter().flat_map(|file| self.mutants_in(file)).collect()
    }

    fn mutants_in(&self, file: usize) -> Vec<Mutant<'_>> {
        let source = &self.sources[file];
        let Some(tree) = Tree::parse(self.language, source.text.clone()) else { return Vec::new() };
        let (mut mutants, mut spared) = (Vec::new(), HashSet::new());
        for node in tree.nodes() {
            if node.kind() == "attribute_item" {
                spared.extend(test_item(node).map(|item| item.index));
            }
            if is_for_the_compiler(node)
                || node.parent().is_some_and(|parent| spared.contains(&parent.index))
            {
                spared.insert(node.index);
            } else if !self.is_turned_off(Place { file, line: node.line() }) {
                for Edit { fault, within, replacement } in edits(node, self.language) {
                    let start = node.bytes().start;
                    let line = node.line() + node.text()[..within.start].matches('\n').count();
                    let bytes = start + within.start..start + within.end;
                    mutants.push(Mutant { source, line, fault, bytes, replacement });
                }
            }
        }
        mutants
    }
}

/// A fault here would change how the program builds, not what it does.
fn is_for_the_compiler(node: Node) -> bool {
    matches!(
        node.kind(),
        "preproc_include"
            | "preproc_call"
            | "attribute_item"
            | "inner_attribute_item"
            | "static_assert_declaration"
    ) || (node.kind() == "expression_statement"
        && ["_Static_assert", "static_assert"].iter().any(|word| node.text().starts_with(word)))
        || (node.field() == "condition" && node.parent_kind().starts_with("preproc_"))
        || (node.field() == "value" && node.parent_kind() == "linkage_specification")
}

struct Edit {
    fault: Fault,
    /// Bytes of the node's own text.
    within: Range<usize>,
    replacement: String,
}

fn edits(node: Node, language: Language) -> Vec<Edit> {
    let text = node.text();
    let whole = |fault, new: &str| Edit { fault, within: 0..text.len(), replacement: new.into() };
    let edit = match node.kind() {
        "number_literal" | "integer_literal" => next_number(node),
        "preproc_arg" if text.starts_with('"') => changed_text(text, language),
        "preproc_arg" => next_number(node),
        "string_content" | "raw_string_content" => changed_text(text, language),
        "char_literal" if !text.contains('\\') => {
            Some(whole(Fault::ChangedText, if text == "'X'" { "'Y'" } else { "'X'" }))
        }
        "true" => Some(whole(Fault::FlippedLogic, "false")),
        "false" => Some(whole(Fault::FlippedLogic, "true")),
        "expression_statement" | "break_statement" | "continue_statement"
            if text.len() > 1 && text.ends_with(';') =>
        {
            Some(whole(Fault::DroppedStatement, ";"))
        }
        "return_statement" if node.named_children().next().is_none() => {
            Some(whole(Fault::DroppedStatement, ";"))
        }
        _ if is_operator(node) => {
            let swaps = SWAPS.iter().filter_map(|(fault, swaps)| {
                Some((*fault, swaps.iter().find(|swap| swap.0 == text)?.1))
            });
            return swaps.map(|(fault, replacement)| whole(fault, replacement)).collect();
        }
        _ => None,
    };
    edit.into_iter().collect()
}

fn is_operator(node: Node) -> bool {
    !node.is_named()
        && match node.parent_kind() {
            "binary_expression"
            | "assignment_expression"
            | "compound_assignment_expr"
            | "update_expression"
            | "range_expression" => true,
            "unary_expression" => node.text() == "!",
            _ => false,
        }
}

/// A whole number in decimal, plus one. Its sign and suffix stay.
fn next_number(node: Node) -> Option<Edit> {
    let text = node.text();
    let unsigned = text.trim_start_matches(['-', '(']);
    let start = text.len() - unsigned.len();
    let (digits, rest) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
    // `pair.0` is no number.
    if node.field() == "field" || rest.starts_with(['.', 'x', 'X', 'b', 'o', 'e']) {
        return None;
    }
    let next = arithmetic::integer(digits)?.checked_add(1)?;
    let within = start..start + digits.len();
    Some(Edit { fault: Fault::OffByOne, within, replacement: next.to_string() })
}

/// Changes the first character that is shown as it is written: no escape, and no place for a value.
fn changed_text(text: &str, language: Language) -> Option<Edit> {
    let mut characters = text.char_indices();
    while let Some((at, c)) = characters.next() {
        match (c, language) {
            ('\\', _) => characters.next(),
            ('{', Language::Rust) => characters.find(|(_, c)| *c == '}'),
            ('%', Language::C | Language::Cpp) => {
                characters.find(|(_, c)| "%]cdfgiopsux".contains(*c))
            }
            ('"' | '}' | ' ' | '\t' | '\n', _) => None,
            _ => {
                let replacement = if c.eq_ignore_ascii_case(&'x') { "Y" } else { "X" }.into();
                let within = at..at + c.len_utf8();
                return Some(Edit { fault: Fault::ChangedText, within, replacement });
            }
        };
    }
    None
}
