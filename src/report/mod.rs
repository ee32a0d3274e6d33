//! The formats of a report.

pub mod html;
pub mod platform;
#[cfg(test)]
mod sample;
pub mod terminal;
