//! All the turns of one program that have been seen, as a tree. A search walks it many times over,
//! and the program runs only where a walk leaves it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::shape::{Line, Shapes};
use super::viewer::{View, Viewer};
use crate::model::{Input, Launch, Result, Size, Steer};
use crate::play::diagnosis::Mishap;
use crate::play::question::Question;
use crate::play::stage::{Mark, Run, Stage};

/// A search stops at any of these.
const MOST_RUNS: usize = 600;
const MOST_MISHAPS: usize = 12;
const MOST_BYTES: usize = 32 << 20;
/// A screen has at least these, so that a long list fits beside a menu.
const FEWEST_ROWS: u16 = 60;

/// What the program printed after one input, and how it stands.
pub struct Turn {
    pub mark: Mark,
    pub view: View,
    pub lines: Vec<Line>,
    pub is_waiting: bool,
    pub reads_keys: bool,
    pub mishap: Option<Mishap>,
    pub question: Question,
    /// The same whenever this question is asked, whatever numbers and names are in it.
    pub id: String,
    next: RefCell<HashMap<String, Rc<Turn>>>,
}

impl Turn {
    /// The shape of the last line.
    pub fn prompt(&self) -> &str {
        self.lines.last().map_or("", |line| &line.shape)
    }

    /// Whether the prompt says something by itself, as `>` does not.
    pub fn is_worded(&self) -> bool {
        self.prompt().contains(char::is_alphabetic)
    }

    /// Whether it asks what the other turn did, perhaps after a complaint.
    pub fn asks_as(&self, other: &Self) -> bool {
        self.id == other.id || (other.is_worded() && self.prompt().ends_with(other.prompt()))
    }
}

pub struct Explorer<'a> {
    stage: &'a Arc<Stage>,
    shapes: &'a Shapes,
    /// Present where the program is played on a screen.
    viewer: Option<Viewer>,
    /// Each text is read once, since most are the menu again.
    read: HashMap<String, (Vec<Line>, Question)>,
    roots: Vec<(Launch, Rc<Turn>)>,
    /// The last run, and the turn at which it stands.
    live: Option<(Rc<Turn>, Run)>,
    /// Whether the first answer to a question leads away from the menu, by the ids of that question
    /// and of the one that the action asked last.
    pub detours: HashMap<(String, Option<String>), bool>,
    runs: usize,
    mishaps: usize,
    bytes: usize,
}

impl<'a> Explorer<'a> {
    pub fn new(stage: &'a Arc<Stage>, shapes: &'a Shapes, viewer: Option<Viewer>) -> Self {
        let (read, roots, detours) = Default::default();
        Self {
            stage,
            shapes,
            viewer,
            read,
            roots,
            detours,
            live: None,
            runs: 0,
            mishaps: 0,
            bytes: 0,
        }
    }

    /// Whether the program has done something that only a screen shows.
    pub fn needs_screen(&self) -> bool {
        self.viewer.as_ref().is_some_and(|viewer| viewer.is_needed)
    }

    pub fn is_spent(&self) -> bool {
        let runs = self.runs + self.viewer.as_ref().map_or(0, |viewer| viewer.runs);
        runs >= MOST_RUNS || self.mishaps >= MOST_MISHAPS || self.bytes >= MOST_BYTES
    }

    pub fn start(&mut self, launch: &Launch) -> Result<Rc<Turn>> {
        if let Some((_, root)) = self.roots.iter().find(|(known, _)| known == launch) {
            return Ok(root.clone());
        }
        self.runs += 1;
        let size =
            Size { rows: self.stage.screen.rows.max(FEWEST_ROWS), ..self.stage.screen.size() };
        let screen = self.viewer.is_some().then_some(size);
        let mut run = self.stage.start(Launch { screen, ..launch.clone() })?;
        let view = match &mut self.viewer {
            Some(viewer) => viewer.look(&mut run, &View::default(), "")?,
            None => View::of_lines(run.screen()),
        };
        let root = self.keep(run, view);
        self.roots.push((launch.clone(), root.clone()));
        Ok(root)
    }

    /// The turn that follows when a line is typed.
    pub fn after(&mut self, turn: &Rc<Turn>, typed: &str) -> Result<Rc<Turn>> {
        if let Some(known) = turn.next.borrow().get(typed) {
            return Ok(known.clone());
        } else if !turn.view.takes(typed) {
            return Ok(turn.clone());
        }
        let mut run = match self.live.take().filter(|(at, _)| Rc::ptr_eq(at, turn)) {
            Some((_, run)) => run,
            None => {
                self.runs += 1;
                self.stage.follow(&turn.mark.plan(), |_, _| {})?
            }
        };
        let view = match &mut self.viewer {
            Some(viewer) => viewer.answer(&mut run, &turn.view, typed)?,
            None => {
                run.send(Input::Line(typed.to_owned()), Steer::default())?;
                View::of_lines(run.screen())
            }
        };
        let next = self.keep(run, view);
        turn.next.borrow_mut().insert(typed.to_owned(), next.clone());
        Ok(next)
    }

    /// A run that stands at this turn.
    pub fn run_at(&mut self, turn: &Rc<Turn>) -> Result<Run> {
        match self.live.take_if(|(at, _)| Rc::ptr_eq(at, turn)) {
            Some((_, run)) => Ok(run),
            None => self.stage.follow(&turn.mark.plan(), |_, _| {}),
        }
    }

    fn keep(&mut self, run: Run, view: View) -> Rc<Turn> {
        let read = || (self.shapes.lines(&view.text), view.question());
        let (lines, question) = self.read.entry(view.text.clone()).or_insert_with(read).clone();
        self.bytes += view.text.len();
        let turn = Rc::new(Turn {
            mark: run.mark(),
            lines,
            view,
            is_waiting: run.is_waiting(),
            reads_keys: run.reads_keys(),
            mishap: run.mishap().cloned(),
            id: self.shapes.of(&question.text),
            question,
            next: RefCell::default(),
        });
        self.mishaps += usize::from(turn.mishap.is_some() || run.is_void());
        self.live = Some((turn.clone(), run));
        turn
    }
}
