//! A spec's unit tests: Lua functions that are run with no program, each in a state of its own.

use std::sync::Arc;

use mlua::{Function, Table};

use super::interpreter;
use super::referee::Referee;
use super::state::Role;
use crate::model::Result;
use crate::spec::Spec;

pub struct UnitTest {
    pub name: String,
    referee: Arc<Referee>,
}

/// The tests of the spec's `tests/*_test.lua`, in order of files and names.
pub fn unit_tests(spec: &Spec) -> Result<Vec<UnitTest>> {
    let mut tests = Vec::new();
    for script in spec.scripts.keys().filter(|path| crate::spec::is_unit_test(path)) {
        let referee = Arc::new(Referee::without_program(spec, script));
        let (mut names, _) = interpreter::run(&referee, Role::Main, |lua| {
            let named = load(lua, &referee)?;
            named
                .pairs::<String, Function>()
                .map(|test| Ok(test?.0))
                .collect::<mlua::Result<Vec<_>>>()
        })?;
        names.sort();
        tests.extend(names.into_iter().map(|name| UnitTest { name, referee: referee.clone() }));
    }
    Ok(tests)
}

fn load(lua: &mlua::Lua, referee: &Referee) -> mlua::Result<Table> {
    let returned: mlua::Value =
        interpreter::load_script(lua, &referee.spec, &referee.script)?.call(())?;
    returned.as_table().cloned().ok_or_else(|| {
        mlua::Error::runtime("a file of tests must return a table of functions, by their names")
    })
}

impl UnitTest {
    pub fn file(&self) -> &str {
        &self.referee.script
    }

    /// A failed assertion is a mistake in the spec, at its line.
    pub fn run(&self) -> Result<()> {
        let test = |lua: &mlua::Lua| {
            load(lua, &self.referee)?.get::<Function>(self.name.as_str())?.call(())
        };
        interpreter::run(&self.referee, Role::Main, test).map(|((), _)| ())
    }
}
