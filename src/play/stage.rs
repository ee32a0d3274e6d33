//! A live run as the judges see it: screens in, inputs out.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::diagnosis::{Accident, Mishap};
use super::disguise::{Disguise, Dressed};
use super::display::{self, Display};
use super::plan::{MOST_INPUTS, Plan};
use super::{console, sanitizer, screen};
use crate::model::{Input, Launch, Points, Result, ScreenSettings, Source, Steer};
use crate::run::{Ending, Program, Runner, Session, Stop, Stretch, WorldLog};
use crate::spec::Spec;

/// A mark keeps a longer screen only as an excerpt.
const MARKED_BYTES: usize = 16 << 10;
/// So often in one turn, a program is told where its cursor is.
const MOST_CURSOR_QUESTIONS: usize = 64;

/// One program, ready to be played from any thread.
pub struct Stage {
    runner: Runner,
    /// The student's files, where the program is a sanitized build of them.
    sanitized: Option<Vec<Source>>,
    runs: Arc<AtomicU64>,
    disguise: Option<Arc<Disguise>>,
    /// The spec takes points off for a crash or a hang.
    pub has_crash_penalty: bool,
    pub screen: ScreenSettings,
}

impl Stage {
    /// `runs` counts the runs started.
    pub fn new(
        spec: &Spec,
        program: Program,
        sources: &[Source],
        runs: Arc<AtomicU64>,
    ) -> Result<Arc<Self>> {
        Self::disguised(spec, program, sources, runs, None)
    }

    pub fn disguised(
        spec: &Spec,
        program: Program,
        sources: &[Source],
        runs: Arc<AtomicU64>,
        disguise: Option<Disguise>,
    ) -> Result<Arc<Self>> {
        let sanitized = program.sanitized.then(|| sources.to_vec());
        Ok(Arc::new(Self {
            runner: Runner::new(console::set_up(spec, program), &spec.limits, spec.rand)?,
            sanitized,
            runs,
            disguise: disguise.map(Arc::new),
            has_crash_penalty: spec.crash_penalty > Points::ZERO,
            screen: spec.screen,
        }))
    }

    pub fn program(&self) -> &Program {
        &self.runner.program
    }

    pub fn is_sanitized(&self) -> bool {
        self.sanitized.is_some()
    }

    /// Starts a run and plays it up to its first wait.
    pub fn start(self: &Arc<Self>, launch: Launch) -> Result<Run> {
        let number = self.runs.fetch_add(1, Ordering::Relaxed) + 1;
        tracing::info!(run = number, sanitized = self.is_sanitized(), seed = launch.seed, args = ?launch.args, "start");
        let (session, mut stretch) = self.runner.start(&launch)?;
        let display = launch.screen.map(Display::new).transpose()?;
        let mut dressed = self.disguise.clone().filter(|_| display.is_none()).map(Dressed::new);
        if let Some(dressed) = &mut dressed {
            stretch = dressed.dress(stretch);
        }
        let record =
            Record { stage: self.clone(), plan: Mutex::new(Plan { launch, inputs: Vec::new() }) };
        let mut run = Run {
            number,
            session,
            dressed,
            display,
            printed: Vec::new(),
            record: Arc::new(record),
            inputs: 0,
            waits: 0,
            screen: "".into(),
            coloured: false,
            late_prompt: false,
            stop: stretch.stop.clone(),
            mishap: None,
            before_pause: None,
        };
        run.take(stretch, None)?;
        Ok(run)
    }

    /// Plays a plan for as long as the program asks for input, showing `watch` every turn.
    pub fn follow(
        self: &Arc<Self>,
        plan: &Plan,
        mut watch: impl FnMut(Option<&Input>, &Run),
    ) -> Result<Run> {
        let mut run = self.start(plan.launch.clone())?;
        watch(None, &run);
        for (input, steer) in &plan.inputs {
            if !run.is_waiting() {
                break;
            }
            run.send(input.clone(), steer.clone())?;
            watch(Some(input), &run);
        }
        Ok(run)
    }
}

/// What a run was given. It outlives the run, for those who point at it.
pub struct Record {
    pub stage: Arc<Stage>,
    plan: Mutex<Plan>,
}

