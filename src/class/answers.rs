//! Questions that programs are stuck on, and the file of answers that is kept beside the results.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::Folder;

use super::standing::Standing;
use crate::model::{Error, Finding, Result};
use crate::spec::Answers;
use crate::text::{decode, harmless};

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
    let has_others = |old: &[u8]| {
        !Answers::parse(FILE, old).is_ok_and(|old| old.entries().is_empty() || old == answers)
    };
    if let Some(old) = kept.filter(|old| has_others(old)) {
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
    for standing in standings {
        let Some(example) = standing.stuck_at() else { continue };
        let Some(question) = example.question.as_deref().and_then(gist) else { continue };
        let name = (question.len(), question.to_lowercase());
        let group = Stuck { question, example, students: Vec::new() };
        by_question.entry(name).or_insert(group).students.push(standing);
    }
    let mut groups: Vec<(String, Stuck)> = Vec::new();
    for ((_, lower), group) in by_question {
        let is_part =
            |shorter: &String| shorter.len() >= SHORTEST_SHARED && lower.contains(shorter);
        match groups.iter_mut().find(|(shorter, _)| is_part(shorter)) {
            Some((_, like)) => like.students.extend(group.students),
            None => groups.push((lower, group)),
        }
    }
    let mut groups: Vec<Stuck> = groups.into_iter().map(|(_, group)| group).collect();
    for group in &mut groups {
        group.students.sort_by_key(|standing| &standing.student.key);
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

/// Lists the open questions in the answers file. What a person has written in it stays.
pub(super) fn list_open(folder: &Folder, stuck: &[Stuck]) -> Result<()> {
    let listed = |group: &Stuck| format!("# {} =>", harmless(&group.question));
    let open: Vec<String> = stuck.iter().map(listed).collect();
    let text = read(folder)?;
    if open.iter().all(|line| text.lines().any(|present| present.trim() == line)) {
        return Ok(());
    }
    rewrite(folder, |line| line.starts_with('#') && line.ends_with("=>"), &open)
}

/// Gives a question this answer, in place of any that it had.
pub fn set(folder: &Folder, question: &str, answer: &str) -> Result<Answers> {
    let question = gist(question).unwrap_or_default();
    let line = format!("{question} => {answer}");
    let new = Answers::parse(FILE, line.as_bytes())
        .ok()
        .filter(|_| !answer.contains("=>") && !line.contains('\n'));
    let Some([(asked, _)]) = new.as_ref().map(Answers::entries) else {
        return Err(Error::Usage(format!("{FILE} cannot hold this answer")));
    };
    let is_replaced = |old: &str| {
        let old = Answers::parse(FILE, old.trim_start_matches('#').as_bytes());
        old.is_ok_and(|old| old.entries().iter().any(|(question, _)| question == asked))
    };
    rewrite(folder, is_replaced, &[line])?;
    load(folder, None)
}

fn read(folder: &Folder) -> Result<String> {
    Ok(folder.read(FILE)?.map_or_else(|| PREAMBLE.to_owned(), |bytes| decode(&bytes)))
}

fn rewrite(folder: &Folder, goes: impl Fn(&str) -> bool, added: &[String]) -> Result<()> {
    let text = read(folder)?;
    let lines =
        text.lines().filter(|line| !goes(line.trim())).chain(added.iter().map(String::as_str));
    folder.write_durably(FILE, lines.flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())
}
