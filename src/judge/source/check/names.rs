//! Forbidden and required headers, types and calls.

use std::collections::HashSet;

use super::calls::Calls;
use crate::judge::source::verdict::Verdict;
use crate::model::Language;
use crate::spec::source_rule::Names;
use crate::syntax::Code;
use crate::syntax::facts::{Facts, FunctionKind, Mention, Place, Role, split_name};
use crate::syntax::gaps::Gap;

pub fn forbid(code: &Code, names: &Names) -> Verdict {
    let (mut faults, mut doubt) = (Vec::new(), None);
    for found in search(code, names) {
        let message =
            format!("This {}, which is not allowed.", found.deed("includes", "uses", "calls"));
        let is_sure = |place: &&Place| found.doubt.is_none() || code.facts.is_read(**place);
        let read = found.places.iter().filter(is_sure);
        faults.extend(read.map(|place| (*place, message.clone())));
        doubt = doubt.or(found.doubt);
    }
    code.faults(faults, doubt)
}

pub fn require(code: &Code, names: &Names) -> Verdict {
    let missing: Vec<_> =
        search(code, names).into_iter().filter(|found| found.places.is_empty()).collect();
    let certain = missing.iter().filter(|found| found.doubt.is_none());
    let deeds: Vec<_> = certain.map(|found| found.deed("include", "use", "call")).collect();
    if deeds.is_empty() {
        return code.unless(missing.first().and_then(|found| found.doubt), Verdict::Holds);
    }
    code.lacks(None, format!("The program must {}.", deeds.join(", and ")))
}

#[derive(Clone, Copy)]
enum Sort {
    Header,
    Type,
    Call,
}

/// Where one of a rule's names is used.
struct Found<'a> {
    sort: Sort,
    name: &'a str,
    places: Vec<Place>,
    /// An unread part that has the word.
    doubt: Option<&'a Gap>,
}

impl Found<'_> {
    fn deed(&self, include: &str, use_type: &str, call: &str) -> String {
        let verb = match self.sort {
            Sort::Header => include,
            Sort::Type => use_type,
            Sort::Call => call,
        };
        format!("{verb} `{}`", self.name)
    }
}

fn search<'a>(code: &'a Code, names: &'a Names) -> Vec<Found<'a>> {
    let facts = &code.facts;
    let calls = Calls::of(code);
    let mentioned: HashSet<_> = facts.mentions.iter().map(|mention| &mention.name).collect();
    // An alias that nothing uses is no use of what it stands for.
    let counts =
        |mention: &&Mention| mention.alias.as_ref().is_none_or(|alias| mentioned.contains(alias));

    let lists =
        [(Sort::Header, &names.headers), (Sort::Type, &names.types), (Sort::Call, &names.calls)];
    let find = |sort, name: &'a String| {
        let (scope, word) = split_name(name.trim_start_matches('.').trim_end_matches('!'));
        let namesakes = facts.mentions.iter().filter(|it| it.name == word && is_in(scope, it));
        let places_of = |fits: &dyn Fn(&Mention) -> bool| {
            namesakes.clone().filter(counts).filter(|it| fits(it)).map(|it| it.place).collect()
        };
        let headers = facts.headers.iter().filter(|(header, _)| is_header(header, name));
        let places = match sort {
            Sort::Header => headers.map(|(_, place)| *place).collect(),
            Sort::Type => places_of(&|it| is_library_type(&calls, facts, it)),
            Sort::Call => places_of(&|it| is_library_call(&calls, facts, it, name)),
        };
        // An `#include` is read without the parser.
        let needs_parser = !matches!(sort, Sort::Header) || code.language == Language::Rust;
        Found { sort, name, places, doubt: facts.gap_mentioning(&[word]).filter(|_| needs_parser) }
    };
    lists
        .into_iter()
        .flat_map(|(sort, list)| list.iter().map(move |name| find(sort, name)))
        .collect()
}

fn is_header(header: &str, wanted: &str) -> bool {
    header.eq_ignore_ascii_case(wanted)
        || header.strip_prefix(wanted).is_some_and(|rest| rest.starts_with("::"))
}

/// `Vec::new` is not `String::new`. A namespace or module may be left out or renamed, so only a
/// type's name must agree.
fn is_in(scope: Option<&str>, mention: &Mention) -> bool {
    scope.is_none_or(|scope| {
        !scope.starts_with(char::is_uppercase) || mention.qualifier.as_deref() == Some(scope)
    })
}

fn is_library_type(calls: &Calls, facts: &Facts, mention: &Mention) -> bool {
    // `string(3, 'a')` looks like a call.
    matches!(mention.role, Role::Type | Role::Call(_))
        && (calls.is_foreign(mention) || !is_own(calls, facts, mention))
}

fn is_library_call(calls: &Calls, facts: &Facts, mention: &Mention, wanted: &str) -> bool {
    let fits = match mention.role {
        Role::MethodCall => wanted.starts_with('.'),
        Role::MacroCall => wanted.ends_with('!'),
        Role::Call(_) | Role::Value => !wanted.starts_with('.') && !wanted.ends_with('!'),
        Role::Type => false,
    };
    fits && (calls.is_foreign(mention) || !is_own(calls, facts, mention))
}

fn is_own(calls: &Calls, facts: &Facts, mention: &Mention) -> bool {
    let in_method = mention.within.is_some_and(|id| facts.functions[id].kind != FunctionKind::Free);
    let sees_methods = in_method || mention.role == Role::MethodCall || mention.qualifier.is_some();
    let is_variable = |scope| facts.declared.contains(&(scope, mention.name.clone()));
    facts.own_types.contains(&mention.name)
        || (mention.role != Role::Type && (is_variable(None) || is_variable(mention.within)))
        || calls
            .targets(mention)
            .any(|id| sees_methods || facts.functions[id].kind != FunctionKind::Method)
}
