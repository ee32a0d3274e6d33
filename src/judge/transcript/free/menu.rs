//! Finds a program's own menu, past whatever it asks first.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::explorer::{Explorer, Turn};
use super::layout::{Layout, Likeness};
use super::shape::{plain, without};
use super::way::{Advice, Goal, Move, Picks};
use crate::model::{Launch, Result};
use crate::play::choices::{self, Choice};
use crate::play::question::Form;

/// So many screens are looked at for the menu, and so many words of one are tried as keys.
const MOST_SCREENS: usize = 12;
const MOST_WORDS: usize = 40;
const MOST_ENTRIES: usize = 24;
const MOST_PAUSES: usize = 3;
/// Keys that no menu has.
const JUNK_NUMBER: &str = "77";
const JUNK_WORD: &str = "zzz";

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
                let choices = finder.keys_that_act(&turn)?;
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
        };
        let has_too_few = choices.len() < self.needed;
        let (mut replies, mut closing) = (HashSet::new(), Vec::new());
        for Choice { key, label } in choices.into_iter().take(MOST_ENTRIES) {
            let next = self.explorer.after(turn, &key)?;
            replies.insert(reply(&next, &key));
            let is_inner = has_too_few && menu.layout.likeness(&next.lines) != Likeness::Same;
            let inner = is_inner.then(|| choices::menu(next.view.asking())).flatten();
            // Two choices are a question, such as "Really quit?".
            let Some(inner) = inner.filter(|inner| next.is_waiting && inner.choices.len() > 2)
            else {
                let (effect, last) = self.effect(&mut menu, next)?;
                if effect == Effect::Unclear && last.question.form == Form::Closed {
                    closing.push((menu.entries.len(), last));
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
        for (entry, asked) in &closing {
            // A question that follows several entries, such as "Anything else?", follows them all.
            if closing.iter().filter(|(_, other)| other.asks_as(asked)).count() > 1 {
                menu.entries[*entry].effect = Effect::Returns;
            } else if self.can_end_at(asked)? {
                menu.entries[*entry].effect = Effect::MayEnd;
            }
        }
        // A screen that only leads to the whole menu is a question on the way there.
        let mut inner_menus = menu.entries.chunk_by(|a, b| a.keys[0] == b.keys[0]);
        let leads_on = inner_menus.any(|inner| inner.len() >= self.needed.max(2));
        let most = self.best.as_ref().map_or(0, |best| best.entries.len());
        if replies.len() > 1 && !leads_on && menu.entries.len() > most {
            self.best = Some(menu);
        }
        Ok(())
    }

    fn can_end_at(&mut self, asked: &Rc<Turn>) -> Result<bool> {
        for answer in asked.question.offers.iter().take(2) {
            if !self.explorer.after(asked, answer)?.is_waiting {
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

    /// For a menu that we cannot read: the words on the screen, and the spec's hints, to which the
    /// program replies otherwise than to nonsense.
    fn keys_that_act(&mut self, turn: &Rc<Turn>) -> Result<Vec<Choice>> {
        let words = |text: &str| -> Vec<String> {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            sign_key(text).into_iter().chain(words).map(str::to_owned).collect()
        };
        let lines: Vec<Vec<String>> = turn.lines.iter().rev().map(|l| words(&l.text)).collect();
        let shown = lines.iter().flatten().flat_map(|word| [word.clone(), word.to_lowercase()]);
        let (numbers, mut texts): (Vec<_>, Vec<_>) =
            shown.chain(self.advice.hinted_words()).partition(|word| word.parse::<u8>().is_ok());
        texts.sort_by_key(|word| word.len() > 1 && !self.advice.is_hinted(word));
        let (mut keys, mut tried) = (Vec::<String>::new(), BTreeSet::new());
        for (junk, candidates) in [(JUNK_NUMBER, numbers), (JUNK_WORD, texts)] {
            if keys.len() >= self.needed || candidates.is_empty() {
                continue;
            }
            let refusal = self.explorer.after(turn, junk)?;
            let mut unanswered = Vec::new();
            for key in candidates {
                let is_spent = self.explorer.is_spent() || tried.len() >= MOST_WORDS;
                if is_spent || refusal.mishap.is_some() {
                    break;
                }
                let is_known = keys.iter().any(|known| known.eq_ignore_ascii_case(&key));
                if !is_known && tried.insert(key.clone()) {
                    let next = self.explorer.after(turn, &key)?;
                    let is_refused = reply(&next, &key) == reply(&refusal, junk)
                        || reply(&next, "") == reply(&refusal, "");
                    if is_refused { unanswered.push(key) } else { keys.push(key) }
                }
            }
            // An empty list prints nothing, and so looks like nonsense that is met with silence.
            let is_silent = refusal
                .lines
                .iter()
                .all(|said| turn.lines.iter().any(|known| known.shape == said.shape));
            unanswered.retain(|word| is_silent && stands_among(word, &keys, &lines));
            keys.extend(unanswered);
        }
        let label = |key: &String| {
            let line = lines.iter().find(|line| line.contains(key))?;
            let after = line.iter().skip_while(|word| *word != key).skip(1);
            let own: Vec<_> = after.take_while(|word| !keys.contains(word)).cloned().collect();
            let is_shared = line.iter().filter(|word| keys.contains(word)).count() > 1;
            Some(if is_shared {
                [vec![key.clone()], own].concat().join(" ")
            } else {
                line.join(" ")
            })
        };
        let choice = |key: &String| Choice {
            key: key.clone(),
            label: label(key).unwrap_or_else(|| key.clone()),
        };
        Ok(keys.iter().map(choice).collect())
    }
}

/// Whether a word stands where the keys do: as a number like them, beside one in a list, or at the
/// start of a line where they start theirs.
fn stands_among(word: &String, keys: &[String], lines: &[Vec<String>]) -> bool {
    let is_number = |word: &String| word.parse::<u8>().is_ok();
    if is_number(word) {
        return keys.iter().any(is_number);
    }
    let is_key = |word: &String| keys.contains(word) && !is_number(word);
    let is_pair = |a: &String, b: &String| (a == word && is_key(b)) || (b == word && is_key(a));
    let starts: Vec<String> = lines.iter().filter_map(|line| line.first().cloned()).collect();
    let lists = lines.iter().filter(|line| line.iter().filter(|word| is_key(word)).count() > 1);
    lists.chain([&starts]).any(|list| list.windows(2).any(|pair| is_pair(&pair[0], &pair[1])))
}

/// The sign with which a line opens, as in `+  Deposit` or `[?] Help`.
fn sign_key(line: &str) -> Option<&str> {
    let (first, rest) = line.split_once(' ')?;
    let sign = first.trim_matches(['[', ']', '(', ')', '\'']);
    let is_sign = matches!(sign.as_bytes(), [only] if only.is_ascii_punctuation());
    (is_sign && rest.contains(char::is_alphabetic)).then_some(sign)
}

/// What a program said to a key, apart from saying the key back.
fn reply(turn: &Turn, key: &str) -> (bool, Vec<String>) {
    let key = plain(key);
    (turn.is_waiting, turn.lines.iter().map(|line| without(line.shape.clone(), &key)).collect())
}
