//! Who has handed in what, over every download that the class was given.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::folder::{Folder, STATE};
use super::settings::WhichAttempt;
use super::time::Time;
use crate::model::{Points, Result};

pub const FILE: &str = "class.json";

/// How a download is laid out.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    /// A folder, archive or file for each student
    #[default]
    Plain,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

impl std::fmt::Display for Lms {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, out)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Register {
    pub assignment: Assignment,
    /// By the name that the `student` column shows, which never changes once given.
    #[serde(rename = "entrants")]
    pub submitters: BTreeMap<String, Submitter>,
}

/// What publishing needs to know of the spec and the options of the last `grade`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    /// The spec as the instructor named it, for the commands that we suggest.
    pub argument: String,
    /// Changes with anything, apart from the submission and the answers, that can change a result.
    pub basis: String,
    pub rubric: Vec<Heading>,
    /// What opens the same spec from any folder, with `seed` and `settings`.
    #[serde(default)]
    pub location: Option<String>,
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    pub settings: Vec<String>,
    /// The starter and supplied files, by their name in the store.
    #[serde(default)]
    pub given_code: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Heading {
    pub id: String,
    pub title: String,
    pub points: Points,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bonus: bool,
}

impl Assignment {
    pub fn heading(&self, id: &str) -> Option<&Heading> {
        self.rubric.iter().find(|heading| heading.id == id)
    }
    pub fn full_score(&self) -> Points {
        self.rubric.iter().filter(|heading| !heading.bonus).map(|heading| heading.points).sum()
    }
}

/// A student or a group, as a download names them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// What this LMS knows them by.
    pub id: String,
    pub name: String,
    pub email: String,
}

impl Identity {
    pub fn new(id: &str, name: &str) -> Self {
        Self { id: id.into(), name: name.into(), email: String::new() }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Submitter {
    pub lms: Lms,
    pub identity: Identity,
    /// Oldest first. An attempt that was downloaded again with other content follows its old self.
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    #[serde(rename = "circumstances")]
    pub receipt: Receipt,
    pub content: Content,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// A staff member's copy of an attempt, which is graded in its place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub files: String,
    pub reason: String,
}

/// What a download tells of an attempt.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// Greater for a later attempt; zero where the download does not tell.
    pub order: i64,
    pub time: Option<Time>,
    pub late: bool,
    /// Shared by those who handed it in together.
    pub team: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// The name under which the files are kept.
    Files(String),
    Empty,
    Unreadable(String),
    /// An entry of a download that fits none of its names.
    Unrecognised,
}

impl Attempt {
    pub fn graded_files(&self) -> Option<&str> {
        self.fix.as_ref().map(|fix| fix.files.as_str()).or(self.files())
    }

    pub fn files(&self) -> Option<&str> {
        match &self.content {
            Content::Files(name) => Some(name),
            _ => None,
        }
    }
}

impl Submitter {
    /// An attempt that is known keeps its place, so an old download undoes nothing. Gives its number
    /// where only the order of the downloads says that another is newer.
    fn add(&mut self, attempt: Attempt) -> Option<usize> {
        let order = attempt.receipt.order;
        let end = self.attempts.partition_point(|old| old.receipt.order <= order);
        let is_same = |old: &Attempt| old.receipt.order == order && old.content == attempt.content;
        let Some(known) = self.attempts.iter().position(is_same) else {
            self.attempts.insert(end, attempt);
            return None;
        };
        self.attempts[known].receipt = attempt.receipt;
        if self.attempts[known + 1..end].iter().any(|newer| newer.files().is_some()) {
            return (order == 0).then_some(known + 1);
        }
        // What came in between was a damaged download.
        self.attempts.drain(known + 1..end);
        None
    }

    /// How many different attempts the LMS has.
    pub fn attempt_count(&self) -> usize {
        self.by_order().count()
    }

    fn by_order(&self) -> impl Iterator<Item = &[Attempt]> {
        self.attempts.chunk_by(|a, b| a.receipt.order == b.receipt.order && a.receipt.order != 0)
    }

