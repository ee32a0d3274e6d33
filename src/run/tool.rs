//! Runs a compiler, or any other step of a build.

use std::ffi::OsString;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::confine::{modes, user};
use super::listener::Listener;
use super::poll::poll;
use super::probe::machine;
use super::process_spec::{ProcessSpec, Resources, SYSTEM_PATH};
use super::reach::Mirror;
use super::supervisor::Supervisor;
use super::{Ending, Scratch, ToolOutput, processes, world};
use crate::jobs::lock;
use crate::model::{Error, Result};

const GIGABYTE: u64 = 1 << 30;
/// What a tool prints beyond this is read and dropped.
const MOST_PRINTED: usize = 1 << 20;
/// A tool that uses no CPU time for this long is waiting for something that will not come.
const LONGEST_IDLE: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// The backstop on the wall clock, as a multiple of the limit on CPU time.
const WALL_FACTOR: u32 = 20;

/// A build tool to run confined and without a terminal.
#[derive(Debug, Clone, Default)]
pub struct Tool {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Added to the built environment.
    pub env: Vec<(OsString, OsString)>,
    /// Where it starts: inside the `Scratch`, which is all that it may write to.
    pub directory: PathBuf,
    /// Files and folders beyond the system's that it may read and execute, such as a toolchain
    /// under a home folder.
    pub readable: Vec<PathBuf>,
    pub cpu_time: Duration,
}

impl Tool {
    /// One scratch folder serves one tool at a time.
    pub fn run(&self, scratch: &Scratch) -> Result<ToolOutput> {
        tracing::info!(program = ?self.program, args = ?self.args, "build");
        let mut process = self.process(scratch.path());
        if machine().needs_mirrors() {
            // Shared by all tools, because a toolchain is large.
            static MIRROR: Mutex<Option<Mirror>> = Mutex::new(None);
            let mut shared = lock(&MIRROR);
            let mirror = shared.take().map_or_else(Mirror::new, Ok)?;
            shared.insert(mirror).serve(&mut process)?;
        }
        self.supervise(process, scratch.path())
            .map_err(|error| Error::io(format!("run {}", self.program.display()), error))
    }

    fn process(&self, folder: &Path) -> ProcessSpec {
        let built = [
            ("PATH", SYSTEM_PATH.as_ref()),
            ("HOME", folder.as_os_str()),
            ("TMPDIR", folder.as_os_str()),
            ("LC_ALL", "C".as_ref()),
        ];
        let built = built.into_iter().map(|(name, value)| (name.into(), value.into()));
        ProcessSpec {
            program: self.program.clone(),
            args: [self.program.clone().into()].into_iter().chain(self.args.clone()).collect(),
            env: built.chain(self.env.clone()).collect(),
            directory: folder.join(&self.directory),
            folder: folder.into(),
            readable: self.readable.clone(),
            interactive: false,
            piped: false,
            sanitized: false,
            resources: Resources {
                cpu_time: self.cpu_time,
                memory: 4 * GIGABYTE,
                stack: 8 << 20,
                processes: 512,
                file: GIGABYTE / 2,
                disk: 2 * GIGABYTE,
            },
            user: None,
            machine: *machine(),
        }
    }

    fn supervise(&self, mut process: ProcessSpec, folder: &Path) -> io::Result<ToolOutput> {
        let mut supervisor = Supervisor::acquire()?;
        process.user = supervisor.user();
        if let Some(id) = process.user {
            user::hand_over(folder, id)?;
        }
        let (output, theirs) = io::pipe()?;
        let mut fds = vec![theirs.as_fd()];
        if !machine().moves_files {
            fds.push(world::moves_library()?);
            process
                .env
                .push(("LD_PRELOAD".into(), format!("/proc/self/fd/{}", world::LIBRARY_FD).into()));
        }
        supervisor.spawn(process, &fds)?;
        let listener = supervisor.started()?.listener;
        drop(theirs);
        let output = self.collect(&mut supervisor, listener, output, folder)?;
        // The user's next program is another submission's. Only a tree past the disk limit can fail.
        if supervisor.user().is_some() {
            let _ = user::hand_over(folder, 0);
        }
        Ok(output)
    }

    fn collect(
        &self,
        supervisor: &mut Supervisor,
        mut listener: Option<Listener>,
        mut output: PipeReader,
        folder: &Path,
    ) -> io::Result<ToolOutput> {
        let mut printed = Vec::new();
        let mut buffer = vec![0; 1 << 16];
        let mut elapsed = Duration::ZERO;
        let mut idle = Duration::ZERO;
        let mut cpu_time = Duration::ZERO;
        // The supervisor holds the pipe open until the program has ended.
        while idle < LONGEST_IDLE && elapsed < self.cpu_time * WALL_FACTOR {
            let began = Instant::now();
            let fds = [Some(output.as_fd()), listener.as_ref().map(Listener::fd)];
            let [text, calls] = poll(fds, LOOK_EVERY)?;
            // Time in which we were stopped, as by Ctrl-Z, does not count.
            elapsed += began.elapsed().min(LOOK_EVERY);
            if calls & libc::POLLIN == 0 {
                listener.take_if(|_| calls & libc::POLLHUP != 0);
            } else if let Some(listener) = &listener
                && let Some(request) = listener.receive()
            {
                modes::answer(listener, &request, folder);
            }
            if text != 0 {
                let length = output.read(&mut buffer)?;
                if length == 0 {
                    return Ok(ToolOutput { ending: supervisor.outcome()?.ending, printed });
                }
                printed.extend_from_slice(&buffer[..length.min(MOST_PRINTED - printed.len())]);
            } else if calls == 0 {
                let all = processes::descendants(supervisor.pid());
                let before = std::mem::replace(&mut cpu_time, all.iter().map(|p| p.cpu_time).sum());
                let is_idle =
                    cpu_time == before && all.iter().all(|p| p.is_asleep() || p.is_dead());
                idle = if is_idle { idle + LOOK_EVERY } else { Duration::ZERO };
            }
        }
        supervisor.kill();
        Ok(ToolOutput { ending: Ending::Stalled, printed })
    }
}
