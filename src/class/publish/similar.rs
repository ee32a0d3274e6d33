//! `similarity.html`, made again only when the submissions have changed.

use std::collections::BTreeMap;

use super::SIMILARITY;
use crate::class::folder::fingerprint;
use crate::class::ledger::Similar;
use crate::class::similarity::{self, Fingerprints};
use crate::class::standing::Standing;
use crate::class::{Class, store};
use crate::jobs;
use crate::model::Result;
use crate::submission::Submission;

const PAIRS_ON_THE_INDEX: usize = 5;

pub fn write(
    class: &Class,
    standings: &[Standing],
    jobs: usize,
    similar: &mut Similar,
) -> Result<()> {
    let given_code = match &class.register.assignment.given_code {
        Some(name) => store::fetch(&class.folder, name)?,
        // Without it the page is worse, but it must not go on showing a dropped student.
        None if !class.dropped.is_empty() => Submission { files: Vec::new() },
        None => return Ok(()),
    };
    let with_files = standings.iter().filter(|standing| !standing.work().is_empty());
    // A group's work is compared once.
    let work: BTreeMap<&str, &str> = with_files.map(|s| (s.marked_as(), s.work())).collect();
    let stamp = fingerprint(&(&work, given_code.digest(), crate::model::ENGINE));
    if stamp == similar.stamp && class.folder.path(SIMILARITY).exists() {
        return Ok(());
    }
    let (names, stored): (Vec<String>, Vec<&str>) =
        work.into_iter().map(|(name, files)| (name.to_owned(), files)).unzip();
    let fingerprints = jobs::try_map(&stored, jobs, |name| {
        store::fetch(&class.folder, name).map(|submission| Fingerprints::of(&submission))
    })?;
    let ranking = similarity::rank(&fingerprints, &Fingerprints::of(&given_code));
    let load = |index: usize| store::fetch(&class.folder, stored.get(index)?).ok();
    let page = similarity::page(&class.register.assignment.title, &ranking, &names, load);
    class.folder.write(SIMILARITY, page.as_bytes())?;
    let closest = ranking.pairs.iter().take(PAIRS_ON_THE_INDEX);
    let closest =
        closest.map(|pair| (names[pair.first].clone(), names[pair.second].clone(), pair.percent));
    *similar = Similar { stamp, closest: closest.collect() };
    Ok(())
}
