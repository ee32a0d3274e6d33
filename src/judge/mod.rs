//! Evidence in, findings out.

mod choices;
pub mod diagnosis;
pub mod evidence;
pub mod memory;
pub mod plan;
pub mod play;
mod prompts;
pub mod rules;
pub mod screen;
pub mod source;
pub mod transcript;
