//! Turns observations into findings: the run as the screen looked, and the command that replays it.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::Options;
use crate::judge::evidence::Observation;
use crate::model::{Earlier, Finding, Playback, Result, Turn};
use crate::play::plan::{self, Plan};
use crate::play::screen;
use crate::play::stage::Mark;
use crate::spec::Spec;

/// A finding keeps this much of the turns before its last one.
const EARLIER_BYTES: usize = 24 << 10;
const EARLIER_TURNS: usize = 60;

pub struct Presenter<'a> {
    spec: &'a Spec,
    options: &'a Options,
    /// Which program of a lab the runs are of.
    program: Option<&'a str>,
    varied: Cell<bool>,
    /// By replay command: many findings may point at one turn.
    played: RefCell<HashMap<String, Playback>>,
}

impl<'a> Presenter<'a> {
    pub fn new(spec: &'a Spec, options: &'a Options, program: Option<&'a str>) -> Self {
        Self { spec, options, program, varied: Cell::new(false), played: RefCell::default() }
    }

    /// Whether a run came out differently when it was played again.
    pub fn saw_variation(&self) -> bool {
        self.varied.get()
    }

    pub fn finding(&self, observation: &Observation) -> Result<Finding> {
        let mut finding = observation.finding.clone();
        if let Some(at) = &observation.at {
            let command = self.command(at);
            let known = self.played.borrow().get(&command).cloned();
            let playback = known.map_or_else(|| self.playback(at), Ok)?;
            self.played.borrow_mut().insert(command.clone(), playback.clone());
            (finding.replay, finding.run) = (Some(command), Some(playback));
        }
        if !observation.replay.is_empty() {
            finding.replay = Some(self.command_line("replay", observation.replay.clone()));
        }
        finding.earlier = observation.earlier.as_ref().map(|earlier| {
            let same_run =
                observation.at.as_ref().is_some_and(|at| Arc::ptr_eq(&at.record, &earlier.record));
            Earlier {
                turn: turn(earlier, &earlier.plan()),
                replay: (!same_run).then(|| self.command(earlier)),
            }
        });
        Ok(finding)
    }

    fn command(&self, at: &Mark) -> String {
        let mut flags = vec!["--run".to_owned(), at.plan().to_string()];
        flags.extend(at.record.stage.is_sanitized().then(|| "--sanitized".to_owned()));
        self.command_line("replay", flags)
    }

    /// The command that shows a finding again where no single run does.
    pub fn recheck(&self, criterion: &str) -> String {
        let mut flags = vec!["--only".to_owned(), criterion.to_owned()];
        if self.options.seed != super::DEFAULT_SEED {
            flags.push(format!("--seed={}", self.options.seed));
        }
        let settings = self.spec.declared_parameters.values().zip(&self.spec.parameters);
        let changed = settings.filter(|(declared, (_, value))| declared.default != **value);
        flags.extend(changed.map(|(_, (name, value))| format!("--set={name}={value}")));
        self.command_line("check", flags)
    }

    fn command_line(&self, command: &str, mut flags: Vec<String>) -> String {
        let spec = self.options.replay_spec.as_ref().unwrap_or(&self.spec.name);
        let mut words = vec!["ttygrade".to_owned(), command.to_owned(), spec.clone()];
        flags.extend(self.options.disguise.map(|number| format!("--disguise={number}")));
        let target = &self.options.replay_target;
        let is_terminal_run =
            flags.iter().any(|flag| flag == "--run") && !target.contains(&"--".to_owned());
        let main = self.program.filter(|_| is_terminal_run).or(self.options.main.as_deref());
        flags.extend(main.into_iter().flat_map(|main| ["--main", main].map(str::to_owned)));
        let (paths, program) =
            target.split_at(target.iter().position(|word| word == "--").unwrap_or(target.len()));
        words.extend(paths.iter().cloned().chain(flags).chain(program.iter().cloned()));
        words.iter().map(|word| crate::text::shell_word(word)).collect::<Vec<_>>().join(" ")
    }

    /// A mark keeps only its own turn, so the run is played again for those before it. That also
    /// shows whether the program repeats itself.
    fn playback(&self, at: &Mark) -> Result<Playback> {
        let whole = at.plan();
        let typed = whole.inputs.iter().map(|(input, _)| plan::shown(input)).collect();
        let mut turns = VecDeque::new();
        if let Some(inputs) = if at.repeatable { Some(at.inputs) } else { at.inputs.checked_sub(1) }
        {
            let again = at.record.stage.follow(&at.record.plan(inputs), |input, run| {
                if (at.inputs.saturating_sub(EARLIER_TURNS)..at.inputs).contains(&run.inputs()) {
                    let (typed, printed) = (input.map(plan::shown), screen::excerpt(run.screen()));
                    turns.push_back(Turn { number: run.inputs(), typed, printed });
                }
            })?;
            if again.inputs() != inputs
                || (at.repeatable && again.screen() != &*at.screen)
                || again.is_void()
            {
                self.varied.set(self.varied.get() || !again.is_void());
                turns.clear();
            }
        }
        while turns.len() > 1
            && turns.iter().map(|turn| turn.printed.len()).sum::<usize>() > EARLIER_BYTES
        {
            turns.pop_front();
        }
        turns.push_back(turn(at, &whole));
        Ok(Playback { typed, turns: turns.into(), full_screen: whole.launch.screen.is_some() })
    }
}

fn turn(at: &Mark, plan: &Plan) -> Turn {
    let typed = plan.inputs.last().map(|(input, _)| plan::shown(input));
    Turn { number: at.inputs, typed, printed: screen::excerpt(&at.screen) }
}
