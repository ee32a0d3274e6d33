//! Evidence to each criterion's status and points.

use super::present::Presenter;
use super::{Prepared, Scope};
use crate::judge::evidence::{Evidence, Examples, Tally};
use crate::model::{self, BUILD, COMPLETES, Finding, FindingCode, Points, Result, Status};
use crate::spec::{self, Basis, PartId, Spec, Unjudged};

const NOT_BUILT: &str = "The program could not be built, so this could not be tried.";
const NOT_SEEN: &str = "No run got far enough to show this, so it has no verdict.";

/// One program, with all that was seen of it.
pub struct Judged<'a> {
    pub prepared: &'a Prepared<'a>,
    pub scope: Scope<'a>,
    pub evidence: Evidence,
    pub presenter: Presenter<'a>,
}

pub fn criteria(spec: &Spec, programs: &[Judged]) -> Result<Vec<model::Criterion>> {
    let Some(first) = programs.first() else { return Ok(Vec::new()) };
    let scorer = Scorer { spec, programs };
    let own = spec.criteria.iter().enumerate().filter(|(_, it)| first.scope.is_asked(it));
    let mut criteria = vec![scorer.build(), scorer.completes()?];
    for (index, written) in own {
        criteria.push(scorer.criterion(index, written)?);
    }
    for model::Criterion { id, findings, .. } in &mut criteria {
        for finding in findings {
            finding.replay.get_or_insert_with(|| first.presenter.recheck(id));
        }
    }
    Ok(criteria)
}

struct Scorer<'a> {
    spec: &'a Spec,
    programs: &'a [Judged<'a>],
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

impl Judged<'_> {
    fn findings(&self, examples: &Examples) -> Result<Vec<Finding>> {
        let present = |observation| {
            let finding = self.presenter.finding(observation)?;
            // Which runs the budget cut depends on the order of the threads, and so would a count.
            Ok(Finding { times: finding.times.filter(|_| !self.evidence.over_budget), ..finding })
        };
        examples.iter().map(present).collect()
    }

    /// A student may leave it out.
    fn is_bonus(&self) -> bool {
        let mut all = self.prepared.spec.criteria.iter();
        let program = self.scope.program;
        program.is_some() && all.all(|it| it.bonus || it.program.as_deref() != program)
    }

    fn verdict(&self, id: PartId) -> Result<(Status, Vec<Finding>)> {
        let (written, part) = self.prepared.spec.part(id);
        let tally = self.evidence.parts.get(&id);
        let needs_build = match part.basis {
            Basis::Source(_) | Basis::Formatted(_) => false,
            Basis::Trial(_) => tally.is_none(),
            _ => true,
        };
        Ok(match (verdict(tally), tally, self.prepared.failure().filter(|_| needs_build)) {
            _ if !self.scope.has_part(written, part) => (Status::Skipped, Vec::new()),
            (.., Some(failure)) if self.is_bonus() => (Status::Fail, vec![failure.finding()]),
            (.., Some(_)) => (Status::Fail, vec![Finding::new(FindingCode::NotBuilt, NOT_BUILT)]),
            (Status::Fail, Some(tally), _) if tally.against.is_empty() => {
                (Status::Fail, self.findings(&tally.blocks)?)
            }
            (Status::Fail, Some(tally), _) => (Status::Fail, self.findings(&tally.against)?),
            (Status::Unjudged, Some(tally), _) if !tally.doubts.is_empty() => {
                (Status::Unjudged, self.findings(&tally.doubts)?)
            }
            (Status::Unjudged, ..) => {
                (Status::Unjudged, vec![Finding::new(FindingCode::NoVerdict, NOT_SEEN)])
            }
            (status, ..) => (status, Vec::new()),
        })
    }
}

