//! Leaves no process and no folder behind, at exit and on Ctrl-C.

use std::sync::Mutex;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::{scratch, stopping, supervisor};
use crate::jobs::lock;

const INTERRUPTED: i32 = 130;

static HANDLER: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

pub fn install() {
    // SAFETY: `clean_up` is a function with no arguments that does not unwind.
    unsafe { libc::atexit(clean_up) };
    let wanted = [SIGINT, SIGTERM].into_iter().chain(Some(SIGHUP).filter(|_| !hangup_is_ignored()));
    // Without the handler a signal kills us outright, which the supervisors notice too.
    let Ok(mut signals) = Signals::new(wanted) else { return };
    let _ = std::thread::Builder::new().spawn(move || {
        for _ in signals.forever() {
            let handler = lock(&HANDLER).take();
            handler.map_or_else(|| stop_everything(), |handler| handler());
        }
    });
}

/// True under `nohup`.
fn hangup_is_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Has the next Ctrl-C or SIGTERM call `handler`, on another thread, in place of
/// [`stop_everything`]. Runs go on. The signal after that stops everything as usual.
pub fn on_interrupt(handler: impl FnOnce() + Send + 'static) {
    *lock(&HANDLER) = Some(Box::new(handler));
}

/// Kills every run, removes every scratch folder, and exits with code 130.
pub fn stop_everything() -> ! {
    stopping::begin();
    supervisor::shut_down_all();
    scratch::remove_all();
    signal_hook::low_level::exit(INTERRUPTED)
}

extern "C" fn clean_up() {
    stopping::halt_if_stopping();
    supervisor::shut_down_all();
    scratch::remove_all();
}
