//! One finding, for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{BOLD, DIM, GREEN, RED, TYPED, paint, paragraph, ruled};
use crate::model::{Diff, DiffLine, Finding, Location, Playback, Turn};
use crate::text::{counted, harmless, shorten};

/// The turn before the failing one is shown from this many lines above its end.
const LEAD_IN: usize = 14;
const MOST_TYPED: usize = 40;
/// More equal lines than an empty board has are shown as one, with their count.
const MOST_REPEATS: usize = 16;

pub fn finding(finding: &Finding) -> String {
    let part = finding.part.as_ref().map(|part| format!("[{part}] ")).unwrap_or_default();
    let times = finding.times.map(|times| format!(" (Seen {times} times.)")).unwrap_or_default();
    let mut out = paragraph("  ", &format!("{part}{}{times}", finding.message));
    if let Some(Location { file, line, text }) = &finding.location {
        out +=
            &format!("    {} {}\n", paint(DIM, &format!("{file}:{line}:")), harmless(text.trim()));
    }
    if let Some(log) = &finding.log {
        out.extend(log.lines().map(|line| format!("    {}\n", harmless(line))));
    }
    if let Some(earlier) = &finding.earlier {
        let place = if earlier.replay.is_some() { "In another run" } else { "Earlier" };
        out += &format!("  {place}, after {}:\n", counted(earlier.turn.number, "input"));
        out += &framed(std::slice::from_ref(&earlier.turn));
    }
    if let Some(run) = &finding.run {
        out += &typed(run);
        if finding.diff.is_none() && finding.screens.is_none() {
            let last = if run.full_screen { 1 } else { 2 };
            out += &framed(&run.turns[run.turns.len().saturating_sub(last)..]);
        }
    }
    out.extend(finding.piped.as_ref().map(super::piped::given));
    out.extend(finding.diff.as_ref().map(diff));
    out.extend(finding.screens.as_ref().map(super::screens::side_by_side));
    out.extend(finding.piped.as_ref().map(super::piped::printed));
    if let Some(question) = &finding.question {
        out += &paragraph(
            "  ",
            "To have the rest checked, put this line in a file named answers.txt, with what to type after the arrow. Hand it in with the source, or check again with --answers answers.txt:",
        );
        out += &format!("    {} =>\n", harmless(question));
    }
    if let Some(command) = finding.run_command() {
        out += &format!("  {} {}\n", paint(DIM, "Replay:"), harmless(command));
    }
    out
}

fn typed(run: &Playback) -> String {
    if run.typed.is_empty() {
        return "  Nothing had been typed yet.\n".to_owned();
    }
    let word = |same: &[String]| {
        let text = if same[0].is_empty() { "⏎".into() } else { shorten(&same[0], 30) };
        if same.len() > 3 {
            vec![format!("{text} ({} times)", same.len())]
        } else {
            vec![text.into_owned(); same.len()]
        }
    };
    let words: Vec<String> = run.typed.chunk_by(|a, b| a == b).flat_map(word).collect();
    let left_out = words.len().saturating_sub(MOST_TYPED);
    let cut = if left_out > 0 { "…, " } else { "" };
    paragraph("  ", &format!("Typed: {cut}{}", words[left_out..].join(", ")))
}

/// Turns as the screen showed them, with the typed text picked out.
pub fn screen(turns: &[Turn]) -> String {
    let turn = |turn: &Turn| {
        let typed = turn.typed.as_ref().map(|typed| paint(TYPED, typed) + "\n");
        typed.unwrap_or_default() + &harmless(&turn.printed)
    };
    turns.iter().map(turn).collect()
}

fn framed(turns: &[Turn]) -> String {
    let lead_in = screen(&turns[..turns.len().saturating_sub(1)]).lines().count();
    let screen = screen(turns);
    let lines: Vec<&str> =
        screen.trim_end().lines().skip(lead_in.saturating_sub(LEAD_IN)).collect();
    if lines.is_empty() {
        return "  Nothing was printed.\n".to_owned();
    }
    let repeats = |more| ruled(&paint(DIM, &format!("⋮ (the same line {more} more times)")));
    let stretch = |same: &[&str]| match same.len() {
        count @ ..=MOST_REPEATS => ruled(same[0]).repeat(count),
        count => ruled(same[0]) + &repeats(count - 1),
    };
    lines.chunk_by(|a, b| a == b).map(stretch).collect()
}

fn diff(diff: &Diff) -> String {
    let rule = paint(DIM, "│");
    let gap = |count: usize, noun| {
        format!("    {}\n", paint(DIM, &format!("{:8} ⋮ {}", "", counted(count, noun))))
    };
    let draw = |(row, line): (usize, &DiffLine)| {
        let (label, style, text, typed) = match line {
            DiffLine::Same { text, typed } => ("", anstyle::Style::new(), text, typed),
            DiffLine::Expected { text, typed } => ("expected", GREEN, text, typed),
            DiffLine::Printed { text, typed } => ("printed", RED, text, typed),
            DiffLine::Folded { count } => return gap(*count, "matching line"),
            DiffLine::Cut { count } => return gap(*count, "more line"),
        };
        let blank = (text.is_empty() && line.differs()).then(|| paint(DIM, "(a blank line)"));
        let typed = typed.as_ref().map(|typed| paint(TYPED, typed)).or(blank).unwrap_or_default();
        let label = paint(style, &format!("{label:>8}"));
        let mut out = format!("    {label} {rule} {}{typed}\n", paint(style, text));
        if let Some(pointer) = diff.pointer.filter(|pointer| pointer.row == row) {
            let indent = text.chars().take(pointer.offset).collect::<String>().width();
            out += &format!("{:12} {rule} {:indent$}{}\n", "", "", paint(BOLD, "^"));
        }
        out
    };
    diff.lines.iter().enumerate().map(draw).collect()
}
