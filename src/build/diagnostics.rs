//! Reads what compilers and linkers print.

use std::collections::BTreeSet;

use super::explain::{self, At, Slip};
use super::project::{FileId, Tree};
use super::{Failure, RawFailure};
use crate::model::{Location, path};
use crate::text::{harmless, shorten};

const SHOWN_ERRORS: usize = 5;
const SHOWN_LINES: usize = 40;
const SHOWN_COLUMNS: usize = 240;

/// One message of gcc or clang: `main.c:3:5: error: expected ';'`.
#[derive(Debug, Clone, Copy)]
pub struct Diagnostic<'a> {
    pub file: &'a str,
    pub line: usize,
    pub level: Level,
    pub message: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// It stopped the compiler, so other errors may be unseen.
    Fatal,
    Error,
    Warning,
    /// A note, or the line that led to an error in a template.
    Context,
}

impl<'a> Diagnostic<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (place, rest) = text.split_once(": ").filter(|_| !text.starts_with(' '))?;
        let mut parts = place.splitn(3, ':');
        let (file, line) = (parts.next()?, parts.next()?.parse().ok()?);
        let levels = [
            ("fatal error: ", Level::Fatal),
            ("error: ", Level::Error),
            ("warning: ", Level::Warning),
        ];
        let marked =
            levels.iter().find_map(|(mark, level)| Some((*level, rest.strip_prefix(mark)?)));
        let (level, message) = marked.unwrap_or((Level::Context, rest));
        Some(Self { file, line, level, message })
    }

    pub fn is_error(&self) -> bool {
        matches!(self.level, Level::Fatal | Level::Error)
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.message.contains(phrase))
    }

    /// The header that could not be found.
    pub fn missing_header(&self) -> Option<&'a str> {
        let gcc = self.message.strip_suffix(": No such file or directory");
        gcc.or_else(|| self.message.strip_prefix('\'')?.strip_suffix("' file not found"))
    }

    /// The names that the message is about: `array` for "variable 'std::array<int, 3> a' has
    /// incomplete type".
    pub fn subjects(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let most = if self.message.contains("incomplete") { 2 } else { 1 };
        self.message.split('\'').skip(1).step_by(2).take(most).filter_map(|quoted| {
            let mut words = quoted.split(|c: char| !c.is_alphanumeric() && c != '_');
            let word =
                words.find(|word| !matches!(*word, "" | "std" | "__cxx11" | "const" | "struct"))?;
            Some(word.trim_start_matches("basic_"))
        })
    }
}

pub fn parse(log: &str) -> impl Iterator<Item = Diagnostic<'_>> {
    log.lines().filter_map(Diagnostic::parse)
}

pub fn errors(log: &str) -> impl Iterator<Item = Diagnostic<'_>> {
    parse(log).filter(Diagnostic::is_error)
}

/// A failed compile of C or C++, by a compiler that ran in `folder`.
pub fn compile_failure(tree: &Tree, folder: &str, log: &str) -> Failure {
    let (mut shown, mut errors, mut keeping) = (Vec::new(), 0, false);
    for line in log.lines() {
        if let Some(diagnostic) = Diagnostic::parse(line) {
            errors += usize::from(diagnostic.is_error());
            let is_own = location(tree, folder, diagnostic.file, diagnostic.line).is_some();
            let leads_in = diagnostic.message.contains("required from here");
            keeping = diagnostic.is_error()
                || (diagnostic.level == Level::Context && is_own && (errors > 0 || leads_in));
        } else if !line.starts_with(' ')
            && !line.starts_with('\t')
            && line.ends_with([':', ',', '.'])
        {
            keeping = false;
        }
        if errors > SHOWN_ERRORS {
            break;
        }
        shown.extend(keeping.then_some(line));
    }
    let mut places = shown.iter().filter_map(|line| Diagnostic::parse(line));
    let location = places.find_map(|place| location(tree, folder, place.file, place.line));
    let first_error = self::errors(log).next().and_then(|error| {
        Some(At { what: error.message, file: find(tree, folder, error.file)?, line: error.line })
    });
    let message = match parse(log).find_map(|diagnostic| diagnostic.missing_header()) {
        Some(header) => format!(
            "The program does not compile: it includes {}, which is not among the files handed in, \
             and not on this system.",
            harmless(&shorten(header, 100))
        ),
        None => "The program does not compile.".to_owned(),
    };
    let raw = raw(log);
    let log = if errors == 0 { excerpt(log.lines()) } else { excerpt(shown) };
    Failure { message, log, location, raw }
        .explained(tree, first_error.and_then(|it| explain::explain(tree, &it)))
}

fn raw(log: &str) -> Box<RawFailure> {
    Box::new(RawFailure { compiler_log: log.to_owned(), ..RawFailure::default() })
}

impl Failure {
    /// Tells the slip in a sentence of its own, and points at its line.
    pub(super) fn explained(self, tree: &Tree, slip: Option<At<Slip>>) -> Self {
        let Some((slip, place)) =
            slip.and_then(|at| Some((at.what, tree.source(at.file).location(at.line)?)))
        else {
            return self;
        };
        let file = harmless(&place.file).into_owned();
        let message = format!("{} At line {} of {file}, {slip}.", self.message, place.line);
        Self { message, location: Some(place), ..self }
    }
}

