//! What all the runs of one program may use between them.
//!
//! A program that hangs in every run must be done with soon, and one that hangs now and then must
//! still be judged. So patience shrinks as hangs add up, and most where it has hung before.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::time::Duration;

use super::lock;
use crate::model::Limits;

/// A program gets the spec's full time until it has hung this often.
const HANGS_IN_FULL: u32 = 2;
/// After that, the full time is divided by these.
const AT_A_NEW_PLACE: u32 = 4;
const AT_A_KNOWN_PLACE: u32 = 40;
/// It always gets this many times the most that it has been seen to need.
const HEADROOM: u32 = 4;
/// No run starts after this many hangs, or after hangs have taken this many times the full time.
const MOST_HANGS: u32 = 100;
const MOST_HUNG_TIME: u32 = 6;
/// Sanitizers slow a program down. Their runs repeat plain ones, so few hangs are worth waiting for.
const SANITIZED_SLOWDOWN: u32 = 2;
const MOST_SANITIZED_HANGS: u32 = 12;

/// Where in a program a stretch starts: the prompt and the answer to it, apart from their numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Place(u64);

impl Place {
    /// The prompt that ends this output.
    pub fn after(printed: &[u8]) -> Self {
        let last_line = printed.trim_ascii_end().rsplit(|byte| *byte == b'\n').next();
        Self::default().with(last_line.unwrap_or_default())
    }

    pub fn with(self, text: &[u8]) -> Self {
        const TELLING: usize = 40;
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        let letters = text.iter().rev().filter(|byte| !byte.is_ascii_digit());
        letters.take(TELLING).for_each(|byte| hasher.write_u8(*byte));
        Self(hasher.finish())
    }
}

/// Floods, and runs that pass another limit, count as hangs.
pub struct Budget {
    pub limits: Limits,
    sanitized: bool,
    used: Mutex<Used>,
}

#[derive(Default)]
struct Used {
    hangs: u32,
    hung_at: HashSet<Place>,
    hung_time: Duration,
    cpu_time: Duration,
    most_needed: Duration,
}

impl Budget {
    pub fn new(limits: Limits, sanitized: bool) -> Self {
        Self { limits, sanitized, used: Mutex::default() }
    }

    pub fn full_time(&self) -> Duration {
        let slowdown = if self.sanitized { SANITIZED_SLOWDOWN } else { 1 };
        Duration::from_secs_f64(self.limits.cpu_seconds) * slowdown
    }

    /// The time that a stretch may take now.
    pub fn time_at(&self, place: Place) -> Duration {
        /// The kernel counts CPU time in steps of a fifth of this.
        const SHORTEST: Duration = Duration::from_millis(50);
        let (full, used) = (self.full_time(), lock(&self.used));
        if used.hangs < if self.sanitized { 1 } else { HANGS_IN_FULL } {
            return full;
        }
        let divisor = if used.hung_at.contains(&place) { AT_A_KNOWN_PLACE } else { AT_A_NEW_PLACE };
        (full / divisor).max(used.most_needed * HEADROOM).max(SHORTEST).min(full)
    }

    pub fn is_spent(&self) -> bool {
        let used = lock(&self.used);
        used.hangs >= if self.sanitized { MOST_SANITIZED_HANGS } else { MOST_HANGS }
            || used.hung_time >= self.full_time() * MOST_HUNG_TIME
            || used.cpu_time.as_secs_f64() >= self.limits.total_seconds
    }

    /// Records a stretch that came to its end by itself.
    pub fn needed(&self, time: Duration) {
        let most = &mut lock(&self.used).most_needed;
        *most = time.max(*most);
    }

    pub fn hung(&self, place: Place, time: Duration) {
        // Runs that hang side by side may all get the full time, but are charged as if in turn.
        let charged = time.min(self.time_at(place));
        let mut used = lock(&self.used);
        used.hangs += 1;
        used.hung_at.insert(place);
        used.hung_time += charged;
    }

    pub fn charge(&self, cpu_time: Duration) {
        lock(&self.used).cpu_time += cpu_time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_always_hangs_is_given_up_on_within_twelve_seconds() {
        for places in [1, 5, 1000] {
            let budget = Budget::new(Limits::default(), false);
            let waited: Duration = (0..1000)
                .take_while(|_| !budget.is_spent())
                .map(|run| {
                    let time = budget.time_at(Place(run % places));
                    budget.hung(Place(run % places), time);
                    time
                })
                .sum();
            assert!(waited <= Duration::from_secs(12), "{waited:?} at {places} places");
        }
    }

    #[test]
    fn hangs_on_one_answer_leave_time_for_other_answers_and_for_a_slow_program() {
        let budget = Budget::new(Limits::default(), false);
        let at =
            |prompt: &str, answer: &str| Place::after(prompt.as_bytes()).with(answer.as_bytes());
        for _ in 0..HANGS_IN_FULL {
            budget.hung(at("Board\nPlayer 1? ", "abc"), Duration::ZERO);
        }
        assert_eq!(budget.time_at(at("Player 2? ", "abc")), Duration::from_millis(50));
        assert_eq!(budget.time_at(at("Player 2? ", "4")), Duration::from_millis(500));
        budget.needed(Duration::from_millis(300));
        assert_eq!(budget.time_at(at("Player 2? ", "abc")), Duration::from_millis(1200));
    }
}
