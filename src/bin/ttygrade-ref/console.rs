//! Reading and printing that end the game quietly when the player has gone.

use std::io::{BufRead, Read, Write};

/// Longer lines are cut here, and the rest is dropped.
const LONGEST_LINE: u64 = 4096;

/// Prints the text as it is, at once.
fn show(text: &str) {
    let mut out = std::io::stdout().lock();
    if out.write_all(text.as_bytes()).and_then(|()| out.flush()).is_err() {
        std::process::exit(0);
    }
}

/// Prints the text and a line break.
pub fn say(text: &str) {
    show(&format!("{text}\n"));
}

/// Shows the prompt and reads a line, trimmed. `None` is the end of input.
pub fn ask(prompt: &str) -> Option<String> {
    show(prompt);
    let mut input = std::io::stdin().lock();
    let mut line = Vec::new();
    if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? == 0 {
        return None;
    }
    if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(&line).trim().to_owned())
}
