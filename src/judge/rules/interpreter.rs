//! Sets up a Lua state with the API and its limits, and runs a script in it.

use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, HookTriggers, Lua, LuaOptions, StdLib, Value, Variadic, VmState};

use super::referee::Referee;
use super::state::{Native, Role, State, unknown};
use super::{library, parallel, runs, strings, verdicts};
use crate::judge::evidence::Evidence;
use crate::model::{Error, Rand, Result, suggestion};
use crate::spec::{self, Spec};

pub const API: &str = include_str!("api.lua");
const SANDBOX: &str = include_str!("sandbox.lua");
pub const MOST_MEMORY: usize = 64 << 20;
const INSTRUCTIONS_A_TICK: u32 = 100_003;

/// Does `work` in a fresh state, and returns its result with the evidence gathered.
pub fn run<T>(
    referee: &Arc<Referee>,
    role: Role,
    work: impl FnOnce(&Lua) -> mlua::Result<T>,
) -> Result<(T, Evidence)> {
    let state = Rc::new(State::new(referee.clone(), role));
    let lua = prepare(&state).map_err(|error| Error::io("start Lua", error))?;
    let result = work(&lua);
    runs::close_all(&state);
    if let Some(fatal) = state.fatal.take() {
        return Err(fatal);
    }
    match result {
        Ok(value) => Ok((value, state.evidence.take())),
        Err(error) => {
            let (message, traceback) = explain(&error);
            Err(referee.spec.script_error(&referee.script, &message, &traceback))
        }
    }
}

fn prepare(state: &Rc<State>) -> mlua::Result<Lua> {
    let lua = Lua::new_with(
        StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8 | StdLib::COROUTINE,
        LuaOptions::default(),
    )?;
    // Unit tests write their stand-in programs as coroutines. In a referee, one could catch a fault of ours.
    if state.referee.stage.is_some() {
        lua.globals().raw_remove("coroutine")?;
    }
    lua.set_memory_limit(MOST_MEMORY)?;
    let native = Native { lua: &lua, table: lua.create_table()?, state };
    define_settings(&native)?;
    runs::define(&native)?;
    super::screens::define(&native)?;
    verdicts::define(&native)?;
    parallel::define(&native, |referee, role, work| run(referee, role, work))?;
    strings::define(&native)?;
    for source in [API, SANDBOX] {
        library::load(&lua, "=api", source)?.call::<()>(&native.table)?;
    }
    lua.set_app_data(state.clone());
    let clock = state.clone();
    let tick = move |_: &Lua, _: &mlua::debug::Debug| {
        clock.spend(INSTRUCTIONS_A_TICK.into()).map(|()| VmState::Continue)
    };
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_A_TICK), tick)?;
    Ok(lua)
}

fn define_settings(native: &Native) -> mlua::Result<()> {
    let referee = &native.state.referee;
    let params = native.lua.create_table()?;
    for (name, value) in &referee.spec.parameters {
        match value {
            spec::Value::Switch(on) => params.set(name.as_str(), *on)?,
            spec::Value::Number(number) => params.set(name.as_str(), *number)?,
            spec::Value::Text(text) => params.set(name.as_str(), text.as_str())?,
        }
    }
    native.table.set("params", params)?;
    native.table.set("rand_max", if referee.spec.rand == Rand::Msvc { 32767 } else { i32::MAX })?;
    let worker = if let Role::Worker(item) = native.state.role { item as i64 + 1 } else { 0 };
    native.table.set("seed", referee.world_seed(worker).cast_signed())?;
    native.table.set("tracing", referee.tracing)?;
    native.define("stored", |_, state, name: String| {
        let spec = &state.referee.spec;
        if state.referee.stage.is_some() {
            return Err(mlua::Error::runtime("only a unit test can read a stored screen"));
        }
        spec.screen(&name).ok_or_else(|| {
            let help = suggestion(&name, spec.screens());
            mlua::Error::runtime(format!("there is no stored screen named `{name}`; {help}"))
        })
    })?;
    native.define("check_alive", |_, state, ()| state.spend(0))?;
    native.define("module", |lua, state, name: String| {
        load_script(lua, &state.referee.spec, &format!("{}.lua", name.replace('.', "/")))
    })?;
    native.define("unknown_global", |_, _, (table, name)| {
        Err::<(), _>(unknown("function or variable", name, &[table]))
    })?;
    native.define("unknown_parameter", |_, _, (table, name)| {
        Err::<(), _>(unknown("parameter", name, &[table]))
    })?;
    native.define("print", |_, _, values: Variadic<Value>| {
        let words: Vec<String> =
            values.iter().map(|value| value.to_string().unwrap_or_default()).collect();
        anstream::eprintln!("{}", crate::text::harmless(&words.join("\t")));
        Ok(())
    })
}

/// A spec's own script comes before a module of the library with the same path.
pub fn load_script(lua: &Lua, spec: &Spec, path: &str) -> mlua::Result<Function> {
    if let Some(bytecode) = spec.scripts.get(path) {
        return lua.load(bytecode.as_slice()).set_mode(ChunkMode::Binary).into_function();
    }
    library::module(lua, path).unwrap_or_else(|| {
        let shipped: Vec<String> = library::modules().map(|(path, _)| path).collect();
        let help = match path.starts_with("referee/") {
            true => suggestion(path, shipped.iter().map(String::as_str)),
            false => suggestion(path, spec.scripts.keys().map(String::as_str)),
        };
        Err(mlua::Error::runtime(format!("the spec has no script named `{path}`; {help}")))
    })
}

/// An error's own message, and the calls that led to it.
pub fn explain(error: &mlua::Error) -> (String, String) {
    match error {
        mlua::Error::CallbackError { traceback, cause } => {
            let (message, inner) = explain(cause);
            (message, format!("{inner}\n{traceback}"))
        }
        mlua::Error::RuntimeError(text) => {
            let (message, traceback) = text.split_once("\nstack traceback:").unwrap_or((text, ""));
            (message.to_owned(), traceback.to_owned())
        }
        mlua::Error::MemoryError(_) => (
            format!("the script has used up its {} MB of memory", MOST_MEMORY >> 20),
            String::new(),
        ),
        other => (other.to_string(), String::new()),
    }
}
