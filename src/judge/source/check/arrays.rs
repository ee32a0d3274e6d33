//! Whether some data is in an array. Source does not say what an array is for, so any that could
//! hold the data is taken to, and only clear evidence fails.

use std::collections::{HashMap, HashSet};

use crate::judge::source::verdict::Verdict;
use crate::spec::source_rule::ArrayRule;
use crate::syntax::Code;
use crate::syntax::facts::{Array, Facts, Mutability, Scope, Shape, Uses, Variable};

/// An unread part with one of these may make an array.
const ARRAY_WORDS: [&str; 7] = ["[", "array", "vector", "malloc", "calloc", "Vec", "collect"];
/// The ways in which names count up.
const COUNTING: [&str; 6] = [
    "a b c d e f g h i j",
    "A B C D E F G H I J",
    "0 1 2 3 4 5 6 7 8 9",
    "1 2 3 4 5 6 7 8 9 10",
    "one two three four five six seven eight nine ten",
    "One Two Three Four Five Six Seven Eight Nine Ten",
];

pub fn array(code: &Code, rule: &ArrayRule) -> Verdict {
    let facts = &code.facts;
    let search = Search::new(facts, rule);
    let candidates: Vec<_> = facts.arrays.iter().filter(|array| search.fits(array)).collect();
    let verdict = match &rule.holder {
        Some(holder) => held_by(code, &search, holder, candidates),
        None => exists(code, &search, &candidates),
    };
    match verdict {
        Verdict::Holds => verdict,
        _ => code.unless(facts.gap_mentioning(&ARRAY_WORDS), verdict),
    }
}

fn exists(code: &Code, search: &Search, candidates: &[&Array]) -> Verdict {
    let of = &search.rule.of;
    let is_replaced = |series: &[&Variable]| {
        candidates.iter().any(|array| search.could_replace(array, series[0]))
    };
    if let Some(series) = search.series().into_iter().take(16).find(|series| !is_replaced(series)) {
        let names: Vec<_> = series.iter().map(|variable| format!("`{}`", variable.name)).collect();
        let message =
            format!("Keep {of} in an array, not in separate variables ({}).", names.join(", "));
        return code.lacks(Some(series[0].place), message);
    }
    if candidates.is_empty() {
        let message = format!("Keep {of} in an array. The program uses none that could hold {of}.");
        return code.lacks(None, message);
    }
    Verdict::Holds
}

fn held_by(code: &Code, search: &Search, holder: &str, mut candidates: Vec<&Array>) -> Verdict {
    let facts = &code.facts;
    // The likeliest candidates stand for the data.
    let likelihood = |array: &Array| (!array.is_constant, search.is_named(&array.name));
    let best = candidates.iter().map(|array| likelihood(array)).max();
    candidates.retain(|array| Some(likelihood(array)) == best);

    let scopes: HashSet<_> = facts.functions_named(holder).into_iter().map(Scope::Local).collect();
    let locals: Vec<_> =
        facts.variables.iter().filter(|variable| scopes.contains(&variable.scope)).collect();
    let classes = classes_within(facts, &locals);
    let receives_it =
        |local: &&Variable| local.shape != Shape::Single && search.is_named(&local.name);
    let has_pointer = locals
        .iter()
        .any(|local| matches!(local.shape, Shape::Pointer | Shape::Inferred | Shape::Characters));
    let is_member = |variable: &&Variable| matches!(&variable.scope, Scope::Field(class) if classes.contains(class.as_str()));
    let members: HashSet<_> =
        facts.variables.iter().filter(is_member).map(|member| member.name.as_str()).collect();
    let is_held = |array: &&Array| match &array.scope {
        Some(Scope::Field(class)) => classes.contains(class.as_str()),
        Some(scope) => scopes.contains(scope),
        None => has_pointer || members.contains(array.name.as_str()),
    };
    if scopes.is_empty() || candidates.iter().any(is_held) || locals.iter().any(receives_it) {
        return Verdict::Holds;
    }
    candidates.first().map_or(Verdict::Holds, |array| {
        let (data, name) = (&search.rule.of, &array.name);
        let message =
            format!("`{holder}` should hold {data}, but `{name}` is declared outside it.");
        code.lacks(Some(array.place), message)
    })
}

/// The types of these variables, of their fields, and so on.
fn classes_within<'a>(facts: &'a Facts, variables: &[&'a Variable]) -> HashSet<&'a str> {
    let mut fields: HashMap<&str, Vec<&str>> = HashMap::new();
    for variable in &facts.variables {
        if let Scope::Field(class) = &variable.scope {
            fields.entry(class).or_default().push(&variable.base);
        }
    }
    let mut pending: Vec<_> = variables.iter().map(|variable| variable.base.as_str()).collect();
    if variables.iter().any(|variable| variable.shape == Shape::Inferred && !variable.is_counter) {
        pending.extend(fields.keys());
    }
    let mut classes = HashSet::new();
    while let Some(class) = pending.pop() {
        classes.insert(class);
        pending.extend(fields.remove(class).unwrap_or_default());
    }
    classes
}

fn least_size(dimensions: &[Option<u64>]) -> u64 {
    dimensions.iter().flatten().fold(1, |size, dimension| size.saturating_mul(*dimension))
}

fn has_any(name: &str, words: &[String]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(&word.to_lowercase()))
}

