//! The criteria of a spec, each part tied to where its evidence comes from.

use toml::Spanned;

use super::files::Files;
use super::manifest::{self, Memory};
use super::source_rule::{Gather, Rule};
use crate::model::{BUILD, Band, COMPLETES, Checked, Document, Language, Points, Row};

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
}

/// A part, by its place in the spec.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId {
    pub criterion: usize,
    pub part: usize,
}

impl Criterion {
    /// Its referee and its memory script.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        let for_memory = self.parts.iter().filter_map(|part| match &part.basis {
            Basis::Memory(memory) => memory.script.as_ref().map(Spanned::get_ref),
            _ => None,
        });
        self.script.iter().chain(for_memory).map(String::as_str)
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
                "is marked by a person, so it cannot have `transcripts`, `parts` or `memory`",
            ));
        }
        if !written.manual && parts.is_empty() {
            return Err(refuse("has nothing to judge it by")
                .help("give it `transcripts`, a `script`, `parts` with `source` rules, `memory`, or `manual = true`"));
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
            parts,
            digest: String::new(),
        })
    }

    fn part(&self, written: manifest::Part, earlier: &[Part], has_script: bool) -> Checked<Part> {
        let id = self.id(&written.id, earlier.iter().map(|part| part.id.as_str()))?;
        let refuse = |message: &str| {
            self.manifest.mistake(written.id.span(), format!("the part `{id}`: {message}"))
        };
        let weight = written.weight.unwrap_or(1.0);
        if !(weight > 0.0 && weight <= MOST_POINTS) {
            return Err(refuse("its weight must be above 0 and at most a million"));
        }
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
        Ok(Part { id, weight, essential: written.essential, languages: written.languages, basis })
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

    fn script(&self, name: &Spanned<String>) -> Checked<String> {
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
