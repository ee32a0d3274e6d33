//! Gets a walk past the program's own questions.

use std::rc::Rc;

use super::{Going, Walker};
use crate::judge::transcript::free::explorer::Turn;
use crate::judge::transcript::free::layout::Likeness;
use crate::judge::transcript::free::record::{Deed, Fault, Obstacle, Sighting};
use crate::judge::transcript::free::way::{Goal, Move, Place, distinct};
use crate::play::question::Form;
use crate::spec::transcript::Ends;

/// So many of them are answered between two of the transcript's inputs.
const MOST_ANSWERS: usize = 10;

impl Walker<'_, '_, '_> {
    pub(super) fn reach(&mut self, goal: Goal) -> Going<Place> {
        self.reach_with(goal, false)
    }

    /// Answers until the program stands where the transcript can go on.
    pub(super) fn reach_with(&mut self, goal: Goal, has_more_inputs: bool) -> Going<Place> {
        let first = self.walk.sighting(self.at());
        let mut met: Vec<Rc<Turn>> = Vec::new();
        while met.len() < MOST_ANSWERS {
            let at = self.at();
            if let Some(mishap) = &at.mishap {
                return self.fail(Fault::Mishap(mishap.clone()));
            }
            if !at.is_waiting {
                return Ok(Place::Ended);
            }
            let likeness = self.menu.map_or(Likeness::None, |menu| menu.layout.likeness(&at.lines));
            if likeness == Likeness::Same {
                return Ok(Place::Menu);
            }
            // A bad input is confirmed as a good one is, or it would be we who refused it.
            let is_shared = goal == Goal::Retry && at.question.form == Form::Closed;
            let spot = (if is_shared { Goal::Menu } else { goal }, at.id.clone());
            let picked = self.way.picks.get(&spot).cloned();
            let mut moves = self.moves(goal, likeness, has_more_inputs);
            if picked.is_none() && goal == Goal::Menu && at.question.form == Form::Closed {
                self.put_off_detour(&mut moves)?;
            }
            let moves = distinct(picked.into_iter().chain(moves).collect());
            // A question that comes again has refused its answer. A pause has only come again.
            let is_refusal =
                at.question.form != Form::Pause && matches!(moves.first(), Some(Move::Say(_)));
            let times = met.iter().filter(|known| is_refusal && known.id == at.id).count();
            let chosen = moves.get(times).cloned();
            self.walk.meet(spot, at.question.form, moves);
            met.push(at.clone());
            match chosen {
                Some(Move::TakeFor(place)) if times == 0 || place != Place::Menu => {
                    return Ok(place);
                }
                Some(Move::Say(answer)) => self.answer(&at, answer)?,
                _ => break,
            }
        }
        let is_hard = |turn: &&Rc<Turn>| turn.question.form != Form::Pause;
        let turn = met.iter().find(is_hard).cloned().unwrap_or(first.turn.clone());
        let obstacle = match self.visit.given.last() {
            Some((asked, text)) => Obstacle::AfterInput { text, is_same: turn.asks_as(asked) },
            None => Obstacle::Question,
        };
        self.give_up(obstacle, Sighting { turn, ..first })
    }

    /// At "Leave?" or "Another one?" the first answer leads away from the menu.
    fn put_off_detour(&mut self, moves: &mut [Move]) -> Going {
        if let [Move::Say(first), Move::Say(_), ..] = &*moves {
            let asked = self.visit.given.last().map(|(question, _)| question.id.clone());
            let spot = (self.walk.end.id.clone(), asked);
            let is_detour = match self.explorer.detours.get(&spot) {
                Some(known) => *known,
                None => {
                    let next = self.explorer.after(&self.walk.end, first)?;
                    (!next.is_waiting && next.mishap.is_none()) || self.is_repeat(&next)
                }
            };
            self.explorer.detours.insert(spot, is_detour);
            if is_detour {
                moves.swap(0, 1);
            }
        }
        Ok(())
    }

    /// Whether one of this action's inputs has been typed at this question already.
    fn is_repeat(&self, turn: &Turn) -> bool {
        let mut asked = self.visit.given.iter().chain(&self.visit.refused);
        asked.any(|(question, _)| turn.asks_as(question))
    }

    fn answer(&mut self, at: &Rc<Turn>, answer: String) -> Going {
        let is_sure = match at.question.form {
            Form::Pause | Form::Closed => true,
            Form::Name => self.visit.action.is_none() && self.menu.is_some(),
            Form::Open => false,
            Form::Unasked => answer.is_empty(),
        };
        let is_guess = !is_sure && !self.advice.given(at).contains(&answer);
        self.walk.count_answer(is_guess.then_some(self.visit.action));
        self.after_guess = is_guess.then_some(self.window.len()).or(self.after_guess);
        self.send(&answer, Some(Deed::Answered(answer.clone(), at.clone())))
    }

    /// What may be done at the present question, the likeliest first.
    fn moves(&self, goal: Goal, likeness: Likeness, has_more_inputs: bool) -> Vec<Move> {
        let at = self.at();
        let is_repeat = self.is_repeat(&at);
        let is_advised = !self.advice.given(&at).is_empty();
        let mut closing = self.menu.iter().flat_map(|menu| &menu.closing_questions);
        let is_own = matches!(at.question.form, Form::Pause | Form::Closed)
            || is_advised
            || closing.any(|question| at.asks_as(question));
        let is_reprinted = self.menu.is_some_and(|menu| menu.is_reprinted);
        let is_menu = match likeness {
            Likeness::Prompt if at.is_worded() => !is_reprinted || !is_own,
            Likeness::Prompt => !is_reprinted && !is_own && goal != Goal::Input,
            Likeness::Entries => !is_own && goal != Goal::Input,
            Likeness::Same | Likeness::None => false,
        };
        let may_be_menu = self.menu.is_some()
            && goal != Goal::Input
            && (likeness != Likeness::None || !(is_reprinted || is_own || is_repeat));
        let mut tries = self.advice.tries(&at);
        if is_repeat && !is_own {
            // It loops until it is told to stop, or else it has refused a good input.
            let stops = ["", "0"].map(String::from).to_vec();
            tries = [at.question.offers.clone(), stops, tries].concat();
        } else if goal == Goal::End && self.menu.is_none() && at.question.form == Form::Closed {
            // The question is most likely "Again?".
            tries.rotate_left(usize::from(!is_advised));
        }
        let (is_expected, mut places) = match goal {
            Goal::Input => (!is_own, vec![Place::Question]),
            Goal::Retry if is_repeat => (true, vec![Place::Question]),
            Goal::Retry if has_more_inputs => (!is_own, vec![Place::Question, Place::NextQuestion]),
            Goal::Retry => (!is_own, vec![Place::Question]),
            Goal::End if self.menu.is_none() => {
                let starts_over = is_repeat && at.is_worded();
                (
                    !is_own && (starts_over || self.transcript.ends != Ends::Exit),
                    vec![Place::Question],
                )
            }
            Goal::Menu | Goal::End => (false, Vec::new()),
        };
        places.extend(may_be_menu.then_some(Place::Menu));
        let menu = is_menu.then_some(Move::TakeFor(Place::Menu)).into_iter();
        let (says, places) =
            (tries.into_iter().map(Move::Say), places.into_iter().map(Move::TakeFor));
        match is_expected {
            true => menu.chain(places).chain(says).collect(),
            false => menu.chain(says).chain(places).collect(),
        }
    }
}
