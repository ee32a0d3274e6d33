//! Holds a program against transcripts with free wording.
//!
//! The `explorer` remembers every turn that has been played, through a `viewer` if the program needs
//! a screen. The `menu` is found by trying, a `walk` takes the program through one transcript in one
//! `way`, the `search` looks for the way under which it does best, and the `verdict` says whether what
//! went wrong there is the program's doing.

mod explorer;
mod keys;
mod layout;
mod menu;
mod record;
mod reply;
mod search;
mod shape;
#[cfg(test)]
mod tests;
mod values;
mod verdict;
mod viewer;
mod walk;
mod way;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Attempt;
use crate::judge::evidence::Observation;
use crate::model::{Finding, FindingCode, Launch, Result};
use crate::play::prompts;
use crate::play::stage::Stage;
use crate::spec::transcript::Transcript;
use crate::spec::transcript::free::Step;
use crate::spec::{Answers, Spec};
use explorer::Explorer;
pub use layout::{Layout, Likeness};
use menu::Menu;
use search::{Outcome, Search, chosen};
pub use shape::{Line, Shapes};
pub use values::{Miss, Output, numbers, occurrences};
use verdict::{Judge, Verdict};
use viewer::Viewer;
pub use way::Advice;
use way::distinct;

/// How a program did on all of a spec's transcripts with free wording.
#[derive(Default)]
pub struct Played {
    /// By name.
    pub attempts: BTreeMap<String, Attempt>,
    /// Which entry was taken for which action, where the menu's words did not tell.
    pub notice: Option<String>,
}

pub fn play(stage: &Arc<Stage>, spec: &Spec, person: &Answers) -> Result<Played> {
    let free = || spec.transcripts.iter().filter(|(_, transcript)| transcript.steps.is_some());
    let typed = free().flat_map(|(_, transcript)| transcript.steps.iter().flatten());
    let typed = typed.filter_map(|step| match step {
        Step::Type(text) | Step::Refuse(text) => Some(text.as_str()),
        Step::Choose(_) | Step::Check(_) => None,
    });
    let (shapes, advice) = (Shapes::new(typed), Advice { spec, person });
    let (plain, with_menu): (Vec<_>, Vec<_>) = free().partition(|(_, t)| chosen(t).is_empty());
    let Some((_, first)) = with_menu.iter().chain(&plain).next() else {
        return Ok(Played::default());
    };
    let actions = distinct(with_menu.iter().flat_map(|(_, t)| chosen(t)).collect());
    let (explorer, menu) = approach(stage, &shapes, &first.launch, &advice, actions.len())?;
    let mut player = Player { explorer, advice, played: Played::default() };
    player.settle(&plain, None)?;
    match menu {
        Some(menu) => player.settle(&with_menu, Some(&menu))?,
        None => with_menu.iter().try_for_each(|(name, t)| player.without_menu(name, t))?,
    }
    Ok(player.played)
}

/// Finds the menu of a program with so many actions: on a screen if it needs one, and else by lines.
fn approach<'a>(
    stage: &'a Arc<Stage>,
    shapes: &'a Shapes,
    launch: &Launch,
    advice: &Advice,
    actions: usize,
) -> Result<(Explorer<'a>, Option<Menu>)> {
    let find = |explorer: &mut Explorer| match actions {
        0 => explorer.start(launch).map(|_| None),
        _ => Menu::find(explorer, launch, advice, actions),
    };
    let mut by_lines = Explorer::new(stage, shapes, None);
    if by_lines.start(launch)?.reads_keys
        || (actions > 0 && Menu::follows_keys(&mut by_lines, launch, advice, actions)?)
    {
        let mut on_screen = Explorer::new(stage, shapes, Some(Viewer::default()));
        let menu = find(&mut on_screen)?;
        if on_screen.needs_screen() {
            return Ok((on_screen, menu));
        }
    }
    let menu = find(&mut by_lines)?;
    Ok((by_lines, menu))
}

struct Player<'a> {
    explorer: Explorer<'a>,
    advice: Advice<'a>,
    played: Played,
}

impl Player<'_> {
    fn settle(&mut self, named: &[(&String, &Transcript)], menu: Option<&Menu>) -> Result<()> {
        let transcripts: Vec<&Transcript> = named.iter().map(|(_, written)| *written).collect();
        let mut search = Search::new(&mut self.explorer, &self.advice, menu, &transcripts);
        let outcome = search.best()?;
        let judge = Judge::new(&outcome, search.is_spent());
        // The last walk's run is still there, if it is taken first.
        for ((name, transcript), walk) in named.iter().zip(&outcome.walks).rev() {
            let run = self.explorer.run_at(&walk.end)?;
            let (mismatch, doubt) = match judge.verdict(walk) {
                Verdict::Holds => (super::wrong_leavings(&run, transcript), None),
                Verdict::Broken(mismatch) => (Some(mismatch), None),
                Verdict::Unjudged(doubt) => (None, Some(doubt)),
            };
            let had_valid_input = doubt.is_none()
                && walk.guessed.is_subset(&outcome.vouched())
                && walk.obstacle.is_none()
                && !walk.is_on_bad_input
                && !transcript.risky;
            let attempt = Attempt { run, mismatch, doubt, had_valid_input };
            self.played.attempts.insert((*name).clone(), attempt);
        }
        self.played.notice = menu.and_then(|menu| arrangement(&outcome, menu));
        Ok(())
    }

    fn without_menu(&mut self, name: &str, transcript: &Transcript) -> Result<()> {
        let start = self.explorer.start(&transcript.launch)?;
        let run = self.explorer.run_at(&start)?;
        let (mut mismatch, mut doubt) = (None, None);
        if let Some(mishap) = run.mishap() {
            mismatch = Some(Observation::of_mishap(mishap, &run));
        } else if run.is_waiting() {
            let message = "No menu could be found in this program, with any answer that was tried.";
            let finding = Finding {
                question: Some(prompts::quotable(&start.question.text)),
                ..Finding::new(FindingCode::NoMenuEntry, message)
            };
            doubt = Some(Observation { at: Some(run.mark()), ..finding.into() });
        } else {
            let message = "The program ends without offering a menu.";
            mismatch = Some(Observation::of(FindingCode::EndedEarly, message, &run));
        }
        let attempt = Attempt { run, mismatch, doubt, had_valid_input: true };
        self.played.attempts.insert(name.to_owned(), attempt);
        Ok(())
    }
}

fn arrangement(outcome: &Outcome, menu: &Menu) -> Option<String> {
    let unhinted = outcome.way.entries.iter().filter(|(name, _)| !outcome.hinted.contains(*name));
    let label = |entry: &usize| crate::text::shorten(&menu.entries[*entry].label, 40);
    let pairs: Vec<String> =
        unhinted.map(|(action, entry)| format!("“{}” for {action}", label(entry))).collect();
    (!pairs.is_empty()).then(|| {
        let pairs = crate::text::enumerated(&pairs);
        format!("In the menu, these entries were taken for what they do: {pairs}.")
    })
}
