//! A report's sums and bands, which follow from its criteria.

use serde::{Deserialize, Serialize};

use super::{Criterion, Points, Report, Status};

/// A row of the handout's marking table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub criteria: Vec<String>,
    pub score: Points,
    pub max_score: Points,
    /// Absent where the row has no bands, or pending points could still change it.
    pub band: Option<String>,
    /// Kept so that the band can be found again after a person's marks.
    pub bands: Vec<Band>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub name: String,
    /// Criteria that must have passed.
    pub needs: Vec<String>,
    /// The percentage of the row's points that must have been earned.
    pub at_least: f64,
}

impl Report {
    /// The most that it can score, bonuses included.
    pub fn highest(&self) -> Points {
        let bonuses = self.criteria.iter().filter(|it| it.bonus && it.status != Status::Skipped);
        self.max_score + bonuses.map(|bonus| bonus.max_score).sum::<Points>()
    }

    /// Sets the totals and the rows from the criteria and the penalty.
    pub fn add_up(&mut self) {
        let counted =
            || self.criteria.iter().filter(|criterion| criterion.status != Status::Skipped);
        self.score = (counted().map(|criterion| criterion.score).sum::<Points>() - self.penalty)
            .max(Points::ZERO);
        self.max_score = counted().filter(|it| !it.bonus).map(|it| it.max_score).sum();
        self.pending = counted().map(|criterion| criterion.pending).sum();
        self.rows.iter_mut().for_each(|row| row.add_up(&self.criteria));
    }
}

impl Row {
    fn add_up(&mut self, criteria: &[Criterion]) {
        let own = || criteria.iter().filter(|criterion| self.criteria.contains(&criterion.id));
        let counted = || own().filter(|criterion| criterion.status != Status::Skipped);
        let score = counted().map(|own| own.score).sum();
        let max_score = counted().filter(|own| !own.bonus).map(|own| own.max_score).sum();
        let pending: Points = counted().map(|own| own.pending).sum();
        let band = |score: Points, hopeful: bool| {
            let met = |criterion: &Criterion| match criterion.status {
                Status::Pass | Status::Skipped => true,
                Status::Fail => false,
                Status::Unjudged | Status::Manual => {
                    criterion.score + if hopeful { criterion.pending } else { Points::ZERO }
                        >= criterion.max_score
                }
            };
            let holds = |band: &&Band| {
                score >= Points::scaled(max_score, band.at_least, 100.0)
                    && criteria.iter().filter(|it| band.needs.contains(&it.id)).all(met)
            };
            self.bands.iter().find(holds).map(|band| band.name.clone())
        };
        // A check of some criteria only says nothing of a whole row.
        let is_whole = own().count() == self.criteria.len() && counted().next().is_some();
        self.band = band(score, false)
            .filter(|worst| is_whole && Some(worst) == band(score + pending, true).as_ref());
        (self.score, self.max_score) = (score, max_score);
    }
}
