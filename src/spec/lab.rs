//! A lab: a spec whose criteria judge several programs.

use super::rubric::{Basis, Criterion, Part};
use crate::model::path;

/// The programs that these criteria judge, in order. `None` is the one that has no name.
pub fn programs<'a>(criteria: impl Iterator<Item = &'a Criterion>) -> Vec<Option<&'a str>> {
    let mut all = Vec::new();
    for criterion in criteria.filter(|criterion| !is_for_each(criterion)) {
        let program = criterion.program.as_deref();
        all.extend((!all.contains(&program)).then_some(program));
    }
    if all.is_empty() { vec![None] } else { all }
}

/// It names no program, and starts none by itself.
fn is_for_each(criterion: &Criterion) -> bool {
    criterion.program.is_none() && criterion.parts.iter().all(|part| copy(&part.basis).is_some())
}

fn copy(basis: &Basis) -> Option<Basis> {
    match basis {
        Basis::Source(rule) => Some(Basis::Source(rule.clone())),
        Basis::Memory(memory) if memory.script.is_none() => Some(Basis::Memory(memory.clone())),
        Basis::NoWarnings(flags) => Some(Basis::NoWarnings(flags.clone())),
        Basis::Formatted(style) => Some(Basis::Formatted(style.clone())),
        _ => None,
    }
}

/// Gives each part its program. A criterion that is for every program has its parts once for each, so
/// that one program's fault costs only its share. A program that is only a bonus has no share.
pub fn assign(criteria: &mut [Criterion]) {
    let is_due = |criterion: &&Criterion| !criterion.bonus;
    let mut due = programs(criteria.iter().filter(is_due));
    due.retain(|program| programs(criteria.iter()).contains(program));
    if due.is_empty() {
        due = programs(criteria.iter());
    }
    let due: Vec<_> = due.into_iter().map(|name| name.map(str::to_owned)).collect();
    for criterion in criteria {
        if !is_for_each(criterion) {
            criterion.parts.iter_mut().for_each(|part| part.program.clone_from(&criterion.program));
            continue;
        }
        let for_program = |program: &Option<String>, part: &Part| {
            let id = match program.as_deref().filter(|_| due.len() > 1) {
                Some(name) => path::join(name, &part.id),
                None => part.id.clone(),
            };
            let (basis, languages) = (copy(&part.basis)?, part.languages.clone());
            Some(Part { id, program: program.clone(), basis, languages, ..*part })
        };
        let each = due
            .iter()
            .flat_map(|it| criterion.parts.iter().filter_map(|part| for_program(it, part)));
        criterion.parts = each.collect();
    }
}
