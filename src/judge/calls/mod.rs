//! Holds what came of a call, or of a test in a file, against what must come of it.

mod record;
mod signatures;
mod wording;

use std::sync::Arc;

use super::cases::Answer;
use super::cases::compare::{self, Difference};
use crate::build::calls::{self as drivers, Driver, Lack, RECORD};
use crate::model::Language;
use crate::play::diagnosis::Mishap;
use crate::play::feeder::Fed;
use crate::spec::calls::{Call, Form, Likeness, Target, Throws, Trial, Value};
use crate::spec::cases::{Case, Order, Wanted};
use record::Record;
pub use record::printed;
pub use signatures::Signatures;
pub use wording::{account, attach, finding};

/// The first thing that was wrong.
pub enum Wrong {
    Lack(Box<Lack>),
    Mishap(Mishap),
    /// It ended the program, with this exit code.
    Exited(i32),
    /// What it threw, if anything.
    Threw(Option<String>),
    /// With the number of the probe.
    Value {
        probe: usize,
        got: String,
        wanted: String,
    },
    /// Values of the probe's type can be neither printed nor compared.
    Incomparable(usize),
    Printed(Difference),
    TestFailed,
    /// The framework never got to the test.
    NotRun,
}

/// The run in which a driver makes the call that it has under this number.
pub fn case(trial: &Trial, number: usize) -> Case {
    let (args, input) = match &trial.form {
        Form::Call(call) => (vec![number.to_string()], call.input.clone()),
        Form::InFile(file, index) => (drivers::arguments(file, *index), Arc::default()),
    };
    Case { args, input, writes: [(RECORD.to_owned(), Wanted::Anything)].into(), ..Case::default() }
}

/// What came of a run that reached its end.
pub fn outcome(trial: &Trial, fed: &Fed, driver: &Driver) -> Result<Answer, Wrong> {
    let written = fed.files.first().cloned().flatten().unwrap_or_default();
    let is_framework =
        matches!(&trial.form, Form::InFile(file, _) if file.language() != Language::Rust);
    if let Some(lack) = record::trap(&fed.output).and_then(|number| driver.traps.get(number)) {
        Err(Wrong::Lack(lack.clone().into()))
    } else if let Some(mishap) = &fed.mishap {
        Err(Wrong::Mishap(mishap.clone()))
    } else if !Record::read(&written).is_done {
        Err(Wrong::Exited(fed.exit.unwrap_or_default()))
    } else if is_framework && !record::has_entered(&fed.output) {
        Err(Wrong::NotRun)
    } else {
        Ok(Answer { output: printed(&fed.output).into(), exit: 0, files: vec![written.into()] })
    }
}

fn record_of(answer: &Answer) -> Record {
    answer.files.first().map(|bytes| Record::read(bytes)).unwrap_or_default()
}

/// `model` is the model's own outcome, where the trial needs it.
pub fn verdict(trial: &Trial, outcome: &Answer, model: &Answer) -> Option<Wrong> {
    let (seen, models) = (record_of(outcome), record_of(model));
    let Some(call) = trial.call() else { return seen.has_failed.then_some(Wrong::TestFailed) };
    let throws_rightly = match (&call.throws, &seen.threw) {
        (Throws::Never, threw) => threw.is_none(),
        (Throws::Anything, threw) => threw.is_some(),
        (Throws::Named(_), threw) => matches!(threw, Some((true, _))),
        (Throws::AsModel, threw) => threw.is_some() == models.threw.is_some(),
    };
    if !throws_rightly {
        return Some(Wrong::Threw(seen.threw.map(|(_, what)| what)));
    }
    let wanted = match &call.prints {
        Wanted::Given(content) => Some(&content.bytes),
        Wanted::AsModel => Some(&model.output),
        Wanted::Anything => is_about_printing(call, &models).then_some(&model.output),
    };
    let differs =
        |wanted: &Arc<[u8]>| compare::output(wanted, &outcome.output, call.matching, Order::Given);
    (0..call.probes.len())
        .find_map(|probe| wrong_value(call, probe, &seen, &models))
        .or_else(|| wanted.and_then(differs).map(Wrong::Printed))
}

/// A bare call to a function that returns nothing is judged by what it prints.
fn is_about_printing(call: &Call, models: &Record) -> bool {
    matches!(&call.probes[..], [only] if only.wanted.is_none())
        && models.got.get(&0).is_some_and(|text| Value::printed(text) == Value::Nothing)
}

fn wrong_value(call: &Call, probe: usize, seen: &Record, models: &Record) -> Option<Wrong> {
    let (written, target) = (call.probes[probe].wanted.as_ref(), &call.probes[probe].target);
    // A call that rightly throws returns nothing.
    let got = seen
        .got
        .get(&probe)
        .filter(|_| seen.threw.is_none() || matches!(target, Target::After(_)))?;
    let (shown, wanted) = match written {
        Some(code) => {
            let computed = || Value::printed(seen.wanted.get(&probe).map_or("?", String::as_str));
            (code, Value::literal(code).unwrap_or_else(computed))
        }
        None => models.got.get(&probe).map(|text| (text, Value::printed(text)))?,
    };
    let is_unknown = |value: &Value| value.has(|it| *it == Value::Opaque(None));
    if written.is_none() {
        let says_little = is_unknown(&wanted) || matches!(wanted, Value::Address(1..));
        let has_other_checks = call.probes.len() > 1 || call.prints != Wanted::Anything;
        if *target == Target::Returned
            && (wanted == Value::Nothing || (says_little && has_other_checks))
        {
            return None;
        } else if says_little {
            return Some(Wrong::Incomparable(probe));
        }
    }
    let value = Value::printed(got);
    let likeness = Likeness {
        matching: call.matching,
        is_single: seen.is_single || models.is_single,
        is_one_process: written.is_some(),
    };
    let is_right = match seen.same.get(&probe) {
        Some(same) if value.has(|it| matches!(it, Value::Opaque(_))) => *same,
        _ if is_unknown(&value) => return Some(Wrong::Incomparable(probe)),
        _ => wanted.admits(&value, likeness),
    };
    (!is_right).then(|| Wrong::Value { probe, got: got.clone(), wanted: shown.clone() })
}

/// What the call returned, written as a spec would have it.
pub fn returned_literal(outcome: &Answer) -> Option<String> {
    let is_plain = |text: &String| Value::literal(text).is_some_and(|it| it != Value::Nothing);
    record_of(outcome).got.remove(&0).filter(is_plain)
}

/// Why the model's outcome can settle nothing, as a sentence for the spec's author.
pub fn flaw(trial: &Trial, model: &Answer) -> Option<&'static str> {
    let call = trial.call()?;
    if matches!(verdict(trial, model, model), Some(Wrong::Incomparable(_))) {
        Some(
            "Its value is a pointer, or of a type that can be neither printed nor compared. Look at its members, or give a list of what it points at.",
        )
    } else if is_about_printing(call, &record_of(model))
        && call.prints == Wanted::Anything
        && model.output.trim_ascii().is_empty()
    {
        Some("It returns nothing and prints nothing. Name what it changes in `after`.")
    } else {
        None
    }
}
