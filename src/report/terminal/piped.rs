//! A piped run, for a terminal.

use super::ruled;
use crate::model::PipedRun;
use crate::text::{harmless, shell_word, shorten};

/// What the program was given.
pub fn given(run: &PipedRun) -> String {
    let mut out = String::new();
    if !run.args.is_empty() {
        let words: Vec<_> = run.args.iter().map(|arg| shell_word(arg)).collect();
        out += &format!("  Arguments: {}\n", harmless(&shorten(&words.join(" "), 400)));
    }
    for (name, text) in &run.files {
        out += &block(&format!("The file {}", harmless(name)), text);
    }
    out + &block("Input", &run.input)
}

/// What it printed, as far as a diff does not show that.
pub fn printed(run: &PipedRun) -> String {
    block("Output", run.output.as_deref().unwrap_or_default())
        + &block("Standard error", &run.errors)
}

fn block(title: &str, text: &str) -> String {
    let lines: String = harmless(text).split('\n').map(ruled).collect();
    if text.is_empty() { String::new() } else { format!("  {title}:\n{lines}") }
}
