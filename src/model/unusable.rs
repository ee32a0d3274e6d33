//! Why one student's work cannot be graded.

use super::Refusal;
use crate::text::{harmless, some_of};

/// Its text states the cause alone. The remedy differs between the command line, a class and the
/// upload page, so each adds its own.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    #[error(transparent)]
    Unreadable(Refusal),
    /// The paths of the files that have a `main`.
    #[error("it is unclear which program to grade: there is a `main` in each of {}", harmless(&some_of(.0)))]
    SeveralPrograms(Vec<String>),
    /// The file that was chosen as the program is not there.
    #[error(
        "the submission has no source file {}{}",
        harmless(wanted),
        nearest.iter().map(|path| format!("; did you mean {}?", harmless(path))).collect::<String>()
    )]
    NoSuchMain { wanted: String, nearest: Option<String> },
    /// A cause whose remedy is the same everywhere.
    #[error("{0}")]
    Other(String),
}
