//! What a program said to an input. One that says the same to a bad input as to a good one has taken it.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::judge::transcript::free::explorer::Turn;
use crate::play::question::Form;

/// The turns after the input, each with the shapes of its lines, without menu and question.
pub struct Reply(pub Vec<(Rc<Turn>, Vec<String>)>);

impl Reply {
    pub fn is_like(&self, other: &Self) -> bool {
        let said = self.up_to_end_of(other);
        !said.is_empty() && said == other.up_to_end_of(self)
    }

    /// Where we went on at the question at which the other stopped, the difference would be of our making.
    fn up_to_end_of(&self, other: &Self) -> BTreeSet<&String> {
        let is_open = |turn: &Turn| !matches!(turn.question.form, Form::Pause | Form::Closed);
        let end = other.0.last().map(|(turn, _)| &turn.id);
        let shared = self.0.iter().position(|(turn, _)| is_open(turn) && Some(&turn.id) == end);
        let turns = self.0.iter().take(shared.map_or(usize::MAX, |at| at + 1));
        turns.flat_map(|(_, shapes)| shapes).collect()
    }
}
