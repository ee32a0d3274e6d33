//! spec.toml as it is written. The doc comments here are the JSON Schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::cases::written::{Entries, Generated};
use super::parameters::Parameter;
use super::source_rule::{Gather, Rule};
use super::transcript::MatchKeys;
use super::{BuildSettings, calls};
use crate::model::{Language, Limits, Rand, ScreenSettings};

/// A ttygrade spec: one assignment's settings and rubric.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The version of this format.
    #[schemars(range(min = 1, max = 1))]
    #[expect(dead_code, reason = "checked before the rest is read")]
    pub format: u32,
    /// The short name in reports.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// The heading of reports.
    pub title: Option<String>,
    /// The languages that are accepted. All, if left out.
    #[serde(default)]
    pub languages: Vec<Language>,
    #[serde(default)]
    pub build: BuildSettings,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub world: World,
    /// The terminal of full-screen runs.
    pub screen: Option<ScreenSettings>,
    /// Which differences from a transcript or an answer count.
    #[serde(default, rename = "match")]
    pub matching: MatchKeys,
    /// Regular expressions that transcripts use by name.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, String>")]
    pub patterns: BTreeMap<String, Spanned<String>>,
    /// What transcripts with free wording may choose, each with words that its menu entry may have.
    #[serde(default)]
    pub actions: BTreeMap<String, Vec<String>>,
    /// What `--set NAME=VALUE` may change.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Parameter>")]
    pub parameters: BTreeMap<String, Spanned<Parameter>>,
    #[serde(default)]
    pub scoring: Scoring,
    #[serde(default)]
    pub verify: Verify,
    /// What to say to the questions that a program may ask.
    #[serde(default)]
    pub answers: Vec<Answer>,
    /// The rows of the handout's marking table.
    #[serde(default)]
    pub rows: Vec<Row>,
    /// The rubric.
    #[schemars(with = "Vec<Criterion>")]
    pub criteria: Vec<Spanned<Criterion>>,
}

impl Manifest {
    /// The files and folders of the spec that its criteria name.
    pub fn paths(&self) -> Vec<String> {
        let criteria = self.criteria.iter().map(Spanned::get_ref);
        let entries = criteria.flat_map(|it| &it.cases).flat_map(Entries::flatten);
        entries
            .flat_map(|(entry, _)| entry.paths().map(str::to_owned).collect::<Vec<_>>())
            .collect()
    }

    /// Its files of tests, and its formatters' settings.
    pub fn tool_files(&self) -> impl Iterator<Item = &String> {
        let criteria = || self.criteria.iter().map(Spanned::get_ref);
        let calls = criteria().flat_map(|it| &it.calls).flat_map(Spanned::get_ref);
        let styles = criteria().flat_map(|it| &it.parts).flat_map(|part| &part.formatted);
        calls.flat_map(|entry| &entry.get_ref().file).chain(styles)
    }
}

/// Time and chance, as the program sees them.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    pub rand: Rand,
}

/// How verdicts become a score.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scoring {
    /// Points taken off once when the program crashes, hangs or floods.
    #[schemars(with = "Option<f64>")]
    pub crash_penalty: Option<Spanned<f64>>,
    pub unjudged: Unjudged,
    /// Criteria that the scripts name and the rubric leaves out.
    pub ignore: Vec<String>,
}

/// What becomes of points with no verdict.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unjudged {
    /// They wait for a person.
    #[default]
    Pending,
    Award,
    Deny,
}

