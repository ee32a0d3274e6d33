//! One run, as its player holds it.

use std::io::Read;
use std::path::Path;

use rustix::fs::{Dir, Mode as FileMode, OFlags};

use super::live::Live;
use super::{Ending, Habit, Program, Stacks, Stop, Stretch, WorldLog};
use crate::model::{Error, Input, LONGEST_LINE, Result, Steer};

/// One live run. Dropping it ends every process of the run and removes its folder.
pub struct Session(pub(super) Option<Live>);

impl Session {
    /// Steers the world, types, and plays up to the next wait. Only for a run that is waiting.
    pub fn send(&mut self, input: &Input, steer: &Steer) -> Result<Stretch> {
        let Some(run) = &mut self.0 else { return Ok(Stretch::ended(Ending::OverBudget)) };
        if matches!(input, Input::Line(text) | Input::Keys(text) if text.len() > LONGEST_LINE) {
            return Err(Error::Usage(format!(
                "a typed line may have at most {LONGEST_LINE} bytes"
            )));
        }
        run.send(input, steer).map_err(|error| Error::io("play the program", error))
    }

    /// In a full-screen run that waits: the milliseconds until the program acts by itself, if it will.
    pub fn idle_time(&self) -> Option<u32> {
        self.0.as_ref()?.world.pace()?.idle_time()
    }

    /// What the program has asked of the world so far.
    pub fn world_log(&self) -> WorldLog {
        self.0.as_ref().map(|run| run.world.log()).unwrap_or_default()
    }

    /// Where the program was as it crashed or hung.
    pub fn stacks(&self) -> Stacks {
        self.0.as_ref().map(|run| run.stacks.clone()).unwrap_or_default()
    }

    /// A regular file in the run's folder, after the program's end too. Links are not followed.
    pub fn read_file(&self, name: &str) -> Option<Vec<u8>> {
        let run = self.0.as_ref()?;
        read_file(run.folder.path(), name, &run.program)
    }
}

/// A regular file in a run's folder, whose size the run's limits have bounded. Links are not followed.
pub(super) fn read_file(folder: &Path, name: &str, program: &Program) -> Option<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let mut found = rustix::fs::open(folder, flags, FileMode::empty()).ok()?;
    for part in name.split('/').filter(|part| !part.is_empty()) {
        let part = Some(part).filter(|part| *part != "..")?;
        let open = |name: &[u8]| rustix::fs::openat(&found, name, flags, FileMode::empty()).ok();
        found = open(part.as_bytes()).or_else(|| {
            let entries = Dir::read_from(&found).ok().filter(|_| program.windows_console)?;
            let names =
                entries.map_while(Result::ok).map(|entry| entry.file_name().to_bytes().to_vec());
            let namesake = names.filter(|name| name.eq_ignore_ascii_case(part.as_bytes())).max()?;
            program.history.note(Habit::FileName);
            open(&namesake)
        })?;
    }
    let file = Some(std::fs::File::from(found)).filter(|f| f.metadata().is_ok_and(|m| m.is_file()));
    let mut bytes = Vec::new();
    file?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

impl Stretch {
    pub(super) fn ended(ending: Ending) -> Self {
        Self { printed: Vec::new(), late_prompt: false, stop: Stop::Ended(ending) }
    }
}
