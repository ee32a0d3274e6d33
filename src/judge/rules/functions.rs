//! Scripts that return one function: those that make inputs, and those that check an output.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Lua, Table, Value};

use super::state::{self, Role};
use super::{Referee, interpreter};
use crate::model::{Error, Result};
use crate::spec::Spec;
use crate::spec::cases::{Case, Generator};

/// For one call of the function.
const INSTRUCTIONS: u64 = 200_000_000;
/// `math.random()` gives one of this many fractions.
const FRACTIONS: i64 = 1 << 32;
/// One run in this many leans towards the ends of each range, and towards repeats.
const EDGY_EVERY: usize = 4;
/// A script that is offered simpler choices may want this many more, and no more.
const MOST_FURTHER_CHOICES: usize = 100;
const MOST_CHOICES: usize = 4_000_000;

/// One result of `math.random`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub value: i64,
    /// The value in its range that is nearest to zero.
    pub simplest: i64,
}

impl Choice {
    /// The value that is offered, brought into the range, or else the simplest.
    pub fn offered(value: Option<i64>, low: i64, high: i64) -> Self {
        Self { value: value.unwrap_or(0).clamp(low, high), simplest: 0.clamp(low, high) }
    }

    pub fn distance(&self) -> u64 {
        self.value.abs_diff(self.simplest)
    }

    /// The value, moved towards the simplest.
    pub fn nearer(&self, steps: u64) -> i64 {
        let steps = steps.min(self.distance());
        match self.value > self.simplest {
            true => self.value.saturating_sub_unsigned(steps),
            false => self.value.saturating_add_unsigned(steps),
        }
    }
}

/// One input, and the choices that led to it.
pub struct Made {
    pub case: Case,
    pub choices: Vec<Choice>,
}

/// What stands behind `math.random`.
struct Chance {
    random: fastrand::Rng,
    is_edgy: bool,
    /// Given in place of random values.
    offered: Option<Vec<i64>>,
    made: Vec<Choice>,
}

impl Chance {
    fn choose(&mut self, low: i64, high: i64) -> mlua::Result<i64> {
        let most = self.offered.as_ref().map_or(MOST_CHOICES, |it| it.len() + MOST_FURTHER_CHOICES);
        if low > high {
            return Err(mlua::Error::runtime(format!(
                "`math.random({low}, {high})` has an empty range"
            )));
        } else if self.made.len() >= most {
            let message = "the script never stops drawing numbers; look for a loop that never ends";
            return Err(mlua::Error::runtime(message));
        }
        let value = match &self.offered {
            Some(offered) => offered.get(self.made.len()).copied(),
            None if self.is_edgy && self.random.bool() => {
                let recent = &self.made[self.made.len().saturating_sub(4)..];
                let earlier = self.random.choice(recent).map_or(0, |choice| choice.value);
                let edges = [low, high, 0, earlier, earlier];
                let edge = self.random.choice(edges).filter(|edge| (low..=high).contains(edge));
                edge.or(Some(self.random.i64(low..=high)))
            }
            None => Some(self.random.i64(low..=high)),
        };
        let choice = Choice::offered(value, low, high);
        self.made.push(choice);
        Ok(choice.value)
    }
}

/// A script's function, ready to make inputs.
pub struct Maker<'a> {
    lua: &'a Lua,
    spec: &'a Spec,
    generator: &'a Generator,
    function: Function,
    chance: Rc<RefCell<Chance>>,
}

pub fn with_maker<T>(
    spec: &Spec,
    generator: &Generator,
    seed: u64,
    work: impl FnOnce(&mut Maker) -> Result<T>,
) -> Result<T> {
    in_state(spec, &generator.script, |lua| {
        let random = fastrand::Rng::with_seed(seed);
        let chance = Chance { random, is_edgy: false, offered: None, made: Vec::new() };
        let chance = Rc::new(RefCell::new(chance));
        replace_random(lua, chance.clone())?;
        let function = load(lua, spec, &generator.script, "returns one input")?;
        Ok(work(&mut Maker { lua, spec, generator, function, chance }))
    })?
}

fn replace_random(lua: &Lua, chance: Rc<RefCell<Chance>>) -> mlua::Result<()> {
    let random = move |_: &Lua, range: (Option<i64>, Option<i64>)| {
        let choose = |low, high| chance.borrow_mut().choose(low, high);
        Ok(match range {
            (None, _) => Value::Number(choose(0, FRACTIONS - 1)? as f64 / FRACTIONS as f64),
            (Some(0), None) => Value::Integer(choose(i64::MIN, i64::MAX)?),
            (Some(high), None) => Value::Integer(choose(1, high)?),
            (Some(low), Some(high)) => Value::Integer(choose(low, high)?),
        })
    };
    let math: Table = lua.globals().get("math")?;
    math.set("random", lua.create_function(random)?)?;
    // The seed is the harness's.
    math.set("randomseed", lua.create_function(|_, ()| Ok(()))?)
}

