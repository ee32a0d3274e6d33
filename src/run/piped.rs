//! A run with no terminal: its input comes through a pipe and then ends.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::OFlags;
use rustix::io::Errno;

use super::confine::modes;
use super::listener::Listener;
use super::poll::poll;
use super::session::read_file;
use super::supervisor::{Started, Supervisor};
use super::wait::FLOOD_KEPT;
use super::world::{self, World};
use super::{Ending, Runner, Scratch, Stacks, processes};
use crate::model::{Error, Launch, Limits, Result, megabytes};

const LOOK_EVERY: Duration = Duration::from_millis(20);
/// Of standard error, this much is kept from its start, and as much from its end.
const ERRORS_KEPT: usize = 32 << 10;
/// With less room than this, a write of the program's may have failed through no fault of its own.
const LEAST_FREE_BYTES: u64 = 1 << 20;

/// All that a piped run is given.
#[derive(Clone, Copy)]
pub struct Feed<'a> {
    pub args: &'a [String],
    pub files: &'a [(String, Arc<[u8]>)],
    pub input: &'a [u8],
    /// The files to read back once it has ended.
    pub results: &'a [String],
    pub cpu_time: Duration,
    /// More bytes of standard output than these are a flood.
    pub most_output: usize,
}

pub struct Piped {
    pub output: Vec<u8>,
    /// The start and the end of standard error.
    pub errors: Vec<u8>,
    /// One for each of the feed's results.
    pub files: Vec<Option<Vec<u8>>>,
    pub ending: Ending,
    /// Where it crashed or hung.
    pub stacks: Stacks,
    pub cpu_time: Duration,
}

impl Runner {
    /// Plays a run to its end.
    pub fn pipe(&self, feed: Feed) -> Result<Piped> {
        let folder = Scratch::new()?;
        self.pipe_in(&folder, feed)
            .map_err(|error| Error::io(format!("run {}", self.program.path.display()), error))
    }

    fn pipe_in(&self, folder: &Scratch, feed: Feed) -> io::Result<Piped> {
        let limits = &self.budget.limits;
        let mut supervisor = Supervisor::acquire()?;
        let given = feed.files.iter().map(|(name, bytes)| (name, &bytes[..]));
        let mut process = self.process_in(folder, &supervisor, feed.args, given)?;
        process.piped = true;
        let mut world = World::new()?;
        world.begin(&Launch::default(), self.rand, &self.program);
        // We hold the program's ends open too, so that no write or read of ours meets a closed pipe.
        let (mut streams, theirs) = Streams::open(feed, process.user)?;
        let [input, output, errors] = theirs.each_ref().map(AsFd::as_fd);
        streams.pump()?;
        supervisor.spawn(process, &[input, output, errors, world.memory(), world::library()?])?;
        let Started { listener, pid, .. } = supervisor.started()?;

        let stopped = streams.follow(&supervisor, listener, folder, limits)?;
        let hung_in = stopped.as_ref().map(|ending| {
            let count = if *ending == Ending::Stalled { 1 } else { world::MOST_STACKS };
            world.ask_for_stacks(pid, count, || streams.discard(&supervisor))
        });
        let hung_in = hung_in.transpose()?;
        let outcome = match stopped {
            None => Some(supervisor.outcome()?),
            Some(_) => supervisor.kill(),
        };
        streams.pump()?;
        let cpu_time = outcome.as_ref().map_or(feed.cpu_time, |outcome| outcome.cpu_time);
        let ending = (streams.is_flooded(limits).then_some(Ending::Flooded))
            .or(stopped)
            .or(outcome.map(|outcome| outcome.ending))
            .unwrap_or(Ending::Stalled);
        if ending != Ending::OverDisk && folder.lacks_room(LEAST_FREE_BYTES) {
            return Err(io::Error::other("the disk for temporary files is full"));
        }
        let Streams { mut printed, mut complaints, .. } = streams;
        if !matches!(ending, Ending::Exited(_) | Ending::Signalled(_)) {
            printed.truncate(FLOOD_KEPT);
            complaints.truncate(FLOOD_KEPT);
        }
        let read = |name: &String| read_file(folder.path(), name, &self.program);
        let files = feed.results.iter().map(read).collect();
        let stacks = hung_in.unwrap_or_else(|| world.stacks());
        Ok(Piped { output: printed, errors: complaints, files, ending, stacks, cpu_time })
    }
}

/// Our ends of the program's three streams. None of them blocks.
struct Streams<'a> {
    feed: Feed<'a>,
    /// Closed once all is written.
    input: Option<PipeWriter>,
    unwritten: &'a [u8],
    output: PipeReader,
    errors: PipeReader,
    printed: Vec<u8>,
    complaints: Vec<u8>,
    complained: usize,
}

impl<'a> Streams<'a> {
    /// Gives the program's ends as well.
    fn open(feed: Feed<'a>, user: Option<u32>) -> io::Result<(Self, [OwnedFd; 3])> {
        let (stdin, input) = io::pipe()?;
        let ((output, stdout), (errors, stderr)) = (io::pipe()?, io::pipe()?);
        for ours in [input.as_fd(), output.as_fd(), errors.as_fd()] {
            rustix::fs::fcntl_setfl(ours, OFlags::NONBLOCK)?;
            if user.is_some() {
                // Only a program that opens /dev/stdin needs this, so a refusal is no reason to stop.
                let _ = std::os::unix::fs::fchown(ours, user, user);
            }
        }
        let streams = Self {
            feed,
            input: Some(input),
            unwritten: feed.input,
            output,
            errors,
            printed: Vec::new(),
            complaints: Vec::new(),
            complained: 0,
        };
        Ok((streams, [stdin.into(), stdout.into(), stderr.into()]))
    }

