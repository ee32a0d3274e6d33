//! The rules that a spec can state about source code. Doc comments here become the JSON Schema.

use globset::{GlobBuilder, GlobMatcher};
use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::model::Language;

/// What a part of a criterion asks of the source: `source = { KIND = { ... } }` in a spec.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "lowercase")]
#[schemars(!remote)]
pub enum Rule {
    /// A file was handed in.
    File(FileRule),
    /// A named function is defined, and perhaps called from another.
    Function(FunctionRule),
    /// There are enough functions besides `main`.
    Functions(FunctionCountRule),
    /// A class or struct is defined.
    Class(ClassRule),
    /// No function is too long.
    Length(LengthRule),
    /// None of these headers, types and calls is used.
    Forbid(Names),
    /// Each of these headers, types and calls is used.
    Require(Names),
    /// There are few enough mutable global variables.
    Globals(GlobalsRule),
    /// Some data is kept in an array.
    Array(ArrayRule),
    /// Some numbers are named constants.
    Constants(ConstantsRule),
    /// A tree-sitter query matches often enough, and not too often.
    Query(QueryRule),
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { name = 'README*' }")]
pub struct FileRule {
    /// The file's name, or a pattern such as `*.h`. Case and the folders above it do not matter.
    pub name: String,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { name = 'move' }")]
pub struct FunctionRule {
    /// Its name, with or without its class, as in `Board::draw`.
    pub name: String,
    /// The function that must call it, itself or through others. `main` asks that it be used.
    pub called_from: Option<String>,
    /// Calls through other functions do not count.
    #[serde(default)]
    pub directly: bool,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { min = 1 }")]
pub struct FunctionCountRule {
    /// The fewest functions and methods, `main` not counted.
    pub min: usize,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { name = 'Board' }")]
pub struct ClassRule {
    /// Its name. Without one, any class will do.
    pub name: Option<String>,
    /// It is declared in a header, and implemented in a file other than that of `main`.
    #[serde(default)]
    pub split: bool,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { max = 50 }")]
pub struct LengthRule {
    /// The most lines, from the signature to the closing brace, blank lines and comments included.
    pub max: usize,
    /// The limit instead, when any function of the program takes an array.
    pub max_if_arrays_passed: Option<usize>,
    /// Measure only these functions.
    #[serde(default)]
    pub only: Vec<String>,
    /// Do not measure these functions.
    #[serde(default)]
    pub except: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { calls = ['system'] }")]
pub struct Names {
    /// Headers, such as `conio.h`; in Rust, crates and modules, such as `std::collections`.
    #[serde(default)]
    pub headers: Vec<String>,
    /// Library types, such as `std::vector` or `float`.
    #[serde(default)]
    pub types: Vec<String>,
    /// Library functions (`system`), methods (`.unwrap`) and Rust macros (`vec!`).
    #[serde(default)]
    pub calls: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { max = 0 }")]
pub struct GlobalsRule {
    /// The most mutable globals.
    pub max: usize,
    /// More than `max` pass too, while they are at most this percentage of all variables.
    #[schemars(range(max = 100))]
    pub or_percent: Option<usize>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { of = 'the scores' }")]
pub struct ArrayRule {
    /// What it holds, for messages, as in `the scores`.
    pub of: String,
    /// The fewest elements that could hold the data, over all dimensions.
    pub min_size: Option<u64>,
    /// A larger array is taken to hold something else.
    pub max_size: Option<u64>,
    /// An array with one of these in its name counts whatever its size.
    #[serde(default)]
    pub names: Vec<String>,
    /// An array with one of these in its name counts only if its size is known to fit.
    #[serde(default)]
    pub other_names: Vec<String>,
    /// The data changes as the program runs, so a constant array cannot hold it.
    #[serde(default)]
    pub changes: bool,
    /// Ask only that this function holds the array. Having none is left to a rule without `in`.
    #[serde(rename = "in")]
    pub holder: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { of = 'the rates', values = [19] }")]
pub struct ConstantsRule {
    /// What the numbers are, for messages, as in `the tax rates`.
    pub of: String,
    /// Whole numbers that must be in a constant if they are written at all.
    pub values: Vec<i64>,
    /// How many of them may be written without one, since a number can have other uses.
    #[serde(default)]
    pub tolerate: usize,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { c = '...', max = 0, message = '...' }")]
pub struct QueryRule {
    /// The query for C programs.
    pub c: Option<String>,
    /// The query for C++ programs.
    pub cpp: Option<String>,
    /// The query for Rust programs.
    pub rust: Option<String>,
    /// The fewest matches.
    pub min: Option<usize>,
    /// The most matches: 0 forbids.
    pub max: Option<usize>,
    /// What the student is told when the rule is broken.
    pub message: String,
}

/// The derived form, with plainer words for a table that holds two rules.
impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(OneRule)
    }
}

struct OneRule;

impl<'de> Visitor<'de> for OneRule {
    type Value = Rule;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a rule such as { length = { max = 50 } }")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Rule, A::Error> {
        let rule = Rule::deserialize(MapAccessDeserializer::new(&mut table))?;
        match table.next_key::<IgnoredAny>()? {
            Some(_) => {
                Err(de::Error::custom("a part has one rule: give the other a part of its own"))
            }
            None => Ok(rule),
        }
    }
}

impl Rule {
    /// What is wrong with the rule itself, such as a query that does not parse.
    pub fn mistake(&self) -> Option<String> {
        let unless = |sound: bool, mistake: &str| (!sound).then(|| mistake.to_owned());
        match self {
            Self::File(rule) => rule.matcher().err().map(|error| error.kind().to_string()),
            Self::Function(rule) => not_a_name([&rule.name].into_iter().chain(&rule.called_from))
                .or(unless(
                    rule.called_from.is_some() || !rule.directly,
                    "`directly` needs `called_from`",
                )),
            Self::Functions(rule) => unless(rule.min > 0, "with `min = 0` the rule cannot fail"),
            Self::Class(rule) => not_a_name(&rule.name),
            Self::Length(rule) => not_a_name(rule.only.iter().chain(&rule.except)).or(unless(
                rule.only.is_empty() || rule.except.is_empty(),
                "give `only` or `except`, not both",
            )),
            Self::Forbid(names) | Self::Require(names) => names.mistake(),
            Self::Globals(rule) => unless(
                rule.or_percent.is_none_or(|percent| percent < 100),
                "`or_percent` must be below 100",
            ),
            Self::Array(rule) => not_a_name(&rule.holder).or(unless(
                rule.max_size.is_none_or(|max| Some(max) >= rule.min_size),
                "`max_size` is below `min_size`",
            )),
            Self::Constants(rule) => unless(
                rule.values.len() > rule.tolerate,
                "`values` must list more numbers than `tolerate` allows",
            ),
            Self::Query(rule) => rule.mistake(),
        }
    }

