//! What has been seen for and against each part. Like observations are kept as one.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::{Finding, FindingCode};
use crate::play::diagnosis::{Accident, Mishap};
use crate::play::stage::{Mark, Run};
use crate::spec::PartId;

/// Further kinds of mistake in one part add nothing to its verdict, and are not kept.
const MOST_KINDS: usize = 8;
const MOST_NOTES: usize = 40;
const MOST_QUESTIONS: usize = 16;
const LONGEST_QUESTION: usize = 600;

/// A finding that still points at live runs.
#[derive(Clone, Default)]
pub struct Observation {
    pub finding: Finding,
    /// Equal for observations of one mistake.
    pub kind: String,
    pub at: Option<Mark>,
    pub earlier: Option<Mark>,
    /// The flags of `replay` that show a piped run again.
    pub replay: Vec<String>,
    /// How that piped run went wrong.
    pub accident: Option<Arc<Accident>>,
}

impl Observation {
    pub fn of(code: FindingCode, message: impl ToString, run: &Run) -> Self {
        Self { at: Some(run.mark()), ..Finding::new(code, message.to_string()).into() }
    }

    pub fn of_mishap(mishap: &Mishap, run: &Run) -> Self {
        let mut observation = Self { kind: mishap.kind(), ..Self::of(mishap.code(), mishap, run) };
        if let Mishap::BadAccess(fault) = mishap {
            observation.finding.location.clone_from(&fault.location);
        }
        observation
    }

    /// The lowest makes the best example: one that students may see, on the shortest run.
    fn rank(&self) -> (bool, usize) {
        (self.finding.hidden, self.at.as_ref().map_or(usize::MAX, |at| at.inputs))
    }
}

impl From<Finding> for Observation {
    fn from(finding: Finding) -> Self {
        Self { finding, ..Self::default() }
    }
}

/// The best example of each kind, with a count, in the order in which the kinds were first seen.
#[derive(Clone, Default)]
pub struct Examples(Vec<Observation>);

impl Examples {
    pub fn add(&mut self, mut new: Observation) {
        let Some(known) = self.0.iter_mut().find(|known| known.kind == new.kind) else {
            if self.0.len() < MOST_KINDS {
                self.0.push(new);
            }
            return;
        };
        let times = known.finding.times.unwrap_or(1) + new.finding.times.unwrap_or(1);
        if new.rank() < known.rank() {
            std::mem::swap(known, &mut new);
        }
        known.finding.times = Some(times);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Observation> {
        self.0.iter_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Observation> {
        self.0.iter()
    }

    /// Findings that are known to be different mistakes.
    pub fn distinct(findings: Vec<Finding>) -> Self {
        let numbered =
            |(finding, at): (Finding, u32)| Observation { kind: at.to_string(), ..finding.into() };
        Self(findings.into_iter().zip(0..).map(numbered).collect())
    }

    fn merge(&mut self, other: Self) {
        // Distinct findings have a limit of their own, and end with a count of the rest.
        if self.is_empty() {
            return *self = other;
        }
        other.0.into_iter().for_each(|observation| self.add(observation));
    }
}

#[derive(Clone, Default)]
pub struct Tally {
    pub passed: bool,
    pub skipped: bool,
    pub against: Examples,
    /// Reasons why there can be no verdict.
    pub doubts: Examples,
    /// Faults of the program's own that keep it out of reach.
    pub blocks: Examples,
}

impl Tally {
    pub fn is_clean(&self) -> bool {
        self.passed && self.against.is_empty() && self.doubts.is_empty()
    }

    fn merge(&mut self, other: Self) {
        self.passed |= other.passed;
        self.skipped |= other.skipped;
        self.against.merge(other.against);
        self.doubts.merge(other.doubts);
        self.blocks.merge(other.blocks);
    }
}

/// Who pays when a run crashes, hangs or floods.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Risk {
    #[default]
    Completes,
    Part(PartId),
    Free,
}

/// What a referee made of one line, printed at a turn or before it.
pub struct Reading {
    pub at: Mark,
    pub line: String,
    pub meaning: String,
}

#[derive(Default)]
pub struct Evidence {
    pub parts: BTreeMap<PartId, Tally>,
    pub completes: Tally,
    /// By criterion.
    pub notes: BTreeMap<usize, Vec<Observation>>,
    /// Every run at its last turn, and whether it is hidden.
    pub runs: Vec<(Mark, bool)>,
    /// A run that read while its output was still in its buffer.
    pub unflushed: bool,
    pub over_budget: bool,
    pub notices: Vec<String>,
    /// The ends of the screens at which an answer from a person would have been given.
    pub questions: Vec<String>,
    /// Kept only for a trace.
    pub readings: Vec<Reading>,
}

impl Evidence {
    pub fn part(&mut self, part: PartId) -> &mut Tally {
        self.parts.entry(part).or_default()
    }

