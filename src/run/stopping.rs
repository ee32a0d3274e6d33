//! Whether the harness is on its way out after a signal.

use std::sync::atomic::{AtomicBool, Ordering};

static STOPPING: AtomicBool = AtomicBool::new(false);

pub fn begin() {
    STOPPING.store(true, Ordering::SeqCst);
}

pub fn is_stopping() -> bool {
    STOPPING.load(Ordering::SeqCst)
}

/// Never returns once everything is being stopped, so that no thread reports what that does to it.
pub fn halt_if_stopping() {
    while is_stopping() {
        std::thread::park();
    }
}
