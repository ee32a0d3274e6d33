//! Source that was saved, or pasted into a page, under another language's name.

use crate::model::{File, Language};
use crate::syntax::lexer::{self, Kind};
use crate::text;

/// Whether a file that is named as C or C++ holds a Rust program.
pub fn is_rust(file: &File) -> bool {
    let has_main = |text: String| {
        let words: Vec<_> = lexer::code_tokens(&text, Language::Rust).map(|it| it.text).collect();
        words.windows(3).any(|three| three == ["fn", "main", "("])
    };
    memchr::memmem::find(&file.bytes, b"fn main").is_some() && has_main(text::decode(&file.bytes))
}

/// Whether the text has none of the plain signs of C++.
pub fn may_be_c(text: &str) -> bool {
    lexer::code_tokens(text, Language::Cpp).all(|token| match token.kind {
        Kind::Header => token.text.contains('.') && !token.text.contains("++"),
        _ => !matches!(token.text, "::" | "namespace" | "template" | "cout"),
    })
}
