//! Runs as their referee read them, line by line.

use std::sync::Arc;

use super::{Candidate, Options, Prepared, judge, require_known};
use crate::judge::evidence::{Evidence, Reading};
use crate::model::Result;
use crate::play::plan;
use crate::play::stage::Mark;
use crate::spec::Spec;

pub struct Traced {
    /// The run, in the words that `replay` takes.
    pub plan: String,
    /// The findings that point at its last turn.
    pub findings: Vec<String>,
    pub turns: Vec<TracedTurn>,
}

pub struct TracedTurn {
    pub typed: Option<String>,
    /// Each line, with all that the referee made of it.
    pub lines: Vec<(String, Vec<String>)>,
}

/// The runs that findings point at, or else the one of which most was read; or the first `first` runs.
pub fn trace(
    spec: &Spec,
    candidate: Candidate,
    options: &Options,
    first: Option<usize>,
) -> Result<Vec<Traced>> {
    require_known(spec, &options.only)?;
    let prepared = Prepared::all(spec, candidate, options)?;
    let (_, evidence) =
        judge(spec, &prepared, &Options { tracing: true, ..options.clone() }, &|_| {})?;
    let mut runs: Vec<Vec<&Reading>> = Vec::new();
    for reading in &evidence.readings {
        match runs.iter_mut().rfind(|run| is_same_run(&run[0].at, &reading.at)) {
            Some(run) => run.push(reading),
            None => runs.push(vec![reading]),
        }
    }
    let end = |run: &Vec<&Reading>| {
        let last = run.iter().map(|reading| &reading.at).max_by_key(|at| at.inputs);
        last.map(|at| (at.clone(), Vec::new()))
    };
    let chosen = match (first, pointed_at(spec, options, &evidence)) {
        (Some(count), _) => runs.iter().take(count).filter_map(end).collect(),
        (None, pointed) if pointed.is_empty() => {
            runs.iter().max_by_key(|run| run.len()).and_then(end).into_iter().collect()
        }
        (None, pointed) => pointed,
    };
    let follow = |(at, findings): (Mark, Vec<String>)| {
        let readings = runs.iter().find(|run| is_same_run(&run[0].at, &at));
        let turns = turns(&at, readings.map_or(&[], Vec::as_slice))?;
        Ok(Traced { plan: at.plan().to_string(), findings, turns })
    };
    chosen.into_iter().map(follow).collect()
}

fn is_same_run(a: &Mark, b: &Mark) -> bool {
    Arc::ptr_eq(&a.record, &b.record)
}

fn pointed_at(spec: &Spec, options: &Options, evidence: &Evidence) -> Vec<(Mark, Vec<String>)> {
    let mut turns: Vec<(Mark, Vec<String>)> = Vec::new();
    for (part, tally) in &evidence.parts {
        let id = &spec.criteria[part.criterion].id;
        let is_asked = options.only.is_empty() || options.only.contains(id);
        for seen in tally.against.iter().chain(tally.doubts.iter()).filter(|_| is_asked) {
            let Some(at) = &seen.at else { continue };
            let message = &seen.finding.message;
            let is_here = |known: &Mark| is_same_run(known, at) && known.inputs == at.inputs;
            match turns.iter_mut().find(|(known, _)| is_here(known)) {
                Some((_, told)) if told.contains(message) => {}
                Some((_, told)) => told.push(message.clone()),
                None => turns.push((at.clone(), vec![message.clone()])),
            }
        }
    }
    turns
}

/// A reading belongs to the last line with its text at its own turn or, since a referee may read several
/// screens as one, at an earlier turn.
fn turns(until: &Mark, readings: &[&Reading]) -> Result<Vec<TracedTurn>> {
    let mut turns = Vec::new();
    until.record.stage.follow(&until.plan(), |input, run| {
        let lines = run.screen().lines().map(|line| (line.to_owned(), Vec::new())).collect();
        turns.push(TracedTurn { typed: input.map(plan::shown), lines });
    })?;
    for Reading { at, line, meaning } in readings {
        let Some(turns) = turns.get_mut(..=at.inputs) else { continue };
        let has_it = |(text, _): &(String, _)| text.trim() == line.trim();
        let Some(turn) = turns.iter_mut().rfind(|turn| turn.lines.iter().any(has_it)) else {
            continue;
        };
        // Of equal lines, each reading goes to the first that has the fewest.
        let same = turn.lines.iter_mut().filter(|known| has_it(known));
        if let Some((_, meanings)) = same.min_by_key(|(_, meanings)| meanings.len())
            && !meanings.contains(meaning)
        {
            meanings.push(meaning.clone());
        }
    }
    Ok(turns)
}
