//! Whether the best walk through a transcript can be held against the program, and in what words.

use std::collections::BTreeSet;

use super::record::{Deed, Exchange, Fault, Obstacle, Sighting, Stretch, Walk};
use super::search::Outcome;
use super::values::Miss;
use crate::judge::evidence::Observation;
use crate::model::{Finding, FindingCode};
use crate::play::prompts;
use crate::spec::transcript::free::Wanted;
use crate::text::{enumerated, shorten};

/// A finding tells this many of the last steps.
const MOST_DEEDS: usize = 12;

pub enum Verdict {
    Holds,
    Broken(Observation),
    Unjudged(Observation),
}

pub struct Judge<'a, 'b> {
    outcome: &'b Outcome<'a>,
    vouched: BTreeSet<Stretch<'a>>,
    /// Every arrangement was tried, and the best could be followed through every transcript.
    is_settled: bool,
}

impl<'a, 'b> Judge<'a, 'b> {
    pub fn new(outcome: &'b Outcome<'a>, was_cut_short: bool) -> Self {
        let is_driven = |walk: &Walk| {
            walk.obstacle.is_none() && !matches!(walk.fault, Some((Fault::NotAsked(_), _)))
        };
        let vouched = outcome.vouched();
        // Any program seems to take inputs on its command's line, so only a value can show that.
        let is_proven = !outcome.way.is_one_line || !vouched.is_empty();
        let is_settled = !was_cut_short && is_proven && outcome.walks.iter().all(is_driven);
        Self { outcome, vouched, is_settled }
    }

    pub fn verdict(&self, walk: &Walk<'a>) -> Verdict {
        let refusal = || {
            let (Obstacle::AfterInput { text, is_same }, sighting) = walk.obstacle.as_ref()? else {
                return None;
            };
            let mut complaints = self.outcome.walks.iter().flat_map(|walk| &walk.complaints);
            (*is_same || complaints.any(|id| *id == sighting.turn.id))
                .then(|| (Fault::Refused(text), sighting.clone()))
        };
        match (walk.fault.clone().or_else(refusal), &walk.obstacle) {
            (Some((fault, sighting)), _) => {
                let is_sure = self.is_sure(walk, &fault, &sighting);
                let (fault, sighting) = self
                    .earlier_refusal(walk, &sighting)
                    .or_else(|| self.refused_input(walk, &fault, &sighting))
                    .unwrap_or((fault, sighting));
                let (code, what) = fault_in_words(&fault);
                let told = format!("{}{what}", steps(walk, &sighting));
                if is_sure {
                    return Verdict::Broken(observed(Finding::new(code, told), &sighting));
                }
                let doubt =
                    "It may not have been driven as its author meant, so a person must look.";
                let guess = walk.deeds.iter().rev().find_map(|deed| match deed {
                    Deed::Answered(_, turn) if !walk.guessed.is_empty() => {
                        Some(&turn.question.text)
                    }
                    _ => None,
                });
                let finding = Finding {
                    question: guess.map(|question| prompts::quotable(question)),
                    ..Finding::new(FindingCode::NoVerdict, format!("{told} {doubt}"))
                };
                Verdict::Unjudged(observed(finding, &sighting))
            }
            (None, Some((obstacle, sighting))) => Verdict::Unjudged(observed(
                stuck(*obstacle, sighting, &steps(walk, sighting)),
                sighting,
            )),
            (None, None) => Verdict::Holds,
        }
    }

    /// A good input that met the program's complaint about bad ones explains what went wrong later.
    fn earlier_refusal(
        &self,
        walk: &Walk<'a>,
        later: &Sighting<'a>,
    ) -> Option<(Fault<'a>, Sighting<'a>)> {
        let is_complaint = |id| self.outcome.walks.iter().any(|walk| walk.complaints.contains(id));
        let mut pairs = walk.deeds[..later.deeds].windows(2).enumerate();
        pairs.find_map(|(at, pair)| match pair {
            [Deed::Typed(text), Deed::Answered(_, turn)] if is_complaint(&turn.id) => {
                let sighting = Sighting { turn: turn.clone(), deeds: at + 1, ..later.clone() };
                Some((Fault::Refused(text), sighting))
            }
            _ => None,
        })
    }

    /// So does one that got a bad input's reply, and not that of the inputs which are known to have been taken.
    fn refused_input(
        &self,
        walk: &Walk<'a>,
        fault: &Fault,
        later: &Sighting<'a>,
    ) -> Option<(Fault<'a>, Sighting<'a>)> {
        let walks = || self.outcome.walks.iter();
        let is_refused = |good: &&Exchange| {
            let taken = walks().flat_map(|walk| &walk.good_inputs[..walk.proven_inputs]);
            let mut taken = taken.filter(|other| other.action == good.action).peekable();
            let is_alike =
                |other: &Exchange| other.action == good.action && other.reply.is_like(&good.reply);
            taken.peek().is_some()
                && !taken.any(is_alike)
                && walks().flat_map(|walk| &walk.bad_inputs).any(is_alike)
        };
        let unproven = &walk.good_inputs[walk.proven_inputs..];
        let before = unproven.partition_point(|good| good.sighting.deeds <= later.deeds);
        let suspects = match fault {
            Fault::Missed(_) => before,
            // The good input that it was compared with comes after it.
            Fault::NotRefused { .. } => before + 1,
            _ => 0,
        };
        let refused = unproven.iter().take(suspects).find(is_refused)?;
        Some((Fault::Refused(refused.typed), refused.sighting.clone()))
    }

