//! What Microsoft's compiler and library read in a way of their own, put into standard C.

use super::cuts::Change;
use super::formats;
use super::tree::{FileId, Tree};
use crate::build::repair::Repair;
use crate::syntax::lexer::{Kind, Token};

pub fn changes(tree: &Tree, file: FileId) -> Vec<(Change, Repair)> {
    let tokens: Vec<_> = tree.tokens(file).collect();
    let numbers = tokens.iter().filter(|token| token.kind == Kind::Number);
    let start = call_wmain(&tokens, tree.code(file).text.len());
    formats::standard_sizes(&tokens)
        .into_iter()
        .chain(numbers.filter_map(standard_number))
        .chain(start)
        .chain(range_loops(&tokens))
        .collect()
}

/// `for each (int n in numbers)`.
fn range_loops(tokens: &[Token]) -> Vec<(Change, Repair)> {
    let changes = (0..tokens.len()).filter_map(|at| {
        let [start, each, open, rest @ ..] = &tokens[at..] else { return None };
        let rest = ([start.text, each.text, open.text] == ["for", "each", "("]).then_some(rest)?;
        let within = rest.iter().find(|token| token.text == "in")?;
        Some([(each.span(), String::new()), (within.span(), ":".to_owned())])
    });
    changes.flatten().map(|change| (change, Repair::ForEach)).collect()
}

fn standard_number(token: &Token) -> Option<(Change, Repair)> {
    let (number, bits) = token.text.rsplit_once(['i', 'I'])?;
    let suffix = match bits {
        "64" => "LL",
        "8" | "16" | "32" => "",
        _ => return None,
    };
    Some(((token.span(), format!("{number}{suffix}")), Repair::IntegerSuffix))
}

/// What a true `main` passes to a function that stands for it, from the words after its `(`.
pub fn arguments(words: &[&str]) -> &'static str {
    let parameters = words.split(|word| *word == ")").next().unwrap_or_default();
    match (parameters, parameters.iter().filter(|word| **word == ",").count()) {
        ([] | ["void"], _) => "",
        (_, 0) => "count",
        (_, 1) => "count, values",
        _ => "count, values, 0",
    }
}

fn call_wmain(tokens: &[Token], end: usize) -> Option<(Change, Repair)> {
    const WIDEN: &str = "static wchar_t texts[64][1024], *values[65]; int i, j; \
        for (i = 0; i < count && i < 64; values[i] = texts[i], i++) \
        for (j = 0; j < 1023 && given[i][j]; j++) texts[i][j] = (unsigned char)given[i][j]; ";
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    let place = |name| words.windows(2).position(|pair| pair == [name, "("]);
    let at = place("wmain").filter(|at| *at > 0 && place("main").is_none())?;
    let arguments = arguments(&words[at + 2..]);
    let widen = if arguments.contains("values") { WIDEN } else { "" };
    let result = if words[at - 1] == "void" { "" } else { "return " };
    let main =
        format!("\n\nint main(int count, char **given) {{ {widen}{result}wmain({arguments}); }}\n");
    Some(((end..end, main), Repair::WideMain))
}
