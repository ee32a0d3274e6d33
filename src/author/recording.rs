//! A run of the model solution, to a transcript.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{screen, vary, write};
use crate::judge::transcript::screen::all_text;
use crate::model::{Error, Input, Launch, Result, Steer};
use crate::play::diagnosis::OutOfStep;
use crate::play::pause;
use crate::play::plan::Plan;
use crate::play::stage::Stage;
use crate::run::{Ending, Stop};
use crate::spec::transcript::Stored;
use crate::spec::transcript::screen::{Paint, TIME_TO_END};

/// A die that is rolled once shows the same face under all of these seeds once in 10^12 times.
const OTHER_SEEDS: u64 = 16;

/// All that one run showed.
pub struct Recording {
    pub plan: Plan,
    /// One before the first input, and one after each.
    pub screens: Vec<String>,
    /// The colours of each, where they count.
    pub paints: Vec<Vec<Paint>>,
    /// The files asked for, by name.
    pub files: BTreeMap<String, String>,
    /// Those of them that are not plain text.
    pub binary: BTreeMap<String, Vec<u8>>,
    /// Absent where the program still waits.
    pub exit: Option<i32>,
}

/// What other seeds do to a recording.
pub enum Variation {
    None,
    /// The transcript with wildcards for what varies.
    Wildcards(String),
    /// Chance decides what is asked and when the program ends.
    Course,
}

impl Recording {
    /// Plays the plan. The inner error says why the run is no model for others.
    pub fn make(stage: &Arc<Stage>, plan: Plan, files: &[String]) -> Result<Result<Self, String>> {
        let (mut screens, mut paints) = (Vec::new(), Vec::new());
        let mut run = stage.follow(&plan, |_, run| {
            screens.push(run.screen().to_owned());
            paints.push(screen::paints(run));
        })?;
        let unread = plan.inputs.len() - run.inputs();
        if plan.launch.screen.is_some() {
            // A game that sleeps between its frames takes a moment to read its last key.
            if !matches!(plan.inputs.last(), None | Some((Input::Wait(_), _))) {
                run.wait(TIME_TO_END)?;
            }
            if let Some(last) = screens.last_mut().filter(|_| !run.is_waiting()) {
                *last = all_text(&run);
            }
        } else if pause::skip_request(&mut run)? {
            screens.pop();
            screens.push(run.screen().to_owned());
        }
        let exit = match (run.mishap(), run.stop()) {
            (Some(mishap), _) => return Ok(Err(mishap.to_string())),
            _ if unread > 0 => return Ok(Err(OutOfStep::EndedEarly { unread }.to_string())),
            (_, Stop::Ended(Ending::Exited(code))) => Some(*code),
            _ => None,
        };
        let (mut texts, mut binary) = (BTreeMap::new(), BTreeMap::new());
        for name in files {
            let Some(bytes) = run.read_file(name) else {
                return Ok(Err(format!("The program wrote no file {name}.")));
            };
            match Stored::of(&bytes) {
                Stored::Text(text) => drop(texts.insert(name.clone(), text)),
                Stored::Binary { .. } => drop(binary.insert(name.clone(), bytes)),
            }
        }
        Ok(Ok(Self { plan, screens, paints, files: texts, binary, exit }))
    }

    /// Whether the program still holds its answer back, as one does that reads to the end of its input:
    /// it has printed nothing at all, or it met the last line with silence and has more to say
    /// once the input ends.
    pub fn is_unanswered(&self, stage: &Arc<Stage>) -> Result<bool> {
        let [_, answers @ ..] = &self.screens[..] else { return Ok(false) };
        let is_blank = |screen: &String| screen.trim().is_empty();
        if self.exit.is_some() || self.plan.launch.screen.is_some() {
            return Ok(false);
        } else if self.screens.iter().all(is_blank) {
            return Ok(true);
        } else if !answers.last().is_some_and(is_blank) {
            return Ok(false);
        }
        let mut run = stage.follow(&self.plan, |_, _| {})?;
        run.send(Input::End, Steer::default())?;
        Ok(run.mishap().is_none() && !run.is_waiting() && !run.screen().trim().is_empty())
    }

