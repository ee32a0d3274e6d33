//! What belongs to one Lua state: its open runs, its time, and the evidence that it gathers.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table, Value};

use super::referee::Referee;
use crate::judge::evidence::{Evidence, Risk};
use crate::model::{Error, Result, suggestion};
use crate::play::stage::Run;

/// Time is counted in instructions, so that a busy machine gives the same result.
const MOST_INSTRUCTIONS: u64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Main,
    /// It serves one item of `parallel`.
    Worker(usize),
}

pub struct Open {
    pub run: Run,
    pub risk: Risk,
    /// How often each question has been answered, where a person has given answers.
    pub asked: HashMap<String, usize>,
    /// The milliseconds that passed with the last input.
    pub waited_after_input: u32,
}

#[derive(Default)]
pub struct Runs {
    pub open: BTreeMap<i64, Open>,
    pub started: i64,
}

pub struct State {
    pub referee: Arc<Referee>,
    pub role: Role,
    pub evidence: RefCell<Evidence>,
    pub runs: RefCell<Runs>,
    /// An error that the script may not catch, because it is not the script's to handle.
    pub fatal: RefCell<Option<Error>>,
    instructions: Cell<u64>,
}

impl State {
    pub fn new(referee: Arc<Referee>, role: Role) -> Self {
        let (evidence, runs, fatal, instructions) = Default::default();
        Self { referee, role, evidence, runs, fatal, instructions }
    }

    /// Lets an error of the harness end the script.
    pub fn or_end_script<T>(&self, result: Result<T>) -> mlua::Result<T> {
        result.map_err(|error| {
            let message = error.to_string();
            self.fatal.borrow_mut().get_or_insert(error);
            mlua::Error::runtime(message)
        })
    }

    /// Charges the script for work done on its behalf.
    pub fn spend(&self, instructions: u64) -> mlua::Result<()> {
        self.instructions.set(self.instructions.get() + instructions);
        if self.instructions.get() > MOST_INSTRUCTIONS {
            return Err(mlua::Error::runtime(
                "the script has used up its time; look for a loop that never ends",
            ));
        }
        match self.fatal.borrow().as_ref() {
            Some(error) => Err(mlua::Error::runtime(error)),
            None => Ok(()),
        }
    }
}

/// Gives the script of this state just so many more instructions.
pub fn allow(lua: &Lua, instructions: u64) {
    if let Some(state) = lua.app_data_ref::<Rc<State>>() {
        state.instructions.set(MOST_INSTRUCTIONS.saturating_sub(instructions));
    }
}

/// The table of Rust functions behind the API.
pub struct Native<'a> {
    pub lua: &'a Lua,
    pub table: Table,
    pub state: &'a Rc<State>,
}

impl Native<'_> {
    pub fn define<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, &State, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let state = self.state.clone();
        self.table.set(
            name,
            self.lua.create_function(move |lua, arguments| function(lua, &state, arguments))?,
        )
    }
}

/// The error for a name that is a key of none of these tables.
pub fn unknown(kind: &str, name: Value, tables: &[Table]) -> mlua::Error {
    let name = name.to_string().unwrap_or_default();
    let keys = tables.iter().flat_map(|table| table.pairs::<Value, Value>().flatten());
    let mut known: Vec<String> =
        keys.filter_map(|(key, _)| Some(key.as_string()?.to_string_lossy())).collect();
    known.sort();
    mlua::Error::runtime(format!(
        "there is no {kind} named `{name}`; {}",
        suggestion(&name, known.iter().map(String::as_str))
    ))
}
