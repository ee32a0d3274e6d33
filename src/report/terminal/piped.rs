//! A piped run, for a terminal.

use super::{DIM, paint};
use crate::model::PipedRun;
use crate::text::{harmless, shell_word, shorten};

/// What the program was given.
pub fn given(run: &PipedRun) -> String {
    let mut out = String::new();
    if !run.args.is_empty() {
        let words: Vec<_> = run.args.iter().map(|arg| shell_word(arg)).collect();
        out += &format!("  Arguments: {}\n", harmless(&shorten(&words.join(" "), 400)));
    }
    out.extend(
        run.files.iter().map(|(name, text)| block(&format!("The file {}", harmless(name)), text)),
    );
    out + &block("Input", &run.input)
}

/// What it printed, as far as a diff does not show that.
pub fn printed(run: &PipedRun) -> String {
    block("Output", run.output.as_deref().unwrap_or_default())
        + &block("Standard error", &run.errors)
}

fn block(title: &str, text: &str) -> String {
    let line =
        |line| format!("    {} {}", paint(DIM, "│"), harmless(line)).trim_end().to_owned() + "\n";
    match text {
        "" => String::new(),
        _ => format!("  {title}:\n{}", text.split('\n').map(line).collect::<String>()),
    }
}
