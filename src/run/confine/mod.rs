//! The layers that shut a submission in: see docs/confinement.md.

pub mod files;
mod filter;
pub mod modes;
pub mod syscalls;
pub mod user;

use std::io;
use std::os::fd::OwnedFd;

use procfs_core::{FromRead, LoadAverage};
use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::machine::Machine;
use super::process_spec::ProcessSpec;

/// A core limit of one byte also keeps the kernel from calling a crash reporter.
const NO_CORE: u64 = 1;
/// The supervisor enforces memory and processes. The kernel's limits, this many times higher, only
/// bound what can happen between two of its looks.
const BACKSTOP: u64 = 4;

/// Does, in a supervisor, the part of the work that is the same for all its programs.
pub fn prepare(machine: &Machine) -> io::Result<()> {
    if machine.landlock {
        files::prepare();
    }
    if machine.seccomp { syscalls::restrict_supervisor() } else { Ok(()) }
}

/// Confines this process, which is about to become the program, and all that it will start.
/// Returns the listener for its system calls, if it has one.
pub fn enter(process: &ProcessSpec) -> io::Result<Option<OwnedFd>> {
    rustix::process::setsid()?;
    if process.has_terminal() {
        rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?;
    }
    if process.interactive {
        // Uninitialised memory then reads the same in every run. Not every container allows it.
        // SAFETY: the call takes no pointer.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
    }
    rustix::thread::set_no_new_privs(true)?;
    if process.machine.landlock {
        files::restrict(process)?;
    }
    user::drop_privileges(process)?;
    limit_resources(process)?;
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process.machine.seccomp { syscalls::restrict(process) } else { Ok(None) }
}

fn limit_resources(process: &ProcessSpec) -> io::Result<()> {
    let resources = &process.resources;
    let limit = |resource, soft: u64, hard: u64| {
        let ceiling = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let (current, maximum) = (Some(soft.min(ceiling)), Some(hard.min(ceiling)));
        setrlimit(resource, Rlimit { current, maximum })
    };
    let seconds = resources.cpu_time.as_secs() + 1;
    limit(Resource::Cpu, seconds, seconds + 1)?;
    limit(Resource::Stack, resources.stack, resources.memory.max(resources.stack))?;
    let tasks = resources.processes * BACKSTOP
        + if process.user.is_some() { 0 } else { others_tasks(process) };
    for (resource, most) in [
        (Resource::Core, NO_CORE),
        (Resource::Fsize, resources.file),
        (Resource::Nofile, if process.interactive { 256 } else { 4096 }),
        (Resource::Nproc, tasks),
    ] {
        limit(resource, most, most)?;
    }
    // A sanitizer reserves terabytes, and a build may run a program that has one.
    if process.interactive && !process.sanitized {
        // Each thread's stack counts, used or not.
        let data = resources.memory * BACKSTOP + resources.processes * resources.stack;
        limit(Resource::Data, data, data)?;
    }
    Ok(())
}

/// The kernel counts a whole user's threads, so the limit leaves room for all that the machine has
/// and for more to come. A build gets more room than any run can fill.
fn others_tasks(process: &ProcessSpec) -> u64 {
    LoadAverage::from_file("/proc/loadavg").map_or(0, |load| load.max.into())
        + if process.interactive { 2048 } else { 8192 }
}
