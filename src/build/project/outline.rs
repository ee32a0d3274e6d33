//! What one file says about the program's shape: whether it has `main`, and what it brings in.

use std::ops::Range;

use super::lex::{Kind, Token, Tokens};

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

/// One open `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Never,
    Maybe,
    /// An include guard, or the `#else` of `#if 0`.
    Always,
}

impl Outline {
    pub fn of_c(text: &str) -> Self {
        let mut outline = Self::default();
        let mut branches = Branches::default();
        let mut tokens = Tokens::new(text, false).peekable();
        let mut finder = MainFinder::default();
        while let Some(token) = tokens.next() {
            if token.in_directive {
                let line: Vec<_> =
                    std::iter::from_fn(|| tokens.next_if(|t| !t.starts_line)).collect();
                outline.directive(&line, &mut branches);
            } else if branches.never == 0 {
                outline.has_body = true;
                outline.tokens += 1;
                let most = if branches.maybe == 0 { Main::Present } else { Main::Doubtful };
                outline.main = outline.main.max(finder.see(token).min(most));
            }
        }
        outline
    }

    fn directive(&mut self, line: &[Token], branches: &mut Branches) {
        let words: Vec<_> = line.iter().take(3).map(|token| token.text).collect();
        let guard = branches.guard.take();
        let mut harmless = false;
        match (&words[..], line) {
            (["include", ..], [_, header, ..]) if header.kind == Kind::Quoted => {
                let (name, span) = (header.inside().to_owned(), header.span());
                let (angled, leading) =
                    (header.text.starts_with('<'), !self.has_body && guard.is_none());
                if branches.never == 0 {
                    self.includes.push(Include { name, angled, span, leading });
                }
                harmless = guard.is_none();
            }
            (["ifndef", name], _) => {
                branches.open(Branch::Maybe);
                branches.guard = Some((*name).to_owned());
                harmless = guard.is_none();
            }
            (["define", name], _) if guard.as_deref() == Some(name) => {
                branches.switch(|_| Branch::Always);
                harmless = is_plain_guard(name);
            }
            (["if", "0"], _) => branches.open(Branch::Never),
            (["if" | "ifdef" | "ifndef", ..], _) => branches.open(Branch::Maybe),
            (["else", ..], _) => {
                branches.switch(
                    |was| if was == Branch::Never { Branch::Always } else { Branch::Maybe },
                );
            }
            (["elif", ..], _) => branches.switch(|_| Branch::Maybe),
            (["endif", ..], _) => drop(branches.close()),
            (
                ["pragma", "once" | "warning" | "comment", ..]
                | ["define", "_CRT_SECURE_NO_WARNINGS", ..],
                _,
            ) => {
                harmless = guard.is_none();
            }
            _ => {}
        }
        self.has_body |= !harmless;
    }

    pub fn of_rust(text: &str) -> Self {
        let mut outline = Self { has_body: true, ..Self::default() };
        let mut recent = [""; 4];
        // One entry for each open brace: the name, where it opens a module.
        let mut blocks: Vec<Option<&str>> = Vec::new();
        let (mut path, mut for_tests) = (None, false);
        for token in Tokens::new(text, true) {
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

/// A guard that no standard header looks at. `_STDIO_H` and `NDEBUG` are not.
fn is_plain_guard(name: &str) -> bool {
    !name.starts_with('_')
        && ["_H", "_HPP", "_H_INCLUDED"].iter().any(|end| name.trim_end_matches('_').ends_with(end))
}

#[derive(Default)]
struct Branches {
    open: Vec<Branch>,
    never: usize,
    maybe: usize,
    /// The name in an `#ifndef` on the directive before.
    guard: Option<String>,
}

impl Branches {
    fn open(&mut self, branch: Branch) {
        self.never += usize::from(branch == Branch::Never);
        self.maybe += usize::from(branch == Branch::Maybe);
        self.open.push(branch);
    }

    fn close(&mut self) -> Option<Branch> {
        let branch = self.open.pop()?;
        self.never -= usize::from(branch == Branch::Never);
        self.maybe -= usize::from(branch == Branch::Maybe);
        Some(branch)
    }

    fn switch(&mut self, next: impl FnOnce(Branch) -> Branch) {
        if let Some(branch) = self.close() {
            self.open(next(branch));
        }
    }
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
        let has_body = token.text == "{" || token.text == "-" || token.kind == Kind::Word;
        let found = match (std::mem::take(&mut self.after_parameters) && has_body, self.depth) {
            (false, _) => Main::Absent,
            (true, 0) => Main::Present,
            (true, _) => Main::Doubtful,
        };
        match token.text {
            "main" | "_tmain" if matches!(self.before, ":" | "." | "class" | "struct") => {
                self.before = "";
                return found;
            }
            "(" if matches!(self.before, "main" | "_tmain") => self.in_parameters = true,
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
