//! `ttygrade verify --mutate`: lists the small faults that a spec does not notice.

use std::num::NonZeroUsize;

use super::args::PlayArgs;
use super::output;
use crate::check::Options;
use crate::check::mutate::{Model, Outcome, even_sample};
use crate::jobs;
use crate::judge::source::Mutant;
use crate::model::{Exit, Result};
use crate::report::terminal::{self, BOLD, GREEN, RED, paint};
use crate::spec::Spec;
use crate::text::{counted, harmless};

#[derive(clap::Args)]
#[group(id = "mutation")]
pub struct Args {
    /// Makes small faults in the model solution instead, and lists those that keep full marks
    #[arg(long, conflicts_with_all = ["cases", "seeds", "verbose"])]
    pub mutate: bool,
    /// Tries an even sample of this many mutants [default: all]
    #[arg(long, value_name = "N", requires = "mutate")]
    mutants: Option<NonZeroUsize>,
}

pub fn run(specs: &[Spec], args: &Args, play: &PlayArgs) -> Result<Exit> {
    let mut exit = Exit::Passed;
    for spec in specs {
        if !mutate(spec, args, play)? {
            exit = Exit::Failed;
        }
    }
    Ok(exit)
}

/// Whether the model passed, and the spec gave a verdict on every mutant without breaking.
fn mutate(spec: &Spec, args: &Args, play: &PlayArgs) -> Result<bool> {
    let spinner = output::progress(None).with_message(format!("{}: checking the model", spec.name));
    let model = Model::of(spec)?;
    let report = model.check(&play.options())?;
    drop(spinner);
    let title = format!("{}, solutions/{}", paint(BOLD, &spec.name), harmless(model.name));
    if report.exit() != Exit::Passed {
        let reason = "the model must pass before its mutants can show anything";
        output::styled(&format!("{}\n{title}: {reason}\n", terminal::render(&report)))?;
        return Ok(false);
    }

    let all = model.mutants();
    let sample = even_sample(&all, args.mutants.map_or(all.len(), usize::from));
    let options = Options { jobs: play.jobs().div_ceil(sample.len().max(1)), ..play.options() };
    let bar = output::progress(Some(sample.len() as u64))
        .with_message(format!("mutants of {}", spec.name));
    let tried = jobs::try_map(&sample, play.jobs(), |mutant| {
        model.outcome(mutant, &options).map(|outcome| (*mutant, outcome)).inspect(|_| bar.inc(1))
    })?;
    drop(bar);

    let sampled =
        if tried.len() < all.len() { format!("{} of ", tried.len()) } else { String::new() };
    let listed: String =
        tried.iter().filter_map(|(mutant, outcome)| describe(mutant, outcome)).collect();
    let count = counted(all.len(), "mutant");
    output::styled(&format!("{title}: {sampled}{count}\n{listed}{}\n", summary(&tried)))?;
    Ok(!tried.iter().any(|(_, outcome)| matches!(outcome, Outcome::BrokeTheSpec(_))))
}

/// Nothing for a mutant that needs no look.
fn describe(mutant: &Mutant, outcome: &Outcome) -> Option<String> {
    let verdict = match outcome {
        Outcome::Caught | Outcome::DoesNotBuild => return None,
        Outcome::FullMarks => "keeps full marks".to_owned(),
        Outcome::Unjudged => "is left unjudged".to_owned(),
        Outcome::BrokeTheSpec(error) => format!("breaks the spec: {}", harmless(error.trim_end())),
    };
    let [before, after] = mutant.before_and_after();
    let (before, after) = (paint(RED, &format!("- {before}")), paint(GREEN, &format!("+ {after}")));
    let (file, line, fault) = (harmless(&mutant.source.path), mutant.line, mutant.fault);
    Some(format!("  {file}:{line}: {fault} {verdict}\n    {before}\n    {after}\n"))
}

fn summary(tried: &[(&Mutant, Outcome)]) -> String {
    let count = |wanted: Outcome| tried.iter().filter(|(_, outcome)| *outcome == wanted).count();
    let (caught, unbuilt) = (count(Outcome::Caught), count(Outcome::DoesNotBuild));
    let built = tried.len() - unbuilt;
    let rate = (caught * 100).checked_div(built).map_or(String::new(), |it| format!(" ({it}%)"));
    format!(
        "{caught} of {built} caught{rate}, {} with full marks, {} unjudged; {unbuilt} more did not build",
        count(Outcome::FullMarks),
        count(Outcome::Unjudged),
    )
}
