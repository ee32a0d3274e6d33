//! A report made again after some criteria have changed, without judging the others.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use toml::Value;

use super::{Candidate, Options, causes, score};
use crate::model::{self, BUILD, COMPLETES, Points, Report, Result, Status};
use crate::spec::{self, Basis, MANIFEST, Part, Spec};

/// What a spec's verdicts rest on. Titles, hints and the number of points are no part of that.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Digests {
    /// Of all that is no one criterion's: the settings, the other files, the seed and the harness.
    shared: String,
    /// Each criterion's digest, and whether judging it runs the program.
    criteria: BTreeMap<String, (String, bool)>,
}

impl Digests {
    pub fn of(spec: &Spec, seed: u64) -> Self {
        let manifest = spec.document(MANIFEST).and_then(|document| document.text.parse().ok());
        let mut manifest: toml::Table = manifest.unwrap_or_default();
        let written = manifest.remove("criteria");
        let tables =
            written.iter().filter_map(Value::as_array).flatten().filter_map(Value::as_table);
        let texts: Vec<String> = (spec.criteria.iter().zip(tables))
            .map(|(criterion, table)| {
                let mut table = table.clone();
                table.retain(|key, _| !["title", "hint", "points"].contains(&key));
                // Advice is treated apart.
                format!("{table} {}", criterion.points == Points::ZERO)
            })
            .collect();
        manifest.retain(|key, _| !["title", "rows"].contains(&key));

        let files = spec.files();
        let digest = |text: &str, wanted: &dyn Fn(&str) -> bool| {
            let mut hasher = blake3::Hasher::new();
            let files = files.iter().filter(|file| wanted(&file.path));
            for part in
                files.flat_map(|file| [file.path.as_bytes(), &file.bytes]).chain([text.as_bytes()])
            {
                hasher.update(&part.len().to_le_bytes()).update(part);
            }
            hasher.finalize().to_hex()[..24].to_owned()
        };
        // A script may use any other, and play any transcript. The criteria that it judges explain one another.
        let is_for_scripts =
            |path: &str| path.ends_with(".lua") || path.starts_with("transcripts/");
        let scripted: String =
            texts.iter().filter(|text| text.contains(".lua")).map(String::as_str).collect();
        let is_of_case = |path: &str| spec.criteria.iter().any(|one| one.files.contains(path));
        let of_scripts = digest(&scripted, &|path| is_for_scripts(path) || is_of_case(path));
        let criteria = spec.criteria.iter().zip(&texts).map(|(criterion, text)| {
            // Transcripts with free wording are settled together.
            let is_free = |name| spec.transcripts.get(name).is_some_and(|one| one.steps.is_some());
            let has_free = criterion.transcripts().any(is_free);
            let is_own = |path: &str| {
                criterion.files.contains(path)
                    || (has_free && path.starts_with("transcripts/"))
                    || criterion.transcripts().any(|name| path == format!("transcripts/{name}.txt"))
            };
            let own =
                if text.contains(".lua") { of_scripts.clone() } else { digest(text, &is_own) };
            let reads = |part: &Part| {
                matches!(part.basis, Basis::Source(_) | Basis::NoWarnings(_) | Basis::Formatted(_))
            };
            let plays = criterion.script.is_some() || !criterion.parts.iter().all(reads);
            (criterion.id.clone(), (own, plays))
        });
        let parameters: Vec<_> =
            spec.parameters.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let is_shared = |path: &str| {
            !is_for_scripts(path)
                && ![MANIFEST, "handout.md"].contains(&path)
                && !path.starts_with("faults/")
                && (!is_of_case(path)
                    || ["supplied/", "solutions/"].iter().any(|built| path.starts_with(built)))
        };
        // In a lab, and where functions are tested, the criteria together decide what is built.
        let is_plain = spec.programs() == [None]
            && spec.parts().all(|(.., part)| part.basis.trial().is_none());
        let built = spec.parts().map(|(_, it, part)| (&part.program, part.needs_main(), it.bonus));
        let built: BTreeSet<_> = built.filter(|_| !is_plain).collect();
        let (memory, engine) = (Vec::from_iter(charging_memory(spec)), model::ENGINE);
        let shared = format!("{manifest} {parameters:?} {built:?} {memory:?} {seed} {engine}");
        Self { shared: digest(&shared, &is_shared), criteria: criteria.collect() }
    }

