//! Supervisors: copies of this program that each start and end one process tree at a time.
//!
//! A supervisor is small and has one thread, so it starts processes quickly and safely. It adopts whatever its
//! program leaves behind, and kills it all when the program ends or the harness's end of its socket closes.

mod serve;
mod spawn;
mod usage;
mod wire;

use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::{Arc, Mutex};

use super::confine::user;
use super::listener::Listener;
use super::probe::machine;
use super::process_spec::ProcessSpec;
use super::remove::remove_tree;
use super::stopping;
use crate::jobs::lock;
use wire::{Event, Instruction, Outcome};

/// Set for a copy of this program that has a part to play.
const SUPERVISE: &str = "TTYGRADE_INTERNAL_SUPERVISE";
const SWEEP: &str = "TTYGRADE_INTERNAL_SWEEP";

static IDLE: Mutex<Vec<Link>> = Mutex::new(Vec::new());
static ALL: Mutex<Vec<(Arc<UnixStream>, Child)>> = Mutex::new(Vec::new());

#[derive(Clone)]
struct Link {
    socket: Arc<UnixStream>,
    pid: u32,
}

/// The use of one supervisor. Dropping it ends its program.
pub struct Supervisor {
    link: Link,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Idle,
    /// It has been sent a program, and its answer is still to be read.
    Starting,
    Busy,
    Broken,
}

/// A program's first process.
pub struct Started {
    pub pid: u32,
    pub listener: Option<Listener>,
}

impl Supervisor {
    pub fn acquire() -> io::Result<Self> {
        let idle = lock(&IDLE).pop();
        let link =
            idle.map_or_else(Link::start, Ok).inspect_err(|_| stopping::halt_if_stopping())?;
        Ok(Self { link, state: State::Idle })
    }

    pub fn pid(&self) -> u32 {
        self.link.pid
    }

    /// The user and group that its programs run as, where that is not our own.
    pub fn user(&self) -> Option<u32> {
        machine().other_user.then(|| user::for_supervisor(self.link.pid))
    }

    /// Readable once the program has ended.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.link.socket.as_fd()
    }

    /// Has a program started, and does not wait for that.
    pub fn spawn(&mut self, process: ProcessSpec, fds: &[BorrowedFd]) -> io::Result<()> {
        self.state = State::Broken;
        let sent = wire::send(&self.link.socket, &Instruction::Start(Box::new(process)), fds);
        sent.inspect_err(|_| stopping::halt_if_stopping())?;
        self.state = State::Starting;
        Ok(())
    }

    /// Waits for the start of the program that was spawned.
    pub fn started(&mut self) -> io::Result<Started> {
        match self.receive()? {
            (Event::Started { pid }, mut fds) => {
                Ok(Started { pid, listener: fds.pop().map(Listener::new) })
            }
            (Event::Ended(result), _) => Err(io::Error::other(result.err().unwrap_or_default())),
        }
    }

    /// Waits for the program's end.
    pub fn outcome(&mut self) -> io::Result<Outcome> {
        match self.receive()?.0 {
            Event::Ended(result) => result.map_err(io::Error::other),
            Event::Started { .. } => Err(io::ErrorKind::InvalidData.into()),
        }
    }

    /// Ends the program, if there is one.
    pub fn kill(&mut self) -> Option<Outcome> {
        // Held until the program is dead, since without its listener it would run on.
        let _started = (self.state == State::Starting).then(|| self.started());
        if self.state != State::Busy {
            return None;
        }
        // If this cannot be sent, then no answer can be received either.
        let _ = wire::send(&self.link.socket, &Instruction::Kill, &[]);
        self.outcome().ok()
    }

    fn receive(&mut self) -> io::Result<(Event, Vec<OwnedFd>)> {
        let event = wire::receive(&self.link.socket);
        stopping::halt_if_stopping();
        self.state = match event {
            Ok((Event::Started { .. }, _)) => State::Busy,
            Ok((Event::Ended(_), _)) => State::Idle,
            Err(_) => State::Broken,
        };
        event.map_err(|error| io::Error::other(format!("its supervisor is gone ({error})")))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.kill();
        if self.state == State::Idle {
            lock(&IDLE).push(self.link.clone());
        } else {
            let _ = self.link.socket.shutdown(Shutdown::Both);
        }
    }
}

impl Link {
    fn start() -> io::Result<Self> {
        let mut all = lock(&ALL);
        if stopping::is_stopping() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let (ours, theirs) = UnixStream::pair()?;
        wire::send(&ours, machine(), &[])?;
        let process = own_copy().env(SUPERVISE, "1").stdin(OwnedFd::from(theirs)).spawn()?;
        let link = Self { socket: Arc::new(ours), pid: process.id() };
        all.push((Arc::clone(&link.socket), process));
        Ok(link)
    }
}

/// In a process group of its own, so that it outlasts a signal to ours and can clean up.
fn own_copy() -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("ttygrade").env_clear().current_dir("/").process_group(0);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Starts a process that removes a folder when we are gone.
pub fn start_cleaner(folder: &Path) -> io::Result<Child> {
    own_copy().env(SWEEP, folder).stdin(Stdio::piped()).spawn()
}

/// Ends every program and every supervisor, and waits for that.
pub fn shut_down_all() {
    let mut all = lock(&ALL);
    for (socket, _) in all.iter() {
        let _ = socket.shutdown(Shutdown::Both);
    }
    for (_, mut process) in all.drain(..) {
        let _ = process.wait();
    }
}

/// Plays the part that this process was started for, if it was started for one.
pub fn serve_if_asked() -> Option<ExitCode> {
    if let Some(folder) = std::env::var_os(SWEEP) {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        remove_tree(Path::new(&folder));
        return Some(ExitCode::SUCCESS);
    }
    std::env::var_os(SUPERVISE)?;
    Some(if serve::serve().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Unit tests have a `main` of their own, so their copies take up their parts before it.
#[cfg(test)]
#[used]
#[unsafe(link_section = ".init_array")]
static SERVE_IN_TESTS: extern "C" fn() = {
    extern "C" fn serve_and_exit() {
        if serve_if_asked().is_some() {
            std::process::exit(0);
        }
    }
    serve_and_exit
};
