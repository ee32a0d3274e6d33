//! The limits that the kernel cannot hold a whole process tree to.

use std::fs::{self, Metadata, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::time::Duration;

use crate::run::Ending;
use crate::run::confine::user::AsRunUser;
use crate::run::process_spec::ProcessSpec;
use crate::run::processes::{self, Status};

/// What even an empty file or folder is charged.
const LEAST_ENTRY: u64 = 4096;

/// Looks at one program again and again.
#[derive(Default)]
pub struct Meter {
    /// Its only process at the last look, if it had just one, and the time that this had used.
    lone: Option<(u32, Duration)>,
}

impl Meter {
    /// The limit that this supervisor's program has passed, if any.
    pub fn excess(&mut self, process: &ProcessSpec, reaped_cpu_time: Duration) -> Option<Ending> {
        // Most programs spend their lives waiting for us, and one that has not run has taken nothing.
        if self.lone.is_some_and(|(id, used)| processes::exact_cpu_time(id) == Some(used)) {
            return None;
        }
        let all = processes::descendants(std::process::id());
        self.lone = match all[..] {
            [only] if only.is_asleep() && only.threads == 1 => Some((only.id, only.cpu_time)),
            _ => None,
        };
        let sum = |measure: fn(&Status) -> u64| all.iter().map(measure).sum::<u64>();
        let cpu_time = reaped_cpu_time + all.iter().map(|found| found.cpu_time).sum::<Duration>();
        if sum(|found| found.threads) > process.resources.processes {
            Some(Ending::OverProcesses)
        } else if sum(|found| found.resident_pages) * page_size() > process.resources.memory {
            Some(Ending::OverMemory)
        } else if cpu_time > process.resources.cpu_time {
            Some(Ending::Spun)
        } else {
            overfills_disk(process, &all).then_some(Ending::OverDisk)
        }
    }
}

fn page_size() -> u64 {
    // SAFETY: the call takes no pointer.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// A program starts out in our memory, so a peak of about our own size may not be its doing.
pub fn overfilled_memory(process: &ProcessSpec, peak: u64) -> bool {
    let own = || Status::of_process(std::process::id()).map_or(0, |own| own.resident_pages);
    peak > process.resources.memory && peak > 2 * own() * page_size()
}

pub fn overfills_disk(process: &ProcessSpec, all: &[Status]) -> bool {
    let mut total = nameless_files(process, all);
    let mut folders = vec![process.folder.clone()];
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            // A tree too deep to measure could hide anything, and so could one that its owner can
            // write to and not list.
            Err(error) if error.kind() == ErrorKind::InvalidFilename => return true,
            Err(_) if fs::symlink_metadata(&folder).is_ok_and(|m| is_blind(&m.permissions())) => {
                return true;
            }
            Err(_) => continue,
        };
        for entry in entries.flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            total += size(&metadata);
            if total > process.resources.disk {
                return true;
            }
            if metadata.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    total > process.resources.disk
}

fn is_blind(permissions: &Permissions) -> bool {
    permissions.mode() & 0o700 == 0o300
}

/// Files that were deleted while open, or never had a name.
fn nameless_files(process: &ProcessSpec, all: &[Status]) -> u64 {
    let _as_run_user = AsRunUser::new(&process.machine, process.user.filter(|_| !all.is_empty()));
    let mut files: Vec<_> = all
        .iter()
        .flat_map(|found| fs::read_dir(format!("/proc/{}/fd", found.id)).into_iter().flatten())
        .filter_map(|entry| fs::metadata(entry.ok()?.path()).ok())
        .filter(|metadata| metadata.is_file() && metadata.nlink() == 0)
        .map(|metadata| (metadata.ino(), size(&metadata)))
        .collect();
    files.sort_unstable();
    files.dedup_by_key(|(inode, _)| *inode);
    files.iter().map(|(_, size)| size).sum()
}

fn size(metadata: &Metadata) -> u64 {
    (metadata.blocks() * 512).max(LEAST_ENTRY)
}
