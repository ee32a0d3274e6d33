//! One topic of a report, for a terminal.

use super::{BOLD, YELLOW, finding, heading, hint, paint, paragraph};
use crate::model::Finding;
use crate::report::outline::{Kind, Topic};
use crate::text::enumerated;

pub fn topic(topic: &Topic) -> String {
    let (title, findings): (_, String) = if topic.is_of_criterion() {
        let findings = topic.findings.iter().map(|found| finding(found) + "\n");
        (heading(topic.criterion), findings.collect::<String>() + &hint(topic.criterion))
    } else {
        let asks = topic.kind == Kind::Question;
        let title = if asks { "? The program asks a question" } else { "? Not checked" };
        // Its parts are those of one criterion among several.
        let whole = |found: &&Finding| Finding { part: None, times: None, ..(*found).clone() };
        let findings = topic.findings.iter().map(|found| finding(&whole(found)));
        (paint(YELLOW.bold(), title), findings.collect())
    };
    let list = |unchecked: bool, opening: &str| {
        let listed = topic.consequences.iter().filter(|next| next.unchecked == unchecked);
        let ids: Vec<_> = listed.map(|next| next.criterion.id.clone()).collect();
        let sentence = || paragraph("  ", &format!("{opening} {}.", enumerated(&ids)));
        if ids.is_empty() { String::new() } else { sentence() }
    };
    let held_up = match topic.kind {
        Kind::Question => "Once it is answered, the check can go on to",
        Kind::Unchecked => "That leaves no verdict on",
        _ => "Once it is mended, check again for a verdict on",
    };
    let follows = list(false, "It is also why points are lost under") + &list(true, held_up);
    let told = format!("{title}\n{}\n\n{follows}", findings.trim_end());
    format!("\n{}\n", told.trim_end())
}

/// Names the first topic again at the end, where the eye is.
pub fn next_step(first: &Topic) -> String {
    let step = match first.kind {
        Kind::Question => "Next: answer the program's question, as shown at the top.".to_owned(),
        _ => format!("Mend first: {} ({}).", first.criterion.id, first.criterion.title),
    };
    paint(BOLD, &step) + "\n"
}
