//! The API for full-screen runs: keys by name, time, and cells.

use mlua::{Lua, Table, Value};

use super::fields::Text;
use super::runs::{read_steer, send_steered, with_open};
use super::state::{Native, State};
use crate::model::{Input, Key, LONGEST_WAIT};
use crate::play::display::Display;
use crate::spec::transcript::screen::TIME_FOR_A_KEY;
use crate::spec::transcript::steps::BadStep;

pub fn define(native: &Native) -> mlua::Result<()> {
    native.define("press", press)?;
    native.define("wait", wait)?;
    native.define("cell", cell)?;
    native.define("cursor", |_, state, run| {
        let (row, column, is_visible) = on_display(state, &run, Display::cursor)?;
        Ok((row + 1, column + 1, is_visible))
    })
}

fn on_display<T>(state: &State, run: &Table, ask: impl FnOnce(&Display) -> T) -> mlua::Result<T> {
    with_open(state, run, |open| {
        let message = "this run has no screen; start it with `screen = true`";
        open.run.display().map(ask).ok_or_else(|| mlua::Error::runtime(message))
    })
}

fn press(
    lua: &Lua,
    state: &State,
    (run, Text(name), steer): (Table, Text, Option<Table>),
) -> mlua::Result<Value> {
    let key = Key::named(&name).ok_or_else(|| {
        let bad = BadStep::Key(name.clone());
        mlua::Error::runtime(format!("{bad}; {}", bad.help()))
    })?;
    send_steered(lua, state, &run, Input::Press(key), read_steer(state, steer, TIME_FOR_A_KEY)?)
}

/// The time counts from the last input, so that the time given to a key does not shift the frames.
fn wait(
    lua: &Lua,
    state: &State,
    (run, time, steer): (Table, i64, Option<Table>),
) -> mlua::Result<Value> {
    on_display(state, &run, |_| ())?;
    let time = u32::try_from(time).ok().filter(|time| *time <= LONGEST_WAIT).ok_or_else(|| {
        mlua::Error::runtime(format!("a wait is from 0 to {LONGEST_WAIT} milliseconds"))
    })?;
    let passed = with_open(state, &run, |open| Ok(open.waited_after_input))?;
    let steer = read_steer(state, steer, 0)?;
    send_steered(lua, state, &run, Input::Wait(time.saturating_sub(passed)), steer)
}

fn cell(
    lua: &Lua,
    state: &State,
    (run, row, column): (Table, i64, i64),
) -> mlua::Result<Option<Table>> {
    let index = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
    let found = on_display(state, &run, |display| display.cell(index(row)?, index(column)?))?;
    let table = found.map(|cell| {
        let text = cell.character.map(String::from).unwrap_or_default();
        let (colour, background) = (cell.colours.text.name(), cell.colours.background.name());
        lua.create_table_from([("text", &*text), ("colour", colour), ("background", background)])
    });
    table.transpose()
}
