//! Calls: tests of a submission's functions and classes, written in spec.toml or in a test file.

mod read;
mod test_file;
mod value;
pub mod written;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::cases::{Content, Wanted};
use super::transcript::Matching;
use crate::model::Language;
use crate::syntax::lexer::{self, Kind};
pub use read::parts;
pub use test_file::{Framework, Test, TestFile};
pub use value::{Likeness, Value, list_items};

/// One part's test.
#[derive(Debug)]
pub struct Trial {
    pub form: Form,
    /// A crash costs this part, not `completes`.
    pub risky: bool,
    /// Where spec.toml brings it in.
    pub span: Range<usize>,
}

#[derive(Debug)]
pub enum Form {
    Call(Call),
    /// The test with this index.
    InFile(Arc<TestFile>, usize),
}

#[derive(Debug)]
pub struct Call {
    /// An expression.
    pub code: String,
    /// Statements that come before it, and after all has been looked at.
    pub setup: String,
    pub cleanup: Option<String>,
    pub input: Arc<[u8]>,
    pub probes: Vec<Probe>,
    pub prints: Wanted<Content>,
    pub throws: Throws,
    pub matching: Matching,
}

/// One value that is looked at.
#[derive(Debug)]
pub struct Probe {
    pub target: Target,
    /// An expression, or else the model's value.
    pub wanted: Option<String>,
    /// Where `update` can put another.
    pub home: Option<Range<usize>>,
}

#[derive(Debug, PartialEq)]
pub enum Target {
    Returned,
    /// What follows the returned value, such as `.x`.
    Member(String),
    /// An expression, once the call is over.
    After(String),
}

#[derive(Debug, PartialEq)]
pub enum Throws {
    Never,
    Anything,
    /// A type in C++, and part of the panic's message in Rust.
    Named(String),
    AsModel,
}

impl Trial {
    pub fn call(&self) -> Option<&Call> {
        if let Form::Call(call) = &self.form { Some(call) } else { None }
    }

    pub fn needs_model(&self) -> bool {
        self.call().is_some_and(|call| call.throws == Throws::AsModel)
    }

    /// Whether a leak is the student's. What a call returns, or its setup makes, is not theirs to free.
    pub fn frees_all(&self) -> bool {
        self.call().is_none_or(|call| call.cleanup.is_some())
    }

    /// All of its code.
    pub fn text(&self) -> String {
        match &self.form {
            Form::Call(call) => call.text(),
            Form::InFile(file, index) => file.text[file.tests[*index].span.clone()].to_owned(),
        }
    }
}

impl Call {
    pub fn text(&self) -> String {
        let mut pieces = vec![&self.setup, &self.code];
        for probe in &self.probes {
            if let Target::Member(text) | Target::After(text) = &probe.target {
                pieces.push(text);
            }
            pieces.extend(&probe.wanted);
        }
        pieces.extend(&self.cleanup);
        if let Throws::Named(name) = &self.throws {
            pieces.push(name);
        }
        pieces.into_iter().flat_map(|piece| [piece, "\n;"]).collect()
    }
}

/// The names in a piece of code.
pub fn words(code: &str, language: Language) -> BTreeSet<&str> {
    let words = lexer::code_tokens(code, language).filter(|token| token.kind == Kind::Word);
    words.map(|token| token.text).collect()
}
