//! `ttygrade grade`, `gradebook` and `mark`, on small classes with invented names.

mod changes;
mod course;
mod downloads;
mod gradebooks;
mod index;
mod marking;
mod marks;
mod reruns;
