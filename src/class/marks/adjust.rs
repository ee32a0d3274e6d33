//! A report with the decisions of people worked into it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::{COMPLETES, Criterion, Finding, FindingCode, Points, Report, Status};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Adjustments {
    pub criteria: BTreeMap<String, Given>,
    pub waived: BTreeSet<String>,
    pub adjustment: Option<Given>,
    pub late_penalty: Option<Given>,
    /// The best that an earlier grading gave, where no mark may go down.
    pub floor: Option<Points>,
    pub final_score: Option<Given>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Given {
    pub points: Points,
    pub reason: String,
}

impl Given {
    fn explained(&self, what: String) -> String {
        if self.reason.is_empty() { format!("{what}.") } else { format!("{what}: {}", self.reason) }
    }
}

impl Adjustments {
    /// Each change is explained in the report, in words meant for the student.
    pub fn apply(&self, mut report: Report) -> Report {
        let automatic = report.score;
        self.mark_criteria(&mut report);
        report.add_up();
        if let Some(given) = &self.adjustment {
            report.score = (report.score + given.points).min(report.max_score).max(Points::ZERO);
            report.notices.push(given.explained(format!("Adjusted by {}", given.points)));
        }
        if let Some(given) = self.late_penalty.as_ref().filter(|given| given.points > Points::ZERO)
        {
            report.score = (report.score - given.points).max(Points::ZERO);
            report.notices.push(given.explained(format!("Late penalty of {}", given.points)));
        }
        if let Some(floor) = self.floor.filter(|floor| *floor > report.score) {
            report
                .notices
                .push(format!("A regrade gave {}; the earlier {floor} stands.", report.score));
            report.score = floor;
        }
        if let Some(given) = &self.final_score {
            (report.score, report.pending) = (given.points, Points::ZERO);
            let what =
                format!("A marker set the score to {} (the checks gave {automatic})", given.points);
            report.notices.push(given.explained(what));
        }
        report
    }

    fn mark_criteria(&self, report: &mut Report) {
        for criterion in report.criteria.iter_mut().filter(|c| c.status != Status::Skipped) {
            if self.waived.contains(&criterion.id) {
                mark(criterion, criterion.max_score, "Waived for everyone.".into());
            } else if let Some(given) = self.criteria.get(&criterion.id) {
                let what = format!("A marker gave {} of {}", given.points, criterion.max_score);
                mark(criterion, given.points, given.explained(what));
            } else {
                continue;
            }
            if criterion.id == COMPLETES {
                report.penalty = Points::ZERO;
            }
        }
    }
}

fn mark(criterion: &mut Criterion, points: Points, why: String) {
    let full = points == criterion.max_score;
    if full || criterion.status != Status::Fail {
        criterion.findings.clear();
    }
    criterion.parts.clear();
    (criterion.score, criterion.pending) = (points, Points::ZERO);
    criterion.status = if full { Status::Pass } else { Status::Fail };
    let said = if full { &mut criterion.notes } else { &mut criterion.findings };
    said.insert(0, Finding::new(FindingCode::Marked, why));
}
