//! Which protections this machine can give, found by trying each once.

use std::sync::OnceLock;

use rustix::thread::{CapabilitySet, capabilities};
use serde::{Deserialize, Serialize};

use super::Gap;
use super::confine::{files, syscalls, user};

/// Names the layers to do without, separated by commas.
const DISABLE: &str = "TTYGRADE_DISABLE";

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Machine {
    pub landlock: bool,
    /// Landlock can keep signals inside a run.
    pub scoped_signals: bool,
    pub seccomp: bool,
    /// Seccomp can hand a system call to us.
    pub listener: bool,
    pub root: bool,
    /// Submissions run as users of their own.
    pub other_user: bool,
    /// We may look into any user's processes.
    pub may_trace: bool,
    /// Such a user can be let past root's private folders, with Landlock alone deciding what it
    /// reaches.
    pub may_pass_folders: bool,
}

pub fn machine() -> &'static Machine {
    static MACHINE: OnceLock<Machine> = OnceLock::new();
    MACHINE.get_or_init(|| {
        let disabled = std::env::var(DISABLE).unwrap_or_default();
        let wanted = |layer: &str| !disabled.split(',').any(|name| name.trim() == layer);
        let held = capabilities(None).map_or(CapabilitySet::empty(), |sets| sets.effective);
        let root = rustix::process::geteuid().is_root();
        let version = if wanted("landlock") { files::landlock_version() } else { 0 };
        let seccomp = wanted("seccomp") && on_spare_thread(syscalls::can_filter);
        Machine {
            landlock: version > 0,
            scoped_signals: version >= files::SCOPES_SINCE && wanted("scopes"),
            seccomp,
            listener: seccomp && wanted("listener") && on_spare_thread(syscalls::can_listen),
            root,
            other_user: root
                && wanted("user")
                && held.contains(CapabilitySet::KILL | CapabilitySet::CHOWN)
                && held.contains(CapabilitySet::DAC_OVERRIDE | CapabilitySet::FOWNER)
                && on_spare_thread(user::can_switch),
            may_trace: held.contains(CapabilitySet::SYS_PTRACE),
            may_pass_folders: version > 0 && seccomp && held.contains(CapabilitySet::SETPCAP),
        }
    })
}

/// Filters and user ids belong to a thread, and go with it.
fn on_spare_thread(trial: fn() -> bool) -> bool {
    std::thread::Builder::new().spawn(trial).is_ok_and(|thread| thread.join().unwrap_or(false))
}

impl Machine {
    pub fn needs_mirrors(&self) -> bool {
        self.other_user && !self.may_pass_folders
    }
}

/// One protection, as this machine gives it.
pub struct Layer {
    pub name: &'static str,
    /// How it is given, or what is missing.
    pub state: Result<&'static str, Gap>,
}

/// What this machine lacks; empty under full confinement.
pub fn gaps() -> Vec<Gap> {
    layers().into_iter().filter_map(|layer| layer.state.err()).collect()
}

pub fn layers() -> Vec<Layer> {
    let machine = machine();
    [
        ("wait detection", machine.wait_detection()),
        ("files", machine.files()),
        ("file modes", machine.file_modes()),
        ("network", machine.network()),
        ("signals", machine.signals()),
        ("user", machine.user()),
    ]
    .map(|(name, state)| Layer { name, state })
    .into()
}

type State = Result<&'static str, Gap>;

const GET_LANDLOCK: &str = "Use Linux 5.13 or later with `landlock` in its `lsm=` list, and in a \
    container a seccomp profile that allows it (Docker 23 or later).";
const GET_SECCOMP: &str = "Use a kernel built with CONFIG_SECCOMP_FILTER.";
const GET_LISTENER: &str = "Use Linux 5.5 or later, outside gVisor and any sandbox that has a seccomp listener of its own.";
const GET_USER: &str = "Run as an ordinary user, or give root CAP_SETUID, CAP_SETGID, CAP_CHOWN, \
    CAP_FOWNER, CAP_DAC_OVERRIDE and CAP_KILL.";

fn gap(message: &str, remedy: &'static str) -> Gap {
    Gap { exposes_files: false, message: message.to_owned(), remedy }
}

impl Machine {
    fn wait_detection(&self) -> State {
        let message = "There is no seccomp listener, so waits for input are found through /proc, \
            which is slower.";
        self.listener.then_some("seccomp listener").ok_or_else(|| gap(message, GET_LISTENER))
    }

    fn files(&self) -> State {
        let message = if self.other_user {
            "There is no Landlock, so a submission, which runs as a user of its own, can read and \
             write whatever every user can."
        } else {
            "There is no Landlock, so a submission can read and write all of your files."
        };
        let missing = || Gap { exposes_files: true, ..gap(message, GET_LANDLOCK) };
        self.landlock.then_some("Landlock").ok_or_else(missing)
    }

    fn file_modes(&self) -> State {
        if self.other_user {
            Ok("a user of its own")
        } else if self.listener {
            Ok("seccomp listener")
        } else if self.seccomp {
            let message = "There is no seccomp listener, so a build can change the modes of your \
                files, though a run cannot.";
            Err(gap(message, GET_LISTENER))
        } else {
            let message = "There is no seccomp, so a submission can change the modes and times of your files.";
            Err(gap(message, GET_SECCOMP))
        }
    }

    fn network(&self) -> State {
        let message = "There is no seccomp, so a submission can use the network and local sockets.";
        self.seccomp.then_some("seccomp").ok_or_else(|| gap(message, GET_SECCOMP))
    }

    fn signals(&self) -> State {
        if self.scoped_signals {
            Ok("Landlock")
        } else if self.other_user {
            Ok("a user of its own")
        } else {
            let message = "There is no seccomp, so a submission can signal your other processes.";
            self.seccomp.then_some("seccomp").ok_or_else(|| gap(message, GET_SECCOMP))
        }
    }

    fn user(&self) -> State {
        let message = "Root cannot switch users here, so a submission runs as root, though with \
            no capabilities.";
        match (self.root, self.other_user) {
            (_, true) => Ok("an unprivileged user for each run"),
            (false, _) => Ok("yours, with no way to gain privileges"),
            (true, false) => Err(gap(message, GET_USER)),
        }
    }
}
