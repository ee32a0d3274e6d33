//! The criteria and parts that a script names.

use super::state::State;
use crate::model::suggestion;
use crate::spec::{Basis, PartId};

/// The index of a criterion; none where the rubric leaves it out on purpose.
pub fn criterion_named(state: &State, id: &str) -> mlua::Result<Option<usize>> {
    let spec = &state.referee.spec;
    let index = spec.criteria.iter().position(|criterion| criterion.id == id);
    if index.is_some() || spec.scoring.ignore.iter().any(|ignored| ignored == id) {
        return Ok(index);
    }
    let help = suggestion(id, spec.criteria.iter().map(|criterion| criterion.id.as_str()));
    let leave_out = "(to leave it out on purpose, list it under `ignore` in [scoring])";
    Err(mlua::Error::runtime(format!("the spec has no criterion named `{id}` {leave_out}; {help}")))
}

/// The same; none too where what this script says of it does not count.
pub fn criterion(state: &State, id: &str) -> mlua::Result<Option<usize>> {
    let referee = &state.referee;
    let criteria = &referee.spec.criteria;
    let Some(index) = criterion_named(state, id)? else { return Ok(None) };
    match referee.memory {
        Some(part) => Ok((part.criterion == index).then_some(index)),
        None if criteria[index].script.as_ref() == Some(&referee.script) => Ok(Some(index)),
        None => Err(mlua::Error::runtime(format!(
            "the criterion `{id}` does not name {} as its `script`",
            referee.script
        ))),
    }
}

/// The parts that `criterion` or `criterion.part` names.
pub fn parts(state: &State, name: &str) -> mlua::Result<Vec<PartId>> {
    let (id, part_id) = name.split_once('.').map_or((name, None), |(id, part)| (id, Some(part)));
    let Some(index) = criterion(state, id)? else { return Ok(Vec::new()) };
    if let Some(memory) = state.referee.memory {
        return Ok(vec![memory]);
    }
    let judged = || {
        state.referee.spec.criteria[index]
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| matches!(part.basis, Basis::Script))
    };
    let named = judged().filter(|(_, part)| part_id.is_none_or(|id| part.id == id));
    let named: Vec<PartId> = named.map(|(part, _)| PartId { criterion: index, part }).collect();
    match part_id {
        Some(part) if named.is_empty() => {
            let help = suggestion(part, judged().map(|(_, part)| part.id.as_str()));
            Err(mlua::Error::runtime(format!(
                "`{id}` has no part named `{part}` for a script to judge; {help}"
            )))
        }
        None if named.is_empty() => Err(mlua::Error::runtime(format!(
            "a person marks `{id}`, so a script can only `note` things for it"
        ))),
        _ => Ok(named),
    }
}

pub fn one_part(state: &State, name: &str) -> mlua::Result<Option<PartId>> {
    match parts(state, name)?[..] {
        [] => Ok(None),
        [part] => Ok(Some(part)),
        [first, ..] => {
            let example = &state.referee.spec.criteria[first.criterion].parts[first.part].id;
            Err(mlua::Error::runtime(format!(
                "`{name}` has several parts; name one, as in `{name}.{example}`"
            )))
        }
    }
}
