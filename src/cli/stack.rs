//! `ttygrade verify --stack`: lists each pair of faults that scores more than one of them alone.

use std::collections::{BTreeMap, BTreeSet};

use super::args::PlayArgs;
use super::output;
use crate::check::Options;
use crate::check::stack::{Earned, earned, pairs};
use crate::check::verify::{Case, Subject};
use crate::jobs;
use crate::model::Result;
use crate::report::terminal::{BOLD, RED, paint};
use crate::spec::Spec;
use crate::text::{counted, harmless};

/// Tells, for each pair that builds, whether it held.
pub fn run(
    spec: &Spec,
    faults: &[Case],
    sample: Option<usize>,
    play: &PlayArgs,
) -> Result<Vec<bool>> {
    let mut pairs = pairs(faults);
    let all = pairs.len();
    fastrand::Rng::with_seed(play.seed).shuffle(&mut pairs);
    pairs.truncate(sample.unwrap_or(all));
    pairs.sort_by_key(|pair| pair.faults);

    let singles: BTreeSet<usize> = pairs.iter().flat_map(|pair| pair.faults).collect();
    let alone = singles.iter().filter_map(|index| match &faults[*index].subject {
        Subject::Fault(fault) => Some(&fault.files),
        _ => None,
    });
    let programs: Vec<_> = alone.chain(pairs.iter().map(|pair| &pair.files)).collect();
    let bar = output::progress(Some(programs.len() as u64))
        .with_message(format!("pairs of {}", spec.name));
    let options = Options { jobs: 1, ..play.options() };
    let scored = jobs::map(&programs, play.jobs(), |files| {
        earned(spec, files, &options).inspect(|_| bar.inc(1))
    });
    drop(bar);
    let mut scored = scored.into_iter().collect::<Result<Vec<_>>>()?;
    let together = scored.split_off(singles.len());
    let alone: BTreeMap<usize, Option<Earned>> = singles.into_iter().zip(scored).collect();

    let (mut held, mut told) = (Vec::new(), String::new());
    for (pair, both) in pairs.iter().zip(&together) {
        let Some(both) = both else { continue };
        let parts = pair
            .faults
            .iter()
            .filter_map(|index| Some((&faults[*index].name, alone[index].as_ref()?)));
        let outscored =
            parts.filter(|(_, one)| one.score < both.score).min_by_key(|(_, one)| one.score);
        held.push(outscored.is_none());
        told.extend(outscored.map(|(name, one)| {
            let names = pair.faults.map(|index| faults[index].name.as_str()).join(" + ");
            format!(
                "  {}: {}, and {} alone has {}\n{}",
                paint(RED, &format!("✗ {names}")),
                both.score,
                harmless(name),
                one.score,
                gains(one, both)
            )
        }));
    }
    output::styled(&format!(
        "{}: {} of {} that fit together; {} did not build\n{told}",
        paint(BOLD, &spec.name),
        pairs.len(),
        counted(all, "pair"),
        pairs.len() - held.len(),
    ))?;
    Ok(held)
}

fn gains(one: &Earned, both: &Earned) -> String {
    let risen = one.criteria.iter().zip(&both.criteria).filter(|((_, was), (_, is))| was < is);
    risen.map(|((id, was), (_, is))| format!("      {id} rises from {was} to {is}\n")).collect()
}
