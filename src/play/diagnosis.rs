//! The ways in which a run goes wrong, each with its own plain sentence.

use std::path::PathBuf;

use super::sanitizer;
use crate::model::FindingCode;
use crate::run::{Ending, Stacks};
use crate::text;

const RUST_PANIC_EXIT: i32 = 101;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mishap {
    Crashed {
        signal: i32,
    },
    /// The C or C++ library stopped it, and said why.
    Aborted {
        reason: String,
    },
    Threw {
        exception: String,
    },
    Panicked {
        reason: String,
    },
    OutOfStack,
    Spun,
    Stalled,
    Flooded,
    LoopedAtEndOfInput,
    /// It was still asking after more inputs than any run may have.
    NeverEnds,
    OverMemory,
    OverDisk,
    OverProcesses,
    /// A sanitizer stopped it.
    BadAccess(sanitizer::Fault),
}

/// A mishap, with what it takes to find its place in the source.
pub struct Accident {
    pub mishap: Mishap,
    pub stacks: Stacks,
    /// The build that the stacks are of.
    pub program: PathBuf,
}

impl Mishap {
    /// What went wrong in a run that ended so, with this as its last output.
    pub fn of(ending: &Ending, stacks: &Stacks, screen: &str) -> Option<Self> {
        Some(match *ending {
            Ending::Signalled(_) if stacks.overflowed => Self::OutOfStack,
            Ending::Exited(RUST_PANIC_EXIT) => Self::Panicked { reason: panic_reason(screen)? },
            Ending::Exited(_) | Ending::OverBudget => return None,
            Ending::Signalled(signal) => {
                let explained = || {
                    let threw = exception(screen).map(|exception| Self::Threw { exception });
                    threw.or_else(|| abort_reason(screen).map(|reason| Self::Aborted { reason }))
                };
                (signal == libc::SIGABRT)
                    .then(explained)
                    .flatten()
                    .unwrap_or(Self::Crashed { signal })
            }
            Ending::Spun => Self::Spun,
            Ending::Stalled => Self::Stalled,
            Ending::Flooded => Self::Flooded,
            Ending::LoopedAtEndOfInput => Self::LoopedAtEndOfInput,
            Ending::OverMemory => Self::OverMemory,
            Ending::OverDisk => Self::OverDisk,
            Ending::OverProcesses => Self::OverProcesses,
        })
    }

    /// The word that a script sees in `run.ending`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Crashed { .. }
            | Self::Aborted { .. }
            | Self::Threw { .. }
            | Self::Panicked { .. }
            | Self::OutOfStack
            | Self::BadAccess(_) => "crash",
            Self::Spun | Self::Stalled | Self::NeverEnds | Self::LoopedAtEndOfInput => "hang",
            Self::Flooded => "flood",
            Self::OverMemory | Self::OverDisk | Self::OverProcesses => "limit",
        }
    }

    pub fn code(&self) -> FindingCode {
        match (self, self.word()) {
            (Self::BadAccess(_), _) => FindingCode::BadMemoryAccess,
            (_, "crash") => FindingCode::Crash,
            (_, "hang") => FindingCode::Hang,
            (_, "flood") => FindingCode::Flood,
            _ => FindingCode::OverLimit,
        }
    }

    /// Equal for mishaps that are one mistake.
    pub fn kind(&self) -> String {
        match self {
            Self::Aborted { .. } => "abort".to_owned(),
            Self::Threw { .. } => "exception".to_owned(),
            Self::Panicked { .. } => "panic".to_owned(),
            Self::BadAccess(fault) => format!("{:?}", fault.location),
            other => format!("{other:?}"),
        }
    }
}

impl std::fmt::Display for Mishap {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Crashed { signal } => write!(out, "The program crashed: {}.", signal_in_words(*signal)),
            Self::Aborted { reason } => write!(out, "The program crashed: {reason}."),
            Self::Threw { exception } => write!(out, "The program stopped on an exception that nothing caught: {exception}."),
            Self::Panicked { reason } => write!(out, "The program panicked: {reason}."),
            Self::OutOfStack => out.write_str("The program crashed: it ran out of stack (a segmentation fault). Look for endless recursion, or a huge local array."),
            Self::Spun => out.write_str("The program is stuck in a loop: it keeps computing, and never reads input or ends."),
            Self::Stalled => out.write_str("The program hangs: it waits for something other than the keyboard, or sleeps in a loop, and never goes on."),
            Self::Flooded => out.write_str("The program prints without end. Look for a loop that never reads the next input."),
            Self::LoopedAtEndOfInput => out.write_str("The program loops for ever once the input has ended. Check whether each read succeeded."),
            Self::NeverEnds => write!(out, "The program still asks for input after {} answers.", super::plan::MOST_INPUTS),
            Self::OverMemory => out.write_str("The program used more memory than the limit allows. Look for a loop that keeps adding to a list or a string."),
            Self::OverDisk => out.write_str("The program wrote more to its files than the limit allows."),
            Self::OverProcesses => out.write_str("The program started more processes or threads than the limit allows."),
            Self::BadAccess(fault) => fault.fmt(out),
        }
    }
}

