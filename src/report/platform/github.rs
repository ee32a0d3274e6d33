//! GitHub Actions: a log with annotations, and a step summary.

use super::{clipped, details, headline, verdict};
use crate::model::{Criterion, Finding, Points, Report, Row, Status};
use crate::report::outline::{self, Kind};
use crate::report::terminal;
use crate::text::{harmless, shorten};

/// GitHub drops a summary of 1 MiB, and shows ten annotations of each level, of 4,096 characters.
const SUMMARY_DETAIL_BYTES: usize = 300_000;
const ANNOTATIONS: usize = 10;
const ANNOTATION_BYTES: usize = 4000;
const LOG_BYTES: usize = 1_000_000;

/// For standard output. `in_repository` gives the path of a submitted file from the repository's root.
pub fn log(report: &Report, in_repository: impl Fn(&str) -> String) -> String {
    let text = clipped(&terminal::plain(&terminal::render(report)), LOG_BYTES);
    // What a student printed must not be obeyed, and cannot hold its own hash to end the pause.
    let token = blake3::hash(text.as_bytes());
    let mut lines = vec![format!("::stop-commands::{token}"), text, format!("::{token}::")];

    let mut topics = outline::topics(report);
    topics.retain(|topic| !matches!(topic.kind, Kind::Manual | Kind::Remark));
    let (errors, warnings): (Vec<_>, Vec<_>) =
        topics.iter().partition(|topic| topic.kind == Kind::Mistake);
    for (level, topics) in [("error", errors), ("warning", warnings)] {
        // Every topic's first finding comes before any one's second.
        let nth = |n| topics.iter().filter_map(move |t| Some((t.criterion, *t.findings.get(n)?)));
        let chosen = (0..ANNOTATIONS).flat_map(nth).take(ANNOTATIONS);
        lines.extend(chosen.map(|(of, finding)| annotation(level, of, finding, &in_repository)));
    }
    lines.push(format!("::notice title=Score::{}\n", headline(report)));
    lines.join("\n")
}

fn annotation(
    level: &str,
    criterion: &Criterion,
    finding: &Finding,
    in_repository: impl Fn(&str) -> String,
) -> String {
    let data = |text: &str| harmless(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = finding.location.as_ref().map_or(String::new(), |place| {
        format!("file={},line={},", property(&in_repository(&place.file)), place.line)
    });
    let paragraphs = [Some(&finding.message), criterion.hint.as_ref(), finding.run_command()];
    let message = paragraphs.into_iter().flatten().cloned().collect::<Vec<_>>().join("\n");
    let title = property(&shorten(&criterion.title, 200));
    format!("::{level} {place}title={title}::{}", data(&clipped(&message, ANNOTATION_BYTES)))
}

/// Markdown, for the file that `GITHUB_STEP_SUMMARY` names.
pub fn summary(report: &Report) -> String {
    let mut page = format!("## {}: {}\n\n", literal(&report.title), headline(report));
    let repairs = report.build.iter().flat_map(|build| &build.repairs);
    for notice in report.notices.iter().chain(repairs).take(20) {
        page += &format!("> {}\n\n", literal(notice));
    }
    page += "| Criterion | Result | Points |\n|---|---|--:|\n";
    for criterion in &report.criteria {
        let sign = match criterion.status {
            Status::Pass => "✅",
            Status::Fail if criterion.is_due() => "❌",
            Status::Fail | Status::Unjudged => "⚠️",
            Status::Manual | Status::Skipped => "➖",
        };
        let points = match criterion.max_score {
            Points::ZERO => String::new(),
            most => format!("{} / {most}", criterion.score),
        };
        let title = literal(&criterion.title);
        page += &format!("| {title} | {sign} {} | {points} |\n", verdict(criterion));
    }
    for Row { name, band, score, max_score, .. } in &report.rows {
        let (name, band) = (literal(name), literal(band.as_deref().unwrap_or_default()));
        page += &format!("| **{name}** | {band} | {score} / {max_score} |\n");
    }
    for (criterion, detail) in details(report, SUMMARY_DETAIL_BYTES) {
        if !criterion.findings.is_empty() {
            // An indented block has no fence that its text could close.
            let block = textwrap::indent(&detail, "    ");
            page += &format!("\n### {}\n\n{block}\n", literal(&criterion.title));
        }
    }
    page
}

/// One line in which nothing is markup.
fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        '\n' => " ".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' => {
            format!("\\{c}")
        }
        c => c.to_string(),
    };
    harmless(&shorten(text, 500)).chars().map(escape).collect()
}