impl Maker<'_> {
    /// The input of this run, counted from 0.
    pub fn make(&mut self, run: usize) -> Result<Made> {
        self.chance.borrow_mut().is_edgy = run % EDGY_EVERY == EDGY_EVERY - 1;
        self.call(None).map_err(|error| located(self.spec, &self.generator.script, &error))
    }

    /// The input that these choices give, if the script gets through them.
    pub fn remake(&mut self, values: &[i64]) -> Option<Made> {
        self.call(Some(values.to_vec())).ok()
    }

    fn call(&mut self, offered: Option<Vec<i64>>) -> mlua::Result<Made> {
        let mut chance = self.chance.borrow_mut();
        (chance.offered, chance.made) = (offered, Vec::new());
        drop(chance);
        state::allow(self.lua, INSTRUCTIONS);
        let case = self.case(self.function.call(())?)?;
        if let Some(problem) = case.problem() {
            return Err(mlua::Error::runtime(format!("the input {problem}")));
        }
        Ok(Made { case, choices: std::mem::take(&mut self.chance.borrow_mut().made) })
    }

    fn case(&self, returned: Value) -> mlua::Result<Case> {
        let bytes = |value: Value| match self.lua.coerce_string(value.clone())? {
            Some(text) => Ok(Arc::<[u8]>::from(&*text.as_bytes())),
            None => Err(mlua::Error::runtime(format!(
                "the function must return the input as a string, and gave {}",
                value.type_name()
            ))),
        };
        let mut case = self.generator.template.clone();
        let Value::Table(table) = returned else {
            return Ok(Case { input: bytes(returned)?, ..case });
        };
        for field in table.pairs::<String, Value>() {
            match field? {
                (key, value) if key == "input" => case.input = bytes(value)?,
                (key, value) if key == "args" => case.args = self.lua.unpack(value)?,
                (key, value) if key == "files" => {
                    for (name, content) in self.lua.unpack::<BTreeMap<String, Value>>(value)? {
                        case.files.push((name, bytes(content)?));
                    }
                }
                _ => {
                    let message = "the function must return a string, or a table with only `input`, `args` and `files`";
                    return Err(mlua::Error::runtime(message));
                }
            }
        }
        Ok(case)
    }
}

/// Asks a checker whether the output is right. The inner error holds its reason, if it gives one.
pub fn check(
    spec: &Spec,
    script: &str,
    case: &Case,
    output: &[u8],
    expected: Option<&[u8]>,
) -> Result<Result<(), Option<String>>> {
    in_state(spec, script, |lua| {
        let given = case.input.len() + output.len() + expected.map_or(0, <[u8]>::len);
        lua.set_memory_limit(interpreter::MOST_MEMORY + 32 * given)?;
        let function = load(lua, spec, script, "says whether an output is right")?;
        state::allow(lua, INSTRUCTIONS + 100 * given as u64);
        let text = |bytes: &[u8]| lua.create_string(bytes);
        let arguments =
            (text(&case.input)?, text(output)?, expected.map(text).transpose()?, case.args.clone());
        match function.call::<(Value, Option<mlua::LuaString>)>(arguments)? {
            (Value::Boolean(true), _) => Ok(Ok(())),
            (Value::Boolean(false), reason) => Ok(Err(reason.map(|it| it.to_string_lossy()))),
            (other, _) => Err(mlua::Error::runtime(format!(
                "the function must return true, or false and a reason, and gave {}",
                other.type_name()
            ))),
        }
    })
}

fn in_state<T>(spec: &Spec, script: &str, work: impl FnOnce(&Lua) -> mlua::Result<T>) -> Result<T> {
    let referee = Arc::new(Referee::without_program(spec, script));
    Ok(interpreter::run(&referee, Role::Main, work)?.0)
}

fn load(lua: &Lua, spec: &Spec, script: &str, purpose: &str) -> mlua::Result<Function> {
    state::allow(lua, INSTRUCTIONS);
    match interpreter::load_script(lua, spec, script)?.call(())? {
        Value::Function(function) => Ok(function),
        _ => Err(mlua::Error::runtime(format!("the script must return a function that {purpose}"))),
    }
}

fn located(spec: &Spec, script: &str, error: &mlua::Error) -> Error {
    let (message, traceback) = interpreter::explain(error);
    spec.script_error(script, &message, &traceback)
}
