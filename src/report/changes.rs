//! What changed between two tries.

use serde::{Deserialize, Serialize};

use super::headline;
use crate::model::{Criterion, Points, Report, Status};

/// The upload page stores it beside a report.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    /// Absent where that try had no score.
    pub score_before: Option<Points>,
    /// Some of that try's points were not checked.
    pub partial_before: bool,
    /// The same files gave the same results.
    pub same_files: bool,
    /// The assignment's checks, or their seed, were not the same.
    pub other_checks: bool,
    /// Only a criterion that had a verdict both times is better or worse.
    pub better: Vec<Change>,
    pub worse: Vec<Change>,
    pub newly_checked: Vec<Change>,
    pub unchecked: Vec<Change>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Change {
    pub title: String,
    pub before: String,
    pub now: String,
}

impl Changes {
    /// `None` for reports of different assignments.
    pub fn between(before: &Report, now: &Report) -> Option<Self> {
        let (then, made) = (&before.provenance, &now.provenance);
        let mut changes = Self {
            score_before: headline::score(before),
            partial_before: headline::unchecked(before) > Points::ZERO,
            same_files: then.submission_digest == made.submission_digest,
            other_checks: (&then.spec_digest, then.seed) != (&made.spec_digest, made.seed),
            ..Self::default()
        };
        for new in &now.criteria {
            let Some(old) = before.criterion(&new.id) else { continue };
            let change = Change { title: new.title.clone(), before: result(old), now: result(new) };
            if change.before != change.now {
                changes.same_files = false;
                changes.list_for(old, new).push(change);
            }
        }
        (before.spec == now.spec).then_some(changes)
    }

    fn list_for(&mut self, old: &Criterion, new: &Criterion) -> &mut Vec<Change> {
        let is_judged = |c: &Criterion| matches!(c.status, Status::Pass | Status::Fail);
        // The status decides for criteria without points, such as `build`.
        let earned = |c: &Criterion| (c.score, c.status == Status::Pass);
        let lost = |c: &Criterion| (c.max_score - c.score - c.pending, c.status == Status::Fail);
        match (is_judged(old), is_judged(new)) {
            (true, true) if earned(new) > earned(old) && lost(new) < lost(old) => &mut self.better,
            (true, true) if earned(new) < earned(old) && lost(new) > lost(old) => &mut self.worse,
            (false, true) => &mut self.newly_checked,
            (true, false) => &mut self.unchecked,
            _ if new.pending < old.pending => &mut self.newly_checked,
            _ => &mut self.unchecked,
        }
    }

    /// The lists that are not empty, each with its label.
    pub fn lists(&self) -> Vec<(&'static str, &[Change])> {
        let all: [(_, &[Change]); 4] = [
            ("Worse", &self.worse),
            ("Not checked", &self.unchecked),
            ("Better", &self.better),
            ("Now checked", &self.newly_checked),
        ];
        all.into_iter().filter(|(_, list)| !list.is_empty()).collect()
    }

    /// `2 → 10`, `2 → 1 so far` or `still 2`.
    pub fn scores(&self, now: &Report) -> String {
        let shown = |score: Option<Points>, is_partial| match score {
            Some(score) if is_partial => format!("{score} so far"),
            Some(score) => score.to_string(),
            None => "no score".into(),
        };
        let now = shown(headline::score(now), headline::unchecked(now) > Points::ZERO);
        match shown(self.score_before, self.partial_before) {
            before if before == now => format!("still {now}"),
            before => format!("{before} → {now}"),
        }
    }

    /// What to say apart from the lists.
    pub fn remark(&self) -> Option<&'static str> {
        if self.other_checks {
            Some("The assignment’s checks have changed since then.")
        } else if self.same_files {
            Some("These are the same files as last time. Did you save your changes?")
        } else {
            self.lists().is_empty().then_some("No check has a different result.")
        }
    }
}

fn result(criterion: &Criterion) -> String {
    let Criterion { score, max_score, pending, .. } = *criterion;
    match criterion.status {
        Status::Fail | Status::Unjudged if pending > Points::ZERO && pending < max_score => {
            format!("{score} / {max_score} ({pending} not checked)")
        }
        Status::Pass | Status::Fail if max_score > Points::ZERO => format!("{score} / {max_score}"),
        Status::Pass => "passed".into(),
        Status::Fail => "failed".into(),
        Status::Unjudged => "not checked".into(),
        Status::Manual => "for a marker".into(),
        Status::Skipped => "skipped".into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::report::sample::of_criteria;

    #[test]
    fn only_a_verdict_on_both_sides_is_better_or_worse() {
        for (before, now, wanted) in [
            ("fail", "pass", "Better"),
            ("pass", "fail", "Worse"),
            ("fail", "unjudged", "Not checked"),
            ("pass", "skipped", "Not checked"),
            ("unjudged", "fail", "Now checked"),
            ("unjudged", "pass", "Now checked"),
        ] {
            for points in [0, 5] {
                let report = |status| of_criteria(json!([["a", status, points, []]]));
                let changes = Changes::between(&report(before), &report(now)).unwrap();
                let labels: Vec<_> = changes.lists().into_iter().map(|(label, _)| label).collect();
                assert_eq!((labels, changes.remark()), (vec![wanted], None), "{before} to {now}");
            }
        }
    }

    #[test]
    fn points_that_were_not_checked_do_not_read_as_lost() {
        let report = |status| of_criteria(json!([["a", status, 9, []], ["b", "pass", 1, []]]));
        let (whole, partial) = (report("pass"), report("unjudged"));
        assert_eq!(Changes::between(&whole, &partial).unwrap().scores(&partial), "10 → 1 so far");
        assert_eq!(Changes::between(&partial, &whole).unwrap().scores(&whole), "1 so far → 10");
    }

    #[test]
    fn what_the_first_release_stored_still_opens() {
        let stored = r#"{"score_before":2,"same_files":false,"worse":[],
            "better":[{"title":"Text","before":"0 / 5","now":"5 / 5"}]}"#;
        let changes: Changes = serde_json::from_str(stored).unwrap();
        assert_eq!((changes.score_before, changes.better.len()), (Some(Points::new(2.0)), 1));
    }
}
