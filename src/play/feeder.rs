//! Piped runs as the judges see them: a case in, and all that came of it out.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::diagnosis::{Accident, Mishap};
use super::{console, sanitizer};
use crate::model::{Limits, Result, Source, megabytes};
use crate::run::{Ending, Feed, Habit, Piped, Program, Runner};
use crate::spec::Spec;
use crate::spec::cases::{Case, Content, Wanted};
use crate::text;

/// After this many hangs, the time for a run is divided by this. The last that applies counts.
const SHORTER: [(u32, u32); 3] = [(0, 1), (3, 4), (6, 20)];
/// A run always gets this many times the most that the program has been seen to need.
const HEADROOM: u32 = 4;
const SHORTEST: Duration = Duration::from_millis(50);
const SANITIZED_SLOWDOWN: u32 = 3;

/// Plays one program's piped runs, one after another, so that earlier hangs shorten later ones in the
/// same way every time.
pub struct Feeder {
    runner: Runner,
    limits: Limits,
    /// The student's files, where the program is a sanitized build of them.
    sanitized: Option<Vec<Source>>,
    runs: Arc<AtomicU64>,
    hangs: u32,
    most_needed: Duration,
    spent: Duration,
    explored: Duration,
}

/// One finished run.
pub struct Fed {
    pub output: Vec<u8>,
    pub errors: String,
    /// One for each file that the case expects to be written.
    pub files: Vec<Option<Vec<u8>>>,
    /// Absent unless it ended by itself.
    pub exit: Option<i32>,
    pub mishap: Option<Mishap>,
    pub accident: Option<Arc<Accident>>,
}

impl Feeder {
    /// `runs` counts the runs started.
    pub fn new(
        spec: &Spec,
        program: Program,
        sources: &[Source],
        runs: Arc<AtomicU64>,
    ) -> Result<Self> {
        Ok(Self {
            sanitized: program.sanitized.then(|| sources.to_vec()),
            runner: Runner::new(console::set_up(spec, program), &spec.limits, spec.rand)?,
            limits: spec.limits.clone(),
            runs,
            hangs: 0,
            most_needed: Duration::ZERO,
            spent: Duration::ZERO,
            explored: Duration::ZERO,
        })
    }

    pub fn program(&self) -> &Program {
        &self.runner.program
    }

    /// Whether the runs so far have used up the time that a submission has.
    pub fn is_spent(&self) -> bool {
        self.spent.as_secs_f64() >= self.limits.total_seconds
    }

    /// `answer_bytes` is the length of the right output, where that is known.
    pub fn feed(&mut self, case: &Case, answer_bytes: Option<usize>) -> Result<Fed> {
        let fed = self.feed_after(self.hangs, case, answer_bytes)?;
        self.hangs += u32::from(fed.hung());
        Ok(fed)
    }

    /// A run that only explores: it gets the least time, and that is not held against later runs.
    pub fn feed_briefly(&mut self, case: &Case, answer_bytes: Option<usize>) -> Result<Fed> {
        let before = self.spent;
        let fed = self.feed_after(u32::MAX, case, answer_bytes)?;
        self.explored += std::mem::replace(&mut self.spent, before) - before;
        Ok(fed)
    }

    /// The time that such runs have taken.
    pub fn explored(&self) -> Duration {
        self.explored
    }

    fn time_after(&self, hangs: u32) -> Duration {
        let slowdown = if self.sanitized.is_some() { SANITIZED_SLOWDOWN } else { 1 };
        let full = Duration::from_secs_f64(self.limits.cpu_seconds) * slowdown;
        // Sanitized runs repeat plain ones, so few of their hangs are worth waiting for.
        let hangs = hangs.saturating_mul(slowdown * slowdown);
        let divisor = SHORTER.iter().rfind(|(from, _)| hangs >= *from).map_or(1, |(_, by)| *by);
        (full / divisor).max(self.most_needed * HEADROOM).max(SHORTEST).min(full)
    }

