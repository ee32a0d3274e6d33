//! Runs Cargo offline, with the crates that a program may use.

use super::crates::{self, Fetched};
use super::manifest::Manifests;
use super::{Toolchain, compiled};
use crate::build::workspace::{Ran, Workspace};
use crate::build::{Outcome, Request};
use crate::model::{Error, Result};
use crate::run::Tool;

const WRAPPER: &str = "cargo/rustc-wrapper";

#[derive(Debug, Clone, Copy)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    /// The one that a shell command seems to ask for. A wrong guess costs only time.
    pub fn of_command(command: &str) -> Self {
        let asks = |word| matches!(word, "--release" | "-r");
        let mut words = command.split(|c: char| c.is_whitespace() || ";&|()".contains(c));
        if words.any(asks) { Self::Release } else { Self::Dev }
    }

    pub fn flag(self) -> &'static str {
        match self {
            Self::Dev => "--profile=dev",
            Self::Release => "--profile=release",
        }
    }
}

/// Runs a tool that is Cargo, or that may call Cargo or rustc.
pub fn run(
    mut tool: Tool,
    profile: Profile,
    manifests: &Manifests,
    workspace: &Workspace,
    request: Request,
) -> Result<Outcome<Ran>> {
    let toolchain = Toolchain::find()?;
    if !toolchain.program("cargo").is_file() {
        return Err(Error::Fault("cargo is not installed beside rustc".into()));
    }
    manifests.write(workspace)?;
    let fetched = match &manifests.crates[..] {
        [] => None,
        wanted => match crates::fetch(toolchain, workspace, wanted, &manifests.locked)? {
            Ok(fetched) => Some(fetched),
            Err(failure) => return Ok(Err(failure)),
        },
    };
    let flags = [toolchain.equip(&mut tool)?, request.settings.rust_flags.clone()].concat();
    let cargo = Cargo { toolchain, flags, fetched };
    cargo.equip(&mut tool, workspace)?;
    let has_copies = compiled::provide(&cargo, &manifests.crates, profile, workspace);
    let ran = workspace.run(&tool)?;
    if has_copies && compiled::may_have_caused(&ran) {
        compiled::withdraw(workspace);
        return workspace.run(&tool).map(Ok);
    }
    Ok(Ok(ran))
}

/// How Cargo is set up, in whichever workspace.
pub struct Cargo {
    pub toolchain: &'static Toolchain,
    /// For rustc.
    pub flags: Vec<String>,
    pub fetched: Option<Fetched>,
}

impl Cargo {
    pub fn equip(&self, tool: &mut Tool, workspace: &Workspace) -> Result<()> {
        let place = |name| workspace.path(name).display().to_string();
        let mut flags = self.flags.clone();
        if let Some(Fetched { folder, .. }) = &self.fetched {
            let folder_name = toml::Value::from(folder.display().to_string());
            let config = format!(
                "[source]\ncrates-io.replace-with = 'allowed'\nallowed.directory = {folder_name}\n"
            );
            workspace.write("cargo/config.toml", config.as_bytes())?;
            tool.readable.push(folder.clone());
            flags.push(format!("--remap-path-prefix={}=crates", folder.display()));
        }
        // Cargo compiles a crate again when its flags change, so it must not see this one.
        let hiding = Toolchain::hiding_flag(workspace).replace('\'', r"'\''");
        workspace.write(WRAPPER, format!("#!/bin/sh\nexec \"$@\" '{hiding}'\n").as_bytes())?;
        let env = [
            ("PATH", Workspace::search_path(&self.toolchain.program(""))),
            ("RUSTC_WRAPPER", place(WRAPPER)),
            ("CARGO_HOME", place("cargo")),
            ("CARGO_BUILD_BUILD_DIR", place(Workspace::OUTPUT)),
            ("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")),
            ("CARGO_PROFILE_DEV_DEBUG", "false".to_owned()),
            ("CARGO_PROFILE_DEV_STRIP", "false".to_owned()),
            ("CARGO_NET_OFFLINE", "true".to_owned()),
            ("CARGO_INCREMENTAL", "0".to_owned()),
            ("CARGO_BUILD_JOBS", "2".to_owned()),
        ];
        tool.env.extend(env.map(|(name, value)| (name.into(), value.into())));
        Ok(())
    }

    /// Cargo itself, with all that it makes going to the workspace's output folder.
    pub fn build_tool(toolchain: &Toolchain, workspace: &Workspace, flag: &str) -> Tool {
        let mut tool = workspace.tool(&toolchain.program("cargo"), ["build", "--quiet", flag]);
        tool.env.push(("CARGO_TARGET_DIR".into(), workspace.path(Workspace::OUTPUT).into()));
        tool
    }
}
