//! What changed since the last check, for a terminal.

use super::{BOLD, GREEN, RED, YELLOW, paint, paragraph};
use crate::model::Report;
use crate::report::changes::{Change, Changes};
use crate::text::harmless;

pub fn changes(changes: &Changes, now: &Report) -> String {
    let heading = format!("Since the last check: {}", changes.scores(now));
    let mut out = format!("\n{}\n", paint(BOLD, &heading));
    out.extend(changes.remark().map(|remark| paragraph("  ", remark)));
    for (label, list) in changes.lists() {
        let style = match label {
            "Better" => GREEN,
            "Worse" => RED,
            _ => YELLOW,
        };
        for Change { title, before, now } in list {
            out += &format!("  {}  {}: {before} → {now}\n", paint(style, label), harmless(title));
        }
    }
    out
}
