//! Builds Rust: a Cargo project with Cargo, and loose files with rustc.

mod cargo;
mod compiled;
mod crates;
mod manifest;
mod toolchain;

use std::path::PathBuf;

use super::project::{Project, units};
use super::repair::Repair;
use super::workspace::{Ran, Workspace};
use super::{Attempt, Failure, Method, Outcome, Request, diagnostics};
use crate::model::{Language, Result};
use crate::run::Tool;
use cargo::{Cargo, Profile};
use manifest::Manifests;
pub use toolchain::Toolchain;

/// Tried in this order where no manifest names one.
const EDITIONS: [&str; 3] = ["2021", "2024", "2015"];

pub fn build(project: &Project, workspace: &Workspace, request: Request) -> Result<Attempt> {
    let toolchain = Toolchain::find()?;
    project.lay_out(workspace, &project.edits)?;
    let mut builder = Builder { toolchain, project, workspace, request, repairs: Vec::new() };
    let executable = match project.nearest("cargo.toml").map(|_| Manifests::read(project, request))
    {
        Some(Ok(manifests)) => builder.with_cargo(&manifests)?,
        Some(Err(failure)) => Err(failure),
        None => builder.without_manifest()?,
    };
    if executable.is_err() {
        toolchain.confirm_working(&request.settings.rust_flags)?;
    }
    Ok(Attempt {
        method: Method::Rust,
        language: Language::Rust,
        compiler: toolchain.version.clone(),
        files: project.tree.closure(units::likely(&project.tree, project.entry)),
        repairs: builder.repairs,
        executable,
    })
}

struct Builder<'a> {
    toolchain: &'static Toolchain,
    project: &'a Project,
    workspace: &'a Workspace,
    request: Request<'a>,
    repairs: Vec<Repair>,
}

impl Builder<'_> {
    fn without_manifest(&mut self) -> Result<Outcome<PathBuf>> {
        let settings = self.request.settings;
        let executable = self.workspace.path(Workspace::OUTPUT).join(Workspace::PROGRAM);
        let is_fixed = settings.rust_flags.iter().any(|flag| flag.starts_with("--edition"));
        let [usual, others @ ..] = EDITIONS;
        let ran = self.rustc((!is_fixed).then_some(usual))?;
        if ran.succeeded() {
            return Ok(Ok(executable));
        } else if !settings.repairs || ran.over_limit().is_some() {
            return Ok(Err(self.failure("", &ran)));
        }
        for edition in others.into_iter().filter(|_| !is_fixed) {
            if self.rustc(Some(edition))?.succeeded() {
                self.repairs.push(Repair::Edition(edition));
                return Ok(Ok(executable));
            }
        }
        // It may be the source of a Cargo project, handed in without its manifest.
        let mut first_failure = None;
        for manifests in Manifests::guesses(self.project, self.request) {
            match self.with_cargo(&manifests)? {
                Ok(executable) => return Ok(Ok(executable)),
                Err(failure) => first_failure.get_or_insert(failure),
            };
        }
        Ok(Err(first_failure.unwrap_or_else(|| self.failure("", &ran))))
    }

    fn rustc(&self, edition: Option<&str>) -> Result<Ran> {
        let (entry, output) =
            (Workspace::argument(self.project.entry_path()), Workspace::output(Workspace::PROGRAM));
        let mut args =
            vec![entry, format!("--crate-name={}", Workspace::PROGRAM), "-o".into(), output];
        args.extend(edition.map(|edition| format!("--edition={edition}")));
        args.extend(self.request.settings.rust_flags.iter().cloned());
        self.toolchain.rustc(self.workspace, args)
    }

    fn with_cargo(&mut self, manifests: &Manifests) -> Result<Outcome<PathBuf>> {
        let (workspace, output) = (self.workspace, self.workspace.path(Workspace::OUTPUT));
        self.repairs.extend(manifests.repairs.clone());
        let binary = format!("--bin={}", manifests.binary);
        let mut tool = Cargo::build_tool(self.toolchain, workspace, &binary);
        tool.directory = workspace.source_folder(&manifests.folder);
        let ran = match cargo::run(tool, Profile::Dev, manifests, workspace, self.request)? {
            Ok(ran) => ran,
            Err(failure) => return Ok(Err(failure)),
        };
        let made = workspace.made(&output.join("debug").join(&manifests.binary));
        Ok(made.filter(|_| ran.succeeded()).ok_or_else(|| self.failure(&manifests.folder, &ran)))
    }

    fn failure(&self, folder: &str, ran: &Ran) -> Failure {
        ran.over_limit()
            .unwrap_or_else(|| diagnostics::rust_failure(&self.project.tree, folder, &ran.log))
    }
}

/// Runs the spec's own command, which can then call rustc, and Cargo offline.
pub fn run_command(
    tool: Tool,
    project: &Project,
    workspace: &Workspace,
    request: Request,
) -> Result<Outcome<Ran>> {
    let profile = Profile::of_command(request.settings.command.as_deref().unwrap_or_default());
    let manifests = project.nearest("cargo.toml").map(|_| Manifests::read(project, request));
    match manifests.unwrap_or_else(|| Ok(Manifests::default())) {
        Ok(manifests) => cargo::run(tool, profile, &manifests, workspace, request),
        Err(failure) => Ok(Err(failure)),
    }
}
