//! One live run: types, and plays the program up to its next wait.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::fs::{Mode as FileMode, OFlags};

use super::budget::{Budget, Place};
use super::confine::modes;
use super::confine::user::Onlooker;
use super::limits::megabytes;
use super::machine::machine;
use super::supervisor::{Started, Supervisor};
use super::terminal::{Mode, Terminal};
use super::wait::{
    self, Call, FLOOD_KEPT, FirstProcess, Listener, Patience, Purpose, Request, Survey, Verdict,
};
use super::world::{IDLE_ROUNDS, World};
use super::{Ending, Input, LONGEST_LINE, Scratch, Steer, Stop, Stretch, WorldLog};
use crate::error::{Error, Result};

/// The pause before a survey, which doubles from the shortest while a wait is likely.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// A program that reads this often after the end of input will never stop.
const MOST_READS_AT_END: u32 = 100;

/// One live run. Dropping it ends every process of the run and removes its folder.
pub struct Session(pub(super) Option<Run>);

impl Session {
    /// Steers the world, types, and plays up to the next wait. Only for a run that is waiting.
    pub fn send(&mut self, input: &Input, steer: &Steer) -> Result<Stretch> {
        let Some(run) = &mut self.0 else { return Ok(Stretch::ended(Ending::OverBudget)) };
        if let Some(ending) = &run.ending {
            return Ok(Stretch::ended(ending.clone()));
        }
        if let Input::Line(text) | Input::Keys(text) = input {
            if text.len() > LONGEST_LINE {
                return Err(Error::Usage(format!(
                    "a typed line may have at most {LONGEST_LINE} bytes"
                )));
            }
            run.place = run.place.with(text.as_bytes());
        }
        run.world.advance(steer);
        run.terminal.queue(input, run.mode);
        run.reads_at_end = matches!(input, Input::End).then_some(0);
        run.type_some().and_then(|()| run.play()).map_err(|e| Error::io("play the program", e))
    }

    /// What the program has asked of the world so far.
    pub fn world_log(&self) -> WorldLog {
        self.0.as_ref().map(|run| run.world.log()).unwrap_or_default()
    }

