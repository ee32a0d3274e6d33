//! What spec.toml and a folder say of cases, to checked `Case`s.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;

use super::layout::{self, Members, Muddle};
use super::written::{Data, Entries, Entry, Generated, Switched, Writes};
use super::{Case, Content, Generator, Home, Wanted, is_text};
use crate::model::{Checked, Mistake, path};
use crate::spec::rubric::{Basis, Checker, Part};
use crate::text;

const USUAL_RUNS: usize = 100;
const MOST_RUNS: usize = 10_000;
const MOST_CASES: usize = 5000;
/// The kernel refuses a longer argument.
const LONGEST_ARGUMENT: usize = 100_000;

/// Reads one criterion's cases.
pub struct Reader<'a> {
    checker: &'a Checker<'a>,
    /// The spec's files that they are made of.
    pub used: BTreeSet<String>,
    /// Where the entry that is being read stands.
    span: Range<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(checker: &'a Checker<'a>) -> Self {
        Self { checker, used: BTreeSet::new(), span: 0..0 }
    }

    pub fn cases(&mut self, entries: &Spanned<Entries>) -> Checked<Vec<Part>> {
        let flat = Entries::flatten(entries);
        let folders = flat.iter().filter(|(entry, _)| entry.folder.is_some()).count();
        let mut parts = Vec::new();
        for (entry, span) in flat {
            self.span = span;
            match &entry.folder {
                Some(folder) => parts.extend(self.folder(folder, &entry, folders > 1)?),
                None => {
                    let name = entry.name.clone();
                    let name = name.unwrap_or_else(|| format!("case-{}", parts.len() + 1));
                    let case = self.case(&entry, &format!("the case `{name}`"))?;
                    parts.push(self.part(name, &entry, Basis::Case(Box::new(case)))?);
                }
            }
        }
        self.span = entries.span();
        match parts.len() {
            0 => Err(self.mistake("there are no cases here")),
            count if count > MOST_CASES => {
                Err(self
                    .mistake(format!("there are {count} cases, past the limit of {MOST_CASES}")))
            }
            _ => Ok(parts),
        }
    }

    pub fn generated(&mut self, written: &Generated) -> Checked<Part> {
        let script = self.checker.script(&written.script)?;
        self.span = written.script.span();
        let runs = written.runs.map_or(USUAL_RUNS, usize::from);
        if runs > MOST_RUNS {
            return Err(self.mistake(format!("`runs` may be at most {MOST_RUNS}")));
        }
        let entry = written.entry();
        let template = self.case(&entry, "a generated input")?;
        let generator = Generator { script, runs, template };
        self.part("generated".to_owned(), &entry, Basis::Generated(Box::new(generator)))
    }

    fn mistake(&self, message: impl Into<String>) -> Box<Mistake> {
        self.checker.manifest.mistake(self.span.clone(), message)
    }

    fn part(&self, name: String, entry: &Entry, basis: Basis) -> Checked<Part> {
        self.checker.weighted(name, entry.weight, basis, self.span.clone())
    }

    fn folder(&mut self, written: &str, shared: &Entry, prefixed: bool) -> Checked<Vec<Part>> {
        let has_own = shared.name.is_some()
            || shared.input.is_some()
            || matches!(shared.output.as_ref().map(Spanned::get_ref), Some(Switched::Value(_)));
        if has_own {
            return Err(self.mistake("a `folder` gives each case its `name`, `input` and `output`"));
        }
        let folder = self.checker.inner_path(written, self.span.clone())?;
        let prefix = format!("{folder}/");
        // A folder inside it that is named by itself, perhaps as hidden, is not part of it.
        let inner: Vec<String> = (self.checker.case_folders.iter())
            .filter_map(|other| Some(format!("{}/", other.strip_prefix(&prefix)?)))
            .collect();
        let files = self.checker.files;
        let paths: Vec<&str> = (files.names(&prefix, ""))
            .filter(|file| !inner.iter().any(|inner| file.starts_with(inner)))
            .collect();
        let found = layout::pair(&paths).map_err(|muddle| match muddle {
            Muddle::TwoInputs(one, other) => {
                self.mistake(format!("{prefix}{one} and {prefix}{other} are inputs of one case"))
            }
            Muddle::AnswerAlone(answer) => self
                .mistake(format!("{prefix}{answer} is an answer with no input"))
                .help("give it a NAME.in, which may be empty, or remove it"),
        })?;
        if found.is_empty() {
            let exists =
                !paths.is_empty() || files.disk_path(&folder).is_some_and(|it| it.is_dir());
            let problem = if exists { "holds no cases" } else { "is not there" };
            return Err(self
                .mistake(format!("the folder {folder} {problem}"))
                .help("each case is a file NAME.in, with its answer in NAME.out or NAME.ans"));
        }
        let mut parts = Vec::new();
        for members in found {
            let entry = self.entry_of(&prefix, &members, shared)?;
            let main_file = members.input.or(members.args).or(members.settings).unwrap_or_default();
            let case = self.case(&entry, &format!("{prefix}{main_file}"))?;
            let name = format!("{}{}", if prefixed { &prefix } else { "" }, members.name);
            let name = entry.name.clone().unwrap_or(name);
            parts.push(self.part(name, &entry, Basis::Case(Box::new(case)))?);
        }
        Ok(parts)
    }

    /// The case as if spec.toml had spelt it out.
    fn entry_of(&mut self, prefix: &str, members: &Members, shared: &Entry) -> Checked<Entry> {
        let files = self.checker.files;
        let mut document = |file: Option<&str>| {
            let path = format!("{prefix}{}", file?);
            self.used.insert(path.clone());
            files.document(&path)
        };
        let settings = document(members.settings).map(|file| file.toml(0..file.text.len()));
        let own: Entry = settings.transpose()?.unwrap_or_default();
        let args = document(members.args).map(|file| {
            shlex::split(&file.text).ok_or_else(|| file.mistake_on(1, "a quote is never closed"))
        });
        let data = |file: &str| Data::File { from: format!("{prefix}{file}") };
        let beside = |ending: &str| -> BTreeMap<String, Data> {
            let folder = format!("{prefix}{}{ending}/", members.name);
            let file = |name: &str| (name.to_owned(), Data::File { from: folder.clone() + name });
            files.names(&folder, "").map(file).collect()
        };
        let written = Some(beside(layout::WRITTEN)).filter(|files| !files.is_empty());
        let answer = members.answer.map(|file| Switched::Value(data(file)));
        let output = own.output.map(Spanned::into_inner).or(answer);
        let laid = shared.files.clone().into_iter().chain(beside(layout::LAID)).chain(own.files);
        Ok(Entry {
            folder: None,
            name: own.name,
            input: own.input.or(members.input.map(data)),
            output: output.map(|output| Spanned::new(0..0, output)).or(shared.output.clone()),
            args: own.args.or(args.transpose()?).or(shared.args.clone()),
            files: laid.collect(),
            writes: own.writes.or(written.map(Writes::Given)).or(shared.writes.clone()),
            exit: own.exit.or(shared.exit.clone()),
            weight: own.weight.or(shared.weight),
            order: own.order.or(shared.order),
            checker: own.checker.or(shared.checker.clone()),
            matching: own.matching.or(shared.matching),
            risky: own.risky.or(shared.risky),
            verbatim: own.verbatim.or(shared.verbatim),
        })
    }

    /// `subject` is what a mistake calls the case.
    fn case(&mut self, entry: &Entry, subject: &str) -> Checked<Case> {
        let script =
            |name: &String| self.checker.script(&Spanned::new(self.span.clone(), name.clone()));
        let checker = entry.checker.as_ref().map(script).transpose()?;
        let output = match entry.output.as_ref().map(|output| (output.get_ref(), output.span())) {
            Some((Switched::Value(data), span)) => Wanted::Given(self.content(data, span)?),
            Some((Switched::Switch(false), _)) => Wanted::Anything,
            None if checker.is_some() && !self.checker.has_model => Wanted::Anything,
            None | Some((Switched::Switch(true), _)) => Wanted::AsModel,
        };
        let mut input = match &entry.input {
            Some(data) => self.content(data, 0..0)?.bytes,
            None => Arc::default(),
        };
        if matches!(entry.input, Some(Data::File { .. })) && entry.verbatim != Some(true) {
            input = as_typed(input, &output);
        }
        let mut case = Case {
            input,
            args: entry.args.clone().unwrap_or_default(),
            output,
            exit: match entry.exit {
                None | Some(Switched::Switch(false)) => Wanted::Anything,
                Some(Switched::Switch(true)) => Wanted::AsModel,
                Some(Switched::Value(code)) => Wanted::Given(code.into()),
            },
            matching: self.checker.matching.with(entry.matching.unwrap_or_default()),
            order: entry.order.unwrap_or_default(),
            checker,
            risky: entry.risky.unwrap_or_default(),
            span: self.span.clone(),
            ..Case::default()
        };
        for (name, data) in &entry.files {
            case.files.push((name.clone(), self.content(data, 0..0)?.bytes));
        }
        match &entry.writes {
            Some(Writes::AsModel(names)) => {
                case.writes.extend(names.iter().map(|name| (name.clone(), Wanted::AsModel)));
            }
            Some(Writes::Given(files)) => {
                for (name, data) in files {
                    case.writes.insert(name.clone(), Wanted::Given(self.content(data, 0..0)?));
                }
            }
            None => {}
        }
        if let Some(problem) = case.problem() {
            return Err(self.mistake(format!("{subject} {problem}")));
        }
        if case.needs_model() && !self.checker.has_model {
            return Err(self
                .mistake(format!(
                    "{subject} has no answer, and the spec has no model solution to give one"
                ))
                .help("put the model solution in solutions/model/, or give each case its answer"));
        }
        Ok(case)
    }

    /// `span` is where the value stands in spec.toml, or else empty.
    fn content(&mut self, data: &Data, span: Range<usize>) -> Checked<Content> {
        match data {
            Data::Text(text) => Ok(Content {
                bytes: text.as_bytes().into(),
                home: (!span.is_empty()).then_some(Home::Manifest(span)),
            }),
            Data::File { from } => {
                let contents = &self.checker.files.contents;
                let path = match contents.contains_key(from) {
                    true => from.clone(),
                    false => self.checker.inner_path(from, self.span.clone())?,
                };
                let missing = || self.mistake(format!("the spec has no file {path}"));
                let bytes = contents.get(&path).ok_or_else(missing)?.clone();
                self.used.insert(path.clone());
                Ok(Content { bytes, home: Some(Home::File(path)) })
            }
        }
    }
}

