//! The calls with which a program asks its terminal for input, as a listener hears them.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;

use rustix::fs::OFlags;

use super::call::Purpose;
use super::first_process::FirstProcess;
use super::survey::Survey;
use crate::run::confine::modes;
use crate::run::confine::user::AsRunUser;
use crate::run::listener::{Call, Listener, Request};
use crate::run::probe::machine;
use crate::run::processes::{self, memory};
use crate::run::supervisor::Started;
use crate::run::terminal::Terminal;
use crate::run::world::{IDLE_ROUNDS, Pace};

/// A loop that also prints, such as a blinking prompt, is a wait after this many looks for a key.
const MOST_GLANCES: u64 = 1000;

/// A run that has been seen to draw without end while it looks for a key waits after this much.
const DRAWN_AGAIN: usize = 16 << 10;

pub enum Heard {
    Nothing,
    /// A thread waits, but others may not have come to rest.
    OneWaits,
    /// The program's only thread, this one, waits.
    Waits(u32),
}

/// Without a listener it hears nothing, and holds nothing.
pub struct Reads {
    listener: Option<Listener>,
    pid: u32,
    user: Option<u32>,
    first_process: Option<FirstProcess>,
    /// Calls that stay stopped until there is input for them.
    held: Vec<Request>,
    /// Looks for a key since the last input, and those of them since output last came.
    glances: u64,
    silent_glances: u64,
    printed: usize,
    /// The held call is such a look, and its thread has had no turn since the others came to rest.
    owes_turn: bool,
    gave_turn: bool,
    /// It has been found waiting because it drew so much while it looked for a key.
    is_animated: bool,
}

impl Reads {
    pub fn new(Started { pid, listener }: Started, user: Option<u32>) -> Self {
        let (held, first_process) = (Vec::new(), None);
        Self {
            listener,
            pid,
            user,
            first_process,
            held,
            glances: 0,
            silent_glances: 0,
            printed: 0,
            owes_turn: false,
            gave_turn: false,
            is_animated: false,
        }
    }

    pub fn fd(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(Listener::fd)
    }

    /// The next wait will be heard of, and need not be looked for.
    pub fn will_hear(&self) -> bool {
        self.listener.is_some() && self.held.is_empty()
    }

    /// Acts on the listener's poll events: holds a call that would wait for the terminal, and lets
    /// any other go on.
    pub fn hear(
        &mut self,
        events: i16,
        terminal: &mut Terminal,
        folder: &Path,
        pace: Option<&Pace>,
    ) -> io::Result<Heard> {
        self.listener.take_if(|_| events & libc::POLLHUP != 0);
        let listener = self.listener.as_ref().filter(|_| events & libc::POLLIN != 0);
        let Some((listener, request)) = listener.and_then(|l| Some((l, l.receive()?))) else {
            return Ok(Heard::Nothing);
        };
        if modes::CALLS.contains(&request.call.number) {
            modes::answer(listener, &request, folder);
            return Ok(Heard::Nothing);
        }
        let _as_run_user = AsRunUser::new(machine(), self.user);
        let heard = match self.purpose(&request.call, terminal)? {
            Purpose::Rest(epoch) if pace.is_some_and(|pace| pace.is_current(epoch)) => {
                self.resume(&request);
                return self.hear_rest(request.call.thread, terminal);
            }
            Purpose::Rest(_) => Heard::Nothing,
            // The library gives such looks their time.
            Purpose::Glance if pace.is_some_and(Pace::is_kept) && !request.call.is_read() => {
                Heard::Nothing
            }
            Purpose::Timer | Purpose::Other | Purpose::Unknown => Heard::Nothing,
            _ if terminal.has_unread_input()? => Heard::Nothing,
            // Something else may wake it, so it is let go, and found asleep by a survey.
            Purpose::AwaitAny => Heard::OneWaits,
            purpose => return self.hold(request, purpose, terminal),
        };
        self.resume(&request);
        Ok(heard)
    }

    /// A thread is about to sleep until the world moves on, and prints nothing before that.
    fn hear_rest(&mut self, thread: u32, terminal: &mut Terminal) -> io::Result<Heard> {
        if self.first_process.is_none() {
            self.first_process = FirstProcess::open(self.pid);
        }
        let is_alone = self.first_process.as_ref().is_some_and(FirstProcess::is_alone);
        terminal.learn_mode()?;
        terminal.drain()?;
        Ok(if is_alone && thread == self.pid { Heard::Waits(thread) } else { Heard::OneWaits })
    }

    /// Whether the program stands at a look for a key, in a loop that draws without end.
    pub fn is_animating(&self) -> bool {
        self.is_animated && self.glances > 0
    }

    fn purpose(&mut self, call: &Call, terminal: &Terminal) -> io::Result<Purpose> {
        if self.is_usual_read(call) {
            if self.first_process.is_none() {
                self.first_process = FirstProcess::open(self.pid);
            }
            if self.first_process.as_ref().is_some_and(|first| first.has_as_input(terminal)) {
                let blocks = !rustix::fs::fcntl_getfl(terminal.slave())?.contains(OFlags::NONBLOCK);
                return Ok(if blocks { Purpose::Read(0) } else { Purpose::Glance });
            }
        }
        Ok(match call.purpose(terminal) {
            Purpose::Read(fd) if call.is_nonblocking(fd) => Purpose::Glance,
            purpose => purpose,
        })
    }

