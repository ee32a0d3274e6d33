//! Evidence in, findings out.

pub mod calls;
pub mod cases;
pub mod evidence;
pub mod rules;
pub mod source;
pub mod transcript;
mod wrong_byte;
