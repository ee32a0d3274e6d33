//! The answers that a student hands in with their work.

use super::{Candidate, Options};
use crate::model::{Finding, Report, Result, path};
use crate::spec::Answers;
use crate::text::{enumerated, shorten};

pub const FILE: &str = "answers.txt";
/// Each round gets past one more question, and plays everything again.
const MOST_ROUNDS: usize = 12;
/// A larger file of that name is the program's own data.
const MOST_BYTES: usize = 64 << 10;

/// Judges the candidate, and again while its own answers get past a question that a referee is stuck
/// on. They are given to no other question, so they cannot steer a program around a check.
pub fn with_own_answers(
    candidate: Candidate,
    options: &Options,
    judge: impl Fn(&Options) -> Result<Report>,
) -> Result<Report> {
    let mut report = judge(options)?;
    let Some((file, own)) = own_answers(candidate) else { return Ok(report) };
    let (mut options, mut answered) = (options.clone(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let stuck_on = |found: &Finding| Some((found.question.clone()?, found.hidden));
        let is_new = |(question, _): &(String, bool)| {
            options.answers.to(question, question).is_empty()
                && !own.to(question, question).is_empty()
        };
        let first = report.findings().filter_map(stuck_on).find(is_new);
        let Some((question, is_hidden)) = &first else { break };
        // Students read notices, and a question may repeat a hidden run's input.
        let quoted = format!("“{}”", shorten(question, 60));
        answered.push(if *is_hidden { "a question".into() } else { quoted });
        options.answers = options.answers.before(&own.only_to(question));
        report = judge(&options)?;
    }
    if !answered.is_empty() {
        report.notices.push(format!("The submission’s {file} answered {}.", enumerated(&answered)));
    }
    Ok(report)
}

/// The outermost file of that name that reads as answers, with its path.
fn own_answers(candidate: Candidate<'_>) -> Option<(&str, Answers)> {
    let Candidate::Submission(submission) = candidate else { return None };
    (submission.files.iter())
        .filter(|file| path::name(&file.path).eq_ignore_ascii_case(FILE))
        .filter(|file| file.bytes.len() <= MOST_BYTES)
        .filter_map(|file| Some((file.path.as_str(), Answers::parse(FILE, &file.bytes).ok()?)))
        .min_by_key(|(path, _)| path.matches('/').count())
}
