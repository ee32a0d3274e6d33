//! When a stretch has gone on for too long. Time counts only while the program computes, or while
//! all of it is asleep, so a busy machine changes no verdict.

use std::time::{Duration, Instant};

use super::survey::Survey;
use crate::run::Ending;
use crate::run::budget::Budget;
use crate::run::world::IDLE_ROUNDS;

/// How much of a flood is kept. Every flood reaches this, so its report is always the same.
pub const FLOOD_KEPT: usize = 16 << 10;

/// While one thread waits for input, the others get this long to print something more.
const SETTLING: Duration = Duration::from_millis(100);
/// A real sleep, which will end by itself, may be this many times as long as the full time.
const TIMER_FACTOR: f64 = 2.5;
/// A longer gap between two surveys means that we were stopped, as by Ctrl-Z, or starved.
const LONGEST_GAP: Duration = Duration::from_millis(25);
/// No program that means to go on sleeps this often between two inputs.
const ENDLESS_SLEEPS: u64 = 100_000;

pub enum Verdict {
    GoesOn,
    /// This thread waits for input.
    Waits(u32),
    Hangs(Ending),
}

#[derive(Default)]
pub struct Watchdog {
    /// The program has been found in a loop that has hung before.
    pub is_in_known_loop: bool,
    last_survey: Option<(Instant, Duration)>,
    was_asleep: bool,
    elapsed: Duration,
    pub computing: Duration,
    asleep: Duration,
    /// How things stood when output last came.
    printed: usize,
    spent_by_then: Duration,
    sleeps_by_then: u64,
}

impl Watchdog {
    pub fn spent(&self) -> Duration {
        self.computing + self.asleep
    }

    /// The world's time has moved on, so what the program did before is no silence and no sleep.
    pub fn note_progress(&mut self) {
        (self.was_asleep, self.spent_by_then) = (false, self.spent());
    }

    pub fn judge(
        &mut self,
        survey: &Survey,
        output: &[u8],
        sleeps: u64,
        budget: &Budget,
    ) -> Verdict {
        let printed = output.len();
        self.record(survey, printed, sleeps);
        let silence = self.spent() - self.spent_by_then;
        let at_rest = !survey.busy && !survey.timer;
        let idling =
            silence >= SETTLING || sleeps.saturating_sub(self.sleeps_by_then) >= IDLE_ROUNDS;
        if let Some(reader) = survey.reader.filter(|_| at_rest || idling) {
            return Verdict::Waits(reader);
        }

        let (full, allowed) = (budget.full_time(), budget.time(self.is_in_known_loop));
        let still_prints = printed > 0 && silence < self.spent() / 2;
        let time = if survey.timer && allowed == full {
            full.mul_f64(TIMER_FACTOR)
        } else if survey.reader.is_some()
            || (still_prints && printed < FLOOD_KEPT)
            || (self.spent() >= allowed && is_reporting(output))
        {
            full
        } else if still_prints {
            full.min(allowed * 2)
        } else {
            allowed
        };
        let is_late = self.elapsed.as_secs_f64() > budget.limits.wall_seconds;
        if self.spent() < time && !is_late {
            Verdict::GoesOn
        } else if still_prints {
            Verdict::Hangs(Ending::Flooded)
        } else if self.asleep > self.computing || sleeps >= ENDLESS_SLEEPS {
            Verdict::Hangs(Ending::Stalled)
        } else {
            Verdict::Hangs(Ending::Spun)
        }
    }

    fn record(&mut self, survey: &Survey, printed: usize, sleeps: u64) {
        let now = Instant::now();
        // A program that is printing sleeps only until we have read.
        let is_asleep = !survey.busy && (printed == self.printed || survey.timer);
        let mut cpu_time = survey.cpu_time;
        if let Some((then, cpu_time_then)) = self.last_survey {
            // A process that ends during a survey can be missed by it.
            cpu_time = cpu_time.max(cpu_time_then);
            self.computing += cpu_time - cpu_time_then;
            let seen = (now - then).min(LONGEST_GAP);
            self.elapsed += seen;
            if is_asleep && self.was_asleep {
                self.asleep += seen;
            }
        }
        self.last_survey = Some((now, cpu_time));
        self.was_asleep = is_asleep;
        if printed != self.printed {
            (self.printed, self.spent_by_then, self.sleeps_by_then) =
                (printed, self.spent(), sleeps);
        }
    }
}

/// A sanitizer takes its time over a report once it has begun it.
fn is_reporting(output: &[u8]) -> bool {
    ["Sanitizer: ", ": runtime error: "]
        .iter()
        .any(|start| memchr::memmem::find(output, start.as_bytes()).is_some())
}
