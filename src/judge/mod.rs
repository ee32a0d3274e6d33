//! Evidence in, findings out.

mod choices;
pub mod diagnosis;
pub mod disguise;
pub mod evidence;
pub mod hang;
pub mod memory;
pub mod plan;
pub mod play;
pub mod prompts;
pub mod rules;
pub mod screen;
pub mod source;
pub mod transcript;
