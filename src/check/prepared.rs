//! A candidate, built.

use std::path::Path;

use super::calls::BuiltCalls;
use super::lab::{self, Found};
use super::{Candidate, Options, Scope};
use crate::build::{self, Build, Failure, Request};
use crate::model::{Error, File, Language, Result, Source};
use crate::run::Program;
use crate::spec::{Basis, Part, Spec};
use crate::submission::Submission;
use crate::text::{enumerated, harmless};

/// One program of a candidate, as far as it could be made ready to play.
pub struct Prepared<'a> {
    pub(super) spec: &'a Spec,
    pub(super) candidate: Candidate<'a>,
    /// Which program of a lab it is.
    pub name: Option<&'a str>,
    /// The file that holds `main`, where that is known.
    main: Option<String>,
    /// Its own files, where those are not the whole submission.
    narrowed: Option<Submission>,
    supplied: Vec<File>,
    /// Only its functions are tested, so it needs no `main`.
    is_library: bool,
    /// Absent for a ready-made program.
    pub build: Option<Build>,
    pub calls: BuiltCalls,
}

impl<'a> Prepared<'a> {
    /// Builds a whole program. In a lab, `main` is the name of one of its programs.
    pub fn new(spec: &'a Spec, candidate: Candidate<'a>, main: Option<&'a str>) -> Result<Self> {
        let name = main.filter(|_| spec.programs().contains(&main));
        let mut prepared = Self::located(spec, candidate, name, main);
        prepared.build_with(build::build)?;
        Ok(prepared)
    }

