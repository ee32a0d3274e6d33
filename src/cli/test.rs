//! `ttygrade test`: a spec's Lua unit tests.

use super::output;
use crate::jobs;
use crate::judge::rules::{UnitTest, unit_tests};
use crate::model::{Error, Exit, Result};
use crate::report::terminal::{BOLD, paint, tick};
use crate::spec::Spec;
use crate::text::harmless;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in names or folders [default: every built-in spec]
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,
    /// Runs only the tests whose names or files hold this text
    #[arg(long = "case", value_name = "TEXT")]
    cases: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut held = Vec::new();
    for spec in Spec::open_all(&args.specs, &[])? {
        let is_wanted = |test: &UnitTest| {
            let fits = |text: &String| test.name.contains(text) || test.file().contains(text);
            args.cases.is_empty() || args.cases.iter().any(fits)
        };
        let mut tests = unit_tests(&spec)?;
        tests.retain(is_wanted);
        output::styled(&format!("{}\n", paint(BOLD, &spec.name)))?;
        for (test, outcome) in tests.iter().zip(jobs::map(&tests, jobs::cores(), UnitTest::run)) {
            held.push(outcome.is_ok());
            let sign = tick(outcome.is_ok());
            let detail = match outcome {
                Ok(()) => String::new(),
                Err(error @ Error::Spec(_)) => output::indented(&output::drawn(&error)),
                Err(error) => return Err(error),
            };
            let (file, name) = (harmless(test.file()), harmless(&test.name));
            output::styled(&format!("  {sign} {file}: {name}\n{detail}"))?;
        }
    }
    if held.is_empty() {
        let remedy = "they are the functions that a spec's tests/NAME_test.lua returns in a table";
        return Err(Error::Usage(format!("there are no such tests; {remedy}")));
    }
    output::tally(&held)
}
