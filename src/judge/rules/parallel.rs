//! `parallel`: one call for each item, each in a Lua state of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use mlua::{Function, IntoLua, Lua, Table, Value};

use super::referee::Referee;
use super::state::{Native, Role, State};
use crate::jobs;
use crate::judge::evidence::Evidence;
use crate::model::Result;
use crate::play::stage::Mark;

const DEEPEST: usize = 64;
const MOST_VALUES: usize = 2_000_000;
/// What a fresh state costs of the script's time, in instructions.
const STATE_COST: u64 = 50_000;

/// A value on its way between two states.
pub enum Plain {
    Nil,
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Text(Vec<u8>),
    Mark(Mark),
    Table(Vec<(Plain, Plain)>),
}

impl Plain {
    fn copy(value: Value) -> mlua::Result<Self> {
        Self::copy_within(value, DEEPEST, &mut { MOST_VALUES })
    }

    fn copy_within(value: Value, depth: usize, room: &mut usize) -> mlua::Result<Self> {
        let too_large = || {
            mlua::Error::runtime(
                "this table is too large or too deep to copy; does it hold itself?",
            )
        };
        *room = room.checked_sub(1).ok_or_else(too_large)?;
        Ok(match value {
            Value::Nil => Self::Nil,
            Value::Boolean(value) => Self::Boolean(value),
            Value::Integer(value) => Self::Integer(value),
            Value::Number(value) => Self::Number(value),
            Value::String(text) => Self::Text(text.as_bytes().to_vec()),
            Value::UserData(mark) if mark.is::<Mark>() => {
                Self::Mark(mark.borrow::<Mark>()?.clone())
            }
            Value::Table(table) => {
                let depth = depth.checked_sub(1).ok_or_else(too_large)?;
                let mut entries = Vec::new();
                table.for_each(|key, value| {
                    entries.push((
                        Self::copy_within(key, depth, room)?,
                        Self::copy_within(value, depth, room)?,
                    ));
                    Ok(())
                })?;
                Self::Table(entries)
            }
            other => {
                return Err(mlua::Error::runtime(format!(
                    "`parallel` cannot copy a {}",
                    other.type_name()
                )));
            }
        })
    }
}

impl IntoLua for &Plain {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Plain::Nil => Ok(Value::Nil),
            Plain::Boolean(value) => value.into_lua(lua),
            Plain::Integer(value) => value.into_lua(lua),
            Plain::Number(value) => value.into_lua(lua),
            Plain::Text(bytes) => lua.create_string(bytes).map(Value::String),
            Plain::Mark(mark) => mark.clone().into_lua(lua),
            Plain::Table(entries) => lua
                .create_table_from(entries.iter().map(|(key, value)| (key, value)))
                .map(Value::Table),
        }
    }
}

/// Does some work in a fresh Lua state.
type InFreshState =
    fn(&Arc<Referee>, Role, &dyn Fn(&Lua) -> mlua::Result<Plain>) -> Result<(Plain, Evidence)>;

pub fn define(native: &Native, run: InFreshState) -> mlua::Result<()> {
    native.define("parallel", move |lua, state, arguments| parallel(lua, state, run, arguments))
}

fn parallel(
    lua: &Lua,
    state: &State,
    run: InFreshState,
    (items, module, field): (Vec<Value>, String, String),
) -> mlua::Result<Table> {
    if state.role != Role::Main {
        return Err(mlua::Error::runtime("`parallel` cannot be called from within `parallel`"));
    }
    state.spend(STATE_COST * items.len() as u64)?;
    let numbered =
        items.into_iter().enumerate().map(|(index, item)| Ok((index, Plain::copy(item)?)));
    let items: Vec<(usize, Plain)> = numbered.collect::<mlua::Result<_>>()?;
    let referee = &state.referee;
    let failed = AtomicBool::new(false);
    let outcomes = jobs::map(&items, referee.jobs, |(index, item)| {
        let call = |lua: &Lua| {
            let module: Table = lua.globals().get::<Function>("require")?.call(module.as_str())?;
            Plain::copy(module.get::<Function>(field.as_str())?.call(item)?)
        };
        let outcome =
            (!failed.load(Ordering::Relaxed)).then(|| run(referee, Role::Worker(*index), &call))?;
        failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
        Some(outcome)
    });
    let results = lua.create_table_with_capacity(items.len(), 0)?;
    for (index, outcome) in outcomes.into_iter().flatten().enumerate() {
        let (result, evidence) = state.or_end_script(outcome)?;
        state.evidence.borrow_mut().merge(evidence);
        results.raw_set(index + 1, &result)?;
    }
    Ok(results)
}
