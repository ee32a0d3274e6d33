//! Source text to tokens. It accepts any text, so it also serves where no syntax tree can be had.

use std::ops::Range;

use crate::model::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// A string literal.
    Text,
    Character,
    /// What an `#include` names, with its delimiters.
    Header,
    Symbol,
    Comment,
    /// A space that compilers refuse, as text pasted from a web page has.
    OddSpace,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The byte at which it starts.
    pub start: usize,
    /// From 1.
    pub line: usize,
    /// Only spaces and comments come before it on its line. A backslash joins two lines.
    pub opens_line: bool,
    /// Part of a preprocessor line.
    pub in_directive: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// A string or a header without its delimiters.
    pub fn inside(&self) -> &str {
        self.text.trim_start_matches(['"', '<']).trim_end_matches(['"', '>'])
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Comment | Kind::OddSpace)
    }

    pub fn last_line(&self) -> usize {
        self.line + self.text.matches('\n').count()
    }
}

/// Longer ones first.
const OPERATORS: [&str; 27] = [
    "<=>", "<<=", ">>=", "...", "..=", "::", "->", "=>", "++", "--", "<<", ">>", "<=", ">=", "==",
    "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

/// Every token, comments included.
pub fn tokens(text: &str, language: Language) -> impl Iterator<Item = Token<'_>> {
    let (mut start, mut line, mut opens_line) = (0, 1, true);
    let (mut in_directive, mut names_header) = (false, false);
    std::iter::from_fn(move || {
        loop {
            let rest = &text[start..];
            let first = rest.chars().next()?;
            if rest.starts_with("\\\n") {
                (start, line) = (start + 2, line + 1);
            } else if first == '\n' {
                (start, line, opens_line) = (start + 1, line + 1, true);
                (in_directive, names_header) = (false, false);
            } else if first.is_ascii_whitespace() || matches!(first, '\x0b' | '\x1a') {
                start += first.len_utf8();
            } else {
                let (kind, length) = match first {
                    '<' | '"' if names_header => (Kind::Header, header(rest)),
                    _ => token_at(rest, first, language),
                };
                in_directive |= opens_line && first == '#' && language != Language::Rust;
                let text = &rest[..length];
                let token = Token { kind, text, start, line, opens_line, in_directive };
                (start, line) = (token.end(), token.last_line());
                if token.is_code() {
                    (opens_line, names_header) =
                        (false, in_directive && matches!(text, "include" | "import"));
                }
                return Some(token);
            }
        }
    })
}

/// Every token but comments and odd spaces.
pub fn code_tokens(text: &str, language: Language) -> impl Iterator<Item = Token<'_>> {
    tokens(text, language).filter(Token::is_code)
}

/// Each preprocessor line by itself, and the code between them.
pub fn stretches<'a, 'b>(tokens: &'b [Token<'a>]) -> impl Iterator<Item = &'b [Token<'a>]> {
    tokens.chunk_by(|a, b| a.in_directive == b.in_directive && !(b.in_directive && b.opens_line))
}

/// A backslash in it escapes nothing.
fn header(rest: &str) -> usize {
    match rest[1..].find(['>', '"', '\n']).map(|at| at + 1) {
        Some(at) => at + usize::from(!rest[at..].starts_with('\n')),
        None => rest.len(),
    }
}

