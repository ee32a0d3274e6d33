//! Questions that programs are stuck on, and the file of answers that is kept beside the results.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::Folder;
use super::ledger::Ledger;
use super::standing::Standing;
use crate::model::{Finding, Points, Result};
use crate::spec::Answers;

pub const FILE: &str = "answers.txt";
const REPLACED: &str = "answers.old.txt";
const PREAMBLE: &str = "format = 1\n\
    # Programs are stuck on the questions below. Take the # off a line, write what to type\n\
    # after its arrow, and grade again. Part of a question is enough.\n";
/// A shorter question is too likely to be part of an unrelated one.
const SHORTEST_SHARED: usize = 12;

/// The answers in the file that is `given`, which are kept from now on, or else the kept ones.
pub fn load(folder: &Folder, given: Option<(&Path, Vec<u8>)>) -> Result<Answers> {
    let kept = folder.read(FILE)?;
    let Some((given, bytes)) = given else {
        return Answers::parse(&folder.path(FILE).display().to_string(), &kept.unwrap_or_default());
    };
    let answers = Answers::parse(&given.display().to_string(), &bytes)?;
    let has_answers =
        |old: &[u8]| !Answers::parse(FILE, old).is_ok_and(|old| old.entries().is_empty());
    if let Some(old) = kept.filter(|old| *old != bytes && has_answers(old)) {
        folder.write(REPLACED, &old)?;
    }
    folder.write(FILE, &bytes)?;
    Ok(answers)
}

/// Programs that one answer would serve.
pub struct Stuck<'a> {
    /// What all their questions contain.
    pub question: String,
    pub example: &'a Finding,
    pub students: Vec<&'a Standing<'a>>,
}

/// The largest group first.
pub fn stuck<'a>(standings: &'a [Standing]) -> Vec<Stuck<'a>> {
    let mut by_question: BTreeMap<(usize, String), Stuck> = BTreeMap::new();
    for standing in standings.iter().filter(|standing| standing.report.pending > Points::ZERO) {
        for finding in standing.report.criteria.iter().flat_map(|criterion| &criterion.findings) {
            let Some(question) = finding.question.as_deref().and_then(gist) else { continue };
            let group =
                Stuck { question: question.clone(), example: finding, students: Vec::new() };
            by_question
                .entry((question.len(), question.to_lowercase()))
                .or_insert(group)
                .students
                .push(standing);
        }
    }
    let mut groups: Vec<(String, Stuck)> = Vec::new();
    for ((_, lower), group) in by_question {
        match groups
            .iter_mut()
            .find(|(shorter, _)| shorter.len() >= SHORTEST_SHARED && lower.contains(shorter))
        {
            Some((_, like)) => like.students.extend(group.students),
            None => groups.push((lower, group)),
        }
    }
    let mut groups: Vec<Stuck> = groups.into_iter().map(|(_, group)| group).collect();
    for group in &mut groups {
        group.students.sort_by_key(|standing| &standing.student.key);
        group.students.dedup_by_key(|standing| &standing.student.key);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.students.len()));
    groups
}

/// A question without the spacing and punctuation that differ from program to program.
fn gist(question: &str) -> Option<String> {
    let spaced = question.split_whitespace().collect::<Vec<_>>().join(" ");
    let words = spaced.trim_matches(|c: char| !c.is_alphanumeric());
    Some(if words.is_empty() { &spaced } else { words }.to_owned()).filter(|gist| !gist.is_empty())
}

/// Lists the open questions in the answers file, unless a person has written in it.
pub(super) fn issue(folder: &Folder, stuck: &[Stuck], ledger: &mut Ledger) -> Result<()> {
    let is_ours = !folder.path(FILE).exists() || ledger.is_untouched(folder, FILE);
    if stuck.is_empty() || !is_ours {
        return Ok(());
    }
    let lines =
        stuck.iter().map(|group| format!("# {} =>\n", crate::text::harmless(&group.question)));
    ledger.issue(
        folder,
        FILE,
        std::iter::once(PREAMBLE.to_owned()).chain(lines).collect::<String>().as_bytes(),
    )
}
