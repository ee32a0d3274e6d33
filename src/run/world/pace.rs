//! The time of a full-screen run, which passes only when the harness lets it. See pace.c for the
//! program's side.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64};

use rustix::thread::futex;

/// The sixth argument of the calls with which a thread comes to rest. Mirrored in world.h.
pub const REST_MARK: u64 = 0x7474_7972;
const NEVER: u64 = u64::MAX;
const MILLISECOND: u64 = 1_000_000;
/// Each waking costs a round trip, so a program is not woken more often than this.
const FINEST_STEP: u64 = MILLISECOND;

/// Mirrored in world.h. Times are nanoseconds since the start. The program can write anything here.
#[repr(C)]
pub struct Pace {
    is_on: AtomicU64,
    /// The program has loaded the library, and so waits in the world's time.
    is_kept: AtomicU64,
    /// It has several threads or processes, so only the harness may move the clock.
    has_company: AtomicU64,
    now: AtomicU64,
    /// How far time may pass.
    horizon: AtomicU64,
    /// The earliest deadline of a thread at rest.
    next_wake: AtomicU64,
    alarm_at: AtomicU64,
    alarm_every: AtomicU64,
    alarms: AtomicU64,
    keys_typed: AtomicU64,
    /// Threads at rest sleep until this changes.
    epoch: AtomicU32,
    _padding: AtomicU32,
}

/// What letting time pass has come to.
#[derive(Debug, PartialEq, Eq)]
pub enum Passage {
    /// The horizon is reached, and nothing was due.
    Over,
    /// A thread's deadline has come.
    Wake,
    Alarm,
}

impl Pace {
    pub(super) fn begin(&self, is_on: bool) {
        self.is_on.store(is_on.into(), Relaxed);
        self.next_wake.store(NEVER, Relaxed);
        self.alarm_at.store(NEVER, Relaxed);
    }

    pub(super) fn elapsed(&self) -> u64 {
        self.now.load(Relaxed)
    }

    pub fn is_kept(&self) -> bool {
        self.is_kept.load(Relaxed) != 0
    }

    pub fn has_alarm(&self) -> bool {
        self.is_kept() && self.alarm_at.load(Relaxed) != NEVER
    }

    /// Whether a thread that saw this epoch has seen the last change.
    pub fn is_current(&self, epoch: u32) -> bool {
        self.epoch.load(SeqCst) == epoch
    }

    pub fn allow(&self, milliseconds: u32) {
        let time = u64::from(milliseconds) * MILLISECOND;
        self.horizon.store(self.now.load(Relaxed).saturating_add(time), Relaxed);
    }

    pub fn note_key(&self) {
        self.keys_typed.fetch_add(1, SeqCst);
    }

    /// Has every thread at rest look at the world again, and name its deadline anew.
    pub fn wake(&self) {
        self.next_wake.store(NEVER, SeqCst);
        self.epoch.fetch_add(1, SeqCst);
        let _ = futex::wake(&self.epoch, futex::Flags::empty(), i32::MAX as u32);
    }

    fn next_event(&self) -> u64 {
        self.next_wake.load(SeqCst).min(self.alarm_at.load(Relaxed))
    }

    /// The milliseconds until the program, at rest, acts by itself. Absent if only input can move it.
    pub fn idle_time(&self) -> Option<u32> {
        let next = Some(self.next_event()).filter(|next| *next != NEVER)?;
        let time = next.saturating_sub(self.now.load(Relaxed)).div_ceil(MILLISECOND).max(1);
        Some(u32::try_from(time).unwrap_or(u32::MAX))
    }

    /// Moves the clock of a program at rest to its next event, or else to the horizon.
    pub fn pass(&self) -> Passage {
        let (before, horizon) = (self.now.load(Relaxed), self.horizon.load(Relaxed));
        let next = self.next_event();
        let now = next.max(before.saturating_add(FINEST_STEP)).min(horizon).max(before);
        self.now.store(now, Relaxed);
        let alarm = self.alarm_at.load(Relaxed);
        if next > now || now == before {
            return Passage::Over;
        } else if alarm > now {
            return Passage::Wake;
        }
        let every = self.alarm_every.load(Relaxed);
        let next = if every == 0 { NEVER } else { alarm.saturating_add(every).max(now) };
        self.alarm_at.store(next, Relaxed);
        self.alarms.fetch_add(1, SeqCst);
        Passage::Alarm
    }
}
