//! Shows a program that needs a screen as if it printed lines and read them. A menu that is worked
//! with the arrow keys becomes a numbered one.

use std::collections::HashMap;
use std::rc::Rc;

use crate::model::{Input, Key, Result, Steer};
use crate::play::display::{Display, row_text};
use crate::play::question::{Form, Question};
use crate::play::selector::{Selector, waiting_screen};
use crate::play::stage::Run;
use crate::play::{choices, screen};
use crate::spec::transcript::screen::{TIME_FOR_A_KEY, TIME_FOR_A_TURN};

/// A longer time is a time-out for input, and no sleep.
const LONGEST_SLEEP: u32 = 5000;
const MOST_WAITS: usize = 60;

/// A menu that takes the arrow keys now, and its highlighted entry.
type Highlight = (Rc<Selector>, usize);
/// A view's text without its numbers, and the entry that each known menu shows as highlighted.
type Situation = (String, Vec<Option<usize>>);

/// What a person sees after one input.
#[derive(Default)]
pub struct View {
    pub text: String,
    /// Lines that were on the screen before the input, and its echo.
    pub old: Vec<String>,
    /// Lines that came with the arrow menu last time too, as a message does until another replaces it.
    pub carried: Rc<[String]>,
    highlight: Option<Highlight>,
    /// The rows of a screen that is patched, with the prompt last.
    rows: Vec<String>,
    /// The lines that came with the last arrow menu.
    beside_menu: Rc<[String]>,
}

impl View {
    pub fn of_lines(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// The part of the text that holds its menu or question.
    pub fn asking(&self) -> &str {
        let Some((selector, _)) = &self.highlight else { return &self.text };
        let above = self.text.rmatch_indices('\n').nth(selector.labels().len());
        &self.text[above.map_or(0, |(at, _)| at + 1)..]
    }

    pub fn question(&self) -> Question {
        let question = Question::read(self.asking());
        let Some((selector, _)) = &self.highlight else { return question };
        let count = selector.labels().len();
        let offers = question.offers.into_iter().filter(|key| self.entry(key).is_some()).collect();
        Question { form: if count == 2 { Form::Closed } else { Form::Open }, offers, ..question }
    }

    /// The entry that a line stands for, where the arrow keys are in use.
    fn entry(&self, typed: &str) -> Option<usize> {
        let count = self.highlight.as_ref()?.0.labels().len();
        typed.parse::<usize>().ok()?.checked_sub(1).filter(|entry| *entry < count)
    }

    /// Whether a line can be given here.
    pub fn takes(&self, typed: &str) -> bool {
        self.highlight.is_none() || self.entry(typed).is_some()
    }

    /// A line as the student knows it, who has not seen our numbers.
    pub fn told(&self, typed: &str) -> String {
        let chosen = self.highlight.as_ref().zip(self.entry(typed));
        chosen.map_or(typed, |((selector, _), entry)| selector.labels()[entry]).to_owned()
    }
}

#[derive(Default)]
pub struct Viewer {
    selectors: Vec<Rc<Selector>>,
    tried: HashMap<Situation, Option<Highlight>>,
    /// Those that were started to try keys in.
    pub runs: usize,
    /// Something was seen that lines alone do not show.
    pub is_needed: bool,
}

impl Viewer {
    /// Gives a run a line, at the view that it stands at.
    pub fn answer(&mut self, run: &mut Run, before: &View, typed: &str) -> Result<View> {
        let send = |run: &mut Run, input| {
            run.send(input, Steer { wait: TIME_FOR_A_KEY, ..Steer::default() })
        };
        let press = |run: &mut Run, name: &str| {
            send(run, Key::named(name).map_or(Input::Line(name.to_owned()), Input::Press))
        };
        if let Some(((selector, at), entry)) = before.highlight.as_ref().zip(before.entry(typed)) {
            selector.go(run, *at, entry)?;
            press(run, "enter")?;
        } else if !run.reads_keys() || typed.chars().count() > 1 {
            send(run, Input::Line(typed.to_owned()))?;
        } else if typed.is_empty() {
            press(run, "enter")?;
        } else {
            let cursor = |run: &Run| run.display().map(Display::cursor);
            let echoed = cursor(run).map(|(row, column, shown)| (row, column + 1, shown));
            press(run, typed)?;
            // It has only shown the key, and so collects a line by itself.
            if cursor(run) == echoed && run.is_waiting() {
                press(run, "enter")?;
            }
        }
        self.look(run, before, typed)
    }

