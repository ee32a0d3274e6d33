//! Why a command gave no result, sorted by whose fault it is.

/// Each layer has its own typed error, and converts it to this one at its edge.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command line, or a file that it names, cannot be used.
    #[error("{0}")]
    Usage(String),
    /// One student's work cannot be graded. The command is right, and the others' work may be.
    #[error("{0}")]
    Submission(super::Unusable),
    /// A mistake at a known place in a spec, a transcript or a rule script.
    #[error(transparent)]
    Spec(#[from] Box<super::Mistake>),
    /// A setting of the spec that only a tool can find wrong, such as a compiler's flag.
    #[error("{0}")]
    Setting(String),
    /// A fault of the harness or its machine. It never becomes a student's mark.
    #[error("{0}")]
    Fault(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A failed operation of ours, as in `Error::io("write grades.csv", error)`.
    pub fn io(action: impl std::fmt::Display, error: impl std::fmt::Display) -> Self {
        Self::Fault(format!("cannot {action}: {error}"))
    }

    /// A panic that was caught.
    pub fn defect() -> Self {
        Self::Fault("ttygrade met a defect of its own".to_owned())
    }

    /// A name that is none of those `known`. `opening` is such as "there is no student".
    pub fn unknown(opening: &str, name: &str, known: &[&str]) -> Self {
        Self::Usage(format!("{opening} `{name}`; {}", super::suggestion(name, known.to_vec())))
    }

    /// Work that cannot be graded, for a cause whose words name no flag and no command.
    pub fn unusable(cause: impl Into<String>) -> Self {
        Self::Submission(super::Unusable::Other(cause.into()))
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Usage(_) | Self::Submission(_) | Self::Spec(_) | Self::Setting(_) => Exit::Usage,
            Self::Fault(_) => Exit::Fault,
        }
    }
}

/// The exit codes that outside callers rely on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    Usage = 2,
    Fault = 3,
    Unjudged = 4,
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
