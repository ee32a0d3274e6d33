//! What all the runs of one program may use between them.
//!
//! A program that hangs in every run must be done with soon, and one that hangs now and then must
//! still be judged. So only its first hang is waited out in full. After that, a run that is found in
//! a loop which has hung before is given up on quickly.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::Stacks;
use super::history::History;
use crate::jobs::lock;
use crate::model::Limits;

/// Once a program has hung, the full time is divided by these.
const IN_A_NEW_LOOP: u32 = 4;
const SANITIZED_IN_A_NEW_LOOP: u32 = 25;
/// And by the number of its hangs too.
const IN_A_KNOWN_LOOP: u32 = 32;
const SANITIZED_IN_A_KNOWN_LOOP: u32 = 256;
const SHORTEST: Duration = Duration::from_millis(3);
/// It always gets this many times the most that it has been seen to need.
const HEADROOM: u32 = 4;
/// No run starts after this many hangs, or after long ones have taken this many times the full time.
const MOST_HANGS: u32 = 100;
const MOST_HUNG_TIME: u32 = 6;
const LONG_HANG: Duration = Duration::from_millis(100);
/// Sanitizers slow a program down. Their runs repeat plain ones, so few hangs are worth waiting for.
const SANITIZED_SLOWDOWN: u32 = 2;
const MOST_SANITIZED_HANGS: u32 = 6;
/// Any number of runs may compute for this long side by side.
const USUAL_TIME: Duration = Duration::from_millis(20);

/// Floods, and runs that pass another limit, count as hangs.
pub struct Budget {
    pub limits: Limits,
    sanitized: bool,
    history: Arc<History>,
    used: Mutex<Used>,
    long_turn: Mutex<()>,
}

#[derive(Default)]
struct Used {
    hangs: u32,
    loops: Vec<Stacks>,
    has_blocked: bool,
    hung_time: Duration,
    cpu_time: Duration,
    most_needed: Duration,
}

impl Budget {
    pub fn new(limits: Limits, sanitized: bool, history: Arc<History>) -> Self {
        Self { limits, sanitized, history, used: Mutex::default(), long_turn: Mutex::default() }
    }

    pub fn full_time(&self) -> Duration {
        let slowdown = if self.sanitized { SANITIZED_SLOWDOWN } else { 1 };
        Duration::from_secs_f64(self.limits.cpu_seconds) * slowdown
    }

    /// The time that a stretch may take now.
    pub fn time(&self, is_in_known_loop: bool) -> Duration {
        let hangs = lock(&self.used).hangs;
        let repeats_hangs = self.sanitized && self.history.has_hung.load(Relaxed);
        let divisor = match (hangs, is_in_known_loop) {
            (1.., true) if repeats_hangs => SANITIZED_IN_A_KNOWN_LOOP * hangs,
            (1.., true) => IN_A_KNOWN_LOOP * hangs,
            _ if repeats_hangs => SANITIZED_IN_A_NEW_LOOP,
            (1.., false) => IN_A_NEW_LOOP,
            (0, _) => 1,
        };
        (self.full_time() / divisor).max(self.headroom()).max(SHORTEST).min(self.full_time())
    }

    fn headroom(&self) -> Duration {
        let plain =
            self.sanitized.then(|| self.history.needed(Duration::ZERO) * SANITIZED_SLOWDOWN);
        lock(&self.used).most_needed.max(plain.unwrap_or_default()) * HEADROOM
    }

    pub fn knows_a_loop(&self) -> bool {
        !lock(&self.used).loops.is_empty()
    }

    /// Whether a run has hung in a wait for something that never came.
    pub fn has_blocked(&self) -> bool {
        lock(&self.used).has_blocked
    }

    pub fn note_blocked(&self) {
        lock(&self.used).has_blocked = true;
    }

    /// All that was seen of the earlier hang, if any, in which the program had one of these stacks.
    /// For a program that gives no stacks, all hangs are alike.
    pub fn known_loop(&self, stacks: &Stacks) -> Option<Stacks> {
        let is_same = |known: &&Stacks| match &stacks.looks[..] {
            [] => known.looks.is_empty(),
            looks => looks.iter().any(|look| known.looks.contains(look)),
        };
        lock(&self.used).loops.iter().find(is_same).cloned()
    }

    /// Whether a sanitized run is mostly in code where it has hung before, whichever calls led there.
    /// That may be a helper which ends. Only a sanitized run has the plain runs' times to protect it then.
    pub fn is_in_known_code(&self, stacks: &Stacks) -> bool {
        let loops = &lock(&self.used).loops;
        let known = || loops.iter().flat_map(|known| known.looks.iter());
        let is_known = |look: &&Vec<u32>| known().any(|known| known.first() == look.first());
        self.sanitized && 2 * stacks.looks.iter().filter(is_known).count() > stacks.looks.len()
    }

    /// Whether a sanitized stretch must wait for the plain runs, whose hangs decide the time that it gets.
    pub fn needs_plain_runs(&self, spent: Duration) -> bool {
        self.sanitized && spent > USUAL_TIME && self.history.has_plain_runs()
    }

