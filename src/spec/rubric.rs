//! The criteria of a spec, each part tied to where its evidence comes from.

use std::collections::BTreeSet;
use std::ops::Range;

use toml::Spanned;

use super::cases::{self, Case, Generator};
use super::files::Files;
use super::manifest::{self, Memory};
use super::source_rule::{Gather, Rule};
use super::transcript::Matching;
use crate::model::{BUILD, Band, COMPLETES, Checked, Document, Language, Points, Row, path};

const MOST_POINTS: f64 = 1e6;

#[derive(Debug)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    pub points: Points,
    pub hint: Option<String>,
    pub hidden: bool,
    pub manual: bool,
    /// All, where empty.
    pub languages: Vec<Language>,
    pub script: Option<String>,
    pub gather: Vec<Gather>,
    /// Which program of a lab it judges.
    pub program: Option<String>,
    /// The spec's files that its cases are made of.
    pub files: BTreeSet<String>,
    /// None for a manual criterion.
    pub parts: Vec<Part>,
    /// Of all that decides its verdict.
    pub digest: String,
}

#[derive(Debug)]
pub struct Part {
    /// The criterion's own id, where the spec names no parts.
    pub id: String,
    pub weight: f64,
    pub essential: bool,
    /// All, where empty.
    pub languages: Vec<Language>,
    pub basis: Basis,
}

/// Where a part's evidence comes from.
#[derive(Debug)]
pub enum Basis {
    /// The transcript that has the part's id.
    Transcript,
    /// The criterion's script.
    Script,
    Source(Box<Rule>),
    Memory(Memory),
    Case(Box<Case>),
    Generated(Box<Generator>),
}

impl Basis {
    /// The program is played with its input piped.
    pub fn is_piped(&self) -> bool {
        self.case().is_some()
    }

    /// Its case, or what its generated ones have in common.
    pub fn case(&self) -> Option<&Case> {
        match self {
            Self::Case(case) => Some(case),
            Self::Generated(generator) => Some(&generator.template),
            _ => None,
        }
    }
}

/// A part, by its place in the spec.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId {
    pub criterion: usize,
    pub part: usize,
}

impl Criterion {
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        let checkers = self.parts.iter().filter_map(|part| part.basis.case()?.checker.as_deref());
        self.playing_scripts().chain(checkers)
    }

    /// The scripts that decide its runs: its referee, its memory script and its generator.
    pub fn playing_scripts(&self) -> impl Iterator<Item = &str> {
        let of_parts = self.parts.iter().filter_map(|part| match &part.basis {
            Basis::Memory(memory) => memory.script.as_ref().map(Spanned::get_ref),
            Basis::Generated(generator) => Some(&generator.script),
            _ => None,
        });
        self.script.iter().chain(of_parts).map(String::as_str)
    }

    /// Whether the model solution decides any of its verdicts.
    pub fn needs_model(&self) -> bool {
        self.parts.iter().filter_map(|part| part.basis.case()).any(Case::needs_model)
    }

    pub fn transcripts(&self) -> impl Iterator<Item = &str> {
        self.parts
            .iter()
            .filter(|part| matches!(part.basis, Basis::Transcript))
            .map(|part| part.id.as_str())
    }
}

/// Checks what spec.toml says against itself and against the spec's files.
pub struct Checker<'a> {
    pub manifest: &'a Document,
    pub files: &'a Files,
    pub needs_transcripts: bool,
    pub matching: Matching,
    /// There is a model solution, or a file of its answers.
    pub has_model: bool,
    /// All the folders that criteria take cases from.
    pub case_folders: Vec<String>,
}

