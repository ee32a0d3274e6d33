//! Plain data that all the other layers share.

mod error;
mod file;
mod finding;
mod finding_code;
mod key;
mod language;
mod launch;
mod limits;
mod mistake;
pub mod path;
mod points;
mod refusal;
mod report;
mod screen;
mod totals;
mod unusable;

pub use error::{Error, Exit, Result};
pub use file::{File, Source};
pub use finding::{Diff, DiffLine, Earlier, Finding, Location, PipedRun, Playback, Pointer, Turn};
pub use finding_code::FindingCode;
pub use key::Key;
pub use language::Language;
pub use launch::{Input, LONGEST_LINE, LONGEST_WAIT, Launch, Rand, Steer};
pub use limits::{Limits, megabytes};
pub use mistake::{Checked, Document, Mistake, bad_regex, suggestion};
pub use points::Points;
pub use refusal::{Reason, Refusal};
pub use report::{
    BUILD, BUILD_TITLE, BuildSummary, COMPLETES, COMPLETES_TITLE, Comment, Criterion, Marked, Part,
    Provenance, REPORT_FORMAT, Report, Status, Timing,
};
pub use screen::{Cell, Colour, Colours, Patch, ScreenSettings, Screens, Size};
pub use totals::{Band, Row};
pub use unusable::Unusable;

/// A digest of the harness's own source. What is stored under it is worked out again after any mend.
pub const ENGINE: &str = env!("TTYGRADE_ENGINE");
