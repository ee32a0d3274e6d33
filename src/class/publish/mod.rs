//! Everything that people read, written from the stored results and the marks.

mod feedback;
mod index;
pub mod pages;
mod similar;
mod tables;
mod upload;

use std::collections::HashMap;

use super::Class;
use super::answers::{self, Stuck};
use super::history::{History, Move};
use super::marks::sheets;
use super::standing::{Flag, Standing, State};
use crate::jobs;
use crate::model::{Points, Result};
pub use tables::{CHANGES, FEEDBACK, GRADES, HISTORY};
pub use upload::{Upload, files as upload_files};

pub const INDEX: &str = "index.html";
pub const SIMILARITY: &str = "similarity.html";
const UNWRITTEN: &str = "This page shows the latest marks, and what they move. The tables and the files to upload \
    will have them once you finish marking.";
/// A remark that more students share is made once.
const FEW: usize = 3;

/// What was published, for the summary in the terminal.
pub struct Overview<'a> {
    pub standings: &'a [Standing<'a>],
    pub stuck: Vec<Stuck<'a>>,
    /// What this run has moved.
    pub moves: Vec<Move>,
    pub uploads: Vec<Upload>,
    /// Marks that name nobody in the class.
    pub unmatched: Vec<String>,
    /// What concerns no row of the class.
    pub warnings: Vec<String>,
}

impl Class {
    pub fn standings(&self, jobs: usize) -> Vec<Standing<'_>> {
        let students: Vec<_> = self.students.iter().collect();
        jobs::map(&students, jobs, |student| self.standing(student))
    }

    /// With `include_pending`, scores that are not final are exported too.
    pub fn publish<'a>(
        &self,
        standings: &'a [Standing],
        jobs: usize,
        include_pending: bool,
    ) -> Result<Overview<'a>> {
        let (mut ledger, mut history) = (self.ledger.clone(), History::load(self, standings)?);
        // Before `grades.csv` is written again, since it may be all that says what was shown.
        history.save(self)?;
        let (stuck, moves) = (answers::stuck(standings), history.advance(standings));
        jobs::try_map(standings, jobs, |standing| pages::write(self, standing))?;
        pages::remove_departed(self, standings)?;
        answers::list_open(&self.folder, &stuck)?;
        sheets::issue(self, standings, &mut ledger)?;
        ledger.remember(standings);
        ledger.save(&self.folder)?;

        let is_exported =
            |it: &&Standing| it.is_final() || (include_pending && it.score().is_some());
        let exported: Vec<&Standing> = standings.iter().filter(is_exported).collect();
        tables::write(self, standings, &exported)?;
        tables::write_moves(self, &moves, &history.moves)?;
        let uploads = upload::write(self, &exported)?;
        similar::write(self, standings, jobs, &mut ledger.similar)?;
        ledger.save(&self.folder)?;
        let (unmatched, warnings) = (self.marks.unmatched(), self.folder.warnings());
        let overview = Overview { standings, stuck, moves, uploads, unmatched, warnings };
        self.folder.write(INDEX, index::render(self, &overview, &ledger.similar).as_bytes())?;
        // Last, so that a run which fails leaves its moves to the next one.
        history.save(self)?;
        Ok(overview)
    }

    /// The index or a page of `staff/` as `publish` would now write it. Nothing is written.
    pub fn preview(&self, file: &str, jobs: usize) -> Result<Option<String>> {
        if file != INDEX {
            let student = self.students.iter().find(|one| pages::staff_page(&one.key) == file);
            let standing = student.map(|one| self.standing(one)).filter(pages::has_report);
            return standing.map(|it| pages::preview(self, &it)).transpose();
        }
        let standings = &self.standings(jobs);
        let (stuck, moves) =
            (answers::stuck(standings), History::load(self, standings)?.advance(standings));
        let (unmatched, mut warnings) = (self.marks.unmatched(), self.folder.warnings());
        warnings.push(UNWRITTEN.into());
        let overview =
            Overview { standings, stuck, moves, uploads: Vec::new(), unmatched, warnings };
        Ok(Some(index::render(self, &overview, &self.ledger.similar)))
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
        self.standings.iter().filter(|standing| !standing.waiting().is_empty()).count()
    }

    pub fn missing(&self) -> Vec<&str> {
        let missing =
            self.standings.iter().filter(|s| s.state == State::Missing && s.score().is_none());
        missing.map(|standing| standing.student.key.as_str()).collect()
    }

    /// What went wrong with whose entry or marks, apart from handing in nothing.
    pub fn remarks(&self) -> Vec<(Vec<&Standing<'_>>, String)> {
        let mut all: Vec<(Vec<&Standing>, String)> = Vec::new();
        let mut places = HashMap::new();
        for standing in self.standings {
            let settled =
                standing.state == State::Missing || standing.adjustments.final_score.is_some();
            let remarks = if settled {
                standing.flags.iter().map(Flag::to_string).collect()
            } else {
                standing.remarks()
            };
            for remark in remarks {
                let place = *places.entry(remark.clone()).or_insert(all.len());
                all.extend((place == all.len()).then(|| (Vec::new(), remark)));
                all[place].0.push(standing);
            }
        }
        let mut remarks = Vec::new();
        for (students, remark) in all {
            let together = if students.len() > FEW { students.len() } else { 1 };
            remarks.extend(students.chunks(together).map(|some| (some.to_vec(), remark.clone())));
        }
        remarks
    }

    /// Whether some mark waits to be confirmed.
    pub fn has_stale_marks(&self) -> bool {
        let mut flags = self.standings.iter().flat_map(|standing| &standing.flags);
        flags.any(|flag| matches!(flag, Flag::Marks(problem) if problem.holds_back() && !problem.is_mistake()))
    }

    /// Whether some row of a marks sheet could not be used.
    pub fn has_unusable_marks(&self) -> bool {
        let mut flags = self.standings.iter().flat_map(|standing| &standing.flags);
        !self.unmatched.is_empty()
            || flags.any(|flag| matches!(flag, Flag::Marks(problem) if problem.is_mistake()))
    }
}
