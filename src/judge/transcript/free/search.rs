//! Finds the way under which a program does best over all the transcripts. It starts from the
//! likeliest, and changes one thing at a time for as long as that helps.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::explorer::Explorer;
use super::menu::{Effect, Menu};
use super::record::{Fault, Fork, Progress, Stretch, Walk};
use super::walk::Walker;
use super::way::{Advice, Goal, Move, Way, distinct};
use crate::model::Result;
use crate::play::question::Form;
use crate::spec::transcript::free::Step;
use crate::spec::transcript::{Ends, Transcript};

const MOST_WALKS: usize = 5000;
/// So many arrangements of one transcript's actions are tried, the likeliest first.
const MOST_ARRANGEMENTS: usize = 400;
/// The cost of giving an action an entry, by how well what the entry does suits it.
const LIKELY: usize = 1;
const PLAUSIBLE: usize = 2;
const IMPOSSIBLE: usize = 100;

/// What the transcripts show of an action.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nature {
    Leaves,
    Shows,
    TakesInput,
}

impl Nature {
    /// Borrowing from an empty library may return at once, and a list may ask how to sort it.
    fn cost(self, effect: Effect) -> usize {
        match (self, effect) {
            (Self::Leaves, Effect::Ends | Effect::MayEnd)
            | (Self::Shows, Effect::Returns)
            | (Self::TakesInput, Effect::Asks) => 0,
            (_, Effect::Unclear) => LIKELY,
            (Self::TakesInput, Effect::Returns) | (Self::Shows, Effect::MayEnd) => PLAUSIBLE,
            (_, Effect::Ends) => IMPOSSIBLE,
            _ => PLAUSIBLE + 1,
        }
    }
}

/// The actions of a transcript, in order, repeats included.
pub fn chosen(transcript: &Transcript) -> Vec<&str> {
    let steps = transcript.steps.iter().flatten();
    steps
        .filter_map(|step| if let Step::Choose(name) = step { Some(&**name) } else { None })
        .collect()
}

fn natures<'a>(transcripts: &[&'a Transcript]) -> BTreeMap<&'a str, Nature> {
    let mut natures = BTreeMap::new();
    for transcript in transcripts {
        let steps = transcript.steps.as_deref().unwrap_or_default();
        for (index, step) in steps.iter().enumerate() {
            let Step::Choose(action) = step else { continue };
            let nature = match steps[index..].iter().skip(1).find(|s| !matches!(s, Step::Check(_)))
            {
                Some(Step::Type(_) | Step::Refuse(_)) => Nature::TakesInput,
                None if transcript.ends == Ends::Exit => Nature::Leaves,
                _ => Nature::Shows,
            };
            let known = natures.entry(action.as_str()).or_insert(nature);
            *known = nature.max(*known);
        }
    }
    natures
}

/// What a search changes, in the order in which it tries.
#[derive(Clone, Copy)]
enum Change {
    /// The entries that were only guessed.
    Guesses,
    Moves,
    Entries,
}

/// How well an entry suits an action, before anything is played.
#[derive(Clone, Copy)]
struct Prior {
    hinted: usize,
    cost: usize,
    is_misfit: bool,
}

/// A way, with its walk through each transcript.
pub struct Outcome<'a> {
    pub way: Way<'a>,
    pub walks: Vec<Walk<'a>>,
    /// The actions whose entries have the words that the spec expects.
    pub hinted: BTreeSet<&'a str>,
    /// Those that take no input, though their entries ask for some.
    pub misfits: BTreeSet<&'a str>,
}

impl<'a> Outcome<'a> {
    /// What has been seen to lead to a wanted value.
    pub fn vouched(&self) -> BTreeSet<Stretch<'a>> {
        self.walks.iter().flat_map(|walk| &walk.vouched).copied().collect()
    }

    /// The transcript's actions for whose entries neither a hint nor a wanted value speaks.
    fn guessed_in(&self, transcript: &'a Transcript) -> Vec<&'a str> {
        let (mut actions, vouched) = (distinct(chosen(transcript)), self.vouched());
        actions.retain(|name| !vouched.contains(&Some(*name)) && !self.hinted.contains(name));
        actions
    }

    /// The hints count only where they cost no transcript.
    fn merit(&self) -> (usize, usize, Progress) {
        let passed = self.walks.iter().filter(|walk| walk.has_passed()).count();
        (passed, self.hinted.len(), Walk::progress(&self.walks))
    }
}

