//! One plain sentence, and the line to mend, for the compile errors that beginners meet most.

use std::fmt;

use super::project::{FileId, Tree};
use crate::syntax::lexer::{Kind, Token};
use crate::text::{enumerated, harmless, listed, shorten};

/// In the error of gcc and clang for headers that include each other without end.
pub const ENDLESS_INCLUDE: &str = "#include nested";

/// Parts of the messages of gcc, clang and rustc which say that a name is not known,
#[rustfmt::skip]
const UNKNOWN: [&str; 9] = [
    "not declared", "not been declared", "undeclared", "does not name a type", "unknown type name",
    "incomplete type", "not a member of 'std'", "in namespace 'std'", "cannot find",
];
/// and that a statement has not ended.
#[rustfmt::skip]
const UNENDED: [&str; 7] = [
    "expected ';'", "expected ',' or ';'", "expected initializer before", "';', 'asm' or",
    "expected `;`", "`;`, `?`", "',', ';', '}' or",
];
/// C takes what follows an unended prototype for its parameters, and says this much later.
const IN_PARAMETERS: [&str; 4] =
    ["';', 'asm' or", "for parameter", "expected declaration specifiers", "expected '{' at end"];

#[derive(Debug, PartialEq)]
pub enum Slip {
    Semicolon,
    SpareSemicolon,
    UnclosedBrace,
    SpareBrace,
    UnclosedQuote,
    CurlyQuote,
    Parenthesis,
    StrayElse,
    Assignment,
    Arguments,
    HugeArray,
    /// These headers lead back to themselves.
    Circle {
        headers: Vec<String>,
        guarded: bool,
    },
    Unguarded,
    Unknown(String),
    Twice(String),
}

/// An error, or the slip behind it, at a line of a file.
pub struct At<T> {
    pub what: T,
    pub file: FileId,
    pub line: usize,
}

/// The slip behind a compiler's first error.
pub fn explain(tree: &Tree, error: &At<&str>) -> Option<At<Slip>> {
    let At { what: message, file, line } = *error;
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    let here = |what| Some(At { what, file, line });
    let name = message.split(['\'', '`']).nth(1).unwrap_or_default();
    let name = name.rsplit(' ').next().unwrap_or_default();
    let is_curly = |token: Token| token.line == line && "“”‘’".contains(token.text);
    if tree.tokens(file).any(is_curly) {
        here(Slip::CurlyQuote)
    } else if says(&["missing terminating", "unterminated double quote"]) {
        here(Slip::UnclosedQuote)
    } else if says(&[ENDLESS_INCLUDE]) {
        circle(tree, file, false)
    } else if let Some(brace) = tree.closure([file]).into_iter().find_map(|it| brace(tree, it)) {
        Some(brace)
    } else if says(&IN_PARAMETERS)
        && let Some(found) =
            tree.closure([file]).into_iter().find_map(|it| unended_prototype(tree, it))
    {
        Some(found)
    } else if says(&UNENDED) {
        let in_file =
            || unended_line(tree, error).map(|line| At { what: Slip::Semicolon, file, line });
        unended_header(tree, error).or_else(in_file)
    } else if says(&["expected unqualified-id", "expected identifier or '('"]) {
        let code = code_of(tree, file);
        let is_spare = |three: &&[Token]| texts(three).eq([")", ";", "{"]) && three[2].line == line;
        Some(At { what: Slip::SpareSemicolon, file, line: code.windows(3).find(is_spare)?[1].line })
    } else if says(&UNKNOWN) {
        let defines = |other: &FileId| *other != file && defines_type(tree, *other, message);
        let circle = tree.closure([file]).iter().any(defines).then(|| circle(tree, file, true));
        circle
            .flatten()
            .or_else(|| here(Slip::Unknown(name.into())).filter(|_| !says(&["incomplete"])))
    } else if says(&["redefinition", "redeclaration", "conflicting", "defined multiple times"]) {
        let is_guard = |token: Token| token.in_directive && listed("ifndef once if", token.text);
        let is_bare = tree[file].language.is_none() && !tree.tokens(file).any(is_guard);
        here(if is_bare && says(&["redefinition"]) {
            Slip::Unguarded
        } else {
            Slip::Twice(name.into())
        })
    } else {
        let by_phrase: [(&[&str], _); 5] = [
            (&["expected ')'"], Slip::Parenthesis),
            (&["without a previous 'if'"], Slip::StrayElse),
            (&["lvalue required as left operand", "is not assignable"], Slip::Assignment),
            (&["too few arguments", "too many arguments"], Slip::Arguments),
            (&["array is too large", "' is too large", "exceeds maximum object"], Slip::HugeArray),
        ];
        here(by_phrase.into_iter().find(|(phrases, _)| says(phrases))?.1)
    }
}

