//! The instructor's decisions about a class, kept in `settings.toml` from run to run.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::folder::{FORMAT, Folder};
use super::late::LatePolicy;
use super::time::Time;
use crate::model::{Error, Result};

pub const FILE: &str = "settings.toml";
const PREAMBLE: &str =
    "# Options that hold for every run on this folder. Delete a line to undo it.\n";

/// In `attempt`, stands for every student who has no line of their own.
pub const EVERYONE: &str = "*";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    format: u32,
    pub column: Option<String>,
    pub due: Option<AsTyped<Time>>,
    pub late_penalty: Option<AsTyped<LatePolicy>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub never_lower: bool,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub waive: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub drop: BTreeSet<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attempt: BTreeMap<String, AsTyped<WhichAttempt>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub main: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub waiver_reasons: BTreeMap<String, String>,
}

impl Settings {
    pub fn load(folder: &Folder) -> Result<Self> {
        let Some(bytes) = folder.read(FILE)? else {
            return Ok(Self { format: FORMAT, ..Self::default() });
        };
        let refuse = |why: String| Error::Usage(format!("{}: {why}", folder.path(FILE).display()));
        match toml::from_str::<Self>(&crate::text::decode(&bytes)) {
            Ok(settings) if settings.format == FORMAT => Ok(settings),
            Ok(_) => Err(refuse(format!("this ttygrade needs the line `format = {FORMAT}`"))),
            Err(error) => Err(refuse(error.to_string())),
        }
    }

    /// Leaves the file, and any comments in it, alone where nothing has changed.
    pub fn save(&self, folder: &Folder) -> Result<()> {
        if Self::load(folder)? == *self {
            return Ok(());
        }
        let text = toml::to_string(self).map_err(|error| folder.failure("write", FILE, error))?;
        folder.write(FILE, format!("{PREAMBLE}{text}").as_bytes())
    }

    /// With `None` for a reason, the waiver ends.
    pub fn set_waiver(&mut self, criterion: &str, reason: Option<&str>) {
        match reason {
            None => self.waive.retain(|id| id != criterion),
            Some(_) => self.waive.extend([criterion.to_owned()]),
        }
        if let Some(reason) = reason.filter(|reason| !reason.is_empty()) {
            self.waiver_reasons.insert(criterion.to_owned(), reason.to_owned());
        }
        self.waiver_reasons.retain(|id, _| self.waive.contains(id));
    }

    /// Each waived criterion with its reason, which may be empty.
    pub fn waivers(&self) -> impl Iterator<Item = (&str, &str)> {
        let reason = |id| self.waiver_reasons.get(id).map_or("", String::as_str);
        self.waive.iter().map(move |id| (id.as_str(), reason(id)))
    }

    pub fn pick(&self, student: &str) -> WhichAttempt {
        let chosen = self.attempt.get(student).or_else(|| self.attempt.get(EVERYONE));
        chosen.map_or(WhichAttempt::Latest, |pick| pick.value)
    }
}

/// Which of a student's attempts counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WhichAttempt {
    Latest,
    /// From 1; the latest for those who made fewer.
    Number(usize),
    /// The last one by then; the first for those who made none by then.
    Before(Time),
}

impl FromStr for WhichAttempt {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (text, text.parse()) {
            ("latest", _) => Ok(Self::Latest),
            ("first", _) => Ok(Self::Number(1)),
            (_, Ok(number @ 1..)) => Ok(Self::Number(number)),
            _ => text.parse().map(Self::Before).map_err(|_| {
                format!("`{text}` is not latest, first, a number or a time like 2026-03-31 23:59")
            }),
        }
    }
}

/// A value that is stored in the words that the instructor gave it in.
#[derive(Debug, Clone, PartialEq)]
pub struct AsTyped<T> {
    pub value: T,
    text: String,
}

impl<T: FromStr> FromStr for AsTyped<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        Ok(Self { value: text.parse()?, text: text.to_owned() })
    }
}

impl<T> Serialize for AsTyped<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de, T: FromStr<Err: std::fmt::Display>> Deserialize<'de> for AsTyped<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Numbers and dates are often typed without quotes.
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        text.parse().map_err(serde::de::Error::custom)
    }
}
