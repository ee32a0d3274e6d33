//! The lines of source that a finding is about.

use std::cell::OnceCell;

use regex::regex;

use crate::model::{Diff, DiffLine, Finding, Language, Source};
use crate::syntax::lexer::{self, Kind};

/// A shorter piece of a string is in too many lines of output.
const SHORTEST_PIECE: usize = 4;

/// A file's path, and a line in it.
pub type Place<'a> = (&'a str, usize);

pub struct Places<'a> {
    sources: &'a [Source],
    /// The stretches of plain text in the source's strings.
    pieces: OnceCell<Vec<(&'a str, Place<'a>)>>,
}

impl<'a> Places<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        Self { sources, pieces: OnceCell::new() }
    }

    /// Each place, with what to say there.
    pub fn of(&self, finding: &'a Finding) -> Vec<(Place<'a>, String)> {
        let errors = finding.log.as_deref().map(|log| self.errors(log)).unwrap_or_default();
        let is_error = |place: &Place| errors.iter().any(|(other, _)| other == place);
        let own = match (&finding.location, &finding.diff) {
            (Some(at), _) => Some(((at.file.as_str(), at.line), finding.message.clone())),
            (None, Some(diff)) => self.printer(diff),
            (None, None) => None,
        };
        own.filter(|(place, _)| !is_error(place)).into_iter().chain(errors).collect()
    }

    /// The errors in a log of gcc, clang or rustc.
    fn errors(&self, log: &str) -> Vec<(Place<'a>, String)> {
        let forms = [
            regex!(r"(?m)^(?<file>\S.*?):(?<line>\d+):(?:\d+:)? (?:fatal )?error: (?<text>.*)"),
            regex!(r"(?m)^error(?:\[\w+\])?: (?<text>.*)\n *--> (?<file>.*?):(?<line>\d+)"),
        ];
        let placed = |error: regex::Captures| {
            // A compiler names a file from the folder that it ran in.
            let ending = format!("/{}", error["file"].trim_start_matches(['.', '/']));
            let is_named = |source: &&Source| format!("/{}", source.path).ends_with(&ending);
            let source = self.sources.iter().filter(is_named).min_by_key(|s| s.path.len())?;
            Some(((source.path.as_str(), error["line"].parse().ok()?), error["text"].to_owned()))
        };
        forms.iter().flat_map(|form| form.captures_iter(log)).filter_map(placed).collect()
    }

    /// The one line whose string is in the first wrong line of output, and not in the right one.
    fn printer(&self, diff: &Diff) -> Option<(Place<'a>, String)> {
        let undrawn = |text: &str| text.replace('·', " ");
        let (before, rest) = diff.lines.split_at_checked(diff.pointer?.row)?;
        let DiffLine::Printed { text: printed, .. } = rest.first()? else { return None };
        let wanted = before.iter().find_map(|line| match line {
            DiffLine::Expected { text, .. } if !text.is_empty() => Some(undrawn(text)),
            _ => None,
        })?;
        // The spaces at the end of a line are never shown.
        let (right, wrong) = (format!("{wanted} "), undrawn(printed) + " ");
        let pieces = self.pieces.get_or_init(|| self.sources.iter().flat_map(pieces).collect());
        let fitting = || pieces.iter().filter(|(p, _)| wrong.contains(p) && !right.contains(p));
        let (longest, place) = fitting().max_by_key(|(piece, _)| piece.len())?;
        let (printed, wanted) = (wrong.trim(), wanted.trim());
        let message = format!("This seems to print “{printed}”, where “{wanted}” is expected.");
        fitting()
            .all(|(piece, other)| other == place || piece.len() < longest.len())
            .then_some((*place, message))
    }
}

fn pieces(source: &Source) -> impl Iterator<Item = (&str, Place<'_>)> {
    let gap = regex!(r#"^[^"]*"|"[^"]*$|\\.|%[-+ #0-9.*lhz]*[a-zA-Z%]|\{[^{}]*\}"#);
    let language = Language::of_path(&source.path).unwrap_or(Language::Cpp);
    lexer::tokens(&source.text, language)
        .filter(|token| token.kind == Kind::Text)
        .flat_map(|token| gap.split(token.text).map(move |piece| (piece, token.line)))
        .filter(|(piece, _)| piece.len() >= SHORTEST_PIECE && piece.contains(char::is_alphabetic))
        .map(|(piece, line)| (piece, (source.path.as_str(), line)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(path: &str, text: &str, finding: &Finding) -> Vec<(usize, String)> {
        let sources = [Source { path: path.into(), text: text.into() }];
        let found = Places::new(&sources).of(finding);
        found.into_iter().map(|((_, line), message)| (line, message)).collect()
    }

    #[test]
    fn each_error_of_a_compiler_stands_on_its_line() {
        let failed = |log: &str| Finding { log: Some(log.into()), ..Finding::default() };
        let gcc = failed(
            "a.c:2:5: error: no `;`\n  2 | x\nb.c:3:1: error: elsewhere\n./a.c:9:1: error: y",
        );
        assert_eq!(places("lab/a.c", "", &gcc), [(2, "no `;`".into()), (9, "y".into())]);
        let rustc = failed("error[E0425]: no `x`\n --> src/main.rs:4:13\n");
        assert_eq!(places("src/main.rs", "", &rustc), [(4, "no `x`".into())]);
    }

    #[test]
    fn a_wrong_text_is_traced_to_its_string_unless_two_could_be_meant() {
        let wanted = crate::spec::transcript::Expected::literal("Hello, Ann!");
        let diff = crate::judge::transcript::diff(&wanted, "Hello Ann!");
        let finding = Finding { diff, ..Finding::default() };
        let greets = "printf(\"Hello %s!\\n\", name);\n";
        let said = "This seems to print “Hello Ann!”, where “Hello, Ann!” is expected.";
        assert_eq!(
            places("a.c", &format!("puts(\"Ann!\");\n{greets}"), &finding),
            [(2, said.into())]
        );
        assert_eq!(places("a.c", &greets.repeat(2), &finding), []);
    }
}