    /// The first process reads its standard input.
    fn is_usual_read(&self, call: &Call) -> bool {
        let [fd, _, length, ..] = call.args;
        call.thread == self.pid && call.number == libc::SYS_read && fd == 0 && length != 0
    }

    fn hold(
        &mut self,
        request: Request,
        purpose: Purpose,
        terminal: &mut Terminal,
    ) -> io::Result<Heard> {
        // Asked first, because another thread could print and end after we had drained.
        let is_alone = self.first_process.as_ref().is_some_and(FirstProcess::is_alone);
        terminal.learn_mode()?;
        terminal.drain()?;
        if std::mem::replace(&mut self.printed, terminal.printed().len()) != self.printed {
            self.silent_glances = 0;
        }
        if purpose == Purpose::Glance || (request.call.is_read() && terminal.mode().impatient) {
            self.glances += 1;
            self.silent_glances += 1;
            let most = if self.is_animated { DRAWN_AGAIN } else { terminal.output_limit() / 2 };
            let has_drawn = self.glances > 1 && self.printed > most;
            self.is_animated |= has_drawn;
            if self.silent_glances < IDLE_ROUNDS && self.glances < MOST_GLANCES && !has_drawn {
                self.resume(&request);
                return Ok(Heard::Nothing);
            }
            self.owes_turn = !self.gave_turn;
        }
        let reader = request.call.thread;
        // A thread's earlier call has been withdrawn by a signal.
        self.held.retain(|held| held.call.thread != reader);
        self.held.push(request);
        Ok(if is_alone && reader == self.pid { Heard::Waits(reader) } else { Heard::OneWaits })
    }

    fn resume(&self, request: &Request) {
        if let Some(listener) = &self.listener {
            listener.resume(request);
        }
    }

    fn release(&mut self) {
        (self.silent_glances, self.owes_turn) = (0, false);
        while let Some(request) = self.held.pop() {
            self.resume(&request);
        }
    }

    /// A thread that looks for keys in a loop may also be watching for another to finish. So once
    /// the others are at rest it goes round again, before we say that the program waits.
    pub fn give_owed_turn(&mut self) -> bool {
        let owed = self.owes_turn;
        if owed {
            self.gave_turn = true;
            self.release();
        }
        owed
    }

    /// Gives the program the next key or line that the terminal has queued.
    pub fn feed(&mut self, terminal: &mut Terminal) -> io::Result<()> {
        (self.glances, self.silent_glances, self.gave_turn) = (0, 0, false);
        if terminal.offer_line(|line| self.answer_read(line)) {
            self.held.clear();
            self.owes_turn = false;
        } else if terminal.type_some()? || terminal.has_unread_input()? {
            self.release();
        }
        Ok(())
    }

    /// Finishes the usual read as the terminal would, which saves two trips through the scheduler.
    fn answer_read(&self, line: &[u8]) -> bool {
        let (Some(listener), Some(process), [request]) =
            (&self.listener, &self.first_process, &self.held[..])
        else {
            return false;
        };
        let [_, buffer, room, ..] = request.call.args;
        self.is_usual_read(&request.call)
            && line.len() as u64 <= room
            && listener.holds(request)
            && process.write_at(buffer, line)
            && listener.finish(request, Ok(line.len() as i64))
    }

    /// Surveys the run, and allows for the threads that only look asleep.
    pub fn survey(&mut self, supervisor: u32, terminal: &mut Terminal) -> io::Result<Survey> {
        // Asked first: once the input has been read, any read that is found asleep is a new one.
        let has_input = terminal.has_unread_input()?;
        terminal.drain()?;
        let as_run_user = AsRunUser::new(machine(), self.user);
        let mut survey = Survey::take(supervisor, terminal);
        drop(as_run_user);
        if has_input {
            self.release();
            // A thread that rests may leave a key unread, unless another is about to wake for it.
            survey.rester = survey.rester.filter(|_| survey.reader.is_none());
            survey.reader = None;
        }
        survey.reader = survey.reader.or(survey.rester);
        // Its call has yet to be heard.
        if self.listener.as_ref().is_some_and(Listener::has_request) {
            survey.busy = true;
            survey.reader = survey.reader.and(self.held.first().map(|held| held.call.thread));
        }
        // It waited for room to print.
        survey.busy |= terminal.drain()?;
        Ok(survey)
    }

    pub fn data_of(&self, thread: u32) -> Vec<Vec<u8>> {
        let _as_run_user = AsRunUser::new(machine(), self.user);
        processes::data_of(thread)
    }

    /// Two neighbouring pointers in a thread's memory.
    pub fn pointers(&self, thread: u32, address: u64) -> Option<[u8; 16]> {
        let first = self.first_process.as_ref().filter(|_| thread == self.pid);
        first.and_then(|first| first.two_words_at(address)).or_else(|| {
            let _as_run_user = AsRunUser::new(machine(), self.user);
            memory(thread, address, 16)?.try_into().ok()
        })
    }
}
