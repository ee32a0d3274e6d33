//! A student's program, played by a marker in the page.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::dealer::Visitor;
use super::mask::Mask;
use super::save::within_limit;
use super::{Refusal, Server};
use crate::build::Build;
use crate::check::{Candidate, Prepared};
use crate::jobs::lock;
use crate::model::{Error, Finding, Input, Key, LONGEST_WAIT, Launch, Steer, Turn};
use crate::play::plan::{self, Plan};
use crate::play::stage::{Run, Stage};
use crate::play::{prompts, screen};
use crate::report::terminal::ended_with;
use crate::run::{Ending, Stop};
use crate::spec::Spec;
use crate::text::harmless;

const MOST_GAMES: usize = 16;
const KEPT_IDLE: Duration = Duration::from_secs(30 * 60);
/// Of the way to a question that the checks could not answer.
const TURNS_SHOWN: usize = 20;

/// By tab.
#[derive(Default)]
pub struct Games(Mutex<HashMap<String, KeptGame>>);

/// With the time of its last input.
type KeptGame = (Instant, Arc<Mutex<Game>>);

struct Game {
    run: Run,
    /// The program's file lasts as long as this does.
    _build: Option<Build>,
    mask: Mask,
    /// The question that the checks could not answer, until the marker has.
    open_question: Option<String>,
}

#[derive(Deserialize)]
pub struct Start {
    student: String,
    /// The criterion that is open, which in a lab chooses the program.
    item: Option<String>,
    /// Absent for the first game, which goes on from where the checks were stuck, if they were.
    seed: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Typed {
    Line(String),
    /// By its name, such as `up`.
    Key(String),
    /// Milliseconds pass, for a full-screen program.
    Wait(u32),
}

#[derive(Serialize)]
pub struct Played {
    turns: VecDeque<Turn>,
    /// The whole screen of a full-screen program, which has no turns.
    display: Option<String>,
    /// The milliseconds until it acts by itself.
    idle: Option<u32>,
    /// The program takes single keys, not lines.
    raw: bool,
    ending: Option<String>,
    /// It waits at the question that the checks could not answer.
    asks: bool,
    /// What was typed at that question, once the program has taken it.
    answer: Option<String>,
}

impl Games {
    pub fn stop(&self, visitor: &Visitor) {
        // The game ends after the lock is given back.
        let game = lock(&self.0).remove(&visitor.tab);
        drop(game);
    }

    pub fn sweep(&self) {
        lock(&self.0).retain(|_, (used, _)| used.elapsed() < KEPT_IDLE);
    }

    fn keep(&self, visitor: &Visitor, game: Game) {
        let mut games = lock(&self.0);
        let oldest = games.iter().min_by_key(|(_, (used, _))| *used).map(|(tab, _)| tab.clone());
        if let Some(oldest) = oldest.filter(|_| games.len() >= MOST_GAMES) {
            games.remove(&oldest);
        }
        games.insert(visitor.tab.clone(), (Instant::now(), Arc::new(Mutex::new(game))));
    }

