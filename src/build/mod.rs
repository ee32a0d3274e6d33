//! A source tree to a program.
//!
//! `project` reads the tree and picks the program in it. `native` (C and C++), `rust` or `custom`
//! then builds that in a `workspace`, where every tool runs confined.

mod cache;
pub mod calls;
mod custom;
mod diagnostics;
mod explain;
mod native;
mod project;
mod repair;
mod rust;
mod survey;
pub mod tidiness;
mod toolchain;
mod workspace;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use crate::jobs::{self, lock};
use crate::model::{File, Finding, FindingCode, Language, Location, Rand, Result, Source};
use crate::run::Program;
use crate::spec::BuildSettings;
use crate::submission::Submission;
pub use project::names::demerits;
use project::{FileId, Project, data, encoding};
use repair::Repair;
pub use survey::survey;
use workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub submission: &'a Submission,
    pub settings: &'a BuildSettings,
    /// The files in the spec's `supplied/` folder.
    pub supplied: &'a [File],
    pub languages: &'a [Language],
    pub rand: Rand,
    /// The file that holds `main`, where the user has chosen among several.
    pub main: Option<&'a str>,
}

impl Request<'_> {
    fn accepts(&self, language: Language) -> bool {
        self.languages.is_empty() || self.languages.contains(&language)
    }
}

/// A finished attempt. Its programs can be run for as long as it lives.
pub struct Build {
    pub language: Language,
    /// The student's own files that make up the program, headers too, as submitted. They are known
    /// after a failed build as well.
    pub sources: Vec<Source>,
    /// The compiler's name and version.
    pub compiler: String,
    /// One sentence for each repair made.
    pub repairs: Vec<String>,
    pub outcome: Outcome<Program>,
    /// Absent where nothing was compiled.
    made: Option<(Project, Method)>,
    workspaces: Mutex<Vec<Workspace>>,
    head_start: Mutex<Option<native::HeadStart>>,
}

/// Why the student's code gave no program.
#[derive(Debug, Clone, Default)]
pub struct Failure {
    pub message: String,
    /// The compiler's first errors, with no scratch path in them.
    pub log: String,
    pub location: Option<Location>,
    raw: Box<RawFailure>,
}

/// All that the tools said, for a caller that would work around it.
#[derive(Debug, Clone, Default)]
struct RawFailure {
    compiler_log: String,
    /// Each symbol as the linker has it, and as source would.
    undefined: Vec<(String, String)>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn finding(&self) -> Finding {
        let log = Some(self.log.clone()).filter(|log| !log.is_empty());
        let location = self.location.clone();
        Finding { log, location, ..Finding::new(FindingCode::BuildFailed, &self.message) }
    }
}

/// What the student's code came to. Faults of ours are the `Result` around it.
pub type Outcome<T> = std::result::Result<T, Failure>;

/// How the plain program was built, so that the sanitized one needs no search.
enum Method {
    Native(native::Plan),
    Rust,
    Custom,
}

/// What a builder hands back.
struct Attempt {
    method: Method,
    language: Language,
    compiler: String,
    /// The files that were compiled, and all that they include.
    files: BTreeSet<FileId>,
    repairs: Vec<Repair>,
    executable: Outcome<PathBuf>,
}

/// Builds as submitted, and repairs only after that fails.
pub fn build(request: Request) -> Result<Build> {
    let mut built = attempt(Project::new(request)?, request)?;
    if let (project, _, Attempt { executable: Err(_), files, .. }) = &built
        && let Some(as_c) = project.as_c(request, files)
        && let again @ (_, _, Attempt { executable: Ok(_), .. }) = attempt(as_c, request)?
    {
        built = again;
    }
    finish(built, request)
}

/// The same, while a second core makes a start on the sanitized program.
pub fn build_ahead(request: Request) -> Result<Build> {
    let head_start = || native::HeadStart::new(&Project::new(request).ok()?, request);
    let (built, head_start) = jobs::join(2, || build(request), head_start);
    Ok(Build { head_start: Mutex::new(head_start), ..built? })
}