    /// Writes and reads as much as the pipes allow now.
    fn pump(&mut self) -> io::Result<()> {
        if let Some(input) = &self.input {
            match rustix::io::write(input, self.unwritten) {
                Ok(written) => self.unwritten = &self.unwritten[written..],
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            self.input.take_if(|_| self.unwritten.is_empty());
        }
        read_waiting(&self.output, &mut self.printed)?;
        self.complained += read_waiting(&self.errors, &mut self.complaints)?;
        if self.complaints.len() > 2 * ERRORS_KEPT {
            self.complaints.drain(ERRORS_KEPT..self.complaints.len() - ERRORS_KEPT);
        }
        Ok(())
    }

    /// Lets the program print on for a moment, unread. False once it has ended.
    fn discard(&mut self, supervisor: &Supervisor) -> io::Result<bool> {
        let pipes = [&self.output, &self.errors];
        let [ended, ..] = poll(
            [supervisor.socket(), pipes[0].as_fd(), pipes[1].as_fd()].map(Some),
            world::BETWEEN_ASKS,
        )?;
        pipes.into_iter().try_for_each(|pipe| read_waiting(pipe, &mut Vec::new()).map(drop))?;
        Ok(ended == 0)
    }

    fn is_flooded(&self, limits: &Limits) -> bool {
        // Debugging output on standard error may be many times the answer.
        let most_errors = self.feed.most_output.max(megabytes(limits.run_output_mb) as usize) * 4;
        self.printed.len() > self.feed.most_output || self.complained > most_errors
    }

    /// Returns when the program ends, or else with the reason to end it.
    fn follow(
        &mut self,
        supervisor: &Supervisor,
        mut listener: Option<Listener>,
        folder: &Scratch,
        limits: &Limits,
    ) -> io::Result<Option<Ending>> {
        let mut clock = Clock::default();
        let mut looked = Instant::now();
        loop {
            let (ended, calls) = self.wait(supervisor, listener.as_ref())?;
            if ended {
                return Ok(None);
            } else if !calls.contains(PollFlags::IN) {
                listener.take_if(|_| calls.contains(PollFlags::HUP));
            } else if let Some(listener) = &listener
                && let Some(request) = listener.receive()
            {
                modes::answer(listener, &request, folder.path());
            }
            self.pump()?;
            if self.is_flooded(limits) {
                return Ok(Some(Ending::Flooded));
            }
            if looked.elapsed() >= LOOK_EVERY {
                looked = Instant::now();
                let moved = self.printed.len() + self.complained + self.feed.input.len()
                    - self.unwritten.len();
                clock.look(supervisor.pid(), moved);
                if let Some(ending) = clock.overrun(self.feed.cpu_time, limits) {
                    return Ok(Some(ending));
                }
            }
        }
    }

    /// Whether the program has ended, and the listener's events.
    fn wait(
        &self,
        supervisor: &Supervisor,
        listener: Option<&Listener>,
    ) -> io::Result<(bool, PollFlags)> {
        let readable = |fd| PollFd::from_borrowed_fd(fd, PollFlags::IN);
        let mut fds = vec![readable(supervisor.socket())];
        fds.extend(listener.map(Listener::fd).map(readable));
        fds.extend([self.output.as_fd(), self.errors.as_fd()].map(readable));
        fds.extend(self.input.as_ref().map(|input| PollFd::new(input, PollFlags::OUT)));
        let pause = Timespec { tv_sec: 0, tv_nsec: LOOK_EVERY.subsec_nanos().into() };
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut fds, Some(&pause)))?;
        let calls = listener.map_or(PollFlags::empty(), |_| fds[1].revents());
        Ok((!fds[0].revents().is_empty(), calls))
    }
}

/// Appends what the pipe holds now, and says how much that was.
fn read_waiting(pipe: &PipeReader, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let (before, waiting) = (bytes.len(), rustix::io::ioctl_fionread(pipe)? as usize);
    if waiting == 0 {
        return Ok(0);
    }
    bytes.resize(before + waiting, 0);
    let read = rustix::io::retry_on_intr(|| rustix::io::read(pipe, &mut bytes[before..]))?;
    bytes.truncate(before + read);
    Ok(read)
}

/// Time counts only while the program computes, or while all of it is asleep, so a busy machine
/// changes no verdict.
#[derive(Default)]
struct Clock {
    computing: Duration,
    asleep: Duration,
    elapsed: Duration,
    /// The bytes that had passed through the pipes at the last look.
    moved: usize,
}

impl Clock {
    fn look(&mut self, supervisor: u32, moved: usize) {
        let all = processes::descendants(supervisor);
        let computing = self.computing.max(all.iter().map(|process| process.cpu_time).sum());
        let mut threads = all.iter().flat_map(processes::Status::thread_ids);
        let rests = |thread| {
            processes::Status::of_thread(thread).is_some_and(|it| it.is_asleep() || it.is_dead())
        };
        if !all.is_empty()
            && (computing, moved) == (self.computing, self.moved)
            && threads.all(rests)
        {
            self.asleep += LOOK_EVERY;
        }
        (self.computing, self.moved) = (computing, moved);
        self.elapsed += LOOK_EVERY;
    }

    fn overrun(&self, allowed: Duration, limits: &Limits) -> Option<Ending> {
        let backstop = Duration::from_secs_f64(limits.wall_seconds).max(allowed * 30);
        let is_over = self.computing + self.asleep >= allowed || self.elapsed > backstop;
        is_over.then_some(if self.asleep > self.computing { Ending::Stalled } else { Ending::Spun })
    }
}
