//! Landlock: a submission reads the system and its own files, and writes in its own folder.

use std::io;
use std::os::fd::{IntoRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, RulesetStatus, Scope,
};
use rustix::fs::{Mode, OFlags};

use crate::run::process_spec::ProcessSpec;

/// The version of Landlock that can keep signals in.
pub const SCOPES_SINCE: i64 = 6;
const KNOWN: ABI = ABI::V6;

/// Not all of /usr or /etc: containers keep their work in /usr/src, and /etc holds secrets.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store \
    /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include /usr/share \
    /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include \
    /usr/local/share /etc/alternatives /etc/ld.so.cache /etc/ld.so.conf /etc/ld.so.conf.d \
    /etc/ld-musl-x86_64.path /etc/locale.alias /etc/localtime /etc/terminfo /etc/os-release \
    /etc/debian_version /etc/clang /etc/ssl/openssl.cnf /sys/devices/system/cpu \
    /dev/random /dev/urandom";
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty"];

static SYSTEM_HANDLES: LazyLock<Vec<OwnedFd>> =
    LazyLock::new(|| SYSTEM.split(' ').filter_map(handle).collect());

/// Opens the system's folders, so that the processes that this one starts need not.
pub fn prepare() {
    LazyLock::force(&SYSTEM_HANDLES);
}

/// Whether a path lies in one of the system's folders, which every submission may read.
pub fn open_to_programs(path: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let path = real(path);
    SYSTEM.split(' ').any(|system| path.starts_with(real(Path::new(system))))
}

/// Zero where there is no Landlock.
pub fn landlock_version() -> i64 {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: asked for its version, the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) }.max(0)
}

fn handle(path: impl AsRef<Path>) -> Option<OwnedFd> {
    rustix::fs::open(path.as_ref(), OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()
}

pub fn restrict(process: &ProcessSpec) -> io::Result<()> {
    // Left open for good: the rule on this folder holds only while the kernel remembers it.
    let own_process = rustix::fs::open("/proc/self", OFlags::PATH, Mode::empty())?;
    let status = apply(process, &own_process).map_err(io::Error::other)?;
    let _ = own_process.into_raw_fd();
    match status {
        RulesetStatus::NotEnforced => Err(io::ErrorKind::Unsupported.into()),
        RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced => Ok(()),
    }
}

fn apply(process: &ProcessSpec, own_process: &OwnedFd) -> Result<RulesetStatus, RulesetError> {
    let read = AccessFs::from_read(KNOWN);
    let device = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev;
    let own = AccessFs::from_all(KNOWN) & !(AccessFs::MakeBlock | AccessFs::MakeChar);

    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(KNOWN))?;
    if process.machine.scoped_signals {
        ruleset = ruleset.scope(Scope::from_all(KNOWN))?;
    }
    let mut ruleset = ruleset.create()?;
    for system in SYSTEM_HANDLES.iter().chain([own_process]) {
        ruleset = ruleset.add_rule(PathBeneath::new(system, read))?;
    }
    let terminal = process.has_terminal().then_some("/proc/self/fd/0");
    let granted: [(Vec<&Path>, BitFlags<AccessFs>); 3] = [
        (process.readable.iter().chain([&process.program]).map(PathBuf::as_path).collect(), read),
        (DEVICES.into_iter().chain(terminal).map(Path::new).collect(), device),
        (vec![&process.folder], own),
    ];
    for (paths, access) in granted {
        for found in paths.into_iter().filter_map(handle) {
            ruleset = ruleset.add_rule(PathBeneath::new(found, access))?;
        }
    }
    Ok(ruleset.restrict_self()?.ruleset)
}
