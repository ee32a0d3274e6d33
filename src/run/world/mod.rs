//! The harness's side of the world: the page that it shares with the preloaded library.

mod pace;

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, ftruncate, memfd_create};
use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};
use rustix::process::{Pid, Signal, kill_process};
use rustix::thread::futex;

use super::history::History;
use super::{Program, Stacks, WorldLog};
use crate::model::{Launch, Rand, Steer};

pub use pace::{Pace, Passage, REST_MARK};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/world.so"));
const MOVES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/moves.so"));
/// An object file that lets a steer reach the engines of C++'s `<random>`.
pub const ENGINES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/engines.o"));

/// A program that has blocked our signal gives none.
const LONGEST_WAIT_FOR_STACKS: Duration = Duration::from_secs(1);
pub const BETWEEN_ASKS: Duration = Duration::from_micros(500);

// From here to the end of `Page`, everything is mirrored in world.h.
pub const PAGE_FD: RawFd = 200;
pub const LIBRARY_FD: RawFd = 201;
const KEPT_SEEDS: usize = 64;
const MOST_DRAWS: usize = 4096;
pub const MOST_STACKS: usize = 256;
const DEEPEST_STACK: usize = 48;
/// The time of the files that a run is given, in seconds since 1970.
pub const GIVEN_TIME: u64 = 1_400_000_000;
/// This many looks for a key, or sleeps, with no output between them, make a wait.
pub const IDLE_ROUNDS: u64 = 200;

/// The program can write anything here, so no value is trusted.
#[repr(C)]
struct Page {
    pace: Pace,
    has_begun: AtomicU32,
    flavour: AtomicU64,
    windows_console: AtomicU64,
    windows_clock: AtomicU64,
    has_listener: AtomicU64,
    pid: AtomicU64,
    wall_clock: AtomicU64,
    steady_clock: AtomicU64,
    cpu_clock: AtomicU64,
    entropy: AtomicU64,
    jitter: AtomicU64,
    restart_rand: AtomicU64,
    rand_seed: AtomicU64,
    forced_count: AtomicU64,
    forced_used: AtomicU64,
    seedings: AtomicU64,
    draws: AtomicU64,
    entropy_reads: AtomicU64,
    clock_reads: AtomicU64,
    recent_clock_reads: AtomicU64,
    recent_sleeps: AtomicU64,
    recent_idle_rounds: AtomicU64,
    stdout_pointers: AtomicU64,
    cout_pointers: AtomicU64,
    habits: AtomicU64,
    gives_stacks: AtomicU64,
    stacks_wanted: AtomicU64,
    stacks_taken: AtomicU64,
    out_of_stack: AtomicU64,
    generators: [AtomicU64; 18],
    seeds: [AtomicU32; KEPT_SEEDS],
    forced: [AtomicU32; MOST_DRAWS],
    stacks: [[AtomicU32; DEEPEST_STACK]; MOST_STACKS],
}

const SECOND: u64 = 1_000_000_000;
const DAY: u64 = 86_400;
/// Seeded clocks start in the years 2015 to 2024.
const START_TIMES: std::ops::Range<u64> = 1_420_070_400..1_735_689_600;
/// Above every real process id, so that neither is mistaken for the other.
const PIDS: std::ops::Range<u64> = 4_200_000..9_000_000;

/// Time and chance for one run.
pub struct World {
    page: NonNull<Page>,
    memory: OwnedFd,
    chance: fastrand::Rng,
    wide_clock: bool,
    is_paced: bool,
    /// Learns of the Windows habits that the run was helped with, once it is over.
    history: Option<Arc<History>>,
}

// SAFETY: the mapping belongs to this value alone, and holds only atomics.
unsafe impl Send for World {}

