//! What a run may use.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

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
    /// Megabytes of stack.
    pub stack_mb: NonZeroU32,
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
            stack_mb: count(8),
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
    let refusal = || serde::de::Error::custom("a time limit is from 0.05 to 86400 seconds");
    (0.05..=86_400.0).contains(&seconds).then_some(seconds).ok_or_else(refusal)
}

pub fn megabytes(count: NonZeroU32) -> u64 {
    u64::from(count.get()) << 20
}
