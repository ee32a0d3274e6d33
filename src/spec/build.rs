//! The `[build]` table of a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::model::{Language, path};

/// How submissions are built.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BuildSettings {
    /// Help code that was written for Windows or for another compiler.
    pub repairs: bool,
    /// The compiler for C and C++. The machine's usual one, if left out.
    pub compiler: Option<Family>,
    /// Added when C is compiled and linked. A `-std=` here is the only standard tried.
    pub c_flags: Vec<String>,
    /// Added when C++ is compiled and linked. A `-std=` here is the only standard tried.
    pub cpp_flags: Vec<String>,
    /// Added when Rust is compiled.
    pub rust_flags: Vec<String>,
    /// The crates that a Rust program may use, by name.
    #[serde(deserialize_with = "crate_names")]
    pub crates: Vec<String>,
    /// A shell command that builds the submission, in place of ours.
    pub command: Option<String>,
    /// The file that `command` makes, where it makes more than one program.
    #[serde(deserialize_with = "inner_path")]
    pub program: Option<String>,
    /// Debian packages that the build needs, for an exported autograder to install.
    pub packages: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    #[serde(alias = "g++")]
    Gcc,
    #[serde(alias = "clang++")]
    Clang,
}

/// How source must be laid out.
#[derive(Debug, Clone)]
pub enum Style {
    /// One that clang-format knows. In Rust it is rustfmt's own.
    Named(String),
    /// The text of a formatter's settings.
    File(String),
}

impl Default for BuildSettings {
    fn default() -> Self {
        Self {
            repairs: true,
            compiler: None,
            c_flags: Vec::new(),
            cpp_flags: Vec::new(),
            rust_flags: Vec::new(),
            crates: Vec::new(),
            command: None,
            program: None,
            packages: Vec::new(),
        }
    }
}

impl BuildSettings {
    pub fn flags(&self, language: Language) -> &[String] {
        match language {
            Language::C => &self.c_flags,
            Language::Cpp => &self.cpp_flags,
            Language::Rust => &self.rust_flags,
        }
    }
}

fn crate_names<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let names = Vec::<String>::deserialize(input)?;
    let fits = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    match names.iter().find(|name| name.is_empty() || !name.chars().all(fits)) {
        Some(name) => Err(serde::de::Error::custom(format_args!(
            "{name:?} is not a crate's name; give the name alone, without a version"
        ))),
        None => Ok(names),
    }
}

fn inner_path<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let given = String::deserialize(input)?;
    path::confined(&given).map(Some).map_err(|reason| serde::de::Error::custom(reason.about(given)))
}
