//! What one walk through a transcript did and saw.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::explorer::Turn;
use super::reply::Reply;
use super::values::Miss;
use super::way::{Move, Spot};
use crate::play::diagnosis::Mishap;
use crate::play::question::Form;

/// An action, or else the part of a run that lies outside any.
pub type Stretch<'a> = Option<&'a str>;

pub enum Deed<'a> {
    /// An action, and the keys for it.
    Chose(&'a str, String),
    Typed(&'a str),
    /// An input that must be refused.
    TypedBad(&'a str),
    /// The answer to one of the program's own questions.
    Answered(String, Rc<Turn>),
}

/// What the program did wrong, if it was driven rightly.
#[derive(Clone)]
pub enum Fault<'a> {
    Missed(Miss),
    /// It said the same to both.
    NotRefused {
        bad: &'a str,
        good: &'a str,
    },
    /// It refused this good input.
    Refused(&'a str),
    /// It went back to its menu without asking for this.
    NotAsked(&'a str),
    Ended,
    /// It ended on this input, which it should have refused.
    EndedOn(&'a str),
    GoesOn,
    Mishap(Mishap),
}

/// Why the program could not be driven on.
#[derive(Clone, Copy)]
pub enum Obstacle<'a> {
    NoEntry(&'a str),
    Question,
    /// A question that follows this input, and may be the one that the input answered.
    AfterInput {
        text: &'a str,
        is_same: bool,
    },
}

/// A turn, and how far the walk had come by then.
#[derive(Clone)]
pub struct Sighting<'a> {
    pub turn: Rc<Turn>,
    pub deeds: usize,
    pub used: BTreeSet<Stretch<'a>>,
}

/// An input that must be refused, or the last of an action's good ones, with what came of it.
pub struct Exchange<'a> {
    pub action: Stretch<'a>,
    pub typed: &'a str,
    pub reply: Reply,
    pub sighting: Sighting<'a>,
}

/// A question at which another move could have been made.
pub struct Fork {
    pub spot: Spot,
    pub form: Form,
    pub moves: Vec<Move>,
}

pub struct Walk<'a> {
    pub end: Rc<Turn>,
    pub deeds: Vec<Deed<'a>>,
    /// The first.
    pub fault: Option<(Fault<'a>, Sighting<'a>)>,
    pub obstacle: Option<(Obstacle<'a>, Sighting<'a>)>,
    pub forks: Vec<Fork>,
    pub used: BTreeSet<Stretch<'a>>,
    /// What had been used when a wanted value was last shown, with no fault before it.
    pub vouched: BTreeSet<Stretch<'a>>,
    /// Where an answer was given that could be wrong without our knowing.
    pub guessed: BTreeSet<Stretch<'a>>,
    /// The ids of the questions with which the program asks again after a bad input.
    pub complaints: BTreeSet<String>,
    pub bad_inputs: Vec<Exchange<'a>>,
    pub good_inputs: Vec<Exchange<'a>>,
    /// So many of the good ones came before the last wanted value, with no fault before it.
    pub proven_inputs: usize,
    /// The last input was bad on purpose.
    pub is_on_bad_input: bool,
    /// The steps that were taken, with the ending as one more.
    pub driven: usize,
    shown: usize,
    guesses: usize,
    answers: usize,
}

/// Greater is better: values shown, steps taken, and then the fewest guesses and answers.
pub type Progress = (usize, usize, Reverse<usize>, Reverse<usize>);

impl<'a> Walk<'a> {
    pub fn new(start: Rc<Turn>) -> Self {
        Self {
            end: start,
            deeds: Vec::new(),
            fault: None,
            obstacle: None,
            forks: Vec::new(),
            used: BTreeSet::from([None]),
            vouched: BTreeSet::new(),
            guessed: BTreeSet::new(),
            complaints: BTreeSet::new(),
            bad_inputs: Vec::new(),
            good_inputs: Vec::new(),
            proven_inputs: 0,
            is_on_bad_input: false,
            driven: 0,
            shown: 0,
            guesses: 0,
            answers: 0,
        }
    }

    pub fn has_passed(&self) -> bool {
        self.fault.is_none() && self.obstacle.is_none() && !self.end.mark.void
    }

    pub fn progress<'w>(walks: impl IntoIterator<Item = &'w Self>) -> Progress
    where
        'a: 'w,
    {
        walks.into_iter().fold(Progress::default(), |(shown, driven, guesses, answers), walk| {
            let (guesses, answers) = (guesses.0 + walk.guesses, answers.0 + walk.answers);
            (shown + walk.shown, driven + walk.driven, Reverse(guesses), Reverse(answers))
        })
    }

    pub fn sighting(&self, turn: Rc<Turn>) -> Sighting<'a> {
        Sighting { turn, deeds: self.deeds.len(), used: self.used.clone() }
    }

    pub fn blame(&mut self, fault: Fault<'a>, sighting: Sighting<'a>) {
        self.fault.get_or_insert((fault, sighting));
    }

    pub fn saw_value(&mut self) {
        self.shown += 1;
        if self.fault.is_none() {
            self.vouched.clone_from(&self.used);
            self.proven_inputs = self.good_inputs.len();
        }
    }

    pub fn count_answer(&mut self, guessed_in: Option<Stretch<'a>>) {
        self.answers += 1;
        self.guesses += usize::from(guessed_in.is_some());
        self.guessed.extend(guessed_in);
    }

    pub fn meet(&mut self, spot: Spot, form: Form, moves: Vec<Move>) {
        if self.forks.iter().all(|fork| fork.spot != spot) {
            self.forks.push(Fork { spot, form, moves });
        }
    }
}
