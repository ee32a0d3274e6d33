//! Pairs of submissions that share code. It is evidence for a person, and never changes a score.

mod fingerprint;
mod page;
mod rank;
mod stretches;
#[cfg(test)]
mod tests;

pub use fingerprint::Fingerprints;
pub use page::page;
pub use rank::rank;
