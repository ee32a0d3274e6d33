//! The result of one check, which every format reads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Exit, Finding, FindingCode, Language, Points, Row};

/// The version of the JSON report.
pub const REPORT_FORMAT: u32 = 1;

/// The two criteria that every spec has.
pub const BUILD: &str = "build";
pub const COMPLETES: &str = "completes";
pub const BUILD_TITLE: &str = "The program builds";
pub const COMPLETES_TITLE: &str = "No crash, hang or flood on valid input";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub spec: String,
    pub title: String,
    /// After the penalty, and never below zero.
    pub score: Points,
    /// Without skipped criteria and bonuses.
    pub max_score: Points,
    /// Points that wait for a person.
    pub pending: Points,
    /// The spec's total, to which gradebooks scale.
    pub full_score: Points,
    /// Taken off once where `completes` fails.
    pub penalty: Points,
    pub provenance: Provenance,
    /// Absent for a ready-made program.
    pub build: Option<BuildSummary>,
    /// Things to know that belong to no criterion, such as a missing protection.
    pub notices: Vec<String>,
    /// The program's own questions, as far as an answers file could change what they were told. Students'
    /// copies leave them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<String>,
    /// What markers said, apart from their reasons for a mark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// A marker set the score, whatever the criteria come to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
    pub rows: Vec<Row>,
    /// `build` and `completes`, then the spec's own in order.
    pub criteria: Vec<Criterion>,
    /// The only part that differs between two checks of one submission.
    pub timing: Timing,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub version: String,
    pub compiler: Option<String>,
    pub seed: u64,
    pub spec_digest: String,
    pub submission_digest: String,
    pub parameters: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BuildSummary {
    pub language: Language,
    pub files: Vec<String>,
    pub repairs: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub total_ms: u64,
    pub build_ms: u64,
    pub runs: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    pub status: Status,
    pub score: Points,
    pub max_score: Points,
    /// The points of its parts that wait for a person.
    pub pending: Points,
    /// Worth nothing, and without effect on the exit code.
    pub advice: bool,
    /// Its points come on top of the total, and it has no effect on the exit code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bonus: bool,
    /// Students see its score and no detail.
    pub hidden: bool,
    pub hint: Option<String>,
    /// Changes when the spec changes how this criterion is judged.
    pub digest: String,
    pub parts: Vec<Part>,
    /// What went wrong, or why there is no verdict.
    pub findings: Vec<Finding>,
    /// What was seen: coverage, and evidence for a marker.
    pub notes: Vec<Finding>,
    /// Present where a person decided its score. A finding or a note with the code `marked` says why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked: Option<Marked>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Marked {
    Given,
    Waived,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub text: String,
    pub criterion: Option<String>,
    /// A source file, and a line of it from 1.
    pub place: Option<(String, usize)>,
    /// Already counted, in the criterion or else in the total.
    pub points: Option<Points>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub id: String,
    pub status: Status,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    /// Anything short of full marks.
    Fail,
    /// No evidence either way.
    #[default]
    Unjudged,
    /// A person marks it.
    Manual,
    /// It does not apply.
    Skipped,
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unjudged => "unjudged",
            Self::Manual => "manual",
            Self::Skipped => "skipped",
        })
    }
}

impl Criterion {
    /// It is neither advice nor a bonus.
    pub fn is_due(&self) -> bool {
        !self.advice && !self.bonus
    }

    /// One that is worth nothing and has nothing to say.
    pub fn new(id: &str, title: &str, status: Status) -> Self {
        Self { id: id.to_owned(), title: title.to_owned(), status, ..Self::default() }
    }
}

impl Report {
    pub fn criterion(&self, id: &str) -> Option<&Criterion> {
        self.criteria.iter().find(|criterion| criterion.id == id)
    }

    pub fn has_failed(&self, id: &str) -> bool {
        self.criterion(id).is_some_and(|criterion| criterion.status == Status::Fail)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.criteria.iter().flat_map(|criterion| &criterion.findings)
    }

    /// The first finding about a question that nobody could answer.
    pub fn stuck_at(&self) -> Option<&Finding> {
        self.findings().find(|finding| finding.question.is_some())
    }
    pub fn exit(&self) -> Exit {
        let any = |status| self.criteria.iter().any(|c| c.is_due() && c.status == status);
        if any(Status::Fail) {
            Exit::Failed
        } else if any(Status::Unjudged) {
            Exit::Unjudged
        } else {
            Exit::Passed
        }
    }

    /// The student's copy: the same marks, with nothing that gives a hidden run away.
    pub fn for_student(mut self) -> Self {
        self.questions.clear();
        for criterion in &mut self.criteria {
            criterion.notes.retain(|note| !note.hidden);
            let had_findings = !criterion.findings.is_empty();
            criterion.findings.retain(|finding| !finding.hidden);
            if criterion.hidden {
                (criterion.findings, criterion.notes) = Default::default();
                (criterion.parts, criterion.hint) = Default::default();
            }
            if had_findings && criterion.findings.is_empty() {
                let message = "Your instructor keeps the details of this check hidden.";
                criterion.findings.push(Finding::new(FindingCode::Hidden, message));
            }
        }
        self
    }
}
