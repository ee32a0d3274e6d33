//! Takes a program through one transcript, in one way.

mod questions;

use std::rc::Rc;

use super::explorer::{Explorer, Turn};
use super::menu::Menu;
use super::record::{Deed, Exchange, Fault, Obstacle, Sighting, Walk};
use super::reply::Reply;
use super::shape::Line;
use super::values::Output;
use super::way::{Advice, Goal, Place, Way};
use crate::model::{Error, Result};
use crate::play::question::Form;
use crate::spec::transcript::free::{Check, Step};
use crate::spec::transcript::{Ends, Transcript};

/// Why a walk stops before its end.
enum Halt {
    /// The reason is in the record.
    Recorded,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

type Going<T = ()> = std::result::Result<T, Halt>;

/// One action, from its choice to its last input.
#[derive(Default)]
struct Visit<'a> {
    action: Option<&'a str>,
    /// The good inputs so far, each with its question.
    given: Vec<(Rc<Turn>, &'a str)>,
    /// The input that was to be refused, with its question, until the program asks again.
    refused: Option<(Rc<Turn>, &'a str)>,
    /// The replies to such inputs.
    refusals: Vec<Exchange<'a>>,
}

pub struct Walker<'a, 'b, 'c> {
    explorer: &'b mut Explorer<'c>,
    advice: &'b Advice<'b>,
    /// Absent for a transcript that chooses nothing.
    menu: Option<&'b Menu>,
    way: &'b Way<'b>,
    transcript: &'a Transcript,
    visit: Visit<'a>,
    /// The turns since the transcript's last input, and the checks that wait for them all.
    window: Vec<Rc<Turn>>,
    checks: Vec<&'a Check>,
    /// The first of those turns that follows the last guessed answer.
    after_guess: Option<usize>,
    walk: Walk<'a>,
}

impl<'a, 'b, 'c> Walker<'a, 'b, 'c> {
    pub fn walk(
        explorer: &'b mut Explorer<'c>,
        advice: &'b Advice<'b>,
        menu: Option<&'b Menu>,
        way: &'b Way<'b>,
        transcript: &'a Transcript,
    ) -> Result<Walk<'a>> {
        let start = explorer.start(&transcript.launch)?;
        let (visit, checks, after_guess) = Default::default();
        let (window, walk) = (vec![start.clone()], Walk::new(start));
        let mut walker = Self {
            explorer,
            advice,
            menu,
            way,
            transcript,
            visit,
            window,
            checks,
            after_guess,
            walk,
        };
        match walker.follow(transcript.steps.as_deref().unwrap_or_default()) {
            Ok(()) | Err(Halt::Recorded) => Ok(walker.walk),
            Err(Halt::Error(error)) => Err(error),
        }
    }

    fn follow(&mut self, steps: &'a [Step]) -> Going {
        for (index, step) in steps.iter().enumerate() {
            let later = || {
                let rest = steps[index + 1..].iter();
                let own = rest.take_while(|step| !matches!(step, Step::Choose(_)));
                own.filter_map(
                    |step| if let Step::Type(text) = step { Some(&**text) } else { None },
                )
                .collect::<Vec<_>>()
            };
            let is_one_line = self.way.is_one_line && self.visit.action.is_some();
            match step {
                Step::Check(check) => self.checks.push(check),
                Step::Choose(action) => self.begin_visit(action, later().is_empty())?,
                Step::Type(text) if is_one_line => self.command(text, false, &later())?,
                Step::Refuse(text) if is_one_line => self.command(text, true, &later())?,
                Step::Type(text) => self.give(text, false, &later())?,
                Step::Refuse(text) => self.give(text, true, &later())?,
            }
            self.walk.driven += 1;
        }
        let must_end = self.transcript.ends == Ends::Exit;
        let place =
            self.reach(if must_end || self.menu.is_none() { Goal::End } else { Goal::Menu })?;
        self.end_visit()?;
        self.walk.driven += 1;
        match (place, self.transcript.ends) {
            (Place::Ended, Ends::Waiting) => self.fail(Fault::Ended),
            (Place::Ended, _) | (_, Ends::Waiting | Ends::Any) => Ok(()),
            (_, Ends::Exit) => self.fail(Fault::GoesOn),
        }
    }

