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
pub fn run(spec: &Spec, faults: &[Case], sample: usize, play: &PlayArgs) -> Result<Vec<bool>> {
    let mut pairs = pairs(faults);
    let all = pairs.len();
    fastrand::Rng::with_seed(play.seed).shuffle(&mut pairs);
    pairs.truncate(sample);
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
    let mut scored = jobs::try_map(&programs, play.jobs(), |files| {
        earned(spec, files, &options).inspect(|_| bar.inc(1))
    })?;
    drop(bar);
    let together = scored.split_off(singles.len());
    let alone: BTreeMap<usize, Option<Earned>> = singles.into_iter().zip(scored).collect();

    let (mut held, mut told) = (Vec::new(), String::new());
    for (pair, both) in pairs.iter().zip(&together) {
        let Some(both) = both else { continue };
        let singly =
            pair.faults.iter().filter_map(|at| Some((&faults[*at].name, alone[at].as_ref()?)));
        let outscored =
            singly.filter(|(_, one)| one.score < both.score).min_by_key(|(_, one)| one.score);
        held.push(outscored.is_none());
        if let Some((name, one)) = outscored {
            let names = pair.faults.map(|index| faults[index].name.as_str()).join(" + ");
            let (names, name) = (paint(RED, &format!("✗ {names}")), harmless(name));
            told += &format!("  {names}: {}, and {name} alone has {}\n", both.score, one.score);
            told += &gains(one, both);
        }
    }
    let (name, unbuilt) = (paint(BOLD, &spec.name), pairs.len() - held.len());
    let tried = format!("{} of {} that fit together", pairs.len(), counted(all, "pair"));
    output::styled(&format!("{name}: {tried}; {unbuilt} did not build\n{told}"))?;
    Ok(held)
}

fn gains(one: &Earned, both: &Earned) -> String {
    let risen = one.criteria.iter().zip(&both.criteria).filter(|((_, was), (_, is))| was < is);
    risen.map(|((id, was), (_, is))| format!("      {id} rises from {was} to {is}\n")).collect()
}
