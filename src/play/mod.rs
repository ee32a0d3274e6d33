//! A run as a referee sees it: its screens, its plan, its questions, and how it went wrong.

pub mod choices;
pub mod diagnosis;
pub mod disguise;
pub mod feeder;
pub mod hang;
mod listings;
pub mod plan;
pub mod prompts;
pub mod question;
pub mod sanitizer;
pub mod screen;
pub mod stage;
