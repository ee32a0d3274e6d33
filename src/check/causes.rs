//! Tells a cause once, with what follows from it.

use crate::model::{Criterion, Finding, FindingCode, Status};
use crate::text::enumerated;

/// Where one run leaves several criteria without a verdict, the first shows it and the others point there.
pub fn tell_doubts_once(criteria: &mut [Criterion]) {
    for first in 0..criteria.len() {
        let Some((Criterion { id, findings, pending, .. }, later)) =
            criteria[first..].split_first_mut()
        else {
            continue;
        };
        let is_open = *pending > Default::default();
        for told in findings.iter_mut().filter(|told| is_open && told.run.is_some() && !told.hidden)
        {
            let mut followers = Vec::new();
            for criterion in later.iter_mut().filter(|other| other.status == Status::Unjudged) {
                let same = |found: &&mut Finding| {
                    (&found.message, &found.replay) == (&told.message, &told.replay)
                };
                if let Some(found) = criterion.findings.iter_mut().find(same) {
                    let message = format!("This has no verdict, for the reason under `{id}`.");
                    *found = Finding {
                        cause: Some(id.clone()),
                        replay: found.replay.take(),
                        hidden: found.hidden,
                        ..Finding::new(FindingCode::NoVerdict, message)
                    };
                    followers.push(format!("`{}`", criterion.id));
                }
            }
            if !followers.is_empty() {
                told.part = None;
                told.times = None;
                told.message += &format!(" This also leaves {} unchecked.", enumerated(&followers));
            }
        }
    }
}

/// A notice for each fault that keeps other criteria out of reach.
pub fn to_mend_first(criteria: &[Criterion]) -> impl Iterator<Item = String> {
    criteria.iter().filter(|cause| cause.status == Status::Fail).filter_map(|cause| {
        let is_blocked = |other: &&Criterion| {
            other.id != cause.id
                && other.status == Status::Fail
                && other.findings.iter().any(|found| found.cause.as_ref() == Some(&cause.id))
        };
        let blocked: Vec<_> =
            criteria.iter().filter(is_blocked).map(|other| format!("`{}`", other.id)).collect();
        (!blocked.is_empty()).then(|| {
            format!(
                "Mend `{}` first. Its fault keeps all or part of {} out of reach, and what cannot be reached earns nothing.",
                cause.id,
                enumerated(&blocked)
            )
        })
    })
}
