//! What one criterion's findings mean for the others.

use crate::model::{COMPLETES, Criterion, Finding, FindingCode, Status};
use crate::text::enumerated;

/// Where one run leaves several criteria without a verdict, the first shows it and the others point there.
pub fn tell_doubts_once(criteria: &mut [Criterion]) {
    let mut rest = criteria;
    while let [Criterion { id, findings, pending, .. }, later @ ..] = rest {
        let is_open = *pending > Default::default();
        for told in findings.iter_mut().filter(|it| is_open && it.run.is_some() && !it.hidden) {
            let mut is_shared = false;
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
                    is_shared = true;
                }
            }
            if is_shared {
                (told.part, told.times) = (None, None);
            }
        }
        rest = later;
    }
}

/// `completes` holds where only wrong input breaks a program, which alone would read as a contradiction.
pub fn qualify_completes(criteria: &mut [Criterion]) {
    use FindingCode::{Crash, Flood, Hang};
    let breaks = |found: &Finding| !found.hidden && matches!(found.code, Crash | Hang | Flood);
    let charged = criteria.iter().filter(|criterion| criterion.findings.iter().any(breaks));
    let charged: Vec<_> = charged.map(|criterion| format!("“{}”", criterion.title)).collect();
    let holds = |it: &&mut Criterion| it.id == COMPLETES && it.status == Status::Pass;
    if let Some(completes) = criteria.iter_mut().find(holds).filter(|_| !charged.is_empty()) {
        let message =
            format!("Other input does break it, which costs only {}.", enumerated(&charged));
        completes.notes.push(Finding::new(FindingCode::Note, message));
    }
}
