//! The parts of a program that do not parse. Nothing in them may count against it.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::facts::Place;
use super::lexer::{self, Token};
use super::tree::{Node, Tree};
use crate::model::Language;

/// A node that spans fewer lines is too small to have swallowed a function.
const FEW_LINES: usize = 3;

pub struct Gap {
    pub file: usize,
    pub lines: RangeInclusive<usize>,
    /// It may hide whole functions and globals. Otherwise it lies within one function.
    pub outer: bool,
    /// The tokens on its lines.
    pub words: HashSet<String>,
    /// The line to look at for the cause.
    cause: usize,
}

impl Gap {
    pub fn whole_file(file: usize, text: &str, language: Language) -> Self {
        let words: HashSet<_> =
            lexer::code_tokens(text, language).map(|token| token.text).collect();
        let words = words.into_iter().map(word).collect();
        Self { file, lines: 1..=text.lines().count().max(1), outer: true, words, cause: 1 }
    }

    pub fn place(&self) -> Place {
        Place { file: self.file, line: self.cause }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.words.contains(name)
    }

    pub fn length(&self) -> usize {
        self.lines.end() + 1 - self.lines.start()
    }
}

fn word(token: &str) -> String {
    token.trim_start_matches("r#").to_owned()
}

/// In order of lines, and none overlapping.
pub fn find(file: usize, tree: &Tree, language: Language) -> Vec<Gap> {
    if !tree.nodes().any(is_unread) {
        return Vec::new();
    }
    let tokens: Vec<_> = lexer::code_tokens(tree.text(), language).collect();
    let braces = Braces::of(&tokens);
    let gap = |lines, outer, cause| Gap { file, lines, outer, words: HashSet::new(), cause };
    let mut gaps: Vec<_> =
        braces.unmatched.iter().map(|(lines, cause)| gap(lines.clone(), true, *cause)).collect();

    // For each node, the declaration or definition that it is part of.
    let mut items: Vec<Node> = Vec::new();
    let mut whole_items = HashSet::new();
    let mut bodies = HashMap::new();
    for node in tree.nodes() {
        let item = match node.parent() {
            Some(parent) if !holds_items(parent) || is_function(items[parent.index]) => {
                items[parent.index]
            }
            _ => node,
        };
        items.push(item);
        if !is_unread(node) {
            continue;
        }
        let body = bodies.entry(item.index).or_insert_with(|| braces.sound_body(item));
        let in_signature = is_among_parameters(node) && (body.is_some() || !is_function(item));
        if in_signature || body.is_some_and(|body| body.index < node.index) {
            let near = node
                .parent()
                .filter(|parent| parent.last_line() - parent.line() < FEW_LINES)
                .unwrap_or(node);
            gaps.push(gap(near.line()..=near.last_line(), false, node.line()));
        } else if whole_items.insert(item.index) {
            gaps.push(gap(braces.widen(item, &tokens), true, node.line()));
        }
    }

    gaps.sort_by_key(|gap| *gap.lines.start());
    gaps.dedup_by(|next, kept| {
        let overlaps = next.lines.start() <= kept.lines.end();
        if overlaps {
            kept.lines = *kept.lines.start()..=*kept.lines.end().max(next.lines.end());
            kept.outer |= next.outer;
        }
        overlaps
    });
    for gap in &mut gaps {
        let from = tokens.partition_point(|token| token.line < *gap.lines.start());
        let inside = tokens[from..].iter().take_while(|token| gap.lines.contains(&token.line));
        gap.words = inside.map(|token| word(token.text)).collect();
    }
    gaps
}

/// The C grammars accept a block outside any function, which is a body that lost its signature.
fn is_unread(node: Node) -> bool {
    node.is_broken()
        || (node.kind() == "compound_statement" && node.parent_kind() == "translation_unit")
}

/// The grammar trips on some valid parameters, such as `int a = {}`.
fn is_among_parameters(node: Node) -> bool {
    let list = node.ancestors().take(4).find(|above| above.kind() == "parameter_list");
    list.is_some_and(|list| {
        list.text().ends_with(')') && list.last_line() - list.line() < FEW_LINES
    })
}

fn holds_items(node: Node) -> bool {
    matches!(
        node.kind(),
        "translation_unit"
            | "source_file"
            | "declaration_list"
            | "field_declaration_list"
            | "template_declaration"
    )
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "function_definition" | "function_item")
}

/// Braces paired by counting, which syntax errors between them cannot upset.
#[derive(Default)]
struct Braces<'a> {
    /// By the byte at which a brace starts.
    partners: HashMap<usize, Token<'a>>,
    /// The lines that a brace with no partner puts in doubt, and its own line.
    unmatched: Vec<(RangeInclusive<usize>, usize)>,
}

impl<'a> Braces<'a> {
    fn of(tokens: &[Token<'a>]) -> Self {
        let mut braces = Self::default();
        let (mut open, mut last_block) = (Vec::new(), 1);
        for token in tokens {
            if token.text == "{" {
                open.push(*token);
            } else if token.text == "}" {
                match open.pop() {
                    Some(opening) => {
                        last_block = opening.line;
                        braces.partners.extend([(opening.start, *token), (token.start, opening)]);
                    }
                    None => braces
                        .unmatched
                        .push((last_block.saturating_sub(1).max(1)..=token.line, token.line)),
                }
            }
        }
        if let (Some(first), Some(last)) = (open.first(), tokens.last()) {
            braces.unmatched.push((first.line..=last.line, first.line));
        }
        braces
    }

    /// A function's body, if the parser ended it where counting does.
    fn sound_body<'t>(&self, item: Node<'t>) -> Option<Node<'t>> {
        let body = item.child("body").filter(|_| is_function(item))?;
        (self.partners.get(&body.bytes().start)?.end() == body.bytes().end).then_some(body)
    }

    /// The item's lines, with those of every block that it reaches into or stands just before.
    fn widen(&self, item: Node, tokens: &[Token]) -> RangeInclusive<usize> {
        let (mut first, mut last) = (item.line(), item.last_line());
        let from = tokens.partition_point(|token| token.start < item.bytes().start);
        let inside = |token: &&Token| token.start < item.bytes().end || token.text == "{";
        for token in tokens[from..].iter().take_while(inside) {
            if let Some(partner) = self.partners.get(&token.start) {
                (first, last) = (first.min(partner.line), last.max(partner.line));
            }
        }
        first..=last
    }
}
