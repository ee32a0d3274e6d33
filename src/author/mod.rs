//! Makes and changes specs: a new one, its transcripts, and the copy for students.

pub mod answers;
mod carry;
pub mod free;
pub mod from_course;
pub mod pack;
pub mod recording;
mod scatter;
pub mod screen;
pub mod start;
pub mod update;
mod vary;
mod write;

use crate::model::File;

fn text_file(path: &str, text: &str) -> File {
    File { path: path.to_owned(), bytes: text.as_bytes().into() }
}
