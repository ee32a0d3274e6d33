//! Reads a sanitizer's report.

use crate::report::Location;
use crate::submission::Source;

/// A bad access or a leak. `Display` words it as one sentence for a student.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// The innermost place in the student's own files.
    pub location: Option<Location>,
    /// Where the sanitizer's own text begins in what was printed.
    pub report_start: usize,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, _out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        unimplemented!()
    }
}

/// The fault that the last output of an ended, sanitized run reports, if any.
pub fn read(_printed: &str, _sources: &[Source]) -> Option<Fault> {
    unimplemented!()
}
