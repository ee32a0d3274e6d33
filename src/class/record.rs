//! The stored result of one submission.
//!
//! The file's first line is the `Record`, and its second the whole report, so that a large class is
//! summed up without reading every run and diff. The third holds the digests of the spec's criteria.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;

use serde::{Deserialize, Serialize};

use super::folder::{FORMAT, Folder, STATE, fingerprint};
use crate::check::recheck::Digests;
use crate::model::{Diff, DiffLine, Finding, Points, Report, Result};
use crate::play::prompts::from_person;
use crate::spec::Answers;
use crate::text::shorten;

const BRIEF_FINDINGS: usize = 8;
const BRIEF_CHARACTERS: usize = 1500;

/// What a record is filed under: a submission, and how it is built. Students who hand in the same
/// files share one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct RecordKey {
    pub files: String,
    pub main: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    pub basis: String,
    /// The report in brief, or why the submission cannot be graded.
    pub outcome: Result<Report, String>,
    /// Changes when the whole report does.
    pub stamp: String,
    /// The scores that earlier gradings gave, oldest first.
    pub earlier: Vec<Report>,
    /// Some of them were lost with a damaged record.
    #[serde(default)]
    pub earlier_lost: bool,
    /// The answers that it was graded with.
    answers: Vec<(String, String)>,
    /// Each question of its own that it has asked, and what those answers say to it.
    asked: BTreeMap<String, Vec<String>>,
}

impl RecordKey {
    fn place(&self) -> String {
        format!("{STATE}/results/{}.jsonl", fingerprint(self))
    }

    /// A second copy of every score that it was given, which nothing could work out again.
    fn scores_place(&self) -> String {
        format!("{STATE}/scores/{}.json", fingerprint(self))
    }

    /// Nothing where the file has been cut short.
    fn line(&self, folder: &Folder, number: usize) -> Option<Vec<u8>> {
        let file = std::fs::File::open(folder.path(&self.place())).ok()?;
        let (length, mut last) = (file.metadata().ok()?.len(), [0]);
        file.read_exact_at(&mut last, length.checked_sub(1)?).ok()?;
        let line = BufReader::new(file).split(b'\n').nth(number)?.ok()?;
        (last == *b"\n" && line.len() as u64 + 1 < length).then_some(line)
    }

    /// A damaged record is as good as none: the submission is graded again.
    pub fn record(&self, folder: &Folder) -> Option<Record> {
        let mut record: Record = serde_json::from_slice(&self.line(folder, 0)?).ok()?;
        // A whole class of them is held at once, and an earlier release kept more.
        record.outcome = record.outcome.map(brief);
        (record.format == FORMAT).then_some(record)
    }

    pub fn whole_report(&self, folder: &Folder) -> Result<Report> {
        self.line(folder, 1).and_then(|line| serde_json::from_slice(&line).ok()).ok_or_else(|| {
            folder.failure("read", &self.place(), "it is damaged; delete it and grade again")
        })
    }

    /// Of the spec that the report was made by.
    pub fn digests(&self, folder: &Folder) -> Option<Digests> {
        serde_json::from_slice(&self.line(folder, 2)?).ok()
    }

