//! spec.toml and the files beside it, to a checked `Spec`.

mod answers;
mod build;
pub mod calls;
pub mod cases;
mod digest;
mod disguise;
mod fault;
mod files;
mod lab;
mod manifest;
mod parameters;
mod rubric;
mod scripts;
pub mod source_rule;
pub mod transcript;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::model::{
    Document, Error, File, Language, Limits, Mistake, Points, Rand, Result, Row, ScreenSettings,
    path,
};
pub use answers::{AnswerRule, Answers};
pub use build::{BuildSettings, Family, Style};
pub use disguise::{Extra, Freedoms};
pub use fault::KnownFault;
use files::Files;
pub use files::{MANIFEST, STORED_ANSWERS, built_in_names, is_unit_test};
pub use manifest::{Manifest, Memory, Scoring, Unjudged, Verify};
pub use parameters::{Parameter, Value};
pub use rubric::{Basis, Criterion, Part, PartId};
use transcript::{Conventions, Transcript};

/// A spec with its parameters set. Cloning it is cheap.
#[derive(Clone)]
pub struct Spec(std::sync::Arc<Contents>);

pub struct Contents {
    /// The name or path that opened it.
    pub argument: String,
    pub name: String,
    pub title: String,
    pub languages: Vec<Language>,
    pub build: BuildSettings,
    pub limits: Limits,
    pub rand: Rand,
    pub screen: ScreenSettings,
    /// It has a `[screen]` table, or a transcript of screens.
    pub is_full_screen: bool,
    pub crash_penalty: Points,
    pub scoring: Scoring,
    pub verify: Verify,
    /// What `[verify.disguise]` declares free.
    pub freedoms: Option<Freedoms>,
    pub declared_parameters: BTreeMap<String, Parameter>,
    pub parameters: BTreeMap<String, Value>,
    pub answers: Vec<AnswerRule>,
    pub actions: transcript::free::Actions,
    pub rows: Vec<Row>,
    /// Without `build` and `completes`.
    pub criteria: Vec<Criterion>,
    /// By name.
    pub transcripts: BTreeMap<String, Transcript>,
    pub scripts: scripts::Scripts,
    files: Files,
    digest: String,
}

impl std::ops::Deref for Spec {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.0
    }
}

impl Spec {
    /// Opens a built-in name or a path, with `--set NAME=VALUE` settings.
    pub fn open(name_or_path: &str, settings: &[String]) -> Result<Self> {
        Self::read(name_or_path, Files::open(name_or_path)?, settings, true)
    }

    /// Reads a spec that is not on the disk yet.
    pub fn from_files(name: &str, files: &[File]) -> Result<Self> {
        let mut all = Files::default();
        all.contents.extend(files.iter().map(|file| (file.path.clone(), file.bytes.clone())));
        all.contents.retain(|path, _| !path.starts_with('.'));
        Self::read(name, all, &[], true)
    }

    /// Opens each of these, or every built-in spec where none is named.
    pub fn open_all(names: &[String], settings: &[String]) -> Result<Vec<Self>> {
        let named = names.iter().map(String::as_str).collect();
        let names = if names.is_empty() { built_in_names() } else { named };
        names.into_iter().map(|name| Self::open(name, settings)).collect()
    }

    /// Opens a spec whose transcripts are still to be recorded, and so may be missing or broken.
    pub fn open_without_transcripts(name_or_path: &str) -> Result<Self> {
        let mut files = Files::open(name_or_path)?;
        files.contents.retain(|path, _| !path.starts_with("transcripts/"));
        Self::read(name_or_path, files, &[], false)
    }

