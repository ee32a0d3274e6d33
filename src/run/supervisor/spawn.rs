//! Starts a program's first process, confined.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;

use rustix::process::{Pid, WaitOptions, waitpid};

use super::wire::{self, Event};
use crate::run::confine;
use crate::run::process_spec::ProcessSpec;
use crate::run::world::{LIBRARY_FD, PAGE_FD};

/// For the new process, until it becomes the program.
const STACK_BYTES: usize = 256 << 10;

/// `fds` are those of `Instruction::Start`. The harness hears of the start before the program runs.
pub fn spawn(process: &ProcessSpec, fds: &[OwnedFd], socket: &UnixStream) -> io::Result<Pid> {
    let ([input, output, errors], world) = match fds {
        [input, output, errors, world @ ..] if process.piped => ([input, output, errors], world),
        [all, world @ ..] => ([all; 3], world),
        [] => return Err(io::ErrorKind::InvalidInput.into()),
    };
    let no_input = (!process.interactive).then(|| File::open("/dev/null")).transpose()?;
    let streams =
        [no_input.as_ref().map_or(input.as_fd(), AsFd::as_fd), output.as_fd(), errors.as_fd()];
    let world = world.iter().rev().map(AsRawFd::as_raw_fd).zip([LIBRARY_FD, PAGE_FD]);
    let places: Vec<_> = streams.iter().map(AsRawFd::as_raw_fd).zip(0..).chain(world).collect();

    // Of two variables with one name, the later counts.
    let env: BTreeMap<_, _> = process.env.iter().map(|(name, value)| (name, value)).collect();
    let variables = env.iter().map(|(name, value)| [name.as_os_str(), value].join(OsStr::new("=")));
    let program = CString::new(process.program.as_os_str().as_bytes())?;
    let (args, env) = (Strings::new(&process.args)?, Strings::new(variables)?);

    let mut failure = None;
    let pid = in_our_memory(&mut || {
        failure = Some(enter(process, &places, socket).err().unwrap_or_else(|| {
            // SAFETY: each list ends in a null pointer, and all the strings outlive the call.
            unsafe { libc::execvpe(program.as_ptr(), args.list.as_ptr(), env.list.as_ptr()) };
            io::Error::last_os_error()
        }));
    })?;
    let Some(failure) = failure else { return Ok(pid) };
    let _ = rustix::io::retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty()));
    Err(failure)
}

/// Readies the calling process to become the program.
fn enter(process: &ProcessSpec, places: &[(RawFd, RawFd)], socket: &UnixStream) -> io::Result<()> {
    for (fd, place) in places {
        // SAFETY: `fd` is open, and nothing that this process still does uses `place`.
        if unsafe { libc::dup2(*fd, *place) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    std::env::set_current_dir(&process.directory)?;
    let listener = confine::enter(process)?;
    let fds: Vec<_> = listener.iter().map(AsFd::as_fd).collect();
    wire::send(socket, &Event::Started { pid: std::process::id() }, &fds)
}

/// Does the work in a new process that borrows our memory, as `vfork` does, and returns once that has
/// become another program or has ended. A copy of our memory would be a fifth of a short run's cost.
fn in_our_memory(mut work: &mut dyn FnMut()) -> io::Result<Pid> {
    extern "C" fn begin(work: *mut c_void) -> c_int {
        // SAFETY: this is the pointer below, whose owner stands still meanwhile.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() };
        libc::EXIT_FAILURE
    }
    let mut stack = MaybeUninit::<[u128; STACK_BYTES / size_of::<u128>()]>::uninit();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: a supervisor has one thread, which the kernel holds here until the new process is done
    // with our memory. That process has a stack of its own, which grows down from the end.
    let pid = unsafe {
        libc::clone(begin, stack.as_mut_ptr().add(1).cast(), flags, (&raw mut work).cast())
    };
    Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
}

/// A list of strings as `exec` takes it.
struct Strings {
    list: Vec<*const c_char>,
    _owned: Vec<CString>,
}

impl Strings {
    fn new(texts: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<Self> {
        let owned = texts.into_iter().map(|text| CString::new(text.as_ref().as_bytes()));
        let owned = owned.collect::<Result<Vec<_>, _>>()?;
        let list = owned.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { list, _owned: owned })
    }
}