impl Scorer<'_> {
    /// In a lab, each program is a part of it.
    fn build(&self) -> model::Criterion {
        let mut criterion = model::Criterion::new(BUILD, model::BUILD_TITLE, Status::Skipped);
        let due = self.programs.iter().filter(|it| it.prepared.build.is_some() && !it.is_bonus());
        for Judged { prepared, .. } in due {
            let (failure, part) = (prepared.failure(), prepared.name.map(str::to_owned));
            let status = if failure.is_some() { Status::Fail } else { Status::Pass };
            criterion.parts.extend(part.clone().map(|id| model::Part { id, status }));
            criterion.findings.extend(failure.map(|it| Finding { part, ..it.finding() }));
            criterion.status =
                if criterion.findings.is_empty() { Status::Pass } else { Status::Fail };
        }
        criterion
    }

    fn completes(&self) -> Result<model::Criterion> {
        let mut criterion =
            model::Criterion::new(COMPLETES, model::COMPLETES_TITLE, Status::Skipped);
        let mut statuses = Vec::new();
        for judged in self.programs.iter().filter(|it| it.evidence.completes.passed) {
            let part = judged.scope.program.map(str::to_owned);
            for finding in judged.findings(&judged.evidence.completes.against)? {
                criterion.findings.push(Finding { part: part.clone(), ..finding });
            }
            statuses.push(verdict(Some(&judged.evidence.completes)));
        }
        let worst_first = [Status::Fail, Status::Unjudged, Status::Pass];
        if let Some(status) = worst_first.into_iter().find(|it| statuses.contains(it)) {
            criterion.status = status;
        } else if self.programs.iter().any(|it| it.prepared.failure().is_some() && !it.is_bonus()) {
            criterion.status = Status::Fail;
            criterion.findings.push(Finding::new(FindingCode::NotBuilt, NOT_BUILT));
        }
        Ok(criterion)
    }

    fn criterion(&self, index: usize, written: &spec::Criterion) -> Result<model::Criterion> {
        let mut criterion = model::Criterion {
            max_score: written.points,
            advice: written.points == Points::ZERO,
            bonus: written.bonus,
            hidden: written.hidden,
            hint: written.hint.clone(),
            digest: written.digest.clone(),
            ..model::Criterion::new(&written.id, &written.title, Status::Skipped)
        };
        let judging = || self.programs.iter().filter(|judged| judged.scope.has(written));
        let Some(first) = judging().next() else { return Ok(criterion) };
        for judged in judging() {
            for note in judged.evidence.notes.get(&index).into_iter().flatten() {
                criterion.notes.push(judged.presenter.finding(note)?);
            }
        }
        if written.manual {
            // With no source and no script, there is nothing here for a person to look at.
            if first.scope.language.is_some()
                || written.gather.is_empty()
                || written.script.is_some()
            {
                (criterion.status, criterion.pending) = (Status::Manual, written.points);
            }
        } else {
            for part in 0..written.parts.len() {
                self.add_part(&mut criterion, PartId { criterion: index, part })?;
            }
            share_points(&mut criterion, written, self.spec.scoring.unjudged);
        }
        // A mistake comes before what it keeps out of reach.
        criterion.findings.sort_by_key(|finding| finding.cause.is_some());
        criterion.notes.iter_mut().for_each(|note| hide(note, written, false));
        Ok(criterion)
    }

    fn add_part(&self, criterion: &mut model::Criterion, id: PartId) -> Result<()> {
        let (written, part) = self.spec.part(id);
        let judged = self.programs.iter().find(|it| it.scope.program == part.program.as_deref());
        let (status, findings) =
            judged.map_or(Ok((Status::Skipped, Vec::new())), |it| it.verdict(id))?;
        criterion.parts.push(model::Part { id: part.id.clone(), status });
        for mut finding in findings {
            hide(&mut finding, written, part.replays());
            // A finding that several parts share is told once, and names them all.
            let same = |known: &&mut Finding| {
                (&known.message, &known.replay, &known.location, &known.piped)
                    == (&finding.message, &finding.replay, &finding.location, &finding.piped)
            };
            let name = (written.parts.len() > 1).then(|| part.id.clone());
            if let Some(known) = criterion.findings.iter_mut().find(same) {
                known.part = known.part.take().zip(name).map(|(all, name)| all + ", " + &name);
            } else {
                finding.part = name;
                criterion.findings.push(finding);
            }
        }
        Ok(())
    }
}

/// A script's runs are hidden from the findings of others, not from those of its own criteria. A run
/// that is played again may be any criterion's.
fn hide(finding: &mut Finding, written: &spec::Criterion, is_replayed: bool) {
    let is_own = written.script.is_some() && !is_replayed;
    finding.hidden = written.hidden || (finding.hidden && !is_own);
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
