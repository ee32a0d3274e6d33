//! Work spread over threads, with results in the order of the work.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::ScopedJoinHandle;

/// The number of cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// For data that stays valid if a holder of the lock panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Applies `work` to every item on up to `jobs` threads, the caller's among them.
pub fn map<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    share_out(items.len(), jobs, &|at| *lock(&results[at]) = Some(work(&items[at])));
    results.iter().filter_map(|result| lock(result).take()).collect()
}

/// The same for work that can fail. It gives the error of the first item that has one.
pub fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    map(items, jobs, work).into_iter().collect()
}

/// Does the second piece of work beside the first, given a job to spare, and otherwise after it.
pub fn join<A, B: Send>(
    jobs: usize,
    first: impl FnOnce() -> A,
    second: impl Fn() -> B + Sync,
) -> (A, B) {
    std::thread::scope(|scope| {
        let helper =
            (jobs > 1).then(|| std::thread::Builder::new().spawn_scoped(scope, &second).ok());
        (first(), helper.flatten().map_or_else(&second, result_of))
    })
}

fn result_of<T>(helper: ScopedJoinHandle<T>) -> T {
    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// It is not generic, so that the code for threads is compiled once.
fn share_out(count: usize, jobs: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < count);
    let drain = || std::iter::from_fn(take).for_each(work);
    std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let helpers: Vec<_> = (1..jobs.min(count))
            .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, drain).ok())
            .collect();
        drain();
        helpers.into_iter().for_each(result_of);
    });
}
