//! Makes and changes specs: a new one, its transcripts, and the copy for students.

pub mod answers;
mod carry;
pub mod free;
pub mod from_course;
pub mod pack;
pub mod recording;
mod refusals;
mod scatter;
pub mod screen;
pub mod start;
pub mod update;
mod vary;
mod write;
