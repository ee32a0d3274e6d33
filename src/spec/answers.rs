//! What to say to a program's questions: the spec's answers, and those that a person adds.

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::manifest;
use crate::model::{Checked, Document, LONGEST_LINE, Result};

/// One of the spec's `[[answers]]`.
#[derive(Debug)]
pub struct AnswerRule {
    pub name: String,
    pub asks: Option<Regex>,
    pub within: Option<usize>,
    pub say: Option<String>,
    pub choose: Option<Regex>,
}

impl AnswerRule {
    pub(super) fn compile(written: manifest::Answer, manifest: &Document) -> Checked<Self> {
        let compile = |pattern: Option<toml::Spanned<String>>| {
            pattern.map(|pattern| manifest.regex(pattern.get_ref(), pattern.span())).transpose()
        };
        if written.asks.is_none() && written.choose.is_none() {
            return Err(manifest.mistake(
                written.name.span(),
                "an answer needs `asks` or `choose`, to know its question by",
            ));
        }
        Ok(Self {
            name: written.name.into_inner(),
            asks: compile(written.asks)?,
            within: written.within,
            say: written.say,
            choose: compile(written.choose)?,
        })
    }
}

/// A person's answers to questions that the spec does not know.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Answers {
    /// Part of a question, in plain form, and what to type.
    entries: Vec<(String, String)>,
}

impl Answers {
    /// Reads an answers file: lines of `question => answer`.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self> {
        let document = Document::new(file_name, bytes);
        let mut entries = Vec::new();
        for (start, line) in document.lines() {
            let span = start..start + line.len();
            let line = line.trim();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            match line.rsplit_once("=>").map(|(question, answer)| (plain(question), answer.trim()))
            {
                Some((_, answer)) if answer.len() > LONGEST_LINE => {
                    return Err(document
                        .mistake(span, format!("an answer may have {LONGEST_LINE} bytes"))
                        .into());
                }
                Some((question, answer)) if !question.is_empty() => {
                    entries.push((question, answer.to_owned()))
                }
                _ => match plain(line)
                    .replace(' ', "")
                    .strip_prefix("format=")
                    .and_then(|number| number.parse().ok())
                {
                    Some(format) => document.require_format(format, span)?,
                    None => {
                        let mistake = document.mistake(span, "this line is not an answer");
                        return Err(mistake
                            .help("write part of the question, then `=>`, then what to type")
                            .into());
                    }
                },
            }
        }
        Ok(Self { entries })
    }

    /// Each question, in plain form, with its answer.
    pub fn entries(&self) -> &[(String, String)] {
        &self.entries
    }

    /// These answers, and those of the others' that are to other questions.
    pub fn before(&self, others: &Self) -> Self {
        let is_new = |(part, _): &&(String, _)| self.entries.iter().all(|(own, _)| own != part);
        let entries = self.entries.iter().chain(others.entries.iter().filter(is_new));
        Self { entries: entries.cloned().collect() }
    }

    /// The answers to this whole question, and to no other.
    pub fn only_to(&self, question: &str) -> Self {
        let answers = self.to(question, question).into_iter();
        Self { entries: answers.map(|answer| (plain(question), answer.to_owned())).collect() }
    }

    /// The lines that `parse` reads them from.
    pub fn lines(&self) -> String {
        self.entries.iter().map(|(question, answer)| format!("{question} => {answer}\n")).collect()
    }

    /// The answers to a question, in the order in which to give them when it is asked again. `lines`
    /// end in the question. Of several entries that fit, those that quote most of the question count;
    /// where none reaches into it, those that end nearest to it.
    pub fn to(&self, question: &str, lines: &str) -> Vec<&str> {
        let (question, lines) = (plain(question), plain(lines));
        let distance = |part: &String| match question.contains(part) {
            true => Some(0),
            false => lines
                .rfind(part)
                .map(|at| (lines.len() + 1 - at - part.len()).saturating_sub(question.len())),
        };
        let fitting = || self.entries.iter().filter(|(part, _)| distance(part).is_some());
        let best = fitting()
            .map(|(part, _)| part)
            .max_by_key(|part| (std::cmp::Reverse(distance(part)), part.len()));
        fitting()
            .filter(|(part, _)| Some(part) == best)
            .map(|(_, answer)| answer.as_str())
            .collect()
    }
}

fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect::<String>().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_accent_matches_however_it_is_composed() {
        let answers = Answers::parse("answers.txt", "format = 1\ncafe\u{301}s => 3\n".as_bytes());
        assert_eq!(answers.unwrap().to("How many caf\u{e9}s?", ""), ["3"]);
    }
}
