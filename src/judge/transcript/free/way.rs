//! One way to drive a program: which entry is which action, and what to do at its own questions.

use std::collections::{BTreeMap, HashMap};

use super::explorer::Turn;
use crate::play::prompts;
use crate::spec::{Answers, Spec};

/// What the transcript needs next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Menu,
    /// A question to type its next input at.
    Input,
    /// Either, after an input that must be refused.
    Retry,
    End,
}

/// Where the program stands, once its own questions are answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Menu,
    Question,
    /// It asks for the action's next input, and may refuse when it has them all.
    NextQuestion,
    Ended,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    /// The question is the program's own, and gets this answer.
    Say(String),
    TakeFor(Place),
}

/// A question, by its id, as it is met on the way to a goal.
pub type Spot = (Goal, String);
/// The moves to try first.
pub type Picks = BTreeMap<Spot, Move>;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way<'a> {
    /// For each action, the index of its entry in the menu.
    pub entries: BTreeMap<&'a str, usize>,
    pub picks: Picks,
    /// A command and its inputs go on one line, as in `deposit 50`.
    pub is_one_line: bool,
}

impl<'a> Way<'a> {
    /// Gives an action an entry. The action that had it gets this one's in exchange.
    pub fn assign(&mut self, action: &'a str, entry: usize) {
        let holder = self.entries.iter().find(|(_, held)| **held == entry).map(|(name, _)| *name);
        let freed = self.entries.insert(action, entry);
        match (holder.filter(|holder| *holder != action), freed) {
            (Some(holder), Some(freed)) => drop(self.entries.insert(holder, freed)),
            (Some(holder), None) => drop(self.entries.remove(holder)),
            (None, _) => {}
        }
    }
}

/// What the spec and a person say about a program's questions and its menu.
pub struct Advice<'a> {
    pub spec: &'a Spec,
    pub person: &'a Answers,
}

impl Advice<'_> {
    /// The answers to this question that we need not guess.
    pub fn given(&self, turn: &Turn) -> Vec<String> {
        let mut given: Vec<String> = Vec::new();
        if !self.person.entries().is_empty() {
            given.extend(
                prompts::from_person(turn.view.asking(), self.person).into_iter().map(Into::into),
            );
        }
        if !self.spec.answers.is_empty() {
            let overrides = HashMap::new();
            let hints = prompts::hints(turn.view.asking(), &self.spec.answers, &overrides);
            given.extend(hints.filter_map(|hint| hint.key.or(hint.say.map(Into::into))));
        }
        given
    }

    pub fn tries(&self, turn: &Turn) -> Vec<String> {
        distinct([self.given(turn), turn.question.tries()].concat())
    }

    /// The words for an action, the most telling first.
    pub fn hints(&self, action: &str) -> Vec<String> {
        let hints = self.spec.actions.get(action).into_iter().flatten().map(String::as_str);
        distinct([action].into_iter().chain(hints).map(str::to_lowercase).collect())
    }

    pub fn hinted_words(&self) -> impl Iterator<Item = String> {
        self.spec.actions.keys().flat_map(|action| self.hints(action))
    }

    pub fn is_hinted(&self, word: &str) -> bool {
        self.hinted_words().any(|hint| hint == word.to_lowercase())
    }

    /// How strongly the hints speak for each label being this action's. A hint that fits several
    /// labels says less.
    pub fn fits(&self, action: &str, labels: &[&str]) -> Vec<usize> {
        let labels: Vec<String> = labels.iter().map(|label| label.to_lowercase()).collect();
        let mut fits = vec![0; labels.len()];
        for (rank, hint) in self.hints(action).iter().enumerate().filter(|(_, h)| !h.is_empty()) {
            let starts_word = |label: &String| {
                label.match_indices(hint).any(|(at, _)| !label[..at].ends_with(char::is_alphabetic))
            };
            let fitting: Vec<usize> =
                (0..labels.len()).filter(|at| starts_word(&labels[*at])).collect();
            for at in &fitting {
                fits[*at] = fits[*at].max((100 / fitting.len()).saturating_sub(rank).max(1));
            }
        }
        fits
    }
}

/// In the order of their first appearance.
pub fn distinct<T: PartialEq>(all: Vec<T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in all {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
