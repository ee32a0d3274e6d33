//! Gathers the evidence of cases and generated inputs.

use std::sync::Arc;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use super::model::Model;
use super::mutate::even_sample;
use crate::jobs;
use crate::judge::cases::{self, Attempt, Judge, generated, show};
use crate::judge::evidence::{Evidence, Observation, Tally};
use crate::model::{File, Finding, FindingCode, Result};
use crate::play::diagnosis::Mishap;
use crate::play::feeder::Feeder;
use crate::spec::calls::Trial;
use crate::spec::cases::Case;
use crate::spec::{Basis, Criterion, Memory, Part, PartId, Spec};

/// Of one criterion, this many failing cases are told in full.
const MOST_TOLD: usize = 10;
/// Unless the spec says otherwise, the sanitized build plays this many of a criterion's cases, and of
/// a generator's inputs.
const SANITIZED_CASES: usize = 100;
const SANITIZED_INPUTS: usize = 30;
/// A longer input does not go into a command.
const LONGEST_REPLAYED: usize = 1000;

pub type Placed<'a> = (PartId, &'a Criterion, &'a Part);

/// The piped parts of one program.
pub struct PipedParts<'a> {
    spec: &'a Spec,
    model: Arc<Model>,
    parts: Vec<Placed<'a>>,
    seed: u64,
}

impl<'a> PipedParts<'a> {
    pub fn new(spec: &'a Spec, parts: impl Iterator<Item = Placed<'a>>, seed: u64) -> Result<Self> {
        let model = Model::of(spec)?;
        let parts = parts.filter(|(.., part)| part.basis.is_piped()).collect();
        Ok(Self { spec, seed: model.seed(seed), model, parts })
    }

    fn with_judge<T>(&self, criterion: &Criterion, work: impl FnOnce(&Judge) -> T) -> T {
        let model = |case: &Case| self.model.answer(criterion.program.as_deref(), case);
        work(&Judge { spec: self.spec, model: &model })
    }

    /// Asks the model for every answer, so that a fault of the spec shows whatever the candidate does.
    pub fn ask_model(&self) -> Result<()> {
        for (_, criterion, part) in &self.parts {
            let subject = subject(part);
            for case in self.cases_of(part)? {
                self.with_judge(criterion, |judge| judge.answer(&case, &subject))?;
            }
        }
        Ok(())
    }

    fn cases_of(&self, part: &Part) -> Result<Vec<Case>> {
        Ok(match &part.basis {
            Basis::Case(case) => vec![Case::clone(case)],
            Basis::Generated(generator) => {
                let inputs = generated::inputs(self.spec, generator, self.seed)?;
                inputs.into_iter().map(|made| made.case).collect()
            }
            _ => Vec::new(),
        })
    }

    /// With a second job, the model works out its answers meanwhile.
    pub fn play(
        &self,
        feeder: &(dyn Fn() -> Result<Feeder> + Sync),
        jobs: usize,
    ) -> Result<Evidence> {
        let work = |is_model: &bool| match is_model {
            true => self.ask_model().map(|()| Evidence::default()),
            false => self.play_in_turn(&mut feeder()?),
        };
        Ok(Evidence::merged(jobs::try_map(&[true, false], jobs, work)?))
    }

    fn play_in_turn(&self, feeder: &mut Feeder) -> Result<Evidence> {
        let mut evidence = Evidence::default();
        for parts in self.parts.chunk_by(|a, b| a.0.criterion == b.0.criterion) {
            let mut failed = 0;
            for placed @ (id, criterion, part) in parts {
                let attempt = self.with_judge(criterion, |judge| match &part.basis {
                    _ if feeder.is_spent() => Ok(None),
                    Basis::Case(case) => {
                        judge.attempt(feeder, case, &*judge.answer(case, &subject(part))?).map(Some)
                    }
                    Basis::Generated(generator) => judge.search(feeder, generator, self.seed),
                    _ => Ok(None),
                })?;
                let Some(attempt) = attempt else {
                    evidence.over_budget = true;
                    continue;
                };
                evidence.completes.passed = true;
                let Some(mut seen) = observed(&attempt, placed) else {
                    evidence.part(*id).passed = true;
                    continue;
                };
                if let Some(mishap) = attempt.fed.mishap.as_ref().filter(|_| !attempt.case.risky) {
                    evidence.charge_completes(mishap, &seen);
                }
                failed += 1;
                if failed > MOST_TOLD && matches!(part.basis, Basis::Case(_)) {
                    seen = Finding::new(FindingCode::MoreFailures, "More cases fail.").into();
                }
                evidence.part(*id).against.add(seen);
            }
        }
        Ok(evidence)
    }

