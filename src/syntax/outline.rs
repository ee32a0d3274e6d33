//! What one file says about the program's shape: whether it has `main`, and what it brings in.

use std::ops::Range;

use super::conditions::{Conditions, Holds};
use super::lexer::{self, Kind, Token};
use crate::model::Language;

/// Whether a file defines `main`, from the least sure to the most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Main {
    #[default]
    Absent,
    /// Under an `#if`, or inside braces.
    Doubtful,
    Present,
}

/// An `#include`, or a Rust `mod`.
#[derive(Debug, Clone)]
pub struct Include {
    /// For a module, the path without `.rs`.
    pub name: String,
    pub angled: bool,
    /// The name with its delimiters.
    pub span: Range<usize>,
    /// Nothing that could change a header's meaning comes before it in this file.
    pub leading: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Outline {
    pub main: Main,
    pub includes: Vec<Include>,
    /// The file holds more than leading includes.
    pub has_body: bool,
    pub tokens: usize,
}

impl Outline {
    /// No macro is known here, so every `#if` may hold, apart from `#if 0` and an include guard.
    pub fn of_c(text: &str) -> Self {
        let (mut outline, mut conditions) = (Self::default(), Conditions::default());
        let mut finder = MainFinder::default();
        let tokens: Vec<_> = lexer::code_tokens(text, Language::Cpp).collect();
        let mut stretches = lexer::stretches(&tokens).peekable();
        while let Some(stretch) = stretches.next() {
            let reached = conditions.reached();
            match (&directive(stretch)[..], stretch) {
                ([], _) if reached == Holds::Never || stretch[0].in_directive => {}
                ([], code) => {
                    outline.has_body = true;
                    outline.tokens += code.len();
                    let most =
                        if reached == Holds::Always { Main::Present } else { Main::Doubtful };
                    for token in code {
                        outline.main = outline.main.max(finder.see(*token).min(most));
                    }
                }
                (["include" | "import", ..], [_, _, header, ..]) if header.kind == Kind::Header => {
                    outline.includes.extend((reached != Holds::Never).then(|| Include {
                        name: header.inside().to_owned(),
                        angled: header.text.starts_with('<'),
                        span: header.span(),
                        leading: !outline.has_body,
                    }));
                }
                (["ifndef", name], _)
                    if stretches.next_if(|next| directive(next) == ["define", name]).is_some() =>
                {
                    conditions.follow("ifndef", || Holds::Always);
                    outline.has_body |= !is_plain_guard(name);
                }
                (
                    ["pragma", "once" | "warning" | "comment", ..]
                    | ["define", "_CRT_SECURE_NO_WARNINGS", ..],
                    _,
                ) => {}
                ([name, operands @ ..], _) => {
                    let holds = if operands == ["0"] { Holds::Never } else { Holds::Maybe };
                    conditions.follow(name, || holds);
                    outline.has_body = true;
                }
            }
        }
        outline
    }

    pub fn of_rust(text: &str) -> Self {
        let mut outline = Self { has_body: true, ..Self::default() };
        let mut recent = [""; 4];
        // One entry for each open brace: the name, where it opens a module.
        let mut blocks: Vec<Option<&str>> = Vec::new();
        let (mut path, mut for_tests) = (None, false);
        for token in lexer::code_tokens(text, Language::Rust) {
            recent.rotate_left(1);
            recent[3] = token.text;
            outline.tokens += 1;
            match recent {
                [_, "fn", "main", "("] if blocks.is_empty() => outline.main = Main::Present,
                ["[", "path", "=", _] => {
                    path = Some(token.inside().trim_end_matches(".rs").to_owned())
                }
                ["cfg", "(", "test", ")"] => for_tests = true,
                [_, "mod", name, ";"] if !for_tests && blocks.len() < 32 => {
                    let outer = blocks.iter().flatten().copied();
                    let name = outer.chain([path.as_deref().unwrap_or(name)]).collect::<Vec<_>>();
                    let (name, span) = (name.join("/"), token.span());
                    outline.includes.push(Include { name, angled: false, span, leading: false });
                }
                [_, keyword, name, "{"] => blocks.push((keyword == "mod").then_some(name)),
                [.., "}"] => drop(blocks.pop()),
                _ => {}
            }
            if matches!(token.text, ";" | "{") {
                (path, for_tests) = (None, false);
            }
        }
        outline
    }
}

/// The first words after a `#`. Code has none.
fn directive<'a>(stretch: &[Token<'a>]) -> Vec<&'a str> {
    let words = stretch.iter().take_while(|token| token.in_directive).skip(1);
    words.take(3).map(|token| token.text).collect()
}

