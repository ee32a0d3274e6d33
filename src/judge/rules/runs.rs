//! The API's runs. In Lua a run is a plain table, whose fields are set after every turn.

use std::collections::{BTreeMap, HashMap};

use mlua::{IntoLua, Lua, Table, UserData, UserDataFields, Value};

use super::fields::{Fields, Text};
use super::state::{Native, Open, State, unknown};
use super::{parts, strings};
use crate::judge::evidence::Risk;
use crate::model::path::stays_inside;
use crate::model::{Input, LONGEST_LINE, LONGEST_WAIT, Launch, Steer, suggestion};
use crate::play::diagnosis::Mishap;
use crate::play::plan::MOST_DRAWS;
use crate::play::prompts::{self, Override};
use crate::play::stage::{Mark, Run};
use crate::run::{Ending, Stop, WorldLog};
use crate::spec::transcript::screen::TIME_FOR_A_KEY;

const MOST_OPEN: usize = 8;
/// What a run and an input cost of the script's time, in instructions.
pub const START_COST: u64 = 50_000;
pub const INPUT_COST: u64 = 1_000;
/// The key under which a run's table holds its number, and then what it leaves behind.
const HANDLE: i64 = 0;

/// What can still be asked of a run that has been closed.
struct Closed {
    mark: Mark,
    log: WorldLog,
}

impl UserData for Closed {}

impl UserData for Mark {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("inputs", |_, mark| Ok(mark.inputs));
        fields.add_field_method_get("text", |lua, mark| lua.create_string(trimmed(&mark.screen)));
    }
}

pub fn define(native: &Native) -> mlua::Result<()> {
    native.define("start", start)?;
    native.define("type", |lua, state, (run, Text(line), steer)| {
        send(lua, state, &run, Input::Line(line), steer)
    })?;
    native.define("keys", |lua, state, (run, Text(keys), steer)| {
        send(lua, state, &run, Input::Keys(keys), steer)
    })?;
    native.define("end_input", |lua, state, run| send(lua, state, &run, Input::End, None))?;
    native.define("suggest", suggest)?;
    native.define("answers_for", answers_for)?;
    native.define("field", field)?;
    native.define("mark", |_, state, run| mark(state, &run))?;
    native.define("world", world)?;
    native.define("file", |lua, state, (run, Text(name))| {
        let bytes = with_open(state, &run, |open| Ok(open.run.read_file(&name)))?;
        bytes.map(|bytes| lua.create_string(bytes)).transpose()
    })?;
    native.define("risk", |_, state, (run, part): (Table, Value)| {
        let risk = match part {
            Value::Nil => Risk::Completes,
            Value::Boolean(false) => Risk::Free,
            part => parts::one_part(state, &part.to_string()?)?.map_or(Risk::Free, Risk::Part),
        };
        with_open(state, &run, |open| {
            open.risk = risk;
            Ok(())
        })
    })?;
    native.define("close", |_, state, run: Table| {
        let handle = run.raw_get::<Value>(HANDLE)?.as_i64();
        let Some(open) = handle.and_then(|handle| state.runs.borrow_mut().open.remove(&handle))
        else {
            return Ok(());
        };
        retire(state, &open.run);
        run.raw_set(HANDLE, Closed { mark: open.run.mark(), log: open.run.world_log() })
    })
}

pub fn close_all(state: &State) {
    state.runs.take().open.values().for_each(|open| retire(state, &open.run));
}

fn retire(state: &State, run: &Run) {
    if state.referee.memory.is_none() {
        state.evidence.borrow_mut().keep(run, state.referee.hidden);
    }
}

pub fn with_open<T>(
    state: &State,
    run: &Table,
    work: impl FnOnce(&mut Open) -> mlua::Result<T>,
) -> mlua::Result<T> {
    let handle = run.raw_get::<Value>(HANDLE)?.as_i64();
    let mut runs = state.runs.borrow_mut();
    let open = handle.and_then(|handle| runs.open.get_mut(&handle));
    work(open.ok_or_else(|| mlua::Error::runtime("this is not an open run"))?)
}

/// Asks a run, open or closed.
fn ask<T>(
    state: &State,
    run: &Table,
    open: impl FnOnce(&Run) -> T,
    closed: impl FnOnce(&Closed) -> T,
) -> mlua::Result<T> {
    match run.raw_get(HANDLE)? {
        Value::UserData(remains) => Ok(closed(&*remains.borrow::<Closed>()?)),
        _ => with_open(state, run, |run| Ok(open(&run.run))),
    }
}

