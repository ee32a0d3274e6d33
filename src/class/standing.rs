//! Where one student stands: the result that counts, with marks, lateness and waivers applied.

use super::Class;
use super::late::{Delay, Lateness};
use super::marks::{self, Adjustments, Given, Problem};
use super::record::{Record, RecordKey};
use super::register::{Assignment, Attempt, Content, Lms};
use super::roster::Student;
use crate::model;
use crate::model::{Criterion, Points, Report, Status};

pub struct Standing<'a> {
    pub student: &'a Student,
    pub state: State,
    pub attempt: Option<&'a Attempt>,
    /// Present where the state is `Graded`.
    pub graded: Option<(RecordKey, Record)>,
    /// In brief, with the adjustments applied.
    pub report: Report,
    pub adjustments: Adjustments,
    pub lateness: Lateness,
    pub flags: Vec<Flag>,
    pub unversioned: Vec<(String, marks::Version)>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum State {
    #[error("it was graded")]
    Graded,
    #[error("the submission is empty")]
    Empty,
    #[error("{0}")]
    Unreadable(String),
    #[error("{0}")]
    Ungradable(String),
    #[error("this entry of the download is not named as any student's is")]
    Unrecognised,
    #[error("nothing was handed in")]
    Missing,
    /// Through no fault of the student's.
    #[error("grading has not succeeded yet")]
    NotGraded,
}

impl State {
    /// The word in the `status` column.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Empty => "empty",
            Self::Unreadable(_) => "unreadable",
            Self::Ungradable(_) => "ungradable",
            Self::Unrecognised => "unrecognised",
            Self::Missing => "missing",
            Self::NotGraded => "not graded",
        }
    }
}

/// Something that the instructor should know of a student's result.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Flag {
    #[error(transparent)]
    Marks(Problem),
    #[error("this result is from before the spec or its options changed; grade again")]
    Outdated,
    #[error("an earlier submission counts, because of the newest: {0}")]
    EarlierCounts(State),
    #[error("the LMS does not say how late it was, so one day is charged")]
    LateByUnknown,
    #[error("the gradebook has no row for this student")]
    NotInGradebook,
    #[error(
        "several have this name; tell them apart in a roster with the columns student and username"
    )]
    Namesake,
}

impl Flag {
    /// Whether the score cannot be final until it is dealt with.
    pub fn holds_back(&self) -> bool {
        matches!(
            self,
            Self::Marks(Problem::BadRow { .. } | Problem::Conflict { .. })
                | Self::Outdated
                | Self::EarlierCounts(State::NotGraded)
        )
    }
}

impl Standing<'_> {
    /// There is none for work that never came, or that we failed to grade, until a person gives one.
    pub fn score(&self) -> Option<Points> {
        let unscored = matches!(self.state, State::Missing | State::NotGraded);
        (!unscored || self.adjustments.final_score.is_some()).then_some(self.report.score)
    }

    pub fn percent(&self) -> Option<Points> {
        Some(Points::new(100.0).scaled(self.score()?.value(), self.report.max_score.value()))
    }

    /// The checks' own report, in brief.
    pub fn raw(&self) -> Option<&Report> {
        self.graded.as_ref().and_then(|(_, record)| record.outcome.as_ref().ok())
    }

    pub fn is_final(&self) -> bool {
        self.score().is_some()
            && self.report.pending == Points::ZERO
            && !self.flags.iter().any(Flag::holds_back)
    }

    /// Names the submitted files; empty where there are none.
    pub fn work(&self) -> &str {
        self.attempt.and_then(Attempt::files).unwrap_or_default()
    }

    /// The name under which a marker marks this work, which a whole group shares.
    pub fn marked_as(&self) -> &str {
        let team = self.attempt.and_then(|attempt| attempt.receipt.team.as_deref());
        team.or(self.student.submitter.as_deref()).unwrap_or(&self.student.key)
    }

    /// Why there is no result, then the flags, in words.
    pub fn remarks(&self) -> Vec<String> {
        let state = (self.state != State::Graded).then(|| self.state.to_string());
        state.into_iter().chain(self.flags.iter().map(Flag::to_string)).collect()
    }
}