    /// The attempt that counts, then the earlier ones, which stand in while it has no result.
    pub fn candidates(&self, pick: WhichAttempt) -> impl Iterator<Item = &Attempt> {
        let wanted = match pick {
            WhichAttempt::Latest => usize::MAX,
            WhichAttempt::Number(number) => number,
            WhichAttempt::Before(limit) => {
                let is_by = |it: &Attempt| it.receipt.time.is_none_or(|at| at.since(limit)[1] <= 0);
                self.by_order().take_while(|same| same.iter().all(is_by)).count()
            }
        };
        let count = self.by_order().take(wanted.max(1)).map(<[Attempt]>::len).sum();
        self.attempts.iter().take(count).rev()
    }
}

impl Register {
    pub fn load(folder: &Folder) -> Result<Self> {
        folder.load(FILE)?.ok_or_else(|| {
            let remedy = "it is damaged; delete it, and grade every download again, oldest first. The marks stay";
            folder.failure("read", &format!("{STATE}/{FILE}"), remedy)
        })
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        folder.save(FILE, self)
    }

    /// Adds attempts to those who made them, and makes room for newcomers. Gives the names and numbers
    /// of attempts that came again after newer work.
    pub fn admit(&mut self, lms: Lms, arrivals: Vec<(Identity, Attempt)>) -> Vec<(String, usize)> {
        let mut outdated = Vec::new();
        let mut keys = RowNames::of(self.submitters.keys());
        let mut known: BTreeMap<String, String> = (self.submitters.iter())
            .filter(|(_, submitter)| submitter.lms == lms)
            .map(|(key, submitter)| (submitter.identity.id.clone(), key.clone()))
            .collect();
        for (identity, attempt) in arrivals {
            let key = known.entry(identity.id.clone()).or_insert_with(|| match lms {
                Lms::Plain | Lms::Blackboard => keys.fresh(&RowNames::plain("", &identity.id)),
                _ => keys.fresh(&RowNames::plain(&identity.name, &identity.id)),
            });
            let newcomer = Submitter { lms, identity, attempts: Vec::new() };
            let number = self.submitters.entry(key.clone()).or_insert(newcomer).add(attempt);
            outdated.extend(number.map(|number| (key.clone(), number)));
        }
        outdated
    }

    /// Sets or takes away the fix of a submitter's files, for their team too.
    pub fn fix(&mut self, submitter: &str, original: &Attempt, fix: Option<&Fix>) {
        for (key, one) in &mut self.submitters {
            let is_theirs = key == submitter || original.receipt.team.is_some();
            let same = |old: &&mut Attempt| {
                old.content == original.content && old.receipt == original.receipt
            };
            for attempt in one.attempts.iter_mut().filter(|_| is_theirs).filter(same) {
                attempt.fix = fix.cloned();
            }
        }
    }
}

/// Gives out names for students that are unique, and fit to name a folder.
pub struct RowNames(HashSet<String>);

impl RowNames {
    const LONGEST_BYTES: usize = 200;

    pub fn of<'a>(taken: impl IntoIterator<Item = &'a String>) -> Self {
        Self(taken.into_iter().cloned().collect())
    }

    /// `Jane Doe_731`, which somebody may have already.
    pub fn plain(name: &str, id: &str) -> String {
        let joined = match (name, id) {
            ("", only) | (only, "") => only.to_owned(),
            _ if name == id => name.to_owned(),
            _ => format!("{name}_{id}"),
        };
        let mut base = String::new();
        for c in crate::text::harmless(joined.trim()).chars() {
            if base.len() < Self::LONGEST_BYTES {
                base.push(if matches!(c, '/' | '\\' | '\n' | '\t') { '_' } else { c });
            }
        }
        if base.chars().all(|c| c == '.') {
            base.insert_str(0, "unnamed");
        }
        base
    }

    pub fn fresh(&mut self, base: &str) -> String {
        let mut key = base.to_owned();
        for number in 2.. {
            if self.0.insert(key.clone()) {
                break;
            }
            key = format!("{base} ({number})");
        }
        key
    }
}