impl World {
    /// A world that has yet to `begin`.
    pub fn new() -> io::Result<Self> {
        let memory = memfd_create("world", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
        ftruncate(&memory, size_of::<Page>() as u64)?;
        fcntl_add_seals(&memory, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the kernel picks a free address, so no memory in use is replaced.
        let address = unsafe {
            mmap(std::ptr::null_mut(), size_of::<Page>(), access, MapFlags::SHARED, &memory, 0)?
        };
        let page = NonNull::new(address.cast()).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Self {
            page,
            memory,
            chance: fastrand::Rng::with_seed(0),
            wide_clock: false,
            is_paced: false,
            history: None,
        })
    }

    /// Sets time and chance. A program that has been loaded already waits for this.
    pub fn begin(&mut self, launch: &Launch, rand: Rand, program: &Program) {
        self.history = Some(program.history.clone());
        self.wide_clock = launch.wide_clock;
        self.is_paced = launch.screen.is_some();
        self.page().pace.begin(self.is_paced);
        self.reseed(launch.seed);
        let seconds = self.chance.u64(START_TIMES);
        self.set_clock(launch.clock.map_or(seconds, u64::from));
        let [pid, uptime, cpu] =
            [PIDS, 1000 * SECOND..DAY * SECOND, 500_000..5_000_000].map(|r| self.chance.u64(r));
        let page = self.page();
        page.flavour.store(rand as u64, Relaxed);
        page.windows_console.store(program.windows_console.into(), Relaxed);
        page.windows_clock.store(program.windows_clock.into(), Relaxed);
        page.has_listener.store(super::probe::machine().listener.into(), Relaxed);
        page.pid.store(pid, Relaxed);
        page.steady_clock.store(uptime, Relaxed);
        page.cpu_clock.store(cpu, Relaxed);
        self.restart_rand(launch.rand.unwrap_or(1));
        page.has_begun.store(1, Release);
        let _ = futex::wake(&page.has_begun, futex::Flags::empty(), i32::MAX as u32);
    }

    fn page(&self) -> &Page {
        // SAFETY: the mapping lives as long as `self`, is sealed against shrinking, and any bytes
        // make a valid `Page`.
        unsafe { self.page.as_ref() }
    }

    /// Present in a full-screen run.
    pub fn pace(&self) -> Option<&Pace> {
        self.is_paced.then(|| &self.page().pace)
    }

    pub fn memory(&self) -> BorrowedFd<'_> {
        self.memory.as_fd()
    }

    /// Moves the world on to the moment when an input is typed.
    pub fn advance(&mut self, steer: &Steer) {
        if let Some(seed) = steer.seed {
            self.reseed(seed);
        }
        match (self.pace().map(Pace::elapsed), steer.clock) {
            (None, clock) => self.jump(clock),
            (Some(elapsed), Some(seconds)) => {
                let time = (u64::from(seconds) * SECOND).wrapping_sub(elapsed);
                self.page().wall_clock.store(time, Relaxed);
            }
            (Some(_), None) => {}
        }
        if let Some(seed) = steer.rand {
            self.restart_rand(seed);
        }
        let page = self.page();
        for (slot, draw) in page.forced.iter().zip(&steer.draws) {
            slot.store(*draw, Relaxed);
        }
        page.forced_count.store(steer.draws.len().min(MOST_DRAWS) as u64, Relaxed);
        page.forced_used.store(0, Relaxed);
        page.recent_clock_reads.store(0, Relaxed);
        page.recent_sleeps.store(0, Relaxed);
        page.recent_idle_rounds.store(0, Relaxed);
    }

    /// Lets the time pass that a person takes to answer.
    fn jump(&mut self, clock: Option<u32>) {
        let jump = self.chance.u64(if self.wide_clock { DAY..4 * DAY } else { 2..40 });
        let seconds = self.page().wall_clock.load(Relaxed) / SECOND + jump;
        self.set_clock(clock.map_or(seconds, u64::from));
        let (fraction, work) = (self.chance.u64(..SECOND), self.chance.u64(20_000..900_000));
        self.page().steady_clock.fetch_add(jump * SECOND + fraction, Relaxed);
        self.page().cpu_clock.fetch_add(work, Relaxed);
    }

    fn reseed(&mut self, seed: u64) {
        self.chance.seed(seed);
        let (entropy, jitter) = (self.chance.u64(..), self.chance.u64(..));
        self.page().entropy.store(entropy, Relaxed);
        self.page().jitter.store(jitter, Relaxed);
    }

    /// Early in the second, so that the calls of one turn agree on it.
    fn set_clock(&mut self, seconds: u64) {
        let time = seconds.wrapping_mul(SECOND).wrapping_add(self.chance.u64(..SECOND / 2));
        self.page().wall_clock.store(time, Relaxed);
    }

