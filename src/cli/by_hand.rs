//! A person at the keyboard plays a run.

use std::io::{self, BufRead, IsTerminal, Read};

use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

use super::output;
use crate::model::{Error, Input, Key, LONGEST_LINE, Result, Steer};
use crate::play::stage::Run;
use crate::play::{plan, screen};
use crate::run::{self, Stop};
use crate::text;

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";

/// Shows the run and types what the person types, until the program ends or the person does, with
/// Ctrl-D. `watch` sees every turn: the first, and then each input with what it led to.
pub fn play(run: &mut Run, mut watch: impl FnMut(Option<&Input>, &Run)) -> Result<()> {
    let at_keyboard = io::stdin().is_terminal();
    show(run)?;
    watch(None, run);
    while let Stop::Waiting { raw, .. } = *run.stop() {
        let by_key = raw && at_keyboard;
        let typed = if by_key { read_key() } else { read_line() };
        let Some(input) = typed.map_err(|error| Error::io("read the keyboard", error))? else {
            break;
        };
        if by_key || !at_keyboard {
            output::plain(&(plan::shown(&input) + "\n"))?;
        }
        run.send(input.clone(), Steer::default())?;
        show(run)?;
        watch(Some(&input), run);
    }
    end_line(run)
}

/// Ends the line that a run's last screen leaves open.
pub fn end_line(run: &Run) -> Result<()> {
    let is_mid_line = !run.screen().is_empty() && !run.screen().ends_with('\n');
    output::plain(if is_mid_line { "\n" } else { "" })
}

fn show(run: &Run) -> Result<()> {
    match run.mishap() {
        Some(_) => output::plain(&screen::excerpt(run.screen())),
        None => output::plain(&text::harmless(run.screen())),
    }
}

fn read_line() -> io::Result<Option<Input>> {
    let mut line = Vec::new();
    let length = io::stdin().lock().take(LONGEST_LINE as u64).read_until(b'\n', &mut line)?;
    let text = text::decode(&line);
    Ok((length > 0).then(|| Input::Line(text.trim_end_matches('\n').to_owned())))
}

fn read_key() -> io::Result<Option<Input>> {
    let mut keyboard = io::stdin().lock();
    let usual = tcgetattr(&keyboard)?;
    let mut single_keys = usual.clone();
    // Ctrl-C comes as a key too, so that the terminal is put back before we stop.
    single_keys.local_modes -= LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
    single_keys.special_codes[SpecialCodeIndex::VMIN] = 1;
    tcsetattr(&keyboard, OptionalActions::Now, &single_keys)?;
    let keys = keyboard.fill_buf().map(<[u8]>::to_vec);
    tcsetattr(&keyboard, OptionalActions::Now, &usual)?;
    let keys = keys?;
    keyboard.consume(keys.len());
    Ok(match &*String::from_utf8_lossy(&keys) {
        "" | CTRL_D => None,
        CTRL_C => run::stop_everything(),
        "\n" | "\r" => Some(Input::Line(String::new())),
        key if key.chars().count() == 1 && !key.contains(char::is_control) => {
            Some(Input::Line(key.to_owned()))
        }
        keys => Some(match Key::all_in(keys)[..] {
            [key] => Input::Press(key),
            _ => Input::Keys(keys.to_owned()),
        }),
    })
}
