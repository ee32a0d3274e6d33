//! The API's evidence: what a script says for and against the rubric's parts.

use mlua::{Table, Value};

use super::fields::{Fields, Text};
use super::runs;
use super::state::{Native, State};
use crate::judge::evidence::{Observation, Tally};
use crate::judge::play::Mark;
use crate::judge::{prompts, transcript};
use crate::report::Finding;
use crate::spec::transcript::Expected;
use crate::spec::{Basis, PartId, suggestion};
use crate::text;

const LONGEST_MESSAGE: usize = 2000;

type Said = (String, Text, Option<Table>);

pub fn define(native: &Native) -> mlua::Result<()> {
    native.define("pass", |_, state, name: mlua::BorrowedStr| {
        record(state, one_part(state, &name)?, |tally| tally.passed = true);
        Ok(())
    })?;
    native.define("fail", |_, state, (name, message, details): Said| {
        let observation = observe(state, message, details)?;
        // A run that was never started shows nothing against the program.
        let void = observation.at.as_ref().is_some_and(|at| at.void);
        record(state, one_part(state, &name)?.filter(|_| !void), |tally| {
            tally.against.add(observation.clone())
        });
        Ok(())
    })?;
    native.define("unjudged", |_, state, (name, message, details): Said| {
        let observation = observe(state, message, details)?;
        record(state, parts(state, &name)?, |tally| tally.doubts.add(observation.clone()));
        Ok(())
    })?;
    native.define("skip", |_, state, name: String| {
        record(state, parts(state, &name)?, |tally| tally.skipped = true);
        Ok(())
    })?;
    native.define("note", |_, state, (name, message, details): Said| {
        let note = observe(state, message, details)?;
        if let Some(criterion) = criterion(state, &name)? {
            state.evidence.borrow_mut().note(criterion, note);
        }
        Ok(())
    })?;
    native.define("transcript", |_, state, (name, part): (String, String)| {
        hold_to_transcript(state, &name, &part)
    })?;
    native.define("wanted", |_, state, name: String| {
        Ok(criterion(state, &name)?.is_some_and(|index| state.referee.wanted[index]))
    })
}

/// Plays a stored transcript as evidence for or against a part, and tells whether it held.
fn hold_to_transcript(state: &State, name: &str, part: &str) -> mlua::Result<bool> {
    let referee = &state.referee;
    let stored = &referee.spec.transcripts;
    let Some(written) = stored.get(name) else {
        let help = suggestion(name, stored.keys().map(String::as_str));
        return Err(mlua::Error::runtime(format!("there is no transcript named `{name}`; {help}")));
    };
    if referee.memory.is_some() {
        return Err(mlua::Error::runtime("a memory script cannot play a transcript"));
    }
    let part = one_part(state, part)?;
    state.spend(runs::START_COST + runs::INPUT_COST * written.inputs.len() as u64)?;
    let attempt = state.vital(transcript::play(&referee.stage, name, written))?;
    if attempt.run.is_void() {
        return Ok(false);
    }
    attempt.witness(referee.hidden, &mut state.evidence.borrow_mut());
    let Some(mut mismatch) = attempt.mismatch else {
        record(state, part, |tally| tally.passed = true);
        return Ok(true);
    };
    mismatch.finding.hidden = referee.hidden;
    record(state, part, |tally| tally.against.add(mismatch.clone()));
    Ok(false)
}

fn record(state: &State, parts: impl IntoIterator<Item = PartId>, change: impl Fn(&mut Tally)) {
    let mut evidence = state.evidence.borrow_mut();
    parts.into_iter().for_each(|part| change(evidence.part(part)));
}

/// The index of a criterion; none where what this script says of it does not count.
fn criterion(state: &State, id: &str) -> mlua::Result<Option<usize>> {
    let referee = &state.referee;
    let criteria = &referee.spec.criteria;
    let Some(index) = criteria.iter().position(|criterion| criterion.id == id) else {
        if referee.spec.scoring.ignore.iter().any(|ignored| ignored == id) {
            return Ok(None);
        }
        let help = suggestion(id, criteria.iter().map(|criterion| criterion.id.as_str()));
        let leave_out = "(to leave it out on purpose, list it under `ignore` in [scoring])";
        return Err(mlua::Error::runtime(format!(
            "the spec has no criterion named `{id}` {leave_out}; {help}"
        )));
    };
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
fn parts(state: &State, name: &str) -> mlua::Result<Vec<PartId>> {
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

fn observe(
    state: &State,
    Text(message): Text,
    details: Option<Table>,
) -> mlua::Result<Observation> {
    let details = Fields::new(details, &["at", "earlier", "expected", "printed", "kind", "stuck"])?;
    let mark = |key| match details.get(key)? {
        None | Some(Value::Boolean(false)) => Ok(None),
        Some(Value::Table(run)) => runs::mark(state, &run).map(Some),
        Some(Value::UserData(mark)) if mark.is::<Mark>() => {
            Ok(Some(mark.borrow::<Mark>()?.clone()))
        }
        Some(_) => Err(mlua::Error::runtime(format!("`{key}` must be a run or a mark"))),
    };
    let at = mark("at")?;
    let mut finding = Finding::new(text::harmless(&text::shorten(&message, LONGEST_MESSAGE)));
    finding.hidden = state.referee.hidden;
    if let Some(expected) = details.text("expected")? {
        finding.diff = transcript::diff(
            &Expected::literal(&expected),
            &details.text("printed")?.unwrap_or_default(),
        );
    }
    if details.get("stuck")? == Some(true) {
        finding.question = at.as_ref().map(|at| prompts::quotable(&prompts::question(&at.screen)));
    }
    Ok(Observation {
        finding,
        kind: details.text("kind")?.unwrap_or_default(),
        at,
        earlier: mark("earlier")?,
    })
}
