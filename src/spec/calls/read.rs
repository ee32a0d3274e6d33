//! What spec.toml says of calls, to checked parts.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;

use super::written::{After, Entry, Returns};
use super::{Call, Form, Probe, Target, TestFile, Throws, Trial};
use crate::model::{Checked, Language};
use crate::spec::cases::written::Switched;
use crate::spec::cases::{Content, Home, Wanted};
use crate::spec::rubric::{Basis, Checker, Part};
use crate::syntax::{items, lexer};

const MOST_CALLS: usize = 1000;

/// `used` gains the spec's files that the parts are made of.
pub fn parts(
    checker: &Checker,
    entries: &Spanned<Vec<Spanned<Entry>>>,
    used: &mut BTreeSet<String>,
) -> Checked<Vec<Part>> {
    let mut parts: Vec<Part> = Vec::new();
    for entry in entries.get_ref() {
        let (span, entry) = (entry.span(), entry.get_ref());
        let named = match &entry.file {
            Some(path) => in_file(checker, entry, path, span.clone(), used)?,
            None => {
                let name = entry.name.clone().unwrap_or(format!("call-{}", parts.len() + 1));
                let call = call(entry, checker)
                    .map_err(|problem| checker.manifest.mistake(span.clone(), problem))?;
                vec![(name, Form::Call(call))]
            }
        };
        for (name, form) in named {
            // Two test files, or two suites, may each have a test of one name.
            let is_free = |name: &String| parts.iter().all(|part| part.id != *name);
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            let name =
                std::iter::once(name.clone()).chain(numbered).find(is_free).unwrap_or_default();
            let trial = Trial { form, risky: entry.risky.unwrap_or_default(), span: span.clone() };
            let basis = Basis::Trial(Box::new(trial));
            parts.push(checker.weighted(name, entry.weight, basis, span.clone())?);
            if parts.len() > MOST_CALLS {
                let message = format!("a criterion may have at most {MOST_CALLS} calls");
                return Err(checker.manifest.mistake(span, message));
            }
        }
    }
    match parts[..] {
        [] => Err(checker.manifest.mistake(entries.span(), "there are no calls here")),
        _ => Ok(parts),
    }
}

fn in_file(
    checker: &Checker,
    entry: &Entry,
    path: &str,
    span: Range<usize>,
    used: &mut BTreeSet<String>,
) -> Checked<Vec<(String, Form)>> {
    let refuse = |message: String| checker.manifest.mistake(span.clone(), message);
    let texts = [&entry.call, &entry.name, &entry.setup, &entry.cleanup, &entry.input];
    if texts.iter().any(|text| text.is_some()) || has_expectation(entry) {
        return Err(refuse("beside `file`, only `weight` and `risky` may stand".to_owned()));
    }
    let path = checker.inner_path(path, span.clone())?;
    let file = Arc::new(TestFile::read(checker.files, &path).map_err(refuse)?);
    used.extend(file.headers.iter().map(|header| header.path.clone()).chain([path]));
    let tests = file.tests.iter().enumerate();
    Ok(tests.map(|(index, test)| (test.name.clone(), Form::InFile(file.clone(), index))).collect())
}

fn has_expectation(entry: &Entry) -> bool {
    entry.returns.is_some()
        || entry.prints.is_some()
        || entry.throws.is_some()
        || entry.after.is_some()
}

fn call(entry: &Entry, checker: &Checker) -> Result<Call, String> {
    let code = entry.call.as_deref().unwrap_or_default().trim().trim_end_matches(';').to_owned();
    let prints = match entry.prints.as_ref().map(|prints| (prints.get_ref(), prints.span())) {
        None | Some((Switched::Switch(false), _)) => Wanted::Anything,
        Some((Switched::Switch(true), _)) => Wanted::AsModel,
        Some((Switched::Value(text), span)) => Wanted::Given(Content {
            bytes: text.as_bytes().into(),
            home: Some(Home::Manifest(span)),
        }),
    };
    let mut probes = probes(entry);
    let needs_model = !has_expectation(entry)
        || prints == Wanted::AsModel
        || probes.iter().any(|probe| probe.wanted.is_none());
    let throws = match &entry.throws {
        None if needs_model => Throws::AsModel,
        None | Some(Switched::Switch(false)) if !needs_model => Throws::Never,
        _ if needs_model || entry.returns.is_some() => {
            return Err("`throws` goes with neither `returns` nor values from the model".to_owned());
        }
        Some(Switched::Value(name)) => Throws::Named(name.clone()),
        _ => Throws::Anything,
    };
    if needs_model && !checker.has_model {
        return Err(format!(
            "`{code}` needs a value, such as `returns`, since the spec has no model solution to give one"
        ));
    }
    if needs_model && entry.returns.is_none() {
        probes.insert(0, Probe { target: Target::Returned, wanted: None, home: None });
    }
    let call = Call {
        code,
        setup: entry.setup.clone().unwrap_or_default(),
        cleanup: entry.cleanup.clone(),
        input: entry.input.as_deref().unwrap_or_default().as_bytes().into(),
        probes,
        prints,
        throws,
        matching: checker.matching.with(entry.matching.unwrap_or_default()),
    };
    if call.code.is_empty() {
        Err("this needs a `call`, or a `file` of tests".to_owned())
    } else if call.probes.iter().any(|probe| probe.wanted.as_deref() == Some("")) {
        Err("a value is an expression, so an empty string is written '\"\"'".to_owned())
    } else if !is_closed(&call) {
        Err("a bracket in this call's code is never closed".to_owned())
    } else {
        Ok(call)
    }
}

/// Those about the returned value come first.
fn probes(entry: &Entry) -> Vec<Probe> {
    let probe = |target, wanted| Probe { target, wanted, home: None };
    let mut probes = Vec::new();
    match entry.returns.as_ref().map(|returns| (returns.get_ref(), returns.span())) {
        Some((Returns::Whole(value), span)) => {
            probes.push(Probe { home: Some(span), ..probe(Target::Returned, Some(value.code())) });
        }
        Some((Returns::Members(members), _)) => {
            probes.extend(members.iter().map(|(name, value)| {
                let dot = if name.starts_with(['.', '-', '[']) { "" } else { "." };
                probe(Target::Member(format!("{dot}{name}")), Some(value.code()))
            }))
        }
        None => {}
    }
    match &entry.after {
        Some(After::AsModel(all)) => {
            probes.extend(all.iter().map(|code| probe(Target::After(code.clone()), None)));
        }
        Some(After::Given(all)) => probes.extend(
            all.iter().map(|(code, value)| probe(Target::After(code.clone()), Some(value.code()))),
        ),
        None => {}
    }
    probes
}

/// An open bracket would take the calls after it along.
fn is_closed(call: &Call) -> bool {
    let text = call.text();
    [Language::Cpp, Language::Rust].into_iter().any(|language| {
        let tokens: Vec<_> = lexer::code_tokens(&text, language).collect();
        let opens = |at: &usize| matches!(tokens[*at].text, "(" | "{");
        (0..tokens.len()).filter(opens).all(|at| items::closer(&tokens, at).is_some())
    })
}
