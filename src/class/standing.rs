//! Where one student stands: the result that counts, with marks, lateness and waivers applied.

use super::Class;
use super::late::{Delay, Extension, Lateness, Unsure};
use super::marks::{self, Adjustments, Context, Given, Item, LiveRow, Problem, Version};
use super::record::{Record, RecordKey};
use super::register::{Assignment, Attempt, Content, Fix, Lms};
use super::roster::{MatchDoubt, Student};
use crate::model;
use crate::model::{Criterion, Finding, Points, Report, Status};

pub struct Standing<'a> {
    pub student: &'a Student,
    pub state: State,
    pub attempt: Option<&'a Attempt>,
    /// Present where the state is `Graded`.
    pub graded: Option<(RecordKey, Record)>,
    /// What stands in for the checks' report where there is none.
    blank: Report,
    /// In brief, with the adjustments applied.
    pub report: Report,
    pub adjustments: Adjustments,
    pub rows: Vec<LiveRow<'a>>,
    pub lateness: Lateness,
    pub flags: Vec<Flag>,
    pub unversioned: Vec<(String, Version)>,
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
    #[error(transparent)]
    Lateness(Unsure),
    #[error("the gradebook has no row for this student")]
    NotInGradebook,
    #[error(transparent)]
    Match(MatchDoubt),
    #[error(
        "the stored result was damaged, so --never-lower cannot see earlier scores; look in history.csv, and give a `final score`"
    )]
    FloorLost,
}

impl Flag {
    /// Whether the score cannot be final until it is dealt with.
    pub fn holds_back(&self) -> bool {
        match self {
            Self::Marks(problem) => problem.holds_back(),
            Self::Lateness(why) => matches!(why, Unsure::Language | Unsure::Zone(_)),
            Self::Outdated | Self::FloorLost | Self::EarlierCounts(State::NotGraded) => true,
            Self::EarlierCounts(_) | Self::NotInGradebook | Self::Match(_) => false,
        }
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

    /// What marks are given on: the checks' report, or one in which every point waits.
    pub fn unmarked_report(&self) -> &Report {
        self.raw().unwrap_or(&self.blank)
    }

    /// What a mark that is given now is given for.
    pub fn version(&self, item: &Item) -> Version {
        Version::of(self.work(), self.unmarked_report(), item)
    }

    /// The rows about an item itself, or about it on one line of the source.
    pub fn rows_about(&self, item: &Item, line: Option<&(String, usize)>) -> Vec<&LiveRow<'_>> {
        let is_it = |row: &&LiveRow| row.item == *item && row.entry.source_line().as_ref() == line;
        self.rows.iter().filter(is_it).collect()
    }

    /// What a marker has to give points for.
    pub fn waiting(&self) -> Vec<Item> {
        let pending =
            self.report.criteria.iter().filter(|criterion| criterion.pending > Points::ZERO);
        match self.state {
            _ if self.report.pending == Points::ZERO => Vec::new(),
            State::Graded => {
                pending.map(|criterion| Item::Criterion(criterion.id.clone())).collect()
            }
            State::NotGraded | State::Missing | State::Unrecognised => Vec::new(),
            State::Empty | State::Unreadable(_) | State::Ungradable(_) => vec![Item::FinalScore],
        }
    }

    /// The first question that nobody could answer, while points wait.
    pub fn stuck_at(&self) -> Option<&Finding> {
        self.report.stuck_at().filter(|_| self.report.pending > Points::ZERO)
    }

