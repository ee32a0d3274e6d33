//! The person's own terminal, taken over to show a full-screen program.

use std::io::{self, IsTerminal};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetwinsize, tcsetattr};

use super::output;
use crate::model::{Error, Key, Result};
use crate::play::display::Display;
use crate::report::terminal::{DIM, paint, screens};

/// The other screen, with no wrapping, and back.
const ENTER: &str = "\x1b[?1049h\x1b[?7l";
const LEAVE: &str = "\x1b[?7h\x1b[?25h\x1b[?1049l";

/// What a screen looked like, ready to be printed.
#[derive(Clone, PartialEq)]
pub struct View {
    rows: Vec<String>,
    cursor: Option<(usize, usize)>,
}

impl View {
    pub fn of(display: &Display) -> Self {
        let mut rows: Vec<String> = display.cells().iter().map(|row| screens::row(row)).collect();
        rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
        let (row, column, is_visible) = display.cursor();
        Self { rows, cursor: is_visible.then_some((row, column)) }
    }

    /// Prints it among other output.
    pub fn print(&self) -> Result<()> {
        let edge = paint(DIM, "│");
        output::styled(&self.rows.iter().map(|row| format!("{edge}{row}\n")).collect::<String>())
    }
}

/// Dropping it gives the terminal back as it was.
pub struct Console {
    usual: Termios,
    drawn: String,
}

impl Console {
    pub fn is_there() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    pub fn take() -> Result<Self> {
        let failed = |error: Errno| Error::io("set up the terminal", io::Error::from(error));
        let usual = tcgetattr(io::stdin()).map_err(failed)?;
        let mut raw = usual.clone();
        raw.make_raw();
        tcsetattr(io::stdin(), OptionalActions::Now, &raw).map_err(failed)?;
        let console = Self { usual, drawn: String::new() };
        output::plain(ENTER)?;
        Ok(console)
    }

    /// `note` goes on the last row, if the view leaves that free. `typed` stands at the cursor.
    pub fn show(&mut self, view: &View, note: &str, typed: &str) -> Result<()> {
        let height = tcgetwinsize(io::stdout()).map_or(0, |size| usize::from(size.ws_row));
        let height = if height == 0 { view.rows.len() + 1 } else { height };
        let mut frame = "\x1b[?25l".to_owned();
        for (index, row) in view.rows.iter().take(height).enumerate() {
            frame += &format!("\x1b[{};1H\x1b[2K{row}", index + 1);
        }
        if view.rows.len() < height {
            let below = view.rows.len() + 1;
            frame += &format!("\x1b[{below};1H\x1b[J\x1b[{height};1H{}", paint(DIM, note));
        }
        if let Some((row, column)) = view.cursor {
            frame += &format!("\x1b[{};{}H{typed}\x1b[?25h", row + 1, column + 1);
        }
        if frame != self.drawn {
            output::plain(&frame)?;
            self.drawn = frame;
        }
        Ok(())
    }

    /// The keys that are pressed within this time. `None` once the person stops, with Ctrl-D or Ctrl-C.
    pub fn keys(&self, within: Option<Duration>) -> Result<Option<Vec<Key>>> {
        let keyboard = io::stdin();
        let limit = within.and_then(|within| Timespec::try_from(within).ok());
        let mut bytes = [0; 256];
        let read = match poll(&mut [PollFd::new(&keyboard, PollFlags::IN)], limit.as_ref()) {
            Ok(0) => Err(Errno::INTR),
            ready => ready.and_then(|_| rustix::io::read(&keyboard, &mut bytes)),
        };
        match read.map(|length| &bytes[..length]) {
            Err(Errno::INTR) => Ok(Some(Vec::new())),
            Err(error) => Err(Error::io("read the keyboard", io::Error::from(error))),
            Ok(typed) if typed.is_empty() || typed.iter().any(|it| matches!(it, 3 | 4)) => Ok(None),
            Ok(typed) => Ok(Some(Key::all_in(&crate::text::decoded(typed).0))),
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        // A terminal that is gone needs no putting back.
        let _ = output::plain(LEAVE);
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.usual);
    }
}