impl Record {
    fn lock(&self) -> MutexGuard<'_, Plan> {
        self.plan.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The run, cut after this many inputs.
    pub fn plan(&self, inputs: usize) -> Plan {
        let plan = self.lock();
        Plan {
            launch: plan.launch.clone(),
            inputs: plan.inputs.iter().take(inputs).cloned().collect(),
        }
    }
}

pub struct Run {
    /// Tells its lines in the log from those of other runs.
    number: u64,
    session: Session,
    dressed: Option<Dressed>,
    /// Present in a full-screen run.
    display: Option<Display>,
    /// In such a run, the output since the last input.
    printed: Vec<u8>,
    record: Arc<Record>,
    inputs: usize,
    /// Those of the inputs that only let time pass.
    waits: usize,
    screen: Arc<str>,
    coloured: bool,
    late_prompt: bool,
    stop: Stop,
    mishap: Option<Mishap>,
    /// The number of inputs, and the screen, before a closing pause that it has been taken through.
    before_pause: Option<(usize, String)>,
}

impl Run {
    /// Types, and plays up to the next wait. A run that has ended takes no notice.
    pub fn send(&mut self, input: Input, steer: Steer) -> Result<()> {
        let Stop::Waiting { echo, raw, .. } = self.stop else { return Ok(()) };
        tracing::info!(run = self.number, ?input, "type");
        if echo {
            self.show_echo(&input, raw);
        }
        let stretch = match &mut self.dressed {
            Some(dressed) if dressed.is_asking() => dressed.hear(&input),
            Some(dressed) => dressed.dress(self.session.send(&input, &steer)?),
            None => self.session.send(&input, &steer)?,
        };
        self.inputs += 1;
        self.waits += usize::from(matches!(input, Input::Wait(_)));
        let unechoed = match &input {
            Input::Line(line) if !echo => Some(line.as_str()),
            _ => None,
        };
        self.take(stretch, unechoed)?;
        self.record.lock().inputs.push((input, steer));
        Ok(())
    }

    /// Lets this many milliseconds pass, in a full-screen run.
    pub fn wait(&mut self, time: u32) -> Result<()> {
        self.send(Input::Wait(time), Steer::default())
    }

    /// The milliseconds until a full-screen program acts by itself. Absent if only input can move it.
    pub fn idle_time(&self) -> Option<u32> {
        self.session.idle_time().filter(|_| self.is_waiting())
    }

    pub fn display(&self) -> Option<&Display> {
        self.display.as_ref()
    }

    /// In a full-screen run: the output since the last input.
    pub fn printed(&self) -> &[u8] {
        &self.printed
    }

    /// Whether it waits for single keys, or may be looking for one between its sleeps.
    pub fn reads_keys(&self) -> bool {
        matches!(self.stop, Stop::Waiting { raw: true, .. }) || self.idle_time().is_some()
    }

    /// A program that is raw only while it looks for a key, as `kbhit` is, shows no key on Windows.
    fn show_echo(&mut self, input: &Input, raw: bool) {
        let Some(display) = &mut self.display else { return };
        match input {
            Input::Line(line) => display.echo(&format!("{line}\n")),
            _ if !raw && self.session.idle_time().is_some() => {}
            Input::Keys(keys) => display.echo(keys),
            Input::Press(key) => display.echo(&key.sent(false)),
            Input::Wait(_) | Input::End => {}
        }
    }

    fn take(&mut self, stretch: Stretch, unechoed: Option<&str>) -> Result<()> {
        let Some(mut display) = self.display.take() else {
            self.take_lines(stretch, unechoed);
            return Ok(());
        };
        let (mut stretch, mut questions) = (stretch, 0..MOST_CURSOR_QUESTIONS);
        while display::asks_for_cursor(&stretch.printed)
            && matches!(stretch.stop, Stop::Waiting { raw: true, .. })
            && questions.next().is_some()
        {
            display.draw(&stretch.printed, false);
            let (row, column, _) = display.cursor();
            let answer = Input::Keys(format!("\x1b[{};{}R", row + 1, column + 1));
            stretch = self.session.send(&answer, &Steer::default())?;
        }
        let (before, has_ended) = (self.screen.clone(), matches!(stretch.stop, Stop::Ended(_)));
        // Only the last words are read as lines, for what they say of a crash.
        let printed = match has_ended {
            true => stretch.printed.clone(),
            false => std::mem::take(&mut stretch.printed),
        };
        self.take_lines(stretch, None);
        self.coloured = screen::is_coloured(&printed);
        if !matches!(self.mishap, Some(Mishap::BadAccess(_))) {
            display.draw(&printed, has_ended);
        }
        self.screen = if display.take_change() { display.text().into() } else { before };
        (self.display, self.printed) = (Some(display), printed);
        Ok(())
    }

