//! Plays a live run from one input to its next wait, or its end.

use std::io;
use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::budget::Budget;
use super::history::Habit;
use super::late_prompt::LatePrompts;
use super::poll::poll;
use super::supervisor::{Started, Supervisor};
use super::terminal::{Mode, Terminal};
use super::wait::{FLOOD_KEPT, Heard, Reads, Verdict, Watchdog};
use super::world::{BETWEEN_ASKS, MOST_STACKS, Pace, Passage, World};
use super::{Ending, Program, Scratch, Stacks, Stop, Stretch};
use crate::model::{Input, Steer, megabytes};

/// The pause before a survey, which doubles from the shortest while a wait is likely.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// In place of the longest, once hangs are given up on within milliseconds.
const WATCHFUL_PAUSE: Duration = Duration::from_millis(1);
/// And once a stretch has computed for so long that surveys would add much to its cost.
const RELAXED_PAUSE: Duration = Duration::from_millis(20);
const LONG_COMPUTING: Duration = Duration::from_millis(100);
/// So many stacks are enough to know a loop again.
const FEW_STACKS: usize = 16;

/// The terminal holds about twice this before the program must wait for us to read.
const USUAL_OUTPUT: usize = 6 << 10;
/// After less output than this, more is left to gather for a moment, so that not every line wakes us.
const TRICKLE: usize = 1 << 10;
const GATHERING: Duration = Duration::from_micros(200);
/// A stretch of a full-screen run may print at most this many times the usual limit.
const MOST_SCREEN_LIMITS: usize = 32;
/// A program that reads this often after the end of input will never stop.
const MOST_READS_AT_END: u32 = 100;
/// With less room than this, a write of the program's may have failed through no fault of its own.
const LEAST_FREE_BYTES: u64 = 1 << 20;

pub struct Live {
    supervisor: Supervisor,
    pub folder: Scratch,
    pub world: World,
    pub budget: Arc<Budget>,
    pub program: Arc<Program>,
    /// Where it crashed or hung.
    pub stacks: Stacks,
    pid: u32,
    terminal: Terminal,
    reads: Reads,
    late_prompts: LatePrompts,
    /// The thread that waits, once one has.
    reader: u32,
    /// Counted once the input has ended.
    reads_at_end: Option<u32>,
    /// In a full-screen run: the milliseconds that may pass in this stretch.
    time_allowed: u32,
    output_left: usize,
    prints_much: bool,
    ending: Option<Ending>,
}

/// What is known of a stretch while it lasts.
struct Watch<'a> {
    budget: &'a Budget,
    watchdog: Watchdog,
    /// All its threads were asleep at the last survey.
    is_blocked: bool,
    turn: Option<MutexGuard<'a, ()>>,
    /// Those last taken. Once it is given up on, all that is known of its loop.
    stacks: Option<Stacks>,
    next_look: Duration,
    /// How often the world's time has been moved on.
    steps: u32,
}

impl<'a> Watch<'a> {
    fn new(budget: &'a Budget) -> Self {
        let (watchdog, next_look, steps) = Default::default();
        Self { budget, watchdog, is_blocked: false, turn: None, stacks: None, next_look, steps }
    }
}

