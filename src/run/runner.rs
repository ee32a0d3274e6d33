//! Starts the runs of one program.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Component, Path};
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, io};

use super::budget::Budget;
use super::confine::user;
use super::live::Live;
use super::probe::machine;
use super::process_spec::{ProcessSpec, Resources, SYSTEM_PATH};
use super::reach::Mirror;
use super::session::Session;
use super::supervisor::Supervisor;
use super::terminal::Terminal;
use super::world::{self, LIBRARY_FD, World};
use super::{Ending, Program, Scratch, Stretch, ceilings};
use crate::jobs::lock;
use crate::model::{Error, Launch, Limits, Rand, Result, megabytes};

/// Sanitizers keep a shadow of memory, and hold freed blocks back.
const SANITIZED_MEMORY: u64 = 3;

/// Starts the runs of one program, from any thread, and keeps their common budget.
pub struct Runner {
    pub program: Arc<Program>,
    pub(super) rand: Rand,
    /// What all its runs have in common.
    process: ProcessSpec,
    pub(super) budget: Arc<Budget>,
    /// Absent where nothing would hold a spare run back.
    spares: Option<Mutex<Spares>>,
    _mirror: Option<Mirror>,
}

impl Runner {
    pub fn new(program: Program, limits: &Limits, rand: Rand) -> Result<Self> {
        let has_sanitizer = program.has_address_sanitizer();
        let (memory, stack) = (megabytes(limits.memory_mb), megabytes(limits.stack_mb));
        let what = if has_sanitizer {
            "a program with sanitizers"
        } else {
            "a program within the spec's limits"
        };
        ceilings::room_for((!has_sanitizer).then_some(memory + stack))
            .and_then(|()| ceilings::room_for_stack(stack))
            .map_err(|limit| Error::io(format!("run {what}"), limit))?;
        let sanitized = program.sanitized || has_sanitizer;
        let memory_factor = if sanitized { SANITIZED_MEMORY } else { 1 };
        let mut process = ProcessSpec {
            program: program.path.clone(),
            args: [shown_name(&program.path)].into_iter().chain(program.args.clone()).collect(),
            env: environment(&program, sanitized),
            directory: "/nowhere".into(),
            folder: "/nowhere".into(),
            readable: program.readable.clone(),
            interactive: true,
            piped: false,
            sanitized,
            resources: Resources {
                cpu_time: Duration::from_secs_f64(limits.total_seconds),
                memory: memory * memory_factor,
                stack: stack * memory_factor,
                processes: limits.processes.get().into(),
                file: megabytes(limits.file_mb),
                disk: megabytes(limits.disk_mb),
            },
            user: None,
            machine: *machine(),
        };
        let mirror = machine().needs_mirrors().then(Mirror::new).transpose()?;
        if let Some(mirror) = &mirror {
            mirror.serve(&mut process)?;
        }
        let budget =
            Arc::new(Budget::new(limits.clone(), program.sanitized, program.history.clone()));
        let spares = (machine().listener && program.has_usual_loader()).then(Mutex::default);
        Ok(Self { program: Arc::new(program), rand, process, budget, spares, _mirror: mirror })
    }

    /// Starts a run and plays it up to its first wait.
    pub fn start(&self, launch: &Launch) -> Result<(Session, Stretch)> {
        if self.budget.is_spent() {
            return Ok((Session(None), Stretch::ended(Ending::OverBudget)));
        }
        let failed = |error| Error::io(format!("run {}", self.program.path.display()), error);
        let mut ready = match self.take_spare(launch) {
            Some(mut spare) => {
                self.begin(&mut spare, launch).map_err(failed)?;
                spare
            }
            None => {
                let (mut ready, process) = self.prepare(launch, Scratch::new()?).map_err(failed)?;
                self.begin(&mut ready, launch).map_err(failed)?;
                ready.spawn(process).map_err(failed)?;
                ready
            }
        };
        self.spawn_spare(launch);
        let started = ready.supervisor.started().map_err(failed)?;
        let Ready { supervisor, folder, terminal, world } = ready;
        let mut run = Live::new(
            supervisor,
            started,
            folder,
            terminal,
            world,
            self.budget.clone(),
            self.program.clone(),
        );
        let stretch = run.play().map_err(failed)?;
        Ok((Session(Some(run)), stretch))
    }

    fn begin(&self, ready: &mut Ready, launch: &Launch) -> io::Result<()> {
        launch.screen.map_or(Ok(()), |size| ready.terminal.fit(size))?;
        ready.world.begin(launch, self.rand, &self.program);
        Ok(())
    }

    fn take_spare(&self, launch: &Launch) -> Option<Ready> {
        let mut spares = lock(self.spares.as_ref().filter(|_| launch.files.is_empty())?);
        (spares.args.as_ref() == Some(&launch.args)).then(|| spares.ready.pop_front())?
    }

