//! Finds the Rust toolchain, and lets confined tools use it.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use crate::build::diagnostics;
use crate::build::toolchain::Compiler;
use crate::build::workspace::{Ran, Workspace};
use crate::model::{Error, Language, Result, path};
use crate::run::Tool;

pub struct Toolchain {
    sysroot: PathBuf,
    pub version: String,
}

impl Toolchain {
    /// Asked of the user's own `rustc`, since rustup's proxy cannot run confined.
    pub fn find() -> Result<&'static Self> {
        static FOUND: OnceLock<Option<Toolchain>> = OnceLock::new();
        let ask = |rustc: &OsStr, question| {
            let mut command = Command::new(rustc);
            // Away from any rust-toolchain.toml of a submission's.
            let output =
                command.arg(question).current_dir("/").stdin(Stdio::null()).output().ok()?;
            output
                .status
                .success()
                .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
        };
        let found = FOUND.get_or_init(|| {
            let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
            let sysroot = PathBuf::from(ask(&rustc, "--print=sysroot")?);
            Some(Self {
                version: ask(sysroot.join("bin/rustc").as_os_str(), "--version")?,
                sysroot,
            })
        });
        found.as_ref().ok_or_else(|| {
            Error::Fault("there is no Rust compiler; install rustc, or set RUSTC".into())
        })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.sysroot.join("bin").join(name)
    }

    /// Lets a tool use the toolchain, and gives the flags for rustc.
    pub fn equip(&self, tool: &mut Tool) -> Result<Vec<String>> {
        let linker = Compiler::usual(Language::C)?;
        let mut command = linker.command().into_iter();
        let mut flags = vec!["-Awarnings".to_owned(), "-Cdebuginfo=line-tables-only".to_owned()];
        flags.extend(command.next().map(|program| format!("-Clinker={program}")));
        flags.extend(command.map(|argument| format!("-Clink-arg={argument}")));
        tool.readable.extend(linker.installation().into_iter().chain([self.sysroot.clone()]));
        Ok(flags)
    }

    /// Keeps the workspace's path out of the program and its messages.
    pub fn hiding_flag(workspace: &Workspace) -> String {
        format!("--remap-path-prefix={}=", workspace.path(Workspace::SOURCE).display())
    }

    pub fn rustc(&self, workspace: &Workspace, args: Vec<String>) -> Result<Ran> {
        let mut tool = workspace.tool(&self.program("rustc"), args);
        let flags = self.equip(&mut tool)?.into_iter().chain([Self::hiding_flag(workspace)]);
        // These come first, so that the spec's own decide.
        tool.args.splice(..0, flags.map(Into::into));
        workspace.run(&tool)
    }

    /// Asked before a failure is put down to a student. `flags` are the spec's.
    pub fn confirm_working(&self, flags: &[String]) -> Result<()> {
        let workspace = Workspace::new()?;
        workspace.write(&path::join(Workspace::SOURCE, "probe.rs"), b"fn main() {}\n")?;
        let complaint = |flags: &[String]| -> Result<Option<String>> {
            let ran = self.rustc(&workspace, [&["probe.rs".to_owned()], flags].concat())?;
            Ok((!ran.succeeded()).then(|| diagnostics::excerpt(ran.log.lines().take(1))))
        };
        let Some(with_flags) = complaint(flags)? else { return Ok(()) };
        Err(match complaint(&[])? {
            Some(without) => {
                Error::Fault(format!("the Rust compiler cannot build any program: {without}"))
            }
            None => Error::Setting(format!(
                "rustc does not accept `rust_flags` in spec.toml: {with_flags}"
            )),
        })
    }
}
