//! Evidence to each criterion's status and points.

use super::present::Presenter;
use super::{Prepared, Scope};
use crate::judge::evidence::{Evidence, Examples, Tally};
use crate::model::{self, BUILD, COMPLETES, Finding, FindingCode, Points, Result, Status};
use crate::spec::{self, Basis, PartId, Unjudged};

const NOT_BUILT: &str = "The program could not be built, so this could not be tried.";
const NOT_SEEN: &str = "No run got far enough to show this, so it has no verdict.";

pub fn criteria(
    prepared: &Prepared,
    scope: &Scope,
    evidence: &Evidence,
    presenter: &Presenter,
) -> Result<Vec<model::Criterion>> {
    let scorer = Scorer { prepared, scope, evidence, presenter };
    let own = prepared
        .spec
        .criteria
        .iter()
        .enumerate()
        .filter(|(_, criterion)| scope.is_asked(criterion));
    [Ok(scorer.build()), scorer.completes()]
        .into_iter()
        .chain(own.map(|(index, criterion)| scorer.criterion(index, criterion)))
        .map(|criterion| {
            let mut criterion = criterion?;
            for finding in &mut criterion.findings {
                finding.replay.get_or_insert_with(|| presenter.recheck(&criterion.id));
            }
            Ok(criterion)
        })
        .collect()
}

struct Scorer<'a> {
    prepared: &'a Prepared<'a>,
    scope: &'a Scope<'a>,
    evidence: &'a Evidence,
    presenter: &'a Presenter<'a>,
}

pub fn failure_finding(failure: &crate::build::Failure) -> Finding {
    let log = Some(failure.log.clone()).filter(|log| !log.is_empty());
    Finding {
        log,
        location: failure.location.clone(),
        ..Finding::new(FindingCode::BuildFailed, &failure.message)
    }
}

fn verdict(tally: Option<&Tally>) -> Status {
    match tally {
        Some(tally) if !tally.against.is_empty() => Status::Fail,
        Some(tally) if !tally.doubts.is_empty() => Status::Unjudged,
        Some(tally) if tally.passed => Status::Pass,
        Some(tally) if tally.skipped => Status::Skipped,
        Some(tally) if !tally.blocks.is_empty() => Status::Fail,
        _ => Status::Unjudged,
    }
}