    pub fn type_in(&self, visitor: &Visitor, typed: Typed) -> Result<Played, Refusal> {
        let game = lock(&self.0).get_mut(&visitor.tab).map(|(used, game)| {
            *used = Instant::now();
            game.clone()
        });
        let game = game.ok_or(Refusal::NoGame)?;
        let mut game = lock(&game);
        let (input, answer) = match typed {
            Typed::Line(line) => {
                within_limit(&[&line])?;
                (Input::Line(line.clone()), game.asks().then_some(line))
            }
            Typed::Key(name) => {
                (Input::Press(Key::named(&name).ok_or(Refusal::Unknown("key"))?), None)
            }
            Typed::Wait(time) => (Input::Wait(time.min(LONGEST_WAIT)), None),
        };
        game.run.send(input.clone(), Steer::default())?;
        // An input that brings the same question back was refused.
        let answer = answer.filter(|_| !game.asks() && game.run.mishap().is_none());
        if answer.is_some() {
            game.open_question = None;
        }
        let turns = [turn(Some(&input), &game.run, &game.mask)].into();
        Ok(Played { answer, ..game.played(turns) })
    }
}

impl Server {
    pub fn start_game(&self, visitor: &Visitor, start: &Start) -> Result<Played, Refusal> {
        self.games.stop(visitor);
        let marking = self.marking()?;
        let (class, standing) = (&marking.class, marking.standing(marking.find(&start.student)?));
        let (spec, submission) = (self.spec(class)?, class.files_of(&standing)?);
        let main = standing.graded.as_ref().and_then(|(key, _)| key.main.clone());
        let criteria = class.whole_report(&standing)?.criteria;
        let asks = |finding: &Finding| finding.question.is_some() && standing.stuck_at().is_some();
        let (stuck_on, stuck) = (criteria.into_iter())
            .find_map(|it| Some((it.id, it.findings.into_iter().find(asks)?)))
            .unzip();
        let mask = Mask::of(&standing, visitor.anonymous);
        let seed = start.seed.unwrap_or(class.register.assignment.seed);
        drop(standing);
        drop(marking);

        let about = stuck_on.as_ref().filter(|_| start.seed.is_none()).or(start.item.as_ref());
        let main = program_of_lab(&spec, about).or(main.as_deref());
        let prepared = Prepared::new(&spec, Candidate::Submission(&submission), main)?;
        let program = prepared.program().cloned().ok_or_else(|| {
            Error::Usage("The program does not build, so it cannot be played.".into())
        })?;
        let stage = Stage::new(&spec, program, prepared.sources(), Arc::default())?;
        let screen = spec.is_full_screen.then(|| spec.screen.size());
        let fresh =
            Plan { launch: Launch { seed, screen, ..Launch::default() }, inputs: Vec::new() };
        let plan =
            stuck.as_ref().filter(|_| start.seed.is_none()).and_then(plan_of).unwrap_or(fresh);
        let mut turns = VecDeque::new();
        let run = stage.follow(&plan, |input, run| {
            turns.push_back(turn(input, run, &mask));
            turns.drain(..turns.len().saturating_sub(TURNS_SHOWN));
        })?;
        let open_question = stuck.and_then(|finding| finding.question);
        let game = Game { run, _build: prepared.build, mask, open_question };
        let played = game.played(turns);
        self.games.keep(visitor, game);
        Ok(played)
    }
}

impl Game {
    fn asks(&self) -> bool {
        let is_shown = |question: &String| prompts::question(self.run.screen()).contains(question);
        self.run.is_waiting() && self.open_question.as_ref().is_some_and(is_shown)
    }

    fn played(&self, turns: VecDeque<Turn>) -> Played {
        let ending = match (self.run.mishap(), self.run.stop()) {
            (Some(mishap), _) => Some(mishap.to_string()),
            (None, Stop::Waiting { .. }) => None,
            (None, Stop::Ended(Ending::Exited(code))) => Some(ended_with(*code)),
            (None, Stop::Ended(_)) => Some("The program was stopped.".to_owned()),
        };
        let idle = self.run.idle_time();
        let raw = idle.is_some() || matches!(self.run.stop(), Stop::Waiting { raw: true, .. });
        let display = self.run.display().map(|_| self.mask.text(&harmless(self.run.screen())));
        let turns = if display.is_some() { VecDeque::new() } else { turns };
        Played { turns, display, idle, raw, ending, asks: self.asks(), answer: None }
    }
}

/// The program that a criterion is about, or else the first. Nothing where the spec has only one.
fn program_of_lab<'a>(spec: &'a Spec, criterion: Option<&String>) -> Option<&'a str> {
    let programs = Some(spec.programs()).filter(|all| all.len() > 1)?;
    let criterion = spec.criteria.iter().find(|it| Some(&it.id) == criterion);
    let judged = programs.iter().find(|program| criterion.is_some_and(|it| it.judges(**program)));
    *judged.or(programs.first())?
}

fn turn(input: Option<&Input>, run: &Run, mask: &Mask) -> Turn {
    let printed = mask.text(&screen::excerpt(run.screen()));
    Turn { number: run.inputs(), typed: input.map(plan::shown), printed }
}

/// The run that a finding's replay command holds.
fn plan_of(finding: &Finding) -> Option<Plan> {
    let words = shlex::split(finding.replay.as_ref()?)?;
    words.iter().skip_while(|word| *word != "--run").nth(1)?.parse().ok()
}