pub fn mark(state: &State, run: &Table) -> mlua::Result<Mark> {
    ask(state, run, Run::mark, |closed| closed.mark.clone())
}

fn start(lua: &Lua, state: &State, options: Option<Table>) -> mlua::Result<Table> {
    state.spend(START_COST)?;
    let options =
        Fields::new(options, &["seed", "clock", "rand", "wide_clock", "screen", "args", "files"])?;
    let files: BTreeMap<String, mlua::BString> = options.get("files")?.unwrap_or_default();
    if let Some(name) = files.keys().find(|name| !stays_inside(name)) {
        return Err(mlua::Error::runtime(format!(
            "`{name}` is not a name within the program's folder"
        )));
    }
    let launch = Launch {
        seed: state.referee.world_seed(options.get("seed")?.unwrap_or(0)),
        clock: options.get("clock")?,
        rand: options.get("rand")?.map(low_bits),
        wide_clock: options.get("wide_clock")?.unwrap_or(false),
        screen: options.get("screen")?.unwrap_or(false).then(|| state.referee.spec.screen.size()),
        args: options.get("args")?.unwrap_or_default(),
        files: files.into_iter().map(|(name, bytes)| (name, bytes[..].into())).collect(),
    };
    make_room(state)?;
    let open = Open {
        run: state.or_end_script(state.referee.stage()?.start(launch))?,
        risk: Risk::Completes,
        asked: HashMap::new(),
        waited_after_input: 0,
    };
    let table = lua.create_table_with_capacity(0, 8)?;
    publish(state, &table, &open)?;
    let mut runs = state.runs.borrow_mut();
    runs.started += 1;
    let handle = runs.started;
    runs.open.insert(handle, open);
    table.raw_set(HANDLE, handle)?;
    Ok(table)
}

/// Whether a run has ended depends on the program, so every run must be closed: else a script that
/// works for the model would fail on a program that goes on asking.
fn make_room(state: &State) -> mlua::Result<()> {
    if state.runs.borrow().open.len() >= MOST_OPEN {
        return Err(mlua::Error::runtime(format!(
            "{MOST_OPEN} runs are open already; close each with run:close()"
        )));
    }
    Ok(())
}

/// As C turns a number into the `unsigned` that `srand` takes.
fn low_bits(number: i64) -> u32 {
    number as u32
}

fn send(
    lua: &Lua,
    state: &State,
    run: &Table,
    input: Input,
    steer: Option<Table>,
) -> mlua::Result<Value> {
    send_steered(lua, state, run, input, read_steer(state, steer, TIME_FOR_A_KEY)?)
}

pub fn read_steer(state: &State, steer: Option<Table>, usual_wait: u32) -> mlua::Result<Steer> {
    let steer = Fields::new(steer, &["rand", "draws", "clock", "seed", "wait"])?;
    let steer = Steer {
        rand: steer.get("rand")?.map(low_bits),
        clock: steer.get("clock")?,
        seed: steer.get("seed")?.map(|seed| state.referee.world_seed(seed)),
        draws: steer.get("draws")?.unwrap_or_default(),
        wait: steer.get("wait")?.unwrap_or(usual_wait),
    };
    if steer.wait > LONGEST_WAIT {
        return Err(mlua::Error::runtime(format!(
            "a wait is from 0 to {LONGEST_WAIT} milliseconds"
        )));
    }
    if steer.draws.len() > MOST_DRAWS {
        return Err(mlua::Error::runtime(format!("`draws` may have {MOST_DRAWS} numbers")));
    }
    Ok(steer)
}

pub fn send_steered(
    lua: &Lua,
    state: &State,
    run: &Table,
    input: Input,
    mut steer: Steer,
) -> mlua::Result<Value> {
    state.spend(INPUT_COST)?;
    if matches!(&input, Input::Line(text) | Input::Keys(text) if text.len() > LONGEST_LINE) {
        return Err(mlua::Error::runtime(format!("an input may have {LONGEST_LINE} bytes")));
    }
    with_open(state, run, |open| {
        if !open.run.is_waiting() {
            return "".into_lua(lua);
        }
        if !state.referee.answers.entries().is_empty() {
            *open.asked.entry(prompts::question(open.run.screen())).or_default() += 1;
        }
        steer.wait = open.run.display().map_or(0, |_| steer.wait);
        open.waited_after_input = steer.wait;
        state.or_end_script(open.run.send(input, steer))?;
        publish(state, run, open)?;
        run.raw_get("text")
    })
}

fn trimmed(screen: &str) -> &str {
    screen.trim_end_matches([' ', '\t'])
}