    fn restart_rand(&self, seed: u32) {
        self.page().rand_seed.store(seed.into(), Relaxed);
        self.page().restart_rand.store(1, Relaxed);
    }

    /// How many times the program has slept since the last input.
    pub fn recent_sleeps(&self) -> u64 {
        self.page().recent_sleeps.load(Relaxed)
    }

    /// Where, in the program's memory, the two ends of the output waiting in `stdout` are kept.
    pub fn stdout_pointers(&self) -> Option<u64> {
        Some(self.page().stdout_pointers.load(Relaxed)).filter(|address| *address != 0)
    }

    /// The same for `cout`, once it has a buffer of its own.
    pub fn cout_pointers(&self) -> Option<u64> {
        Some(self.page().cout_pointers.load(Relaxed)).filter(|address| *address != 0)
    }

    /// Has the program note its stack this often as it runs on. `wait` lets a moment pass, and says whether
    /// the program is still there. One that has not loaded the library gives none.
    pub fn ask_for_stacks(
        &self,
        pid: u32,
        count: usize,
        mut wait: impl FnMut() -> io::Result<bool>,
    ) -> io::Result<Stacks> {
        let (page, deadline) = (self.page(), Instant::now() + LONGEST_WAIT_FOR_STACKS);
        page.stacks_taken.store(0, Relaxed);
        page.stacks_wanted.store(count as u64, Relaxed);
        let pid = Pid::from_raw(pid as i32).filter(|_| page.gives_stacks.load(Relaxed) != 0);
        let is_asked = pid.is_some_and(|pid| kill_process(pid, Signal::URG).is_ok());
        let is_due = || page.stacks_taken.load(Relaxed) < count as u64 && Instant::now() < deadline;
        while is_asked && is_due() && wait()? {}
        let stacks = self.stacks();
        // None of them may pass for a later crash's.
        page.stacks_wanted.store(0, Relaxed);
        page.stacks_taken.store(0, Relaxed);
        Ok(stacks)
    }

    /// Those that were asked for, or the one that a crash left.
    pub fn stacks(&self) -> Stacks {
        let page = self.page();
        let read = |stack: &[AtomicU32; DEEPEST_STACK]| {
            stack.iter().map(|call| call.load(Relaxed)).take_while(|call| *call != 0).collect()
        };
        let taken = page.stacks.iter().take(page.stacks_taken.load(Acquire) as usize);
        Stacks {
            looks: taken.map(read).collect(),
            overflowed: page.out_of_stack.load(Relaxed) != 0,
        }
    }

    pub fn log(&self) -> WorldLog {
        let page = self.page();
        let seedings = page.seedings.load(Relaxed);
        WorldLog {
            seeds: page.seeds.iter().zip(0..seedings).map(|(seed, _)| seed.load(Relaxed)).collect(),
            seedings,
            draws: page.draws.load(Relaxed),
            entropy_reads: page.entropy_reads.load(Relaxed),
            clock_reads: page.clock_reads.load(Relaxed),
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if let Some(history) = &self.history {
            history.note_from_world(self.page().habits.load(Relaxed));
        }
        // SAFETY: this is the mapping that `new` made, and no borrow of it outlives `self`.
        let _ = unsafe { munmap(self.page.as_ptr().cast(), size_of::<Page>()) };
    }
}

pub fn library() -> io::Result<BorrowedFd<'static>> {
    static FILE: OnceLock<File> = OnceLock::new();
    sealed(&FILE, LIBRARY)
}

/// The library for build tools, which copies a file that the kernel refuses to move.
pub fn moves_library() -> io::Result<BorrowedFd<'static>> {
    static FILE: OnceLock<File> = OnceLock::new();
    sealed(&FILE, MOVES)
}

/// A file that has no name on any disk, and is made once.
fn sealed(made: &'static OnceLock<File>, bytes: &[u8]) -> io::Result<BorrowedFd<'static>> {
    if let Some(file) = made.get() {
        return Ok(file.as_fd());
    }
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(memfd_create("world.so", flags)?);
    file.write_all(bytes)?;
    let seals = SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE | SealFlags::SEAL;
    fcntl_add_seals(&file, seals)?;
    Ok(made.get_or_init(|| file).as_fd())
}
