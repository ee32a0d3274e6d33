//! The kinds of finding. Their names in JSON never change.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingCode {
    BuildFailed,
    NotBuilt,

    Crash,
    Hang,
    Flood,
    OverLimit,
    BadMemoryAccess,
    StillAsking,
    EndedEarly,
    UnflushedPrompt,

    WrongText,
    WrongScreen,
    WrongExitCode,
    MissingFile,
    WrongFile,
    /// What a piped run printed is not the answer.
    WrongOutput,
    WrongValue,
    /// A call threw or panicked where it should not, or the other way round.
    WrongException,
    MissingFunction,
    WrongSignature,
    /// A function that a call needs does not compile.
    BrokenFunction,
    /// One in a file of unit tests.
    FailedTest,
    /// Further cases or calls failed, and are not told in full.
    MoreFailures,

    MissingValue,
    UnwantedValue,
    WrongOrder,
    NotRefused,
    RefusedGoodInput,
    NoMenuEntry,

    /// A referee saw a rule of the game broken.
    BrokenRule,
    /// A fault of the program's own keeps the rule out of reach.
    Blocked,
    UnansweredQuestion,
    NoVerdict,

    /// Something that the source must have is not there.
    MissingInSource,
    BrokenSourceRule,
    UnreadSource,
    CompilerWarning,
    Unformatted,

    Marked,
    Hidden,
    Note,
    /// What a stored report has in place of a code that it lacks, or that a later release gave it.
    #[default]
    #[serde(other)]
    Other,
}