    fn take_lines(&mut self, stretch: Stretch, unechoed: Option<&str>) {
        let Stretch { printed, late_prompt, stop } = stretch;
        let mut screen = screen::render(&printed);
        self.coloured = screen::is_coloured(&printed);
        if let Some(line) = unechoed {
            screen = screen::without_echo(screen, line);
        }
        (self.stop, self.late_prompt) = (stop, late_prompt);
        if let Stop::Ended(ending) = &self.stop {
            tracing::info!(run = self.number, ?ending, "end");
            let bad_access = self
                .record
                .stage
                .sanitized
                .as_ref()
                .and_then(|sources| sanitizer::read(&screen, sources));
            self.mishap = match bad_access {
                Some(fault) => {
                    screen.truncate(screen.floor_char_boundary(fault.report_start));
                    Some(Mishap::BadAccess(fault))
                }
                None => Mishap::of(ending, &self.session.stacks(), &screen),
            };
        } else if self.inputs - self.waits >= MOST_INPUTS {
            self.stop = Stop::Ended(Ending::Stalled);
            self.mishap = Some(Mishap::NeverEnds);
        }
        self.screen = screen.into();
    }

    /// What was printed since the last input, or the whole screen of a full-screen run.
    pub fn screen(&self) -> &str {
        self.before_pause.as_ref().map_or(&self.screen, |(_, screen)| screen)
    }

    /// Has this run, which a closing pause has ended, read as if it had ended at the pause.
    pub(super) fn stand_for(&mut self, inputs: usize, screen: &str) {
        self.before_pause = Some((inputs, screen.to_owned()));
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.record.stage
    }

    /// Whether it was printed with colours or other styles, which the screen's text leaves out.
    pub fn is_coloured(&self) -> bool {
        self.coloured
    }

    /// Whether this turn shows that the program reads with output still in its buffer.
    pub fn lacks_flush(&self) -> bool {
        self.late_prompt || matches!(self.stop, Stop::Waiting { unflushed: true, .. })
    }

    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.stop, Stop::Waiting { .. })
    }

    /// The budget ran out before it could start, so it shows nothing about the program.
    pub fn is_void(&self) -> bool {
        self.stop == Stop::Ended(Ending::OverBudget)
    }

    /// How it went wrong, if it did.
    pub fn mishap(&self) -> Option<&Mishap> {
        self.mishap.as_ref()
    }

    pub fn inputs(&self) -> usize {
        self.before_pause.as_ref().map_or(self.inputs, |(inputs, _)| *inputs)
    }

    pub fn world_log(&self) -> WorldLog {
        self.session.world_log()
    }

    pub fn read_file(&self, name: &str) -> Option<Vec<u8>> {
        self.session.read_file(name)
    }

    pub fn mark(&self) -> Mark {
        let whole = self.screen.len() <= MARKED_BYTES;
        Mark {
            record: self.record.clone(),
            inputs: self.inputs,
            screen: if whole { self.screen.clone() } else { screen::excerpt(&self.screen).into() },
            repeatable: whole && self.mishap.is_none() && !self.is_void(),
            void: self.is_void(),
            accident: self.mishap.clone().map(|mishap| {
                let program = self.stage().program().path.clone();
                Arc::new(Accident { mishap, stacks: self.session.stacks(), program })
            }),
        }
    }
}

/// One turn of a run, kept to be pointed at.
#[derive(Clone)]
pub struct Mark {
    pub record: Arc<Record>,
    pub inputs: usize,
    pub screen: Arc<str>,
    /// Playing this turn again is cheap, and should give `screen` exactly.
    pub repeatable: bool,
    pub void: bool,
    /// How the run went wrong at this turn, and in which calls.
    pub accident: Option<Arc<Accident>>,
}

impl Mark {
    /// The run up to this turn.
    pub fn plan(&self) -> Plan {
        self.record.plan(self.inputs)
    }
}
