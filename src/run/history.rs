//! What the runs of one program have shown, over all its builds.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use crate::jobs::lock;

/// Something that works on Windows, and here only with help. The first seven are mirrored in world.h.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Habit {
    DiscardedInput,
    ConsoleCommand,
    TextMode,
    FileName,
    NamedLocale,
    WideText,
    OwnPath,
    BoxCharacters,
    ClosingPause,
}

const HABITS: [(Habit, &str); 9] = [
    (Habit::DiscardedInput, "Let the program discard the rest of a typed line as on Windows."),
    (Habit::ConsoleCommand, "Carried out console commands such as `cls` and `pause`."),
    (Habit::TextMode, "Read the CRLF line ends of a text file as plain ones."),
    (Habit::FileName, "Found a file by a name in another case, or with backslashes."),
    (Habit::NamedLocale, "Gave the program UTF-8 in place of a locale that this machine lacks."),
    (Habit::WideText, "Passed wide text to and from the console as Windows does."),
    (
        Habit::OwnPath,
        "Took a full path on its author's computer to mean a file in the run's folder.",
    ),
    (Habit::BoxCharacters, "Showed bytes as the characters of the Windows console, code page 437."),
    (Habit::ClosingPause, "Let a last pause pass, since it only keeps the window open."),
];

/// The repair, as a sentence for the report.
impl fmt::Display for Habit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(HABITS[*self as usize].1)
    }
}

#[derive(Debug, Default)]
pub struct History {
    habits: AtomicU64,
    /// These two are of the plain build.
    pub(super) has_hung: AtomicBool,
    most_needed: Mutex<Duration>,
    /// Held for reading while more plain runs are to come.
    plain_runs: RwLock<()>,
}

impl History {
    pub fn note(&self, habit: Habit) {
        self.habits.fetch_or(1 << habit as u64, Relaxed);
    }

    /// While this is held, a sanitized run that turns slow waits. So it can be played beside the
    /// plain runs, and gets the same time as if it had come after them.
    pub fn expect_plain_runs(&self) -> RwLockReadGuard<'_, ()> {
        self.plain_runs.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn has_plain_runs(&self) -> bool {
        self.plain_runs.try_write().is_err()
    }

    pub(super) fn await_plain_runs(&self) {
        drop(self.plain_runs.write());
    }

    pub(super) fn note_from_world(&self, bits: u64) {
        self.habits.fetch_or(bits % (1 << Habit::BoxCharacters as u64), Relaxed);
    }

    pub fn habits(&self) -> impl Iterator<Item = Habit> + use<> {
        let bits = self.habits.load(Relaxed);
        HABITS.into_iter().map(|(habit, _)| habit).filter(move |it| bits >> *it as u64 & 1 == 1)
    }

    /// Records the time of a stretch that came to its end by itself, and gives the longest so far.
    pub(super) fn needed(&self, time: Duration) -> Duration {
        let mut most = lock(&self.most_needed);
        *most = time.max(*most);
        *most
    }
}