/// A guard that no standard header looks at. `_STDIO_H` and `NDEBUG` are not.
fn is_plain_guard(name: &str) -> bool {
    !name.starts_with('_')
        && ["_H", "_HPP", "_H_INCLUDED"].iter().any(|end| name.trim_end_matches('_').ends_with(end))
}

/// Follows C tokens for a definition of `main`, as against a call or a prototype.
#[derive(Default)]
struct MainFinder<'a> {
    before: &'a str,
    depth: usize,
    in_parameters: bool,
    after_parameters: bool,
}

impl<'a> MainFinder<'a> {
    fn see(&mut self, token: Token<'a>) -> Main {
        let has_body = token.text == "{" || token.text == "->" || token.kind == Kind::Word;
        let found = match (std::mem::take(&mut self.after_parameters) && has_body, self.depth) {
            (false, _) => Main::Absent,
            (true, 0) => Main::Present,
            (true, _) => Main::Doubtful,
        };
        match token.text {
            "main" | "_tmain" | "wmain"
                if matches!(self.before, "::" | "." | "->" | "class" | "struct") =>
            {
                self.before = "";
                return found;
            }
            "(" if matches!(self.before, "main" | "_tmain" | "wmain") => self.in_parameters = true,
            ")" => self.after_parameters = std::mem::take(&mut self.in_parameters),
            "{" => self.depth += 1,
            "}" => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.before = token.text;
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_definition_is_main() {
        for (text, main) in [
            ("int main() {}", Main::Present),
            ("main(argc, argv) int argc; {}", Main::Present),
            ("auto main() -> int {}", Main::Present),
            ("#if 0\n#else\nint main() {}\n#endif", Main::Present),
            ("#ifdef TEST\nint main() {}\n#endif", Main::Doubtful),
            ("struct Menu { void main() {} };", Main::Doubtful),
            ("#if 0\nint main() {}\n#endif", Main::Absent),
            ("int main(); void again() { main(); }", Main::Absent),
            ("void Menu::main() {} /* int main() {} */", Main::Absent),
        ] {
            assert_eq!(Outline::of_c(text).main, main, "{text}");
        }
    }

    #[test]
    fn an_include_leads_only_while_nothing_can_have_changed_it() {
        for (before, leading) in [
            ("// Ann\n#pragma once\n#include <string>", true),
            ("#ifndef GAME_H\n#define GAME_H", true),
            ("#ifndef NDEBUG\n#define NDEBUG", false),
            ("#ifndef WINDOWS", false),
            ("#define _GLIBCXX_DEBUG", false),
            ("int size;", false),
        ] {
            let outline = Outline::of_c(&format!("{before}\n#include <vector>\n"));
            assert_eq!(outline.includes.last().unwrap().leading, leading, "{before}");
        }
    }

    #[test]
    fn rust_modules_are_found_apart_from_tests() {
        let text = "mod a; #[cfg(test)] mod b; mod c { pub mod d; } #[path = \"e/f.rs\"] mod g;";
        let names: Vec<_> = Outline::of_rust(text).includes.into_iter().map(|m| m.name).collect();
        assert_eq!(names, ["a", "c/d", "e/f"]);
    }
}
