//! C and C++ as the compiler sees them, but with every token left on its line: directives and
//! comments gone, the student's macros expanded, and code that `#if` turns off left out.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::arithmetic;
use super::conditions::{Conditions, Holds};
use super::lexer::{self, Kind, Token};
use super::macros::{Macros, Piece};
use crate::model::{Language, Source};

/// Bytes that macros may add to one program.
const EXPANSION_BUDGET: usize = 512 << 10;
/// Tokens that may be read again, in headers that several files include.
const REREAD_BUDGET: usize = 4 << 20;
const MAX_INCLUDE_DEPTH: usize = 64;

#[derive(Default)]
pub struct Preprocessed {
    /// Its index among the sources.
    pub file: usize,
    /// Absent when its macros grow without bound.
    pub text: Option<String>,
    /// Each header that it includes, with the line.
    pub includes: Vec<(String, usize)>,
    pub numbers_in_macros: Vec<i64>,
    pub lines_turned_off: Vec<RangeInclusive<usize>>,
}

/// The files with these indices, each after the headers that it includes.
pub fn preprocess(language: Language, sources: &[Source], files: &[usize]) -> Vec<Preprocessed> {
    let lex = |file: &usize| (*file, lexer::code_tokens(&sources[*file].text, language).collect());
    let tokens = files.iter().map(lex).collect();
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for file in files {
        by_name.entry(file_name(&sources[*file].path)).or_default().push(*file);
    }
    let mut preprocessor = Preprocessor {
        language,
        sources,
        tokens: &tokens,
        by_name,
        macros: Macros::default(),
        included: HashSet::new(),
        started: HashSet::new(),
        done: Vec::new(),
        expansion_budget: EXPANSION_BUDGET,
        reread_budget: REREAD_BUDGET,
    };
    let (headers, units): (Vec<usize>, _) =
        files.iter().partition(|file| is_header(&sources[**file].path));
    for file in units.into_iter().chain(headers) {
        if !preprocessor.started.contains(&file) {
            preprocessor.macros = Macros::default();
            preprocessor.included.clear();
            preprocessor.read(file, 0);
        }
    }
    preprocessor.done
}

pub fn is_header(path: &str) -> bool {
    let name = file_name(path);
    matches!(name.rsplit('.').next(), Some("h" | "hh" | "hpp" | "hxx" | "h++"))
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}

struct Preprocessor<'a> {
    language: Language,
    sources: &'a [Source],
    tokens: &'a HashMap<usize, Vec<Token<'a>>>,
    by_name: HashMap<String, Vec<usize>>,
    /// Those of the translation unit that is being read, like `included`.
    macros: Macros<'a>,
    included: HashSet<usize>,
    /// A file's text is taken from the first unit that reaches it. Others read only its directives.
    started: HashSet<usize>,
    done: Vec<Preprocessed>,
    expansion_budget: usize,
    reread_budget: usize,
}

impl<'a> Preprocessor<'a> {
    fn read(&mut self, file: usize, depth: usize) {
        let Some(tokens) = self.tokens.get(&file).map(Vec::as_slice) else { return };
        if depth > MAX_INCLUDE_DEPTH || !self.included.insert(file) {
            return;
        }
        let first_reading = self.started.insert(file);
        if !first_reading {
            let Some(left) = self.reread_budget.checked_sub(tokens.len()) else { return };
            self.reread_budget = left;
        }
        let mut result = Preprocessed { file, ..Preprocessed::default() };
        let mut code = first_reading.then(Vec::new);
        let mut conditions = Conditions::default();
        for stretch in lexer::stretches(tokens) {
            let (first, live) = (&stretch[0], conditions.reached() == Holds::Always);
            if !live {
                result.lines_turned_off.push(first.line..=stretch.last().unwrap_or(first).line);
            }
            match stretch {
                [_, name, operands @ ..] if first.in_directive => {
                    conditions.follow(name.text, || {
                        if self.condition(name.text, operands) {
                            Holds::Always
                        } else {
                            Holds::Never
                        }
                    });
                    if live {
                        self.obey(name, operands, &mut result, depth);
                    }
                }
                _ if live && !first.in_directive => {
                    code = code.and_then(|mut code| {
                        code.extend(self.macros.expand(stretch, &mut self.expansion_budget)?);
                        Some(code)
                    });
                }
                _ => {}
            }
        }
        if first_reading {
            result.text = code.map(|code| lay_out(&code, self.language));
            self.done.push(result);
        }
    }