/// A failed compile of Rust, by a compiler that ran in `folder`.
pub fn rust_failure(tree: &Tree, folder: &str, log: &str) -> Failure {
    let errors = || log.lines().skip_while(|line| !line.starts_with("error"));
    let location = errors().find_map(|line| {
        let mut parts = line.trim_start().strip_prefix("--> ")?.split(':');
        location(tree, folder, parts.next()?, parts.next()?.parse().ok()?)
    });
    let slip = errors().next().zip(location.as_ref()).and_then(|(what, place)| {
        explain::explain(tree, &At { what, file: tree.find(&place.file)?, line: place.line })
    });
    let raw = raw(log);
    let log = if errors().next().is_some() { excerpt(errors()) } else { excerpt(log.lines()) };
    Failure { message: "The program does not compile.".to_owned(), log, location, raw }
        .explained(tree, slip)
}

fn symbols<'a>(log: &'a str, marks: [&str; 2]) -> impl Iterator<Item = &'a str> {
    let after = move |line: &'a str| marks.iter().find_map(|mark| Some(line.split_once(mark)?.1));
    log.lines()
        .filter_map(after)
        .filter_map(|rest| rest.trim_start_matches(['`', '\'']).split('\'').next())
}

/// The symbols that a link lacked, each time that the linker names one.
pub fn undefined(log: &str) -> impl Iterator<Item = &str> {
    symbols(log, ["undefined reference to ", "undefined symbol: "])
}

/// The symbols that a link lacked or had twice. Linkers differ in all else that they print.
#[derive(Debug, Default)]
pub struct LinkErrors<'a> {
    pub undefined: BTreeSet<&'a str>,
    pub doubled: BTreeSet<&'a str>,
}

impl<'a> LinkErrors<'a> {
    pub fn parse(log: &'a str) -> Self {
        let doubled = symbols(log, ["multiple definition of ", "duplicate symbol: "]);
        Self { undefined: undefined(log).collect(), doubled: doubled.collect() }
    }

    /// Each undefined symbol as source would name it: `roll` for `Game::roll(int)`.
    pub fn undefined_names(&self) -> BTreeSet<&'a str> {
        let name = |symbol: &&'a str| {
            let mut words = symbol
                .split(['(', '<', '['])
                .next()?
                .rsplit(|c: char| !c.is_alphanumeric() && c != '_');
            words.find(|word| !word.is_empty())
        };
        self.undefined.iter().filter_map(name).collect()
    }

    pub fn failure(&self, log: &str) -> Failure {
        let quoted = |symbol: &str| format!("`{}`", harmless(&shorten(symbol, 120)));
        let message = match (self.undefined.first(), self.doubled.first()) {
            _ if self.undefined.contains("main") => {
                "The program has no `main` function.".to_owned()
            }
            (Some(symbol), _) => {
                format!("The program uses {}, which none of its files defines.", quoted(symbol))
            }
            (_, Some(symbol)) => format!("The program defines {} more than once.", quoted(symbol)),
            _ => {
                return Failure {
                    log: excerpt(log.lines()),
                    ..Failure::new("The program does not link.")
                };
            }
        };
        let undefined =
            self.undefined.iter().map(|symbol| format!("undefined reference to `{symbol}`"));
        let doubled =
            self.doubled.iter().map(|symbol| format!("multiple definition of `{symbol}`"));
        Failure { log: excerpt(undefined.chain(doubled)), ..Failure::new(message) }
    }
}

pub fn find(tree: &Tree, folder: &str, file: &str) -> Option<FileId> {
    [folder, ""].iter().find_map(|from| tree.find(&path::resolve(from, file)?))
}

fn location(tree: &Tree, folder: &str, file: &str, line: usize) -> Option<Location> {
    tree.source(find(tree, folder, file)?).location(line)
}

/// The first lines of a log, each cut to a readable length.
pub fn excerpt<L: AsRef<str>>(lines: impl IntoIterator<Item = L>) -> String {
    let lines = lines.into_iter().take(SHOWN_LINES);
    let lines: Vec<_> =
        lines.map(|line| harmless(&shorten(line.as_ref(), SHOWN_COLUMNS)).into_owned()).collect();
    lines.join("\n").trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_about_the_first_name_that_it_quotes() {
        let log = "a.cpp:1:2: error: 'sort' was not declared in this scope; did you mean 'short'?\n\
                   a.cpp:2:2: error: field 'a' has incomplete type 'std::array<int, 3>'\n\
                   a.cpp:3:2: error: implicit instantiation of undefined template 'std::basic_stringstream<char>'";
        let subjects: Vec<_> = parse(log).flat_map(|diagnostic| diagnostic.subjects()).collect();
        assert_eq!(subjects, ["sort", "a", "array", "stringstream"]);
    }

    #[test]
    fn every_linker_names_the_same_symbols() {
        for log in [
            "main.cpp:(.text+0x5): undefined reference to `Game::roll(int)'",
            "0.o:main.cpp:function main: error: undefined reference to 'Game::roll(int)'",
            "ld.lld: error: undefined symbol: Game::roll(int)\n>>> referenced by main.cpp",
        ] {
            let errors = LinkErrors::parse(log);
            assert_eq!(errors.undefined, ["Game::roll(int)"].into());
            assert_eq!(errors.undefined_names(), ["roll"].into());
        }
    }
}
