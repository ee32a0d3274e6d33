//! What Microsoft's compiler and library read in a way of their own, put into standard C.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::cuts::Change;
use super::tree::{FileId, Tree};
use crate::build::repair::Repair;
use crate::syntax::lexer::{Kind, Token};

/// A field of `printf` or `scanf`: its flags and width, its size, and its letter.
static FIELD: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"%([-+ #0-9.*]*)(I64|I32|I|[hlw]?)([%a-zA-Z\[])").ok());

pub fn changes(tree: &Tree, file: FileId) -> Vec<(Change, Repair)> {
    let tokens: Vec<_> = tree.tokens(file).collect();
    let is_wide = |at: &usize| *at > 0 && tokens[at - 1].text == "L";
    let texts = || (0..tokens.len()).filter(|at| tokens[*at].kind == Kind::Text);
    // In a wide format, `%s` is wide for Microsoft and narrow in the standard. A program that has wide
    // text, and never asks for it in the standard's way, means Microsoft's.
    let is_standard =
        |at: usize| ["%ls", "%lc", "%S"].iter().any(|it| tokens[at].text.contains(it));
    let widens = tokens.iter().any(|token| matches!(token.text, "wchar_t" | "WCHAR" | "wstring"))
        && !texts().filter(is_wide).any(is_standard);
    let formats = texts().filter_map(|at| {
        // Text for a wide stream is no format.
        let is_format = is_wide(&at) && matches!(tokens[at.saturating_sub(2)].text, "(" | ",");
        standard_format(tokens[at], widens && is_format)
    });
    let numbers = tokens.iter().filter(|token| token.kind == Kind::Number);
    let start = call_wmain(&tokens, tree.code(file).text.len());
    formats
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

fn standard_format(token: Token, widens: bool) -> Option<(Change, Repair)> {
    if !widens && !token.text.contains('I') {
        return None;
    }
    let standard = FIELD.as_ref()?.replace_all(token.text, |field: &Captures| {
        let is_integer = "diouxX".contains(&field[3]);
        let size = match (&field[2], &field[3]) {
            ("I64", _) if is_integer => "ll",
            ("I32", _) if is_integer => "",
            ("I", _) if is_integer => "z",
            ("" | "w", "s" | "c" | "[") if widens => "l",
            (size, _) => size,
        };
        format!("%{}{size}{}", &field[1], &field[3])
    });
    let has_prefix = standard.matches('I').count() < token.text.matches('I').count();
    let repair = if has_prefix { Repair::SizePrefix } else { Repair::WideFormat };
    (standard != token.text).then(|| ((token.span(), standard.into()), repair))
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
