//! Finds a program's own menu, past whatever it asks first.

use std::collections::HashSet;
use std::rc::Rc;

use super::explorer::{Explorer, Turn};
use super::keys::{keys_that_act, said_to};
use super::layout::{Layout, Likeness};
use super::way::{Advice, Goal, Move, Picks, distinct};
use crate::model::{Launch, Result};
use crate::play::choices::{self, Choice};
use crate::play::question::Form;

/// So many screens are looked at for the menu.
const MOST_SCREENS: usize = 12;
const MOST_ENTRIES: usize = 24;
const MOST_PAUSES: usize = 3;

/// What an entry does when it is the first to be chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Ends,
    /// It asks a question of its own, such as "Really quit?", and one answer ends the program.
    MayEnd,
    /// It prints something, and the menu is back.
    Returns,
    Asks,
    Unclear,
}

#[derive(Debug, Clone)]
pub struct Entry {
    /// Several, for an entry of a menu within the menu.
    pub keys: Vec<String>,
    pub label: String,
    pub effect: Effect,
}

pub struct Menu {
    pub layout: Layout,
    pub entries: Vec<Entry>,
    /// Its entries are printed again after an action.
    pub is_reprinted: bool,
    /// The answers that lead to it.
    pub opening: Picks,
    /// What the program asks after any action, before it shows the menu again or ends.
    pub closing_questions: Vec<Rc<Turn>>,
}

impl Menu {
    /// The first screen with an entry for each of `needed` actions, or else the one with most.
    pub fn find(
        explorer: &mut Explorer,
        launch: &Launch,
        advice: &Advice,
        needed: usize,
    ) -> Result<Option<Self>> {
        let start = explorer.start(launch)?;
        let mut finder = Finder::new(explorer, advice, needed);
        finder.descend(start, Picks::new())?;
        for (turn, opening) in std::mem::take(&mut finder.met) {
            if !finder.is_done() && turn.question.form != Form::Pause {
                let choices = keys_that_act(finder.explorer, advice, &turn, needed)?;
                finder.consider(&turn, &opening, choices)?;
            }
        }
        Ok(finder.best)
    }

    /// Whether the program reads single keys before it offers a menu that takes lines.
    pub fn follows_keys(
        explorer: &mut Explorer,
        launch: &Launch,
        advice: &Advice,
        needed: usize,
    ) -> Result<bool> {
        let start = explorer.start(launch)?;
        let mut finder = Finder { stops_at_keys: true, ..Finder::new(explorer, advice, needed) };
        finder.descend(start, Picks::new())?;
        Ok(finder.has_met_keys())
    }

    /// The keys of an entry, which may have moved since the menu was first shown.
    pub fn keys(&self, entry: usize, at: &Turn) -> Vec<String> {
        let Entry { keys, label, .. } = &self.entries[entry];
        let has_changed = !at.lines.ends_with(self.layout.foot()) && keys.len() == 1;
        let shown = has_changed.then(|| choices::menu(at.view.asking())).flatten();
        let moved = shown.and_then(|menu| menu.choices.into_iter().find(|c| c.label == *label));
        moved.map_or_else(|| keys.clone(), |choice| vec![choice.key])
    }
}

struct Finder<'a, 'b> {
    explorer: &'a mut Explorer<'b>,
    advice: &'a Advice<'a>,
    needed: usize,
    /// The screens seen so far, each with the answers that lead to it.
    met: Vec<(Rc<Turn>, Picks)>,
    best: Option<Menu>,
    stops_at_keys: bool,
}

impl<'a, 'b> Finder<'a, 'b> {
    fn new(explorer: &'a mut Explorer<'b>, advice: &'a Advice<'a>, needed: usize) -> Self {
        Self { explorer, advice, needed, met: Vec::new(), best: None, stops_at_keys: false }
    }

    fn has_met_keys(&self) -> bool {
        self.met.iter().any(|(turn, _)| turn.reads_keys)
    }

    fn is_done(&self) -> bool {
        self.explorer.is_spent()
            || (self.stops_at_keys && self.has_met_keys())
            || self.best.as_ref().is_some_and(|menu| menu.entries.len() >= self.needed)
    }

    /// An answer that brings a known question back was refused.
    fn descend(&mut self, turn: Rc<Turn>, opening: Picks) -> Result<()> {
        let times = self.met.iter().filter(|(known, _)| known.id == turn.id).count();
        let pauses = matches!(turn.question.form, Form::Pause | Form::Unasked);
        let is_known = times >= if pauses { MOST_PAUSES } else { 1 };
        if !turn.is_waiting || is_known || self.met.len() >= MOST_SCREENS {
            return Ok(());
        }
        self.met.push((turn.clone(), opening.clone()));
        if let Some(menu) = choices::menu(turn.view.asking()).filter(|_| !self.is_done()) {
            self.consider(&turn, &opening, menu.choices)?;
        }
        for answer in self.advice.tries(&turn) {
            if self.is_done() || self.met.len() >= MOST_SCREENS {
                break;
            }
            let next = self.explorer.after(&turn, &answer)?;
            let mut opening = opening.clone();
            opening.insert((Goal::Menu, turn.id.clone()), Move::Say(answer));
            self.descend(next, opening)?;
        }
        Ok(())
    }