fn code_of(tree: &Tree, file: FileId) -> Vec<Token<'_>> {
    tree.tokens(file).filter(|token| !token.in_directive).collect()
}

fn texts<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().map(|token| token.text)
}

/// Outside all braces, a list of parameters that ends its line, with neither `;` nor a body after it.
fn unended_prototype(tree: &Tree, file: FileId) -> Option<At<Slip>> {
    let code = code_of(tree, file);
    let (mut depth, mut open) = (0, 0);
    let (_, close) = code.iter().enumerate().find(|(at, token)| {
        match token.text {
            "(" | "{" => (open, depth) = (if depth == 0 { *at } else { open }, depth + 1),
            ")" | "}" => depth -= 1,
            _ => {}
        }
        let is_last =
            code.get(at + 1).is_none_or(|next| next.opens_line && next.kind == Kind::Word);
        // Macros, and the definitions of old C, list bare names.
        let has_types = |list: &[Token]| {
            list.split(|it| it.text == ",").all(|one| one.len() != 1 || one[0].text == "void")
        };
        token.text == ")" && depth == 0 && is_last && code.get(open + 1..*at).is_some_and(has_types)
    })?;
    Some(At { what: Slip::Semicolon, file, line: close.line })
}

/// An error at the first word of a file may come from the end of a header that it includes.
fn unended_header(tree: &Tree, error: &At<&str>) -> Option<At<Slip>> {
    code_of(tree, error.file).first().filter(|first| {
        first.line == error.line && error.what.contains(&format!("before '{}'", first.text))
    })?;
    let file = tree.code(error.file).includes().filter_map(|(_, target)| target.file()).last()?;
    let last = code_of(tree, file).pop().filter(|last| last.text != ";")?;
    Some(At { what: Slip::Semicolon, file, line: last.line })
}

/// A compiler often notices a missing semicolon only at the word after it, on a later line.
fn unended_line(tree: &Tree, error: &At<&str>) -> Option<usize> {
    let code = || tree.tokens(error.file).filter(|token| !token.in_directive);
    let ends_open = |token: &Token| !matches!(token.text, ";" | "{" | ",");
    let last = code().take_while(|token| token.line <= error.line).last()?;
    let before = code().take_while(|token| token.line < error.line).last();
    let first = code().find(|token| token.line >= error.line)?;
    let next = code().find(|token| token.line > error.line);
    let is_named = |token: &Token| error.what.contains(&format!("before '{}'", token.text));
    let is_here = ends_open(&last) && (next.as_ref().is_some_and(is_named) || !is_named(&first));
    if is_here {
        Some(last.line)
    } else {
        before.filter(|before| ends_open(before) && is_named(&first)).map(|before| before.line)
    }
}

/// Where a file has more braces of one kind, the indentation tells which has no partner.
fn brace(tree: &Tree, file: FileId) -> Option<At<Slip>> {
    // Each branch of an `#if` may open a block of its own.
    if tree.tokens(file).any(|token| token.in_directive && token.text == "else") {
        return None;
    }
    let width = |line: &str| {
        let margin = line.chars().take_while(|c| c.is_whitespace());
        margin.map(|c| if c == '\t' { 4 } else { 1 }).sum::<usize>()
    };
    let margins: Vec<_> = tree.code(file).text.lines().map(width).collect();
    let margin = |line: usize| margins.get(line - 1);
    let (mut open, mut spare) = (Vec::new(), None);
    let (mut closed_too_far_left, mut closed_too_far_right) = (None, None);
    for token in tree.tokens(file).filter(|token| !token.in_directive) {
        match token.text {
            "{" => open.push(token.line),
            "}" => match open.pop() {
                None => spare = spare.or(Some(token.line)),
                Some(_) if !token.opens_line => {}
                Some(opened) if margin(token.line) < margin(opened) => {
                    closed_too_far_left = closed_too_far_left.or(Some(opened));
                }
                Some(opened) if margin(token.line) > margin(opened) => {
                    closed_too_far_right = closed_too_far_right.or(Some(token.line));
                }
                Some(_) => {}
            },
            _ => {}
        }
    }
    let (what, line) = match (spare, open.last()) {
        (Some(line), _) => (Slip::SpareBrace, closed_too_far_right.unwrap_or(line).min(line)),
        (None, opened) => {
            (Slip::UnclosedBrace, opened.map(|it| closed_too_far_left.unwrap_or(*it))?)
        }
    };
    Some(At { what, file, line })
}

