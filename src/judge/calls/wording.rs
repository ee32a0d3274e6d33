//! What went wrong with a call, in words.

use std::sync::LazyLock;

use regex::Regex;

use super::{Signatures, Wrong, printed, record_of};
use crate::build::Failure;
use crate::build::calls::{self as drivers, Lack};
use crate::judge::cases::{Answer, mishap_finding, show};
use crate::model::{Finding, FindingCode, PipedRun};
use crate::play::feeder::Fed;
use crate::spec::calls::{Call, Form, Target, Throws, Trial};
use crate::text::{harmless, shorten};

const WIDTH: usize = 300;
/// The lines that a framework prints around its verdict start so.
const DECORATIONS: [&str; 16] = [
    "[doctest]",
    "[==",
    "[--",
    "[ RUN",
    "[  PASSED",
    "[  FAILED",
    "====",
    "----",
    "~~~~",
    "....",
    "Filters:",
    "Note: Google",
    "Run with -?",
    "Randomness seeded",
    "test cases:",
    "assertions:",
];

fn quoted(code: &str) -> String {
    format!(
        "`{}`",
        harmless(&shorten(&code.split_whitespace().collect::<Vec<_>>().join(" "), WIDTH))
    )
}

/// A value as it was printed or written. Addresses differ from run to run.
fn value(text: &str) -> String {
    static ADDRESS: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new("(^|[\\[ ])@[0-9a-f]{4,}").ok());
    let is_one = |mark| text.starts_with(mark) && !text.contains(',');
    match text {
        "()" => "nothing".to_owned(),
        "?" => "another value".to_owned(),
        _ if is_one('@') => "a pointer to something else".to_owned(),
        _ => {
            let text = text.strip_prefix('?').unwrap_or(text);
            let masked =
                ADDRESS.as_ref().map_or(text.into(), |it| it.replace_all(text, "$1(pointer)"));
            format!("`{}`", harmless(&shorten(&masked, WIDTH)))
        }
    }
}

fn subject(trial: &Trial) -> String {
    match &trial.form {
        Form::Call(call) => quoted(&call.code),
        Form::InFile(file, index) => format!("The test {}", quoted(&file.tests[*index].name)),
    }
}

/// What one probe looks at, and the verb that goes with it.
fn probed(call: &Call, probe: usize) -> (String, &'static str) {
    let code = quoted(&call.code);
    match &call.probes[probe].target {
        Target::Returned => (format!("{code} returns"), "return"),
        Target::Member(member) => (format!("In what {code} returns, {} is", quoted(member)), "be"),
        Target::After(value) => (format!("After {code}, {} is", quoted(value)), "be"),
    }
}

pub fn finding(trial: &Trial, wrong: &Wrong, signatures: &Signatures) -> Finding {
    let (subject, new) = (subject(trial), Finding::new);
    match (wrong, trial.call()) {
        (Wrong::Lack(lack), _) => of_lack(trial, lack, signatures),
        (Wrong::Mishap(mishap), _) => {
            let finding = mishap_finding(mishap);
            Finding { message: format!("{subject} goes wrong. {}", finding.message), ..finding }
        }
        (Wrong::Exited(code), _) => new(
            FindingCode::EndedEarly,
            format!("{subject} ends the whole program, with exit code {code}."),
        ),
        (Wrong::Threw(what), Some(call)) => {
            new(FindingCode::WrongException, thrown(call, what.as_deref()))
        }
        (Wrong::Value { probe, got, wanted }, Some(call)) => {
            let (opening, verb) = probed(call, *probe);
            new(
                FindingCode::WrongValue,
                format!("{opening} {}, and should {verb} {}.", value(got), value(wanted)),
            )
        }
        (Wrong::Incomparable(probe), Some(call)) => new(
            FindingCode::WrongSignature,
            format!(
                "{} a value of a type that cannot be compared with the one wanted.{}",
                probed(call, *probe).0,
                signatures.of_code(&call.code, "")
            ),
        ),
        (Wrong::Printed(difference), _) => Finding {
            diff: difference.diff(),
            ..new(
                FindingCode::WrongOutput,
                format!("What {subject} prints differs from the answer{}.", difference.place()),
            )
        },
        (Wrong::NotRun, _) => new(
            FindingCode::FailedTest,
            format!("{subject} did not run. Its setup fails, or a macro turns it off."),
        ),
        (Wrong::TestFailed, _) | (_, None) => {
            new(FindingCode::FailedTest, format!("{subject} fails."))
        }
    }
}