    fn read(
        name_or_path: &str,
        mut files: Files,
        settings: &[String],
        needs_transcripts: bool,
    ) -> Result<Self> {
        let document = files
            .document(MANIFEST)
            .ok_or_else(|| Error::Usage(format!("cannot read the folder {name_or_path}")))?;
        let manifest: Manifest = document.toml(0..document.text.len())?;
        let named = manifest.paths();
        let named: Vec<_> = named.iter().filter_map(|named| path::confined(named).ok()).collect();
        named.iter().filter(|path| !path.is_empty()).try_for_each(|path| files.add(path))?;
        for file in manifest
            .tool_files()
            .filter_map(|named| path::confined(named).ok())
            .filter(|it| it.contains('.'))
        {
            files.add_with_headers(&file)?;
        }
        let checker = rubric::Checker {
            manifest: &document,
            files: &files,
            needs_transcripts,
            matching: transcript::Matching::default().with(manifest.matching),
            has_model: !solution_names(&files).is_empty()
                || files.contents.contains_key(STORED_ANSWERS),
            case_folders: named,
        };
        let mut criteria = Vec::new();
        for written in manifest.criteria {
            criteria.push(checker.criterion(written.into_inner(), &criteria)?);
        }
        if criteria.is_empty() {
            return Err(document.mistake_on(1, "the spec has no criteria").into());
        }
        lab::assign(&mut criteria);
        let rows = manifest
            .rows
            .into_iter()
            .map(|row| checker.row(row, &criteria))
            .collect::<Result<_, _>>()?;
        manifest.verify.transcripts.iter().try_for_each(|name| checker.transcript(name))?;
        if let Some(model) = &manifest.verify.model {
            checker.one_of(model, "solution", solution_names(&files))?;
        }
        let freedoms = manifest
            .verify
            .disguise
            .as_ref()
            .map(|written| Freedoms::compile(written, &checker, &criteria))
            .transpose()?;
        let conventions = Conventions {
            actions: manifest.actions,
            screen: manifest.screen.unwrap_or_default(),
            ..Conventions::new(&document, manifest.matching, &manifest.patterns)?
        };
        let mut transcripts = BTreeMap::new();
        for name in files.names("transcripts/", ".txt") {
            if let Some(file) = files.document(&format!("transcripts/{name}.txt")) {
                let transcript = Transcript::parse(&file, &conventions)?;
                if criteria.iter().flat_map(Criterion::transcripts).any(|used| used == name) {
                    transcript.require_a_check(&file)?;
                }
                transcripts.insert(name.to_owned(), transcript);
            }
        }
        let parameters = parameters::resolve(&document, &manifest.parameters, settings)?;
        let digest = digest::assign(
            &mut criteria,
            &document.toml(0..document.text.len())?,
            &files,
            &parameters,
            model_name(&manifest.verify, &files),
        );
        let name = checker.id(&manifest.name, [])?;
        let penalty =
            manifest.scoring.crash_penalty.as_ref().map(|penalty| checker.points(penalty));
        let all_languages = vec![Language::C, Language::Cpp, Language::Rust];
        Ok(Self(std::sync::Arc::new(Contents {
            argument: name_or_path.to_owned(),
            title: manifest.title.unwrap_or_else(|| name.clone()),
            name,
            languages: if manifest.languages.is_empty() {
                all_languages
            } else {
                manifest.languages
            },
            build: manifest.build,
            limits: manifest.limits,
            rand: manifest.world.rand,
            screen: conventions.screen,
            is_full_screen: manifest.screen.is_some()
                || transcripts.values().any(|transcript| transcript.frames.is_some()),
            crash_penalty: penalty.transpose()?.unwrap_or_default(),
            scoring: manifest.scoring,
            verify: manifest.verify,
            freedoms,
            declared_parameters: manifest
                .parameters
                .into_iter()
                .map(|(name, one)| (name, one.into_inner()))
                .collect(),
            parameters,
            answers: manifest
                .answers
                .into_iter()
                .map(|answer| AnswerRule::compile(answer, &document))
                .collect::<Result<_, _>>()?,
            actions: conventions.actions,
            rows,
            criteria,
            transcripts,
            scripts: scripts::compile(&files)?,
            files,
            digest,
        })))
    }

    /// Of everything that can change a verdict, parameters included.
    pub fn digest(&self) -> String {
        self.digest.clone()
    }

    pub fn handout(&self) -> Option<String> {
        self.document("handout.md").map(|handout| handout.text)
    }

    /// All of the spec's files, laid out as a spec's folder holds them.
    pub fn files(&self) -> Vec<File> {
        self.below("")
    }

    /// The files below one of the spec's folders, such as `starter`, with paths relative to it.
    pub fn folder(&self, name: &str) -> Vec<File> {
        self.below(&format!("{name}/"))
    }

    fn below(&self, prefix: &str) -> Vec<File> {
        let files = self.files.contents.iter();
        files
            .filter_map(|(path, bytes)| {
                Some(File { path: path.strip_prefix(prefix)?.to_owned(), bytes: bytes.clone() })
            })
            .collect()
    }