    /// A regular file in the run's folder, after the program's end too. Links are not followed.
    pub fn read_file(&self, name: &str) -> Option<Vec<u8>> {
        let run = self.0.as_ref()?;
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut found = rustix::fs::open(run.folder.path(), flags, FileMode::empty()).ok()?;
        for part in name.split('/').filter(|part| !part.is_empty()) {
            let part = Some(part).filter(|part| *part != "..")?;
            found = rustix::fs::openat(&found, part, flags, FileMode::empty()).ok()?;
        }
        let file =
            Some(std::fs::File::from(found)).filter(|f| f.metadata().is_ok_and(|m| m.is_file()));
        let mut bytes = Vec::new();
        file?.take(megabytes(run.budget.limits.file_mb)).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

impl Stretch {
    pub(super) fn ended(ending: Ending) -> Self {
        Self { printed: Vec::new(), stop: Stop::Ended(ending) }
    }
}

pub struct Run {
    supervisor: Supervisor,
    folder: Scratch,
    terminal: Terminal,
    world: World,
    budget: Arc<Budget>,
    place: Place,
    pid: u32,
    first_process: Option<FirstProcess>,
    listener: Option<Listener>,
    /// Calls on the terminal that stay stopped until there is input for them.
    held: Vec<Request>,
    /// The terminal at the last wait.
    mode: Mode,
    /// Counted once the input has ended.
    reads_at_end: Option<u32>,
    /// Looks for a key since the last input or output.
    glances: u64,
    printed: Vec<u8>,
    /// How long `printed` may grow.
    most_printed: usize,
    output_left: usize,
    ending: Option<Ending>,
}

/// What came of attending to the program once.
enum Step {
    GoesOn,
    /// A thread waits, but others may not have come to rest.
    MayWait,
    Waits {
        reader: u32,
    },
    Hangs(Ending),
}

impl Run {
    pub fn new(
        supervisor: Supervisor,
        started: Started,
        folder: Scratch,
        terminal: Terminal,
        world: World,
        budget: Arc<Budget>,
    ) -> Self {
        Self {
            supervisor,
            folder,
            terminal,
            world,
            place: Place::default(),
            pid: started.pid,
            first_process: None,
            listener: started.listener,
            held: Vec::new(),
            mode: Mode::default(),
            reads_at_end: None,
            glances: 0,
            printed: Vec::new(),
            most_printed: 0,
            output_left: megabytes(budget.limits.run_output_mb) as usize,
            ending: None,
            budget,
        }
    }

    pub fn play(&mut self) -> io::Result<Stretch> {
        self.most_printed =
            self.output_left.min((self.budget.limits.output_kb.get() as usize) << 10);
        let mut patience = Patience::new(self.place);
        let stop = self.next_stop(&mut patience)?;
        let mut printed = std::mem::take(&mut self.printed);
        self.output_left = self.output_left.saturating_sub(printed.len());
        match &stop {
            Stop::Waiting { .. } | Stop::Ended(Ending::Exited(_) | Ending::Signalled(_)) => {
                self.budget.needed(patience.spent());
            }
            Stop::Ended(_) => {
                self.budget.hung(self.place, patience.spent());
                printed.truncate(FLOOD_KEPT.min(self.most_printed));
            }
        }
        if let Stop::Ended(ending) = &stop {
            self.ending = Some(ending.clone());
        }
        self.place = Place::after(&printed);
        Ok(Stretch { printed, stop })
    }

    fn next_stop(&mut self, patience: &mut Patience) -> io::Result<Stop> {
        let mut pause = self.first_pause();
        let mut next_survey = Instant::now() + pause;
        // The terminal holds what a usual stretch prints, so at first output need not wake us.
        let mut follows_output = false;
        loop {
            let screen = follows_output.then(|| self.terminal.screen());
            let fds =
                [self.listener.as_ref().map(Listener::fd), Some(self.supervisor.socket()), screen];
            let until_survey = next_survey.saturating_duration_since(Instant::now());
            let [calls, ended, output] = wait::poll(fds, until_survey)?;
            if ended != 0 {
                return self.ended_by_itself().map(Stop::Ended);
            }
            if output != 0 {
                self.drain()?;
            }
            let mut step = Step::GoesOn;
            if calls & libc::POLLIN != 0 {
                step = self.hear_call()?;
            } else if calls & libc::POLLHUP != 0 {
                self.listener = None;
            }
            if matches!(step, Step::GoesOn) && until_survey.is_zero() {
                step = self.survey(patience)?;
                follows_output = true;
                pause = (pause * 2).min(LONGEST_PAUSE);
                next_survey = Instant::now() + pause;
            }
            if self.printed.len() > self.most_printed {
                step = Step::Hangs(Ending::Flooded);
            }
            match step {
                Step::GoesOn => continue,
                Step::MayWait => {}
                Step::Hangs(ending) => return Ok(Stop::Ended(self.kill(ending))),
                Step::Waits { reader } => {
                    if let Some(stop) = self.stop_at_wait(reader)? {
                        return Ok(stop);
                    }
                }
            }
            pause = self.first_pause();
            next_survey = next_survey.min(Instant::now() + pause);
        }
    }

    fn first_pause(&self) -> Duration {
        if self.listener.is_some() && self.held.is_empty() { LONGEST_PAUSE } else { SHORTEST_PAUSE }
    }

    /// Holds a call that would wait for the terminal, and lets any other go on.
    fn hear_call(&mut self) -> io::Result<Step> {
        let Some(listener) = &self.listener else { return Ok(Step::GoesOn) };
        let Some(request) = listener.receive() else { return Ok(Step::GoesOn) };
        let call = request.call;
        if modes::CALLS.contains(&call.number) {
            modes::answer(listener, &request, self.folder.path());
            return Ok(Step::GoesOn);
        }
        let _onlooker = Onlooker::new(machine(), self.supervisor.user());
        let purpose = self.purpose(&call)?;
        let step = match purpose {
            Purpose::Timer | Purpose::Other | Purpose::Unknown => Step::GoesOn,
            _ if self.terminal.has_unread_input()? => Step::GoesOn,
            // Something else may wake it, so it is let go, and found asleep by a survey.
            Purpose::AwaitAny => Step::MayWait,
            _ => return self.hold(request, purpose),
        };
        self.resume(&request);
        Ok(step)
    }

    fn purpose(&mut self, call: &Call) -> io::Result<Purpose> {
        let reads_input = call.is_read() && call.args[0] == 0 && call.args[2] != 0;
        if reads_input && call.thread == self.pid {
            if self.first_process.is_none() {
                self.first_process = FirstProcess::open(self.pid);
            }
            if self.first_process.as_ref().is_some_and(|first| first.has_as_input(&self.terminal)) {
                let blocks =
                    !rustix::fs::fcntl_getfl(self.terminal.slave())?.contains(OFlags::NONBLOCK);
                return Ok(if blocks { Purpose::Read(0) } else { Purpose::Glance });
            }
        }
        Ok(match call.purpose(&self.terminal) {
            Purpose::Read(fd) if call.is_nonblocking(fd) => Purpose::Glance,
            purpose => purpose,
        })
    }

    fn hold(&mut self, request: Request, purpose: Purpose) -> io::Result<Step> {
        self.mode = self.terminal.mode()?;
        self.drain()?;
        if purpose == Purpose::Glance || (request.call.is_read() && self.mode.impatient) {
            self.glances += 1;
            if self.glances < IDLE_ROUNDS {
                self.resume(&request);
                return Ok(Step::GoesOn);
            }
        }
        let reader = request.call.thread;
        // A thread's earlier call has been interrupted by a signal.
        self.held.retain(|held| held.call.thread != reader);
        self.held.push(request);
        let is_alone = self.first_process.as_ref().is_some_and(FirstProcess::is_alone);
        Ok(if is_alone && reader == self.pid { Step::Waits { reader } } else { Step::MayWait })
    }

    fn resume(&self, request: &Request) {
        if let Some(listener) = &self.listener {
            listener.resume(request);
        }
    }

    fn survey(&mut self, patience: &mut Patience) -> io::Result<Step> {
        // Asked first: once the input has been read, any read that is found asleep is a new one.
        let has_input = self.terminal.has_unread_input()?;
        let sleeps = self.world.recent_sleeps();
        self.drain()?;
        let onlooker = Onlooker::new(machine(), self.supervisor.user());
        let mut survey = Survey::take(self.supervisor.pid(), &self.terminal);
        drop(onlooker);
        if has_input {
            self.release();
            survey.reader = None;
        }
        // A thread whose call we have not heard yet only looks asleep.
        if self.listener.as_ref().is_some_and(Listener::has_request) {
            survey.busy = true;
            survey.reader = survey.reader.and(self.held.first().map(|held| held.call.thread));
        }
        // So does one that waits for room to print.
        let before = self.printed.len();
        self.drain()?;
        survey.busy |= self.printed.len() > before;
        Ok(match patience.judge(&survey, self.printed.len(), sleeps, &self.budget) {
            Verdict::GoesOn => Step::GoesOn,
            Verdict::Hangs(ending) => Step::Hangs(ending),
            Verdict::Waits => {
                self.mode = self.terminal.mode()?;
                Step::Waits { reader: survey.reader.unwrap_or(self.pid) }
            }
        })
    }

    /// Ends the stretch, unless the last input has more to give.
    fn stop_at_wait(&mut self, reader: u32) -> io::Result<Option<Stop>> {
        if let Some(reads) = &mut self.reads_at_end {
            *reads += 1;
            if *reads > MOST_READS_AT_END {
                return Ok(Some(Stop::Ended(self.kill(Ending::LoopedAtEndOfInput))));
            }
            self.terminal.queue(&Input::End, self.mode);
        }
        if self.terminal.has_untyped() {
            return self.type_some().map(|()| None);
        }
        let Mode { raw, echo, .. } = self.mode;
        Ok(Some(Stop::Waiting { raw, echo, unflushed: self.has_unflushed_output(reader) }))
    }

    fn type_some(&mut self) -> io::Result<()> {
        self.glances = 0;
        if self.terminal.type_some(self.mode)? || self.terminal.has_unread_input()? {
            self.release();
        }
        Ok(())
    }

    fn release(&mut self) {
        while let Some(request) = self.held.pop() {
            self.resume(&request);
        }
    }

    fn has_unflushed_output(&self, reader: u32) -> bool {
        // `stdout` keeps back only an unfinished line, so a prompt on the screen clears it.
        let shows_prompt = self.printed.last().is_some_and(|last| *last != b'\n');
        let buffers =
            [self.world.stdout_pointers().filter(|_| !shows_prompt), self.world.cout_pointers()];
        buffers.into_iter().flatten().any(|address| {
            let first = self.first_process.as_ref().filter(|_| reader == self.pid);
            let ends = first.and_then(|first| first.two_words_at(address)).or_else(|| {
                let _onlooker = Onlooker::new(machine(), self.supervisor.user());
                wait::memory(reader, address, 16)?.try_into().ok()
            });
            ends.is_some_and(|ends| ends[..8] != ends[8..])
        })
    }

    fn drain(&mut self) -> io::Result<()> {
        let before = self.printed.len();
        self.terminal.drain(&mut self.printed, self.most_printed)?;
        if self.printed.len() > before {
            self.glances = 0;
        }
        Ok(())
    }

    fn ended_by_itself(&mut self) -> io::Result<Ending> {
        let outcome = self.supervisor.outcome()?;
        self.budget.charge(outcome.cpu_time);
        self.drain()?;
        let flooded = self.printed.len() > self.most_printed;
        Ok(if flooded { self.kill(Ending::Flooded) } else { outcome.ending })
    }

    /// Ends a run that hangs, and says how it ended.
    fn kill(&mut self, ending: Ending) -> Ending {
        self.end_job();
        // A stream that has met the end of input fails at once from then on, without reading.
        let is_loop = matches!(ending, Ending::Spun | Ending::Flooded);
        if is_loop && self.reads_at_end.is_some() { Ending::LoopedAtEndOfInput } else { ending }
    }

    fn end_job(&mut self) {
        if let Some(outcome) = self.supervisor.kill() {
            self.budget.charge(outcome.cpu_time);
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.end_job();
    }
}