    /// Tries each choice. Where all lead to the same, they are only a numbered list.
    fn consider(&mut self, turn: &Rc<Turn>, opening: &Picks, choices: Vec<Choice>) -> Result<()> {
        let mut menu = Menu {
            layout: Layout::of(turn.view.asking(), &turn.lines),
            entries: Vec::new(),
            is_reprinted: false,
            opening: opening.clone(),
            closing_questions: Vec::new(),
        };
        let has_too_few = choices.len() < self.needed;
        let (mut replies, mut asked) = (HashSet::new(), Vec::new());
        for Choice { key, label } in choices.into_iter().take(MOST_ENTRIES) {
            let next = self.explorer.after(turn, &key)?;
            replies.insert(said_to(&next, &key));
            let is_inner = has_too_few && menu.layout.likeness(&next.lines) != Likeness::Same;
            let inner = is_inner.then(|| choices::menu(next.view.asking())).flatten();
            // Two choices are a question, such as "Really quit?".
            let Some(inner) = inner.filter(|inner| next.is_waiting && inner.choices.len() > 2)
            else {
                let (effect, last) = self.effect(&mut menu, next)?;
                let is_closed = effect == Effect::Unclear && last.question.form == Form::Closed;
                if is_closed || effect == Effect::Asks {
                    asked.push((menu.entries.len(), last));
                }
                menu.entries.push(Entry { keys: vec![key], label, effect });
                continue;
            };
            menu.entries.extend(inner.choices.into_iter().take(MOST_ENTRIES).map(|choice| Entry {
                keys: vec![key.clone(), choice.key],
                label: choice.label,
                effect: Effect::Unclear,
            }));
        }
        self.sort_out(&mut menu, &asked)?;
        // A screen that only leads to the whole menu is a question on the way there.
        let mut inner_menus = menu.entries.chunk_by(|a, b| a.keys[0] == b.keys[0]);
        let leads_on = inner_menus.any(|inner| inner.len() >= self.needed.max(2));
        let most = self.best.as_ref().map_or(0, |best| best.entries.len());
        if replies.len() > 1 && !leads_on && menu.entries.len() > most {
            self.best = Some(menu);
        }
        Ok(())
    }

    /// Tells the questions that lead out of the program from those that ask for an action's input.
    fn sort_out(&mut self, menu: &mut Menu, asked: &[(usize, Rc<Turn>)]) -> Result<()> {
        for (entry, question) in asked {
            let alike: Vec<_> = asked.iter().filter(|(_, other)| other.asks_as(question)).collect();
            let is_closed = question.question.form == Form::Closed;
            // One that follows several entries, such as "Anything else?", follows them all.
            if let [(_, first), _, ..] = alike[..] {
                if is_closed || self.can_end_at(first)? {
                    menu.entries[*entry].effect = Effect::Returns;
                    menu.closing_questions.push(question.clone());
                }
            } else if is_closed && self.can_end_at(question)? {
                menu.entries[*entry].effect = Effect::MayEnd;
            }
        }
        Ok(())
    }

    fn can_end_at(&mut self, asked: &Rc<Turn>) -> Result<bool> {
        let mut answers = distinct(asked.question.tries());
        // A letter could send a careless read of a number into an endless loop.
        answers.retain(|it| asked.question.offers.contains(it) || it.parse::<u8>().is_ok());
        for answer in answers.iter().take(2) {
            let next = self.explorer.after(asked, answer)?;
            if !next.is_waiting && next.mishap.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What an entry does, and the turn that shows it.
    fn effect(&mut self, menu: &mut Menu, mut turn: Rc<Turn>) -> Result<(Effect, Rc<Turn>)> {
        for _ in 0..MOST_PAUSES {
            let likeness = menu.layout.likeness(&turn.lines);
            match (likeness, turn.question.form) {
                _ if turn.mishap.is_some() => break,
                _ if !turn.is_waiting => return Ok((Effect::Ends, turn)),
                (Likeness::Same, _) => {
                    menu.layout.learn(&turn.lines);
                    menu.is_reprinted = true;
                    return Ok((Effect::Returns, turn));
                }
                (Likeness::Prompt, _) if turn.is_worded() => return Ok((Effect::Returns, turn)),
                (_, Form::Pause) => turn = self.explorer.after(&turn, "")?,
                (Likeness::Prompt, _) | (_, Form::Closed | Form::Unasked) => break,
                _ => return Ok((Effect::Asks, turn)),
            }
        }
        Ok((Effect::Unclear, turn))
    }
}
