//! The supervisor's own side.

use std::io;
use std::os::fd::{AsFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::fs::Mode;
use rustix::process::{
    Pid, Signal, getpid, kill_process, kill_process_group, set_child_subreaper, umask,
};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::spawn::spawn;
use super::usage::{self, Meter};
use super::wire::{self, Event, Instruction, Outcome};
use crate::run::poll::readable;
use crate::run::process_spec::ProcessSpec;
use crate::run::remove::remove_tree;
use crate::run::{Ending, confine, processes};

const LOOK_EVERY: Duration = Duration::from_millis(10);
/// Looking takes at most one part in this many of the time.
const LOOKING_SHARE: u32 = 20;

/// Runs programs until the harness goes.
pub fn serve() -> io::Result<()> {
    start_clean();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (deaths, on_death) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, on_death)?;
    // A signal sent to all of us by name is the harness's to act on.
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, std::sync::Arc::default())?;
    }
    let (machine, _) = wire::receive(&socket)?;
    confine::prepare(&machine)?;

    while let Ok((message, fds)) = wire::receive(&socket) {
        let Instruction::Start(process) = message else { continue };
        let result = spawn(&process, &fds, &socket)
            .and_then(|first| Tree::new(first).watch(&process, &socket, &deaths))
            .map_err(|error| error.to_string());
        drop(fds);
        if wire::send(&socket, &Event::Ended(result), &[]).is_err() {
            // The program may have written after the cleaner swept.
            remove_tree(&process.folder);
            let _ = process.folder.parent().map(std::fs::remove_dir);
        }
    }
    Ok(())
}

/// Drops what we inherited from the user's shell, which programs would inherit in turn.
fn start_clean() {
    for fd in processes::numbers_in("/proc/self/fd").into_iter().filter(|fd| *fd > 2) {
        // SAFETY: nothing in this process has opened a descriptor that it still uses.
        unsafe { libc::close(fd as RawFd) };
    }
    for signal in (1..libc::SIGRTMIN()).filter(|signal| *signal != libc::SIGPIPE) {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    umask(Mode::WGRP | Mode::WOTH);
    // Some sandboxes refuse this. A program is still one process group there, and is killed as one.
    let _ = set_child_subreaper(Some(getpid()));
}

/// The first process, and all that it starts.
struct Tree {
    first: Pid,
    /// How the first process ended.
    ending: Option<Ending>,
    /// Of the processes that we have reaped.
    cpu_time: Duration,
    peak_memory: u64,
}

impl Tree {
    fn new(first: Pid) -> Self {
        Self { first, ending: None, cpu_time: Duration::ZERO, peak_memory: 0 }
    }

    fn watch(
        mut self,
        process: &ProcessSpec,
        socket: &UnixStream,
        deaths: &UnixStream,
    ) -> io::Result<Outcome> {
        let excess = self.await_end(process, socket, deaths);
        self.kill();
        // A quick program must not get away with what a slow one would be stopped for.
        let ending = excess?
            .or_else(|| {
                usage::overfilled_memory(process, self.peak_memory).then_some(Ending::OverMemory)
            })
            .or_else(|| usage::overfills_disk(process, &[]).then_some(Ending::OverDisk))
            .or(self.ending)
            .unwrap_or(Ending::Signalled(libc::SIGKILL));
        Ok(Outcome { ending, cpu_time: self.cpu_time })
    }

    /// Returns when the first process ends, the harness speaks or goes, or a limit is passed.
    fn await_end(
        &mut self,
        process: &ProcessSpec,
        socket: &UnixStream,
        deaths: &UnixStream,
    ) -> io::Result<Option<Ending>> {
        let mut next_look = Instant::now() + LOOK_EVERY;
        let mut meter = Meter::default();
        loop {
            let pause = next_look.saturating_duration_since(Instant::now());
            let [told, died] = readable([Some(socket.as_fd()), Some(deaths.as_fd())], pause)?;
            if died {
                let _ = rustix::io::read(deaths, &mut [0; 256]);
                while self.reap(libc::WNOHANG) == Some(true) {}
            }
            if told || self.ending.is_some() {
                return Ok(None);
            }
            let now = Instant::now();
            if now >= next_look {
                let before = own_cpu_time();
                if let Some(excess) = meter.excess(process, self.cpu_time) {
                    return Ok(Some(excess));
                }
                next_look = now + LOOK_EVERY.max((own_cpu_time() - before) * LOOKING_SHARE);
            }
        }
    }

    fn kill(&mut self) {
        let _ = kill_process_group(self.first, Signal::KILL);
        // Without seccomp a process can leave the group, but it stays below us.
        while let Some(reaped) = self.reap(libc::WNOHANG) {
            if reaped {
                continue;
            }
            let survivors = processes::descendants(std::process::id());
            for pid in survivors.iter().filter_map(|found| Pid::from_raw(found.id as i32)) {
                let _ = kill_process(pid, Signal::KILL);
            }
            if !survivors.is_empty() {
                self.reap(0);
            }
        }
    }

    /// Whether a child was reaped, or `None` if there are no children.
    fn reap(&mut self, flags: i32) -> Option<bool> {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
        let (pid, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &raw mut status, flags | libc::__WALL, &raw mut used), used)
        };
        if pid <= 0 {
            let childless =
                pid < 0 && io::Error::last_os_error().raw_os_error() == Some(libc::ECHILD);
            return (!childless).then_some(false);
        }
        for time in [used.ru_utime, used.ru_stime] {
            self.cpu_time += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.peak_memory = self.peak_memory.max(used.ru_maxrss as u64 * 1024);
        if pid == self.first.as_raw_pid() {
            self.ending = Some(match libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)) {
                None => Ending::Exited(libc::WEXITSTATUS(status)),
                Some(libc::SIGXCPU) => Ending::Spun,
                Some(libc::SIGXFSZ) => Ending::OverDisk,
                Some(signal) => Ending::Signalled(signal),
            });
        }
        Some(true)
    }
}

fn own_cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Duration::try_from(time).unwrap_or_default()
}
