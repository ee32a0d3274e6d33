//! `ttygrade replay --case`: one piped run, or one call.

use percent_encoding::percent_decode_str;

use super::args::{self, CandidateArgs};
use super::output;
use crate::build::calls::Driver;
use crate::check::calls::Attempt;
use crate::check::{Options, Prepared};
use crate::judge::calls;
use crate::judge::cases::{compare, show};
use crate::model::{Error, Exit, Finding, Result};
use crate::play::feeder::{self, Fed, Feeder};
use crate::report::terminal::{self, DIM, RED};
use crate::run::Program;
use crate::spec::calls::Trial;
use crate::spec::cases::Case;
use crate::spec::{Basis, PartId, Spec};
use crate::text::harmless;

const NO_INPUT: &str = "a generated input needs --input; copy the whole command from the report";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A case or a call, in place of --run
    #[arg(long = "case", value_name = "CRITERION/NAME", conflicts_with_all = ["run", "disguise"])]
    pub name: Option<String>,
    /// Pipes this in place of the case's input; %0A stands for a line break
    #[arg(long, value_name = "TEXT", requires = "name", allow_hyphen_values = true)]
    input: Option<String>,
    /// An argument for the program, in place of the case's
    #[arg(long = "arg", value_name = "TEXT", requires = "name", allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(spec: &Spec, candidate: &CandidateArgs, args: &Args, sanitized: bool) -> Result<Exit> {
    let id = find(spec, args.name.as_deref().unwrap_or_default())?;
    let (criterion, part) = spec.part(id);
    if let Some(trial) = part.basis.trial() {
        return make_call(spec, candidate, (id, trial), sanitized);
    }
    let mut case = match &part.basis {
        Basis::Case(case) => Case::clone(case),
        Basis::Generated(generator) if args.input.is_some() => generator.template.clone(),
        _ => return Err(Error::Usage(NO_INPUT.into())),
    };
    if let Some(input) = &args.input {
        case.input = percent_decode_str(input).collect();
    }
    if !args.arguments.is_empty() {
        case.args.clone_from(&args.arguments);
    }
    let loaded = candidate.load()?;
    let main = criterion.program.as_deref().or(candidate.main.as_deref());
    let prepared = Prepared::new(spec, loaded.candidate(), main)?;
    let program = args::program(spec, &prepared, sanitized)?;
    let fed =
        Feeder::new(spec, program, prepared.sources(), Default::default())?.feed(&case, None)?;
    show_run(&case, &fed)?;
    Ok(if fed.mishap.is_some() { Exit::Failed } else { Exit::Passed })
}

fn make_call(
    spec: &Spec,
    candidate: &CandidateArgs,
    (id, trial): (PartId, &Trial),
    sanitized: bool,
) -> Result<Exit> {
    let loaded = candidate.load()?;
    let (criterion, _) = spec.part(id);
    let (only, main) = (vec![criterion.id.clone()], candidate.main.clone());
    let options = Options { only, main, ..Options::default() };
    let prepared =
        Prepared::for_parts(spec, loaded.candidate(), criterion.program.as_deref(), &options)?;
    let feeder = |driver: &Driver| {
        let program = match prepared.request().filter(|_| sanitized) {
            Some(request) => {
                driver.sanitized(request)?.map_err(|failure| Error::Usage(failure.message))?
            }
            None => driver.program.clone(),
        };
        let leak_check = sanitized && spec.counts_leaks() && trial.frees_all();
        Feeder::new(spec, Program { leak_check, ..program }, prepared.sources(), Default::default())
    };
    let Some(Attempt { fed, outcome }) = prepared.calls.attempt(spec, id, feeder)? else {
        return Err(Error::Usage("a call needs source code in its own language".to_owned()));
    };
    let finding = match &outcome {
        Err(wrong) => prepared.calls.finding(trial, wrong, fed.as_ref()),
        Ok(answer) => {
            let mut finding =
                Finding { message: calls::account(trial, answer).join(" "), ..Finding::default() };
            fed.iter().for_each(|fed| calls::attach(&mut finding, trial, fed));
            finding
        }
    };
    output::styled(&terminal::finding(&finding))?;
    Ok(if outcome.is_ok() { Exit::Passed } else { Exit::Failed })
}

fn find(spec: &Spec, name: &str) -> Result<PartId> {
    let piped =
        spec.parts().filter(|(.., part)| part.basis.is_piped() || part.basis.trial().is_some());
    let (names, ids): (Vec<_>, Vec<_>) =
        piped.map(|(id, criterion, part)| (format!("{}/{}", criterion.id, part.id), id)).unzip();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let found = names.iter().position(|known| *known == name).map(|at| ids[at]);
    found.ok_or_else(|| Error::unknown("there is no case named", name, &names))
}

/// The input as a report shows it, and all of the output.
fn show_run(case: &Case, fed: &Fed) -> Result<()> {
    let mut finding = Finding::default();
    show::attach(&mut finding, case, fed, None);
    let mut run = finding.piped.unwrap_or_default();
    if fed.mishap.is_none() {
        run.output = Some(harmless(compare::as_printed(&fed.output, b"").trim_end()).into_owned());
    }
    output::styled(&(terminal::piped::given(&run) + &terminal::piped::printed(&run)))?;
    match &fed.mishap {
        Some(mishap) => output::say(RED, &feeder::told(mishap)),
        None => output::say(DIM, &terminal::ended_with(fed.exit.unwrap_or_default())),
    }
}
