//! The API's evidence: what a script says for and against the rubric's parts.

use mlua::{Table, Value};

use super::fields::{Fields, Text};
use super::parts::{criterion, criterion_named, one_part, parts};
use super::referee::Referee;
use super::runs;
use super::state::{Native, State};
use crate::judge::evidence::{Observation, Reading, Tally};
use crate::judge::transcript;
use crate::model::{COMPLETES, Finding, FindingCode, suggestion};
use crate::play::prompts;
use crate::play::stage::Mark;
use crate::spec::transcript::Expected;
use crate::spec::{Basis, Criterion, Part, PartId};
use crate::text;

const LONGEST_MESSAGE: usize = 2000;

type Said = (String, Text, Option<Table>);

pub fn define(native: &Native) -> mlua::Result<()> {
    native.define("pass", |_, state, name: mlua::BorrowedStr| {
        record(state, one_part(state, &name)?, |tally| tally.passed = true);
        Ok(())
    })?;
    native.define("fail", |_, state, (name, message, details): Said| {
        let observation = observe(state, FindingCode::BrokenRule, message, details)?;
        // A run that was never started shows nothing against the program.
        let void = observation.at.as_ref().is_some_and(|at| at.void);
        record(state, one_part(state, &name)?.filter(|_| !void), |tally| {
            tally.against.add(observation.clone())
        });
        Ok(())
    })?;
    native.define("unjudged", |_, state, (name, message, details): Said| {
        let observation = observe(state, FindingCode::NoVerdict, message, details)?;
        record(state, parts(state, &name)?, |tally| tally.doubts.add(observation.clone()));
        Ok(())
    })?;
    native.define(
        "blocked",
        |_, state, (name, by, message, details): (String, String, _, _)| {
            let mut observation = observe(state, FindingCode::Blocked, message, details)?;
            let by = by.split('.').next().unwrap_or_default();
            let is_counted = by == COMPLETES || criterion_named(state, by)?.is_some();
            observation.finding.cause = is_counted.then(|| by.to_owned());
            record(state, parts(state, &name)?, |tally| tally.blocks.add(observation.clone()));
            Ok(())
        },
    )?;
    native.define("notice", |_, state, Text(message)| {
        if !state.referee.hidden && state.referee.memory.is_none() {
            state.evidence.borrow_mut().notice(sentence(&message));
        }
        Ok(())
    })?;
    native.define("trace", |_, state, (at, Text(line), Text(meaning)): (Value, _, _)| {
        if state.referee.tracing && state.referee.memory.is_none() {
            let reading = mark_of(state, at, "at")?.map(|at| Reading { at, line, meaning });
            state.evidence.borrow_mut().readings.extend(reading);
        }
        Ok(())
    })?;
    native.define("skip", |_, state, name: String| {
        record(state, parts(state, &name)?, |tally| tally.skipped = true);
        Ok(())
    })?;
    native.define("note", |_, state, (name, message, details): Said| {
        let note = observe(state, FindingCode::Note, message, details)?;
        if let Some(criterion) = criterion(state, &name)? {
            state.evidence.borrow_mut().note(criterion, note);
        }
        Ok(())
    })?;
    native.define("transcript", |_, state, (name, part): (String, String)| {
        hold_to_transcript(state, &name, &part)
    })?;
    native.define("judged_parts", |_, state, ()| {
        let Referee { spec, script, .. } = &*state.referee;
        let own = spec.parts().filter(|(_, criterion, part)| {
            criterion.script.as_ref() == Some(script) && matches!(part.basis, Basis::Script)
        });
        let name = |(_, criterion, part): (_, &Criterion, &Part)| match criterion.parts.len() {
            1 if part.id == criterion.id || part.id.is_empty() => criterion.id.clone(),
            _ => format!("{}.{}", criterion.id, part.id),
        };
        Ok(own.map(name).collect::<Vec<_>>())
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
    let played = transcript::play_one(referee.stage()?, &referee.spec, name, &referee.answers);
    let Some(mut attempt) = state.or_end_script(played)?.filter(|one| !one.run.is_void()) else {
        return Ok(false);
    };
    attempt.witness(referee.hidden, &mut state.evidence.borrow_mut());
    for observation in attempt.mismatch.iter_mut().chain(&mut attempt.doubt) {
        observation.finding.hidden = referee.hidden;
    }
    record(state, part, |tally| attempt.count(tally));
    Ok(attempt.complaint().is_none())
}

fn record(state: &State, parts: impl IntoIterator<Item = PartId>, change: impl Fn(&mut Tally)) {
    let mut evidence = state.evidence.borrow_mut();
    parts.into_iter().for_each(|part| change(evidence.part(part)));
}

fn sentence(message: &str) -> String {
    text::harmless(&text::shorten(message, LONGEST_MESSAGE)).into_owned()
}

fn mark_of(state: &State, value: Value, key: &str) -> mlua::Result<Option<Mark>> {
    match value {
        Value::Nil | Value::Boolean(false) => Ok(None),
        Value::Table(run) => runs::mark(state, &run).map(Some),
        Value::UserData(mark) if mark.is::<Mark>() => Ok(Some(mark.borrow::<Mark>()?.clone())),
        _ => Err(mlua::Error::runtime(format!("`{key}` must be a run or a mark"))),
    }
}

fn observe(
    state: &State,
    code: FindingCode,
    Text(message): Text,
    details: Option<Table>,
) -> mlua::Result<Observation> {
    let details = Fields::new(details, &["at", "earlier", "expected", "printed", "kind", "stuck"])?;
    let mark = |key| mark_of(state, details.get(key)?.unwrap_or(Value::Nil), key);
    let at = mark("at")?;
    let mut finding = Finding::new(code, sentence(&message));
    finding.hidden = state.referee.hidden;
    if let Some(expected) = details.text("expected")? {
        if code == FindingCode::BrokenRule {
            finding.code = FindingCode::WrongText;
        }
        finding.diff = transcript::diff(
            &Expected::literal(&expected),
            &details.text("printed")?.unwrap_or_default(),
        );
    }
    let asking = match details.get("stuck")? {
        Some(Value::Boolean(true)) => at.clone(),
        _ => mark("stuck")?,
    };
    if let Some(Mark { screen, .. }) = asking {
        state.evidence.borrow_mut().meet_question(prompts::foot(&screen));
        if code == FindingCode::NoVerdict {
            finding.code = FindingCode::UnansweredQuestion;
        }
        finding.question = Some(prompts::quotable(&prompts::question(&screen)));
    }
    Ok(Observation {
        kind: details.text("kind")?.unwrap_or_default(),
        at,
        earlier: mark("earlier")?,
        ..finding.into()
    })
}
