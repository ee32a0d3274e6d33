//! A whole run, written as the words that `ttygrade replay --run` takes.

use percent_encoding::{
    AsciiSet, CONTROLS, percent_decode_str, percent_encode, utf8_percent_encode,
};

use crate::model::path::stays_inside;
use crate::model::{Input, Key, LONGEST_LINE, LONGEST_WAIT, Launch, Size, Steer};

/// What would confuse the words, or a shell's single quotes.
const ESCAPED: &AsciiSet =
    &CONTROLS.add(b' ').add(b'%').add(b'@').add(b'+').add(b'*').add(b'\'').add(b':');
/// A run may have this many inputs.
pub const MOST_INPUTS: usize = 50_000;
pub const MOST_DRAWS: usize = 4096;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    pub launch: Launch,
    pub inputs: Vec<(Input, Steer)>,
}

fn encode(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// Equal neighbours become one word with a count, as in `c*12`.
fn repeats(words: &[String], sign: char) -> Vec<String> {
    let runs = words.chunk_by(|a, b| a == b);
    runs.map(
        |run| if run.len() > 1 { format!("{}{sign}{}", run[0], run.len()) } else { run.concat() },
    )
    .collect()
}

fn word_for((input, steer): &(Input, Steer)) -> String {
    let typed = match input {
        Input::Line(line) if line.is_empty() => "@enter".to_owned(),
        Input::Line(line) => encode(line),
        Input::Keys(keys) => format!("@keys={}", encode(keys)),
        Input::Press(key) => format!("@press={}", encode(&key.to_string())),
        Input::Wait(time) => format!("@wait={time}"),
        Input::End => "@eof".to_owned(),
    };
    let draws: Vec<String> = steer.draws.iter().map(u32::to_string).collect();
    let changes = [
        steer.rand.map(|state| format!("+rand={state}")),
        steer.clock.map(|time| format!("+clock={time}")),
        steer.seed.map(|seed| format!("+seed={seed}")),
        (steer.wait > 0).then(|| format!("+wait={}", steer.wait)),
        (!draws.is_empty()).then(|| format!("+draws={}", repeats(&draws, 'x').join(","))),
    ];
    std::iter::once(typed).chain(changes.into_iter().flatten()).collect()
}

impl std::fmt::Display for Plan {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Launch { seed, clock, rand, wide_clock, screen, args, files } = &self.launch;
        let mut words = vec![format!("@seed={seed}")];
        words.extend(clock.map(|time| format!("@clock={time}")));
        words.extend(rand.map(|state| format!("@rand={state}")));
        words.extend(wide_clock.then(|| "@wide".to_owned()));
        words.extend(screen.map(|Size { columns, rows }| format!("@screen={columns}x{rows}")));
        words.extend(args.iter().map(|arg| format!("@arg={}", encode(arg))));
        words.extend(files.iter().map(|(name, bytes)| {
            format!("@file={}:{}", encode(name), percent_encode(bytes, ESCAPED))
        }));
        words.extend(repeats(&self.inputs.iter().map(word_for).collect::<Vec<_>>(), '*'));
        out.write_str(&words.join(" "))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a step of a run; copy the whole command from the report")]
pub struct BadWord(String);

impl std::str::FromStr for Plan {
    type Err = BadWord;

    fn from_str(words: &str) -> Result<Self, BadWord> {
        let mut plan = Self::default();
        for word in words.split_whitespace() {
            plan.read(word).ok_or_else(|| BadWord(crate::text::shorten(word, 60).into_owned()))?;
        }
        Ok(plan)
    }
}

fn decode(text: &str) -> Option<String> {
    Some(percent_decode_str(text).decode_utf8().ok()?.into_owned())
}

/// A word and its count, which must fit in the room left.
fn counted(word: &str, sign: char, room: usize) -> Option<(&str, usize)> {
    let (word, count) = word.split_once(sign).unwrap_or((word, "1"));
    Some((word, count.parse().ok().filter(|count| *count <= room)?))
}

impl Plan {
    fn read(&mut self, word: &str) -> Option<()> {
        match word.split_once('=').unwrap_or((word, "")) {
            ("@seed", seed) => self.launch.seed = seed.parse().ok()?,
            ("@clock", time) => self.launch.clock = Some(time.parse().ok()?),
            ("@rand", state) => self.launch.rand = Some(state.parse().ok()?),
            ("@wide", "") => self.launch.wide_clock = true,
            ("@screen", size) => self.launch.screen = Some(Size::read(size)?),
            ("@arg", arg) => self.launch.args.push(decode(arg)?),
            ("@file", file) => {
                let (name, text) = file.split_once(':')?;
                self.launch.files.insert(
                    decode(name).filter(|name| stays_inside(name))?,
                    percent_decode_str(text).collect(),
                );
            }
            _ => {
                let (word, count) = counted(word, '*', MOST_INPUTS - self.inputs.len())?;
                self.inputs.extend(std::iter::repeat_n(read_input(word)?, count));
            }
        }
        Some(())
    }
}

fn read_input(word: &str) -> Option<(Input, Steer)> {
    let mut pieces = word.split('+');
    let deliverable = |text: &str| decode(text).filter(|text| text.len() <= LONGEST_LINE);
    let time = |text: &str| text.parse().ok().filter(|time| *time <= LONGEST_WAIT);
    let typed = pieces.next()?;
    let input = match typed.split_once('=').unwrap_or((typed, "")) {
        ("@enter", "") => Input::Line(String::new()),
        ("@eof", "") => Input::End,
        ("@keys", keys) => Input::Keys(deliverable(keys)?),
        ("@press", name) => Input::Press(Key::named(&decode(name)?)?),
        ("@wait", wait) => Input::Wait(time(wait)?),
        _ if typed.starts_with('@') => return None,
        _ => Input::Line(deliverable(typed)?),
    };
    let mut steer = Steer::default();
    for change in pieces {
        match change.split_once('=')? {
            ("rand", state) => steer.rand = Some(state.parse().ok()?),
            ("clock", time) => steer.clock = Some(time.parse().ok()?),
            ("seed", seed) => steer.seed = Some(seed.parse().ok()?),
            ("wait", wait) => steer.wait = time(wait)?,
            ("draws", draws) => {
                for draw in draws.split(',') {
                    let (draw, count) = counted(draw, 'x', MOST_DRAWS - steer.draws.len())?;
                    steer.draws.extend(std::iter::repeat_n(draw.parse::<u32>().ok()?, count));
                }
            }
            _ => return None,
        }
    }
    Some((input, steer))
}

/// An input as a report shows it.
pub fn shown(input: &Input) -> String {
    match input {
        Input::Line(text) | Input::Keys(text) => {
            crate::text::harmless(&crate::text::shorten(text, 200)).replace('\n', "␊")
        }
        Input::Press(key) => crate::text::harmless(&key.to_string()).into_owned(),
        Input::Wait(time) => format!("{time} ms"),
        Input::End => "^D".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_plan_survives_its_words(
            lines in prop::collection::vec(("[ab @+*%'=:é\u{a0}]{0,3}", 0..6u32, prop::collection::vec(0..2u32, 0..4)), 0..8),
            arg in "\\PC{0,5}",
        ) {
            let inputs = lines.into_iter().map(|(text, kind, draws)| {
                let input = match kind { 0 => Input::Keys(text), 1 => Input::End, 4 => Input::Wait(200), 5 => Input::Press(Key::named(&text).or(Key::named("up")).unwrap()), _ => Input::Line(text) };
                (input, Steer { rand: (kind == 2).then_some(7), wait: kind % 2 * 50, draws, ..Steer::default() })
            });
            let launch = Launch { seed: 9, wide_clock: true, screen: Size::read("80x24"), args: vec![arg.clone()], files: [("a b".into(), [arg.as_bytes(), b"\xff\0"].concat().into())].into(), ..Launch::default() };
            let plan = Plan { launch, inputs: inputs.collect() };
            prop_assert_eq!(plan.to_string().parse::<Plan>().unwrap(), plan);
        }
    }

    #[test]
    fn words_past_the_limits_are_refused() {
        for words in [
            "c*99999999999",
            "c+draws=1x99999",
            "@file=../x:1",
            "@nothing",
            "c+speed=1",
            "@wait=60001",
            "@screen=999x9",
        ] {
            assert!(words.parse::<Plan>().is_err(), "{words}");
        }
    }
}
