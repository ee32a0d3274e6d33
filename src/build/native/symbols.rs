//! Works out from their symbols which object files a program needs.

use std::collections::HashSet;

use super::Unit;
use super::compile::Session;
use crate::build::toolchain;
use crate::model::{Error, Result};

#[derive(Default)]
struct Symbols {
    defined: HashSet<String>,
    wanted: HashSet<String>,
}

/// The first unit, and for each symbol that is wanted the first unit that defines it.
pub fn needed(session: &Session, units: &[Unit]) -> Result<Vec<Unit>> {
    let nm = which::which("nm")
        .map_err(|_| Error::Fault("nm cannot be found; install binutils".into()))?;
    let mut waiting = Vec::new();
    for unit in units {
        let mut tool = session.workspace.tool(&nm, ["-P", "-g", &Session::object(unit)]);
        tool.readable = toolchain::installation(&nm);
        waiting.push((unit, parse(&session.workspace.run(&tool)?.log)));
    }
    let (mut chosen, mut linked) = (Vec::new(), Symbols::default());
    linked.wanted.insert("main".to_owned());
    let mut next = (!waiting.is_empty()).then_some(0);
    while let Some(index) = next {
        let (unit, symbols) = waiting.remove(index);
        chosen.push(unit.clone());
        linked.defined.extend(symbols.defined);
        linked.wanted.extend(symbols.wanted);
        linked.wanted.retain(|symbol| !linked.defined.contains(symbol));
        next = waiting.iter().position(|(_, symbols)| !symbols.defined.is_disjoint(&linked.wanted));
    }
    Ok(chosen)
}

/// Each line of `nm -P` has a name and then a letter for its kind.
fn parse(listing: &str) -> Symbols {
    let mut symbols = Symbols::default();
    for (name, kind) in listing.lines().filter_map(|line| line.split_once(' ')) {
        match kind.chars().next() {
            Some('U') => symbols.wanted.insert(name.to_owned()),
            Some('w' | 'v') | None => continue,
            Some(_) => symbols.defined.insert(name.to_owned()),
        };
    }
    symbols
}
