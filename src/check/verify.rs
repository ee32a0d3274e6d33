//! Holds a spec against what it knows: a reference, good solutions and faults.

use super::{Candidate, Options, Prepared, check};
use crate::judge::transcript;
use crate::model::{Criterion, Error, File, Finding, Report, Result, Status};
use crate::play::stage::Stage;
use crate::run::Program;
use crate::spec::{KnownFault, Spec};
use crate::submission::Submission;

pub enum Subject {
    Reference(Program),
    Solution(Vec<File>),
    Fault(KnownFault),
}

/// One program whose marks the spec knows.
pub struct Case {
    /// `reference`, `solutions/NAME` or `faults/NAME`.
    pub name: String,
    pub subject: Subject,
}

/// Something that came out otherwise than the spec says.
pub enum Surprise {
    /// It failed, or had no verdict, where it should have passed.
    Wronged(Box<Criterion>),
    /// A solution failed where the model says what is right.
    Disagrees(Box<Criterion>),
    /// It did not fail.
    Missed {
        criterion: String,
        status: Status,
    },
    Transcript(Box<Finding>),
}

/// The solutions and faults whose names `wanted` accepts.
pub fn cases(spec: &Spec, wanted: impl Fn(&str) -> bool) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for solution in spec.solutions() {
        let name = format!("solutions/{solution}");
        if wanted(&name) {
            cases.push(Case { name, subject: Subject::Solution(spec.solution(solution)) });
        }
    }
    for (fault, document) in spec.faults() {
        let name = format!("faults/{fault}");
        if wanted(&name) {
            let fault = KnownFault::parse(spec, &document)?;
            // A fault that costs only criteria that the rubric leaves out shows nothing.
            cases.extend(
                (!fault.fails.is_empty()).then_some(Case { name, subject: Subject::Fault(fault) }),
            );
        }
    }
    Ok(cases)
}

impl Case {
    pub fn with_candidate<T>(&self, work: impl FnOnce(Candidate) -> Result<T>) -> Result<T> {
        match &self.subject {
            Subject::Reference(program) => work(Candidate::ReadyMade(program)),
            Subject::Solution(files) | Subject::Fault(KnownFault { files, .. }) => {
                Submission::from_files(files.clone())
                    .and_then(|submission| work(Candidate::Submission(&submission)))
            }
        }
        .map_err(|error| self.blame(error))
    }

    pub fn run(&self, spec: &Spec, options: &Options) -> Result<(Report, Vec<Surprise>)> {
        let report = self.with_candidate(|candidate| check(spec, candidate, options, &|_| {}))?;
        let mut surprises = match &self.subject {
            Subject::Fault(fault) => surprises(&report, fault),
            _ => surprises(&report, &KnownFault::default()),
        };
        if matches!(self.subject, Subject::Solution(_)) {
            surprises = surprises.into_iter().map(|it| it.for_solution(spec)).collect();
        }
        let is_model = spec.verify.reference.is_empty()
            && spec.model().is_some_and(|model| self.name == format!("solutions/{model}"));
        if is_model || matches!(self.subject, Subject::Reference(_)) {
            surprises.extend(self.with_candidate(|candidate| own_transcripts(spec, candidate))?);
        }
        Ok((report, surprises))
    }

    fn blame(&self, error: Error) -> Error {
        match error {
            Error::Usage(_) | Error::Submission(_) => {
                Error::Usage(format!("{}: {error}", self.name))
            }
            other => other,
        }
    }
}

impl Surprise {
    fn for_solution(self, spec: &Spec) -> Self {
        let needs_model = |id: &str| spec.criteria.iter().any(|it| it.id == id && it.needs_model());
        let has_input =
            |criterion: &Criterion| criterion.findings.iter().any(|it| it.input.is_some());
        match self {
            Self::Wronged(it) if needs_model(&it.id) && has_input(&it) => Self::Disagrees(it),
            other => other,
        }
    }
}

fn surprises(report: &Report, fault: &KnownFault) -> Vec<Surprise> {
    let surprise = |criterion: &Criterion| {
        let id = &criterion.id;
        let wronged = || Some(Surprise::Wronged(Box::new(criterion.clone())));
        match criterion.status {
            Status::Fail if fault.fails.contains(id) => None,
            status if fault.fails.contains(id) => {
                Some(Surprise::Missed { criterion: id.clone(), status })
            }
            Status::Fail if !fault.may_fail.contains(id) => wronged(),
            Status::Unjudged if !fault.may_be_unjudged.contains(id) => wronged(),
            _ => None,
        }
    };
    report.criteria.iter().filter_map(surprise).collect()
}

/// Plays the transcripts that belong to no criterion.
fn own_transcripts(spec: &Spec, candidate: Candidate) -> Result<Vec<Surprise>> {
    if spec.verify.transcripts.is_empty() {
        return Ok(Vec::new());
    }
    let prepared = Prepared::new(spec, candidate, spec.programs().first().copied().flatten())?;
    let Some(program) = prepared.program() else { return Ok(Vec::new()) };
    let stage = Stage::new(spec, program.clone(), &[], Default::default())?;
    let mut surprises = Vec::new();
    for name in &spec.verify.transcripts {
        let attempt = transcript::play_one(&stage, spec, name.get_ref(), &Default::default())?;
        let complaint = attempt.and_then(transcript::Attempt::complaint);
        surprises.extend(complaint.map(|finding| Surprise::Transcript(Box::new(finding))));
    }
    Ok(surprises)
}