impl Case {
    /// Why it cannot be played, as the rest of a sentence about it.
    pub fn problem(&self) -> Option<String> {
        let laid = || self.files.iter().map(|(name, _)| name);
        let is_bad = |name: &&String| {
            path::confined(name).is_err()
                || !path::stays_inside(name)
                || laid().any(|other| path::folders(other).any(|folder| folder == *name))
        };
        let checks_nothing = self.output == Wanted::Anything
            && self.exit == Wanted::Anything
            && self.writes.is_empty()
            && self.checker.is_none();
        if let Some(name) = laid().chain(self.writes.keys()).find(is_bad) {
            Some(format!("names `{name}`, which cannot be a file in the program's folder"))
        } else if self.args.iter().any(|arg| arg.contains('\0') || arg.len() > LONGEST_ARGUMENT) {
            Some(format!("has an argument with a zero byte, or of over {LONGEST_ARGUMENT} bytes"))
        } else {
            checks_nothing.then(|| "checks nothing: no output, exit code or file".to_owned())
        }
    }
}

/// An input without what an editor on Windows adds: a byte order mark, UTF-16, and CRLF where the
/// answer was saved with it too. A program there never sees any of these.
fn as_typed(input: Arc<[u8]>, answer: &Wanted<Content>) -> Arc<[u8]> {
    let has_crlf = |bytes: &[u8]| memchr::memmem::find(bytes, b"\r\n").is_some();
    let is_marked = |bytes: &[u8]| encoding_rs::Encoding::for_bom(bytes).is_some();
    let answer_is_alike = matches!(answer, Wanted::Given(answer)
        if has_crlf(&answer.bytes) || is_marked(&answer.bytes));
    if is_marked(&input) && is_text(&input) {
        text::decode(&input).into_bytes().into()
    } else if answer_is_alike && has_crlf(&input) && is_text(&input) {
        let is_kept =
            |(at, byte): &(usize, &u8)| **byte != b'\r' || input.get(at + 1) != Some(&b'\n');
        input.iter().enumerate().filter(is_kept).map(|(_, byte)| *byte).collect()
    } else {
        input
    }
}
