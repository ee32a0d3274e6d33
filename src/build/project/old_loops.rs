//! Before the standard, a variable that a `for` declared in C++ lived on after the loop.

use super::cuts::Change;
use super::tree::{FileId, Tree};
use crate::syntax::lexer::Token;

pub fn declares(tree: &Tree, file: FileId, name: &str) -> bool {
    let words: Vec<_> = tree.tokens(file).map(|token| token.text).collect();
    words.windows(4).any(|four| four == ["for", "(", "int", name])
}

/// Declares each such variable before its loop, once in a block.
pub fn changes(tree: &Tree, file: FileId) -> Vec<Change> {
    let tokens: Vec<Token> = tree.tokens(file).filter(|token| !token.in_directive).collect();
    let (mut blocks, mut changes) = (Vec::<Vec<&str>>::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => blocks.push(Vec::new()),
            "}" => drop(blocks.pop()),
            ";" => {}
            _ => continue,
        }
        let [start, open, kind, name, rest @ ..] = &tokens[at + 1..] else { break };
        let is_alone = || rest.iter().take_while(|it| it.text != ";").all(|it| it.text != ",");
        if [start.text, open.text, kind.text] == ["for", "(", "int"]
            && is_alone()
            && let Some(declared) = blocks.last_mut()
        {
            if !declared.contains(&name.text) {
                declared.push(name.text);
                changes.push((start.span(), format!("int {}; for", name.text)));
            }
            changes.push((kind.span(), String::new()));
        }
    }
    changes
}