    /// Plays the cases again on the sanitized build, where only the part about memory is at stake.
    pub fn play_sanitized(
        &self,
        feeder: &mut Feeder,
        part: PartId,
        memory: &Memory,
    ) -> Result<Evidence> {
        let mut evidence = Evidence::default();
        let size = |usual| memory.runs.map_or(usual, usize::from);
        for parts in self.parts.chunk_by(|a, b| a.0.criterion == b.0.criterion) {
            let (written, made): (Vec<&Placed>, Vec<&Placed>) =
                parts.iter().partition(|(.., part)| matches!(part.basis, Basis::Case(_)));
            for placed in even_sample(&written, size(SANITIZED_CASES)).into_iter().chain(&made) {
                let cases = self.cases_of(placed.2)?;
                // The largest input is the likeliest to overrun an array.
                let (largest, others) = cases.split_last().unzip();
                let others = even_sample(others.unwrap_or_default(), size(SANITIZED_INPUTS) - 1);
                for case in others.into_iter().chain(largest) {
                    sanitize(feeder, placed, case, evidence.part(part))?;
                }
            }
        }
        Ok(evidence)
    }
}

/// Plays one run on the sanitized build, for the part about memory.
fn sanitize(feeder: &mut Feeder, placed: &Placed, case: &Case, memory: &mut Tally) -> Result<()> {
    if feeder.is_spent() {
        return Ok(());
    }
    let fed = feeder.feed(case, None)?;
    memory.passed |= fed.mishap.is_none();
    if let Some(mishap @ Mishap::BadAccess(_)) = &fed.mishap {
        let mut finding = Finding { hidden: placed.1.hidden, ..cases::mishap_finding(mishap) };
        show::attach(&mut finding, case, &fed, None);
        let mut replay = replay_flags(placed, case);
        replay.extend((!replay.is_empty()).then(|| "--sanitized".to_owned()));
        memory.against.add(Observation { kind: mishap.kind(), replay, ..finding.into() });
    }
    Ok(())
}

/// The answers that students need for these criteria, if they need any of the model's.
pub fn stored_answers(spec: &Spec, wanted: impl Fn(&Criterion) -> bool) -> Result<Option<File>> {
    let parts = || spec.parts().filter(|(_, criterion, _)| wanted(criterion));
    let piped = PipedParts::new(spec, parts(), super::DEFAULT_SEED)?;
    piped.ask_model()?;
    for (id, ..) in parts().filter(|(.., it)| it.basis.trial().is_some_and(Trial::needs_model)) {
        piped.model.answer_to_call(id)?;
    }
    Ok(piped.model.export(super::DEFAULT_SEED).file())
}

fn subject(part: &Part) -> String {
    match part.basis {
        Basis::Generated(_) => generated::SUBJECT.to_owned(),
        _ => format!("the case `{}`", part.id),
    }
}

fn observed(attempt: &Attempt, placed @ (_, criterion, part): &Placed) -> Option<Observation> {
    let mut finding = Finding { hidden: criterion.hidden, ..attempt.finding()? };
    if matches!(part.basis, Basis::Generated(_)) {
        finding.message += " This is the smallest such input that was found.";
    }
    Some(Observation {
        replay: replay_flags(placed, &attempt.case),
        accident: attempt.fed.accident.clone(),
        ..finding.into()
    })
}

/// The flags of `replay` that play this case again; none where its input does not fit in them.
fn replay_flags((_, criterion, part): &Placed, case: &Case) -> Vec<String> {
    let mut flags = vec![format!("--case={}/{}", criterion.id, part.id)];
    if let Basis::Generated(generator) = &part.basis {
        if case.input.len() > LONGEST_REPLAYED || !case.files.is_empty() {
            return Vec::new();
        }
        flags.push(format!("--input={}", percent_encode(&case.input, NON_ALPHANUMERIC)));
        let args = case.args.iter().filter(|_| case.args != generator.template.args);
        flags.extend(args.map(|arg| format!("--arg={arg}")));
    }
    flags
}
