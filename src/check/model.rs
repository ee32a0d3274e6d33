//! The model solution's answers. Each is computed once, however many submissions are checked.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use super::calls::BuiltCalls;
use super::stored::StoredAnswers;
use super::{Candidate, Prepared};
use crate::build::Build;
use crate::jobs::lock;
use crate::judge::cases::{Answer, Answered};
use crate::model::{Error, Result};
use crate::play::feeder::{self, Feeder};
use crate::run::Program;
use crate::spec::cases::Case;
use crate::spec::{Criterion, PartId, Spec};
use crate::submission::Submission;

/// Answers past this many bytes in all are not kept, so that a server does not grow without end.
const MOST_KEPT: usize = 256 << 20;
/// What keeping an answer costs beyond its own bytes.
const OVERHEAD: usize = 256;

/// Filled in by the first thread that needs it, while the others wait.
type Slot<T> = Arc<Mutex<Option<T>>>;

pub struct Model {
    spec: Spec,
    /// What a packed spec has in place of the model.
    stored: Option<StoredAnswers>,
    builds: Mutex<BTreeMap<Option<String>, Arc<Build>>>,
    /// By the ids of the criteria that each serves.
    calls: Mutex<BTreeMap<Vec<String>, Arc<BuiltCalls>>>,
    answers: Mutex<HashMap<String, Slot<Answered>>>,
    kept: AtomicUsize,
}

impl Model {
    pub fn of(spec: &Spec) -> Result<Arc<Self>> {
        static KNOWN: LazyLock<Mutex<HashMap<String, Arc<Model>>>> = LazyLock::new(Mutex::default);
        let mut known = lock(&KNOWN);
        let is_current = |model: &&Arc<Self>| model.spec.digest() == spec.digest();
        if let Some(model) = known.get(&spec.argument).filter(is_current) {
            return Ok(model.clone());
        }
        let model = Arc::new(Self {
            spec: spec.clone(),
            stored: StoredAnswers::of(spec)?,
            builds: Mutex::default(),
            calls: Mutex::default(),
            answers: Mutex::default(),
            kept: AtomicUsize::new(0),
        });
        known.insert(spec.argument.clone(), model.clone());
        Ok(model)
    }

    /// The seed of generated inputs. A packed spec has answers for one seed only.
    pub fn seed(&self, wanted: u64) -> u64 {
        self.stored.as_ref().map_or(wanted, |stored| stored.seed)
    }

    /// The answer of the lab's program with this name, or of the only one.
    pub fn answer(&self, program: Option<&str>, case: &Case) -> Result<Answered> {
        let key = format!("{}:{}", program.unwrap_or_default(), case.key());
        self.remembered(key, || {
            let build = self.build(program, case.span.clone())?;
            match &build.outcome {
                Ok(program) => self.play(program, case),
                Err(failure) => {
                    Err(self.unbuilt(case.span.clone(), &failure.message, &failure.log))
                }
            }
        })
    }

    /// What a call comes to. One that the model cannot make is the spec's fault.
    pub fn answer_to_call(&self, id: PartId) -> Result<Arc<Answer>> {
        let (criterion, part) = self.spec.part(id);
        let span = part.basis.trial().map(|trial| trial.span.clone()).unwrap_or_default();
        let key = format!("call:{}/{}", criterion.id, part.id);
        let answer =
            || self.calls(id).map_err(|it| self.blame(span.clone(), it))?.answer(&self.spec, id);
        self.remembered(key, answer)?.map_err(|reason| {
            let message = format!("`{}` does not work with the model solution", part.id);
            self.spec.mistake(span.clone(), message).help(reason).into()
        })
    }

