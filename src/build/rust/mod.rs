//! Builds Rust: a Cargo project with Cargo, and loose files with rustc.

mod crates;
mod manifest;
mod toolchain;

use std::path::PathBuf;

use super::cache::Entry;
use super::project::{Project, units};
use super::repair::Repair;
use super::workspace::{Ran, Workspace};
use super::{Attempt, Failure, Method, Outcome, Request, diagnostics};
use crate::model::{Error, Language, Result};
use crate::run::Tool;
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
        let args = ["build", "--quiet", &format!("--bin={}", manifests.binary)];
        let mut tool = workspace.tool(&self.toolchain.program("cargo"), args);
        tool.directory = workspace.source_folder(&manifests.folder);
        tool.env.push(("CARGO_TARGET_DIR".into(), output.clone().into()));
        let _in_use = match equip_cargo(&mut tool, workspace, self.request, manifests)? {
            Ok(crates) => crates,
            Err(failure) => return Ok(Err(failure)),
        };
        let ran = workspace.run(&tool)?;
        let made = workspace.made(&output.join("debug").join(&manifests.binary));
        Ok(made.filter(|_| ran.succeeded()).ok_or_else(|| self.failure(&manifests.folder, &ran)))
    }

    fn failure(&self, folder: &str, ran: &Ran) -> Failure {
        ran.over_limit()
            .unwrap_or_else(|| diagnostics::rust_failure(&self.project.tree, folder, &ran.log))
    }
}

/// Sets up a spec's own command so that it can run rustc, and Cargo offline. The result keeps the
/// crates in the cache.
pub fn equip(
    tool: &mut Tool,
    project: &Project,
    workspace: &Workspace,
    request: Request,
) -> Result<Outcome<Option<Entry>>> {
    let manifests = project.nearest("cargo.toml").map(|_| Manifests::read(project, request));
    match manifests.unwrap_or_else(|| Ok(Manifests::default())) {
        Ok(manifests) => equip_cargo(tool, workspace, request, &manifests),
        Err(failure) => Ok(Err(failure)),
    }
}

fn equip_cargo(
    tool: &mut Tool,
    workspace: &Workspace,
    request: Request,
    manifests: &Manifests,
) -> Result<Outcome<Option<Entry>>> {
    let toolchain = Toolchain::find()?;
    if !toolchain.program("cargo").is_file() {
        return Err(Error::Fault("cargo is not installed beside rustc".into()));
    }
    manifests.write(workspace)?;
    let mut flags =
        [toolchain.equip(tool, workspace)?, request.settings.rust_flags.clone()].concat();
    let mut in_use = None;
    if !manifests.crates.is_empty() {
        let (folder, entry) =
            match crates::fetch(toolchain, workspace, &manifests.crates, &manifests.locked)? {
                Ok(fetched) => fetched,
                Err(failure) => return Ok(Err(failure)),
            };
        let place = toml::Value::from(folder.display().to_string());
        let config =
            format!("[source]\ncrates-io.replace-with = 'allowed'\nallowed.directory = {place}\n");
        workspace.write("cargo/config.toml", config.as_bytes())?;
        flags.push(format!("--remap-path-prefix={}=crates", folder.display()));
        tool.readable.push(folder);
        in_use = entry;
    }
    let env = [
        ("PATH", Workspace::search_path(&toolchain.program(""))),
        ("CARGO_HOME", workspace.path("cargo").display().to_string()),
        ("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")),
        ("CARGO_PROFILE_DEV_DEBUG", "false".to_owned()),
        ("CARGO_PROFILE_DEV_STRIP", "false".to_owned()),
        ("CARGO_NET_OFFLINE", "true".to_owned()),
        ("CARGO_INCREMENTAL", "0".to_owned()),
        ("CARGO_BUILD_JOBS", "2".to_owned()),
    ];
    tool.env.extend(env.map(|(name, value)| (name.into(), value.into())));
    Ok(Ok(in_use))
}