    fn at(&self) -> Rc<Turn> {
        self.walk.end.clone()
    }

    fn fail<T>(&mut self, fault: Fault<'a>) -> Going<T> {
        self.walk.blame(fault, self.walk.sighting(self.at()));
        Err(Halt::Recorded)
    }

    fn give_up<T>(&mut self, obstacle: Obstacle<'a>, sighting: Sighting<'a>) -> Going<T> {
        self.walk.obstacle = Some((obstacle, sighting));
        Err(Halt::Recorded)
    }

    fn send(&mut self, text: &str, deed: Option<Deed<'a>>) -> Going {
        self.walk.end = self.explorer.after(&self.walk.end, text)?;
        self.walk.deeds.extend(deed);
        self.window.push(self.at());
        Ok(())
    }

    fn begin_visit(&mut self, action: &'a str, takes_no_input: bool) -> Going {
        let place = self.reach(Goal::Menu)?;
        self.end_visit()?;
        if place == Place::Ended {
            return self.fail(Fault::Ended);
        }
        self.visit.action = Some(action);
        self.walk.used.insert(Some(action));
        if takes_no_input || !self.way.is_one_line { self.choose(&[]) } else { Ok(()) }
    }

    /// Chooses the visit's action, with these inputs on the same line.
    fn choose(&mut self, inputs: &[&str]) -> Going {
        let action = self.visit.action.unwrap_or_default();
        let Some((menu, entry)) = self.menu.zip(self.way.entries.get(action)) else {
            return self.give_up(Obstacle::NoEntry(action), self.walk.sighting(self.at()));
        };
        let mut keys = menu.keys(*entry, &self.at());
        if let Some(last) = keys.last_mut() {
            *last = [&[last.as_str()], inputs].concat().join(" ");
        }
        let mut told = Vec::new();
        for key in &keys {
            told.push(self.at().view.told(key));
            self.send(key, None)?;
        }
        self.walk.deeds.push(Deed::Chose(action, told.join(", ")));
        Ok(())
    }