pub struct Search<'a, 'b, 'c> {
    explorer: &'b mut Explorer<'c>,
    advice: &'b Advice<'b>,
    menu: Option<&'b Menu>,
    transcripts: &'b [&'a Transcript],
    /// By action, then by entry.
    priors: BTreeMap<&'a str, Vec<Prior>>,
    walks: usize,
}

impl<'a, 'b, 'c> Search<'a, 'b, 'c> {
    pub fn new(
        explorer: &'b mut Explorer<'c>,
        advice: &'b Advice<'b>,
        menu: Option<&'b Menu>,
        transcripts: &'b [&'a Transcript],
    ) -> Self {
        let entries = menu.map_or(&[][..], |menu| &menu.entries);
        let labels: Vec<&str> = entries.iter().map(|entry| entry.label.as_str()).collect();
        let priors = |(action, nature): (&'a str, Nature)| {
            let fits = advice.fits(action, &labels).into_iter().zip(entries);
            let prior = fits.map(|(hinted, entry)| Prior {
                hinted,
                cost: nature.cost(entry.effect),
                is_misfit: (nature, entry.effect) == (Nature::Shows, Effect::Asks),
            });
            (action, prior.collect())
        };
        let priors = natures(transcripts).into_iter().map(priors).collect();
        Self { explorer, advice, menu, transcripts, priors, walks: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.explorer.is_spent() || self.walks >= MOST_WALKS
    }

    pub fn best(&mut self) -> Result<Outcome<'a>> {
        let mut best = self.evaluate(self.likeliest())?;
        while let Some(better) = self.improve(&best)? {
            best = better;
        }
        Ok(best)
    }

    fn likeliest(&self) -> Way<'a> {
        let mut pairs: Vec<(&str, usize, Prior)> = Vec::new();
        for action in distinct(self.transcripts.iter().flat_map(|t| chosen(t)).collect()) {
            pairs.extend(self.priors[action].iter().enumerate().map(|(at, p)| (action, at, *p)));
        }
        pairs.sort_by_key(|(.., prior)| (Reverse(prior.hinted), prior.cost));
        let picks = self.menu.map(|menu| menu.opening.clone()).unwrap_or_default();
        let mut way = Way { picks, ..Way::default() };
        for (action, entry, prior) in pairs {
            let is_free = way.entries.values().all(|taken| *taken != entry);
            if is_free && (prior.cost < IMPOSSIBLE || prior.hinted > 0) {
                way.entries.entry(action).or_insert(entry);
            }
        }
        way
    }

    fn walk(&mut self, way: &Way, transcript: &'a Transcript) -> Result<Walk<'a>> {
        self.walks += 1;
        Walker::walk(self.explorer, self.advice, self.menu, way, transcript)
    }

    fn evaluate(&mut self, way: Way<'a>) -> Result<Outcome<'a>> {
        let walks = self.transcripts.iter().map(|t| self.walk(&way, t)).collect::<Result<_>>()?;
        let actions_where = |holds: fn(Prior) -> bool| {
            let entries = way.entries.iter().filter(|(name, at)| holds(self.priors[*name][**at]));
            entries.map(|(action, _)| *action).collect()
        };
        let (hinted, misfits) =
            (actions_where(|it| it.hinted > 0), actions_where(|it| it.is_misfit));
        Ok(Outcome { hinted, misfits, way, walks })
    }

    /// A change is tried on the transcript that calls for it, and on all only if it helps there.
    fn improve(&mut self, best: &Outcome<'a>) -> Result<Option<Outcome<'a>>> {
        let mut lost: Vec<_> = best.walks.iter().zip(self.transcripts).collect();
        lost.retain(|(walk, _)| !walk.has_passed());
        lost.sort_by_key(|(_, transcript)| distinct(chosen(transcript)).len());
        let mut keys =
            self.menu.iter().flat_map(|menu| &menu.entries).flat_map(|entry| &entry.keys);
        let has_commands = keys.any(|key| key.chars().filter(|c| c.is_alphabetic()).count() > 1);
        for change in [Change::Guesses, Change::Moves, Change::Entries] {
            for (old, transcript) in &lost {
                let ways = match change {
                    Change::Guesses => {
                        self.arrangements(&best.way, &best.guessed_in(transcript), LIKELY)
                    }
                    Change::Moves => other_moves(&best.way, old, has_commands),
                    Change::Entries => self.other_entries(best, transcript),
                };
                for way in ways.into_iter().filter(|way| *way != best.way) {
                    if self.is_spent() {
                        return Ok(None);
                    }
                    let new = self.walk(&way, transcript)?;
                    if new.has_passed() || Walk::progress([&new]) > Walk::progress([*old]) {
                        let outcome = self.evaluate(way)?;
                        if outcome.merit() > best.merit() {
                            return Ok(Some(outcome));
                        }
                    }
                }
            }
        }
        Ok(None)
    }

    /// Every arrangement of the transcript's actions that nothing speaks for, then each single exchange,
    /// and last the arrangements that go against the hints.
    fn other_entries(&self, best: &Outcome<'a>, transcript: &'a Transcript) -> Vec<Way<'a>> {
        let (actions, vouched) = (distinct(chosen(transcript)), best.vouched());
        let mut open: Vec<&str> = actions.clone();
        open.retain(|action| !vouched.contains(&Some(*action)));
        let unhinted = best.guessed_in(transcript);
        let mut ways = self.arrangements(&best.way, &unhinted, IMPOSSIBLE - 1);
        for action in actions {
            ways.extend(self.arrangements(&best.way, &[action], PLAUSIBLE));
        }
        if open != unhinted {
            ways.extend(self.arrangements(&best.way, &open, PLAUSIBLE));
        }
        ways
    }

    fn arrangements(&self, from: &Way<'a>, actions: &[&'a str], most_cost: usize) -> Vec<Way<'a>> {
        let mut partial: Vec<(usize, Vec<usize>)> = vec![(0, Vec::new())];
        for action in actions {
            let extend = |(cost, taken): &(usize, Vec<usize>)| {
                let entries = self.priors[action].iter().enumerate();
                let open =
                    entries.filter(|(at, prior)| prior.cost <= most_cost && !taken.contains(at));
                open.map(|(at, prior)| (cost + prior.cost, [&taken[..], &[at]].concat()))
                    .collect::<Vec<_>>()
            };
            partial = partial.iter().flat_map(extend).collect();
            partial.sort_by_key(|(cost, _)| *cost);
            partial.truncate(MOST_ARRANGEMENTS);
        }
        let way = |(_, entries): (usize, Vec<usize>)| {
            let mut way = from.clone();
            actions.iter().zip(entries).for_each(|(action, entry)| way.assign(action, entry));
            way
        };
        partial.into_iter().map(way).collect()
    }
}

