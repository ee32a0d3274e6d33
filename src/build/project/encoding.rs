//! Source goes to the compiler as its own bytes, so that a string is as long as it is for its author.
//! It is turned into UTF-8 only where the compiler would refuse those bytes, or misread them.

use std::collections::BTreeSet;

use encoding_rs::UTF_8;

use super::tree::{FileId, Tree};
use crate::model::path;
use crate::run::CodePage;
use crate::syntax::lexer::{Kind, Token};

/// The file without its comments, where that has more than ASCII in an encoding other than UTF-8.
fn foreign_code(tree: &Tree, file: FileId) -> Option<String> {
    let is_utf8 = tree.code(file).encoding.output_encoding() == UTF_8;
    let code = (!is_utf8).then(|| tree.tokens(file).map(|token| token.text).collect::<String>());
    code.filter(|code| !code.is_ascii())
}

/// Whether the code is UTF-8 after all, and only a comment is not.
pub fn has_stray_comment(tree: &Tree, file: FileId) -> bool {
    let is_utf8 = |code: String| str::from_utf8(&tree.code(file).encoding.encode(&code).0).is_ok();
    foreign_code(tree, file).is_some_and(is_utf8)
}

pub fn needs_utf8(tree: &Tree, file: FileId) -> bool {
    let code = tree.code(file);
    if code.encoding.output_encoding() == UTF_8 {
        return false;
    }
    // The second byte of a Chinese or Japanese character may be that of a backslash.
    let backslashes = |bytes: &[u8]| memchr::memchr_iter(b'\\', bytes).count();
    let is_plain = |(before, token): (Token, Token)| {
        let is_wide = before.kind == Kind::Word && before.end() == token.start;
        let names_file = (1..=4).contains(&path::extension(token.inside()).len());
        token.text.is_ascii()
            || (matches!(token.kind, Kind::Text | Kind::Character) && !is_wide && !names_file)
    };
    tree.is_rust(file)
        || backslashes(&code.encoding.encode(&code.text).0) != backslashes(code.text.as_bytes())
        || !tree.tokens(file).zip(tree.tokens(file).skip(1)).all(is_plain)
}

/// The bytes of a file's edited text.
pub fn for_compiler(tree: &Tree, file: FileId, text: &str, all_as_utf8: bool) -> Vec<u8> {
    let own = tree.code(file).encoding.encode(text).0;
    match all_as_utf8 || needs_utf8(tree, file) {
        false => own.into(),
        true if has_stray_comment(tree, file) => String::from_utf8_lossy(&own).as_bytes().into(),
        true => text.into(),
    }
}

/// What the strings of a program are in, where its files were compiled as their own bytes.
pub fn code_page(tree: &Tree, files: &BTreeSet<FileId>) -> CodePage {
    let own = files.iter().filter(|file| !has_stray_comment(tree, **file));
    let strings = own.filter_map(|it| Some((tree.code(*it).encoding, foreign_code(tree, *it)?)));
    // The file with the most of them has given the surest guess.
    let mut strings: Vec<_> = strings.collect();
    strings.sort_by_key(|(_, code)| code.chars().filter(|c| !c.is_ascii()).count());
    let bytes = strings.iter().flat_map(|(encoding, code)| encoding.encode(code).0.into_owned());
    let bytes: Vec<_> = bytes.collect();
    strings.last().map(|(encoding, _)| CodePage::of(encoding, &bytes)).unwrap_or_default()
}