/// Whether a file defines a class that the message names.
fn defines_type(tree: &Tree, file: FileId, message: &str) -> bool {
    let words: Vec<_> = tree.tokens(file).map(|token| token.text).collect();
    let is_named = |name: &str| message.contains(&format!("{name}'"));
    words.windows(3).any(|three| match three {
        ["class" | "struct" | "enum", name, "{" | ":"] | ["}", name, ";"] => is_named(name),
        _ => false,
    })
}

/// The first of the headers that include one another along with this one, at its `#include` of the next.
fn circle(tree: &Tree, file: FileId, guarded: bool) -> Option<At<Slip>> {
    let mut members = tree.closure([file]);
    members.retain(|other| tree.closure([*other]).contains(&file));
    let file = if guarded { file } else { *members.first()? };
    let code = tree.code(file);
    let (include, _) = code
        .includes()
        .find(|(_, target)| target.file().is_some_and(|it| members.contains(&it)))?;
    let line = 1 + code.text.get(..include.span.start)?.matches('\n').count();
    let headers = members.iter().take(6).map(|member| tree[*member].path.clone()).collect();
    Some(At { what: Slip::Circle { headers, guarded }, file, line })
}

impl fmt::Display for Slip {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::Semicolon => "a semicolon is missing at the end of the line",
            Self::SpareSemicolon => "this semicolon cuts the function off from its body; remove it",
            Self::UnclosedBrace => "the `{` that opens here has no `}` to close it",
            Self::SpareBrace => {
                "this `}` has no `{` to close; a `{` is missing above it, or the `}` is one too many"
            }
            Self::UnclosedQuote => "a quotation mark opens here, and is never closed",
            Self::CurlyQuote => {
                "these are the curly quotation marks of a word processor; type them again as plain ones"
            }
            Self::Parenthesis => "a `)` is missing, or a comma or an operator before it",
            Self::StrayElse => {
                "this `else` follows no `if`; look for a semicolon after the condition, or for missing braces"
            }
            Self::Assignment => {
                "what stands left of `=` cannot be given a value; to compare, write `==`"
            }
            Self::Arguments => "this call does not give the function as many arguments as it takes",
            Self::HugeArray => {
                "this array is too large for a program to hold; make it smaller, or allocate what the input needs"
            }
            Self::Unguarded => {
                "this header is read twice, so what it defines is defined twice; begin it with `#pragma once`"
            }
            Self::Circle { headers, guarded } => &match (&headers[..], guarded) {
                ([header], _) => format!("{header} includes itself; remove that `#include`"),
                (_, false) => format!(
                    "{} include each other without end; begin each with `#pragma once`",
                    enumerated(headers)
                ),
                (_, true) => format!(
                    "{} include each other, so one is read before the type that it needs; in place of this `#include`, declare the type, as in `struct Name;`",
                    enumerated(headers)
                ),
            },
            Self::Unknown(name) if listed("cout cin cerr endl string vector", name) => &format!(
                "`{name}` is not known here; it needs its header, and `std::` before it or `using namespace std;`"
            ),
            Self::Unknown(name) => &format!(
                "`{name}` is not known here; check its spelling, and that it is declared above, in this block or one around it"
            ),
            Self::Twice(name) => {
                &format!("`{name}` is declared twice, or its two declarations differ")
            }
        };
        out.write_str(&harmless(&shorten(sentence, 400)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::project::Origin;
    use crate::model::{File, Language};

    /// The slip behind an error in the first file, with its file and line.
    fn slip(files: &[(&str, &str)], line: usize, what: &str) -> Option<(Slip, String, usize)> {
        let file = |(path, text): &(&str, &str)| {
            (File { path: path.to_string(), bytes: text.as_bytes().into() }, Origin::Student)
        };
        let tree =
            Tree::new(files.iter().map(file).collect(), |it| Language::of_path(&it.path), true);
        let found = explain(&tree, &At { what, file: tree.find(files[0].0)?, line })?;
        Some((found.what, tree[found.file].path.clone(), found.line))
    }

    fn in_main(text: &str, line: usize, message: &str) -> Option<(Slip, usize)> {
        slip(&[("main.c", text)], line, message).map(|(slip, _, line)| (slip, line))
    }

    #[test]
    fn a_missing_semicolon_is_put_on_the_line_that_lacks_it() {
        let text =
            "int main() {\n  int a = 1\n\n  // b\n  f(a)\n  f(a);\n  for (a = 0 a < 1;) {}\n}";
        assert_eq!(in_main(text, 5, "expected ',' or ';' before 'f'"), Some((Slip::Semicolon, 5)));
        let late = text.replace("f(a)\n", "f(a);\n");
        assert_eq!(in_main(&late, 5, "expected ',' or ';' before 'f'"), Some((Slip::Semicolon, 2)));
        assert_eq!(
            in_main(&late, 2, "expected ';' at end of declaration"),
            Some((Slip::Semicolon, 2))
        );
        let inner = "int main() {\n  for (a = 0 a < 1;) {\n  }\n}";
        assert_eq!(in_main(inner, 2, "expected ';' before 'a'"), None);
    }

    #[test]
    fn a_semicolon_is_missed_or_spare_outside_functions_too() {
        let parameters = "expected '=', ',', ';', 'asm' or '__attribute__' before '{' token";
        let prototype = "f(a)\nint a; {}\nvoid g(int a)\nint main() {}";
        assert_eq!(in_main(prototype, 4, parameters), Some((Slip::Semicolon, 3)));
        for (header, message) in [
            ("\nint f(void)", parameters),
            ("struct A {\n}", "expected ';', identifier or '(' before 'int'"),
        ] {
            let files = [("main.c", "#include \"a.h\"\nint main() {}"), ("a.h", header)];
            assert_eq!(slip(&files, 2, message), Some((Slip::Semicolon, "a.h".into(), 2)));
        }
        let cut_off = in_main("int f();\n{\n}", 2, "expected unqualified-id before '{' token");
        assert_eq!(cut_off, Some((Slip::SpareSemicolon, 1)));
    }

    #[test]
    fn the_indentation_shows_which_brace_has_no_partner() {
        let unclosed = "void f() {\n  if (1) {\n    g();\n}\nint main() {\n}\n";
        assert_eq!(
            in_main(unclosed, 6, "expected '}' at end of input"),
            Some((Slip::UnclosedBrace, 2))
        );
        let spare = "void f() {\n  if (1)\n    g();\n  }\n  g();\n}\n";
        assert_eq!(in_main(spare, 6, "expected identifier"), Some((Slip::SpareBrace, 4)));
        let files = [("main.c", "#include \"a.h\"\nint main() {}"), ("a.h", "\nstruct A {\n")];
        assert_eq!(slip(&files, 2, "expected '}'"), Some((Slip::UnclosedBrace, "a.h".into(), 2)));
    }

    #[test]
    fn an_unknown_type_is_put_down_to_headers_only_where_they_form_a_circle() {
        let (a, b) = ("#pragma once\n#include \"b.h\"\nB b;", "#include \"a.h\"\nclass B {};");
        let circle = Slip::Circle { headers: vec!["a.h".into(), "b.h".into()], guarded: true };
        let explained = |b| slip(&[("a.h", a), ("b.h", b)], 3, "'B' does not name a type");
        assert_eq!(explained(b), Some((circle, "a.h".into(), 2)));
        assert_eq!(explained("class C {};"), Some((Slip::Unknown("B".into()), "a.h".into(), 3)));
    }
}