/// What `ttygrade verify` holds the spec against.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Verify {
    /// A ready-made program that must pass, with its arguments.
    pub reference: Vec<String>,
    /// The folder in `solutions/` that `record` and `--mutate` use. The first, if left out.
    #[schemars(with = "Option<String>")]
    pub model: Option<Spanned<String>>,
    /// Transcripts that only the reference or the model must match.
    #[schemars(with = "Vec<String>")]
    pub transcripts: Vec<Spanned<String>>,
    pub disguise: Option<super::disguise::Written>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    /// How a referee gives another value, or learns what was asked.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// A regular expression, held against the question.
    #[schemars(with = "Option<String>")]
    #[serde(default)]
    pub asks: Option<Spanned<String>>,
    /// Hold `asks` against this many last lines.
    pub within: Option<usize>,
    /// What to type.
    pub say: Option<String>,
    /// A regular expression for the menu choice whose key is typed.
    #[schemars(with = "Option<String>")]
    #[serde(default)]
    pub choose: Option<Spanned<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub name: String,
    /// The ids of its criteria.
    #[schemars(with = "Vec<String>")]
    pub criteria: Vec<Spanned<String>>,
    /// The row gets the first band whose conditions hold.
    #[serde(default)]
    pub bands: Vec<Band>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Band {
    pub name: String,
    /// Criteria that must have passed.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub needs: Vec<Spanned<String>>,
    /// The percentage of the row's points that must have been earned.
    #[serde(default)]
    pub at_least: f64,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    /// Letters, digits, `-` and `_`.
    #[schemars(with = "String")]
    pub id: Spanned<String>,
    pub title: Option<String>,
    /// A criterion worth 0 points is advice.
    #[schemars(with = "f64")]
    pub points: Spanned<f64>,
    /// Shown when it fails.
    pub hint: Option<String>,
    /// Students see the score and no detail.
    #[serde(default)]
    pub hidden: bool,
    /// Its points come on top of the total.
    #[serde(default)]
    pub bonus: bool,
    /// It is skipped for other languages.
    #[serde(default)]
    pub languages: Vec<Language>,
    /// Names of transcripts, without `.txt`. Each is a part.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub transcripts: Vec<Spanned<String>>,
    /// Inputs that are piped to the program, with their answers. Each is a part.
    #[serde(default)]
    #[schemars(with = "Option<Entries>")]
    pub cases: Option<Spanned<Entries>>,
    /// Inputs that a script makes and the model solution answers.
    pub generated: Option<Generated>,
    /// Tests of functions and classes. Each is a part.
    #[serde(default)]
    #[schemars(with = "Option<Vec<calls::written::Entry>>")]
    pub calls: Option<Spanned<Vec<Spanned<calls::written::Entry>>>>,
    /// Which program of a lab it judges: a source file's name, or a folder's.
    #[schemars(with = "Option<String>")]
    #[serde(default)]
    pub program: Option<Spanned<String>>,
    /// The referee that judges its parts.
    #[schemars(with = "Option<String>")]
    #[serde(default)]
    pub script: Option<Spanned<String>>,
    /// They share its points by weight.
    #[serde(default)]
    pub parts: Vec<Part>,
    pub memory: Option<Memory>,
    /// A person marks it.
    #[serde(default)]
    pub manual: bool,
    /// Evidence from the source, for the marker.
    #[serde(default)]
    pub gather: Vec<Gather>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Part {
    #[schemars(with = "String")]
    pub id: Spanned<String>,
    /// Its share of the criterion. 1, if left out.
    pub weight: Option<f64>,
    /// When it fails, the criterion scores nothing.
    #[serde(default)]
    pub essential: bool,
    /// A rule about the source. Without one, the criterion's script judges the part.
    pub source: Option<Rule>,
    /// The source must compile without a warning under these flags.
    pub no_warnings: Option<Vec<String>>,
    /// The formatter must leave the source as it is: a clang-format style's name, `rustfmt`, or a file of settings.
    pub formatted: Option<String>,
    /// It is skipped for other languages.
    #[serde(default)]
    pub languages: Vec<Language>,
}

/// Runs on a build with sanitizers.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    /// The script whose runs are played. Without one, a spread of the other runs is played again.
    #[schemars(with = "Option<String>")]
    #[serde(default)]
    pub script: Option<Spanned<String>>,
    /// The size of that spread. 12, if left out.
    pub runs: Option<std::num::NonZeroUsize>,
    /// Leaks count.
    #[serde(default)]
    pub leaks: bool,
}
