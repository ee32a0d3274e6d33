//! Plays a live run from one input to its next wait, or its end.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::budget::{Budget, Place};
use super::late_prompt::LatePrompts;
use super::poll::poll;
use super::supervisor::{Started, Supervisor};
use super::terminal::{Mode, Terminal};
use super::wait::{FLOOD_KEPT, Heard, Reads, Verdict, Watchdog};
use super::world::World;
use super::{Ending, Scratch, Stop, Stretch};
use crate::model::{Input, Steer, megabytes};

/// The pause before a survey, which doubles from the shortest while a wait is likely.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// The terminal holds about twice this before the program must wait for us to read.
const USUAL_OUTPUT: usize = 6 << 10;
/// A program that reads this often after the end of input will never stop.
const MOST_READS_AT_END: u32 = 100;
/// With less room than this, a write of the program's may have failed through no fault of its own.
const LEAST_FREE_BYTES: u64 = 1 << 20;

pub struct Live {
    supervisor: Supervisor,
    pub folder: Scratch,
    pub world: World,
    pub budget: Arc<Budget>,
    terminal: Terminal,
    reads: Reads,
    late_prompts: LatePrompts,
    /// The thread that waits, once one has.
    reader: u32,
    place: Place,
    /// Counted once the input has ended.
    reads_at_end: Option<u32>,
    output_left: usize,
    prints_much: bool,
    ending: Option<Ending>,
}

impl Live {
    pub fn new(
        supervisor: Supervisor,
        started: Started,
        folder: Scratch,
        terminal: Terminal,
        world: World,
        budget: Arc<Budget>,
    ) -> Self {
        Self {
            reads: Reads::new(started, supervisor.user()),
            late_prompts: LatePrompts::default(),
            reader: 0,
            place: Place::default(),
            reads_at_end: None,
            output_left: megabytes(budget.limits.run_output_mb) as usize,
            prints_much: false,
            ending: None,
            supervisor,
            folder,
            world,
            budget,
            terminal,
        }
    }

    pub fn send(&mut self, input: &Input, steer: &Steer) -> io::Result<Stretch> {
        if let Some(ending) = &self.ending {
            return Ok(Stretch::ended(ending.clone()));
        }
        match input {
            Input::Line(text) | Input::Keys(text) => self.place = self.place.with(text.as_bytes()),
            Input::End => self.reads_at_end = Some(0),
        }
        self.world.advance(steer);
        self.terminal.queue(input);
        self.reads.feed(&mut self.terminal)?;
        self.play()
    }

    pub fn play(&mut self) -> io::Result<Stretch> {
        let most = self.output_left.min((self.budget.limits.output_kb.get() as usize) << 10);
        self.terminal.limit_output(most);
        let mut watchdog = Watchdog::new(self.place);
        let stop = self.next_stop(&mut watchdog)?;
        if !matches!(stop, Stop::Ended(Ending::OverDisk))
            && self.folder.lacks_room(LEAST_FREE_BYTES)
        {
            return Err(io::Error::other("the disk for temporary files is full"));
        }
        let mut printed = self.terminal.take_printed();
        self.output_left = self.output_left.saturating_sub(printed.len());
        self.prints_much = printed.len() > USUAL_OUTPUT;
        match &stop {
            Stop::Waiting { .. } | Stop::Ended(Ending::Exited(_) | Ending::Signalled(_)) => {
                self.budget.needed(watchdog.spent());
            }
            Stop::Ended(_) => {
                self.budget.hung(self.place, watchdog.spent());
                printed.truncate(FLOOD_KEPT.min(most));
            }
        }
        if let Stop::Ended(ending) = &stop {
            self.ending = Some(ending.clone());
        }
        self.place = Place::after(&printed);
        let late_prompt = self.late_prompts.opens(&printed);
        if self.ending.is_none() && self.late_prompts.is_watching() {
            self.watch_for_late_prompt(&printed);
        }
        Ok(Stretch { printed, late_prompt, stop })
    }

    fn watch_for_late_prompt(&mut self, printed: &[u8]) {
        let stdout = self.world.stdout_pointers();
        let uses_stdout = || {
            stdout.is_some_and(|at| {
                self.reads.pointers(self.reader, at).is_some_and(|both| both != [0; 16])
            })
        };
        if shows_prompt(printed) || uses_stdout() {
            self.late_prompts.stop_watching();
        } else {
            self.late_prompts.hold(self.reads.data_of(self.reader));
        }
    }