    /// An input of an action that takes them all on its command's line.
    fn command(&mut self, text: &'a str, is_bad: bool, later: &[&'a str]) -> Going {
        if self.visit.refused.is_some() {
            if self.reach(Goal::Menu)? == Place::Ended {
                return self.fail(Fault::Ended);
            }
            self.note_refusal();
        }
        let mut inputs: Vec<&str> = self.visit.given.iter().map(|(_, text)| *text).collect();
        inputs.push(text);
        if is_bad {
            inputs.extend(later.iter().skip(1));
            self.visit.refused = Some((self.at(), text));
        } else {
            self.visit.given.push((self.at(), text));
        }
        if is_bad || later.is_empty() { self.choose(&inputs) } else { Ok(()) }
    }

    /// `later` holds the good inputs of this visit that are still to come.
    fn give(&mut self, text: &'a str, is_bad: bool, later: &[&'a str]) -> Going {
        self.recover(if is_bad { later.get(1..).unwrap_or_default() } else { later })?;
        let place = self.reach(Goal::Input)?;
        self.close_window();
        match place {
            Place::Ended => return self.fail(Fault::Ended),
            // It refuses before it has even asked.
            Place::Menu if is_bad => {
                self.visit.refused = Some((self.at(), text));
                return Ok(());
            }
            Place::Menu => return self.fail(Fault::NotAsked(text)),
            _ if is_bad => self.visit.refused = Some((self.at(), text)),
            _ => self.visit.given.push((self.at(), text)),
        }
        self.walk.is_on_bad_input = is_bad;
        self.send(text, Some(if is_bad { Deed::TypedBad(text) } else { Deed::Typed(text) }))
    }

    /// After a refusal, brings the program back to the question at which the input was refused.
    fn recover(&mut self, following: &[&'a str]) -> Going {
        let Some((asked, bad)) = self.visit.refused.clone() else { return Ok(()) };
        let mut following = following.iter();
        let mut place = self.reach_with(Goal::Retry, following.len() > 0)?;
        while let (Place::NextQuestion, Some(text)) = (place, following.next()) {
            self.send(text, Some(Deed::Typed(text)))?;
            place = self.reach_with(Goal::Retry, following.len() > 0)?;
        }
        self.note_refusal();
        let at = self.at();
        let earlier = self.visit.given.iter().position(|(question, _)| at.asks_as(question));
        let from = match place {
            Place::Ended => return self.fail(Fault::EndedOn(bad)),
            Place::Menu => self.choose(&[]).map(|()| 0)?,
            _ => earlier.filter(|_| !at.asks_as(&asked)).unwrap_or_else(|| {
                self.walk.complaints.insert(at.id.clone());
                self.visit.given.len()
            }),
        };
        for (_, text) in self.visit.given.split_off(from) {
            self.give(text, false, &[])?;
        }
        Ok(())
    }

    fn note_refusal(&mut self) {
        if let Some((_, bad)) = self.visit.refused.take() {
            self.visit.refusals.push(self.exchange(bad));
        }
        self.walk.is_on_bad_input = false;
        self.close_window();
    }

    /// A program that says to a bad input just what it says to the good one has not told them apart.
    fn end_visit(&mut self) -> Going {
        let good = self.visit.given.last().map(|(_, text)| self.exchange(text));
        for bad in std::mem::take(&mut self.visit).refusals {
            match &good {
                Some(good) if bad.reply.guess_is_like(&good.reply) => {
                    return self.give_up(Obstacle::Question, bad.sighting);
                }
                Some(good) if bad.reply.is_like(&good.reply) => {
                    let fault = Fault::NotRefused { bad: bad.typed, good: good.typed };
                    self.walk.blame(fault, bad.sighting.clone());
                }
                _ => {}
            }
            self.walk.bad_inputs.push(bad);
        }
        self.walk.good_inputs.extend(good);
        self.close_window();
        Ok(())
    }

    fn exchange(&self, typed: &'a str) -> Exchange<'a> {
        let sighting = self.walk.sighting(self.window.first().cloned().unwrap_or(self.at()));
        Exchange { action: self.visit.action, typed, reply: self.reply(), sighting }
    }

    fn reply(&self) -> Reply {
        let said = |turn: &Rc<Turn>| {
            let mut said = self.said(turn, false);
            let asks = turn.is_waiting && turn.question.form != Form::Unasked;
            said.pop_if(|last| asks && turn.lines.last() == Some(*last));
            let worded = said.iter().filter(|line| line.shape.contains(char::is_alphabetic));
            (turn.clone(), worded.map(|line| line.shape.clone()).collect())
        };
        Reply { turns: self.window.iter().map(said).collect(), after_guess: self.after_guess }
    }

    /// A turn's lines without the menu. Unless `is_generous`, also without what may only come with
    /// the menu, or has stayed on the screen.
    fn said<'t>(&self, turn: &'t Turn, is_generous: bool) -> Vec<&'t Line> {
        let mut lines = match self.menu {
            Some(menu) => menu.layout.strip(&turn.lines, is_generous),
            None => turn.lines.iter().collect(),
        };
        lines.retain(|line| is_generous || !turn.view.old.contains(&line.text));
        lines
    }

    fn close_window(&mut self) {
        let window = std::mem::take(&mut self.window);
        self.after_guess = None;
        for check in std::mem::take(&mut self.checks) {
            let forbids = matches!(check, Check::Never(_));
            let lines = window.iter().flat_map(|turn| {
                let said = self.said(turn, !forbids).into_iter();
                said.filter(|line| !forbids || !turn.view.carried.contains(&line.text))
            });
            let text = lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
            match Output::new(&text, self.transcript.matching).judge(check) {
                Some(miss) => {
                    let last = window.last().cloned().unwrap_or(self.at());
                    // A pause may have led on to the bare menu.
                    let is_telling = |turn: &&Rc<Turn>| !self.said(turn, false).is_empty();
                    let turn = window.iter().rfind(is_telling).cloned().unwrap_or(last);
                    self.walk.blame(Fault::Missed(miss), self.walk.sighting(turn));
                }
                None if forbids => {}
                None => self.walk.saw_value(),
            }
        }
    }
}
