//! Which protections a machine gives, and what follows where one is missing.

use serde::{Deserialize, Serialize};

use super::Gap;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Machine {
    pub landlock: bool,
    /// Landlock can keep signals inside a run.
    pub scoped_signals: bool,
    /// The kernel lets a confined program move a file to another folder, as Landlock's first version
    /// does not.
    pub moves_files: bool,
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
    pub fn layers(&self) -> Vec<Layer> {
        let layers = [
            ("wait detection", self.wait_detection()),
            ("files", self.files()),
            ("file modes", self.file_modes()),
            ("network", self.network()),
            ("signals", self.signals()),
            ("user", self.user()),
        ];
        layers.map(|(name, state)| Layer { name, state }).into()
    }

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
        let how = match self.moves_files {
            true => "Landlock",
            false => "Landlock, of a version under which a file is moved by copying it",
        };
        self.landlock.then_some(how).ok_or_else(missing)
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