impl Class {
    pub fn standing<'a>(&'a self, student: &'a Student) -> Standing<'a> {
        let mut standing = self.result_of(student);
        let report = std::mem::take(&mut standing.report);
        let first_seen = |row: &str, criterion: Option<&str>| {
            self.ledger.version_of(row, &student.key, criterion)
        };
        let merged = marks::merge(self.marks.about(student), &report, standing.work(), first_seen);
        standing.flags.extend(merged.problems.into_iter().map(Flag::Marks));
        standing.unversioned = merged.unversioned;
        standing.adjustments = merged.adjustments;
        if let Some(Attempt { receipt, .. }) = standing.attempt {
            let due = self.settings.due.as_ref().map(|due| due.value);
            let marked = if receipt.late { Delay::Unknown } else { Delay::None };
            standing.lateness =
                Lateness::of(receipt.time, marked.max(student.delay), due, merged.extension);
        }
        self.charge_lateness(&mut standing, report.max_score);
        if let Some((_, record)) = &standing.graded {
            standing.adjustments.waived.clone_from(&self.settings.waive);
            if self.settings.never_lower {
                let earlier =
                    record.earlier.iter().map(|old| standing.adjustments.apply(old.clone()));
                let scaled = earlier
                    .map(|old| old.score.scaled(report.max_score.value(), old.max_score.value()));
                standing.adjustments.floor = scaled.max();
            }
        }
        let has_work = standing.attempt.is_some() && standing.state != State::Unrecognised;
        if self.has_unmatched_namesake(student) {
            standing.flags.push(Flag::Namesake);
        } else if self.gradebook.is_some() && student.gradebook_row.is_none() && has_work {
            standing.flags.push(Flag::NotInGradebook);
        }
        standing.report = standing.adjustments.apply(report);
        standing
    }

    /// Brightspace's download and gradebook share only names, so namesakes have a row from each.
    fn has_unmatched_namesake(&self, student: &Student) -> bool {
        let sides = |row: &Student| (row.submitter.is_some(), row.gradebook_row.is_some());
        let (has_work, is_listed) = sides(student);
        let is_other_half =
            |other: &Student| sides(other) == (is_listed, has_work) && other.name == student.name;
        self.gradebook.as_ref().is_some_and(|(gradebook, _)| gradebook.lms == Lms::Brightspace)
            && has_work != is_listed
            && self.students.iter().any(is_other_half)
    }

    /// A marker's own penalty comes before the policy's.
    fn charge_lateness(&self, standing: &mut Standing, most: Points) {
        let Some(policy) = self.settings.late_penalty.as_ref().map(|policy| policy.value) else {
            return;
        };
        if standing.adjustments.late_penalty.is_none() && standing.lateness != Lateness::OnTime {
            let (points, reason) = (
                policy.cost(standing.lateness, most).min(most),
                format!("handed in {}.", standing.lateness),
            );
            standing.adjustments.late_penalty = Some(Given { points, reason });
            if policy.daily && standing.lateness == Lateness::Marked {
                standing.flags.push(Flag::LateByUnknown);
            }
        }
    }

    /// The newest attempt that has a report, or else why the newest has none.
    fn result_of<'a>(&'a self, student: &'a Student) -> Standing<'a> {
        let assignment = &self.register.assignment;
        let standing = |state, attempt, graded, report, flags| Standing {
            student,
            state,
            attempt,
            graded,
            report,
            flags,
            adjustments: Adjustments::default(),
            lateness: Lateness::OnTime,
            unversioned: Vec::new(),
        };
        let mut newest: Option<(State, &Attempt)> = None;
        for (attempt, key) in self.attempts(student) {
            let record = key.as_ref().and_then(|key| key.record(&self.folder));
            let state = match (&attempt.content, key.zip(record)) {
                (_, Some((key, record))) => match record.outcome.clone() {
                    Ok(report) => {
                        let outdated = (record.basis != assignment.basis).then_some(Flag::Outdated);
                        let flags = newest
                            .map(|(why, _)| Flag::EarlierCounts(why))
                            .into_iter()
                            .chain(outdated);
                        return standing(
                            State::Graded,
                            Some(attempt),
                            Some((key, record)),
                            report,
                            flags.collect(),
                        );
                    }
                    Err(reason) => State::Ungradable(reason),
                },
                (Content::Files(_), None) => State::NotGraded,
                (Content::Empty, None) => State::Empty,
                (Content::Unreadable(reason), None) => State::Unreadable(reason.clone()),
                (Content::Unrecognised, None) => State::Unrecognised,
            };
            if newest.is_none() || state == State::NotGraded {
                newest = Some((state, attempt));
            }
        }
        let (state, attempt) =
            newest.map_or((State::Missing, None), |(state, attempt)| (state, Some(attempt)));
        let report = blank_report(assignment, &state);
        standing(state, attempt, None, report, Vec::new())
    }
}

/// For work that gave no report. Every point waits for a person, since it may be the download's fault.
fn blank_report(assignment: &Assignment, why: &State) -> Report {
    let criteria = assignment.rubric.iter().map(|heading| Criterion {
        max_score: heading.points,
        pending: heading.points,
        ..Criterion::new(&heading.id, &heading.title, Status::Unjudged)
    });
    let full_score = assignment.full_score();
    Report {
        format: model::REPORT_FORMAT,
        spec: assignment.name.clone(),
        title: assignment.title.clone(),
        max_score: full_score,
        pending: full_score,
        full_score,
        provenance: model::Provenance {
            version: env!("CARGO_PKG_VERSION").into(),
            ..Default::default()
        },
        notices: vec![format!("Nothing could be checked: {why}")],
        criteria: criteria.collect(),
        ..Report::default()
    }
}
