//! What one run, and all the runs of one program together, may use.

use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::lock;

/// The `[limits]` table of a spec.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Seconds of CPU time between one input and the next wait.
    #[serde(deserialize_with = "seconds")]
    pub cpu_seconds: f64,
    /// Seconds on the wall clock between one input and the next wait: a loose backstop.
    #[serde(deserialize_with = "seconds")]
    pub wall_seconds: f64,
    /// Seconds of CPU time for all the runs of one submission.
    #[serde(deserialize_with = "seconds")]
    pub total_seconds: f64,
    /// Megabytes of memory in use, over all the processes of a run.
    pub memory_mb: NonZeroU32,
    /// Processes and threads at one time.
    pub processes: NonZeroU32,
    /// Megabytes in one file.
    pub file_mb: NonZeroU32,
    /// Megabytes in all the files that a run writes.
    pub disk_mb: NonZeroU32,
    /// Kilobytes printed between one input and the next wait.
    pub output_kb: NonZeroU32,
    /// Megabytes printed in a whole run.
    pub run_output_mb: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        let count = |value| NonZeroU32::new(value).unwrap_or(NonZeroU32::MIN);
        Self {
            cpu_seconds: 2.0,
            wall_seconds: 60.0,
            total_seconds: 300.0,
            memory_mb: count(512),
            processes: count(64),
            file_mb: count(16),
            disk_mb: count(64),
            output_kb: count(1024),
            run_output_mb: count(16),
        }
    }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let seconds = f64::deserialize(deserializer)?;
    if (0.05..=86_400.0).contains(&seconds) {
        Ok(seconds)
    } else {
        Err(serde::de::Error::custom("a time limit is from 0.05 to 86400 seconds"))
    }
}

pub fn megabytes(count: NonZeroU32) -> u64 {
    u64::from(count.get()) << 20
}

/// What one stretch may use.
#[derive(Debug, Clone, Copy, Default)]
pub struct Allowance {
    pub time: Duration,
    pub output: usize,
}

/// A program gets the spec's full limits until it has hung this often.
const HANGS_IN_FULL: u32 = 2;
/// After that it gets this much, or a multiple of the most that it has been seen to need.
const SHORT: Allowance = Allowance { time: Duration::from_millis(50), output: 32 << 10 };
const HEADROOM: u32 = 4;
/// No run starts after this many hangs, or after hangs have taken this many full time limits.
const MOST_HANGS: u32 = 120;
const MOST_HUNG_LIMITS: u32 = 6;
/// Sanitizers slow a program down, and their runs repeat what plain runs have shown.
const SANITIZED_SLOWDOWN: u32 = 3;

/// What the runs of one program have used between them. Floods count as hangs.
pub struct Budget {
    pub limits: Limits,
    sanitized: bool,
    used: Mutex<Used>,
}

#[derive(Default)]
struct Used {
    hangs: u32,
    hung_time: Duration,
    cpu_time: Duration,
    most_needed: Allowance,
}

impl Budget {
    pub fn new(limits: Limits, sanitized: bool) -> Self {
        Self { limits, sanitized, used: Mutex::default() }
    }

    pub fn full_allowance(&self) -> Allowance {
        let slowdown = if self.sanitized { SANITIZED_SLOWDOWN } else { 1 };
        Allowance {
            time: Duration::from_secs_f64(self.limits.cpu_seconds) * slowdown,
            output: (self.limits.output_kb.get() as usize) << 10,
        }
    }

    pub fn allowance(&self) -> Allowance {
        let (full, used) = (self.full_allowance(), lock(&self.used));
        if used.hangs < HANGS_IN_FULL {
            return full;
        }
        Allowance {
            time: (used.most_needed.time * HEADROOM).max(SHORT.time).min(full.time),
            output: (used.most_needed.output * HEADROOM as usize)
                .max(SHORT.output)
                .min(full.output),
        }
    }

    pub fn is_spent(&self) -> bool {
        let used = lock(&self.used);
        let most_hangs = if self.sanitized { 1 } else { MOST_HANGS };
        used.hangs >= most_hangs
            || used.hung_time >= self.full_allowance().time * MOST_HUNG_LIMITS
            || used.cpu_time.as_secs_f64() >= self.limits.total_seconds
    }

    /// Records a stretch that came to its end by itself.
    pub fn needed(&self, needed: Allowance) {
        let most = &mut lock(&self.used).most_needed;
        most.time = most.time.max(needed.time);
        most.output = most.output.max(needed.output);
    }

    pub fn hung(&self, time: Duration) {
        let mut used = lock(&self.used);
        used.hangs += 1;
        // Runs that hang side by side all get the full limit, and are charged as if in turn.
        let is_short = used.hangs > HANGS_IN_FULL;
        let short = (used.most_needed.time * HEADROOM).max(SHORT.time);
        used.hung_time += time.min(if is_short { short } else { self.full_allowance().time });
    }

    pub fn charge(&self, cpu_time: Duration) {
        lock(&self.used).cpu_time += cpu_time;
    }
}
