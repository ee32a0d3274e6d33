//! Builds the drivers for one program's calls, and gathers their evidence.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::model::Model;
use super::piped::Placed;
use crate::build::calls::{self as drivers, Driver, Lack, Rig, Suite};
use crate::build::{Failure, Outcome, Request};
use crate::jobs;
use crate::judge::calls::{self, Signatures, Wrong};
use crate::judge::cases::{Answer, Answered};
use crate::judge::evidence::{Evidence, Observation};
use crate::model::{Finding, FindingCode, Language, Result, Source};
use crate::play::diagnosis::Mishap;
use crate::play::feeder::{Fed, Feeder};
use crate::run::Program;
use crate::spec::calls::{Form, Trial};
use crate::spec::{Basis, Memory, PartId, Spec};

/// All the drivers for one program.
#[derive(Default)]
pub struct BuiltCalls {
    groups: Vec<Group>,
    signatures: Signatures,
}

/// The parts that share a driver. Hidden calls never share one with open calls, since a program can read
/// its own code, and a compiler can be made to quote it.
struct Group {
    parts: Vec<PartId>,
    is_hidden: bool,
    rig: Rig,
}

/// One making of a call.
pub struct Attempt {
    /// Absent where the call could not be built.
    pub fed: Option<Fed>,
    pub outcome: std::result::Result<Answer, Wrong>,
}

fn trial(spec: &Spec, id: PartId) -> Option<&Trial> {
    spec.part(id).1.basis.trial()
}

