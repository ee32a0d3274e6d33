//! Holds a spec against its known faults in pairs: one more mistake must never earn points.

use super::verify::{Case, Subject};
use super::{Candidate, Options, check};
use crate::model::{BUILD, File, Points, Result};
use crate::spec::Spec;
use crate::submission::Submission;

/// Two faults in one solution.
pub struct Pair {
    /// Indices among the cases.
    pub faults: [usize; 2],
    pub files: Vec<File>,
}

/// What a program earned, in all and by criterion.
pub struct Earned {
    pub score: Points,
    pub criteria: Vec<(String, Points)>,
}

/// Every pair of faults that patch different lines of one solution.
pub fn pairs(cases: &[Case]) -> Vec<Pair> {
    let faults = || {
        cases.iter().enumerate().filter_map(|(index, case)| match &case.subject {
            Subject::Fault(fault) => Some((index, fault)),
            _ => None,
        })
    };
    let mut pairs = Vec::new();
    for (first, fault) in faults() {
        for (second, other) in faults().filter(|(second, _)| *second > first) {
            pairs.extend(fault.with(other).map(|files| Pair { faults: [first, second], files }));
        }
    }
    pairs
}

/// Nothing, where the files do not build.
pub fn earned(spec: &Spec, files: &[File], options: &Options) -> Result<Option<Earned>> {
    let scored = spec.criteria.iter().filter(|criterion| criterion.points > Points::ZERO);
    let options =
        Options { only: scored.map(|criterion| criterion.id.clone()).collect(), ..options.clone() };
    let submission = Submission::from_files(files.to_vec())?;
    let report = check(spec, Candidate::Submission(&submission), &options, &|_| {})?;
    let is_built = !report.has_failed(BUILD);
    let criteria = report.criteria.into_iter().map(|criterion| (criterion.id, criterion.score));
    Ok(is_built.then(|| Earned { score: report.score, criteria: criteria.collect() }))
}