impl Scorer<'_> {
    fn build(&self) -> model::Criterion {
        let criterion = |status| model::Criterion::new(BUILD, "The program builds", status);
        match self.prepared.build.as_ref().map(|build| &build.outcome) {
            None => criterion(Status::Skipped),
            Some(Ok(_)) => criterion(Status::Pass),
            Some(Err(failure)) => model::Criterion {
                findings: vec![failure_finding(failure)],
                ..criterion(Status::Fail)
            },
        }
    }

    fn completes(&self) -> Result<model::Criterion> {
        let criterion = |status| {
            model::Criterion::new(COMPLETES, "No crash, hang or flood on valid input", status)
        };
        let tally = &self.evidence.completes;
        Ok(if self.prepared.program().is_none() {
            model::Criterion {
                findings: vec![Finding::new(FindingCode::NotBuilt, NOT_BUILT)],
                ..criterion(Status::Fail)
            }
        } else if tally.passed {
            model::Criterion {
                findings: self.findings(&tally.against)?,
                ..criterion(verdict(Some(tally)))
            }
        } else {
            criterion(Status::Skipped)
        })
    }

    fn findings(&self, examples: &Examples) -> Result<Vec<Finding>> {
        let present = |observation| {
            let finding = self.presenter.finding(observation)?;
            // Which runs the budget cut depends on the order of the threads, and so would a count.
            Ok(Finding { times: finding.times.filter(|_| !self.evidence.over_budget), ..finding })
        };
        examples.iter().map(present).collect()
    }

    fn criterion(&self, index: usize, written: &spec::Criterion) -> Result<model::Criterion> {
        let mut criterion = model::Criterion {
            max_score: written.points,
            advice: written.points == Points::ZERO,
            hidden: written.hidden,
            hint: written.hint.clone(),
            digest: written.digest.clone(),
            ..model::Criterion::new(&written.id, &written.title, Status::Skipped)
        };
        if !self.scope.has(written) {
            return Ok(criterion);
        }
        let notes = self.evidence.notes.get(&index).into_iter().flatten();
        criterion.notes = notes.map(|note| self.presenter.finding(note)).collect::<Result<_>>()?;
        if written.manual {
            // With no source and no script, there is nothing here for a person to look at.
            if self.scope.language.is_some()
                || written.gather.is_empty()
                || written.script.is_some()
            {
                (criterion.status, criterion.pending) = (Status::Manual, written.points);
            }
        } else {
            for (part, written_part) in written.parts.iter().enumerate() {
                self.add_part(
                    &mut criterion,
                    PartId { criterion: index, part },
                    written,
                    written_part,
                )?;
            }
            share_points(&mut criterion, written, self.prepared.spec.scoring.unjudged);
        }
        // A mistake comes before what it keeps out of reach.
        criterion.findings.sort_by_key(|finding| finding.cause.is_some());
        // A script's runs are hidden from the findings of others, not from those of its own criteria.
        for finding in criterion.findings.iter_mut().chain(&mut criterion.notes) {
            finding.hidden = written.hidden || (finding.hidden && written.script.is_none());
        }
        Ok(criterion)
    }

    fn add_part(
        &self,
        criterion: &mut model::Criterion,
        id: PartId,
        written: &spec::Criterion,
        part: &spec::Part,
    ) -> Result<()> {
        let tally = self.evidence.parts.get(&id);
        let (status, findings) = match (verdict(tally), tally) {
            _ if !self.scope.has_part(written, part) => (Status::Skipped, Vec::new()),
            _ if self.prepared.program().is_none() && !matches!(part.basis, Basis::Source(_)) => {
                (Status::Fail, vec![Finding::new(FindingCode::NotBuilt, NOT_BUILT)])
            }
            (Status::Fail, Some(tally)) if tally.against.is_empty() => {
                (Status::Fail, self.findings(&tally.blocks)?)
            }
            (Status::Fail, Some(tally)) => (Status::Fail, self.findings(&tally.against)?),
            (Status::Unjudged, Some(tally)) if !tally.doubts.is_empty() => {
                (Status::Unjudged, self.findings(&tally.doubts)?)
            }
            (Status::Unjudged, _) => {
                (Status::Unjudged, vec![Finding::new(FindingCode::NoVerdict, NOT_SEEN)])
            }
            (status, _) => (status, Vec::new()),
        };
        criterion.parts.push(model::Part { id: part.id.clone(), status });
        for mut finding in findings {
            // A finding that several parts share is told once, and names them all.
            let same = |known: &&mut Finding| {
                (&known.message, &known.replay, &known.location, &known.piped)
                    == (&finding.message, &finding.replay, &finding.location, &finding.piped)
            };
            let name = (written.parts.len() > 1).then(|| part.id.clone());
            if let Some(known) = criterion.findings.iter_mut().find(same) {
                known.part =
                    known.part.take().zip(name).map(|(earlier, name)| format!("{earlier}, {name}"));
            } else {
                finding.part = name;
                criterion.findings.push(finding);
            }
        }
        Ok(())
    }
}

/// Sets the criterion's status and points from those of its parts.
pub fn share_points(
    criterion: &mut model::Criterion,
    written: &spec::Criterion,
    unjudged: Unjudged,
) {
    let parts = || written.parts.iter().zip(criterion.parts.iter().map(|part| part.status));
    let weight = |status| {
        parts().filter(|(_, has)| *has == status).map(|(part, _)| part.weight).sum::<f64>()
    };
    let (passed, failed, open) =
        (weight(Status::Pass), weight(Status::Fail), weight(Status::Unjudged));
    let status = [(failed, Status::Fail), (open, Status::Unjudged), (passed, Status::Pass)]
        .into_iter()
        .find(|(weight, _)| *weight > 0.0);
    let share = |weight| written.points.scaled(weight, passed + failed + open);
    let essential = |status| parts().any(|(part, has)| part.essential && has == status);
    // Rounding must not hide a failure.
    let reachable = if failed > 0.0 {
        share(passed + open).min(written.points - Points::new(0.01)).max(Points::ZERO)
    } else {
        share(passed + open)
    };
    let (sure, reachable) = match (essential(Status::Fail), essential(Status::Unjudged)) {
        (true, _) => (Points::ZERO, Points::ZERO),
        (false, true) => (Points::ZERO, reachable),
        (false, false) => (share(passed).min(reachable), reachable),
    };
    criterion.status = status.map_or(Status::Skipped, |(_, status)| status);
    (criterion.score, criterion.pending) = match unjudged {
        Unjudged::Pending => (sure, reachable - sure),
        Unjudged::Award => (reachable, Points::ZERO),
        Unjudged::Deny => (sure, Points::ZERO),
    };
}
