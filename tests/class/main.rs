//! `ttygrade grade` and `ttygrade gradebook`, on small classes with invented names.

mod changes;
#[path = "../common/mod.rs"]
mod common;
mod course;
mod downloads;
mod gradebooks;
mod index;
mod marks;
mod reruns;
