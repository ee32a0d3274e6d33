//! Holds a spec against its solutions in disguise: they must lose nothing.

use super::verify::Case;
use super::{Candidate, Options, Prepared, judge};
use crate::jobs;
use crate::model::{Criterion, Points, Result, Status};
use crate::play::disguise::Disguise;
use crate::spec::{Extra, Spec};

pub struct Disguised {
    pub number: u64,
    pub extras: Vec<Extra>,
    /// The criteria that failed, or had no verdict.
    pub lost: Vec<Criterion>,
}

/// Plays one solution in each of these disguises. It is built once.
pub fn in_disguises(
    spec: &Spec,
    case: &Case,
    numbers: &[u64],
    options: &Options,
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<Disguised>> {
    let may_fail = spec.freedoms.as_ref().map_or(&[][..], |freedoms| &freedoms.may_fail);
    // A transcript is exact, and a disguise leaves source and memory as they are.
    let refereed = spec.criteria.iter().filter(|criterion| {
        criterion.script.is_some()
            && criterion.transcripts().next().is_none()
            && criterion.points > Points::ZERO
            && !may_fail.contains(&criterion.id)
    });
    let only: Vec<String> = refereed.map(|criterion| criterion.id.clone()).collect();
    case.with_candidate(|candidate: Candidate| {
        let prepared =
            Prepared::all(spec, candidate, &Options { only: only.clone(), ..options.clone() })?;
        let play = |number: &u64| {
            let extras = Disguise::of(spec, *number)?.extras;
            let jobs = options.jobs.div_ceil(numbers.len());
            let options =
                Options { only: only.clone(), disguise: Some(*number), jobs, ..options.clone() };
            let (report, _) = judge(spec, &prepared, &options, &|_| {})?;
            progress();
            let mut lost = report.criteria;
            lost.retain(|criterion| matches!(criterion.status, Status::Fail | Status::Unjudged));
            Ok(Disguised { number: *number, extras, lost })
        };
        jobs::try_map(numbers, options.jobs, play)
    })
}
