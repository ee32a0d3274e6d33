//! A known fault: a patch on a solution, and what it must cost.

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use super::Spec;
use crate::model::{BUILD, COMPLETES, Checked, Document, File};

const KEYS: [&str; 5] = ["format", "solution", "fails", "may-fail", "may-be-unjudged"];

#[derive(Debug, Default)]
pub struct KnownFault {
    /// The solution as it was.
    pub base: Vec<File>,
    /// The patched solution.
    pub files: Vec<File>,
    pub fails: Vec<String>,
    pub may_fail: Vec<String>,
    pub may_be_unjudged: Vec<String>,
}

impl KnownFault {
    pub fn parse(spec: &Spec, document: &Document) -> Checked<Self> {
        let starts_diff = |line: &str| line.starts_with("--- ") || line.starts_with("diff ");
        let diff_start = document
            .lines()
            .find(|(_, line)| starts_diff(line))
            .map_or(document.text.len(), |(start, _)| start);
        let mut fault = Self::default();
        for (start, line) in document.lines().take_while(|(start, _)| *start < diff_start) {
            if !line.trim().is_empty() && !line.starts_with('#') {
                fault.read_header(spec, document, start, line)?;
            }
        }
        if fault.files.is_empty()
            || !document.lines().any(|(_, line)| line.trim_start().starts_with("fails"))
        {
            return Err(document.mistake_on(
                1,
                "a fault needs a `solution:` line and a `fails:` line above its diff",
            ));
        }
        if diff_start < document.text.len() {
            let diff = format!("{}\n", document.text[diff_start..].trim_end_matches('\n'));
            fault
                .apply(&diff)
                .map_err(|message| document.mistake(diff_start..usize::MAX, message))?;
        }
        Ok(fault)
    }

    /// The solution with both faults, unless they patch different solutions or the same lines.
    pub fn with(&self, other: &Self) -> Option<Vec<File>> {
        let same = |a: &File, b: &File| a.path == b.path && a.bytes == b.bytes;
        let is_alike = self.base.len() == other.base.len()
            && self.base.iter().zip(&other.base).all(|(a, b)| same(a, b))
            && [self, other].iter().all(|fault| fault.files.len() == self.base.len());
        let merged = |base: &File| {
            let [ours, theirs] = [self, other].map(|fault| {
                let patched = fault.files.iter().find(|file| file.path == base.path);
                patched.map(|file| crate::text::decode(&file.bytes))
            });
            let text = diffy::merge(&crate::text::decode(&base.bytes), &ours?, &theirs?).ok()?;
            Some(File { path: base.path.clone(), bytes: text.into_bytes().into() })
        };
        is_alike.then(|| self.base.iter().map(merged).collect())?
    }

    fn read_header(
        &mut self,
        spec: &Spec,
        document: &Document,
        start: usize,
        line: &str,
    ) -> Checked<()> {
        let span = start..start + line.len();
        let unknown = |kind: &str, word: &str| {
            document.mistake(span.clone(), format!("there is no {kind} named `{word}`"))
        };
        let (key, value) =
            line.split_once(':').map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
        let ids = || -> Checked<Vec<String>> {
            let known = || {
                spec.criteria
                    .iter()
                    .map(|criterion| criterion.id.as_str())
                    .chain([BUILD, COMPLETES])
            };
            let ignored = |id: &&str| spec.scoring.ignore.iter().any(|ignored| ignored == id);
            let words =
                value.split([',', ' ', '\t']).filter(|word| !word.is_empty() && !ignored(word));
            words
                .map(|word| match known().find(|id| *id == word) {
                    Some(id) => Ok(id.to_owned()),
                    None => Err(unknown("criterion", word).suggest(word, known())),
                })
                .collect()
        };
        match key {
            "format" => document.require_format(value.parse().unwrap_or(0), span.clone())?,
            "solution" => {
                self.files =
                    if value == "starter" { spec.folder("starter") } else { spec.solution(value) };
                self.base = self.files.clone();
                if self.files.is_empty() {
                    return Err(unknown("solution", value).suggest(value, spec.solutions()));
                }
            }
            "fails" => self.fails.extend(ids()?),
            "may-fail" => self.may_fail.extend(ids()?),
            "may-be-unjudged" => self.may_be_unjudged.extend(ids()?),
            _ => return Err(unknown("header line", key).suggest(key, KEYS)),
        }
        Ok(())
    }

    fn apply(&mut self, diff: &str) -> Result<(), String> {
        for change in PatchSet::parse(diff, ParseOptions::unidiff()) {
            let change = change.map_err(|error| format!("this diff cannot be read: {error}"))?;
            let (path, stays) = match change.operation() {
                FileOperation::Delete(path) => (path, false),
                FileOperation::Create(path)
                | FileOperation::Modify { modified: path, .. }
                | FileOperation::Rename { to: path, .. }
                | FileOperation::Copy { to: path, .. } => (path, true),
            };
            let path = path.strip_prefix("a/").or_else(|| path.strip_prefix("b/")).unwrap_or(path);
            let before = self
                .files
                .iter()
                .position(|file| file.path == path)
                .map(|index| self.files.remove(index));
            if before.is_none() && !change.operation().is_create() {
                return Err(format!("the solution has no file {path}"));
            }
            let before = before.map(|file| crate::text::decode(&file.bytes)).unwrap_or_default();
            let patch = change.patch().as_text().ok_or("a fault cannot patch a binary file")?;
            let after = diffy::apply(&before, patch)
                .map_err(|error| format!("the diff does not fit {path}: {error}"))?;
            if stays {
                self.files.push(File { path: path.to_owned(), bytes: after.into_bytes().into() });
            }
        }
        Ok(())
    }
}
