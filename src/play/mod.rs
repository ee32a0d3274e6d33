//! A run as a referee sees it: its screens, its plan, its questions, and how it went wrong.

pub mod choices;
mod console;
pub mod diagnosis;
pub mod disguise;
pub mod display;
pub mod feeder;
pub mod lines;
mod listings;
pub mod pause;
pub mod plan;
pub mod prompts;
pub mod question;
pub mod sanitizer;
pub mod screen;
pub mod selector;
pub mod stage;