    pub fn fix(&self) -> Option<&Fix> {
        self.attempt?.fix.as_ref()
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

    /// The same, unless a fix is graded in their place.
    pub fn graded_files(&self) -> &str {
        self.attempt.and_then(Attempt::graded_files).unwrap_or_default()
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
        let report = standing.unmarked_report().clone();
        let context =
            Context { student, report: &report, work: standing.work(), ledger: &self.ledger };
        let merged = marks::merge(&self.marks, &context);
        standing.flags.extend(merged.problems.into_iter().map(Flag::Marks));
        (standing.rows, standing.unversioned) = (merged.rows, merged.unversioned);
        standing.adjustments = merged.adjustments;
        standing.adjustments.fix = standing.fix().map(|fix| fix.reason.clone());
        let has_work = standing.attempt.is_some() && standing.state != State::Unrecognised;
        if has_work {
            self.charge_lateness(&mut standing, merged.extension, report.max_score);
        }
        if let Some((_, record)) = &standing.graded {
            for (id, why) in self.settings.waivers() {
                let why = Given::explained("Waived for everyone", why);
                standing.adjustments.waived.insert(id.into(), why);
            }
            if self.settings.never_lower && standing.adjustments.final_score.is_none() {
                let earlier =
                    record.earlier.iter().map(|old| standing.adjustments.apply(old.clone()));
                let scaled = earlier
                    .map(|old| old.score.scaled(report.max_score.value(), old.max_score.value()));
                standing.adjustments.floor = scaled.max();
                standing.flags.extend(record.earlier_lost.then_some(Flag::FloorLost));
            }
        }
        let is_unlisted = self.gradebook.is_some() && student.gradebook_row.is_none() && has_work;
        let unlisted = is_unlisted.then_some(Flag::NotInGradebook);
        standing.flags.extend(student.doubt.map(Flag::Match).or(unlisted));
        standing.report = standing.adjustments.apply(report);
        standing
    }

    /// A marker's own penalty comes before the policy's.
    fn charge_lateness(&self, standing: &mut Standing, extension: Option<Extension>, most: Points) {
        let Some(Attempt { receipt, .. }) = standing.attempt else { return };
        let delay = match self.submitter(standing.student).map(|submitter| submitter.lms) {
            Some(Lms::Canvas) if receipt.late => Delay::Late,
            Some(Lms::Canvas) => Delay::None,
            _ => standing.student.delay,
        };
        let due = self.settings.due.as_ref().map(|due| due.value);
        let (lateness, unsure) = Lateness::of(receipt.time, delay, due, extension);
        standing.lateness = lateness;

        let Adjustments { late_penalty, final_score, .. } = &mut standing.adjustments;
        let (None, Some(policy)) = (&late_penalty, &self.settings.late_penalty) else { return };
        let cost = |lateness| policy.value.cost(lateness, most).min(most);
        if lateness != Lateness::OnTime {
            *late_penalty =
                Some(Given { points: cost(lateness), reason: format!("handed in {lateness}.") });
        }
        let matters = |why: &Unsure| match why {
            _ if final_score.is_some() => false,
            Unsure::Days => policy.value.daily,
            Unsure::Zone(other) => cost(*other) != cost(lateness),
            _ => true,
        };
        standing.flags.extend(unsure.filter(matters).map(Flag::Lateness));
    }

    /// The newest attempt that has a report, or else why the newest has none.
    fn result_of<'a>(&'a self, student: &'a Student) -> Standing<'a> {
        let assignment = &self.register.assignment;
        let mut standing = Standing {
            student,
            state: State::Missing,
            attempt: None,
            graded: None,
            blank: Report::default(),
            report: Report::default(),
            adjustments: Adjustments::default(),
            rows: Vec::new(),
            lateness: Lateness::OnTime,
            flags: Vec::new(),
            unversioned: Vec::new(),
        };
        for (attempt, key) in self.attempts(student) {
            let graded = key.and_then(|key| key.record(&self.folder).map(|record| (key, record)));
            let state = match (&graded, &attempt.content) {
                (Some((_, Record { outcome: Err(why), .. })), _) => State::Ungradable(why.clone()),
                (Some((_, record)), _) => {
                    let newest = std::mem::replace(&mut standing.state, State::Graded);
                    standing.flags.extend(standing.attempt.map(|_| Flag::EarlierCounts(newest)));
                    standing
                        .flags
                        .extend((record.basis != assignment.basis).then_some(Flag::Outdated));
                    return Standing { attempt: Some(attempt), graded, ..standing };
                }
                (None, Content::Files(_)) => State::NotGraded,
                (None, Content::Empty) => State::Empty,
                (None, Content::Unreadable(why)) => State::Unreadable(why.clone()),
                (None, Content::Unrecognised) => State::Unrecognised,
            };
            if standing.attempt.is_none() || state == State::NotGraded {
                (standing.state, standing.attempt) = (state, Some(attempt));
            }
        }
        Standing { blank: blank_report(assignment, &standing.state), ..standing }
    }
}

/// For work that gave no report. Every point waits for a person, since it may be the download's fault.
fn blank_report(assignment: &Assignment, why: &State) -> Report {
    let criteria = assignment.rubric.iter().map(|heading| Criterion {
        max_score: heading.points,
        bonus: heading.bonus,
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