    pub fn document(&self, path: &str) -> Option<Document> {
        self.files.document(path)
    }

    /// Where one of its files lies, or would lie; nowhere for a built-in spec.
    pub fn disk_path(&self, path: &str) -> Option<PathBuf> {
        self.files.disk_path(path)
    }

    /// The names of the known-good solutions.
    pub fn solutions(&self) -> Vec<&str> {
        solution_names(&self.files)
    }

    pub fn solution(&self, name: &str) -> Vec<File> {
        self.folder(&format!("solutions/{name}"))
    }

    /// The name of the solution that transcripts are recorded from and mutants are made of.
    pub fn model(&self) -> Option<&str> {
        model_name(&self.verify, &self.files)
    }

    /// The model, or where that is in another language the first solution in one of these. None means any.
    pub fn solution_in(&self, languages: &[Language]) -> Option<&str> {
        let speaks = |name: &&str| {
            let folder = format!("solutions/{name}/");
            let own = self.files.names(&folder, "").filter_map(Language::of_path).max();
            languages.is_empty() || own.is_none_or(|own| languages.contains(&own))
        };
        self.model().into_iter().chain(self.solutions()).find(speaks)
    }

    /// The solution that a call is held against.
    pub fn solution_for(&self, id: PartId) -> Option<&str> {
        self.solution_in(&self.part(id).0.languages)
    }

    /// The names of the screens that are stored for unit tests.
    pub fn screens(&self) -> impl Iterator<Item = &str> {
        self.files.names("tests/screens/", ".txt")
    }

    pub fn screen(&self, name: &str) -> Option<String> {
        self.document(&format!("tests/screens/{name}.txt")).map(|screen| screen.text)
    }

    /// The known faults' files, by name.
    pub fn faults(&self) -> impl Iterator<Item = (&str, Document)> {
        let names = self.files.names("faults/", ".patch");
        names.filter_map(|name| Some((name, self.document(&format!("faults/{name}.patch"))?)))
    }

    pub fn parts(&self) -> impl Iterator<Item = (PartId, &Criterion, &Part)> {
        self.criteria.iter().enumerate().flat_map(|(index, criterion)| {
            let parts = criterion.parts.iter().enumerate();
            parts
                .map(move |(part, written)| (PartId { criterion: index, part }, criterion, written))
        })
    }

    pub fn part(&self, id: PartId) -> (&Criterion, &Part) {
        let criterion = &self.criteria[id.criterion];
        (criterion, &criterion.parts[id.part])
    }

    /// The programs of a lab, by name. Any other spec has one, with no name.
    pub fn programs(&self) -> Vec<Option<&str>> {
        let mut all = Vec::new();
        for criterion in &self.criteria {
            let of_parts = criterion.parts.iter().map(|part| part.program.as_deref());
            for program in of_parts.chain(criterion.program.as_deref().map(Some)) {
                all.extend((!all.contains(&program)).then_some(program));
            }
        }
        if all.is_empty() { vec![None] } else { all }
    }

    /// Without bonuses.
    pub fn full_score(&self) -> Points {
        self.criteria.iter().filter(|it| !it.bonus).map(|criterion| criterion.points).sum()
    }

    pub fn counts_leaks(&self) -> bool {
        self.parts()
            .any(|(.., part)| matches!(part.basis, Basis::Memory(Memory { leaks: true, .. })))
    }

    /// A mistake at this place in spec.toml, which only running something could find.
    pub fn mistake(&self, span: std::ops::Range<usize>, message: String) -> Box<Mistake> {
        let manifest = self.document(MANIFEST).unwrap_or_else(|| Document::new(MANIFEST, b""));
        manifest.mistake(span, message)
    }

    /// An error that arose while `script` ran, placed at its line.
    pub fn script_error(&self, script: &str, message: &str, traceback: &str) -> Error {
        scripts::locate(&self.files, script, message, traceback)
    }
}

fn model_name<'a>(verify: &'a Verify, files: &'a Files) -> Option<&'a str> {
    let named = verify.model.as_ref().map(|model| model.get_ref().as_str());
    named.or_else(|| solution_names(files).first().copied())
}

fn solution_names(files: &Files) -> Vec<&str> {
    let mut names: Vec<&str> =
        files.names("solutions/", "").filter_map(|path| Some(path.split_once('/')?.0)).collect();
    names.dedup();
    names
}
