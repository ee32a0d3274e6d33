//! `ttygrade grade`, `gradebook` and `mark`, on small classes with invented names.

mod changes;
#[path = "../common/mod.rs"]
mod common;
mod course;
mod downloads;
mod gradebooks;
mod index;
mod marking;
mod marks;
mod reruns;