    pub fn store(
        &self,
        folder: &Folder,
        (basis, digests): (&str, &Digests),
        answers: &Answers,
        outcome: Result<Report, String>,
    ) -> Result<()> {
        let (mut earlier, mut questions) = (Vec::new(), Vec::new());
        let earlier_lost;
        if let Some(old) = self.record(folder) {
            (earlier, earlier_lost) = (old.earlier, old.earlier_lost);
            if let Ok(scores) = old.outcome.map(scores_only) {
                earlier.retain(|older| *older != scores);
                earlier.push(scores);
            }
            questions.extend(old.asked.into_keys());
        } else {
            let copy = folder.read(&self.scores_place())?;
            match copy.as_ref().and_then(|copy| serde_json::from_slice(copy).ok()) {
                Some((FORMAT, scores, lost)) => (earlier, earlier_lost) = (scores, lost),
                _ => earlier_lost = copy.is_some() || folder.path(&self.place()).exists(),
            }
        }
        let newest =
            outcome.clone().ok().map(scores_only).filter(|scores| !earlier.contains(scores));
        let scores = (FORMAT, earlier.iter().chain(&newest).collect::<Vec<_>>(), earlier_lost);
        let failure = |error| folder.failure("write", &self.place(), error);
        let scores = serde_json::to_vec(&scores).map_err(failure)?;
        let findings = outcome.iter().flat_map(Report::findings);
        questions.extend(findings.filter_map(|finding| finding.question.clone()));
        questions.extend(outcome.iter().flat_map(|report| report.questions.clone()));
        let said = |question: String| {
            let said = from_person(&question, answers).into_iter().map(str::to_owned).collect();
            (question, said)
        };
        let whole = serde_json::to_string(&outcome.as_ref().ok()).map_err(failure)?;
        let record = Record {
            format: FORMAT,
            basis: basis.to_owned(),
            stamp: fingerprint(&outcome),
            outcome: outcome.map(brief),
            earlier,
            earlier_lost,
            answers: answers.entries().to_vec(),
            asked: questions.into_iter().map(said).collect(),
        };
        let record = serde_json::to_string(&record).map_err(failure)?;
        let digests = serde_json::to_string(digests).map_err(failure)?;
        folder
            .write_durably(&self.place(), format!("{record}\n{whole}\n{digests}\n").as_bytes())?;
        folder.write(&self.scores_place(), &scores)
    }
}

impl Record {
    /// Whether these answers would give the same. A new one matters only to those who ask its question.
    pub fn agrees_with(&self, answers: &Answers) -> bool {
        self.answers.iter().all(|entry| answers.entries().contains(entry))
            && self.asked.iter().all(|(question, said)| from_person(question, answers) == *said)
    }
}

fn scores_only(report: Report) -> Report {
    let Report { score, max_score, pending, full_score, penalty, mut criteria, .. } = report;
    for criterion in &mut criteria {
        (criterion.findings, criterion.notes, criterion.parts) = Default::default();
        (criterion.title, criterion.digest, criterion.hint) = Default::default();
    }
    Report { score, max_score, pending, full_score, penalty, criteria, ..Report::default() }
}

/// What the class's tables and index show of a report.
fn brief(mut report: Report) -> Report {
    (report.questions, report.rows) = Default::default();
    for criterion in &mut report.criteria {
        let waits = criterion.pending > Points::ZERO;
        let mut kinds = BTreeSet::new();
        criterion.findings.retain(|finding| {
            let is_new = kinds.insert((finding.part.clone(), finding.code));
            (is_new && kinds.len() <= BRIEF_FINDINGS) || finding.question.is_some()
        });
        (criterion.notes, criterion.parts, criterion.hint) = Default::default();
        criterion.findings.shrink_to_fit();
        for finding in &mut criterion.findings {
            abridge(finding, waits || finding.question.is_some());
        }
    }
    report.criteria.shrink_to_fit();
    report
}

/// The first line that was wanted, and the first that came instead.
fn first_difference(diff: Diff) -> Diff {
    let from_first = diff.lines.into_iter().skip_while(|line| !line.differs());
    let mut lines: Vec<_> = from_first.take_while(DiffLine::differs).collect();
    lines.dedup_by_key(|line| std::mem::discriminant(line));
    lines.truncate(2);
    Diff { lines, pointer: None }
}

fn abridge(finding: &mut Finding, with_evidence: bool) {
    (finding.earlier, finding.replay, finding.screens, finding.input) = Default::default();
    finding.diff = finding.diff.take().map(first_difference);
    if !with_evidence {
        (finding.log, finding.run) = Default::default();
    }
    finding.log = finding.log.as_deref().map(|log| shorten(log, BRIEF_CHARACTERS).into());
    if let Some(run) = &mut finding.run {
        run.typed.clear();
        run.turns.drain(..run.turns.len().saturating_sub(2));
        for turn in &mut run.turns {
            let start = turn.printed.char_indices().nth_back(BRIEF_CHARACTERS);
            turn.printed.drain(..start.map_or(0, |(at, _)| at));
        }
    }
}