impl BuiltCalls {
    pub fn new<'a>(
        spec: &'a Spec,
        request: Request,
        language: Language,
        parts: impl Iterator<Item = Placed<'a>>,
        jobs: usize,
    ) -> Result<Self> {
        let mut suites: Vec<(Vec<PartId>, bool, Suite)> = Vec::new();
        for (id, criterion, part) in parts {
            let Basis::Trial(trial) = &part.basis else { continue };
            let fits = |(_, is_hidden, suite): &(_, bool, Suite)| match (suite, &trial.form) {
                (Suite::Calls(_), Form::Call(_)) => *is_hidden == criterion.hidden,
                (Suite::File(one), Form::InFile(other, _)) => std::ptr::eq(*one, &**other),
                _ => false,
            };
            let at = suites.iter().position(fits).unwrap_or_else(|| {
                let suite = match &trial.form {
                    Form::Call(_) => Suite::Calls(Vec::new()),
                    Form::InFile(file, _) => Suite::File(file),
                };
                suites.push((Vec::new(), criterion.hidden, suite));
                suites.len() - 1
            });
            suites[at].0.push(id);
            if let (Suite::Calls(calls), Some(call)) = (&mut suites[at].2, trial.call()) {
                calls.push(call);
            }
        }
        if suites.is_empty() {
            return Ok(Self::default());
        }
        let model =
            spec.solution_in(&[language]).map(|name| spec.solution(name)).unwrap_or_default();
        let mut declaring = [spec.folder("supplied"), model, spec.folder("starter")];
        // A header's comes before a definition's.
        declaring.iter_mut().for_each(|files| files.sort_by_key(|it| Language::of_path(&it.path)));
        let signatures = Signatures::read(&declaring.concat(), language);
        let build = |(parts, is_hidden, suite): &(Vec<PartId>, bool, Suite)| -> Result<Group> {
            let rig = drivers::build(request, suite, &signatures.free_functions())?;
            Ok(Group { parts: parts.clone(), is_hidden: *is_hidden, rig })
        };
        Ok(Self { groups: jobs::try_map(&suites, jobs, build)?, signatures })
    }

    /// What stands for the build where there is no whole program: it fails if no call can be made.
    pub fn outcome(&self) -> Outcome<Program> {
        if let Some(driver) = self.groups.iter().flat_map(|group| &group.rig.drivers).next() {
            return Ok(driver.program.clone());
        }
        let open = self.groups.iter().filter(|group| !group.is_hidden);
        let unbuilt =
            open.flat_map(|group| group.rig.places.values()).find_map(|place| match place {
                Err(Lack::Unbuilt(failure)) => Some(failure.clone()),
                _ => None,
            });
        Err(unbuilt.unwrap_or_else(|| {
            Failure::new("The code has none of the functions that are tested, or none that fits.")
        }))
    }

    pub fn repairs(&self) -> Vec<String> {
        let open = self.groups.iter().filter(|group| !group.is_hidden);
        open.flat_map(|group| &group.rig.drivers).flat_map(Driver::repairs).cloned().collect()
    }

    /// A part's number in its driver, and the driver.
    pub fn place(&self, id: PartId) -> Option<(usize, std::result::Result<&Driver, &Lack>)> {
        self.groups.iter().find_map(|group| {
            let number = group.parts.iter().position(|part| *part == id)?;
            let place = group.rig.places.get(&number)?.as_ref();
            Some((number, place.map(|at| &group.rig.drivers[*at])))
        })
    }

    /// Makes one call. `feeder` gives the means to run a driver.
    pub fn attempt<F: std::borrow::BorrowMut<Feeder>>(
        &self,
        spec: &Spec,
        id: PartId,
        feeder: impl FnOnce(&Driver) -> Result<F>,
    ) -> Result<Option<Attempt>> {
        let Some((trial, (number, place))) = trial(spec, id).zip(self.place(id)) else {
            return Ok(None);
        };
        let driver = match place {
            Ok(driver) => driver,
            Err(lack) => {
                let outcome = Err(Wrong::Lack(lack.clone().into()));
                return Ok(Some(Attempt { fed: None, outcome }));
            }
        };
        let mut feeder = feeder(driver)?;
        if feeder.borrow().is_spent() {
            return Ok(None);
        }
        let fed = feeder.borrow_mut().feed(&calls::case(trial, number), None)?;
        Ok(Some(Attempt { outcome: calls::outcome(trial, &fed, driver), fed: Some(fed) }))
    }

    /// One call by itself, on the plain build.
    pub fn attempt_alone(&self, spec: &Spec, id: PartId) -> Result<Option<Attempt>> {
        self.attempt(spec, id, |driver| {
            Feeder::new(spec, driver.program.clone(), &[], Arc::default())
        })
    }

    /// What a call comes to on this code, which is the model's.
    pub fn answer(&self, spec: &Spec, id: PartId) -> Result<Answered> {
        let Some((trial, attempt)) = trial(spec, id).zip(self.attempt_alone(spec, id)?) else {
            return Ok(Err("It has no such program, or is in another language.".to_owned()));
        };
        Ok(match attempt.outcome {
            Ok(answer) => {
                calls::flaw(trial, &answer).map_or(Ok(Arc::new(answer)), |it| Err(it.to_owned()))
            }
            Err(wrong) => {
                let Finding { message, log, .. } =
                    calls::finding(trial, &wrong, &Signatures::default());
                Err(format!("{message} {}", log.unwrap_or_default()).trim_end().to_owned())
            }
        })
    }

    pub fn finding(&self, trial: &Trial, wrong: &Wrong, fed: Option<&Fed>) -> Finding {
        let mut finding = calls::finding(trial, wrong, &self.signatures);
        if let Some(fed) = fed.filter(|_| !matches!(wrong, Wrong::Lack(_))) {
            calls::attach(&mut finding, trial, fed);
        }
        finding
    }

    /// `is_wanted` picks the parts to judge.
    pub fn play(
        &self,
        spec: &Spec,
        is_wanted: impl Fn(PartId) -> bool,
        runs: &Arc<AtomicU64>,
    ) -> Result<Evidence> {
        let (mut evidence, model) = (Evidence::default(), Model::of(spec)?);
        for group in &self.groups {
            let feeder =
                |driver: &Driver| Feeder::new(spec, driver.program.clone(), &[], runs.clone());
            let mut feeders = group.rig.drivers.iter().map(feeder).collect::<Result<Vec<_>>>()?;
            for (number, id) in group.parts.iter().copied().enumerate() {
                let Some(trial) = trial(spec, id).filter(|_| is_wanted(id)) else { continue };
                let models =
                    if trial.needs_model() { model.answer_to_call(id)? } else { Arc::default() };
                let at = group.rig.places.get(&number).and_then(|it| it.as_ref().ok()).copied();
                let feeder = at.and_then(|at| feeders.get_mut(at));
                let missing = || crate::model::Error::Fault("a call has no driver".to_owned());
                let Some(Attempt { fed, outcome }) =
                    self.attempt(spec, id, |_| feeder.ok_or_else(missing))?
                else {
                    evidence.over_budget = true;
                    continue;
                };
                evidence.completes.passed |= fed.is_some();
                let Some(wrong) =
                    outcome.map_or_else(Some, |seen| calls::verdict(trial, &seen, &models))
                else {
                    evidence.part(id).passed = true;
                    continue;
                };
                // A call that cannot be made may be the spec's own mistake.
                if matches!(wrong, Wrong::Lack(_) | Wrong::Incomparable(_))
                    && spec.solution_for(id).is_some()
                {
                    model.answer_to_call(id)?;
                }
                let mut seen = observation(spec, id, self.finding(trial, &wrong, fed.as_ref()));
                if let Wrong::Mishap(mishap) = &wrong {
                    seen.accident = fed.and_then(|fed| fed.accident);
                    if !trial.risky {
                        evidence.charge_completes(mishap, &seen);
                    }
                }
                evidence.part(id).against.add(seen);
            }
        }
        Ok(evidence)
    }

    /// Makes the calls again on sanitized builds, where only the part about memory is at stake.
    pub fn play_sanitized(
        &self,
        spec: &Spec,
        (request, sources): (Request, &[Source]),
        (part, memory): (PartId, &Memory),
        runs: &Arc<AtomicU64>,
    ) -> Result<Evidence> {
        let mut evidence = Evidence::default();
        let drivers = self.groups.iter().flat_map(|it| std::iter::repeat(it).zip(&it.rig.drivers));
        for (group, driver) in drivers {
            let program = match driver.sanitized(request)? {
                Ok(program) => program,
                Err(failure) => {
                    let finding = Finding { hidden: group.is_hidden, ..failure.finding() };
                    evidence.part(part).doubts.add(finding.into());
                    continue;
                }
            };
            let feeder = |leak_check| {
                Feeder::new(spec, Program { leak_check, ..program.clone() }, sources, runs.clone())
            };
            let mut feeders = [feeder(false)?, feeder(memory.leaks)?];
            let is_here = |id: &&PartId| matches!(self.place(**id), Some((_, Ok(its))) if std::ptr::eq(its, driver));
            for id in group.parts.iter().filter(is_here).copied() {
                let Some(trial) = trial(spec, id) else { continue };
                let feeder = &mut feeders[usize::from(trial.frees_all())];
                let Some(Attempt { outcome, fed }) = self.attempt(spec, id, |_| Ok(feeder))? else {
                    continue;
                };
                evidence.part(part).passed |= outcome.is_ok();
                if let Err(wrong @ Wrong::Mishap(fault @ Mishap::BadAccess(_))) = &outcome {
                    let mut seen = observation(spec, id, self.finding(trial, wrong, fed.as_ref()));
                    seen.replay.push("--sanitized".to_owned());
                    evidence.part(part).against.add(Observation { kind: fault.kind(), ..seen });
                }
            }
        }
        if !self.groups.is_empty() {
            let message = "No call got to its end, so nothing shows how the code uses memory.";
            evidence.part(part).blocks.add(Finding::new(FindingCode::Blocked, message).into());
        }
        Ok(evidence)
    }
}

fn observation(spec: &Spec, id: PartId, finding: Finding) -> Observation {
    let (criterion, part) = spec.part(id);
    let replay =
        finding.piped.iter().map(|_| format!("--case={}/{}", criterion.id, part.id)).collect();
    Observation { replay, ..Finding { hidden: criterion.hidden, ..finding }.into() }
}