/// The ways that differ from this one at a question of the walk's, the last question first.
fn other_moves<'a>(from: &Way<'a>, walk: &Walk, has_commands: bool) -> Vec<Way<'a>> {
    let with = |picks: &[(Goal, &String, &Move)]| {
        let mut way = from.clone();
        let picks = picks.iter().map(|(goal, id, pick)| ((*goal, (*id).clone()), (*pick).clone()));
        way.picks.extend(picks);
        way
    };
    let is_plain = |fork: &Fork| {
        let is_expected = matches!(fork.moves.first(), Some(Move::TakeFor(_)));
        is_expected != matches!(fork.form, Form::Pause | Form::Closed)
            && (is_expected || fork.spot.0 != Goal::Input)
    };
    // Where every input met a question and none was left over, those were the right questions.
    let was_in_step = walk.obstacle.is_none()
        && walk.guessed.is_empty()
        && matches!(walk.fault, Some((Fault::Missed(_) | Fault::NotRefused { .. }, _)))
        && walk.forks.iter().all(is_plain);
    let mut ways = Vec::new();
    if has_commands && !from.is_one_line {
        ways.push(Way { is_one_line: true, ..from.clone() });
    }
    for fork in walk.forks.iter().rev() {
        let (goal, id) = &fork.spot;
        let was_passed = fork.form == Form::Pause && *goal == Goal::Menu && walk.obstacle.is_none();
        if !was_passed && (!was_in_step || fork.form == Form::Closed || *goal == Goal::Retry) {
            ways.extend(fork.moves.iter().map(|other| with(&[(*goal, id, other)])));
        }
    }
    // Two questions of the program's own, such as a name and an age, may come before the first input.
    let open = walk
        .forks
        .iter()
        .filter(|fork| !was_in_step && matches!(fork.form, Form::Name | Form::Open));
    let passed_over: Vec<_> = open
        .filter_map(|fork| {
            let answer = fork.moves.iter().find(|known| matches!(known, Move::Say(_)))?;
            Some((Goal::Input, &fork.spot.1, answer))
        })
        .collect();
    for length in [2, 3] {
        ways.extend(passed_over.windows(length).map(with));
    }
    ways
}
