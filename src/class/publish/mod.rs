//! Everything that people read, written from the stored results and the marks.

mod feedback;
mod index;
pub mod pages;
mod similar;
mod tables;
mod upload;

use super::Class;
use super::answers::{self, Stuck};
use super::marks::{self, sheets};
use super::standing::{Flag, Standing, State};
use crate::jobs;
use crate::model::{Points, Result};
use crate::submission::Submission;
pub use tables::{CHANGES, FEEDBACK, GRADES, Move};
pub use upload::Upload;

pub const INDEX: &str = "index.html";

pub struct Options<'a> {
    pub jobs: usize,
    /// Export scores that are not final.
    pub include_pending: bool,
    /// Code that all students were given. Submissions are compared only where it is known.
    pub given_code: Option<&'a Submission>,
}

/// What was published, for the summary in the terminal.
pub struct Overview<'a> {
    pub standings: &'a [Standing<'a>],
    pub stuck: Vec<Stuck<'a>>,
    pub moves: Vec<Move<'a>>,
    pub uploads: Vec<Upload>,
    /// Marks that name nobody in the class.
    pub unmatched: Vec<String>,
}

impl Class {
    pub fn standings(&self, jobs: usize) -> Vec<Standing<'_>> {
        let students: Vec<_> = self.students.iter().collect();
        jobs::map(&students, jobs, |student| self.standing(student))
    }

    pub fn publish<'a>(
        &self,
        standings: &'a [Standing],
        options: &Options,
    ) -> Result<Overview<'a>> {
        let mut ledger = self.ledger.clone();
        let (stuck, moves) = (answers::stuck(standings), tables::moves(standings));
        jobs::map(standings, options.jobs, |standing| pages::write(self, standing))
            .into_iter()
            .collect::<Result<()>>()?;
        pages::remove_departed(self, standings)?;
        sheets::issue(self, standings, &mut ledger)?;
        answers::issue(&self.folder, &stuck, &mut ledger)?;
        ledger.remember(standings);
        ledger.save(&self.folder)?;

        let exported: Vec<&Standing> = standings
            .iter()
            .filter(|s| s.is_final() || (options.include_pending && s.score().is_some()))
            .collect();
        tables::write(self, standings, &exported, &moves)?;
        let uploads = upload::write(self, &exported)?;
        if let Some(given_code) = options.given_code {
            similar::write(self, standings, given_code, options.jobs, &mut ledger.likeness)?;
            ledger.save(&self.folder)?;
        }
        let stray = |entry: &marks::Entry| {
            format!("{}: the class has no student `{}`", entry.place(), entry.student)
        };
        let overview = Overview {
            standings,
            stuck,
            moves,
            uploads,
            unmatched: self.marks.unmatched.iter().map(stray).collect(),
        };
        self.folder.write(INDEX, index::render(self, &overview, &ledger.likeness).as_bytes())?;
        Ok(overview)
    }
}

impl Overview<'_> {
    /// The scores of graded work in percent, lowest first.
    pub fn percentages(&self) -> Vec<f64> {
        let graded = self.standings.iter().filter(|standing| standing.state == State::Graded);
        let mut all: Vec<f64> = graded.filter_map(Standing::percent).map(Points::value).collect();
        all.sort_by(f64::total_cmp);
        all
    }

    pub fn median(&self) -> Option<Points> {
        let all = self.percentages();
        let (low, high) = (all.get(all.len().checked_sub(1)? / 2)?, all.get(all.len() / 2)?);
        Some(Points::new((low + high) / 2.0))
    }

    pub fn finals(&self) -> usize {
        self.standings.iter().filter(|standing| standing.is_final()).count()
    }

    /// Students for whom a marker has rows to fill in.
    pub fn unmarked(&self) -> usize {
        self.standings.iter().filter(|standing| !sheets::waiting(standing).is_empty()).count()
    }

    pub fn missing(&self) -> Vec<&str> {
        let missing =
            self.standings.iter().filter(|s| s.state == State::Missing && s.score().is_none());
        missing.map(|standing| standing.student.key.as_str()).collect()
    }

    /// What went wrong with whose entry or marks, apart from handing in nothing.
    pub fn remarks(&self) -> Vec<(&Standing<'_>, String)> {
        let mut all = Vec::new();
        for standing in self.standings {
            let settled =
                standing.state == State::Missing || standing.adjustments.final_score.is_some();
            let remarks = if settled {
                standing.flags.iter().map(Flag::to_string).collect()
            } else {
                standing.remarks()
            };
            all.extend(remarks.into_iter().map(|remark| (standing, remark)));
        }
        all
    }

    /// Whether some row of a marks sheet could not be used.
    pub fn has_unusable_marks(&self) -> bool {
        let mut flags = self.standings.iter().flat_map(|standing| &standing.flags);
        !self.unmatched.is_empty()
            || flags.any(|flag| matches!(flag, Flag::Marks(_)) && flag.holds_back())
    }
}