    /// The criteria that `other` lacks, or has otherwise, and whether each runs the program.
    fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a String, bool)> {
        let differing =
            self.criteria.iter().filter(|(id, own)| other.criteria.get(*id) != Some(*own));
        differing.map(|(id, (_, plays))| (id, *plays))
    }
}

/// What a whole check would give, from a report that was made by the spec as it was `then`. Nothing
/// where that cannot be told safely.
pub fn recheck(
    spec: &Spec,
    candidate: Candidate,
    options: &Options,
    mut report: Report,
    (then, now): (&Digests, &Digests),
) -> Result<Option<Report>> {
    let mut changed: Vec<String> = now.beyond(then).map(|(id, _)| id.clone()).collect();
    let changes_runs = now.beyond(then).chain(then.beyond(now)).any(|(_, plays)| plays);
    if changes_runs && spec.parts().any(|(.., part)| part.replays()) {
        // Memory is judged on the others' runs, and a referee plays only for what it is asked about.
        let follows =
            |it: &&spec::Criterion| it.script.is_some() || it.parts.iter().any(Part::replays);
        changed.extend(spec.criteria.iter().filter(follows).map(|it| it.id.clone()));
    }
    let keeps_runs = now.criteria.iter().any(|(id, (_, plays))| *plays && !changed.contains(id));
    if then.shared != now.shared || (changes_runs && !(keeps_runs && stands_apart(spec, &report))) {
        return Ok(None);
    }
    if !changed.is_empty() {
        let options = Options { only: changed.clone(), ..options.clone() };
        let part = super::check(spec, candidate, &options, &|_| {})?;
        let same_build = (&part.build, &part.provenance.compiler)
            == (&report.build, &report.provenance.compiler);
        let fits_in = stands_apart(spec, &part) && part.notices == report.notices;
        if !same_build || (changes_runs && !fits_in) {
            return Ok(None);
        }
        report.criteria.retain(|criterion| !changed.contains(&criterion.id));
        report.criteria.extend(part.criteria.into_iter().filter(|it| changed.contains(&it.id)));
    }

    let is_own = |it: &mut model::Criterion| ![BUILD, COMPLETES].contains(&it.id.as_str());
    let mut judged: Vec<_> = report.criteria.extract_if(.., is_own).collect();
    for written in &spec.criteria {
        let Some(at) = judged.iter().position(|it| it.id == written.id) else { return Ok(None) };
        let mut criterion = judged.swap_remove(at);
        rescore(&mut criterion, written, spec);
        report.criteria.push(criterion);
    }
    // Its note names other criteria.
    report.criteria.iter_mut().filter(|c| c.id == COMPLETES).for_each(|c| c.notes.clear());
    causes::qualify_completes(&mut report.criteria);
    report.title.clone_from(&spec.title);
    report.rows.clone_from(&spec.rows);
    report.full_score = spec.full_score();
    report.provenance.spec_digest = spec.digest();
    report.add_up();
    Ok(Some(report))
}

/// The criteria that charge for a bad access, and so excuse what it spoils in others.
fn charging_memory(spec: &Spec) -> impl Iterator<Item = &String> {
    let memory = spec.parts().filter(|(.., part)| matches!(part.basis, Basis::Memory(_)));
    memory.filter(|(_, it, _)| it.points > Points::ZERO).map(|(_, it, _)| &it.id)
}

/// Whether no run bears on more than its own criterion: none went wrong, got stuck or explains another.
fn stands_apart(spec: &Spec, report: &Report) -> bool {
    let mut shared = charging_memory(spec).map(String::as_str).chain([COMPLETES]);
    report.questions.is_empty()
        && !shared.any(|id| report.has_failed(id))
        && report.criteria.iter().all(|criterion| criterion.status != Status::Unjudged)
        && report.findings().all(|finding| finding.cause.is_none() && finding.question.is_none())
}

/// The same verdicts, under the criterion's present title and points.
fn rescore(criterion: &mut model::Criterion, written: &spec::Criterion, spec: &Spec) {
    (criterion.title, criterion.hint) = (written.title.clone(), written.hint.clone());
    (criterion.max_score, criterion.digest) = (written.points, written.digest.clone());
    match criterion.status {
        Status::Skipped => {}
        Status::Manual => criterion.pending = written.points,
        _ => score::share_points(criterion, written, spec.scoring.unjudged),
    }
}
