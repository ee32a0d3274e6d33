//! `ttygrade verify`: a spec passes its reference and its solutions, and catches its known faults.

use std::num::{NonZeroU64, NonZeroUsize};

use super::args::{self, PlayArgs};
use super::{disguise, mutate, output, stack};
use crate::check::Options;
use crate::check::verify::{self, Case, Subject, Surprise};
use crate::jobs;
use crate::model::{Error, Exit, Report, Result};
use crate::report::terminal::{self, BOLD, paint};
use crate::spec::Spec;
use crate::text::harmless;

const REFERENCE: &str = "reference";
const DISAGREES: &str = "It and the model solution disagree on an input. One of the two is wrong, or the \
    input is not valid, so the spec is at fault.";

#[derive(clap::Args)]
pub struct Args {
    /// Built-in names or folders [default: every built-in spec]
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,
    #[command(flatten)]
    play: PlayArgs,
    /// Runs only the cases whose names hold this text, such as `reference`, `solutions/` or `faults/no-six`
    #[arg(long = "case", value_name = "TEXT")]
    cases: Vec<String>,
    /// Runs each case under this many seeds, from --seed on
    #[arg(long, value_name = "N", default_value = "1")]
    seeds: NonZeroU64,
    /// Prints each case's whole report
    #[arg(long, short)]
    verbose: bool,
    /// Dresses the solutions' screens in what the spec declares free instead, and lists each point that is lost
    #[arg(long, group = "sampled", conflicts_with_all = ["mutate", "seeds", "verbose"])]
    disguise: bool,
    /// Applies the known faults in pairs instead, and lists each pair that scores more than one of them alone
    #[arg(long, group = "sampled", conflicts_with_all = ["mutate", "seeds", "verbose"])]
    stack: bool,
    /// Tries this many disguises or pairs, which --seed picks [default: 200 disguises, or every pair]
    #[arg(long, value_name = "N", requires = "sampled")]
    sample: Option<NonZeroUsize>,
    #[command(flatten)]
    mutation: mutate::Args,
}

pub fn run(args: Args) -> Result<Exit> {
    let specs = Spec::open_all(&args.specs, &args.play.settings)?;
    if args.mutation.mutate {
        return mutate::run(&specs, &args.mutation, &args.play);
    }
    let mut held = Vec::new();
    for spec in &specs {
        held.extend(verify_spec(spec, &args)?);
    }
    if held.is_empty() {
        let reason = match args.stack {
            true => "there are no two faults that patch different lines of one solution",
            false => "no case has such a name",
        };
        return Err(Error::Usage(reason.to_owned()));
    }
    output::tally(&held)
}

/// Whether each case held.
fn verify_spec(spec: &Spec, args: &Args) -> Result<Vec<bool>> {
    if spec.verify.reference.is_empty() && spec.solutions().is_empty() {
        let remedy = "put one in solutions/NAME/, or name a `reference` under [verify]";
        let lack = format!("{} has no known-good solution to verify it with", spec.argument);
        return Err(Error::Usage(format!("{lack}; {remedy}")));
    }
    let wanted =
        |name: &str| args.cases.is_empty() || args.cases.iter().any(|text| name.contains(text));
    let mut cases = verify::cases(spec, wanted)?;
    if wanted(REFERENCE)
        && let Some(program) = args::reference(spec)?
    {
        cases.insert(0, Case { name: REFERENCE.to_owned(), subject: Subject::Reference(program) });
    }
    let sample = args.sample.map(usize::from);
    if args.stack {
        return stack::run(spec, &cases, sample.unwrap_or(usize::MAX), &args.play);
    } else if args.disguise {
        cases.retain(|case| !matches!(case.subject, Subject::Fault(_)));
        return disguise::run(spec, &cases, sample.unwrap_or(disguise::USUAL_COUNT), &args.play);
    }
    let seeds = || (0..args.seeds.get()).map(|step| args.play.seed.wrapping_add(step));
    let trials: Vec<(&Case, u64)> =
        cases.iter().flat_map(|case| seeds().map(move |seed| (case, seed))).collect();
    let bar = output::progress(Some(trials.len() as u64)).with_message(spec.name.clone());
    let outcomes = jobs::map(&trials, args.play.jobs(), |(case, seed)| {
        let jobs = args.play.jobs().div_ceil(trials.len());
        let options = case_options(spec, case, *seed, jobs);
        let (report, surprises) = case.run(spec, &options)?;
        bar.inc(1);
        Ok((surprises.is_empty(), describe(case, &report, &surprises, args)))
    });
    drop(bar);
    let (held, told): (Vec<bool>, String) = outcomes.into_iter().collect::<Result<_>>()?;
    output::styled(&format!("{}\n{told}", paint(BOLD, &spec.name)))?;
    Ok(held)
}

pub fn case_options(spec: &Spec, case: &Case, seed: u64, jobs: usize) -> Options {
    let (replay_spec, replay_target) = (Some(spec.argument.clone()), paths(spec, case));
    Options { seed, jobs, replay_spec, replay_target, ..Options::default() }
}

/// How a command names the case's program.
pub fn paths(spec: &Spec, case: &Case) -> Vec<String> {
    match &case.subject {
        Subject::Reference(_) => {
            std::iter::once("--".to_owned()).chain(spec.verify.reference.iter().cloned()).collect()
        }
        _ => vec![
            spec.disk_path(&case.name).map_or(case.name.clone(), |it| it.display().to_string()),
        ],
    }
}

fn describe(case: &Case, report: &Report, surprises: &[Surprise], args: &Args) -> String {
    let mut line = format!("  {} {}", terminal::tick(surprises.is_empty()), harmless(&case.name));
    if args.seeds.get() > 1 {
        line += &format!(", seed {}", report.provenance.seed);
    }
    line += &format!(": {} / {}", report.score, report.max_score);
    if let (Subject::Fault(fault), []) = (&case.subject, surprises) {
        line += &format!(", caught by {}", fault.fails.join(", "));
    }
    let told = |surprise: &Surprise| match surprise {
        Surprise::Missed { criterion, status } => {
            format!("{criterion} should fail, and its status is {status}\n")
        }
        Surprise::Disagrees(criterion) => format!("{DISAGREES}\n{}", terminal::headed(criterion)),
        Surprise::Wronged(criterion) => terminal::headed(criterion),
        Surprise::Transcript(finding) => terminal::finding(finding),
    };
    let whole = args.verbose.then(|| terminal::render(report));
    let detail: String = surprises.iter().map(told).chain(whole).collect();
    format!("{line}\n{}", output::indented(&detail))
}