    fn next_stop(&mut self, watchdog: &mut Watchdog) -> io::Result<Stop> {
        let mut pause = self.first_pause();
        let mut next_survey = Instant::now() + pause;
        // The terminal holds what a usual stretch prints, so at first output need not wake us.
        let mut follows_output = self.prints_much;
        loop {
            let screen = follows_output.then(|| self.terminal.screen());
            let until_survey = next_survey.saturating_duration_since(Instant::now());
            let fds = [self.reads.fd(), Some(self.supervisor.socket()), screen];
            let [calls, ended, output] = poll(fds, until_survey)?;
            if ended != 0 {
                return self.ended_by_itself().map(Stop::Ended);
            }
            if output != 0 {
                self.terminal.drain()?;
            }
            let heard = self.reads.hear(calls, &mut self.terminal, self.folder.path())?;
            let verdict = match heard {
                Heard::Waits(reader) => Verdict::Waits(reader),
                _ if until_survey.is_zero() => {
                    let verdict = self.survey(watchdog)?;
                    follows_output = true;
                    pause = (pause * 2).min(LONGEST_PAUSE);
                    next_survey = Instant::now() + pause;
                    verdict
                }
                _ => Verdict::GoesOn,
            };
            match verdict {
                _ if self.terminal.is_flooded() => {
                    return Ok(Stop::Ended(self.kill(Ending::Flooded)));
                }
                Verdict::Hangs(ending) => return Ok(Stop::Ended(self.kill(ending))),
                Verdict::Waits(reader) => match self.stop_at_wait(reader)? {
                    Some(stop) => return Ok(stop),
                    None => pause = self.first_pause(),
                },
                Verdict::GoesOn if matches!(heard, Heard::OneWaits) => pause = SHORTEST_PAUSE,
                Verdict::GoesOn => continue,
            }
            next_survey = next_survey.min(Instant::now() + pause);
        }
    }

    fn first_pause(&self) -> Duration {
        if self.reads.will_hear() { LONGEST_PAUSE } else { SHORTEST_PAUSE }
    }

    fn survey(&mut self, watchdog: &mut Watchdog) -> io::Result<Verdict> {
        let sleeps = self.world.recent_sleeps();
        let survey = self.reads.survey(self.supervisor.pid(), &mut self.terminal)?;
        let verdict = watchdog.judge(&survey, self.terminal.printed().len(), sleeps, &self.budget);
        if matches!(verdict, Verdict::Waits(_)) {
            if self.reads.give_owed_turn() {
                return Ok(Verdict::GoesOn);
            }
            self.terminal.learn_mode()?;
        }
        Ok(verdict)
    }

    /// Ends the stretch, unless the last input has more to give.
    fn stop_at_wait(&mut self, reader: u32) -> io::Result<Option<Stop>> {
        if let Some(reads) = &mut self.reads_at_end {
            *reads += 1;
            if *reads > MOST_READS_AT_END {
                return Ok(Some(Stop::Ended(self.kill(Ending::LoopedAtEndOfInput))));
            }
            self.terminal.queue(&Input::End);
        }
        if self.terminal.has_untyped() {
            return self.reads.feed(&mut self.terminal).map(|()| None);
        }
        self.reader = reader;
        let Mode { raw, echo, .. } = self.terminal.mode();
        Ok(Some(Stop::Waiting { raw, echo, unflushed: self.has_unflushed_output(reader) }))
    }

    fn has_unflushed_output(&self, reader: u32) -> bool {
        // `stdout` keeps back only an unfinished line, so a prompt on the screen clears it.
        let stdout =
            self.world.stdout_pointers().filter(|_| !shows_prompt(self.terminal.printed()));
        let mut buffers = stdout.into_iter().chain(self.world.cout_pointers());
        buffers.any(|at| self.reads.pointers(reader, at).is_some_and(|both| both[..8] != both[8..]))
    }

    fn ended_by_itself(&mut self) -> io::Result<Ending> {
        let outcome = self.supervisor.outcome()?;
        self.budget.charge(outcome.cpu_time);
        self.terminal.drain()?;
        Ok(if self.terminal.is_flooded() { self.kill(Ending::Flooded) } else { outcome.ending })
    }

    /// Ends a run that hangs, and says how it ended.
    fn kill(&mut self, ending: Ending) -> Ending {
        self.end_process();
        // A stream that has met the end of input fails at once from then on, without reading.
        let is_loop = matches!(ending, Ending::Spun | Ending::Flooded);
        if is_loop && self.reads_at_end.is_some() { Ending::LoopedAtEndOfInput } else { ending }
    }

    fn end_process(&mut self) {
        if let Some(outcome) = self.supervisor.kill() {
            self.budget.charge(outcome.cpu_time);
        }
    }
}

fn shows_prompt(printed: &[u8]) -> bool {
    printed.last().is_some_and(|last| *last != b'\n')
}

impl Drop for Live {
    fn drop(&mut self) {
        self.end_process();
    }
}
