//! Mutable globals, and numbers that should be constants.

use std::collections::{BTreeMap, HashSet};

use crate::judge::source::verdict::Verdict;
use crate::model::{Finding, FindingCode};
use crate::spec::source_rule::{ConstantsRule, GlobalsRule};
use crate::syntax::Code;
use crate::syntax::facts::{Facts, Mutability, Scope, Variable};
use crate::syntax::gaps::Gap;
use crate::text;

pub fn globals(code: &Code, rule: &GlobalsRule) -> Verdict {
    let facts = &code.facts;
    let read =
        || facts.variables.iter().filter(|it| facts.is_read(it.place) && !it.name.is_empty());
    // C may declare one variable twice.
    let mut seen = HashSet::new();
    let globals: Vec<_> = read()
        .filter(|variable| variable.scope == Scope::Global && is_mutable(facts, variable))
        .filter(|variable| seen.insert((variable.place.file, &variable.name)))
        .collect();
    let locals = read().filter(|variable| matches!(variable.scope, Scope::Local(_))).count();
    let allows = |globals: usize, locals: usize| {
        globals <= rule.max
            || rule.or_percent.is_some_and(|percent| globals * 100 <= percent * (globals + locals))
    };

    // Any name in an unread part may be a variable.
    let is_name = |word: &&String| word.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let names = |gap: &Gap| gap.words.iter().filter(is_name).count();
    if allows(globals.len(), locals) {
        let hidden: usize = facts.gaps.iter().filter(|gap| gap.outer).map(names).sum();
        let doubt = facts.outer_gap().filter(|_| !allows(globals.len() + hidden, locals));
        return code.unless(doubt, Verdict::Holds);
    }
    let hidden: usize = facts.gaps.iter().map(names).sum();
    let doubt = facts.gaps.first().filter(|_| allows(globals.len(), locals + hidden));

    let count = text::counted(globals.len(), "global variable");
    let summary = match (rule.max, rule.or_percent) {
        (0, None) => None,
        (max, None) => Some(format!("The program has {count}. It may have at most {max}.")),
        (max, Some(percent)) => Some(format!(
            "The program has {count} among {} variables in all. It may have at most {max}, or {percent}% of them.",
            globals.len() + locals
        )),
    };
    let each = globals.iter().map(|variable| {
        let advice =
            "Make it a constant, or a local variable that is passed to the functions that need it.";
        (variable.place, format!("`{}` is a global variable. {advice}", variable.name))
    });
    let summary = summary.map(|text| Finding::new(FindingCode::BrokenSourceRule, text));
    let findings = summary.into_iter().chain(code.findings(each.collect()));
    code.unless(doubt, Verdict::Broken(findings.collect()))
}

fn is_mutable(facts: &Facts, variable: &Variable) -> bool {
    match variable.mutability {
        Mutability::Constant => false,
        Mutability::PointsToConstant => facts.uses_of(&variable.binding()).assigned,
        Mutability::Mutable => true,
    }
}

pub fn constants(code: &Code, rule: &ConstantsRule) -> Verdict {
    let facts = &code.facts;
    let is_constant = |value: &i64| facts.constant_numbers.contains(value);
    // Source has no negative literals, only a minus before one.
    let wanted = rule.values.iter().map(|value| value.saturating_abs());
    let wanted: HashSet<_> = wanted.filter(|value| !is_constant(value)).collect();
    let mut loose = BTreeMap::new();
    for (value, place) in facts.loose_numbers.iter().filter(|(value, _)| wanted.contains(value)) {
        loose.entry(*value).or_insert(*place);
    }
    let unread = |value: &i64| facts.gap_mentioning(&[&value.to_string()]);
    let doubtful: Vec<_> = wanted.iter().filter_map(unread).collect();
    loose.retain(|value, _| unread(value).is_none());
    if loose.len() <= rule.tolerate {
        let doubt = doubtful.iter().copied().min_by_key(|gap| gap.place());
        let could_exceed = loose.len() + doubtful.len() > rule.tolerate;
        return code.unless(doubt.filter(|_| could_exceed), Verdict::Holds);
    }
    let numbers = loose.keys().map(i64::to_string).collect::<Vec<_>>().join(", ");
    let message = format!("Make {} named constants. These are in no constant: {numbers}.", rule.of);
    code.lacks(loose.into_values().min(), message)
}
