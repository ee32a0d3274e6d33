//! `ttygrade check --watch`: checks again on each save.

use std::io::IsTerminal;
use std::path::Path;
use std::time::{Duration, Instant};

use blake3::{Hash, Hasher};

use super::args::{CandidateArgs, Loaded};
use super::format::Format;
use super::output;
use crate::model::{Error, Exit, Report, Result};
use crate::report::changes::Changes;
use crate::report::terminal::{self, DIM, paint};
use crate::syntax::is_code;

const PAUSE: Duration = Duration::from_millis(200);
/// A large folder is read less often, so that watching takes a small share of one core.
const PAUSES_A_READ: u32 = 20;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Runs until it is interrupted. It compares contents, because no file events arrive from a Windows
/// drive under WSL, a container's mount or a network's home folder.
pub fn watch(
    candidate: &CandidateArgs,
    answers: Option<&Path>,
    format: Format,
    check: impl Fn() -> Result<(Report, Loaded)>,
) -> Result<Exit> {
    // A mistyped path is told at once, and not waited for.
    candidate.load()?;
    let look = || Contents::settled(candidate, answers);
    let (mut seen, mut last) = (look(), None);
    let is_text = matches!(format, Format::Text);
    // Any other format is read by a program, and has standard output to itself.
    let tell = if is_text { output::styled } else { output::aside };
    loop {
        let checked = check();
        if is_text && std::io::stdout().is_terminal() {
            output::plain(CLEAR_SCREEN)?;
        }
        match checked {
            Ok((report, loaded)) => {
                format.print(&report, &loaded, &candidate.paths)?;
                if let Some(changes) = last.and_then(|last| Changes::between(&last, &report)) {
                    // Something was saved, even where the submission's digest does not show it.
                    tell(&terminal::changes(&Changes { same_files: false, ..changes }, &report))?;
                }
                last = Some(report);
            }
            Err(error @ Error::Fault(_)) => return Err(error),
            Err(error @ Error::Usage(_)) if last.is_none() => return Err(error),
            Err(error) => output::error(&error),
        }
        tell(&format!("\n{}\n", paint(DIM, "Waiting for you to save. Ctrl-C stops.")))?;
        // The folder may hold a log of this very output, which must not count as a save.
        let mut now = look();
        seen.other_files = now.other_files;
        while now == seen {
            now = look();
        }
        seen = now;
    }
}

/// Digests of all that is watched.
#[derive(PartialEq)]
struct Contents {
    source: Hash,
    other_files: Hash,
}

impl Contents {
    /// Waits until two readings agree, since an editor saves in several steps.
    fn settled(candidate: &CandidateArgs, answers: Option<&Path>) -> Self {
        let mut earlier = None;
        loop {
            let began = Instant::now();
            let now = Self::read(candidate, answers);
            if earlier.as_ref() == Some(&now) {
                return now;
            }
            earlier = Some(now);
            std::thread::sleep(PAUSE.max(began.elapsed() * PAUSES_A_READ));
        }
    }

    fn read(candidate: &CandidateArgs, answers: Option<&Path>) -> Self {
        let (mut source, mut other_files) = (Hasher::new(), Hasher::new());
        let bytes = |path: &Path| std::fs::read(path).unwrap_or_default();
        source.update(&answers.filter(|path| path.is_file()).map(bytes).unwrap_or_default());
        match candidate.load() {
            Ok(Loaded::Submission(submission)) => {
                for file in submission.files {
                    let hasher = if is_code(&file.path) { &mut source } else { &mut other_files };
                    hasher.update(file.path.as_bytes()).update(&file.bytes);
                }
            }
            Ok(Loaded::ReadyMade(program)) => {
                // A script is an argument of the program that runs it.
                let words = candidate.program.iter().map(Path::new).chain([&*program.path]);
                for file in words.filter(|word| word.is_file()) {
                    source.update(&bytes(file));
                }
            }
            Err(error) => {
                source.update(error.to_string().as_bytes());
            }
        }
        Self { source: source.finalize(), other_files: other_files.finalize() }
    }
}
