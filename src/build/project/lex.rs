//! Splits source into tokens: enough to tell code from comments and strings, on any input.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name, keyword or number.
    Word,
    /// A string, a character, or the header in an `#include`, with its delimiters.
    Quoted,
    /// Any other single character.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// Part of a preprocessor line.
    pub in_directive: bool,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// A quoted token without its delimiters.
    pub fn inside(&self) -> &str {
        self.text.trim_start_matches(['"', '<']).trim_end_matches(['"', '>'])
    }
}

pub struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
    rust: bool,
    last: Option<Token<'a>>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, rust: bool) -> Self {
        Self { text, rest: text, rust, last: None }
    }

    /// Passes white space and comments, and says whether a line ended among them.
    fn skip_blanks(&mut self) -> bool {
        let mut new_line = self.last.is_none();
        loop {
            let length = match self.rest.as_bytes() {
                [b'\n', ..] => {
                    new_line = true;
                    1
                }
                [b' ' | b'\t' | b'\x0b' | b'\x0c', ..] => 1,
                [b'\\', b'\n', ..] => 2,
                [b'/', b'/', ..] => self.line_comment(),
                [b'/', b'*', ..] => self.block_comment(),
                _ => return new_line,
            };
            self.rest = &self.rest[length..];
        }
    }

    fn line_comment(&self) -> usize {
        let mut ends = self.rest.match_indices('\n').map(|(at, _)| at);
        ends.find(|at| self.rust || !self.rest[..*at].ends_with('\\')).unwrap_or(self.rest.len())
    }

    fn block_comment(&self) -> usize {
        let (mut at, mut depth) = (2, 1_usize);
        while let Some(pair) = self.rest.as_bytes().get(at..at + 2) {
            match pair {
                b"*/" if depth == 1 => return at + 2,
                b"*/" => (at, depth) = (at + 2, depth - 1),
                b"/*" if self.rust => (at, depth) = (at + 2, depth + 1),
                _ => at += 1,
            }
        }
        self.rest.len()
    }

    /// Up to `close`. Outside Rust's strings, the end of the line closes it too.
    fn quoted(&self, close: char, escapes: bool) -> usize {
        let mut characters = self.rest.char_indices().skip(1);
        while let Some((at, character)) = characters.next() {
            match character {
                '\\' if escapes => drop(characters.next()),
                '\n' if !self.rust => return at,
                _ if character == close => return at + 1,
                _ => {}
            }
        }
        self.rest.len()
    }

    /// The length of the raw string whose prefix is this word, if it is one.
    fn raw_string(&self, word: &str) -> Option<usize> {
        let after = &self.rest[word.len()..];
        let (opening, close) = if self.rust && matches!(word, "r" | "br" | "cr") {
            let hashes = &after[..after.len() - after.trim_start_matches('#').len()];
            after[hashes.len()..]
                .starts_with('"')
                .then(|| (hashes.len() + 1, format!("\"{hashes}")))?
        } else if !self.rust && matches!(word, "R" | "LR" | "uR" | "UR" | "u8R") {
            let length = after.strip_prefix('"')?.bytes().take(17).position(|byte| byte == b'(')?;
            (length + 2, format!("){}\"", &after[1..=length]))
        } else {
            return None;
        };
        let body = after[opening..].find(&close);
        Some(body.map_or(self.rest.len(), |body| word.len() + opening + body + close.len()))
    }

    fn word(&self) -> (Kind, usize) {
        let number = self.rest.starts_with(|c: char| c.is_ascii_digit());
        let goes_on = |c: char| is_word(c) || (c == '\'' && number && !self.rust);
        let word = &self.rest[..self.rest.find(|c| !goes_on(c)).unwrap_or(self.rest.len())];
        self.raw_string(word).map_or((Kind::Word, word.len()), |length| (Kind::Quoted, length))
    }

    fn is_lifetime(&self) -> bool {
        self.rust && !self.rest.starts_with("'\\") && self.rest.chars().nth(2) != Some('\'')
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let starts_line = self.skip_blanks();
        let first = self.rest.chars().next()?;
        let before = self.last.filter(|last| last.in_directive && !starts_line);
        let names_header = before.is_some_and(|last| last.text == "include");
        let (kind, length) = match first {
            '<' if names_header => (Kind::Quoted, self.quoted('>', false)),
            '"' => (Kind::Quoted, self.quoted('"', !names_header)),
            '\'' if !self.is_lifetime() => (Kind::Quoted, self.quoted('\'', true)),
            _ if is_word(first) => self.word(),
            _ => (Kind::Mark, first.len_utf8()),
        };
        let start = self.text.len() - self.rest.len();
        let (text, rest) = self.rest.split_at(length);
        let in_directive = before.is_some() || (starts_line && first == '#' && !self.rust);
        self.rest = rest;
        self.last = Some(Token { kind, text, start, in_directive, starts_line });
        self.last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, rust: bool) -> Vec<&str> {
        Tokens::new(text, rust).filter(|t| t.kind == Kind::Word).map(|t| t.text).collect()
    }

    #[test]
    fn comments_and_strings_hold_no_words() {
        let cpp = "a /* b */ \"c\\\"d\" '\"' e // f \\\n g\n R\"x(h)\" i)x\" 1'000 j";
        assert_eq!(words(cpp, false), ["a", "e", "1'000", "j"]);
        let rust = "/* /* a */ b */ &'c d '\"' r#\"e\"f\"# \"g\nh\" i";
        assert_eq!(words(rust, true), ["c", "d", "i"]);
    }

    #[test]
    fn any_text_is_split_to_its_end() {
        let pieces =
            ["\"", "'", "\\", "\n", "/", "*", "R", "r", "#", "(", "é", "<", "include", " "];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..12).filter_map(|_| random.choice(pieces)).collect();
            for token in Tokens::new(&text, random.bool()) {
                assert!(!token.text.is_empty() && &text[token.span()] == token.text, "{text:?}");
            }
        }
    }
}
