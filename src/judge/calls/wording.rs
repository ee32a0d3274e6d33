//! What went wrong with a call, in words.

use regex::regex;

use super::{Signatures, Wrong, printed, record_of};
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
    let words: Vec<&str> = code.split_whitespace().collect();
    format!("`{}`", cut(&words.join(" ")))
}

fn cut(text: &str) -> String {
    harmless(&shorten(text, WIDTH)).into_owned()
}

/// A value as it was printed or written. Addresses differ from run to run.
fn value(text: &str) -> String {
    let is_one = |mark| text.starts_with(mark) && !text.contains(',');
    match text {
        "()" => "nothing".to_owned(),
        "?" => "another value".to_owned(),
        _ if is_one('@') => "a pointer to something else".to_owned(),
        _ => {
            let text = text.strip_prefix('?').unwrap_or(text);
            format!(
                "`{}`",
                cut(&regex!(r"(^|[\[ ])@[0-9a-f]{4,}").replace_all(text, "$1(pointer)"))
            )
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
    let subject = subject(trial);
    let (code, message) = match (wrong, trial.call()) {
        (Wrong::Lack(lack), _) => return of_lack(trial, lack, signatures),
        (Wrong::Mishap(mishap), _) => {
            let mut finding = mishap_finding(mishap);
            finding.message.insert_str(0, &format!("{subject} goes wrong. "));
            return finding;
        }
        (Wrong::Printed(difference), _) => {
            return difference.finding(FindingCode::WrongOutput, &format!("What {subject} prints"));
        }
        (Wrong::Exited(code), _) => (
            FindingCode::EndedEarly,
            format!("{subject} ends the whole program, with exit code {code}."),
        ),
        (Wrong::Threw(what), Some(call)) => {
            (FindingCode::WrongException, thrown(call, what.as_deref()))
        }
        (Wrong::Value { probe, got, wanted }, Some(call)) => {
            let ((opening, verb), got, wanted) = (probed(call, *probe), value(got), value(wanted));
            (FindingCode::WrongValue, format!("{opening} {got}, and should {verb} {wanted}."))
        }
        (Wrong::Incomparable(probe), Some(call)) => {
            let (opening, wanted) = (probed(call, *probe).0, signatures.of_code(&call.code, ""));
            let what = "a value of a type that cannot be compared with the one wanted";
            (FindingCode::WrongSignature, format!("{opening} {what}.{wanted}"))
        }
        (Wrong::NotRun, _) => (
            FindingCode::FailedTest,
            format!("{subject} did not run. Its setup fails, or a macro turns it off."),
        ),
        (Wrong::TestFailed, _) | (_, None) => {
            (FindingCode::FailedTest, format!("{subject} fails."))
        }
    };
    Finding::new(code, message)
}

fn thrown(call: &Call, what: Option<&str>) -> String {
    // A panic is told by its message alone, in quotes.
    let did = match what {
        Some(message) if message.starts_with('"') => format!("panics with {}", cut(message)),
        Some(what) => format!("throws {}", cut(what)),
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
    match lack {
        Lack::Missing(name) => {
            let (name, wanted) = (quoted(name), signatures.of_name(name));
            let message = format!("{name} is not defined, or not with the right types.{wanted}");
            Finding::new(FindingCode::MissingFunction, message)
        }
        Lack::Broken(name, failure) => {
            let what = if name.is_empty() { "Part of the code".to_owned() } else { quoted(name) };
            let message = format!("{what} does not compile.{}", signatures.of_name(name));
            Finding { code: FindingCode::BrokenFunction, message, ..failure.finding() }
        }
        Lack::Unfit(failure) => {
            let wanted = signatures.of_code(&trial.text(), &failure.log);
            let message = format!("{} does not compile against this code.{wanted}", subject(trial));
            Finding { code: FindingCode::WrongSignature, message, ..failure.finding() }
        }
        Lack::Unbuilt(failure) => failure.finding(),
    }
}

/// Gives the finding the call's setup and input, and what the run printed.
pub fn attach(finding: &mut Finding, trial: &Trial, fed: &Fed) {
    let errors = show::excerpt(fed.errors.trim().as_bytes(), None);
    let mut run = PipedRun { errors, ..PipedRun::default() };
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
        let verb = if record.has_failed { "fails" } else { "passes" };
        return vec![format!("{} {verb}.", subject(trial))];
    };
    let known = record.got.iter().filter(|(probe, _)| **probe < call.probes.len());
    let values = known.map(|(probe, got)| format!("{} {}.", probed(call, *probe).0, value(got)));
    let threw =
        |(_, what): &(_, String)| format!("{} throws or panics: {}.", subject(trial), cut(what));
    record.threw.as_ref().map(threw).into_iter().chain(values).collect()
}
