//! The criteria of a spec, each part tied to where its evidence comes from.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;

use super::Style;
use super::calls::{self, Trial};
use super::cases::{self, Case, Generator};
use super::files::Files;
use super::manifest::{self, Memory};
use super::source_rule::{Gather, Rule};
use super::transcript::Matching;
use crate::model::{BUILD, Band, COMPLETES, Checked, Document, Language, Points, Row, path};

const MOST_POINTS: f64 = 1e6;
const STYLES: [&str; 8] =
    ["LLVM", "GNU", "Google", "Chromium", "Microsoft", "Mozilla", "WebKit", "rustfmt"];

#[derive(Debug)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    pub points: Points,
    pub hint: Option<String>,
    pub hidden: bool,
    pub bonus: bool,
    pub manual: bool,
    /// All, where empty.
    pub languages: Vec<Language>,
    pub script: Option<String>,
    pub gather: Vec<Gather>,
    /// Which program of a lab it judges.
    pub program: Option<String>,
    /// The spec's files that its cases, tests and styles are made of.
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
    /// Which program of a lab it judges.
    pub program: Option<String>,
    pub basis: Basis,
}

/// Where a part's evidence comes from.
#[derive(Debug)]
pub enum Basis {
    /// The transcript that has the part's id.
    Transcript,
    /// The criterion's script.
    Script,
    Source(Arc<Rule>),
    Memory(Memory),
    Case(Box<Case>),
    Generated(Box<Generator>),
    Trial(Box<Trial>),
    /// Under these flags.
    NoWarnings(Vec<String>),
    Formatted(Style),
}

impl Part {
    /// It runs the whole program.
    pub fn needs_main(&self) -> bool {
        match &self.basis {
            Basis::Transcript | Basis::Script | Basis::Case(_) | Basis::Generated(_) => true,
            Basis::Memory(memory) => memory.script.is_some(),
            Basis::Source(_) | Basis::Trial(_) | Basis::NoWarnings(_) | Basis::Formatted(_) => {
                false
            }
        }
    }

    /// It plays the runs of other parts again.
    pub fn replays(&self) -> bool {
        matches!(&self.basis, Basis::Memory(memory) if memory.script.is_none())
    }
}

impl Basis {
    /// A crash then costs only the part.
    fn make_risky(&mut self) {
        match self {
            Self::Case(case) => case.risky = true,
            Self::Generated(generator) => generator.template.risky = true,
            Self::Trial(trial) => trial.risky = true,
            _ => {}
        }
    }

    /// The program is played with its input piped.
    pub fn is_piped(&self) -> bool {
        self.case().is_some()
    }

    pub fn trial(&self) -> Option<&Trial> {
        if let Self::Trial(trial) = self { Some(trial) } else { None }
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
            || self.trials().any(Trial::needs_model)
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.parts.iter().filter_map(|part| part.basis.trial())
    }

    /// Whether any of it is about this program.
    pub fn judges(&self, program: Option<&str>) -> bool {
        match self.parts[..] {
            [] => self.program.is_none() || self.program.as_deref() == program,
            _ => self.parts.iter().any(|part| part.program.as_deref() == program),
        }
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
            program: None,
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
        let mut used = reader.used;
        let calls =
            written.calls.as_ref().map(|it| calls::parts(self, it, &mut used)).transpose()?;
        let mut names: BTreeSet<String> = parts.iter().map(|part| part.id.clone()).collect();
        for mut part in
            cases.into_iter().flatten().chain(generated).chain(calls.into_iter().flatten())
        {
            if written.bonus {
                part.basis.make_risky();
            }
            if !names.insert(part.id.clone()) {
                return Err(refuse(&format!("has two parts named `{}`", part.id)));
            }
            parts.push(part);
        }
        let is_given_away =
            |file: &&String| ["supplied/", "starter/"].iter().any(|it| file.starts_with(it));
        if let Some(file) = used.iter().find(is_given_away).filter(|_| written.hidden) {
            return Err(refuse(&format!("is hidden, but students get {file}")));
        }
        for part in written.parts {
            used.extend(
                part.formatted.iter().filter(|it| self.files.contents.contains_key(*it)).cloned(),
            );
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
                "is marked by a person, so it cannot have `transcripts`, `cases`, `calls`, `parts` or `memory`",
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
            bonus: written.bonus,
            manual: written.manual,
            languages: written.languages,
            script,
            gather: written.gather,
            program: written.program.map(|it| self.program(&it)).transpose()?,
            files: used,
            parts,
            digest: String::new(),
        })
    }

    fn part(&self, written: manifest::Part, earlier: &[Part], has_script: bool) -> Checked<Part> {
        let id = self.id(&written.id, earlier.iter().map(|part| part.id.as_str()))?;
        let refuse = |message: &str| {
            self.manifest.mistake(written.id.span(), format!("the part `{id}`: {message}"))
        };
        let kinds =
            [written.source.is_some(), written.no_warnings.is_some(), written.formatted.is_some()];
        if kinds.iter().filter(|is_given| **is_given).count() > 1 {
            return Err(refuse("give it only one of `source`, `no_warnings` and `formatted`"));
        }
        let style =
            written.formatted.map(|name| self.style(&name, written.id.span())).transpose()?;
        let tidiness = written.no_warnings.map(Basis::NoWarnings).or(style.map(Basis::Formatted));
        let basis = match (written.source, tidiness) {
            (_, Some(basis)) => basis,
            (Some(rule), _) => match rule.mistake() {
                Some(mistake) => return Err(refuse(&mistake)),
                None => Basis::Source(Arc::new(rule)),
            },
            _ if has_script => Basis::Script,
            _ => {
                return Err(refuse("nothing judges it")
                    .help("give it a `source` rule, or its criterion a `script`"));
            }
        };
        let part = self.weighted(id, written.weight, basis, written.id.span())?;
        Ok(Part { essential: written.essential, languages: written.languages, ..part })
    }

    fn style(&self, name: &str, span: Range<usize>) -> Checked<Style> {
        if let Some(known) = STYLES.iter().find(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(Style::Named((*known).to_owned()));
        } else if name.starts_with('{') {
            return Ok(Style::Named(name.to_owned()));
        }
        let unknown = || {
            let message = format!("`{name}` is neither a style nor a file of the spec");
            self.manifest.mistake(span, message).suggest(name, STYLES)
        };
        self.files.document(name).map(|file| Style::File(file.text)).ok_or_else(unknown)
    }

    fn program(&self, name: &Spanned<String>) -> Checked<String> {
        path::confined(name.get_ref()).ok().filter(|plain| !plain.is_empty()).ok_or_else(|| {
            self.manifest.mistake(
                name.span(),
                "name a source file or a folder of the submission, such as \"ex2.c\"",
            )
        })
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
        Ok(Part { id, weight, essential: false, languages: Vec::new(), program: None, basis })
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
