//! A script, and what it is given to judge with.

use std::sync::Arc;

use crate::play::stage::Stage;
use crate::spec::{Answers, PartId, Spec};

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
    /// For a script that plays nothing.
    pub fn without_program(spec: &Spec, script: &str) -> Self {
        Self {
            spec: spec.clone(),
            script: script.to_owned(),
            stage: None,
            memory: None,
            wanted: vec![true; spec.criteria.len()],
            hidden: false,
            tracing: false,
            answers: Answers::default(),
            seed: 1,
            jobs: 1,
        }
    }

    pub fn stage(&self) -> mlua::Result<&Arc<Stage>> {
        let absent = "a unit test has no program; give it one with `test.program`";
        self.stage.as_ref().ok_or_else(|| mlua::Error::runtime(absent))
    }

    /// The world's seed for a script's own.
    pub fn world_seed(&self, script_seed: i64) -> u64 {
        self.seed.wrapping_mul(1_000_000).wrapping_add_signed(script_seed)
    }
}