fn token_at(rest: &str, first: char, language: Language) -> (Kind, usize) {
    let rust = language == Language::Rust;
    match first {
        '/' if rest.starts_with("//") => (Kind::Comment, line_comment(rest, rust)),
        '/' if rest.starts_with("/*") => (Kind::Comment, block_comment(rest, rust)),
        '"' => (Kind::Text, quoted(rest, b'"', rust)),
        '\'' if rust && is_lifetime(rest) => (Kind::Symbol, 1),
        '\'' => (Kind::Character, quoted(rest, b'\'', false)),
        '0'..='9' => (Kind::Number, number(rest, rust)),
        _ if first.is_whitespace() || matches!(first, '\u{200b}' | '\u{feff}') => {
            (Kind::OddSpace, first.len_utf8())
        }
        _ if is_word_character(first) => word_or_literal(rest, language),
        _ => {
            let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
            (Kind::Symbol, operator.map_or(first.len_utf8(), |operator| operator.len()))
        }
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word(text: &str) -> usize {
    text.find(|c| !is_word_character(c)).unwrap_or(text.len())
}

/// A word, or a literal with a prefix, such as `R"(...)"` and `r#"..."#`.
fn word_or_literal(rest: &str, language: Language) -> (Kind, usize) {
    let (prefix, after) = rest.split_at(word(rest));
    let raw = match (language, prefix) {
        (Language::Cpp, "R" | "LR" | "uR" | "UR" | "u8R") => {
            after.strip_prefix('"').and_then(|body| {
                let open = body.bytes().take(17).position(|byte| byte == b'(')?;
                Some((open + 2, format!("){}\"", &body[..open])))
            })
        }
        (Language::Rust, "r" | "br" | "cr") => {
            let hashes = after.bytes().take_while(|byte| *byte == b'#').count();
            after[hashes..]
                .starts_with('"')
                .then(|| (hashes + 1, format!("\"{}", &after[..hashes])))
        }
        _ => None,
    };
    match raw {
        Some((body, close)) => {
            let end = after[body..].find(&close).map_or(after.len(), |at| body + at + close.len());
            (Kind::Text, prefix.len() + end)
        }
        None if language == Language::Rust && prefix == "r" && after.starts_with('#') => {
            (Kind::Word, 2 + word(&after[1..]))
        }
        None => (Kind::Word, prefix.len()),
    }
}

fn line_comment(rest: &str, rust: bool) -> usize {
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    ends.find(|at| rust || !rest[..*at].ends_with('\\')).unwrap_or(rest.len())
}

fn block_comment(rest: &str, nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match rest.as_bytes().get(at..at + 2) {
            Some(b"*/") => (at, depth) = (at + 2, depth - 1),
            Some(b"/*") if nests => (at, depth) = (at + 2, depth + 1),
            Some(_) => at += 1,
            None => return rest.len(),
        }
    }
    at
}

/// A literal that is never closed ends with its line, unless it may span lines.
fn quoted(rest: &str, quote: u8, spans_lines: bool) -> usize {
    let mut at = 1;
    while let Some(&byte) = rest.as_bytes().get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' if !spans_lines => return at,
            _ if byte == quote => return at + 1,
            _ => at += 1,
        }
    }
    rest.len()
}

fn is_lifetime(rest: &str) -> bool {
    let mut after = rest.chars().skip(1);
    after.next().is_some_and(is_word_character) && after.next() != Some('\'')
}

fn number(rest: &str, rust: bool) -> usize {
    let mut end = word(rest);
    while let Some(&[joint, next]) = rest.as_bytes().get(end..end + 2) {
        if !(next.is_ascii_digit() && (joint == b'.' || (joint == b'\'' && !rust))) {
            break;
        }
        end += 1 + word(&rest[end + 1..]);
    }
    end
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(text: &str, language: Language) -> Vec<&str> {
        tokens(text, language).map(|token| token.text).collect()
    }

    #[test]
    fn literals_and_comments_are_single_tokens() {
        assert_eq!(
            texts("R\"x(a)\" b)x\" '\\'' 1'000 // c \\\n d\n/* /* */ e", Language::Cpp),
            ["R\"x(a)\" b)x\"", "'\\''", "1'000", "// c \\\n d", "/* /* */", "e"]
        );
        assert_eq!(
            texts("r#\"a\"b\"# r#move 'a' &'b /* /* */ */ 0..=1.5", Language::Rust),
            ["r#\"a\"b\"#", "r#move", "'a'", "&", "'", "b", "/* /* */ */", "0", "..=", "1.5"]
        );
    }

    #[test]
    fn a_header_is_one_token_of_its_directive() {
        let text = "\u{a0}#include <a//b.h>\n#include \"c\\\"\nx < y";
        let found = code_tokens(text, Language::C).filter(|token| token.in_directive);
        let found: Vec<_> = found.map(|token| token.text).collect();
        assert_eq!(found, ["#", "include", "<a//b.h>", "#", "include", "\"c\\\""]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::testing::seeded() })]

        #[test]
        fn any_text_is_split_with_true_line_numbers(text in "[\"'\\\\/*#rR()é1. \n]{0,40}") {
            for language in [Language::Cpp, Language::Rust] {
                for token in tokens(&text, language) {
                    prop_assert_eq!(token.line, 1 + text[..token.start].matches('\n').count());
                }
            }
        }
    }
}