    /// The calls that are written in spec.toml share their drivers, as they do for a student.
    fn calls(&self, id: PartId) -> Result<Arc<BuiltCalls>> {
        let (spec, own) = (&self.spec, self.spec.part(id).0);
        let has_only_calls = |it: &Criterion| it.trials().all(|trial| trial.call().is_some());
        let shares = |other: &&Criterion| {
            other.id == own.id
                || (has_only_calls(own) && has_only_calls(other) && other.trials().next().is_some())
                    && (&other.program, &other.languages) == (&own.program, &own.languages)
        };
        let ids: Vec<_> = spec.criteria.iter().filter(shares).map(|it| it.id.clone()).collect();
        let mut calls = lock(&self.calls);
        if let Some(calls) = calls.get(&ids) {
            return Ok(calls.clone());
        }
        let model =
            Submission::from_files(spec.solution(spec.solution_for(id).unwrap_or_default()))?;
        let built = Prepared::for_calls(spec, &model, own.program.as_deref(), ids.clone())?;
        Ok(calls.entry(ids).or_insert(Arc::new(built)).clone())
    }

    /// All the answers that were asked for, for a spec that goes without its model.
    pub fn export(&self, seed: u64) -> StoredAnswers {
        let slots = lock(&self.answers).clone();
        let known = |(key, slot): (String, Slot<Answered>)| Some((key, lock(&slot).clone()?.ok()?));
        StoredAnswers::new(self.seed(seed), slots.into_iter().filter_map(known))
    }

    fn remembered(
        &self,
        key: String,
        compute: impl FnOnce() -> Result<Answered>,
    ) -> Result<Answered> {
        let slot = match self.kept.load(Ordering::Relaxed) < MOST_KEPT {
            true => lock(&self.answers).entry(key.clone()).or_default().clone(),
            false => lock(&self.answers).get(&key).cloned().unwrap_or_default(),
        };
        let mut slot = lock(&slot);
        if let Some(answered) = &*slot {
            return Ok(answered.clone());
        }
        let answered = match &self.stored {
            Some(stored) => stored.get(&key),
            None => compute()?,
        };
        let size = |answer: &Arc<Answer>| {
            answer.files.iter().chain([&answer.output]).map(|it| it.len()).sum()
        };
        self.kept.fetch_add(OVERHEAD + answered.as_ref().map_or(0, size), Ordering::Relaxed);
        Ok(slot.insert(answered).clone())
    }

    fn build(&self, program: Option<&str>, span: Range<usize>) -> Result<Arc<Build>> {
        let mut builds = lock(&self.builds);
        let name = program.map(str::to_owned);
        if let Some(build) = builds.get(&name) {
            return Ok(build.clone());
        }
        let files = self.spec.solution(self.spec.model().unwrap_or_default());
        let built = Submission::from_files(files).and_then(|submission| {
            Ok(Prepared::new(&self.spec, Candidate::Submission(&submission), program)?.build)
        });
        let build = built.map_err(|error| self.blame(span.clone(), error))?;
        let build = build.ok_or_else(|| self.unbuilt(span, "It has no source.", ""))?;
        Ok(builds.entry(name).or_insert(Arc::new(build)).clone())
    }

    /// What would be a student's mistake is the spec's here.
    fn blame(&self, span: Range<usize>, error: Error) -> Error {
        match error {
            Error::Spec(_) | Error::Setting(_) | Error::Fault(_) => error,
            other => self.unbuilt(span, &other.to_string(), ""),
        }
    }

    fn unbuilt(&self, span: Range<usize>, reason: &str, log: &str) -> Error {
        let message = format!("this needs the model solution, which does not build. {reason}");
        let mistake = self.spec.mistake(span, message);
        if log.is_empty() { mistake } else { mistake.help(log) }.into()
    }

    fn play(&self, program: &Program, case: &Case) -> Result<Answered> {
        let fed =
            Feeder::new(&self.spec, program.clone(), &[], Arc::default())?.feed(case, None)?;
        if let Some(mishap) = &fed.mishap {
            return Ok(Err(feeder::told(mishap)));
        }
        let file = |(name, bytes): (&String, Option<Vec<u8>>)| {
            bytes.map(Arc::from).ok_or_else(|| format!("It wrote no file {name}."))
        };
        let files = case.writes.keys().zip(fed.files).map(file).collect::<Result<_, String>>();
        let exit = fed.exit.unwrap_or_default();
        Ok(files.map(|files| Arc::new(Answer { output: fed.output.into(), exit, files })))
    }
}
