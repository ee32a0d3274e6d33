//! Source to fingerprints: hashes of short runs of tokens, blind to names, layout and comments.

use std::ops::RangeInclusive;

use crate::model::{File, Language, Source};
use crate::submission::Submission;
use crate::syntax::lexer::{self, Kind, Token};
use crate::syntax::{is_code, within_limits};

/// The tokens in one run.
pub const RUN: usize = 16;
/// One run in this many is kept. Its hash alone decides, so a run is kept in every file or in none,
/// and starter code comes out exactly.
const ONE_IN: u64 = 3;
/// The most that one submission keeps, about 25,000 tokens' worth.
const MAX_PRINTS: usize = 8192;
/// A fingerprint leaves these low bits clear, for an index to say whose it is.
pub const SPARE_BITS: u32 = 20;

/// Words that keep their meaning under any renaming. Sorted.
#[rustfmt::skip]
const KEYWORDS: [&str; 45] = [
    "auto", "bool", "break", "case", "catch", "char", "cin", "class", "continue", "cout", "default",
    "delete", "do", "double", "else", "enum", "false", "float", "fn", "for", "goto", "if", "impl",
    "in", "int", "let", "long", "loop", "match", "new", "printf", "println", "return", "scanf",
    "self", "sizeof", "struct", "switch", "template", "this", "true", "try", "typedef", "void",
    "while",
];
/// Tokens that can be added or dropped without changing a program.
const NOISE: [&str; 9] = ["{", "}", "std", "::", "const", "constexpr", "static", "inline", "pub"];

/// One submission's fingerprints, sorted and distinct.
#[derive(Debug, Clone, Default)]
pub struct Fingerprints(pub(super) Vec<u64>);

impl Fingerprints {
    pub fn of(submission: &Submission) -> Self {
        let mut prints: Vec<_> = runs(&sources(submission)).iter().map(|run| run.print).collect();
        prints.sort_unstable();
        prints.dedup();
        // The lowest are the same sample of any two copies.
        prints.truncate(MAX_PRINTS);
        prints.shrink_to_fit();
        Self(prints)
    }
}

/// A run of tokens that is kept, and where it is.
pub struct Run {
    pub print: u64,
    /// An index into the sources.
    pub file: usize,
    /// That of its first token, among the file's tokens.
    pub position: usize,
    pub lines: RangeInclusive<usize>,
}

/// The source files and headers, whether or not they are built.
pub fn sources(submission: &Submission) -> Vec<Source> {
    let code = submission.files.iter().filter(|file| is_code(&file.path));
    within_limits(code, |file| file.bytes.len()).map(File::source).collect()
}

/// In order of file and position.
pub fn runs(sources: &[Source]) -> Vec<Run> {
    let mut runs = Vec::new();
    for (file, source) in sources.iter().enumerate() {
        let tokens = telling_tokens(source);
        let symbols = symbols(&tokens);
        for (position, window) in symbols.windows(RUN).enumerate() {
            let hash = hash(window);
            if hash.is_multiple_of(ONE_IN) {
                let lines = tokens[position].line..=tokens[position + RUN - 1].line;
                runs.push(Run { print: hash >> SPARE_BITS << SPARE_BITS, file, position, lines });
            }
        }
    }
    runs
}

fn telling_tokens(source: &Source) -> Vec<Token<'_>> {
    let language = Language::of_path(&source.path).unwrap_or(Language::Cpp);
    let tokens = lexer::code_tokens(&source.text, language)
        .filter(|token| !token.in_directive && !NOISE.contains(&token.text));
    let mut tokens: Vec<_> = tokens.collect();
    // A long text may be split over lines.
    tokens.dedup_by(|next, kept| next.kind == Kind::Text && kept.kind == Kind::Text);
    tokens
}

#[derive(Clone, Copy)]
enum Symbol {
    Fixed(u64),
    /// A name, by how many tokens back it last stood. This survives renaming, and still tells
    /// `a = a + b` from `a = b + c`.
    Name {
        back: usize,
    },
}

fn symbols(tokens: &[Token]) -> Vec<Symbol> {
    let symbol = |(position, token): (usize, &Token)| match token.kind {
        Kind::Word if KEYWORDS.binary_search(&token.text).is_err() => {
            let mut before = tokens[position.saturating_sub(RUN)..position].iter().rev();
            let back = before.position(|earlier| earlier.text == token.text);
            Symbol::Name { back: back.map_or(0, |back| back + 1) }
        }
        // Messages and symbols are the first thing that a copier changes.
        Kind::Text | Kind::Character => Symbol::Fixed(u64::MAX),
        _ => Symbol::Fixed(token.text.bytes().map(u64::from).fold(0, mix)),
    };
    tokens.iter().enumerate().map(symbol).collect()
}

fn hash(window: &[Symbol]) -> u64 {
    let value = |(offset, symbol): (usize, &Symbol)| match *symbol {
        Symbol::Fixed(value) => value,
        Symbol::Name { back } if back <= offset => back as u64,
        Symbol::Name { .. } => 0,
    };
    window.iter().enumerate().map(value).fold(0, mix)
}

/// One multiplication a token: every token is hashed once for each run that it is in.
fn mix(state: u64, value: u64) -> u64 {
    let product = u128::from(state ^ value ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
