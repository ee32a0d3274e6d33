//! Works out from their symbols which object files a program needs.

use std::collections::HashSet;

use object::{Object, ObjectSymbol};

use super::Unit;
use super::compile::Session;

#[derive(Default)]
struct Symbols {
    defined: HashSet<String>,
    wanted: HashSet<String>,
    /// The size and the name of the largest variable.
    largest: Option<(u64, String)>,
}

/// The first unit, and for each symbol that is wanted the first unit that defines it.
pub fn needed(session: &Session, units: &[Unit]) -> Vec<Unit> {
    let mut waiting: Vec<_> =
        units.iter().map(|unit| (unit, read(session, unit).unwrap_or_default())).collect();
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
    chosen
}

/// The symbol that takes the most room.
pub fn largest(session: &Session, units: &[Unit]) -> Option<String> {
    units.iter().filter_map(|unit| read(session, unit)?.largest).max().map(|(_, name)| name)
}

fn read(session: &Session, unit: &Unit) -> Option<Symbols> {
    let bytes = std::fs::read(session.workspace.source_folder(&Session::object(unit))).ok()?;
    let mut symbols = Symbols::default();
    let file = object::File::parse(&*bytes).ok()?;
    let largest = file.symbols().max_by_key(|symbol| symbol.size());
    symbols.largest = largest.and_then(|it| Some((it.size(), it.name().ok()?.to_owned())));
    for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
        match (symbol.is_undefined(), symbol.is_weak()) {
            (true, true) => continue,
            (true, false) => symbols.wanted.insert(symbol.name().ok()?.to_owned()),
            (false, _) => symbols.defined.insert(symbol.name().ok()?.to_owned()),
        };
    }
    Some(symbols)
}
