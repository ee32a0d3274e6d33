//! Started as root, we give each run a user of its own.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets, Gid, Uid};
use walkdir::WalkDir;

use crate::run::machine::Machine;
use crate::run::process_spec::ProcessSpec;
use crate::run::processes;

/// Ids that no account has. A container with a user namespace knows only the first 65,536.
static SPARE_IDS: LazyLock<Range<u32>> = LazyLock::new(|| {
    let map = processes::read("/proc/self/uid_map").unwrap_or_default();
    let has_all = map.split_whitespace().nth(2).is_none_or(|count| count == "4294967295");
    if has_all { 2_000_000_000..2_100_000_000 } else { 35_000..60_000 }
});

/// The user and group id for the runs of one supervisor.
pub fn for_supervisor(pid: u32) -> u32 {
    SPARE_IDS.start + pid % (SPARE_IDS.end - SPARE_IDS.start)
}

/// Changes the calling thread's user.
pub fn can_switch() -> bool {
    switch(for_supervisor(0)).is_ok()
}

fn switch(id: u32) -> io::Result<()> {
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    thread::set_thread_groups(&[])?;
    thread::set_thread_res_gid(group, group, group)?;
    Ok(thread::set_thread_res_uid(user, user, user)?)
}

pub fn drop_privileges(process: &ProcessSpec) -> io::Result<()> {
    // Root's files stay root's own to a program that runs as root, so it needs no such pass.
    let passes_folders = process.user.is_some() && process.machine.may_pass_folders;
    if passes_folders {
        thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
    }
    process.user.map_or(Ok(()), switch)?;
    let kept = if passes_folders { CapabilitySet::DAC_OVERRIDE } else { CapabilitySet::empty() };
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: kept };
    thread::set_capabilities(None, sets)?;
    if passes_folders {
        thread::configure_capability_in_ambient_set(kept, true)?;
    }
    Ok(())
}

/// Gives a tree to a user. Links are not followed, and a file that has another name outside the
/// tree keeps its owner unless root takes it back.
pub fn hand_over(folder: &Path, id: u32) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if id == 0 || entry.file_type().is_dir() || entry.path().symlink_metadata()?.nlink() == 1 {
            lchown(entry.path(), Some(id), Some(id))?;
        }
    }
    Ok(())
}

/// While this lives, /proc takes the calling thread for a run's user. That is how root without
/// `CAP_SYS_PTRACE`, as in Docker, looks into the run.
pub struct AsRunUser(());

impl AsRunUser {
    pub fn new(machine: &Machine, user: Option<u32>) -> Option<Self> {
        let id = user.filter(|_| !machine.may_trace)?;
        let held = thread::capabilities(None).ok()?;
        set_file_ids(id);
        // The change took away our rights over files, and we must hold all that the run holds.
        let _ = thread::set_capabilities(None, held);
        Some(Self(()))
    }
}

impl Drop for AsRunUser {
    fn drop(&mut self) {
        set_file_ids(0);
    }
}

fn set_file_ids(id: u32) {
    // SAFETY: the calls take no pointer, and change the calling thread alone.
    unsafe {
        libc::setfsgid(id);
        libc::setfsuid(id);
    }
}
