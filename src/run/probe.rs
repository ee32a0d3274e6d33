//! Finds which protections this machine can give, by trying each once.

use std::sync::OnceLock;

use rustix::thread::{CapabilitySet, capabilities};

use super::Gap;
use super::confine::{files, syscalls, user};
use super::machine::{Layer, Machine};

/// Names the layers to do without, separated by commas.
const DISABLE: &str = "TTYGRADE_DISABLE";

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
            moves_files: version != 1 && can_move_files() != Some(false),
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

/// The harness may be inside such a sandbox itself.
fn can_move_files() -> Option<bool> {
    let (folder, file) = (tempfile::tempdir().ok()?, tempfile::NamedTempFile::new().ok()?);
    let moved = std::fs::rename(file.path(), folder.path().join("moved"));
    Some(!moved.is_err_and(|error| error.kind() == std::io::ErrorKind::CrossesDevices))
}

/// Filters and user ids belong to a thread, and go with it.
fn on_spare_thread(trial: fn() -> bool) -> bool {
    std::thread::Builder::new().spawn(trial).is_ok_and(|thread| thread.join().unwrap_or(false))
}

pub fn layers() -> Vec<Layer> {
    machine().layers()
}

/// What this machine lacks; empty under full confinement.
pub fn gaps() -> Vec<Gap> {
    layers().into_iter().filter_map(|layer| layer.state.err()).collect()
}
