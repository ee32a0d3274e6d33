//! `ttygrade verify --disguise`: lists each point that a correct solution loses to an extra.

use super::args::PlayArgs;
use super::output;
use super::verify::{case_options, paths};
use crate::check::disguise::{Disguised, in_disguises};
use crate::check::verify::Case;
use crate::model::{Criterion, Points, Result};
use crate::report::terminal::{self, BOLD, DIM, RED, paint};
use crate::spec::Spec;
use crate::text::{counted, harmless, shell_word};

pub const USUAL_COUNT: usize = 200;

/// Deals the disguises out among the solutions, and tells whether each held.
pub fn run(spec: &Spec, solutions: &[Case], count: usize, play: &PlayArgs) -> Result<Vec<bool>> {
    let first = play.seed.wrapping_mul(1000);
    let bar =
        output::progress(Some(count as u64)).with_message(format!("disguises of {}", spec.name));
    let (mut held, mut told) = (Vec::new(), String::new());
    for (index, case) in solutions.iter().enumerate().take(count) {
        let dealt = (index..count).step_by(solutions.len());
        let numbers: Vec<u64> = dealt.map(|step| first.wrapping_add(step as u64)).collect();
        let options = case_options(spec, case, play.seed, play.jobs());
        let tried = in_disguises(spec, case, &numbers, &options, &|| bar.inc(1))?;
        held.extend(tried.iter().map(|disguised| disguised.lost.is_empty()));
        let wronged: Vec<_> = tried.iter().filter(|disguised| !disguised.lost.is_empty()).collect();
        if wronged.is_empty() {
            let count = counted(tried.len(), "disguise");
            told += &format!("  {} {}: {count}\n", terminal::tick(true), harmless(&case.name));
        }
        told.extend(wronged.into_iter().map(|disguised| describe(spec, case, disguised, play)));
    }
    drop(bar);
    output::styled(&format!("{}\n{told}", paint(BOLD, &spec.name)))?;
    Ok(held)
}

fn describe(spec: &Spec, case: &Case, disguised: &Disguised, play: &PlayArgs) -> String {
    let Disguised { number, extras, lost } = disguised;
    let extras: Vec<String> = extras.iter().map(ToString::to_string).collect();
    let points: Points = lost.iter().map(|criterion| criterion.max_score - criterion.score).sum();
    let told = |it: &Criterion| match it.findings.iter().all(|finding| finding.cause.is_some()) {
        true => terminal::heading(it) + "\n",
        false => terminal::headed(it),
    };
    let mut detail: String = lost.iter().map(told).collect();
    let flags = [format!("--disguise={number}"), format!("--seed={}", play.seed)];
    let words = [spec.argument.clone()].into_iter().chain(flags).chain(paths(spec, case));
    let words: Vec<String> = words.map(|word| shell_word(&word).into_owned()).collect();
    detail += &paint(DIM, &format!("Trace: ttygrade trace {}", words.join(" ")));
    let (name, extras) = (paint(RED, &format!("✗ {}", case.name)), extras.join(", "));
    format!(
        "  {name}, disguise {number} ({extras}): {points} lost\n{}\n",
        output::indented(&detail)
    )
}
