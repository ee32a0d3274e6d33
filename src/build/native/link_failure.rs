//! Says why a link failed, at a line of the source.

use super::compile::Session;
use super::{Unit, symbols};
use crate::build::Failure;
use crate::build::diagnostics::{self, LinkErrors};
use crate::build::explain::{At, Slip};
use crate::build::workspace::Ran;
use crate::model::Language;

/// How linkers say that a variable lies too far from the code that uses it.
const OUT_OF_REACH: [&str; 3] = ["relocation truncated", "relocation overflow", "out of range"];

pub fn of(session: &Session, units: &[Unit], ran: &Ran) -> Failure {
    if let Some(failure) = ran.over_limit() {
        return failure;
    }
    let (tree, errors) = (&session.project.tree, LinkErrors::parse(&ran.log));
    let files = tree.closure(units.iter().map(|unit| unit.file));
    let first_line = |fits: &dyn Fn(&str, &str) -> bool| {
        files.iter().find_map(|file| {
            let mut pairs = tree.tokens(*file).zip(tree.tokens(*file).skip(1));
            pairs
                .find(|(word, next)| fits(word.text, next.text))
                .map(|(word, _)| (*file, word.line))
        })
    };
    let mut failure = errors.failure(&ran.log);
    if OUT_OF_REACH.iter().any(|phrase| ran.log.contains(phrase)) {
        let symbol = symbols::largest(session, units).unwrap_or_default();
        // C++ writes a name after its length, and C puts a dot into that of a local `static`.
        let is_array = |word: &str, next: &str| {
            let is_named = symbol.split('.').any(|part| part == word)
                || symbol.contains(&format!("{}{word}", word.len()));
            is_named && matches!(next, "[" | ";")
        };
        let slip =
            first_line(&is_array).map(|(file, line)| At { what: Slip::HugeArray, file, line });
        return failure.explained(tree, slip);
    }
    let missing = LinkErrors {
        undefined: errors.undefined.first().copied().into_iter().collect(),
        ..LinkErrors::default()
    };
    let missing = missing.undefined_names();
    let place = first_line(&|word, _| missing.contains(word) && word != "main");
    failure.location = place.and_then(|(file, line)| tree.source(file).location(line));
    let readable = || diagnostics::undefined(&ran.log).map(str::to_owned);
    let is_mangled = super::language_of(units) == Language::Cpp && readable().next().is_some();
    let again = is_mangled.then(|| session.link_with(units, &["-Wl,--no-demangle"]).ok()).flatten();
    let symbols = diagnostics::undefined(&again.as_ref().unwrap_or(ran).log).map(str::to_owned);
    failure.raw.undefined = symbols.zip(readable()).collect();
    failure
}
