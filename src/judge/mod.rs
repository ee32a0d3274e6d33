//! Evidence in, findings out.

pub mod memory;
pub mod source;
