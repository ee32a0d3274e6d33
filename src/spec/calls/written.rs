//! `calls`, as spec.toml has them. The doc comments here are the JSON Schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::spec::cases::written::Switched;
use crate::spec::transcript::MatchKeys;

/// One call, or with `file` all the tests in a file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Call")]
pub struct Entry {
    /// An expression that calls the student's code.
    pub call: Option<String>,
    /// A file of tests for doctest, Catch2, GoogleTest or Rust's `#[test]`. Each test is a part.
    pub file: Option<String>,
    /// What reports call it.
    pub name: Option<String>,
    /// Statements that run before the call.
    pub setup: Option<String>,
    /// Statements that run last. With these, leaks count for `memory`.
    pub cleanup: Option<String>,
    /// What is piped to it.
    pub input: Option<String>,
    /// The value that it must return, or a table of that value's members.
    #[schemars(with = "Option<Returns>")]
    pub returns: Option<Spanned<Returns>>,
    /// What it must print, or `true` for what the model prints.
    #[schemars(with = "Option<Switched<String>>")]
    pub prints: Option<Spanned<Switched<String>>>,
    /// The type that it must throw, part of its panic's message, or `true` for any.
    pub throws: Option<Switched<String>>,
    /// Expressions with the values that they must have afterwards, or a list to take from the model.
    pub after: Option<After>,
    /// Its share of the criterion. 1, if left out.
    pub weight: Option<f64>,
    /// Which differences count, where that is not as `[match]` says.
    #[serde(rename = "match")]
    pub matching: Option<MatchKeys>,
    /// A crash costs the call alone, and not `completes`.
    pub risky: Option<bool>,
}

/// An expression in the student's language, or a plain value.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an expression in quotes, a number or a list")]
pub enum Expression {
    Code(String),
    Truth(bool),
    Whole(i64),
    Decimal(f64),
    List(Vec<Expression>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an expression in quotes, or a table of members")]
pub enum Returns {
    Whole(Expression),
    Members(BTreeMap<String, Expression>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a table of expressions and values, or a list of expressions"
)]
pub enum After {
    AsModel(Vec<String>),
    Given(BTreeMap<String, Expression>),
}

impl Expression {
    pub fn code(&self) -> String {
        match self {
            Self::Code(code) => code.trim().to_owned(),
            Self::Truth(truth) => truth.to_string(),
            Self::Whole(number) => number.to_string(),
            Self::Decimal(number) => format!("{number:?}"),
            Self::List(items) => {
                format!("[{}]", items.iter().map(Self::code).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
