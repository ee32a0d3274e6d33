//! A report with the decisions of people worked into it.

use std::collections::BTreeMap;

use crate::model::{
    COMPLETES, Comment, Criterion, Finding, FindingCode, Marked, Points, Report, Status,
};

#[derive(Debug, Clone, Default)]
pub struct Adjustments {
    pub criteria: BTreeMap<String, Given>,
    /// Each criterion with the sentence that tells of its waiver.
    pub waived: BTreeMap<String, String>,
    pub comments: Vec<Comment>,
    pub adjustment: Option<Given>,
    pub late_penalty: Option<Given>,
    /// The best that an earlier grading gave, where no mark may go down.
    pub floor: Option<Points>,
    pub final_score: Option<Given>,
    /// The reason for a fix by staff, which was graded in place of the student's own files.
    pub fix: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Given {
    pub points: Points,
    pub reason: String,
}

impl Given {
    pub fn explained(what: &str, reason: &str) -> String {
        if reason.is_empty() { format!("{what}.") } else { format!("{what}: {reason}") }
    }
}

impl Adjustments {
    /// Each change is explained in the report, in words meant for the student.
    pub fn apply(&self, mut report: Report) -> Report {
        let automatic = report.score;
        let fixed = |reason: &String| Given::explained("Graded with a fix by staff", reason);
        report.notices.extend(self.fix.iter().map(fixed));
        report.comments.clone_from(&self.comments);
        self.mark_criteria(&mut report);
        report.add_up();
        if let Some(points) = self.adjusted_by() {
            report.score = (report.score + points).min(report.highest()).max(Points::ZERO);
            let reason = self.adjustment.as_ref().map_or("see the comments", |given| &given.reason);
            report.notices.push(Given::explained(&format!("Adjusted by {points}"), reason));
        }
        if let Some(Given { points, reason }) =
            self.late_penalty.as_ref().filter(|given| given.points > Points::ZERO)
        {
            report.score = (report.score - *points).max(Points::ZERO);
            report.notices.push(Given::explained(&format!("Late penalty of {points}"), reason));
        }
        if let Some(floor) = self.floor.filter(|floor| *floor > report.score) {
            let regraded = std::mem::replace(&mut report.score, floor);
            report.notices.push(format!("A regrade gave {regraded}; the earlier {floor} stands."));
        }
        if let Some(Given { points, reason }) = &self.final_score {
            (report.score, report.pending, report.overridden) = (*points, Points::ZERO, true);
            report.criteria.iter_mut().for_each(|criterion| criterion.pending = Points::ZERO);
            let what = format!("A marker set the score to {points} (the checks gave {automatic})");
            report.notices.push(Given::explained(&what, reason));
        }
        report
    }

    /// What is added to the total, by a row of its own and by comments that name no criterion.
    pub fn adjusted_by(&self) -> Option<Points> {
        let own = self.adjustment.as_ref().map(|given| given.points);
        own.into_iter().chain(self.by_comments(None)).reduce(|sum, more| sum + more)
    }

    fn by_comments(&self, criterion: Option<&str>) -> Option<Points> {
        let about =
            self.comments.iter().filter(|comment| comment.criterion.as_deref() == criterion);
        about.filter_map(|comment| comment.points).reduce(|sum, more| sum + more)
    }

    fn mark_criteria(&self, report: &mut Report) {
        for criterion in report.criteria.iter_mut().filter(|c| c.status != Status::Skipped) {
            let (given, on_lines) =
                (self.criteria.get(&criterion.id), self.by_comments(Some(&criterion.id)));
            if let Some(why) = self.waived.get(&criterion.id) {
                mark(criterion, Marked::Waived, criterion.max_score, why.clone());
            } else if given.is_some() || on_lines.is_some() {
                let start = given.map_or(criterion.score + criterion.pending, |given| given.points);
                let most = criterion.max_score;
                let points = (start + on_lines.unwrap_or_default()).min(most).max(Points::ZERO);
                let mut what = format!("A marker gave {points} of {most}");
                if let Some(sum) = on_lines {
                    what += &format!(", with {:+} from comments on the source", sum.value());
                }
                let why = Given::explained(&what, given.map_or("", |given| &given.reason));
                mark(criterion, Marked::Given, points, why);
            } else {
                continue;
            }
            if criterion.id == COMPLETES {
                report.penalty = Points::ZERO;
            }
        }
    }
}

fn mark(criterion: &mut Criterion, how: Marked, points: Points, why: String) {
    let full = points == criterion.max_score;
    if full || criterion.status != Status::Fail {
        criterion.findings.clear();
    }
    // The mark settles what the checks left open.
    criterion.findings.retain(|finding| !finding.is_doubt());
    criterion.parts.clear();
    (criterion.score, criterion.pending, criterion.marked) = (points, Points::ZERO, Some(how));
    criterion.status = if full { Status::Pass } else { Status::Fail };
    let said = if full { &mut criterion.notes } else { &mut criterion.findings };
    said.insert(0, Finding::new(FindingCode::Marked, why));
}
