//! Runs a referee: a Lua script that plays the program and records evidence.

mod fields;
pub mod functions;
mod interpreter;
pub mod library;
mod parallel;
mod parts;
mod referee;
mod runs;
mod screens;
mod state;
mod strings;
mod unit_tests;
mod verdicts;

use std::sync::Arc;

use super::evidence::Evidence;
use crate::model::Result;
pub use referee::Referee;
pub use unit_tests::{UnitTest, unit_tests};

impl Referee {
    pub fn play(self) -> Result<Evidence> {
        let referee = Arc::new(self);
        let whole_script = |lua: &mlua::Lua| {
            interpreter::load_script(lua, &referee.spec, &referee.script)?.call::<()>(())
        };
        Ok(interpreter::run(&referee, state::Role::Main, whole_script)?.1)
    }
}

/// The script API as a definition file for the Lua language server.
pub fn annotations() -> String {
    let mut lines = vec!["---@meta".to_owned()];
    for line in interpreter::API.lines().skip_while(|line| !line.is_empty()) {
        match line.split_once(" = native.") {
            _ if line.starts_with("  ") || line == "end" => {}
            _ if line.starts_with("function") => {
                lines.extend(line.split_once(')').map(|(head, _)| format!("{head}) end")));
            }
            Some((name, _)) => lines.push(format!("{name} = nil")),
            None => lines.push(line.to_owned()),
        }
    }
    lines.join("\n") + "\n"
}
