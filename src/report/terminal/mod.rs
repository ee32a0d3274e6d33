//! The report for a terminal. It is always styled; the stream that prints it drops styles where they
//! are not wanted.

mod changes;
mod finding;
pub mod piped;
pub mod screens;
mod topic;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::headline;
use super::outline::{self, Topic};
use crate::model::{Criterion, Points, Report, Row, Status};
use crate::text::harmless;
pub use changes::changes;
pub use finding::{finding, screen};

const WIDTH: usize = 100;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const TYPED: Style = AnsiColor::Cyan.on_default().bold().underline();

/// The text, made harmless, in a style.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", harmless(text))
}

/// The sign of something that held, or did not.
pub fn tick(held: bool) -> String {
    if held { paint(GREEN, "✓") } else { paint(RED, "✗") }
}

pub fn ended_with(code: i32) -> String {
    format!("The program ended, with exit code {code}.")
}

/// A line of a screen or a stream, behind a rule.
fn ruled(line: &str) -> String {
    format!("    {} {line}", paint(DIM, "│")).trim_end().to_owned() + "\n"
}

/// Prose, made harmless and wrapped, with a line break at its end.
fn paragraph(indent: &str, text: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent);
    let options = options
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .word_separator(textwrap::WordSeparator::AsciiSpace);
    textwrap::fill(&harmless(text), options.wrap_algorithm(textwrap::WrapAlgorithm::FirstFit))
        + "\n"
}

/// Styled text without its styles.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// The details come first, the most urgent at the top, and the marks last, where the eye is when the command ends.
pub fn render(report: &Report) -> String {
    let mut out = format!("{}\n", paint(BOLD, &report.title));
    if let Some(build) = &report.build {
        let compiler = report.provenance.compiler.as_deref().unwrap_or_default();
        let built = format!("{} with {compiler}: {}", build.language, build.files.join(", "));
        out += &paragraph("", &built);
        out.extend(build.repairs.iter().map(|it| paragraph("  ", &format!("Repair: {it}"))));
    }
    let topics = outline::topics(report);
    out.extend(topics.iter().filter(|topic| !topic.findings.is_empty()).map(topic::topic));
    out += &format!("\n{}{}", table(report, &topics), rows(report));
    for notice in &report.notices {
        out += &format!("\n{YELLOW}{}{YELLOW:#}", paragraph("", notice));
    }
    out + &total(report, &topics)
}

/// One criterion's findings and hint.
pub fn criterion(criterion: &Criterion) -> String {
    criterion.findings.iter().map(|found| finding(found) + "\n").collect::<String>()
        + &hint(criterion)
}

/// The same, under the criterion's heading.
pub fn headed(of: &Criterion) -> String {
    format!("{}\n{}", heading(of), criterion(of))
}

fn hint(criterion: &Criterion) -> String {
    let hint = criterion.hint.as_ref().filter(|_| criterion.status == Status::Fail);
    hint.map(|hint| paragraph("  ", &format!("Hint: {hint}"))).unwrap_or_default()
}

pub fn heading(criterion: &Criterion) -> String {
    let (sign, style) = sign(criterion);
    let title = paint(style.bold(), &format!("{sign} {}: {}", criterion.id, criterion.title));
    format!("{title}  {}", marks(criterion)).trim_end().to_owned()
}

fn sign(criterion: &Criterion) -> (char, Style) {
    match criterion.status {
        Status::Pass => ('✓', GREEN),
        Status::Fail if !criterion.is_due() => ('!', YELLOW),
        Status::Fail => ('✗', RED),
        Status::Unjudged => ('?', YELLOW),
        Status::Manual => ('○', YELLOW),
        Status::Skipped => ('-', DIM),
    }
}

fn marks(criterion: &Criterion) -> String {
    match criterion.status {
        Status::Skipped => "skipped".to_owned(),
        _ if criterion.advice => "advice".to_owned(),
        _ => headline::marks(criterion),
    }
}

fn table(report: &Report, topics: &[Topic]) -> String {
    let id_width = report.criteria.iter().map(|criterion| criterion.id.width()).max().unwrap_or(0);
    let marks_width =
        report.criteria.iter().map(|criterion| marks(criterion).len()).max().unwrap_or(0);
    let cause_of = |criterion: &Criterion| {
        topics.iter().filter(|topic| topic.is_of_criterion()).find(|topic| {
            let mut listed = topic.consequences.iter().filter(|next| next.is_first_mention);
            listed.any(|next| next.criterion.id == criterion.id)
        })
    };
    let mut out = String::new();
    for criterion in &report.criteria {
        let (sign, style) = sign(criterion);
        let remark = match criterion.status {
            Status::Manual => " (marked by a person)".to_owned(),
            Status::Fail if let Some(cause) = cause_of(criterion) => {
                format!(" (see {})", harmless(&cause.criterion.id))
            }
            _ if criterion.pending > Points::ZERO && criterion.pending < criterion.max_score => {
                format!(" ({} not checked)", criterion.pending)
            }
            Status::Unjudged => " (not checked)".to_owned(),
            _ => String::new(),
        };
        let id = paint(style, &format!("{sign} {:id_width$}", criterion.id));
        let (marks, title) = (marks(criterion), harmless(&criterion.title));
        out += &format!("{id}  {marks:>marks_width$}  {title}{remark}\n");
        // Evidence for a marker belongs on the marker's page.
        let notes = criterion.notes.iter().filter(|_| criterion.status != Status::Manual);
        for note in notes.filter(|note| note.location.is_none()) {
            let indent = " ".repeat(id_width + marks_width + 6);
            out += &format!("{DIM}{}{DIM:#}", paragraph(&indent, &note.message));
        }
    }
    out
}

/// The rows of the handout's marking table.
fn rows(report: &Report) -> String {
    let width = report.rows.iter().map(|row| row.name.width()).max().unwrap_or(0);
    let line = |row: &Row| {
        let (marks, band) = (headline::row_marks(report, row), row.band.as_deref().unwrap_or(""));
        let line = format!("  {:width$}  {marks:>10}  {band}", row.name);
        format!("{}\n", harmless(line.trim_end()))
    };
    let rows: String =
        report.rows.iter().filter(|it| it.max_score > Points::ZERO).map(line).collect();
    if rows.is_empty() { rows } else { format!("\n{rows}") }
}

fn total(report: &Report, topics: &[Topic]) -> String {
    let label = if headline::score(report).is_some() { "Score: " } else { "" };
    let mut out = format!("\n{}\n", paint(BOLD, &format!("{label}{}", headline::total(report))));
    out.extend(headline::caveats(report).iter().map(|caveat| paragraph("", caveat)));
    out.extend(topics.first().filter(|first| first.is_next_step()).map(topic::next_step));
    out
}
