//! Finds the calls that a program is stuck in.

use object::{Object, ObjectSymbol};

use super::plan::Plan;
use super::stage::Stage;
use crate::model::Result;
use crate::run::{LOOP_REPORT, Program};
use crate::spec::Spec;

/// Plays a run that spins again, and gives the symbols of the functions that never return, innermost first.
pub fn calls(spec: &Spec, program: &Program, plan: &Plan) -> Result<Vec<String>> {
    let watched = Program { finds_loop: true, ..program.clone() };
    let run = Stage::new(spec, watched, &[], Default::default())?.follow(plan, |_, _| {})?;
    let report = run.read_file(LOOP_REPORT).unwrap_or_default();
    let binary = std::fs::read(&program.path).unwrap_or_default();
    let Ok(binary) = object::File::parse(&*binary) else { return Ok(Vec::new()) };
    let symbol_at = |address: u64| {
        let holds = |symbol: &object::Symbol| {
            address.checked_sub(symbol.address()).is_some_and(|offset| offset < symbol.size())
        };
        Some(binary.symbols().find(holds)?.name().ok()?.to_owned())
    };
    let addresses = report.as_chunks().0.iter().take(256).map(|bytes| u64::from_ne_bytes(*bytes));
    Ok(addresses.rev().filter_map(symbol_at).collect())
}
