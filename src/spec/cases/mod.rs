//! Cases: an input that is piped to the program, and what must come of it.

mod layout;
mod read;
pub mod written;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::transcript::Matching;
pub use read::Reader;
pub use written::Order;

#[derive(Debug, Clone, Default)]
pub struct Case {
    pub input: Arc<[u8]>,
    pub args: Vec<String>,
    /// Laid in the run's folder.
    pub files: Vec<(String, Arc<[u8]>)>,
    pub output: Wanted<Content>,
    pub exit: Wanted<i32>,
    /// The files that the program must leave, by name.
    pub writes: BTreeMap<String, Wanted<Content>>,
    pub matching: Matching,
    pub order: Order,
    pub checker: Option<String>,
    /// A crash costs this case, not `completes`.
    pub risky: bool,
    /// Where spec.toml brings it in.
    pub span: Range<usize>,
}

/// What something must be.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Wanted<T> {
    #[default]
    Anything,
    Given(T),
    /// Whatever the model solution makes it.
    AsModel,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Content {
    pub bytes: Arc<[u8]>,
    /// Where `update` can put another.
    pub home: Option<Home>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Home {
    File(String),
    /// A string in spec.toml.
    Manifest(Range<usize>),
}

/// Inputs that a script makes.
#[derive(Debug)]
pub struct Generator {
    pub script: String,
    pub runs: usize,
    /// What they all have in common.
    pub template: Case,
}

impl Case {
    pub fn needs_model(&self) -> bool {
        self.exit == Wanted::AsModel
            || self.writes.values().chain([&self.output]).any(|it| matches!(it, Wanted::AsModel))
    }

    /// Equal for cases to which one program gives one answer.
    pub fn key(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        let mut add = |kind: u8, bytes: &[u8]| {
            hasher.update(&[kind]).update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        };
        add(0, &self.input);
        self.args.iter().for_each(|arg| add(1, arg.as_bytes()));
        for (name, bytes) in &self.files {
            add(2, name.as_bytes());
            add(3, bytes);
        }
        self.writes.keys().for_each(|name| add(4, name.as_bytes()));
        hasher.finalize().to_hex().chars().take(32).collect()
    }
}

/// Whether the bytes are a text in some encoding, and not binary data.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_odd = |c: char| c.is_control() && !"\n\r\t\x07\x08\x0b\x0c\x1a\x1b".contains(c);
    let start = &bytes[..bytes.len().min(1 << 16)];
    // A character that was cut in two at the end of the sample must not look like a legacy encoding.
    match std::str::from_utf8(bytes) {
        Ok(text) if !start.contains(&0) => !text.chars().take(start.len()).any(is_odd),
        _ => !crate::text::decode(start).contains(|c| is_odd(c) || c == '\u{fffd}'),
    }
}
