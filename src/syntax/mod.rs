//! The reader of C, C++ and Rust source.
//!
//! Text → `preprocess` → `tree` → `read` → `facts`, which `Code` holds.

pub mod arithmetic;
mod code;
mod conditions;
pub mod facts;
pub mod gaps;
pub mod items;
pub mod lexer;
mod macros;
pub mod outline;
pub mod preprocess;
pub mod query;
pub mod read;
pub mod tree;

#[cfg(test)]
pub use code::MAX_FILE_BYTES;
pub use code::{Code, within_limits};
pub use preprocess::is_header;

/// Whether a path is that of a source file or a header.
pub fn is_code(path: &str) -> bool {
    crate::model::Language::of_path(path).is_some() || is_header(path)
}