impl Live {
    pub fn new(
        supervisor: Supervisor,
        started: Started,
        folder: Scratch,
        terminal: Terminal,
        world: World,
        budget: Arc<Budget>,
        program: Arc<Program>,
    ) -> Self {
        Self {
            pid: started.pid,
            stacks: Stacks::default(),
            program,
            reads: Reads::new(started, supervisor.user()),
            late_prompts: LatePrompts::default(),
            reader: 0,
            reads_at_end: None,
            time_allowed: 0,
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
        if *input == Input::End {
            self.reads_at_end = Some(0);
        }
        self.world.advance(steer);
        let own_time = if let Input::Wait(time) = input { *time } else { 0 };
        self.time_allowed = own_time.saturating_add(steer.wait);
        self.world.pace().inspect(|pace| pace.allow(self.time_allowed));
        if !matches!(input, Input::Wait(_)) {
            self.terminal.queue(input, &self.program.code_page);
            self.feed()?;
        } else if !self.pass_time() {
            let Mode { raw, echo, .. } = self.terminal.mode();
            let stop = Stop::Waiting { raw, echo, unflushed: false };
            return Ok(Stretch { printed: Vec::new(), late_prompt: false, stop });
        }
        self.play()
    }

    fn feed(&mut self) -> io::Result<()> {
        // Noted twice, since a thread that reads may look again before or after the key is there.
        self.world.pace().inspect(|pace| pace.note_key());
        self.reads.feed(&mut self.terminal)?;
        if let Some(pace) = self.world.pace() {
            pace.note_key();
            pace.wake();
        }
        Ok(())
    }

    /// Moves the time of a program that is at rest on. Returns whether that gave it something to do.
    fn pass_time(&mut self) -> bool {
        let Some(pace) = self.world.pace() else { return false };
        match pace.pass() {
            Passage::Over => return false,
            Passage::Wake => {}
            Passage::Alarm => {
                let _ = Pid::from_raw(self.pid as i32).map(|pid| kill_process(pid, Signal::ALARM));
            }
        }
        pace.wake();
        true
    }

    /// A game may draw a frame at each look for a key, so its limit grows with the time that passes.
    fn output_limit(&self) -> usize {
        let usual = (self.budget.limits.output_kb.get() as usize) << 10;
        match self.world.pace() {
            Some(_) => usual * (2 + self.time_allowed as usize / 50).min(MOST_SCREEN_LIMITS),
            None => usual.min(self.output_left),
        }
    }

    pub fn play(&mut self) -> io::Result<Stretch> {
        let most = self.output_limit();
        self.terminal.limit_output(most);
        let budget = self.budget.clone();
        let mut watch = Watch::new(&budget);
        let stop = self.next_stop(&mut watch)?;
        if !matches!(stop, Stop::Ended(Ending::OverDisk))
            && self.folder.lacks_room(LEAST_FREE_BYTES)
        {
            return Err(io::Error::other("the disk for temporary files is full"));
        }
        let mut printed = self.terminal.take_printed();
        if !self.reads.is_animating() {
            self.output_left = self.output_left.saturating_sub(printed.len());
        }
        self.prints_much = printed.len() > USUAL_OUTPUT;
        match &stop {
            Stop::Waiting { .. } | Stop::Ended(Ending::Exited(_) | Ending::Signalled(_)) => {
                self.budget.needed(watch.watchdog.spent());
            }
            Stop::Ended(_) => {
                self.budget.hung(watch.stacks.as_ref(), watch.watchdog.spent());
                cut_flood(&mut printed, FLOOD_KEPT.min(most));
            }
        }
        if let Stop::Ended(ending) = &stop {
            self.ending = Some(ending.clone());
        }
        if matches!(stop, Stop::Ended(Ending::Signalled(_))) {
            self.stacks = self.world.stacks();
        }
        let late_prompt = self.late_prompts.opens(&printed);
        if self.ending.is_none() && self.late_prompts.is_watching() && self.world.pace().is_none() {
            self.watch_for_late_prompt(&printed);
        }
        if self.program.code_page.decode(&mut printed, self.program.windows_console) {
            self.program.history.note(Habit::BoxCharacters);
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

    fn next_stop(&mut self, watch: &mut Watch) -> io::Result<Stop> {
        let mut pause = self.first_pause();
        let mut next_survey = Instant::now() + pause;
        // The terminal holds what a usual stretch prints, so at first output need not wake us.
        let mut follows_output = self.prints_much;
        let mut trickles = false;
        loop {
            let screen = (follows_output && !trickles).then(|| self.terminal.screen());
            let until_survey = next_survey.saturating_duration_since(Instant::now());
            let fds = [self.reads.fd(), Some(self.supervisor.socket()), screen];
            let [calls, ended, output] =
                poll(fds, if trickles { until_survey.min(GATHERING) } else { until_survey })?;
            if ended != 0 {
                return self.ended_by_itself().map(Stop::Ended);
            }
            let before = self.terminal.printed().len();
            trickles = output != 0
                && self.terminal.drain()?
                && self.terminal.printed().len() - before < TRICKLE;
            let heard = self.reads.hear(
                calls,
                &mut self.terminal,
                self.folder.path(),
                self.world.pace(),
            )?;
            let verdict = match heard {
                Heard::Waits(reader) => Verdict::Waits(reader),
                _ if until_survey.is_zero() => {
                    let verdict = self.survey(watch)?;
                    follows_output = true;
                    let is_long =
                        watch.watchdog.computing > LONG_COMPUTING && self.reads.will_hear();
                    pause =
                        (pause * 2).min(if is_long { RELAXED_PAUSE } else { self.longest_pause() });
                    next_survey = Instant::now() + pause;
                    verdict
                }
                _ => Verdict::GoesOn,
            };
            match verdict {
                _ if self.terminal.is_flooded() => {
                    return self.give_up(watch, Ending::Flooded);
                }
                Verdict::Hangs(ending) => return self.give_up(watch, ending),
                Verdict::Waits(reader) => match self.stop_at_wait(watch, reader)? {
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
        if self.reads.will_hear() { self.longest_pause() } else { SHORTEST_PAUSE }
    }

    fn longest_pause(&self) -> Duration {
        if self.budget.knows_a_loop() { WATCHFUL_PAUSE } else { LONGEST_PAUSE }
    }

    fn survey(&mut self, watch: &mut Watch) -> io::Result<Verdict> {
        let sleeps = self.world.recent_sleeps();
        let mut survey = self.reads.survey(self.supervisor.pid(), &mut self.terminal)?;
        // It may wait for nothing but its alarm.
        if !survey.busy && self.world.pace().is_some_and(Pace::has_alarm) {
            survey.reader.get_or_insert(self.pid);
        }
        let verdict = watch.watchdog.judge(&survey, self.terminal.printed(), sleeps, &self.budget);
        watch.is_blocked = !survey.busy;
        if matches!(verdict, Verdict::Waits(_)) {
            if self.reads.give_owed_turn() {
                return Ok(Verdict::GoesOn);
            }
            self.terminal.learn_mode()?;
        } else if matches!(verdict, Verdict::GoesOn) && survey.reader.is_none() {
            if self.budget.needs_plain_runs(watch.watchdog.spent()) {
                let wait = || self.program.history.await_plain_runs();
                // Stopping a blocked program would break off the call that it is in.
                if watch.is_blocked { wait() } else { self.stopped_for(wait) }
            } else if watch.is_blocked {
                // Asking for its stack would wake it.
                watch.watchdog.is_in_known_loop = !survey.timer && self.budget.has_blocked();
            } else {
                self.look_into_delay(watch)?;
            }
        }
        Ok(verdict)
    }

    /// Finds whether a slow stretch is in a loop that has hung before, and else lets it wait its turn.
    fn look_into_delay(&mut self, watch: &mut Watch) -> io::Result<()> {
        let (budget, spent) = (watch.budget, watch.watchdog.spent());
        // It was blocked at an earlier survey, and has woken.
        watch.watchdog.is_in_known_loop &= watch.stacks.is_some();
        if budget.knows_a_loop() && spent >= watch.next_look.max(budget.time(true)) {
            let stacks = self.take_stacks(FEW_STACKS)?;
            watch.watchdog.is_in_known_loop =
                budget.known_loop(&stacks).is_some() || budget.is_in_known_code(&stacks);
            (watch.stacks, watch.next_look) = (Some(stacks), spent * 2);
        } else if watch.turn.is_none() && budget.is_unusual(watch.watchdog.computing) {
            let turn = budget.free_long_turn();
            watch.turn = Some(turn.unwrap_or_else(|| self.stopped_for(|| budget.long_turn())));
        }
        Ok(())
    }

    /// The program uses no time during this wait.
    fn stopped_for<T>(&self, wait: impl FnOnce() -> T) -> T {
        let group = Pid::from_raw(self.pid as i32);
        let signal = |signal| group.map(|group| kill_process_group(group, signal));
        signal(Signal::STOP);
        let result = wait();
        signal(Signal::CONT);
        result
    }

    /// Looks at the program's stack this often while it runs on.
    fn take_stacks(&mut self, count: usize) -> io::Result<Stacks> {
        self.world.ask_for_stacks(self.pid, count, || {
            let [ended, printed] =
                poll([self.supervisor.socket(), self.terminal.screen()].map(Some), BETWEEN_ASKS)?;
            if printed != 0 && self.terminal.is_flooded() {
                // A flood has to flow on, or every look would find it in the same write.
                let _ = rustix::io::read(self.terminal.screen(), &mut [0; 4096]);
            } else if printed != 0 {
                self.terminal.drain()?;
            }
            Ok(ended == 0)
        })
    }

    /// Ends a run that hangs, once it has shown where.
    fn give_up(&mut self, watch: &mut Watch, ending: Ending) -> io::Result<Stop> {
        if watch.is_blocked && ending == Ending::Stalled {
            watch.budget.note_blocked();
            watch.stacks = Some(self.take_stacks(1)?);
        } else {
            let taken = watch.stacks.take().filter(|_| watch.watchdog.is_in_known_loop);
            let few = taken.map_or_else(|| self.take_stacks(FEW_STACKS), Ok)?;
            let known = watch.budget.known_loop(&few);
            watch.stacks = Some(known.map_or_else(|| self.take_stacks(MOST_STACKS), Ok)?);
        }
        self.stacks = watch.stacks.clone().unwrap_or_default();
        Ok(Stop::Ended(self.kill(ending)))
    }

    /// Ends the stretch, unless the last input has more to give.
    fn stop_at_wait(&mut self, watch: &mut Watch, reader: u32) -> io::Result<Option<Stop>> {
        if let Some(reads) = &mut self.reads_at_end {
            *reads += 1;
            if *reads > MOST_READS_AT_END {
                return self.give_up(watch, Ending::LoopedAtEndOfInput).map(Some);
            }
            self.terminal.queue(&Input::End, &self.program.code_page);
        }
        if self.terminal.has_untyped() {
            return self.feed().map(|()| None);
        }
        // Each step takes a millisecond at least, unless the program has tampered with the clock.
        if watch.steps <= self.time_allowed && self.pass_time() {
            watch.steps += 1;
            watch.watchdog.note_progress();
            return Ok(None);
        }
        self.reader = reader;
        let Mode { raw, echo, .. } = self.terminal.mode();
        Ok(Some(Stop::Waiting { raw, echo, unflushed: self.has_unflushed_output(reader) }))
    }

    fn has_unflushed_output(&self, reader: u32) -> bool {
        if self.world.pace().is_some() {
            return false;
        }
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

/// Leaves no half of a character at the end.
fn cut_flood(printed: &mut Vec<u8>, most: usize) {
    printed.truncate(most);
    if let Some(error) = str::from_utf8(printed).err().filter(|it| it.error_len().is_none()) {
        printed.truncate(error.valid_up_to());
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
