//! Finds a prompt that sat in a buffer whose place we do not know, as in Rust and under musl.
//!
//! Such a prompt opens the next output, and was already in the program's memory while it waited.

use memchr::memmem;

/// How many of a run's first waits are looked into.
const MOST_WAITS: usize = 2;
const PROMPT_LENGTHS: std::ops::Range<usize> = 2..120;

#[derive(Default)]
pub struct LatePrompts {
    waits: usize,
    /// The program's data at its last wait.
    held: Vec<Vec<u8>>,
    /// Copies of what has been printed stay in memory, and prove nothing.
    printed: Vec<u8>,
}

impl LatePrompts {
    /// Whether this output opens with a prompt that was held back at the wait before it.
    pub fn opens(&mut self, output: &[u8]) -> bool {
        let held = std::mem::take(&mut self.held);
        let line = output.iter().take(PROMPT_LENGTHS.end).take_while(|byte| **byte != b'\n');
        let end = line.enumerate().position(|(at, byte)| {
            PROMPT_LENGTHS.contains(&(at + 1)) && matches!(byte, b'?' | b':' | b'>')
        });
        let is_late = end.and_then(|end| output.get(..=end)).is_some_and(|prompt| {
            let has_it = |bytes: &Vec<u8>| memmem::find(bytes, prompt).is_some();
            held.iter().any(has_it) && !has_it(&self.printed)
        });
        if self.is_watching() {
            self.printed.extend(output);
        }
        is_late
    }

    pub fn is_watching(&self) -> bool {
        self.waits < MOST_WAITS
    }

    /// For a program that has shown a prompt, or whose buffer we can see.
    pub fn stop_watching(&mut self) {
        self.waits = MOST_WAITS;
    }

    /// Notes a wait with no prompt on the screen.
    pub fn hold(&mut self, data: Vec<Vec<u8>>) {
        self.waits += 1;
        self.held = data;
    }
}