struct Search<'a> {
    facts: &'a Facts,
    rule: &'a ArrayRule,
    /// Classes that have an array as a field.
    with_arrays: HashSet<&'a str>,
    /// How many changing arrays are past `max_size`.
    oversized: usize,
}

impl<'a> Search<'a> {
    fn new(facts: &'a Facts, rule: &'a ArrayRule) -> Self {
        let class = |array: &'a Array| match &array.scope {
            Some(Scope::Field(class)) => Some(class.as_str()),
            _ => None,
        };
        let is_oversized = |array: &&Array| {
            !array.is_constant
                && rule.max_size.is_some_and(|max| least_size(&array.dimensions) > max)
        };
        let oversized = facts.arrays.iter().filter(is_oversized).count();
        let with_arrays = facts.arrays.iter().filter_map(class).collect();
        Self { facts, rule, with_arrays, oversized }
    }

    fn is_named(&self, name: &str) -> bool {
        has_any(name, &self.rule.names)
    }

    fn uses_of(&self, array: &Array) -> Uses {
        let binding = array.scope.as_ref().map(|scope| scope.binding(&array.name));
        binding.map(|binding| self.facts.uses_of(&binding)).unwrap_or_default()
    }

    /// The dimensions that hold data. Those of a text's letters count only if it is indexed so deep.
    fn dimensions(&self, array: &'a Array) -> &'a [Option<u64>] {
        let uses = self.uses_of(array);
        // The function that is given some letters may be the one that indexes them.
        let may_change = !array.is_constant && !uses.as_text && (uses.assigned || uses.passed);
        let subscripts = uses.subscripts.max(usize::from(may_change && array.base == "char"));
        match array.dimensions.split_last() {
            Some((_, outer)) if array.holds_text && subscripts < array.dimensions.len() => outer,
            _ => &array.dimensions,
        }
    }

    fn fits(&self, array: &'a Array) -> bool {
        let is_unused = |scope: &Scope| !self.facts.uses.contains_key(&scope.binding(&array.name));
        if array.scope.as_ref().is_some_and(is_unused) || (self.rule.changes && array.is_constant) {
            return false;
        }
        let dimensions = self.dimensions(array);
        let least = least_size(dimensions);
        let may_be_more =
            dimensions.contains(&None) || self.with_arrays.contains(array.base.as_str());
        let is_mere_text =
            dimensions.is_empty() || (array.base == "char" && self.uses_of(array).as_input);

        let may_be_more = may_be_more && !has_any(&array.name, &self.rule.other_names);
        let large_enough = may_be_more || self.rule.min_size.is_none_or(|min| least >= min);
        // Past `max_size` it is taken for other data, unless there is a second array for that.
        let is_spare = self.oversized > 1
            && array.base != "char"
            && !has_any(&array.name, &self.rule.other_names);
        let small_enough = is_spare || self.rule.max_size.is_none_or(|max| least <= max);
        self.is_named(&array.name) || (!is_mere_text && large_enough && small_enough)
    }

    /// Whether the array could be what holds the data, with the series there for another purpose.
    fn could_replace(&self, array: &'a Array, member: &Variable) -> bool {
        let is_likely = self.dimensions(array).iter().any(|size| {
            size.is_none()
                || *size == self.rule.min_size
                || (*size > self.rule.min_size && self.is_named(&array.name))
        });
        let is_alike = (array.base == "char") == (member.base == "char")
            || self.facts.own_types.contains(&array.base);
        !array.is_constant && is_likely && is_alike
    }

    /// Each run of exactly `min_size` changing variables whose names count up, as `posA` to `posD`.
    fn series(&self) -> Vec<Vec<&'a Variable>> {
        let Some(length) = self.rule.min_size.filter(|size| (3..=9).contains(size)) else {
            return Vec::new();
        };
        let changes = |variable: &&Variable| {
            let uses = self.facts.uses_of(&variable.binding());
            matches!(variable.shape, Shape::Single | Shape::Inferred)
                && variable.mutability == Mutability::Mutable
                && (uses.assigned || uses.passed)
                && !uses.stored
                && self.facts.is_read(variable.place)
        };
        let members: Vec<_> = self.facts.variables.iter().filter(changes).collect();
        let by_name: HashMap<_, _> =
            members.iter().map(|it| ((&it.scope, it.name.clone()), *it)).collect();
        let mut found = Vec::new();
        for (first, marks) in members.iter().flat_map(|first| COUNTING.map(|marks| (first, marks)))
        {
            for (at, start) in first.name.match_indices(marks.split(' ').next().unwrap_or(marks)) {
                let (before, after) = (&first.name[..at], &first.name[at + start.len()..]);
                let named = |mark| (&first.scope, format!("{before}{mark}{after}"));
                let series: Vec<_> =
                    marks.split(' ').map_while(|mark| by_name.get(&named(mark)).copied()).collect();
                if series.len() as u64 == length
                    && series.iter().all(|member| member.base == first.base)
                {
                    found.push(series);
                }
            }
        }
        found
    }
}
