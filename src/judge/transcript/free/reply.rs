//! What a program said to an input. Only by comparing replies do we know what it took and what it refused.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::explorer::Turn;
use crate::play::question::Form;

#[derive(Clone)]
pub struct Reply {
    /// The turns after the input, each with the shapes of its lines, without menu and question.
    pub turns: Vec<(Rc<Turn>, Vec<String>)>,
    /// The first of them that follows our last guessed answer.
    pub after_guess: Option<usize>,
}

impl Reply {
    pub fn is_like(&self, other: &Self) -> bool {
        let said = self.shapes(0, other);
        !said.is_empty() && said == other.shapes(0, self)
    }

    /// Whether our guessed answer got the reply that the other needed none for, and so was itself taken for the input.
    pub fn guess_is_like(&self, other: &Self) -> bool {
        let first = self.after_guess.filter(|_| other.after_guess.is_none());
        let said = first.map(|first| self.shapes(first, other)).unwrap_or_default();
        !said.is_empty() && said == other.shapes(0, self)
    }

    /// From one turn up to the question at which the other stopped. If we answered that, any
    /// difference beyond it is of our own making.
    fn shapes(&self, first: usize, other: &Self) -> BTreeSet<&String> {
        let is_open = |turn: &Turn| !matches!(turn.question.form, Form::Pause | Form::Closed);
        let (turns, end) = (&self.turns[first..], other.turns.last().map(|(turn, _)| &turn.id));
        let shared = turns.iter().position(|(turn, _)| is_open(turn) && Some(&turn.id) == end);
        let turns = turns.iter().take(shared.map_or(usize::MAX, |at| at + 1));
        turns.flat_map(|(_, shapes)| shapes).collect()
    }
}
