//! The length of functions, and whether any takes an array.

use std::collections::HashMap;

use crate::judge::source::verdict::Verdict;
use crate::spec::source_rule::LengthRule;
use crate::syntax::Code;
use crate::syntax::facts::{Binding, Facts, Function, Mutability, Shape, Variable, split_name};
use crate::syntax::gaps::Gap;

/// How many calls of one function are looked at.
const MAX_CALLS: usize = 64;
/// Through how many functions an argument is followed back.
const MAX_FORWARDING: usize = 3;

pub fn length(code: &Code, rule: &LengthRule) -> Verdict {
    let facts = &code.facts;
    let taker = rule.max_if_arrays_passed.and_then(|limit| Some((limit, array_taker(facts)?)));
    let (limit, reason) = match taker {
        Some((limit, function)) => (limit, format!(", since `{}` takes an array", function.name)),
        None => (rule.max, String::new()),
    };
    let named =
        |names: &[String], function: &Function| names.iter().any(|name| function.answers_to(name));
    let is_measured = |it: &&Function| {
        (if rule.only.is_empty() { it.is_outermost() } else { named(&rule.only, it) })
            && !named(&rule.except, it)
            && !facts.gap_at(it.place).is_some_and(|gap| gap.outer)
    };
    let measured = facts.functions.iter().filter(is_measured);
    let measured: Vec<_> = measured.map(|it| (it, it.last_line + 1 - it.place.line)).collect();
    let too_long = measured.iter().filter(|(_, lines)| *lines > limit).map(|(it, lines)| {
        (it.place, format!("`{}` has {lines} lines. It may have at most {limit}{reason}.", it.name))
    });

    // An unread part may hold a long function, or the one that takes an array.
    let strictest = rule.max_if_arrays_passed.map_or(limit, |other| other.min(limit));
    let hangs_on_arrays = measured.iter().any(|(_, lines)| *lines > strictest);
    let may_hold_one = |gap: &Gap| {
        gap.length() > strictest
            && (rule.only.is_empty()
                || rule.only.iter().any(|name| gap.mentions(split_name(name).1)))
    };
    let doubt = facts.gaps.iter().find(|gap| gap.outer && (hangs_on_arrays || may_hold_one(gap)));
    code.faults(too_long.collect(), doubt)
}

/// The first function that takes an array. One value by its address, `argv` and a C string are none.
fn array_taker(facts: &Facts) -> Option<&Function> {
    let passing = Passing::of(facts);
    let candidates = facts.functions.iter().filter(|it| !it.is_main() && facts.is_read(it.place));
    candidates.filter(|function| function.is_outermost()).find(|function| {
        let mut parameters = function.parameters.iter().enumerate();
        parameters.any(|(position, id)| passing.is_array(function, position, &facts.variables[*id]))
    })
}

/// A function's name, and a position among its parameters.
type Slot<'a> = (&'a str, usize);

/// What each function is given by its callers.
struct Passing<'a> {
    facts: &'a Facts,
    /// The variables that are passed whole.
    given: HashMap<Slot<'a>, Vec<&'a Variable>>,
    parameters: HashMap<Binding, Slot<'a>>,
}

impl<'a> Passing<'a> {
    fn of(facts: &'a Facts) -> Self {
        let variables: HashMap<_, _> =
            facts.variables.iter().map(|variable| (variable.binding(), variable)).collect();
        let mut given: HashMap<_, Vec<_>> = HashMap::new();
        for argument in &facts.arguments {
            let passed = given.entry((argument.callee.as_str(), argument.position)).or_default();
            if passed.len() < MAX_CALLS {
                passed.extend(variables.get(&argument.variable).copied());
            }
        }
        let mut parameters = HashMap::new();
        for function in &facts.functions {
            for (position, id) in function.parameters.iter().enumerate() {
                parameters
                    .insert(facts.variables[*id].binding(), (function.name.as_str(), position));
            }
        }
        Self { facts, given, parameters }
    }

    fn is_array(&self, function: &Function, position: usize, parameter: &Variable) -> bool {
        let given =
            self.given.get(&(function.name.as_str(), position)).map_or(&[][..], Vec::as_slice);
        let is_argv =
            |variable: &&Variable| self.parameters.get(&variable.binding()) == Some(&("main", 1));
        if parameter.name == "argv" || given.iter().any(is_argv) {
            return false;
        }
        let uses = self.facts.uses_of(&parameter.binding());
        let given_array = given.iter().any(|variable| variable.shape == Shape::Array);
        let given_letters = !uses.as_text
            && given.iter().any(|variable| self.holds_separate_letters(variable, MAX_FORWARDING));
        let indexed = uses.subscripts > 0;
        match parameter.shape {
            Shape::Array => true,
            Shape::Pointer => indexed || given_array,
            Shape::Inferred => given_array || (indexed && given_letters),
            Shape::Characters => indexed && given_letters,
            Shape::Single | Shape::Growable => false,
        }
    }

    /// Whether it is a `char` array that is nowhere treated as text. A parameter is what it is given.
    fn holds_separate_letters(&self, variable: &Variable, forwarding: usize) -> bool {
        if variable.shape != Shape::Characters || self.facts.uses_of(&variable.binding()).as_text {
            return false;
        }
        match self.parameters.get(&variable.binding()) {
            Some(slot) => {
                let mut given = self.given.get(slot).into_iter().flatten().take(4);
                forwarding > 0
                    && given.any(|variable| self.holds_separate_letters(variable, forwarding - 1))
            }
            None => variable.mutability != Mutability::PointsToConstant,
        }
    }
}
