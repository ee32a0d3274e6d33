//! Where uploads wait: who is admitted, whose turn it is, and how far each has come.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::sync::{Notify, oneshot};

use super::Settings;
use super::access::Client;
use super::limits::{Origin, Rate, Slot, Slots};
use super::queue::FairQueue;
use super::refusal::Refusal;
use super::upload::Upload;
use crate::check::Progress;
use crate::http::Id;
use crate::jobs::lock;
use crate::spec::Spec;

const WAITING_FOR_ONE_CLIENT: usize = 3;
/// Clients that cannot be told apart share the rate of this many.
const ANONYMOUS_SHARE: u32 = 30;

pub struct PendingCheck {
    pub id: Id,
    pub spec: Spec,
    pub upload: Upload,
    /// The same browser's upload before this one.
    pub previous: Option<Id>,
    /// Dropped with the check, which wakes whoever waits for it.
    pub _done: oneshot::Sender<()>,
}

/// How far an unfinished upload has come.
#[derive(Debug, Clone, Copy)]
pub enum Stage {
    Queued { ahead: usize, running: usize, wait: Duration },
    Checking(Progress),
}

pub struct Scheduler {
    state: Mutex<State>,
    places: Slots,
    changed: Notify,
    queue: usize,
    rate: u32,
    jobs: usize,
}

struct State {
    waiting: FairQueue<Client, (PendingCheck, Slot)>,
    /// Each with the time at which it began.
    running: HashMap<Id, (Instant, Progress)>,
    uploads: Rate<Client>,
    /// A moving average of how long a check takes.
    typical: Duration,
    closed: bool,
}

impl Scheduler {
    pub fn new(settings: &Settings) -> Self {
        let state = State {
            waiting: FairQueue::new(),
            running: HashMap::new(),
            uploads: Rate::new(),
            typical: Duration::from_secs(5),
            closed: false,
        };
        Self {
            state: Mutex::new(state),
            places: Slots::new(settings.queue),
            changed: Notify::new(),
            queue: settings.queue,
            rate: settings.rate,
            jobs: settings.jobs,
        }
    }

    pub fn admit(
        &self,
        check: PendingCheck,
        client: Client,
        origin: Origin,
    ) -> Result<(), Refusal> {
        let (mut state, now) = (lock(&self.state), Instant::now());
        let (most_waiting, rate) = match client {
            Client::Named(_) => (WAITING_FOR_ONE_CLIENT, self.rate),
            Client::Anonymous(_) => {
                (self.queue.div_ceil(2), self.rate.saturating_mul(ANONYMOUS_SHARE))
            }
        };
        if state.closed {
            return Err(Refusal::Stopping);
        }
        if let Some(wait) = state.uploads.wait(&client, rate, now) {
            return Err(Refusal::TooOften { wait });
        }
        if state.waiting.waiting_of(&client) >= most_waiting {
            let wait = self.time_for(state.waiting.clients(), &state);
            return Err(Refusal::AlreadyWaiting { wait });
        }
        // Those who are refused come back once a tenth of the queue has room for them.
        let full = Refusal::Busy { wait: self.time_for(self.queue / 10, &state) };
        let place = self.places.take(origin).ok_or(full)?;
        state.uploads.count(client, rate, now);
        state.waiting.push(client, (check, place));
        self.changed.notify_waiters();
        Ok(())
    }

    /// Waits for the next check; `None` once the scheduler is closed.
    pub async fn next(&self) -> Option<PendingCheck> {
        loop {
            let changed = self.changed.notified();
            {
                let mut state = lock(&self.state);
                if state.closed {
                    return None;
                }
                if let Some((check, _place)) = state.waiting.pop() {
                    state.running.insert(check.id, (Instant::now(), Progress::Building));
                    return Some(check);
                }
            }
            changed.await;
        }
    }

    pub fn advance(&self, id: Id, progress: Progress) {
        lock(&self.state).running.entry(id).and_modify(|(_, shown)| *shown = progress);
    }

    pub fn finish(&self, id: Id, took: Duration) {
        let mut state = lock(&self.state);
        state.running.remove(&id);
        state.typical = (state.typical * 4 + took) / 5;
    }

    /// Takes a check out of the queue, unless it has begun.
    pub fn withdraw(&self, id: Id) {
        lock(&self.state).waiting.retain(|(check, _)| check.id != id);
    }

    pub fn stage(&self, id: Id) -> Option<Stage> {
        let state = lock(&self.state);
        if let Some((_, progress)) = state.running.get(&id) {
            return Some(Stage::Checking(*progress));
        }
        let ahead = state.waiting.ahead_of(|(check, _)| check.id == id)?;
        let wait = self.time_for(ahead, &state);
        Some(Stage::Queued { ahead, running: state.running.len(), wait })
    }

    /// Drops what is waiting, and admits nothing more.
    pub fn close(&self) {
        let mut state = lock(&self.state);
        state.closed = true;
        state.waiting.retain(|_| false);
        self.changed.notify_waiters();
    }

    fn time_for(&self, ahead: usize, state: &State) -> Duration {
        let running = state.running.values().map(|(began, _)| began.elapsed());
        time_to_report(state.typical, self.jobs, running, ahead)
    }
}

/// How long a report takes for an upload with others `ahead` of it, and with checks that have been
/// `running` for so long.
fn time_to_report(
    typical: Duration,
    jobs: usize,
    running: impl Iterator<Item = Duration>,
    ahead: usize,
) -> Duration {
    // A check that is overdue is most likely a slow one, and far from its end.
    let mut free_in: Vec<_> = running.map(|ran| typical.saturating_sub(ran).max(ran / 2)).collect();
    free_in.resize(jobs.max(1), Duration::ZERO);
    let mut free_in: BinaryHeap<_> = free_in.into_iter().map(Reverse).collect();
    let mut done = typical;
    for _ in 0..=ahead {
        done = free_in.pop().map_or(done, |Reverse(free)| free + typical);
        free_in.push(Reverse(done));
    }
    done
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_counts_the_running_checks_and_those_ahead() {
        let seconds = |jobs, running: &[u64], ahead| {
            let running = running.iter().copied().map(Duration::from_secs);
            time_to_report(Duration::from_secs(10), jobs, running, ahead).as_secs()
        };
        assert_eq!(seconds(1, &[], 0), 10);
        assert_eq!(seconds(1, &[2], 0), 18);
        assert_eq!(seconds(1, &[2], 3), 48);
        assert_eq!(seconds(1, &[60], 0), 40);
        assert_eq!(seconds(2, &[60, 2], 1), 28);
    }
}