impl Checker<'_> {
    pub fn criterion(
        &self,
        written: manifest::Criterion,
        earlier: &[Criterion],
    ) -> Checked<Criterion> {
        let id = self.id(&written.id, earlier.iter().map(|criterion| criterion.id.as_str()))?;
        let refuse =
            |message: &str| self.manifest.mistake(written.id.span(), format!("`{id}` {message}"));
        if id == BUILD || id == COMPLETES {
            return Err(refuse("is a criterion that every spec has already"));
        }
        let script = written.script.as_ref().map(|script| self.script(script)).transpose()?;
        let whole = |id: &str, basis| Part {
            id: id.to_owned(),
            weight: 1.0,
            essential: false,
            languages: Vec::new(),
            basis,
        };
        let mut parts: Vec<Part> = Vec::new();
        for name in &written.transcripts {
            self.transcript(name)?;
            self.unique(name, parts.iter().map(|part| part.id.as_str()))?;
            parts.push(whole(name.get_ref(), Basis::Transcript));
        }
        let mut reader = cases::Reader::new(self);
        let cases = written.cases.as_ref().map(|entries| reader.cases(entries)).transpose()?;
        let generated = written.generated.as_ref().map(|it| reader.generated(it)).transpose()?;
        let mut names: BTreeSet<String> = parts.iter().map(|part| part.id.clone()).collect();
        for part in cases.into_iter().flatten().chain(generated) {
            if !names.insert(part.id.clone()) {
                return Err(refuse(&format!("has two parts named `{}`", part.id)));
            }
            parts.push(part);
        }
        let is_given_away =
            |file: &&String| ["supplied/", "starter/"].iter().any(|it| file.starts_with(it));
        if let Some(file) = reader.used.iter().find(is_given_away).filter(|_| written.hidden) {
            return Err(refuse(&format!("is hidden, but students get {file}")));
        }
        for part in written.parts {
            parts.push(self.part(part, &parts, script.is_some())?);
        }
        if script.is_some()
            && !written.manual
            && !parts.iter().any(|part| matches!(part.basis, Basis::Script))
        {
            parts.push(whole(&id, Basis::Script));
        }
        if let Some(memory) = written.memory {
            memory.script.as_ref().map(|script| self.script(script)).transpose()?;
            parts.push(whole("memory", Basis::Memory(memory)));
        }
        if written.manual && !parts.is_empty() {
            return Err(refuse(
                "is marked by a person, so it cannot have `transcripts`, `cases`, `parts` or `memory`",
            ));
        }
        if !written.manual && parts.is_empty() {
            return Err(refuse("has nothing to judge it by")
                .help("give it `cases`, `generated`, `calls`, `transcripts`, a `script`, `parts` with `source` rules, `memory`, or `manual = true`"));
        }
        Ok(Criterion {
            title: written.title.unwrap_or_else(|| id.clone()),
            id,
            points: self.points(&written.points)?,
            hint: written.hint,
            hidden: written.hidden,
            manual: written.manual,
            languages: written.languages,
            script,
            gather: written.gather,
            program: None,
            files: reader.used,
            parts,
            digest: String::new(),
        })
    }

    fn part(&self, written: manifest::Part, earlier: &[Part], has_script: bool) -> Checked<Part> {
        let id = self.id(&written.id, earlier.iter().map(|part| part.id.as_str()))?;
        let refuse = |message: &str| {
            self.manifest.mistake(written.id.span(), format!("the part `{id}`: {message}"))
        };
        let basis = match written.source {
            Some(rule) => match rule.mistake() {
                Some(mistake) => return Err(refuse(&mistake)),
                None => Basis::Source(Box::new(rule)),
            },
            None if has_script => Basis::Script,
            None => {
                return Err(refuse("nothing judges it")
                    .help("give it a `source` rule, or its criterion a `script`"));
            }
        };
        let part = self.weighted(id, written.weight, basis, written.id.span())?;
        Ok(Part { essential: written.essential, languages: written.languages, ..part })
    }

    pub fn weighted(
        &self,
        id: String,
        weight: Option<f64>,
        basis: Basis,
        span: Range<usize>,
    ) -> Checked<Part> {
        let weight = weight.unwrap_or(1.0);
        if !(weight > 0.0 && weight <= MOST_POINTS) {
            let message =
                format!("the part `{id}`: its weight must be above 0 and at most a million");
            return Err(self.manifest.mistake(span, message));
        }
        Ok(Part { id, weight, essential: false, languages: Vec::new(), basis })
    }

    /// The plain form of a path that spec.toml names.
    pub fn inner_path(&self, written: &str, span: Range<usize>) -> Checked<String> {
        path::confined(written).ok().filter(|plain| !plain.is_empty()).ok_or_else(|| {
            let message = format!("`{written}` is not a file or a folder inside the spec's folder");
            self.manifest.mistake(span, message).help("copy it there, or make a link to it there")
        })
    }

    pub fn row(&self, written: manifest::Row, criteria: &[Criterion]) -> Checked<Row> {
        let ids = |ids: Vec<Spanned<String>>| -> Checked<Vec<String>> {
            let known = || criteria.iter().map(|criterion| criterion.id.as_str());
            ids.into_iter()
                .map(|id| self.one_of(&id, "criterion", known()).map(|()| id.into_inner()))
                .collect()
        };
        let band = |band: manifest::Band| {
            Ok(Band { name: band.name, needs: ids(band.needs)?, at_least: band.at_least })
        };
        let bands = written.bands.into_iter().map(band).collect::<Checked<_>>()?;
        Ok(Row { name: written.name, criteria: ids(written.criteria)?, bands, ..Row::default() })
    }

    pub fn points(&self, points: &Spanned<f64>) -> Checked<Points> {
        let value = *points.get_ref();
        if (0.0..=MOST_POINTS).contains(&value) && (Points::new(value).value() - value).abs() < 1e-9
        {
            return Ok(Points::new(value));
        }
        Err(self
            .manifest
            .mistake(points.span(), "points go from 0 to a million, with at most two decimals"))
    }

    pub fn id<'a>(
        &self,
        id: &Spanned<String>,
        taken: impl IntoIterator<Item = &'a str>,
    ) -> Checked<String> {
        let text = id.get_ref();
        if text.is_empty()
            || text.starts_with('-')
            || !text.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
        {
            return Err(self.manifest.mistake(
                id.span(),
                "use letters, digits, `-` and `_` here, and do not begin with `-`",
            ));
        }
        self.unique(id, taken)?;
        Ok(text.clone())
    }

    fn unique<'a>(
        &self,
        name: &Spanned<String>,
        taken: impl IntoIterator<Item = &'a str>,
    ) -> Checked<()> {
        if taken.into_iter().any(|taken| taken == name.get_ref()) {
            return Err(self
                .manifest
                .mistake(name.span(), format!("`{}` is used twice", name.get_ref())));
        }
        Ok(())
    }

    pub fn transcript(&self, name: &Spanned<String>) -> Checked<()> {
        if !self.needs_transcripts {
            return Ok(());
        }
        self.one_of(name, "transcript", self.files.names("transcripts/", ".txt"))
    }

    pub fn script(&self, name: &Spanned<String>) -> Checked<String> {
        self.one_of(
            name,
            "script",
            self.files.names("", "").filter(|path| path.ends_with(".lua")),
        )?;
        Ok(name.get_ref().clone())
    }

    pub fn one_of<'a>(
        &self,
        name: &Spanned<String>,
        kind: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Checked<()> {
        let known: Vec<&str> = known.into_iter().collect();
        let word = name.get_ref().as_str();
        if known.contains(&word) {
            return Ok(());
        }
        Err(self
            .manifest
            .mistake(name.span(), format!("there is no {kind} named `{word}`"))
            .suggest(word, known))
    }
}
