//! What /proc says about the processes of a run.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use procfs_core::FromRead;
use procfs_core::process::{MMPermissions, MMapPath, MemoryMaps, Stat};

/// The kernel counts CPU time for /proc in hundredths of a second.
const TICK: Duration = Duration::from_millis(10);

/// One process, or one thread.
#[derive(Debug, Clone, Copy)]
pub struct Status {
    pub id: u32,
    parent: u32,
    state: char,
    pub threads: u64,
    /// Its own and that of the children that it has waited for.
    pub cpu_time: Duration,
    pub resident_pages: u64,
}

impl Status {
    pub fn of_process(id: u32) -> Option<Self> {
        Self::read(id, &format!("/proc/{id}/stat"))
    }

    pub fn of_thread(id: u32) -> Option<Self> {
        Self::read(id, &format!("/proc/{id}/task/{id}/stat"))
    }

    fn read(id: u32, path: &str) -> Option<Self> {
        // Read first, so that whatever the process does from here on shows in a later reading.
        let exact = exact_cpu_time(id);
        let stat = Stat::from_file(path).ok()?;
        let time = |ticks: u64| TICK * u32::try_from(ticks).unwrap_or(u32::MAX);
        let own = exact.unwrap_or(time(stat.utime + stat.stime));
        Some(Self {
            id,
            parent: stat.ppid.try_into().ok()?,
            state: stat.state,
            threads: stat.num_threads.try_into().ok()?,
            cpu_time: own + time((stat.cutime + stat.cstime).try_into().ok()?),
            resident_pages: stat.rss,
        })
    }

    pub fn is_asleep(&self) -> bool {
        matches!(self.state, 'S' | 'T' | 't')
    }

    pub fn is_dead(&self) -> bool {
        matches!(self.state, 'Z' | 'X')
    }

    pub fn thread_ids(&self) -> Vec<u32> {
        if self.threads > 1 { numbers_in(format!("/proc/{}/task", self.id)) } else { vec![self.id] }
    }
}

/// Finer than the ticks of /proc. A thread that does not lead its process has none.
pub fn exact_cpu_time(id: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call only fills in the variable that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(id as libc::pid_t, &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Every process below a process that has one thread.
pub fn descendants(ancestor: u32) -> Vec<Status> {
    static LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    let everyone: Option<Vec<_>> = (!*LISTS_CHILDREN)
        .then(|| numbers_in("/proc").into_iter().filter_map(Status::of_process).collect());
    let children = |id: u32, threads: &[u32]| match &everyone {
        Some(everyone) => everyone.iter().filter(|other| other.parent == id).copied().collect(),
        None => listed_children(id, threads),
    };
    let mut found = children(ancestor, &[ancestor]);
    let mut next = 0;
    while let Some(process) = found.get(next).copied() {
        found.extend(children(process.id, &process.thread_ids()));
        next += 1;
    }
    found
}

fn listed_children(id: u32, threads: &[u32]) -> Vec<Status> {
    let list = |thread| read(format!("/proc/{id}/task/{thread}/children"));
    let lists: String = threads.iter().filter_map(list).collect();
    lists.split_whitespace().filter_map(|child| Status::of_process(child.parse().ok()?)).collect()
}

/// The entries of a folder whose names are numbers.
pub fn numbers_in(folder: impl AsRef<Path>) -> Vec<u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// A small file of /proc, which need not be UTF-8.
pub fn read(path: impl AsRef<Path>) -> Option<String> {
    let mut bytes = Vec::with_capacity(2048);
    File::open(path).ok()?.take(1 << 20).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Up to `length` bytes of a thread's memory.
pub fn memory(thread: u32, address: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    let read = File::open(format!("/proc/{thread}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    bytes.truncate(read);
    Some(bytes)
}

/// The start of each mapping that holds variables or the heap of a thread's process. Its constants,
/// its stack and the C library's variables are not among them.
pub fn data_of(thread: u32) -> Vec<Vec<u8>> {
    const MOST_PER_MAPPING: u64 = 64 << 10;
    const MOST_MAPPINGS: usize = 16;
    let maps = MemoryMaps::from_file(format!("/proc/{thread}/maps")).into_iter().flatten();
    let data = maps.filter(|map| match &map.pathname {
        MMapPath::Stack => false,
        MMapPath::Path(file) if file.ends_with("libc.so.6") => false,
        _ => map.perms.contains(MMPermissions::WRITE | MMPermissions::PRIVATE),
    });
    let read = |(start, end): (u64, u64)| {
        memory(thread, start, end.checked_sub(start)?.min(MOST_PER_MAPPING) as usize)
    };
    data.take(MOST_MAPPINGS).filter_map(|map| read(map.address)).collect()
}
