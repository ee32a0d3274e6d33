//! Which findings of a report only follow from another one.

use crate::model::{BUILD, COMPLETES, Criterion, DiffLine, Finding, FindingCode, Report, Status};

/// One finding, in its criterion.
pub struct Told<'a> {
    pub criterion: &'a Criterion,
    pub finding: &'a Finding,
    /// It says why there is no verdict, and charges nothing.
    pub is_doubt: bool,
    /// The index of the finding that it follows from in the end, which may be its own.
    pub cause: usize,
}

/// Every finding, in the report's order.
pub fn causes(report: &Report) -> Vec<Told<'_>> {
    let mut told = Vec::new();
    for criterion @ Criterion { status, findings, .. } in &report.criteria {
        for finding in findings {
            let is_doubt =
                *status == Status::Unjudged || (*status == Status::Fail && finding.is_doubt());
            told.push(Told { criterion, finding, is_doubt, cause: told.len() });
        }
    }
    let nearest: Vec<_> = (0..told.len()).map(|at| nearest_cause(&told, at)).collect();
    for (at, it) in told.iter_mut().enumerate() {
        let mut chain = std::iter::successors(Some(at), |link| nearest[*link]).take(nearest.len());
        // Findings that blame each other in a circle are each their own cause.
        it.cause = chain.find(|link| nearest[*link].is_none()).unwrap_or(at);
    }
    told
}

fn nearest_cause(told: &[Told], at: usize) -> Option<usize> {
    let Told { criterion, finding, is_doubt, .. } = told[at];
    if !matches!(criterion.status, Status::Fail | Status::Unjudged) {
        return None;
    }
    let find = |fits: &dyn Fn(&Told) -> bool| told.iter().position(fits).filter(|to| *to != at);
    let fault_of = |id: &str| find(&|it| it.criterion.id == id && !it.is_doubt);
    let same_run = |it: &Told| it.finding.run.is_some() && it.finding.replay == finding.replay;

    if finding.code == FindingCode::NotBuilt {
        return fault_of(BUILD);
    }
    if let Some(id) = finding.cause.as_deref().filter(|id| *id != criterion.id) {
        let named = |it: &Told| it.criterion.id == id;
        let cause = find(&|it| named(it) && same_run(it)).or_else(|| fault_of(id));
        if let Some(cause) = cause.or_else(|| find(&named)) {
            return Some(cause);
        }
    }
    if !is_doubt {
        let charges = |it: &Told| {
            !it.is_doubt && it.criterion.is_due() && it.criterion.status == Status::Fail
        };
        let is_quoted = |it: &Told| {
            let quote = finding.message.strip_suffix(&it.finding.message);
            quote.is_some_and(|opening| opening.ends_with(": "))
        };
        let original =
            find(&|it| it.criterion.id == COMPLETES && is_same_flood(it.finding, finding))
                .or_else(|| find(&|it| charges(it) && is_quoted(it)))
                .or_else(|| find(&|it| charges(it) && is_same_mistake(it.finding, finding)));
        return original.filter(|to| told[*to].criterion.id != criterion.id);
    }
    if finding.question.is_some() {
        return find(&|it| it.is_doubt && it.finding.question == finding.question);
    }
    let is_about_runs = finding.location.is_none() && finding.log.is_none();
    let asks = |it: &Told| it.finding.question.is_some() && (finding.run.is_none() || same_run(it));
    fault_of(BUILD)
        .filter(|build| nothing_built(told[*build].criterion))
        .or_else(|| fault_of(COMPLETES).filter(|_| is_about_runs))
        .or_else(|| find(&asks).filter(|_| is_about_runs))
        .or_else(|| find(&|it| it.is_doubt && is_same_mistake(it.finding, finding)))
}

/// In a lab, the other programs run although one does not build.
pub fn nothing_built(criterion: &Criterion) -> bool {
    let has_failed = |status| status == Status::Fail;
    criterion.id == BUILD
        && has_failed(criterion.status)
        && criterion.parts.iter().all(|part| has_failed(part.status))
}

fn is_same_mistake(a: &Finding, b: &Finding) -> bool {
    use FindingCode::{Crash, Flood, Hang, Hidden, Marked, MoreFailures};
    // Two wrong answers, such as `NO` for `YES`, may look alike and have nothing else in common.
    let is_other_case = a.piped != b.piped && !matches!(a.code, Crash | Hang | Flood);
    if is_other_case || matches!(a.code, Hidden | Marked | MoreFailures) {
        return false;
    }
    match (differences(a), differences(b)) {
        _ if a.screens.is_some() => a.screens == b.screens,
        (first, second) if first.is_empty() && second.is_empty() => {
            (&a.message, &a.location) == (&b.message, &b.location)
        }
        (first, second) => first == second,
    }
}

/// A text that differs because the program prints without end there is no mistake of its own.
fn is_same_flood(flood: &Finding, other: &Finding) -> bool {
    /// The limit on output may cut two runs of one flood at different places.
    const COMPARED: usize = 300;
    let onset = |finding: &Finding| {
        let run = finding.run.as_ref()?;
        let printed: String = run.turns.last()?.printed.chars().take(COMPARED).collect();
        Some((run.typed.clone(), printed))
    };
    flood.code == FindingCode::Flood && onset(flood).is_some_and(|own| Some(own) == onset(other))
}

/// The lines of its diff that are wrong or missing.
fn differences(finding: &Finding) -> Vec<&DiffLine> {
    finding.diff.iter().flat_map(|diff| &diff.lines).filter(|line| line.differs()).collect()
}