fn finish(
    (project, workspace, attempt): (Project, Workspace, Attempt),
    request: Request,
) -> Result<Build> {
    let repairs = project.repairs(&attempt.files).into_iter().chain(attempt.repairs);
    let mut told = BTreeSet::new();
    let outcome = match attempt.executable {
        Ok(path) => Ok(Program {
            readable: vec![path.clone()],
            path,
            files: data::files(&project.tree, project.entry, &attempt.files)?,
            windows_console: request.settings.repairs,
            windows_clock: matches!(&attempt.method, Method::Native(plan) if plan.edits.windows_clock),
            code_page: match project.edits.as_utf8 {
                true => Default::default(),
                false => encoding::code_page(&project.tree, &attempt.files),
            },
            ..Program::default()
        }),
        Err(failure) => Err(failure),
    };
    Ok(Build {
        language: attempt.language,
        sources: project.tree.own_sources(&attempt.files),
        compiler: attempt.compiler,
        repairs: repairs
            .map(|repair| repair.to_string())
            .filter(|r| told.insert(r.clone()))
            .collect(),
        outcome,
        made: Some((project, attempt.method)),
        workspaces: Mutex::new(vec![workspace]),
        head_start: Mutex::default(),
    })
}

fn attempt(project: Project, request: Request) -> Result<(Project, Workspace, Attempt)> {
    let workspace = Workspace::new()?;
    let attempt = if request.settings.command.is_some() {
        custom::build(&project, &workspace, request)?
    } else if project.language() == Language::Rust {
        rust::build(&project, &workspace, request)?
    } else {
        native::build(&project, &workspace, request)?
    };
    Ok((project, workspace, attempt))
}

fn compiler_version(settings: &BuildSettings, language: Language) -> Result<String> {
    Ok(match language {
        Language::Rust => rust::Toolchain::find()?.version.clone(),
        _ => toolchain::Compiler::of(settings, language)?.facts.version.clone(),
    })
}

impl Build {
    /// One that no compiler had a part in.
    pub fn described(language: Language, outcome: Outcome<Program>) -> Self {
        let (sources, compiler, repairs, workspaces, head_start) = Default::default();
        Self { language, sources, compiler, repairs, outcome, made: None, workspaces, head_start }
    }

    /// The same program with sanitizers, or why this submission cannot have them. It may be called
    /// from another thread while the plain program runs.
    pub fn sanitized(&self, request: Request) -> Result<Outcome<Program>> {
        let (plain, (project, method)) = match (&self.outcome, &self.made) {
            (Ok(plain), Some(made)) => (plain, made),
            (Ok(_), None) => return Ok(Err(Failure::new("There is no whole program."))),
            (Err(failure), _) => return Ok(Err(failure.clone())),
        };
        let (workspace, compiled) = match lock(&self.head_start).take() {
            Some(native::HeadStart { workspace, compiled }) => (workspace, compiled),
            None => (Workspace::new()?, native::Plan::default()),
        };
        let executable = match method {
            Method::Native(plan) => {
                native::sanitized(project, &workspace, request, plan, &compiled)?
            }
            Method::Custom if self.language != Language::Rust => {
                custom::sanitized(project, &workspace, request)?
            }
            // Rust checks every index in any build.
            Method::Rust | Method::Custom => Ok(plain.path.clone()),
        };
        lock(&self.workspaces).push(workspace);
        Ok(match executable {
            Ok(path) => {
                Ok(Program { readable: vec![path.clone()], path, sanitized: true, ..plain.clone() })
            }
            Err(failure) => Err(Failure {
                message: format!(
                    "The program could not be built with sanitizers. {} `ttygrade doctor` shows \
                     whether they work on this machine.",
                    failure.message
                ),
                ..failure
            }),
        })
    }
}