/// Shows the turn just played to the evidence and to the script.
fn publish(state: &State, table: &Table, Open { run, risk, .. }: &Open) -> mlua::Result<()> {
    let referee = &state.referee;
    match referee.memory {
        Some(part) => {
            state.evidence.borrow_mut().witness_sanitized(run, part, *risk, referee.hidden)
        }
        None => state.evidence.borrow_mut().witness(run, *risk, referee.hidden),
    }
    table.raw_set("text", trimmed(run.screen()))?;
    table.raw_set("lines", Value::Nil)?;
    table.raw_set("coloured", run.is_coloured())?;
    table.raw_set("inputs", run.inputs())?;
    table.raw_set("waiting", run.is_waiting())?;
    table.raw_set("raw", matches!(run.stop(), Stop::Waiting { raw: true, .. }))?;
    match (run.stop(), run.mishap().map(Mishap::word)) {
        (_, Some(word)) => table.raw_set("ending", word),
        (Stop::Ended(Ending::Exited(code)), _) => {
            table.raw_set("ending", "exit").and_then(|()| table.raw_set("exit_code", *code))
        }
        (Stop::Ended(_), _) => table.raw_set("ending", "budget"),
        (Stop::Waiting { .. }, _) => Ok(()),
    }
}

/// A field that the table does not hold: `lines` is made when first asked for.
fn field(lua: &Lua, _: &State, (run, key, methods): (Table, Value, Table)) -> mlua::Result<Value> {
    match key.to_string()?.as_str() {
        "lines" => {
            let lines = lua.create_sequence_from(run.raw_get::<Text>("text")?.0.lines())?;
            run.raw_set("lines", &lines)?;
            Ok(Value::Table(lines))
        }
        "ending" | "exit_code" => Ok(Value::Nil),
        _ => {
            let absent =
                lua.create_table_from(["lines", "ending", "exit_code"].map(|name| (name, true)))?;
            Err(unknown("field of a run", key, &[run, methods, absent]))
        }
    }
}

fn world(lua: &Lua, state: &State, run: Table) -> mlua::Result<Table> {
    let log = ask(state, &run, Run::world_log, |closed| closed.log.clone())?;
    let counts = [
        ("seedings", log.seedings),
        ("draws", log.draws),
        ("entropy_reads", log.entropy_reads),
        ("clock_reads", log.clock_reads),
    ];
    let table = lua.create_table_from(counts)?;
    table.raw_set("seeds", log.seeds)?;
    Ok(table)
}

fn suggest(
    _: &Lua,
    state: &State,
    (run, values): (Table, Option<HashMap<String, Value>>),
) -> mlua::Result<(Option<String>, Option<String>)> {
    let referee = &state.referee;
    let names = || referee.spec.answers.iter().map(|rule| rule.name.as_str());
    let mut overrides = HashMap::new();
    for (name, value) in values.unwrap_or_default() {
        if !names().any(|known| known == name) {
            return Err(mlua::Error::runtime(format!(
                "the spec has no answer named `{name}`; {}",
                suggestion(&name, names())
            )));
        }
        overrides.insert(name, read_override(value)?);
    }
    with_open(state, &run, |open| {
        let found = prompts::answer(
            open.run.screen(),
            &referee.spec.answers,
            &overrides,
            &referee.answers,
            &open.asked,
        );
        Ok(found.filter(|_| open.run.is_waiting()).unzip())
    })
}

/// What a person says to the question on a screen, and every one of the spec's answers that fits it.
fn answers_for(lua: &Lua, state: &State, Text(screen): Text) -> mlua::Result<(Table, Table)> {
    let referee = &state.referee;
    state.evidence.borrow_mut().meet_question(prompts::foot(&screen));
    let hints = lua.create_table()?;
    for hint in prompts::hints(&screen, &referee.spec.answers, &HashMap::new()) {
        let fields = [("name", Some(hint.name)), ("key", hint.key.as_deref()), ("say", hint.say)];
        hints.raw_push(lua.create_table_from(fields)?)?;
    }
    Ok((lua.create_sequence_from(prompts::from_person(&screen, &referee.answers))?, hints))
}

fn read_override(value: Value) -> mlua::Result<Override> {
    Ok(match value {
        Value::Boolean(on) => Override { off: !on, ..Override::default() },
        Value::Table(table) => {
            let fields = Fields::new(Some(table), &["say", "choose"])?;
            let choose =
                fields.text("choose")?.map(|pattern| strings::compiled(&pattern)).transpose()?;
            Override { off: false, say: fields.text("say")?, choose }
        }
        other => Override { say: Some(other.to_string()?), ..Override::default() },
    })
}
