//! What a driver wrote down about one call.

use std::collections::BTreeMap;

use memchr::memmem;

use crate::build::calls::{ENTERED, FENCE, TRAP};

/// Values are by the number of their probe, as the driver printed them.
#[derive(Debug, Default)]
pub struct Record {
    pub got: BTreeMap<usize, String>,
    pub wanted: BTreeMap<usize, String>,
    /// What the type's own `==` said.
    pub same: BTreeMap<usize, bool>,
    /// Whether it was what the call names, and what it was.
    pub threw: Option<(bool, String)>,
    /// A value had floats of single precision.
    pub is_single: bool,
    pub has_failed: bool,
    pub is_done: bool,
}

impl Record {
    pub fn read(bytes: &[u8]) -> Self {
        let mut record = Self::default();
        for line in String::from_utf8_lossy(bytes).lines() {
            let mut words = line.splitn(3, ' ');
            let (key, number) = (words.next(), words.next().and_then(|it| it.parse().ok()));
            let text = words.next().unwrap_or_default().to_owned();
            match (key.unwrap_or_default(), number) {
                ("got", Some(probe)) => drop(record.got.insert(probe, text)),
                ("want", Some(probe)) => drop(record.wanted.insert(probe, text)),
                ("same", Some(probe)) if text != "-1" => record.same.extend([(probe, text == "1")]),
                ("threw", Some(is_named)) => record.threw = Some((is_named == 1, text)),
                ("single", _) => record.is_single = true,
                ("failed", _) => record.has_failed = true,
                ("done", _) => record.is_done = true,
                _ => {}
            }
        }
        record
    }
}

/// What the call itself printed, without its setup's output.
pub fn printed(output: &[u8]) -> &[u8] {
    let Some(start) = memmem::find(output, FENCE.as_bytes()) else { return &[] };
    let rest = &output[start + FENCE.len()..];
    &rest[..memmem::find(rest, FENCE.as_bytes()).unwrap_or(rest.len())]
}

pub fn has_entered(output: &[u8]) -> bool {
    memmem::find(output, ENTERED.as_bytes()).is_some()
}

/// The number of the trap that the run ended in.
pub fn trap(output: &[u8]) -> Option<usize> {
    let start = memmem::rfind(output, TRAP.as_bytes())? + TRAP.len();
    let digits = output[start..].split(|byte| !byte.is_ascii_digit()).next()?;
    std::str::from_utf8(digits).ok()?.parse().ok()
}
