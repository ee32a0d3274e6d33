//! Keys and waits as people write them, in a transcript's marks and after `--press`.

use crate::model::{Input, Key, LONGEST_WAIT, suggestion};
use crate::text::shorten;

/// One word may repeat its step this often.
const MOST_REPEATS: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum BadStep {
    #[error("there is no key named `{}`", shorten(.0, 40))]
    Key(String),
    #[error("`{}` is not a time from 1 ms to {} s", shorten(.0, 40), LONGEST_WAIT / 1000)]
    Time(String),
    #[error("a step can be repeated from 1 to {MOST_REPEATS} times")]
    Repeats,
}

impl BadStep {
    pub fn help(&self) -> String {
        match self {
            Self::Key(name) => suggestion(name, Key::names()),
            Self::Time(_) => "write it as in 200ms or 2s".to_owned(),
            Self::Repeats => "write it as in right*3".to_owned(),
        }
    }
}

/// Reads `200`, `200ms`, `200 ms` or `1.5s`.
pub fn wait(written: &str) -> Result<Input, BadStep> {
    let (number, unit) = match (written.strip_suffix("ms"), written.strip_suffix('s')) {
        (None, Some(seconds)) => (seconds, 1000.0),
        (milliseconds, _) => (milliseconds.unwrap_or(written), 1.0),
    };
    let time = number.trim().parse::<f64>().ok().map(|number| (number * unit).round());
    time.filter(|time| (1.0..=f64::from(LONGEST_WAIT)).contains(time))
        .map(|time| Input::Wait(time as u32))
        .ok_or_else(|| BadStep::Time(written.to_owned()))
}

/// Reads words such as `right*3 200ms [[Ada]] q`.
pub fn read(words: &str) -> Result<Vec<Input>, BadStep> {
    let mut inputs = Vec::new();
    for word in words.split_whitespace() {
        let repeated = word.rsplit_once('*').filter(|(step, times)| {
            !step.is_empty() && times.starts_with(|c: char| c.is_ascii_digit())
        });
        let (step, times) = repeated.unwrap_or((word, "1"));
        inputs.extend(std::iter::repeat_n(one(step)?, repeats(times)?));
    }
    Ok(inputs)
}

pub(super) fn repeats(times: &str) -> Result<usize, BadStep> {
    times.parse().ok().filter(|times| (1..=MOST_REPEATS).contains(times)).ok_or(BadStep::Repeats)
}

fn one(word: &str) -> Result<Input, BadStep> {
    let line = word.strip_prefix("[[").and_then(|line| line.strip_suffix("]]"));
    let is_time = word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with('s');
    match (Key::named(word), line) {
        (Some(key), _) => Ok(Input::Press(key)),
        (_, Some(line)) => Ok(Input::Line(line.to_owned())),
        _ if is_time => wait(word),
        _ => Err(BadStep::Key(word.to_owned())),
    }
}
