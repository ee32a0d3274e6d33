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
    /// The same files gave the same results.
    pub same_files: bool,
    /// The assignment's checks, or their seed, were not the same.
    pub other_checks: bool,
    /// Only a criterion that had a verdict both times is better or worse.
    pub better: Vec<Change>,
    pub worse: Vec<Change>,
    pub newly_checked: Vec<Change>,
    pub no_longer_checked: Vec<Change>,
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
            same_files: then.submission_digest == made.submission_digest,
            other_checks: (&then.spec_digest, then.seed) != (&made.spec_digest, made.seed),
            ..Self::default()
        };
        for new in &now.criteria {
            let Some(old) = before.criteria.iter().find(|old| old.id == new.id) else { continue };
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
            (true, false) => &mut self.no_longer_checked,
            _ if new.pending < old.pending => &mut self.newly_checked,
            _ => &mut self.no_longer_checked,
        }
    }

    /// The lists that are not empty, each with its label.
    pub fn lists(&self) -> Vec<(&'static str, &[Change])> {
        let all: [(_, &[Change]); 4] = [
            ("Worse", &self.worse),
            ("No longer checked", &self.no_longer_checked),
            ("Better", &self.better),
            ("Now checked", &self.newly_checked),
        ];
        all.into_iter().filter(|(_, list)| !list.is_empty()).collect()
    }

    /// `2 → 10`.
    pub fn scores(&self, now: &Report) -> String {
        let shown = |score: Option<Points>| score.map_or("no score".into(), |it| it.to_string());
        format!("{} → {}", shown(self.score_before), shown(headline::score(now)))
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
            ("fail", "unjudged", "No longer checked"),
            ("pass", "skipped", "No longer checked"),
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
    fn what_the_first_release_stored_still_opens() {
        let stored = r#"{"score_before":2,"same_files":false,"worse":[],
            "better":[{"title":"Text","before":"0 / 5","now":"5 / 5"}]}"#;
        let changes: Changes = serde_json::from_str(stored).unwrap();
        assert_eq!((changes.score_before, changes.better.len()), (Some(Points::new(2.0)), 1));
    }
}