    /// A note is kept once for each line of source, unless it comes again with another `kind` and
    /// another screen.
    pub fn note(&mut self, criterion: usize, note: Observation) {
        let screen = |note: &Observation| note.at.as_ref().map(|at| at.screen.clone());
        let is_same = |known: &Observation| {
            known.finding.message == note.finding.message
                && known.finding.location == note.finding.location
                && (known.kind == note.kind || screen(known) == screen(&note))
        };
        let notes = self.notes.entry(criterion).or_default();
        if notes.len() < MOST_NOTES && !notes.iter().any(is_same) {
            notes.push(note);
        }
    }

    pub fn notice(&mut self, notice: String) {
        add_new(&mut self.notices, notice, MOST_NOTES);
    }

    pub fn meet_question(&mut self, mut foot: String) {
        foot.drain(..foot.char_indices().nth_back(LONGEST_QUESTION).map_or(0, |(at, _)| at));
        add_new(&mut self.questions, foot, MOST_QUESTIONS);
    }

    /// Takes account of the turn that a run on the plain build has just played.
    pub fn witness(&mut self, run: &Run, risk: Risk, hidden: bool) {
        self.completes.passed |= !run.is_void();
        self.over_budget |= run.is_void();
        self.unflushed |= run.lacks_flush();
        let Some(mishap) = run.mishap() else { return };
        let mut observation = Observation::of_mishap(mishap, run);
        observation.finding.hidden = hidden;
        match risk {
            Risk::Completes => self.completes.against.add(observation),
            Risk::Part(part) => self.part(part).against.add(observation),
            Risk::Free => {}
        }
    }

    /// The same for the sanitized build, where only the part about memory is at stake.
    pub fn witness_sanitized(&mut self, run: &Run, part: PartId, risk: Risk, hidden: bool) {
        self.over_budget |= run.is_void();
        match run.mishap() {
            Some(mishap) if matches!(mishap, Mishap::BadAccess(_)) || risk == Risk::Part(part) => {
                let mut observation = Observation::of_mishap(mishap, run);
                observation.finding.hidden = hidden;
                self.part(part).against.add(observation);
            }
            Some(_) => {}
            // One that has only come to its first question has shown nothing yet.
            None => {
                self.part(part).passed |= run.inputs() > 0 || !(run.is_waiting() || run.is_void())
            }
        }
    }

    /// Charges `completes` too for what a piped run showed of one part.
    pub fn charge_completes(&mut self, mishap: &Mishap, seen: &Observation) {
        self.completes.against.add(Observation { kind: mishap.kind(), ..seen.clone() });
    }

    /// Keeps a run's plan, to be played again on the sanitized build.
    pub fn keep(&mut self, run: &Run, hidden: bool) {
        self.runs.push((Mark { screen: "".into(), ..run.mark() }, hidden));
    }

    pub fn merged(all: impl IntoIterator<Item = Self>) -> Self {
        let mut merged = Self::default();
        all.into_iter().for_each(|later| merged.merge(later));
        merged
    }

    /// Adds what was seen later.
    pub fn merge(&mut self, later: Self) {
        for (part, tally) in later.parts {
            self.part(part).merge(tally);
        }
        self.completes.merge(later.completes);
        for (criterion, notes) in later.notes {
            notes.into_iter().for_each(|note| self.note(criterion, note));
        }
        self.runs.extend(later.runs);
        self.unflushed |= later.unflushed;
        self.over_budget |= later.over_budget;
        later.notices.into_iter().for_each(|notice| self.notice(notice));
        later.questions.into_iter().for_each(|question| self.meet_question(question));
        self.readings.extend(later.readings);
    }
}

fn add_new(texts: &mut Vec<String>, text: String, most: usize) {
    if texts.len() < most && !texts.contains(&text) {
        texts.push(text);
    }
}
