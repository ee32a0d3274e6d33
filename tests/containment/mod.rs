//! Any program is contained, and what went wrong is said plainly. One program, misbehave.c, drives
//! all of these tests.

mod commands;
mod diagnoses;
mod guards;
mod leftovers;
mod terminal;

use crate::common::rig::Rig;

const SOURCE: &str = "tests/containment/misbehave.c";

fn rig(settings: &str) -> Rig {
    Rig::new(settings).compile("cc", SOURCE, &["-w", "-pthread", "-fstack-protector"])
}
