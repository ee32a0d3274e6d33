//! `index.html`: the class at a glance, and what needs a person.

mod figures;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Serialize;
use serde_json::{Value, json};

use super::tables::HISTORY;
use super::{Overview, pages};
use crate::class::ledger::Similar;
use crate::class::marks::{Item, is_unjudged};
use crate::class::register::Heading;
use crate::class::standing::{Standing, State};
use crate::class::{Class, answers};
use crate::model::{Criterion, Points, Status};
use crate::report::html::Page;
use crate::text::{in_address, shell_word};

/// The marking page has the evidence for the rest.
const EVIDENCE_SHOWN: usize = 30;
/// No more are shown of a note's run.
const TURNS_SHOWN: usize = 3;

pub fn render(class: &Class, overview: &Overview, similar: &Similar) -> String {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        Page::new(include_str!("index.html"), include_str!("index.css"), include_str!("index.js"))
    });
    let (assignment, standings) = (&class.register.assignment, overview.standings);
    let who = Who::is;
    let stuck = overview.stuck.iter().map(|group| {
        let students: Vec<_> = group.students.iter().map(|standing| who(standing)).collect();
        json!({ "question": group.question, "example": group.example, "students": students })
    });
    let by_key: HashMap<&str, &Standing> =
        standings.iter().map(|s| (s.student.key.as_str(), s)).collect();
    let moves = overview.moves.iter().filter_map(|moved| {
        Some(json!({ "who": who(by_key.get(moved.student.as_str())?), "how": moved.described() }))
    });
    let remarks = overview.remarks().into_iter().map(|(students, text)| {
        json!({ "students": students.into_iter().map(who).collect::<Vec<_>>(), "text": text })
    });
    let waivers = assignment.rubric.iter().filter_map(|heading| {
        let (_, reason) = class.settings.waivers().find(|(id, _)| *id == heading.id)?;
        Some(json!({ "what": format!("{}: waived for everyone", heading.title), "reason": reason }))
    });
    let decisions = waivers.chain(standings.iter().flat_map(|standing| decisions(class, standing)));
    let uploads = super::upload_files().filter(|file| class.folder.path(file).exists());
    PAGE.render(json!({
        "assignment": assignment,
        "finals": overview.finals(),
        "unmarked": overview.unmarked(),
        "median": overview.median(),
        "histogram": figures::histogram(&overview.percentages()),
        "rates": figures::pass_rates(class, standings),
        "mistakes": figures::mistakes(standings),
        "students": standings.iter().map(|standing| table_row(class, standing)).collect::<Value>(),
        "queue": assignment.rubric.iter().filter_map(|heading| queue(class, standings, heading)).collect::<Value>(),
        "stuck": stuck.collect::<Value>(),
        "answers_file": answers::FILE,
        "remarks": remarks.collect::<Value>(),
        "warnings": ([&overview.unmatched[..], &overview.warnings].concat()),
        "unjudged": unjudged(class, standings),
        "decisions": decisions.collect::<Value>(),
        "history": class.folder.path(HISTORY).exists().then_some(HISTORY),
        "mark_command": format!("ttygrade mark {}", shell_word(&class.folder.root().to_string_lossy())),
        "missing": overview.missing(),
        "moves": moves.collect::<Value>(),
        "uploads": uploads.collect::<Vec<_>>(),
        "similarity": (!similar.stamp.is_empty()).then_some(super::SIMILARITY),
        "closest": similar.closest,
    }))
}

/// A student, and the link to the fullest report on their work.
#[derive(Serialize)]
struct Who {
    key: String,
    link: Option<String>,
}

impl Who {
    fn is(standing: &Standing) -> Self {
        let key = &standing.student.key;
        let link = pages::has_report(standing).then(|| in_address(&pages::staff_page(key)));
        Self { key: key.clone(), link }
    }
}

fn table_row(class: &Class, standing: &Standing) -> Value {
    let (student, report) = (standing.student, &standing.report);
    let mistakes = figures::mistakes_of(standing);
    let named = |advice: bool| -> Vec<String> {
        let some = mistakes.iter().filter(|(criterion, _)| criterion.advice == advice);
        some.map(|(criterion, finding)| figures::name(criterion, finding)).collect()
    };
    json!({
        "who": Who::is(standing),
        "name": Some(&student.name).filter(|name| !student.key.contains(*name)),
        "score": standing.score(),
        "max_score": report.max_score,
        "percent": standing.percent(),
        "raw": standing.raw().map(|raw| raw.score),
        "pending": standing.score().map(|_| report.pending),
        "final": standing.is_final(),
        "status": standing.state.word(),
        "flagged": !standing.flags.is_empty(),
        "late": standing.lateness.to_string(),
        "attempts": class.submitter(student).map_or(0, |submitter| submitter.attempt_count()),
        "mistakes": named(false),
        "found_by": mistakes.iter().map(|(criterion, _)| criterion.id.clone()).chain(named(true)).collect::<Vec<_>>(),
        "overridden": report.overridden,
    })
}