    /// Whether a stretch has computed for so long that it may be a hang.
    pub fn is_unusual(&self, computing: Duration) -> bool {
        computing > USUAL_TIME.max(self.headroom())
    }

    /// Such stretches go on one at a time, so that each learns from the hangs before it, and a hang
    /// costs the same however many runs are played at once.
    pub fn long_turn(&self) -> MutexGuard<'_, ()> {
        lock(&self.long_turn)
    }

    pub fn free_long_turn(&self) -> Option<MutexGuard<'_, ()>> {
        self.long_turn.try_lock().ok()
    }

    pub fn is_spent(&self) -> bool {
        let used = lock(&self.used);
        used.hangs >= if self.sanitized { MOST_SANITIZED_HANGS } else { MOST_HANGS }
            || used.hung_time >= self.full_time() * MOST_HUNG_TIME
            || used.cpu_time.as_secs_f64() >= self.limits.total_seconds
    }

    /// Records a stretch that came to its end by itself.
    pub fn needed(&self, time: Duration) {
        if !self.sanitized {
            self.history.needed(time);
        }
        let most = &mut lock(&self.used).most_needed;
        *most = time.max(*most);
    }

    pub fn hung(&self, stacks: Option<&Stacks>, time: Duration) {
        self.history.has_hung.fetch_or(!self.sanitized, Relaxed);
        let new_loop = stacks.filter(|stacks| self.known_loop(stacks).is_none());
        let mut used = lock(&self.used);
        used.hangs += 1;
        used.loops.extend(new_loop.cloned());
        used.hung_time += if time > LONG_HANG { time } else { Duration::ZERO };
    }

    pub fn charge(&self, cpu_time: Duration) {
        lock(&self.used).cpu_time += cpu_time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stacks(addresses: &[u32]) -> Stacks {
        Stacks { looks: addresses.iter().map(|at| vec![*at, 1]).collect(), overflowed: false }
    }

    /// The time spent on a program that hangs in every run, in one of this many loops.
    fn waited(loops: u32) -> Duration {
        let budget = Budget::new(Limits::default(), false, Arc::default());
        let hang = |run| {
            let found = stacks(&[run % loops]);
            let time = budget.time(budget.known_loop(&found).is_some());
            budget.hung(Some(&found), time);
            time
        };
        (0..1000).take_while(|_| !budget.is_spent()).map(hang).sum()
    }

    #[test]
    fn a_program_that_always_hangs_is_soon_given_up_on() {
        assert!(waited(1) < Duration::from_millis(2500), "{:?}", waited(1));
        assert!(waited(1000) <= Duration::from_secs(12), "{:?}", waited(1000));
    }

    #[test]
    fn sanitized_runs_do_not_wait_out_the_hangs_of_plain_ones_again() {
        let history = Arc::<History>::default();
        let [plain, sanitized] =
            [false, true].map(|it| Budget::new(Limits::default(), it, history.clone()));
        assert_eq!(sanitized.time(false), Duration::from_secs(4));
        for budget in [&plain, &sanitized] {
            budget.hung(Some(&stacks(&[10])), Duration::ZERO);
        }
        assert_eq!([true, false].map(|it| sanitized.time(it).as_millis()), [15, 160]);
    }

    #[test]
    fn only_a_sanitized_run_is_cut_short_in_a_helper_that_a_hang_has_called() {
        let called_anew = |addresses: [u32; 3]| Stacks {
            looks: addresses.map(|at| vec![at, 2]).into(),
            overflowed: false,
        };
        for sanitized in [false, true] {
            let budget = Budget::new(Limits::default(), sanitized, Arc::default());
            budget.hung(Some(&stacks(&[10, 11, 12])), Duration::ZERO);
            assert!(budget.known_loop(&called_anew([10, 11, 13])).is_none());
            assert_eq!(budget.is_in_known_code(&called_anew([10, 11, 13])), sanitized);
            assert!(!budget.is_in_known_code(&called_anew([10, 20, 21])));
        }
    }

    #[test]
    fn a_slow_sanitized_stretch_waits_while_plain_runs_are_to_come() {
        let history = Arc::<History>::default();
        let waits = |sanitized, spent| {
            Budget::new(Limits::default(), sanitized, history.clone()).needs_plain_runs(spent)
        };
        let (plain_runs, slow) = (history.expect_plain_runs(), USUAL_TIME * 2);
        assert!(waits(true, slow) && !waits(true, USUAL_TIME) && !waits(false, slow));
        drop(plain_runs);
        assert!(!waits(true, slow));
    }

    #[test]
    fn hangs_in_one_loop_leave_time_for_other_code_and_for_a_slow_program() {
        let budget = Budget::new(Limits::default(), false, Arc::default());
        budget.hung(Some(&stacks(&[10, 11, 12])), Duration::ZERO);
        assert!(budget.known_loop(&stacks(&[13, 11])).is_some());
        assert!(budget.known_loop(&stacks(&[20, 21])).is_none());
        assert_eq!([budget.time(true), budget.time(false)].map(|it| it.as_millis()), [62, 500]);
        budget.needed(Duration::from_millis(300));
        assert_eq!(budget.time(true), Duration::from_millis(1200));
    }
}