    /// A fault counts where each action on the way to it is known to have been driven rightly.
    fn is_sure(&self, walk: &Walk<'a>, fault: &Fault, sighting: &Sighting<'a>) -> bool {
        let is_named = |stretch: &Stretch| {
            stretch.is_none_or(|action| {
                let is_known = self.is_settled || self.outcome.hinted.contains(action);
                is_known && !self.outcome.misfits.contains(action)
            })
        };
        // An action that never asks for its input may take it in a way that we do not know.
        let needs_proof = matches!(fault, Fault::NotAsked(_));
        sighting.used.iter().all(|stretch| {
            self.vouched.contains(stretch)
                || (is_named(stretch) && !walk.guessed.contains(stretch) && !needs_proof)
        })
    }
}

fn observed(finding: Finding, sighting: &Sighting) -> Observation {
    Observation { at: Some(sighting.turn.mark.clone()), ..finding.into() }
}

fn typed(text: &str) -> String {
    if text.is_empty() { "Enter".to_owned() } else { format!("`{}`", shorten(text, 60)) }
}

/// The opening of a sentence, which goes on with `the program`.
fn steps(walk: &Walk, sighting: &Sighting) -> String {
    let told = |deed: &Deed| match deed {
        Deed::Chose(action, keys) => Some(format!("choosing {action} with {}", typed(keys))),
        Deed::Typed(text) | Deed::TypedBad(text) => Some(format!("typing {}", typed(text))),
        Deed::Answered(answer, _) if answer.is_empty() => None,
        Deed::Answered(answer, turn) => {
            let answer = typed(&turn.view.told(answer));
            Some(format!("answering {answer} to “{}”", shorten(&turn.question.text, 60)))
        }
    };
    let all: Vec<String> = walk.deeds[..sighting.deeds].iter().filter_map(told).collect();
    match all.len().saturating_sub(MOST_DEEDS) {
        _ if all.is_empty() => "At its start, ".to_owned(),
        0 => format!("After {}, ", enumerated(&all)),
        left_out => format!("After earlier steps and then {}, ", enumerated(&all[left_out..])),
    }
}

fn wanted(wanted: &Wanted) -> String {
    wanted.0.iter().map(|value| typed(&value.written)).collect::<Vec<_>>().join(" or ")
}

impl Miss {
    pub fn code(&self) -> FindingCode {
        match self {
            Self::Absent(_) => FindingCode::MissingValue,
            Self::Present(_) => FindingCode::UnwantedValue,
            Self::OutOfOrder(_) => FindingCode::WrongOrder,
        }
    }
}

/// The end of a sentence about the program.
impl std::fmt::Display for Miss {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Absent(value) => write!(out, "should show {}, and does not.", wanted(value)),
            Self::Present(value) => write!(out, "shows {}, and should not.", wanted(value)),
            Self::OutOfOrder(all) => {
                let all = all.iter().map(wanted).collect::<Vec<_>>().join(", then ");
                write!(out, "should show {all}, and has them in another order.")
            }
        }
    }
}

fn fault_in_words(fault: &Fault) -> (FindingCode, String) {
    let (code, what) = match fault {
        Fault::Missed(miss) => (miss.code(), miss.to_string()),
        Fault::NotRefused { bad, good } => (
            FindingCode::NotRefused,
            format!(
                "should refuse {}, but replies just as it does to {}, which it should take.",
                typed(bad),
                typed(good)
            ),
        ),
        Fault::EndedOn(bad) => (
            FindingCode::NotRefused,
            format!("ends, where it should refuse {} and go on.", typed(bad)),
        ),
        Fault::Refused(good) => (
            FindingCode::RefusedGoodInput,
            format!("refuses {}, which it should take.", typed(good)),
        ),
        Fault::NotAsked(text) => (
            FindingCode::RefusedGoodInput,
            format!("goes back to its menu, where it should ask and take {}.", typed(text)),
        ),
        Fault::Ended => (FindingCode::EndedEarly, "ends, where it should go on.".to_owned()),
        Fault::GoesOn => {
            (FindingCode::StillAsking, "still asks for input, where it should end.".to_owned())
        }
        Fault::Mishap(mishap) => (mishap.code(), format!("goes wrong. {mishap}")),
    };
    (code, format!("the program {what}"))
}

fn stuck(obstacle: Obstacle, sighting: &Sighting, steps: &str) -> Finding {
    if let Obstacle::NoEntry(action) = obstacle {
        let message = format!("{steps}no entry for {action} could be found in the program's menu.");
        return Finding::new(FindingCode::NoMenuEntry, message);
    }
    let question = &sighting.turn.question.text;
    let asked = shorten(question, 120);
    let message =
        format!("{steps}the program asks “{asked}”, and no answer that was tried led on.");
    Finding {
        question: Some(prompts::quotable(question)),
        ..Finding::new(FindingCode::UnansweredQuestion, message)
    }
}
