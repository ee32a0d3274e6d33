//! Why something handed in cannot be read.

use super::{Error, Unusable};
use crate::text::{harmless, shorten};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} {reason}", harmless(&shorten(.subject, 300)))]
pub struct Refusal {
    /// The file or archive entry at fault.
    pub subject: String,
    pub reason: Reason,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("does not exist")]
    Missing,
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("is neither a file nor a folder")]
    Special,
    #[error("is a corrupt archive ({0}); make it again")]
    Corrupt(String),
    #[error("is encrypted; make the archive again without a password")]
    Encrypted,
    #[error("is a {0} archive, which cannot be read; use zip or tar.gz")]
    OtherKind(&'static str),
    #[error("is packed by a method that cannot be read; make a standard (deflate) zip")]
    OtherMethod,
    #[error("has a path that leads outside the submission (it is absolute, or holds `..`)")]
    PathLeadsOut,
    #[error("is a link that leads outside the submission")]
    LinkLeadsOut,
    #[error("has a name that is too long, or that no file can have")]
    BadName,
    #[error("is the name of two different files, or of a file and a folder")]
    Clash,
    #[error("goes past the limit of {0} files")]
    TooMany(usize),
    #[error("is too large: it goes past the limit of {} MB", .0 >> 20)]
    TooLarge(u64),
    #[error("is nested too deeply: the limit is {0} archives, one inside another")]
    TooDeep(usize),
    #[error("lies too deep: the limit is {0} folders, one inside another")]
    DeepPath(usize),
    #[error("goes past the limit of {0} folders")]
    TooManyFolders(usize),
    #[error("unpacks to far more than its size: it goes past the limit of {} MB", .0 >> 20)]
    Swells(u64),
    /// Our fault, and no reason to turn a submission away.
    #[error("cannot be unpacked on this machine: {0}")]
    NoRoom(String),
}

impl Reason {
    pub fn about(self, subject: impl std::fmt::Display) -> Refusal {
        Refusal { subject: subject.to_string(), reason: self }
    }
}

impl From<std::io::Error> for Reason {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal.reason {
            Reason::NoRoom(_) => Self::Fault(refusal.to_string()),
            _ => Self::Submission(Unusable::Unreadable(refusal)),
        }
    }
}