    /// Whether the rule has anything to say about a program in this language.
    pub fn applies_to(&self, language: Language) -> bool {
        match self {
            Self::Query(rule) => rule.text(language).is_some(),
            Self::Class(rule) => !rule.split || language == Language::Cpp,
            _ => true,
        }
    }
}

fn not_a_name<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_name =
        |name: &str| name.trim_start_matches('.').trim_end_matches('!').split("::").all(is_word);
    let wrong = names.into_iter().find(|name| !is_name(name))?;
    Some(format!("`{wrong}` is not a name: write it bare, with no brackets or spaces"))
}

impl FileRule {
    pub fn matcher(&self) -> Result<GlobMatcher, globset::Error> {
        let pattern = format!("**/{}", self.name);
        let glob =
            GlobBuilder::new(&pattern).case_insensitive(true).literal_separator(true).build();
        Ok(glob?.compile_matcher())
    }
}

impl Names {
    fn mistake(&self) -> Option<String> {
        if self.headers.is_empty() && self.types.is_empty() && self.calls.is_empty() {
            return Some("list some `headers`, `types` or `calls`".into());
        }
        let bracketed = self.headers.iter().find(|header| header.contains(['<', '>', '"']));
        bracketed
            .map(|header| {
                format!("write the header `{header}` without brackets or quotation marks")
            })
            .or_else(|| not_a_name(self.types.iter().chain(&self.calls)))
    }
}

impl QueryRule {
    pub fn text(&self, language: Language) -> Option<&str> {
        match language {
            Language::C => self.c.as_deref(),
            Language::Cpp => self.cpp.as_deref(),
            Language::Rust => self.rust.as_deref(),
        }
    }

    fn mistake(&self) -> Option<String> {
        let languages = [Language::C, Language::Cpp, Language::Rust];
        if languages.iter().all(|language| self.text(*language).is_none()) {
            return Some("give a query for `c`, `cpp` or `rust`".into());
        }
        match (self.min.unwrap_or(0), self.max) {
            (0, None) => {
                return Some("give `min` or `max`: `max = 0` forbids, `min = 1` requires".into());
            }
            (min, Some(max)) if max < min => return Some("`max` is below `min`".into()),
            _ => {}
        }
        languages.into_iter().find_map(|language| {
            let mistake = crate::syntax::query::compile(language, self.text(language)?).err()?;
            Some(format!("the {language} query {mistake}"))
        })
    }
}

/// What to gather for the person who marks a criterion: `gather = [...]` in a spec.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Gather {
    /// Names of one or two letters, apart from loop counters.
    ShortNames,
    /// The share of lines that have a comment.
    CommentShare,
    /// Statements that do not line up with the others of their block.
    UnevenIndentation,
    /// Stretches of lines that occur again.
    RepeatedBlocks,
}
