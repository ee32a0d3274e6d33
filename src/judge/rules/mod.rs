//! Runs a referee: a Lua script that plays the program and records evidence.

mod fields;
pub mod library;
mod parallel;
mod runs;
mod state;
mod strings;
mod unit_tests;
mod verdicts;

use std::sync::Arc;

use super::evidence::Evidence;
use crate::model::Result;
use crate::play::stage::Stage;
use crate::spec::{Answers, PartId, Spec};
pub use unit_tests::{UnitTest, unit_tests};

const API: &str = include_str!("api.lua");

/// One script, and all that it plays with.
pub struct Referee {
    pub spec: Spec,
    pub script: String,
    /// Absent in a unit test.
    pub stage: Option<Arc<Stage>>,
    /// The part that its runs judge, where it plays the sanitized build.
    pub memory: Option<PartId>,
    /// By criterion: whether this check judges it.
    pub wanted: Vec<bool>,
    /// Students must not see its runs.
    pub hidden: bool,
    /// What the script says of how it read each line is kept.
    pub tracing: bool,
    pub answers: Answers,
    pub seed: u64,
    pub jobs: usize,
}

impl Referee {
    pub fn play(self) -> Result<Evidence> {
        let referee = Arc::new(self);
        let whole_script = |lua: &mlua::Lua| {
            state::load_script(lua, &referee.spec, &referee.script)?.call::<()>(())
        };
        Ok(state::run(&referee, state::Role::Main, whole_script)?.1)
    }

    fn stage(&self) -> mlua::Result<&Arc<Stage>> {
        let absent = "a unit test has no program; give it one with `test.program`";
        self.stage.as_ref().ok_or_else(|| mlua::Error::runtime(absent))
    }

    /// The world's seed for a script's own.
    fn world_seed(&self, script_seed: i64) -> u64 {
        self.seed.wrapping_mul(1_000_000).wrapping_add_signed(script_seed)
    }
}

/// The script API as a definition file for the Lua language server.
pub fn annotations() -> String {
    let mut lines = vec!["---@meta".to_owned()];
    for line in API.lines().skip_while(|line| !line.is_empty()) {
        match line.split_once(" = native.") {
            _ if line.starts_with("  ") || line == "end" => {}
            _ if line.starts_with("function") => lines.push(format!("{line} end")),
            Some((name, _)) => lines.push(format!("{name} = nil")),
            None => lines.push(line.to_owned()),
        }
    }
    lines.join("\n") + "\n"
}
