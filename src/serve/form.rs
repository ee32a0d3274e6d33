//! What the fields of a posted form ask for.

use super::refusal::Refusal;
use super::work::{Work, extension_for};
use crate::http::Id;
use crate::model::{File, Language, Result, path};
use crate::spec::Answers;

const MOST_ANSWER_BYTES: usize = 32 << 10;
/// A page that refuses a form holds these again, so that sending it once more asks for the same.
const CARRIED: [&str; 6] = ["again", "keep", "main", "answers", "question", "answer"];

#[derive(Default)]
pub struct Form {
    pub files: Vec<File>,
    /// Names and texts, in the order in which they came.
    pub fields: Vec<(String, String)>,
}

impl Form {
    fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.fields.iter().filter(move |(own, _)| own == name).map(|(_, text)| text.as_str())
    }

    /// A field's text, unless it is blank.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.all(name).last().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn pasted(&self) -> &str {
        self.all("text").last().filter(|text| !text.trim().is_empty()).unwrap_or_default()
    }

    pub fn carried(&self) -> Vec<(String, String)> {
        self.fields.iter().filter(|(name, _)| CARRIED.contains(&name.as_str())).cloned().collect()
    }

    /// The earlier upload whose files and answers this one starts from.
    pub fn again(&self) -> Option<Id> {
        self.field("again").and_then(Id::parse)
    }

    /// Whether it is that upload once more, with no file added or taken away.
    pub fn keeps_all(&self) -> bool {
        self.all("keep").any(|kept| kept == "all")
    }

    pub fn has_work(&self) -> bool {
        let keeps = self.again().is_some() && self.field("keep").is_some();
        keeps || !self.files.is_empty() || !self.pasted().is_empty()
    }

    /// The new files, after those of the `earlier` upload that `keep` numbers.
    pub fn work(&self, earlier: Work, languages: &[Language]) -> Work {
        if self.keeps_all() && self.files.is_empty() && self.pasted().is_empty() {
            return earlier;
        }
        let mut work = Work {
            files: self.files.clone(),
            pasted: self.pasted().to_owned(),
            files_are_newer: self.field("latest") == Some("file"),
        };
        if let Some(name) = self.field("name").filter(|_| !work.pasted.is_empty()) {
            // A lab may name its programs with no extension.
            let name = match path::extension(name).as_str() {
                "" => format!("{name}.{}", extension_for(&work.pasted, languages)),
                _ => name.to_owned(),
            };
            work.files.retain(|file| file.path != name);
            work.files.push(File::new(name, std::mem::take(&mut work.pasted)));
        }
        let is_kept = |(number, old): &(usize, File)| {
            self.all("keep").any(|kept| kept == "all" || kept.parse() == Ok(*number))
                && work.files.iter().all(|new| new.path != old.path)
        };
        let kept = earlier.files.into_iter().enumerate().filter(is_kept).map(|(_, file)| file);
        let kept: Vec<_> = kept.collect();
        work.files.splice(..0, kept);
        work
    }

    /// The field `answers`, or else the `remembered` lines; and before them `question` and `answer`.
    pub fn answers(&self, remembered: &str) -> Result<Answers, Refusal> {
        let refuse = |reason: String| Refusal::BadAnswers { reason };
        let parse = |lines: &str| match lines.len() {
            ..=MOST_ANSWER_BYTES => Answers::parse("answers", lines.as_bytes())
                .map_err(|error| refuse(error.to_string())),
            _ => Err(refuse(format!("they are over {} kB", MOST_ANSWER_BYTES >> 10))),
        };
        let known = parse(self.all("answers").last().unwrap_or(remembered))?;
        let Some(question) = self.field("question") else { return Ok(known) };
        let answer = self.field("answer").unwrap_or_default();
        if answer.contains("=>") || answer.contains('\n') {
            return Err(refuse("an answer is one line, with no => in it".into()));
        }
        Ok(parse(&format!("{question} => {answer}"))?.before(&known))
    }
}
