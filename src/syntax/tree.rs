//! A syntax tree as a flat list, so that a parent is one step away and no walk needs recursion.

use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::model::Language;

pub fn grammar(language: Language) -> tree_sitter::Language {
    match language {
        Language::C => tree_sitter_c::LANGUAGE.into(),
        Language::Cpp => tree_sitter_cpp::LANGUAGE.into(),
        Language::Rust => tree_sitter_rust::LANGUAGE.into(),
    }
}

/// Gives up on text that takes many times the usual work. Work is counted in the parser's steps,
/// not in time, so that a busy machine gives the same verdict.
pub fn parse(language: Language, text: &str) -> Option<tree_sitter::Tree> {
    let mut parser = Parser::new();
    parser.set_language(&grammar(language)).ok()?;
    let mut rounds = 0..200 + text.len() / 4;
    let mut go_on = |_: &ParseState| {
        rounds.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
    };
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(
        &mut read,
        None,
        Some(ParseOptions::new().progress_callback(&mut go_on)),
    )
}

pub struct Tree {
    text: String,
    /// Each node comes before its descendants.
    entries: Vec<Entry>,
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    parent: Option<u32>,
    /// The index after its last descendant.
    end: u32,
    bytes: Range<u32>,
    line: u32,
    last_line: u32,
    named: bool,
    broken: bool,
}

impl Tree {
    pub fn parse(language: Language, text: String) -> Option<Self> {
        u32::try_from(text.len()).ok()?;
        let parsed = parse(language, &text)?;
        let mut cursor = parsed.walk();
        let mut entries = Vec::with_capacity(parsed.root_node().descendant_count());
        let mut open: Vec<u32> = Vec::new();
        loop {
            let node = cursor.node();
            let parent = open.last().copied();
            open.push(entries.len() as u32);
            entries.push(Entry {
                kind: node.kind(),
                field: cursor.field_name().unwrap_or(""),
                parent,
                end: 0,
                bytes: node.start_byte() as u32..node.end_byte() as u32,
                line: node.start_position().row as u32 + 1,
                last_line: node.end_position().row as u32 + 1,
                named: node.is_named(),
                broken: node.is_error() || node.is_missing(),
            });
            if cursor.goto_first_child() {
                continue;
            }
            loop {
                entries[open.pop()? as usize].end = entries.len() as u32;
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return Some(Self { text, entries });
                }
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Every node, each before its descendants.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| Node { tree: self, index })
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    /// Its place in `Tree::nodes`.
    pub index: usize,
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    /// What it is to its parent, such as `body`, or nothing.
    pub fn field(self) -> &'static str {
        self.entry().field
    }

    /// Keywords and punctuation are not named.
    pub fn is_named(self) -> bool {
        self.entry().named
    }

    /// It stands for text that does not parse, or for a token that is missing.
    pub fn is_broken(self) -> bool {
        self.entry().broken
    }

    pub fn bytes(self) -> Range<usize> {
        self.entry().bytes.start as usize..self.entry().bytes.end as usize
    }

    pub fn text(self) -> &'a str {
        self.tree.text.get(self.bytes()).unwrap_or("")
    }

    pub fn line(self) -> usize {
        self.entry().line as usize
    }

    pub fn last_line(self) -> usize {
        self.entry().last_line as usize
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| Self { index: index as usize, ..self })
    }

    pub fn parent_kind(self) -> &'static str {
        self.parent().map_or("", Self::kind)
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn next_sibling(self) -> Option<Self> {
        let next = self.entry().end;
        (next < self.parent()?.entry().end).then_some(Self { index: next as usize, ..self })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.subtree().nth(1), |child| child.next_sibling())
    }

    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named() && !child.kind().ends_with("comment"))
    }

    pub fn child(self, field: &str) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    pub fn has_child(self, text: &str) -> bool {
        self.children().any(|child| child.text() == text)
    }

    /// Itself, then its descendants.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end as usize).map(move |index| Self { index, ..self })
    }

    /// The node before it in `Tree::nodes`: its parent, or the last token before it.
    pub fn previous(self) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(1)?, ..self })
    }
}