/// Ways in which a run can be out of step with its input, without having gone wrong by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutOfStep {
    StillAsking,
    EndedEarly { unread: usize },
    Unflushed,
}

impl OutOfStep {
    pub fn code(self) -> FindingCode {
        match self {
            Self::StillAsking => FindingCode::StillAsking,
            Self::EndedEarly { .. } => FindingCode::EndedEarly,
            Self::Unflushed => FindingCode::UnflushedPrompt,
        }
    }
}

impl std::fmt::Display for OutOfStep {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::StillAsking => out.write_str("The program still asks for input after it should have ended."),
            Self::EndedEarly { unread } => write!(out, "The program ended while input remained: {} never read.", match unread {
                1 => "1 line was".to_owned(),
                _ => format!("{unread} lines were"),
            }),
            Self::Unflushed => out.write_str(
                "The program reads before its prompt is flushed, so the prompt is not yet on the screen. Flush the output before reading.",
            ),
        }
    }
}

fn signal_in_words(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "it used memory that is not its own (a segmentation fault). Look for an index out of range, a bad pointer or endless recursion",
        libc::SIGBUS => "it used a bad memory address (a bus error)",
        libc::SIGFPE => "it divided by zero, with / or % (an arithmetic error)",
        libc::SIGABRT => "it aborted, as after a failed assertion or damage to its own memory",
        libc::SIGILL | libc::SIGTRAP => "it reached code that must never run, such as the end of a function that should have returned a value",
        libc::SIGKILL => "it was killed",
        _ => return format!("it was ended by signal {signal}"),
    }
    .to_owned()
}

/// The type and text of an uncaught C++ exception, from what the C++ library prints.
fn exception(screen: &str) -> Option<String> {
    let (_, rest) = screen.rsplit_once("terminate called after throwing an instance of '")?;
    let (name, rest) = rest.split_once('\'')?;
    let what = rest.split_once("what():").and_then(|(_, what)| what.lines().next());
    let described =
        what.map_or_else(|| name.to_owned(), |what| format!("{name} ({})", what.trim()));
    Some(text::shorten(&described, 200).into_owned())
}

/// Why a library aborted the program, from the last lines that were printed.
fn abort_reason(screen: &str) -> Option<String> {
    const DAMAGED_HEAP: &str = "it freed memory twice, freed what it had not allocated, or wrote past the end of an allocated block";
    const COMPLAINTS: [(&str, &str); 10] = [
        ("stack smashing detected", "it wrote past the end of a local array"),
        ("buffer overflow detected", "it wrote past the end of an array"),
        ("has overflowed its stack", "it ran out of stack. Look for endless recursion"),
        ("memory allocation of", "it asked for more memory than it could have"),
        (
            "pure virtual method called",
            "it called a method of an object that was not yet built, or already destroyed",
        ),
        ("free(): ", DAMAGED_HEAP),
        ("malloc(): ", DAMAGED_HEAP),
        ("double free or corruption", DAMAGED_HEAP),
        ("munmap_chunk(): ", DAMAGED_HEAP),
        ("corrupted size vs.", DAMAGED_HEAP),
    ];
    screen.trim_end().rsplit('\n').take(2).find_map(|line| {
        let assertion =
            line.rsplit_once("Assertion `").and_then(|(_, rest)| rest.strip_suffix("' failed."));
        let complaint = || COMPLAINTS.iter().find(|(words, _)| line.contains(words));
        assertion
            .map(|condition| format!("an assertion failed: `{}`", text::shorten(condition, 200)))
            .or_else(|| complaint().map(|(_, meaning)| (*meaning).to_owned()))
    })
}

fn panic_reason(screen: &str) -> Option<String> {
    let (_, rest) = screen.rsplit_once(" panicked at ")?;
    let mut lines = rest.lines();
    let place = lines.next()?.trim_end_matches(':');
    Some(
        text::shorten(&format!("{} (at {place})", lines.next().unwrap_or_default()), 200)
            .into_owned(),
    )
}
