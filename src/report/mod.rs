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

use crate::model::{Error, Report, Result};

pub fn json(report: &Report) -> Result<String> {
    let text = serde_json::to_string_pretty(report);
    Ok(text.map_err(|error| Error::io("write the report", error))? + "\n")
}
