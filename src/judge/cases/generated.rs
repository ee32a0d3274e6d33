//! Holds a program against the model solution, on inputs that a script makes.

use std::collections::HashSet;

use super::shrink::{self, Subject};
use super::{Attempt, Judge};
use crate::judge::rules::functions::{self, Choice, Made, Maker};
use crate::model::Result;
use crate::play::feeder::Feeder;
use crate::spec::Spec;
use crate::spec::cases::{Case, Generator};

/// What a mistake calls one of its inputs.
pub const SUBJECT: &str = "a generated input";
const MOST_BYTES: usize = 64 << 20;
/// The search for a smaller input may use this many runs, hangs, and random choices.
const MOST_RUNS: usize = 400;
const MOST_HANGS: usize = 16;
const MOST_CHOICES: usize = 1_000_000;

/// The script's different inputs, the smallest first.
pub fn inputs(spec: &Spec, generator: &Generator, seed: u64) -> Result<Vec<Made>> {
    let mut inputs = functions::with_maker(spec, generator, seed, |maker| {
        let (mut inputs, mut seen, mut bytes) = (Vec::new(), HashSet::new(), 0);
        for run in 0..generator.runs {
            let made = maker.make(run)?;
            bytes += length(&made.case);
            if bytes > MOST_BYTES {
                let message =
                    format!("the inputs come to over {} MB; lower `runs`", MOST_BYTES >> 20);
                return Err(spec.mistake(generator.template.span.clone(), message).into());
            }
            if seen.insert(made.case.key()) {
                inputs.push(made);
            }
        }
        Ok(inputs)
    })?;
    inputs.sort_by_key(|made| length(&made.case));
    Ok(inputs)
}

fn length(case: &Case) -> usize {
    let files = case.files.iter().map(|(_, bytes)| bytes.len());
    case.input.len() + case.args.iter().map(|arg| arg.len() + 1).chain(files).sum::<usize>()
}

/// The lower is the simpler.
fn size(made: &Made) -> (usize, usize, Vec<u64>) {
    (length(&made.case), made.choices.len(), made.choices.iter().map(Choice::distance).collect())
}

impl Judge<'_> {
    /// The attempt on the smallest input that fails, or else on the last. Nothing if time ran out.
    pub fn search(
        &self,
        feeder: &mut Feeder,
        generator: &Generator,
        seed: u64,
    ) -> Result<Option<Attempt>> {
        let mut last = None;
        for made in &inputs(self.spec, generator, seed)? {
            if feeder.is_spent() {
                return Ok(None);
            }
            let attempt = self.attempt(feeder, &made.case, &*self.answer(&made.case, SUBJECT)?)?;
            if attempt.wrong.is_some() {
                return self.shrunk(feeder, generator, made, attempt, seed).map(Some);
            }
            last = Some(attempt);
        }
        Ok(last)
    }

    fn shrunk(
        &self,
        feeder: &mut Feeder,
        generator: &Generator,
        made: &Made,
        first: Attempt,
        seed: u64,
    ) -> Result<Attempt> {
        let smaller = functions::with_maker(self.spec, generator, seed, |maker| {
            let mut shrinking = Shrinking {
                judge: self,
                feeder: &mut *feeder,
                maker,
                first: &first,
                best: None,
                size: size(made),
                passed: HashSet::new(),
                runs: 0,
                hangs: 0,
                choices: 0,
            };
            shrink::shrink(&mut shrinking, made.choices.clone())?;
            Ok(shrinking.best)
        })?;
        match smaller {
            // The search gave it little time, so it may only be slow.
            Some(Attempt { case, fed, .. }) if fed.hung() => {
                let again = self.attempt(feeder, &case, &*self.answer(&case, SUBJECT)?)?;
                Ok(if again.wrong.is_some() { again } else { first })
            }
            smaller => Ok(smaller.unwrap_or(first)),
        }
    }
}

struct Shrinking<'a, 'b> {
    judge: &'a Judge<'a>,
    feeder: &'a mut Feeder,
    maker: &'a mut Maker<'b>,
    first: &'a Attempt,
    best: Option<Attempt>,
    /// Of the best so far.
    size: (usize, usize, Vec<u64>),
    /// The keys of inputs that did not show the mistake.
    passed: HashSet<String>,
    runs: usize,
    hangs: usize,
    choices: usize,
}

impl Shrinking<'_, '_> {
    fn remake(&mut self, values: &[i64]) -> Option<Made> {
        /// Calling the script costs about as much as this many choices.
        const CALL: usize = 50;
        self.choices += values.len() + CALL;
        self.maker.remake(values)
    }

    /// The attempt, if it fails much as the first did.
    fn failure(&mut self, case: &Case) -> Result<Option<Attempt>> {
        self.runs += 1;
        let answered =
            if case.needs_model() { (self.judge.model)(case)? } else { Ok(Default::default()) };
        let Ok(answer) = answered else {
            self.hangs += 1;
            return Ok(None);
        };
        let fed =
            self.feeder.feed_briefly(case, case.needs_model().then_some(answer.output.len()))?;
        self.hangs += usize::from(fed.hung());
        // A crash costs `completes` too, so the search must neither add one nor lose one.
        let is_alike = fed.mishap.as_ref().map(|it| it.word())
            == self.first.fed.mishap.as_ref().map(|it| it.word());
        if !is_alike {
            return Ok(None);
        }
        Ok(Some(self.judge.judge(self.feeder.program(), case, &answer, fed)?)
            .filter(|attempt| attempt.wrong.is_some()))
    }
}

impl Subject for Shrinking<'_, '_> {
    fn replay(&mut self, values: &[i64]) -> Result<Option<Vec<Choice>>> {
        Ok(self.remake(values).map(|made| made.choices))
    }

    fn improve(&mut self, values: &[i64]) -> Result<Option<Vec<Choice>>> {
        let Some(made) = self.remake(values).filter(|made| size(made) < self.size) else {
            return Ok(None);
        };
        let key = made.case.key();
        if key != self.best.as_ref().unwrap_or(self.first).case.key() {
            let failure = if self.passed.contains(&key) { None } else { self.failure(&made.case)? };
            if failure.is_none() {
                self.passed.insert(key);
                return Ok(None);
            }
            self.best = failure;
        }
        self.size = size(&made);
        Ok(Some(made.choices))
    }

    fn is_tired(&self) -> bool {
        /// A slow program must not spend the time that its other cases need.
        const MOST_SECONDS: f64 = 5.0;
        self.runs >= MOST_RUNS
            || self.hangs >= MOST_HANGS
            || self.choices >= MOST_CHOICES
            || self.feeder.explored().as_secs_f64() > MOST_SECONDS
    }
}