    /// After two runs that start alike, the next probably will too. If it cannot be made now, the
    /// run that needs it will report why.
    fn spawn_spare(&self, launch: &Launch) {
        let Some(spares) = self.spares.as_ref().filter(|_| launch.files.is_empty()) else { return };
        let is_usual = |spares: &Spares| spares.args.as_ref() == Some(&launch.args);
        if !is_usual(&lock(spares)) {
            *lock(spares) = Spares { args: Some(launch.args.clone()), ready: VecDeque::new() };
        } else if let Ok(folder) = Scratch::new()
            && let Ok((mut ready, process)) = self.prepare(launch, folder)
            && ready.spawn(process).is_ok()
            && let mut spares = lock(spares)
            && is_usual(&spares)
        {
            spares.ready.push_back(ready);
        }
    }

    fn prepare(&self, launch: &Launch, folder: Scratch) -> io::Result<(Ready, ProcessSpec)> {
        let supervisor = Supervisor::acquire()?;
        let given = launch.files.iter().map(|(name, bytes)| (name, &bytes[..]));
        let process = self.process_in(&folder, &supervisor, &launch.args, given)?;
        let (terminal, world) = (Terminal::open(process.user)?, World::new()?);
        Ok((Ready { supervisor, folder, terminal, world }, process))
    }

    /// The process of one run, whose files are laid in its folder.
    pub(super) fn process_in<'a>(
        &'a self,
        folder: &Scratch,
        supervisor: &Supervisor,
        args: &[String],
        given: impl Iterator<Item = (&'a String, &'a [u8])>,
    ) -> io::Result<ProcessSpec> {
        let mut process = self.process.clone();
        process.args.extend(args.iter().map(OsString::from));
        (process.directory, process.folder) = (folder.path().into(), folder.path().into());
        process.user = supervisor.user();

        let own = self.program.files.iter().map(|(name, bytes)| (name, &bytes[..]));
        for (name, bytes) in own.chain(given) {
            lay_file(folder.path(), Path::new(name), bytes)?;
            // It may be read through a copy in text mode, and it may be added to.
            process.resources.disk += 2 * (bytes.len() as u64 + 1).next_multiple_of(4096);
            let grown = self.process.resources.file + bytes.len() as u64;
            process.resources.file = process.resources.file.max(grown);
        }
        if let Some(id) = process.user {
            user::hand_over(folder.path(), id)?;
        }
        Ok(process)
    }
}

/// All that one run needs. The supervisor is dropped first, which ends its program.
struct Ready {
    supervisor: Supervisor,
    folder: Scratch,
    terminal: Terminal,
    world: World,
}

impl Ready {
    fn spawn(&mut self, process: ProcessSpec) -> io::Result<()> {
        let fds = [self.terminal.slave(), self.world.memory(), world::library()?];
        self.supervisor.spawn(process, &fds)
    }
}

/// Starting a process is most of a short game's cost, so the next one is loaded during this one.
/// It then waits, before its `main` and its constructors, for its world to begin.
#[derive(Default)]
struct Spares {
    /// Those of the last run, and of all that are ready.
    args: Option<Vec<String>>,
    ready: VecDeque<Ready>,
}

fn lay_file(folder: &Path, name: &Path, bytes: &[u8]) -> io::Result<()> {
    if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        let message = format!("the file {} would lie outside its folder", name.display());
        return Err(io::Error::other(message));
    }
    let path = folder.join(name);
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = fs::File::create(path)?;
    file.write_all(bytes)?;
    file.set_modified(UNIX_EPOCH + Duration::from_secs(world::GIVEN_TIME))
}

/// The program's `argv[0]`. An installed program may find its libraries by it; for any other it
/// would only bring a scratch path into the output.
fn shown_name(path: &Path) -> OsString {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !folder.ends_with("bin") => Path::new(".").join(name).into(),
        _ => path.into(),
    }
}

fn environment(program: &Program, sanitized: bool) -> Vec<(OsString, OsString)> {
    let library = format!("/proc/self/fd/{LIBRARY_FD}");
    let on_error = match program.forgiving {
        true => "halt_on_error=0:symbolize=0:log_path=.sanitizer:color=never",
        false => "halt_on_error=1:print_stacktrace=1:color=never",
    };
    let address_options = format!(
        "{on_error}:detect_leaks={}:verify_asan_link_order=0:handle_abort=1:handle_sigill=1:\
         allocator_may_return_null=1:quarantine_size_mb=32:print_legend=0:\
         max_malloc_fill_size=0:allow_addr2line=1",
        u8::from(program.leak_check)
    );
    let mut env = vec![
        ("PATH", SYSTEM_PATH),
        ("HOME", "."),
        ("TMPDIR", "."),
        ("TERM", "xterm"),
        // A key's bytes come together, so ncurses need not wait to tell Escape from an arrow.
        ("ESCDELAY", "0"),
        ("LANG", "C.UTF-8"),
        ("TZ", "UTC0"),
    ];
    if !program.needs_musl() {
        env.push(("LD_PRELOAD", &library));
    }
    if sanitized {
        env.push(("ASAN_OPTIONS", &address_options));
        env.push(("UBSAN_OPTIONS", on_error));
    }
    env.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
}