    /// The transcript that only this exact output matches.
    pub fn exact(&self, check_exit: bool) -> Result<String> {
        self.write(check_exit, &[self])
    }

    pub fn variation(&self, stage: &Arc<Stage>, check_exit: bool) -> Result<Variation> {
        let mut others = Vec::new();
        for step in 1..=OTHER_SEEDS {
            match self.under_other_seed(stage, step)? {
                Some(other) if other.binary == self.binary => others.push(other),
                _ => return Ok(Variation::Course),
            }
        }
        if others.iter().all(|other| (&other.screens, &other.files) == (&self.screens, &self.files))
        {
            return Ok(Variation::None);
        }
        self.write(check_exit, &std::iter::once(self).chain(&others).collect::<Vec<_>>())
            .map(Variation::Wildcards)
    }

    /// The transcript that all these versions of the run match.
    fn write(&self, check_exit: bool, versions: &[&Self]) -> Result<String> {
        if self.plan.launch.screen.is_some() {
            return self.settings(check_exit, versions).above(&screen::body(versions));
        }
        let screens: Vec<_> = (0..self.screens.len())
            .map(|index| generalise(versions, |version| version.screens.get(index)))
            .collect();
        self.settings(check_exit, versions).above(&write::body(&screens, &self.plan.inputs))
    }

    pub(super) fn settings(&self, check_exit: bool, versions: &[&Self]) -> Settings<'_> {
        let file = |name: &String| {
            let text = generalise(versions, |version| version.files.get(name)).join("\n");
            (name.clone(), Stored::Text(text))
        };
        let binary = self.binary.iter().map(|(name, bytes)| (name.clone(), Stored::of(bytes)));
        let launch = &self.plan.launch;
        Settings {
            format: 1,
            wording: None,
            screen: launch.screen.map(|_| true),
            seed: Some(launch.seed).filter(|seed| *seed != 0),
            args: &launch.args,
            exit: self.exit.filter(|_| check_exit),
            ends: self.exit.is_none().then_some("waiting"),
            files: launch.files.iter().map(|(name, it)| (name.clone(), Stored::of(it))).collect(),
            writes: self.files.keys().map(file).chain(binary).collect(),
        }
    }

    /// The same run under the seed that lies this many after its own, if the input fits there.
    pub fn under_other_seed(&self, stage: &Arc<Stage>, step: u64) -> Result<Option<Self>> {
        let seed = self.plan.launch.seed.wrapping_add(step);
        let launch = Launch { seed, ..self.plan.launch.clone() };
        let names: Vec<String> = self.files.keys().chain(self.binary.keys()).cloned().collect();
        let other = Self::make(stage, Plan { launch, inputs: self.plan.inputs.clone() }, &names)?;
        Ok(other.ok().filter(|other| other.exit.is_some() == self.exit.is_some()))
    }
}

fn generalise(
    versions: &[&Recording],
    text: impl Fn(&Recording) -> Option<&String>,
) -> Vec<String> {
    let texts = versions.iter().filter_map(|version| text(version)).map(String::as_str);
    vary::generalise(&texts.collect::<Vec<_>>())
}

#[derive(serde::Serialize)]
pub(super) struct Settings<'a> {
    format: u32,
    pub wording: Option<&'a str>,
    screen: Option<bool>,
    seed: Option<u64>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    args: &'a [String],
    exit: Option<i32>,
    pub ends: Option<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, Stored>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    writes: BTreeMap<String, Stored>,
}

impl Settings<'_> {
    /// The transcript that has these settings and this text below them.
    pub fn above(&self, body: &str) -> Result<String> {
        let settings = toml::to_string(self)
            .map_err(|error| Error::Usage(format!("cannot write the settings: {error}")))?;
        Ok(write::transcript(&settings, body))
    }
}
