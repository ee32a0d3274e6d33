//! A source tree to a program.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Result;
use crate::language::Language;
use crate::report::Location;
use crate::run::{Program, Rand};
use crate::submission::{File, Source, Submission};

/// The `[build]` table of a spec.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub submission: &'a Submission,
    pub settings: &'a Settings,
    /// The files in the spec's `supplied/` folder.
    pub supplied: &'a [File],
    pub languages: &'a [Language],
    pub rand: Rand,
    /// The file that holds `main`, where the user has chosen among several.
    pub main: Option<&'a str>,
}

/// A finished attempt. Its programs can be run for as long as it lives.
pub struct Build {
    pub language: Language,
    /// The student's own files that make up the program, headers too, as submitted. They are known
    /// after a failed build as well.
    pub sources: Vec<Source>,
    /// The compiler's name and version.
    pub compiler: String,
    /// One sentence for each repair made.
    pub repairs: Vec<String>,
    pub outcome: std::result::Result<Program, Failure>,
}

/// Why the student's code gave no program.
#[derive(Debug, Clone)]
pub struct Failure {
    pub message: String,
    /// The compiler's first errors, with no scratch path in them.
    pub log: String,
    pub location: Option<Location>,
}

/// Builds as submitted, and repairs only after that fails.
pub fn build(_request: Request) -> Result<Build> {
    unimplemented!()
}

impl Build {
    /// The same program with sanitizers, or why this submission cannot have them. It may be called
    /// from another thread while the plain program runs.
    pub fn sanitized(&self, _request: Request) -> Result<std::result::Result<Program, Failure>> {
        unimplemented!()
    }
}
