//! A screen of fixed size: its settings, its cells, and two of them side by side.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

const COLUMNS: RangeInclusive<u16> = 10..=240;
const ROWS: RangeInclusive<u16> = 2..=80;

/// The terminal of a full-screen program.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScreenSettings {
    /// From 10 to 240. 80, if left out.
    #[serde(deserialize_with = "columns")]
    pub columns: u16,
    /// From 2 to 80. 24, if left out.
    #[serde(deserialize_with = "rows")]
    pub rows: u16,
    /// Colour counts. It does not, if left out.
    pub colour: bool,
    /// By what share of its time a frame may come early or late. 0.15, if left out.
    #[serde(deserialize_with = "share")]
    pub time_tolerance: f64,
}

impl Default for ScreenSettings {
    fn default() -> Self {
        Self { columns: 80, rows: 24, colour: false, time_tolerance: 0.15 }
    }
}

impl ScreenSettings {
    pub fn size(&self) -> Size {
        Size { columns: self.columns, rows: self.rows }
    }
}

fn within<'de, D: Deserializer<'de>, T>(from: D, range: RangeInclusive<T>) -> Result<T, D::Error>
where
    T: Deserialize<'de> + PartialOrd + std::fmt::Display,
{
    let outside = || format!("this must be from {} to {}", range.start(), range.end());
    let value = Some(T::deserialize(from)?).filter(|value| range.contains(value));
    value.ok_or_else(|| serde::de::Error::custom(outside()))
}

fn columns<'de, D: Deserializer<'de>>(from: D) -> Result<u16, D::Error> {
    within(from, COLUMNS)
}

fn rows<'de, D: Deserializer<'de>>(from: D) -> Result<u16, D::Error> {
    within(from, ROWS)
}

fn share<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    within(from, 0.0..=0.5)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub columns: u16,
    pub rows: u16,
}

impl Size {
    /// Reads `80x24`.
    pub fn read(text: &str) -> Option<Self> {
        let (columns, rows) = text.split_once('x')?;
        let size = Self { columns: columns.parse().ok()?, rows: rows.parse().ok()? };
        (COLUMNS.contains(&size.columns) && ROWS.contains(&size.rows)).then_some(size)
    }
}

/// In the order of their ANSI numbers. Shades of one colour are not told apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Black,
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
    White,
}

impl Colour {
    pub const ALL: [(Self, &str); 8] = [
        (Self::Black, "black"),
        (Self::Red, "red"),
        (Self::Green, "green"),
        (Self::Yellow, "yellow"),
        (Self::Blue, "blue"),
        (Self::Magenta, "magenta"),
        (Self::Cyan, "cyan"),
        (Self::White, "white"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// The colours of a cell, on a terminal that is white on black.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colours {
    pub text: Colour,
    pub background: Colour,
}

impl Default for Colours {
    fn default() -> Self {
        Self { text: Colour::White, background: Colour::Black }
    }
}

impl Colours {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

/// As in `red` or `red on blue`.
impl std::fmt::Display for Colours {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.background {
            Colour::Black => out.write_str(self.text.name()),
            background => write!(out, "{} on {}", self.text.name(), background.name()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    /// Absent in the second column of a wide character.
    pub character: Option<char>,
    pub colours: Colours,
}

impl Cell {
    /// A blank has no colour but its background's.
    pub fn new(character: Option<char>, mut colours: Colours) -> Self {
        if character == Some(' ') {
            colours.text = Colour::White;
        }
        Self { character, colours }
    }

    pub fn blank() -> Self {
        Self::new(Some(' '), Colours::default())
    }
}

/// The screen that was wanted beside the one that was shown. Both have the same number of rows, and
/// every row the same width.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Screens {
    pub expected: Vec<Vec<Patch>>,
    pub shown: Vec<Vec<Patch>>,
}

/// Neighbouring cells that look alike.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub differs: bool,
    /// Plain, unless colour counts.
    #[serde(default, skip_serializing_if = "Colours::is_plain")]
    pub colours: Colours,
}
