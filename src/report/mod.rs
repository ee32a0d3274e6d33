//! The formats of a report, and what they share: its headline, and the order of what it says.

mod causes;
pub mod changes;
mod headline;
pub mod html;
pub mod outline;
pub mod platform;
#[cfg(test)]
mod sample;
pub mod terminal;
