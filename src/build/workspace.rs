//! A scratch folder in which build tools run, confined.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Signal;

use super::Failure;
use crate::model::{Error, Result, path};
use crate::run::{Ending, Scratch, Tool};

/// For each process of a build.
const CPU_TIME: Duration = Duration::from_secs(30);
/// With less room than this, a tool that failed may have failed for want of it.
const LEAST_FREE_BYTES: u64 = 32 << 20;
const OUT_OF_MEMORY: [&str; 5] = [
    "out of memory",
    "memory exhausted",
    "Cannot allocate memory",
    "memory allocation of",
    "failed to map",
];
/// What `__DATE__` and `__TIME__` say.
const BUILD_TIME: &str = "1700000000";

pub struct Workspace(Scratch);

/// A tool that ran to an end which its input may have caused.
pub struct Ran {
    ending: Ending,
    /// With no scratch path in it.
    pub log: String,
}

impl Ran {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// The failure, where the tool was stopped at a limit.
    pub fn over_limit(&self) -> Option<Failure> {
        let excess = match self.ending {
            _ if self.log.contains("CPU time limit exceeded") => "took too long",
            Ending::Exited(_) => return None,
            Ending::Signalled(signal) if signal != Signal::XCPU.as_raw() => return None,
            Ending::Flooded => return None,
            Ending::OverMemory => "needed too much memory",
            Ending::OverDisk => "wrote too much",
            _ => "took too long",
        };
        Some(Failure::new(format!("The build {excess}, and was stopped.")))
    }
}

impl Workspace {
    /// The copy of the submission.
    pub const SOURCE: &str = "submission";
    /// What the tools make.
    pub const OUTPUT: &str = "output";

    /// The name of a program that the student has not named.
    pub const PROGRAM: &str = "program";

    pub fn new() -> Result<Self> {
        let workspace = Self(Scratch::new()?);
        for folder in [Self::SOURCE, Self::OUTPUT] {
            std::fs::create_dir(workspace.path(folder))
                .map_err(|error| Error::io("make a folder for the build", error))?;
        }
        Ok(workspace)
    }

    pub fn path(&self, place: &str) -> PathBuf {
        self.0.path().join(place)
    }

    /// A folder of the submission's copy.
    pub fn source_folder(&self, folder: &str) -> PathBuf {
        self.path(Self::SOURCE).join(folder)
    }

    /// How a tool that runs at the top of the submission's copy names a file that it makes.
    pub fn output(name: &str) -> String {
        format!("../{}/{name}", Self::OUTPUT)
    }

    /// A file of the submission, named so that no tool takes it for an option.
    pub fn argument(file: &str) -> String {
        if file.starts_with(['-', '@']) { format!("./{file}") } else { file.to_owned() }
    }

    /// A `PATH` with this folder before the system's.
    pub fn search_path(first: &Path) -> String {
        format!("{}:/usr/local/bin:/usr/bin:/bin", first.display())
    }

    /// Refuses to pass through a link, which a tool that ran here may have left.
    pub fn write(&self, place: &str, bytes: &[u8]) -> Result<()> {
        if path::folders(place)
            .chain([place])
            .any(|part| !part.is_empty() && self.path(part).is_symlink())
        {
            return Err(Error::unusable(format!("the build put a link in the place of {place}")));
        }
        let mode = if bytes.starts_with(b"#!") || place.ends_with(".sh") { 0o755 } else { 0o644 };
        std::fs::remove_file(self.path(place)).ok();
        std::fs::create_dir_all(self.path(path::folder(place)))
            .and_then(|()| std::fs::write(self.path(place), bytes))
            .and_then(|()| {
                std::fs::set_permissions(self.path(place), PermissionsExt::from_mode(mode))
            })
            .map_err(|error| Error::io("copy the submission for its build", error))
    }

    /// A tool that runs at the top of the submission's copy, and prints the same on any machine.
    pub fn tool<A: Into<OsString>>(
        &self,
        program: &Path,
        args: impl IntoIterator<Item = A>,
    ) -> Tool {
        let env = [("LC_ALL", "C"), ("TERM", "dumb"), ("SOURCE_DATE_EPOCH", BUILD_TIME)];
        Tool {
            program: program.to_owned(),
            args: args.into_iter().map(Into::into).collect(),
            env: env.map(|(name, value)| (name.into(), value.into())).into(),
            directory: self.path(Self::SOURCE),
            cpu_time: CPU_TIME,
            ..Tool::default()
        }
    }

    /// A failure that the machine caused is an error, so that it never counts against a student.
    pub fn run(&self, tool: &Tool) -> Result<Ran> {
        let output = tool.run(&self.0)?;
        let scratch = self.0.path().display();
        let log = String::from_utf8_lossy(&output.printed)
            .replace(&format!("{scratch}/{}/", Self::SOURCE), "")
            .replace(&format!("{scratch}/{}", Self::SOURCE), ".")
            .replace(&scratch.to_string(), "..");
        let ran = Ran { ending: output.ending, log };
        if !ran.succeeded() && ran.over_limit().is_none() {
            let name = tool.program.display();
            if was_killed(&ran) {
                return Err(Error::Fault(format!(
                    "{name} was killed; the machine may be out of memory"
                )));
            }
            if let Err(limit) = crate::run::room_for(None)
                && OUT_OF_MEMORY.iter().any(|complaint| ran.log.contains(complaint))
            {
                return Err(Error::Fault(format!("{name} ran out of memory: {limit}")));
            }
            if self.0.lacks_room(LEAST_FREE_BYTES) {
                return Err(Error::Fault(format!(
                    "{name} failed, and the disk for temporary files is full"
                )));
            }
        }
        Ok(ran)
    }

    /// The file that a build made at this place. A link that leads out of the workspace is none.
    pub fn made(&self, place: &Path) -> Option<PathBuf> {
        let real = place.canonicalize().ok()?;
        (real.starts_with(self.0.path().canonicalize().ok()?) && real.is_file()).then_some(real)
    }
}

/// By a signal from outside: the tool itself, or a child that a compiler's driver reports on. The
/// driver's lines begin with its name, which sets them apart from an `#error`.
fn was_killed(ran: &Ran) -> bool {
    let reports = [
        "fatal error: Killed signal",
        "fatal error: Terminated signal",
        "error: unable to execute command: Killed",
    ];
    let from_outside =
        [Signal::KILL, Signal::TERM].map(|signal| Ending::Signalled(signal.as_raw()));
    let mut messages = ran.log.lines().filter_map(|line| line.split_once(": "));
    from_outside.contains(&ran.ending)
        || messages
            .any(|(from, what)| !from.contains(':') && reports.iter().any(|r| what.starts_with(r)))
}
