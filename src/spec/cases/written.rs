//! `cases` and `generated`, as spec.toml has them. The doc comments here are the JSON Schema's descriptions.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::spec::transcript::MatchKeys;

/// A folder's name, one entry, or a list of these.
#[derive(Debug, JsonSchema)]
#[serde(untagged)]
pub enum Entries {
    Folder(String),
    One(Box<Entry>),
    Many(#[schemars(with = "Vec<Entries>")] Vec<Spanned<Entries>>),
}

/// One case, or with `folder` the settings of all the cases in it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Case")]
pub struct Entry {
    /// A folder of `NAME.in` files, each with `NAME.out` or `NAME.ans`.
    pub folder: Option<String>,
    /// What reports call the case.
    pub name: Option<String>,
    /// What is piped to the program.
    pub input: Option<Data>,
    /// What it must print. The model's output, if left out; `false` for anything.
    #[schemars(with = "Option<Switched<Data>>")]
    pub output: Option<Spanned<Switched<Data>>>,
    pub args: Option<Vec<String>>,
    /// Laid in the program's folder, by name.
    pub files: BTreeMap<String, Data>,
    /// The files that it must write.
    pub writes: Option<Writes>,
    /// The exit code that it must end with, or `true` for the model's.
    pub exit: Option<Switched<u8>>,
    /// Its share of the criterion. 1, if left out.
    pub weight: Option<f64>,
    pub order: Option<Order>,
    /// A script that judges the output, where several answers are right.
    pub checker: Option<String>,
    /// Which differences count, where that is not as `[match]` says.
    #[serde(rename = "match")]
    pub matching: Option<MatchKeys>,
    /// A crash costs the case alone, and not `completes`.
    pub risky: Option<bool>,
    /// Input that looks saved on Windows is piped as it is, too.
    pub verbatim: Option<bool>,
}

/// Inputs that a script makes.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    /// It returns a function that returns one input.
    #[schemars(with = "String")]
    pub script: Spanned<String>,
    /// How many inputs to make. 100, if left out.
    pub runs: Option<NonZeroUsize>,
    pub args: Option<Vec<String>>,
    /// The files that the program must write as the model does.
    #[serde(default)]
    pub writes: Vec<String>,
    /// The exit code must be the model's.
    #[serde(default)]
    pub exit: bool,
    /// Its share of the criterion. 1, if left out.
    pub weight: Option<f64>,
    pub order: Option<Order>,
    /// A script that judges the output, where several answers are right.
    pub checker: Option<String>,
    /// Which differences count, where that is not as `[match]` says.
    #[serde(rename = "match")]
    pub matching: Option<MatchKeys>,
    /// A crash costs this part alone, and not `completes`.
    pub risky: Option<bool>,
}

/// Whether the order of the lines counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    #[default]
    Given,
    Any,
}

/// Text, or a file of the spec's.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected text, or { from = \"FILE\" }")]
pub enum Data {
    Text(String),
    File { from: String },
}

/// A value, `true` for the model's, or `false` for any.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this is not a value that the key takes")]
pub enum Switched<T> {
    Switch(bool),
    Value(T),
}

/// Names of files that must be as the model writes them, or each name with what it must hold.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a list of file names, or a table of names and contents")]
pub enum Writes {
    AsModel(Vec<String>),
    Given(BTreeMap<String, Data>),
}

impl Entries {
    /// Each entry, with where it stands.
    pub fn flatten(entries: &Spanned<Self>) -> Vec<(Entry, Range<usize>)> {
        let entry = match entries.get_ref() {
            Self::Folder(name) => Entry { folder: Some(name.clone()), ..Entry::default() },
            Self::One(entry) => Entry::clone(entry),
            Self::Many(list) => return list.iter().flat_map(Self::flatten).collect(),
        };
        vec![(entry, entries.span())]
    }
}

impl Entry {
    /// The folder and the files of the spec that it names.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let output = self.output.iter().filter_map(|output| match output.get_ref() {
            Switched::Value(data) => Some(data),
            Switched::Switch(_) => None,
        });
        let written = self.writes.iter().filter_map(|writes| match writes {
            Writes::Given(files) => Some(files.values()),
            Writes::AsModel(_) => None,
        });
        let all = self.input.iter().chain(output).chain(self.files.values());
        let files = all.chain(written.flatten()).filter_map(|data| match data {
            Data::File { from } => Some(from.as_str()),
            Data::Text(_) => None,
        });
        self.folder.as_deref().into_iter().chain(files)
    }
}

impl Generated {
    /// What all its inputs have in common.
    pub fn entry(&self) -> Entry {
        Entry {
            args: self.args.clone(),
            writes: Some(Writes::AsModel(self.writes.clone())),
            exit: Some(Switched::Switch(self.exit)),
            weight: self.weight,
            order: self.order,
            checker: self.checker.clone(),
            matching: self.matching,
            risky: self.risky,
            ..Entry::default()
        }
    }
}

// A derived reader would try each shape in turn, and lose the place of a misspelt key.
impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct ByShape;

        impl<'de> Visitor<'de> for ByShape {
            type Value = Entries;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("a folder's name, or a list of cases")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Entries, E> {
                Ok(Entries::Folder(name.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Entries, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(map)).map(Entries::One)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Entries, A::Error> {
                Deserialize::deserialize(SeqAccessDeserializer::new(list)).map(Entries::Many)
            }
        }

        input.deserialize_any(ByShape)
    }
}
