//! `index.html`: the class at a glance, and what needs a person.

mod figures;

use std::collections::HashSet;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Overview, pages, similar};
use crate::class::ledger::Closest;
use crate::class::register::Heading;
use crate::class::standing::{Standing, State};
use crate::class::{Class, answers};
use crate::model::{Points, Status};
use crate::report::html::Page;

const ESCAPED_IN_LINKS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(class: &Class, overview: &Overview, likeness: &Closest) -> String {
    static PAGE: LazyLock<Page> = LazyLock::new(|| {
        Page::new(include_str!("index.html"), include_str!("index.css"), include_str!("index.js"))
    });
    let (assignment, standings) = (&class.register.assignment, overview.standings);
    let who = |standing: &Standing| Who::is(class, standing);
    let stuck = overview.stuck.iter().map(|group| {
        let students: Vec<_> = group.students.iter().map(|standing| who(standing)).collect();
        json!({ "question": group.question, "example": group.example, "students": students })
    });
    let moves = overview.moves.iter().map(|moved| {
        json!({ "who": who(moved.standing), "before": moved.before, "after": moved.after, "steps": moved.described(), "now": moved.standing.score() })
    });
    let remarks = overview
        .remarks()
        .into_iter()
        .map(|(standing, text)| json!({ "who": who(standing), "text": text }));
    let uploads = overview.uploads.iter().map(|upload| &upload.file);
    PAGE.render(json!({
        "assignment": assignment,
        "finals": overview.finals(),
        "unmarked": overview.unmarked(),
        "median": overview.median(),
        "histogram": figures::histogram(&overview.percentages()),
        "rates": figures::pass_rates(class, standings),
        "mistakes": figures::mistakes(class, standings),
        "students": standings.iter().map(|standing| table_row(class, standing)).collect::<Value>(),
        "queue": assignment.rubric.iter().filter_map(|heading| queue(class, standings, heading)).collect::<Value>(),
        "stuck": stuck.collect::<Value>(),
        "answers_file": answers::FILE,
        "remarks": remarks.collect::<Value>(),
        "unmatched": overview.unmatched,
        "missing": overview.missing(),
        "moves": moves.collect::<Value>(),
        "uploads": uploads.collect::<Vec<_>>(),
        "similarity": (!likeness.stamp.is_empty()).then_some(similar::PAGE),
        "closest": likeness.closest,
    }))
}

/// A student, and the link to the fullest report on their work.
#[derive(Serialize)]
struct Who {
    key: String,
    link: Option<String>,
}

impl Who {
    fn is(class: &Class, standing: &Standing) -> Self {
        let key = &standing.student.key;
        let staff = Some(pages::staff_page(key)).filter(|page| class.folder.path(page).exists());
        let page = staff.or_else(|| pages::has_report(standing).then(|| pages::report_page(key)));
        Self {
            key: key.clone(),
            link: page.map(|page| utf8_percent_encode(&page, ESCAPED_IN_LINKS).to_string()),
        }
    }
}

fn table_row(class: &Class, standing: &Standing) -> Value {
    let (student, report) = (standing.student, &standing.report);
    let by_checks = standing.raw().into_iter().flat_map(|raw| &raw.criteria);
    let failed = by_checks.filter(|c| c.status == Status::Fail && !c.advice);
    let submitter = student.submitter.as_ref().and_then(|key| class.register.submitters.get(key));
    json!({
        "who": Who::is(class, standing),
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
        "attempts": submitter.map_or(0, |submitter| submitter.attempt_count()),
        "failed": failed.map(|criterion| &criterion.id).collect::<Vec<_>>(),
    })
}

/// One criterion's evidence, for every piece of work that waits for a mark on it.
fn queue(class: &Class, standings: &[Standing], heading: &Heading) -> Option<Value> {
    let mut shown = HashSet::new();
    let mut items = Vec::new();
    for standing in
        standings.iter().filter(|s| s.state == State::Graded && s.report.pending > Points::ZERO)
    {
        let waiting = standing
            .report
            .criteria
            .iter()
            .find(|c| c.id == heading.id && c.pending > Points::ZERO);
        if let Some(criterion) = waiting.filter(|_| shown.insert(standing.marked_as())) {
            let files = class.folder.path(&pages::files_folder(&standing.student.key));
            let words =
                ["ttygrade", "play", &class.register.assignment.argument, &files.to_string_lossy()];
            let play = shlex::try_join(words).ok();
            items.push(
                json!({ "who": Who::is(class, standing), "criterion": criterion, "play": play }),
            );
        }
    }
    (!items.is_empty()).then(|| json!({ "heading": heading, "work": items }))
}
