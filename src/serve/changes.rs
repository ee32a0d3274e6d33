//! What got better or worse between two tries.

use serde::{Deserialize, Serialize};

use crate::model::{Criterion, Points, Report, Status};

#[derive(Debug, Serialize, Deserialize)]
pub struct Changes {
    score_before: Points,
    same_files: bool,
    better: Vec<Change>,
    worse: Vec<Change>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Change {
    title: String,
    before: String,
    now: String,
}

impl Changes {
    /// `None` for reports of different assignments.
    pub fn between(before: &Report, now: &Report) -> Option<Self> {
        let (mut better, mut worse) = (Vec::new(), Vec::new());
        for new in &now.criteria {
            let Some(old) = before.criteria.iter().find(|old| old.id == new.id) else { continue };
            let list = match standing(new).cmp(&standing(old)) {
                std::cmp::Ordering::Greater => &mut better,
                std::cmp::Ordering::Less => &mut worse,
                std::cmp::Ordering::Equal => continue,
            };
            list.push(Change { title: new.title.clone(), before: result(old), now: result(new) });
        }
        let same_files = before.provenance.submission_digest == now.provenance.submission_digest;
        (before.spec == now.spec).then_some(Self {
            score_before: before.score,
            same_files,
            better,
            worse,
        })
    }
}

/// Points first; the status decides for criteria that carry none, such as `build`.
fn standing(criterion: &Criterion) -> (Points, u8) {
    let rank = match criterion.status {
        Status::Fail => 0,
        Status::Unjudged | Status::Manual | Status::Skipped => 1,
        Status::Pass => 2,
    };
    (criterion.score, rank)
}

fn result(criterion: &Criterion) -> String {
    match criterion.status {
        Status::Pass | Status::Fail if criterion.max_score > Points::ZERO => {
            format!("{} / {}", criterion.score, criterion.max_score)
        }
        Status::Pass => "passed".into(),
        Status::Fail => "failed".into(),
        Status::Unjudged => "not judged".into(),
        Status::Manual => "for a marker".into(),
        Status::Skipped => "skipped".into(),
    }
}