    fn obey(
        &mut self,
        name: &Token,
        operands: &'a [Token<'a>],
        result: &mut Preprocessed,
        depth: usize,
    ) {
        match (name.text, operands) {
            ("define", _) => {
                let numbers = operands.iter().filter(|token| token.kind == Kind::Number);
                result
                    .numbers_in_macros
                    .extend(numbers.filter_map(|token| arithmetic::integer(token.text)));
                self.macros.define(operands);
            }
            ("undef", [macro_name, ..]) => self.macros.undefine(macro_name.text),
            ("include" | "import", _) => {
                let written: String = match operands {
                    [word] if word.kind == Kind::Word => {
                        let pieces = self.macros.expand(operands, &mut self.expansion_budget);
                        pieces.into_iter().flatten().map(|piece| piece.text).collect()
                    }
                    _ => operands.iter().map(|token| token.text).collect(),
                };
                let header = written.trim_matches(['<', '>', '"']).replace('\\', "/");
                if let Some(file) = self.find(&header, result.file) {
                    self.read(file, depth + 1);
                }
                result.includes.push((header, name.line));
            }
            _ => {}
        }
    }

    /// The student's file that an `#include` means: of those so named, the nearest.
    fn find(&self, header: &str, includer: usize) -> Option<usize> {
        let from = self.sources[includer].path.bytes();
        let shared = |file: &usize| {
            self.sources[*file].path.bytes().zip(from.clone()).take_while(|(a, b)| a == b).count()
        };
        self.by_name.get(&file_name(header))?.iter().copied().take(64).max_by_key(shared)
    }

    /// A condition that cannot be worked out, such as `__has_include(<x>)`, is taken to hold.
    fn condition(&mut self, directive: &str, operands: &[Token<'a>]) -> bool {
        let language = self.language;
        let defined = |name: &Token| {
            self.macros.is_defined(name.text) || predefined(name.text, language).is_some()
        };
        match directive {
            "ifdef" | "elifdef" => return operands.first().is_some_and(defined),
            "ifndef" | "elifndef" => return !operands.first().is_some_and(defined),
            _ => {}
        }
        let mut tokens = Vec::new();
        let mut after_defined = false;
        for token in operands {
            if token.text == "defined" {
                after_defined = true;
            } else if token.kind == Kind::Word && std::mem::take(&mut after_defined) {
                tokens.push(Token { text: if defined(token) { "1" } else { "0" }, ..*token });
            } else {
                tokens.push(*token);
            }
        }
        let pieces = self.macros.expand(&tokens, &mut self.expansion_budget).unwrap_or_default();
        let value_of = |name: &str| predefined(name, language).or(Some(i64::from(name == "true")));
        arithmetic::evaluate(pieces.iter().map(|piece| &*piece.text), value_of) != Some(0)
    }
}

fn predefined(name: &str, language: Language) -> Option<i64> {
    match (name, language) {
        ("__linux__" | "__linux" | "__unix__" | "__unix" | "__STDC__", _) => Some(1),
        ("__GNUC__", _) => Some(12),
        ("__cplusplus", Language::Cpp) => Some(201_703),
        ("__STDC_VERSION__", Language::C) => Some(201_710),
        _ => None,
    }
}

fn lay_out(pieces: &[Piece], language: Language) -> String {
    let (mut text, mut line, mut depth, mut previous) = (String::new(), 1, 0, ";");
    for (index, piece) in pieces.iter().enumerate() {
        text.extend(std::iter::repeat_n('\n', piece.line.saturating_sub(line)));
        line = line.max(piece.line) + piece.text.matches('\n').count();
        if piece.spaced {
            text.push(' ');
        }
        // Old C may leave out a return type, as in `main() {`. The grammar needs one.
        let starts_definition = depth == 0
            && matches!(previous, ";" | "}" | "static")
            && piece.text.starts_with(char::is_alphabetic)
            && !matches!(
                &*piece.text,
                "int" | "void" | "char" | "double" | "float" | "static_assert"
            )
            && pieces.get(index + 1).is_some_and(|next| next.text == "(")
            && pieces.get(index + 2).is_some_and(|next| next.text != "*");
        if starts_definition && language == Language::C {
            text.push_str("int ");
        }
        text.push_str(&piece.text);
        previous = &piece.text;
        depth += i32::from(previous == "{") - i32::from(previous == "}");
    }
    text
}