    /// Lets a run finish its sleeps, and reads what it has shown since `typed` was given.
    pub fn look(&mut self, run: &mut Run, before: &View, typed: &str) -> Result<View> {
        let (mut printed, mut rows) = (run.printed().to_vec(), patched_rows(run));
        let mut passing: Vec<String> = Vec::new();
        for _ in 0..MOST_WAITS {
            let Some(idle) = run.idle_time().filter(|idle| *idle <= LONGEST_SLEEP) else { break };
            let last = run.screen().to_owned();
            let time = idle.max(TIME_FOR_A_TURN);
            run.wait(time)?;
            if run.screen() != last {
                printed.extend(run.printed());
                let earlier = std::mem::replace(&mut rows, patched_rows(run));
                let is_gone = |row: &String| !rows.contains(row) && !before.rows.contains(row);
                passing.extend(earlier.into_iter().filter(is_gone));
            } else if run.idle_time().is_some_and(|next| next <= time) {
                // It only looks for a key between its sleeps.
                break;
            }
        }
        self.is_needed |= !rows.is_empty();
        let text = match rows.is_empty() && passing.is_empty() {
            true => screen::without_echo(screen::render(&printed), typed),
            false => [&passing[..], &rows].concat().join("\n"),
        };
        let mut old = before.rows.clone();
        let is_echo = |row: &&String| {
            let prompt = row.strip_suffix(typed).map(str::trim_end);
            prompt.is_some() && prompt == before.rows.last().map(String::as_str)
        };
        old.extend(passing.iter().chain(&rows).filter(is_echo).cloned());
        let beside_menu = before.beside_menu.clone();
        let view = View { text, old, rows, beside_menu, ..View::default() };
        Ok(match self.highlight(run, &view.text)? {
            Some(highlight) => numbered(view, highlight),
            None => view,
        })
    }

    /// Keys are tried once for each situation, since each try plays the run again.
    fn highlight(&mut self, run: &Run, text: &str) -> Result<Option<Highlight>> {
        let Some(screen) = waiting_screen(run) else { return Ok(None) };
        let shown = |selectors: &[Rc<Selector>]| -> Vec<Option<usize>> {
            selectors.iter().map(|selector| selector.highlighted(&screen)).collect()
        };
        let mut situation =
            (text.replace(|c: char| c.is_ascii_digit(), ""), shown(&self.selectors));
        if let Some(known) = self.tried.get(&situation) {
            return Ok(known.clone());
        }
        let mut found = self.live_among(run, &situation.1, 0)?;
        if found.is_none() {
            let known = self.selectors.len();
            let selector = Selector::discover(self.copy_of(run)?)?.map(Rc::new);
            let new = selector.filter(|selector| !self.selectors.contains(selector));
            self.selectors.extend(new);
            situation.1 = shown(&self.selectors);
            found = self.live_among(run, &situation.1, known)?;
        }
        self.is_needed |= found.is_some();
        self.tried.insert(situation, found.clone());
        Ok(found)
    }

    /// Which of the selectors from `first` on takes the arrow keys now.
    fn live_among(
        &mut self,
        run: &Run,
        shown: &[Option<usize>],
        first: usize,
    ) -> Result<Option<Highlight>> {
        for (selector, at) in self.selectors.clone().into_iter().zip(shown).skip(first) {
            if let Some(at) = *at
                && selector.is_live(self.copy_of(run)?, at)?
            {
                return Ok(Some((selector, at)));
            }
        }
        Ok(None)
    }

    fn copy_of(&mut self, run: &Run) -> Result<Run> {
        self.runs += 1;
        run.stage().follow(&run.mark().plan(), |_, _| {})
    }
}

/// The view with a numbered menu at its foot, in place of the one that was drawn.
fn numbered(view: View, (selector, at): Highlight) -> View {
    let lines = view.text.lines().map(str::trim).filter(|line| !selector.owns(line));
    let beside: Rc<[String]> = lines.map(str::to_owned).collect();
    let labels = selector.labels();
    // Only its question tells one choice of yes or no from another.
    let question = beside.iter().rfind(|line| labels.len() == 2 && line.contains('?'));
    let prompt = question.cloned().unwrap_or_else(|| labels.join(", "));
    let entries = (1..).zip(&labels).map(|(key, label)| format!("{key}) {label}"));
    let text = beside.iter().cloned().chain(entries).chain([prompt]).collect::<Vec<_>>().join("\n");
    View {
        text,
        carried: view.beside_menu,
        beside_menu: beside,
        highlight: Some((selector, at)),
        ..view
    }
}

/// Where a program sends only the cells that change, its output says little and its screen is read.
/// The rows come without their frames, and the cursor's comes last.
fn patched_rows(run: &Run) -> Vec<String> {
    let Some(display) = run.display().filter(|display| display.is_patched()) else {
        return Vec::new();
    };
    let parting = display.parting().unwrap_or_default().iter().map(|row| row_text(row));
    let is_frame = |c: char| c.is_whitespace() || matches!(c, '|' | '\u{2500}'..='\u{257f}');
    let rows = parting.chain(run.screen().lines().map(str::to_owned));
    let mut rows: Vec<String> = rows.map(|row| row.trim_matches(is_frame).to_owned()).collect();
    let prompt = rows.iter().take(display.cursor().0 + 1).rposition(|row| !row.is_empty());
    if let Some(at) =
        prompt.filter(|at| run.is_waiting() && choices::choices(&rows[*at]).is_empty())
    {
        rows[at..].rotate_left(1);
    }
    rows.retain(|row| !row.is_empty());
    rows
}
