//! A die that rolls with the C library's `rand`, so that a harness can steer it.

use std::ffi::{c_int, c_uint};
use std::time::{SystemTime, UNIX_EPOCH};

// SAFETY: the signatures are the C standard's, neither takes a pointer, and the game has one thread.
#[allow(unsafe_code)]
unsafe extern "C" {
    safe fn srand(seed: c_uint);
    safe fn rand() -> c_int;
}

/// Proof that the generator has been seeded.
pub struct Die(());

impl Die {
    pub fn from_clock() -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        srand(now.as_secs() as c_uint ^ now.subsec_nanos());
        Self(())
    }

    pub fn roll(&self) -> u32 {
        rand().unsigned_abs() % 6 + 1
    }
}
