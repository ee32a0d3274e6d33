//! Required files, functions and classes.

use std::collections::{HashMap, HashSet};

use super::calls::Calls;
use crate::judge::source::verdict::Verdict;
use crate::model::{Finding, FindingCode};
use crate::spec::source_rule::{ClassRule, FileRule, FunctionCountRule, FunctionRule};
use crate::syntax::Code;
use crate::syntax::facts::{Class, FunctionId, FunctionKind, split_name};
use crate::syntax::preprocess::is_header;
use crate::text;

pub fn file(code: &Code, rule: &FileRule) -> Verdict {
    if rule.matcher().is_ok_and(|matcher| code.paths.iter().any(|path| matcher.is_match(path))) {
        return Verdict::Holds;
    }
    let message = format!("No file named `{}` was handed in.", rule.name);
    Verdict::Broken(vec![Finding::new(FindingCode::MissingInSource, message)])
}

pub fn function(code: &Code, rule: &FunctionRule) -> Verdict {
    let facts = &code.facts;
    let name = &rule.name;
    let definitions = facts.functions_named(name);
    let Some(first) = definitions.first() else {
        return code
            .unless(facts.gap_mentioning(&[split_name(name).1]), missing_function(code, name));
    };
    let Some(caller) = &rule.called_from else { return Verdict::Holds };
    // A missing caller is charged by its own part.
    let (caller, directly) = match facts.functions_named(caller).is_empty() {
        true => ("main", false),
        false => (caller.as_str(), rule.directly),
    };
    let callers = facts.functions_named(caller);
    if callers.is_empty() {
        return code.unless(facts.outer_gap(), missing_function(code, caller));
    }

    let calls = Calls::of(code);
    let reaches = |callers: &[FunctionId], directly| {
        let reached = calls.reached(callers, directly);
        definitions.iter().any(|definition| reached.contains(definition))
    };
    if reaches(&callers, directly) {
        return Verdict::Holds;
    }
    // An unread part may call any function that it names.
    let unread_words: HashSet<_> = facts.gaps.iter().flat_map(|gap| &gap.words).collect();
    let is_named_unread = |id: &FunctionId| unread_words.contains(&facts.functions[*id].name);
    let named_unread: Vec<_> = (0..facts.functions.len()).filter(is_named_unread).collect();
    let doubt = facts
        .gap_mentioning(&[split_name(name).1])
        .or(facts.gaps.first().filter(|_| reaches(&named_unread, false)));

    let (place, message) = match (caller, directly) {
        ("main", false) => {
            (*first, format!("`{name}` is defined, but the program never calls it."))
        }
        (_, false) => (
            callers[0],
            format!("`{caller}` must call `{name}`, itself or through another function."),
        ),
        (_, true) => (callers[0], format!("`{caller}` must call `{name}` itself.")),
    };
    code.unless(doubt, code.lacks(Some(facts.functions[place].place), message))
}

fn missing_function(code: &Code, name: &str) -> Verdict {
    let functions = &code.facts.functions;
    let bare = |name: &str| name.replace('_', "").to_lowercase();
    let wanted = bare(split_name(name).1);
    let near = functions
        .iter()
        .find(|function| strsim::osa_distance(&bare(&function.name), &wanted) <= wanted.len() / 6);
    let mut message = format!("The program must define a function named `{name}`.");
    if let Some(near) = near.filter(|near| near.name != split_name(name).1) {
        message += &format!(" It has `{}`, but the name must be exact.", near.name);
    }
    code.lacks(near.map(|near| near.place), message)
}

pub fn function_count(code: &Code, rule: &FunctionCountRule) -> Verdict {
    let functions = code.facts.functions.iter();
    let named = functions.filter(|it| it.kind != FunctionKind::Macro && !it.name.is_empty());
    let count = named.filter(|function| !function.is_main()).count();
    if count >= rule.min {
        return Verdict::Holds;
    }
    let (count, min) = (text::counted(count, "function"), rule.min);
    let message = format!("The program has {count} besides `main`, and needs at least {min}.");
    code.unless(code.facts.outer_gap(), code.lacks(None, message))
}

pub fn class(code: &Code, rule: &ClassRule) -> Verdict {
    let facts = &code.facts;
    let wanted = rule.name.as_deref().map(|name| split_name(name).1);
    let fits = |class: &&Class| wanted.is_none_or(|name| class.name == name);
    let classes: Vec<_> = facts.classes.iter().filter(fits).collect();
    let doubt =
        facts.gaps.iter().find(|gap| gap.outer && wanted.is_none_or(|name| gap.mentions(name)));
    let Some(first) = classes.first() else {
        let named = rule.name.as_ref().map(|name| format!(" named `{name}`")).unwrap_or_default();
        return code
            .unless(doubt, code.lacks(None, format!("The program must define a class{named}.")));
    };
    if !rule.split {
        return Verdict::Holds;
    }

    let in_header = |file: usize| is_header(&code.sources[file].path);
    let declared = classes.iter().filter(|class| in_header(class.place.file));
    let declared: HashMap<_, _> = declared.map(|class| (&class.name, class.place)).collect();
    let main_file =
        facts.functions.iter().find(|function| function.is_main()).map(|main| main.place.file);
    let implemented = facts.functions.iter().any(|method| {
        method.owner.as_ref().is_some_and(|owner| declared.contains_key(owner))
            && !in_header(method.place.file)
            && Some(method.place.file) != main_file
    });
    if implemented {
        return Verdict::Holds;
    }
    const OWN_FILE: &str = "in a .cpp file of their own";
    let (name, place) = (&first.name, first.place);
    let (place, message) = match declared.into_iter().min_by_key(|(_, place)| *place) {
        Some((name, place)) => {
            (place, format!("The methods of `{name}` must be {OWN_FILE}, apart from `main`."))
        }
        None => {
            (place, format!("`{name}` must be declared in a header, with its methods {OWN_FILE}."))
        }
    };
    code.unless(doubt, code.lacks(Some(place), message))
}