/// What people decided for one student in place of the checks. An ordinary mark is not among them.
fn decisions(class: &Class, standing: &Standing) -> Vec<Value> {
    let (mut told, mut seen) = (Vec::new(), HashSet::new());
    let adjustments = &standing.adjustments;
    let own_rows =
        standing.rows.iter().filter(|row| row.entry.gives_points() && row.entry.file.is_empty());
    for row in own_rows.filter(|row| seen.insert(row.item.name())) {
        let what = match (&row.item, row.item.criterion(standing.unmarked_report())) {
            (Item::Criterion(id), Some(Criterion { title, score, pending, .. })) => {
                match adjustments.criteria.get(id) {
                    Some(given) if pending.value() == 0.0 => {
                        format!("{title}: {} in place of the checks' {score}", given.points)
                    }
                    None if adjustments.waived.contains_key(id)
                        && !class.settings.waive.contains(id) =>
                    {
                        format!("{title}: waived")
                    }
                    _ => continue,
                }
            }
            _ if row.change.is_some_and(|change| change.holds_back()) => continue,
            (item, _) => format!("{} {}", item.name(), row.entry.value),
        };
        told.push((what, row.entry.reason.clone()));
    }
    told.extend(
        adjustments.fix.clone().map(|reason| ("graded with a fix by staff".to_owned(), reason)),
    );
    told.into_iter()
        .map(|(what, reason)| json!({ "who": Who::is(standing), "what": what, "reason": reason }))
        .collect()
}

/// Each piece of work once, however many share it.
fn pieces_of_work<'a>(standings: &'a [Standing<'a>]) -> impl Iterator<Item = &'a Standing<'a>> {
    let mut seen = HashSet::new();
    standings.iter().filter(move |standing| {
        standing.state == State::Graded && seen.insert(standing.marked_as())
    })
}

fn play_command(class: &Class, standing: &Standing) -> Option<String> {
    let files = class.folder.path(&pages::files_folder(&standing.student.key));
    let (spec, files) = (&class.register.assignment.argument, files.to_string_lossy());
    shlex::try_join(["ttygrade", "play", spec, &files]).ok()
}

/// Every piece of work that waits for a mark on a manual criterion, the first with their evidence.
fn queue(class: &Class, standings: &[Standing], heading: &Heading) -> Option<Value> {
    let is_it = |c: &Criterion| c.id == heading.id && c.status == Status::Manual;
    let waits = |standing: &&Standing| {
        standing.report.criteria.iter().any(|c| is_it(c) && c.pending > Points::ZERO)
    };
    let waiting: Vec<&Standing> = pieces_of_work(standings).filter(waits).collect();
    let (first, others) = waiting.split_at(waiting.len().min(EVIDENCE_SHOWN));
    let with_evidence = |standing: &&Standing| {
        let criteria = class.whole_report(standing).into_iter().flat_map(|whole| whole.criteria);
        let mut notes: Vec<_> = criteria.filter(is_it).flat_map(|c| c.notes).collect();
        for run in notes.iter_mut().filter_map(|note| note.run.as_mut()) {
            run.turns.drain(..run.turns.len().saturating_sub(TURNS_SHOWN));
        }
        json!({ "who": Who::is(standing), "notes": notes, "play": play_command(class, standing) })
    };
    (!waiting.is_empty()).then(|| {
        json!({
            "heading": heading,
            "work": first.iter().map(with_evidence).collect::<Value>(),
            "others": others.iter().map(|standing| Who::is(standing)).collect::<Vec<_>>(),
        })
    })
}

/// One item for each piece of work that the checks could not judge, unless it is stuck on a question.
fn unjudged(class: &Class, standings: &[Standing]) -> Vec<Value> {
    let item = |standing: &Standing| {
        let open: Vec<&Criterion> =
            standing.report.criteria.iter().filter(|c| is_unjudged(c)).collect();
        let mut findings = open.iter().flat_map(|criterion| &criterion.findings);
        (!open.is_empty()).then(|| {
            json!({
                "who": Who::is(standing),
                "titles": open.iter().map(|criterion| &criterion.title).collect::<Vec<_>>(),
                "example": findings.find(|finding| finding.cause.is_none()),
                "play": play_command(class, standing),
            })
        })
    };
    pieces_of_work(standings).filter(|it| it.stuck_at().is_none()).filter_map(item).collect()
}