fn thrown(call: &Call, what: Option<&str>) -> String {
    // A panic is told by its message alone, in quotes.
    let did = match what
        .map(|what| (what.starts_with('"'), harmless(&shorten(what, WIDTH)).into_owned()))
    {
        Some((true, message)) => format!("panics with {message}"),
        Some((false, what)) => format!("throws {what}"),
        None => "returns as usual".to_owned(),
    };
    let should = match (&call.throws, what) {
        (Throws::Named(name), _) => format!("fail with {}", quoted(name)),
        (_, None) => "throw or panic".to_owned(),
        (_, Some(_)) => "not".to_owned(),
    };
    format!("{} {did}, and should {should}.", quoted(&call.code))
}

fn of_lack(trial: &Trial, lack: &Lack, signatures: &Signatures) -> Finding {
    let with = |code, message: String, failure: &Failure| Finding {
        log: Some(failure.log.clone()).filter(|log| !log.is_empty()),
        location: failure.location.clone(),
        ..Finding::new(code, message)
    };
    match lack {
        Lack::Missing(name) => Finding::new(
            FindingCode::MissingFunction,
            format!(
                "{} is not defined, or not with the right types.{}",
                quoted(name),
                signatures.of_name(name)
            ),
        ),
        Lack::Broken(name, failure) => {
            let what = if name.is_empty() { "Part of the code".to_owned() } else { quoted(name) };
            let message = format!("{what} does not compile.{}", signatures.of_name(name));
            with(FindingCode::BrokenFunction, message, failure)
        }
        Lack::Unfit(failure) => {
            let wanted = signatures.of_code(&trial.text(), &failure.log);
            let message = format!("{} does not compile against this code.{wanted}", subject(trial));
            with(FindingCode::WrongSignature, message, failure)
        }
        Lack::Unbuilt(failure) => with(FindingCode::BuildFailed, failure.message.clone(), failure),
    }
}

/// Gives the finding the call's setup and input, and what the run printed.
pub fn attach(finding: &mut Finding, trial: &Trial, fed: &Fed) {
    let mut run = PipedRun {
        errors: show::excerpt(fed.errors.trim().as_bytes(), None),
        ..PipedRun::default()
    };
    match &trial.form {
        Form::Call(call) => {
            let setup = call.setup.trim();
            finding.log = (!setup.is_empty()).then(|| show::excerpt(setup.as_bytes(), None));
            finding.input =
                (!call.input.is_empty()).then(|| String::from_utf8_lossy(&call.input).into());
            run.input = show::excerpt(&call.input, None);
            run.output = finding.diff.is_none().then(|| show::excerpt(printed(&fed.output), None));
        }
        Form::InFile(file, index) => {
            let output =
                drivers::restore_names(&String::from_utf8_lossy(&fed.output), file, *index);
            let says_something = |line: &&str| {
                !line.trim().is_empty()
                    && !DECORATIONS.iter().any(|start| line.starts_with(start))
                    && !line.ends_with(drivers::ENTERED)
                    && !line.contains(" is a Catch")
                    && !line.contains(" FAILED TEST")
            };
            let lines: Vec<_> = output.lines().filter(says_something).collect();
            run.output = Some(show::excerpt(lines.join("\n").as_bytes(), None));
        }
    }
    finding.piped = Some(run);
}

/// All that a call came to, in sentences.
pub fn account(trial: &Trial, outcome: &Answer) -> Vec<String> {
    let record = record_of(outcome);
    let Some(call) = trial.call() else {
        return vec![format!(
            "{} {}.",
            subject(trial),
            if record.has_failed { "fails" } else { "passes" }
        )];
    };
    let known = record.got.iter().filter(|(probe, _)| **probe < call.probes.len());
    let values = known.map(|(probe, got)| format!("{} {}.", probed(call, *probe).0, value(got)));
    let threw = record.threw.as_ref().map(|(_, what)| {
        format!("{} throws or panics: {}.", subject(trial), harmless(&shorten(what, WIDTH)))
    });
    threw.into_iter().chain(values).collect()
}