    /// Builds all that a check needs, for each program that it is about.
    pub fn all(spec: &'a Spec, candidate: Candidate<'a>, options: &Options) -> Result<Vec<Self>> {
        let mut names = spec.programs();
        let is_asked = |program: &Option<&str>| {
            let scope = Scope { language: None, only: &options.only, program: *program };
            spec.criteria.iter().any(|criterion| scope.has(criterion))
        };
        if names.iter().any(is_asked) {
            names.retain(is_asked);
        }
        if let (Candidate::ReadyMade(_), [_, _, ..]) = (candidate, &names[..]) {
            let named: Vec<_> = names.iter().flatten().map(|name| name.to_string()).collect();
            return Err(Error::Usage(format!(
                "the spec judges several programs, among them {}; pick the criteria of one with --only",
                enumerated(&named)
            )));
        }
        let jobs = options.jobs.div_ceil(names.len().max(1));
        let one = |name: &Option<&'a str>| {
            Self::for_parts(spec, candidate, *name, &Options { jobs, ..options.clone() })
        };
        crate::jobs::try_map(&names, options.jobs, one)
    }

    /// Builds one program, and the drivers for its calls.
    pub fn for_parts(
        spec: &'a Spec,
        candidate: Candidate<'a>,
        name: Option<&'a str>,
        options: &Options,
    ) -> Result<Self> {
        let parts =
            || spec.parts().map(|(.., part)| part).filter(|part| part.program.as_deref() == name);
        let is_library =
            parts().any(|part| part.basis.trial().is_some()) && !parts().any(Part::needs_main);
        let mut prepared =
            Self { is_library, ..Self::located(spec, candidate, name, options.main.as_deref()) };
        let has_memory = parts().any(|part| matches!(part.basis, Basis::Memory(_)));
        let is_ahead = has_memory && options.only.is_empty() && options.jobs > 1;
        let whole: fn(Request) -> _ = if is_ahead { build::build_ahead } else { build::build };
        prepared.build_with(if is_library { without_program } else { whole })?;
        prepared.build_calls(options)?;
        Ok(prepared)
    }

    /// Builds only the drivers for these criteria.
    pub fn for_calls(
        spec: &'a Spec,
        submission: &'a Submission,
        name: Option<&'a str>,
        only: Vec<String>,
    ) -> Result<BuiltCalls> {
        let mut prepared = Self::located(spec, Candidate::Submission(submission), name, None);
        prepared.build_with(without_program)?;
        prepared.build_calls(&Options { only, ..Options::default() })?;
        Ok(prepared.calls)
    }

    fn located(
        spec: &'a Spec,
        candidate: Candidate<'a>,
        name: Option<&'a str>,
        main: Option<&str>,
    ) -> Self {
        let supplied = spec.folder("supplied");
        let (main, narrowed) = match candidate {
            Candidate::Submission(all)
                if spec.programs() != [None] && (name.is_some() || main.is_none()) =>
            {
                let (main, own) = lab::pick(spec, all, &supplied, name);
                (main, Some(own))
            }
            _ => (main.map(str::to_owned), None),
        };
        let (build, calls) = (None, BuiltCalls::default());
        Self { spec, candidate, name, main, narrowed, supplied, is_library: false, build, calls }
    }

    /// In a lab, a program that is missing or unclear fails by itself.
    fn build_with(&mut self, build: fn(Request) -> Result<Build>) -> Result<()> {
        let Some(request) = self.request() else { return Ok(()) };
        // Its criteria must fail, not be skipped as being for another language.
        let own = self.spec.criteria.iter().filter(|it| it.program.as_deref() == self.name);
        let language = own.flat_map(|it| &it.languages).chain(&self.spec.languages).next().copied();
        let language = self.name.and_then(Language::of_path).or(language);
        let failed = |message: String| {
            Build::described(language.unwrap_or(Language::C), Err(Failure::new(message)))
        };
        let is_lab = self.spec.programs() != [None];
        let mut built = match self.name.filter(|_| request.submission.files.is_empty()) {
            Some(name) => failed(format!("The submission has no {}.", harmless(name))),
            None => match build(request) {
                Err(Error::Submission(cause)) if is_lab => {
                    failed(format!("The program cannot be built: {cause}."))
                }
                built => built?,
            },
        };
        // An unfinished program of the lab looks like a library, and may have been linked in.
        if let (Candidate::Submission(submission), Some(_)) = (self.candidate, self.name) {
            let (languages, programs) = (&self.spec.languages, self.spec.programs());
            for other in programs.into_iter().flatten().filter(|it| Some(*it) != self.name) {
                if let Some(Found::File(path)) = lab::find(submission, &[], other, languages) {
                    built.sources.retain(|it| it.path != path || self.main.as_ref() == Some(&path));
                }
            }
        }
        self.build = Some(built);
        Ok(())
    }

    fn build_calls(&mut self, options: &Options) -> Result<()> {
        // No compiler has seen a program that is missing, nor can.
        let built = self.build.as_ref().filter(|build| !build.compiler.is_empty());
        let Some((request, build)) = self.request().zip(built) else { return Ok(()) };
        let scope = self.scope(&options.only);
        // `memory` plays every call again.
        let needs_all =
            self.spec.parts().any(|(_, it, part)| part.replays() && scope.has_part(it, part));
        let scope = if needs_all { self.scope(&[]) } else { scope };
        let parts =
            self.spec.parts().filter(|(_, criterion, part)| scope.has_part(criterion, part));
        self.calls = BuiltCalls::new(self.spec, request, build.language, parts, options.jobs)?;
        if let Some(build) = self.build.as_mut().filter(|_| self.is_library) {
            (build.outcome, build.repairs) = (self.calls.outcome(), self.calls.repairs());
        }
        Ok(())
    }

    pub(super) fn scope<'b>(&'b self, only: &'b [String]) -> Scope<'b> {
        Scope { language: self.build.as_ref().map(|it| it.language), only, program: self.name }
    }

    pub fn request(&self) -> Option<Request<'_>> {
        let Candidate::Submission(submission) = self.candidate else { return None };
        let spec = self.spec;
        Some(Request {
            submission: self.narrowed.as_ref().unwrap_or(submission),
            settings: &spec.build,
            supplied: &self.supplied,
            languages: &spec.languages,
            rand: spec.rand,
            main: self.main.as_deref(),
        })
    }

    /// The whole program, unless there is none.
    pub fn program(&self) -> Option<&Program> {
        match self.candidate {
            Candidate::ReadyMade(program) => Some(program),
            Candidate::Submission(_) if self.is_library => None,
            Candidate::Submission(_) => self.build.as_ref()?.outcome.as_ref().ok(),
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.build.as_ref()?.outcome.as_ref().err()
    }

    /// The program with sanitizers; nothing for a ready-made one.
    pub fn sanitized(&self) -> Result<Option<Result<Program, Failure>>> {
        let built = self.build.as_ref().zip(self.request());
        built.map(|(build, request)| build.sanitized(request)).transpose()
    }

    pub fn sources(&self) -> &[Source] {
        self.build.as_ref().map_or(&[], |build| &build.sources)
    }

    pub(super) fn digest(&self) -> String {
        match self.candidate {
            Candidate::Submission(submission) => submission.digest(),
            Candidate::ReadyMade(program) => file_digest(&program.path).unwrap_or_default(),
        }
    }
}

/// What stands for the build of code whose functions alone are tested, until its calls are built.
fn without_program(request: Request) -> Result<Build> {
    build::calls::without_program(request, Err(Failure::default()))
}

fn file_digest(path: &Path) -> std::io::Result<String> {
    let file = std::fs::File::open(path)?;
    Ok(blake3::Hasher::new().update_reader(file)?.finalize().to_string())
}
