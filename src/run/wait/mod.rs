//! The kernel's word on whether a program waits for input.
//!
//! A seccomp `listener` hears of each read as it is made. A `survey` through /proc finds the reads
//! that are already asleep: it serves where there is no listener, and for programs with several
//! threads or processes, all of which must come to rest.

mod call;
mod first_process;
mod reads;
mod survey;
mod watchdog;

pub use reads::{Heard, Reads};
pub use watchdog::{FLOOD_KEPT, Verdict, Watchdog};