    fn feed_after(&mut self, hangs: u32, case: &Case, answer_bytes: Option<usize>) -> Result<Fed> {
        self.runs.fetch_add(1, Ordering::Relaxed);
        let given = match &case.output {
            Wanted::Given(content) => Some(content.bytes.len()),
            _ => None,
        };
        let most_output = match answer_bytes.or(given) {
            Some(bytes) => 2 * bytes + ((self.limits.output_kb.get() as usize) << 10),
            None => megabytes(self.limits.run_output_mb) as usize,
        };
        let results: Vec<String> = case.writes.keys().cloned().collect();
        let cpu_time = self.time_after(hangs);
        let program = self.runner.program.clone();
        let input = str::from_utf8(&case.input)
            .map_or(case.input[..].into(), |text| program.code_page.encode(text));
        let mut piped = self.runner.pipe(Feed {
            args: &case.args,
            files: &case.files,
            input: &input,
            results: &results,
            cpu_time,
            most_output,
        })?;
        let exit = if let Ending::Exited(code) = piped.ending { Some(code) } else { None };
        if exit.is_some() {
            self.most_needed = self.most_needed.max(piped.cpu_time);
        }
        self.spent += if piped.ending == Ending::Stalled { cpu_time } else { piped.cpu_time };
        let mut errors = String::from_utf8_lossy(&piped.errors).into_owned();
        let sources = self.sanitized.as_ref();
        let mishap = match sources.and_then(|sources| sanitizer::read(&errors, sources)) {
            Some(fault) => {
                errors.truncate(errors.floor_char_boundary(fault.report_start));
                Some(Mishap::BadAccess(fault))
            }
            None => Mishap::of(&piped.ending, &piped.stacks, &errors),
        };
        show_as_console(&program, case, &mut piped);
        let accident = mishap.clone().map(|mishap| {
            Arc::new(Accident { mishap, stacks: piped.stacks, program: program.path.clone() })
        });
        Ok(Fed { output: piped.output, errors, files: piped.files, exit, mishap, accident })
    }
}

/// Gives text the characters that its author's console would, unless the case is about bytes of its own.
fn show_as_console(program: &Program, case: &Case, piped: &mut Piped) {
    let is_utf8 = |bytes: &[u8]| str::from_utf8(bytes).is_ok();
    let wants_utf8 = |wanted: &Wanted<Content>| !matches!(wanted, Wanted::Given(content) if !is_utf8(&content.bytes));
    if !is_utf8(&case.input) {
        return;
    }
    let draws_boxes = program.windows_console && case.checker.is_none();
    if wants_utf8(&case.output)
        && text::is_plain(&piped.output)
        && program.code_page.decode(&mut piped.output, draws_boxes)
    {
        program.history.note(Habit::BoxCharacters);
    }
    for (wanted, file) in case.writes.values().zip(&mut piped.files) {
        if let Some(file) = file.as_mut().filter(|file| wants_utf8(wanted) && text::is_plain(file))
        {
            program.code_page.decode(file, false);
        }
    }
}

impl Fed {
    /// It was stopped for taking too long.
    pub fn hung(&self) -> bool {
        matches!(self.mishap, Some(Mishap::Spun | Mishap::Stalled))
    }
}

/// A mishap in words that fit a run which has no keyboard.
pub fn told(mishap: &Mishap) -> String {
    match mishap {
        Mishap::Spun => "The program did not finish in time. It is too slow, or it is stuck in a loop, such as one that does not stop at the end of the input.".to_owned(),
        Mishap::Stalled => "The program hangs: it waits for something that never comes.".to_owned(),
        Mishap::Flooded => "The program prints far more than the answer, and was stopped. Look for a loop that never ends, such as one that does not stop at the end of the input.".to_owned(),
        other => other.to_string(),
    }
}
