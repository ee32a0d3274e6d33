//! The pseudo-terminal of one run.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::fs::{Mode as FileMode, OFlags};
use rustix::io::Errno;
use rustix::pty::{ptsname, unlockpt};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Winsize, tcgetattr,
    tcsetattr, tcsetwinsize,
};

use super::code_page::CodePage;
use super::poll::readable;
use crate::model::{Input, Size};

const SIZE: Winsize = Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
/// Ctrl-D hands the program what has been typed of a line, which at its start is the end of input.
const HAND_OVER: u8 = 4;
const ESCAPE: u8 = 0x1b;
/// The kernel holds 4,095 bytes of a line, so a longer one is handed over in pieces.
const PIECE: usize = 2000;

/// How the program has set the terminal.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mode {
    pub raw: bool,
    pub echo: bool,
    /// A read returns at once when no key has been pressed.
    pub impatient: bool,
    enter_is_newline: bool,
    newline_gains_return: bool,
}

pub struct Terminal {
    master: OwnedFd,
    slave: OwnedFd,
    device: u64,
    /// As last learnt.
    mode: Mode,
    printed: Vec<u8>,
    most_printed: usize,
    /// The program has asked for the other form of the cursor keys.
    application_keys: bool,
    has_typed: bool,
    has_open_line: bool,
    /// Input that is still to be typed.
    untyped: VecDeque<u8>,
    /// The kernel's echo of what was typed, which is still to be cut from the output. Echo is left
    /// on, so that we can tell when a program turns it off.
    echo: VecDeque<u8>,
}

impl Terminal {
    pub fn open(user: Option<u32>) -> io::Result<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let master = rustix::fs::open("/dev/ptmx", flags | OFlags::NONBLOCK, FileMode::empty())?;
        unlockpt(&master)?;
        let slave = rustix::fs::open(ptsname(&master, Vec::new())?, flags, FileMode::empty())?;
        if user.is_some() {
            // Only a program that opens /dev/stdin needs this, so a refusal is no reason to stop.
            let _ = std::os::unix::fs::fchown(&slave, user, user);
        }
        let mut settings = tcgetattr(&slave)?;
        // Bytes pass as they are, both ways.
        settings.output_modes -= OutputModes::OPOST;
        settings.input_modes -= InputModes::IXON;
        settings.local_modes -= LocalModes::ECHOCTL | LocalModes::IEXTEN;
        for key in [SpecialCodeIndex::VERASE, SpecialCodeIndex::VKILL, SpecialCodeIndex::VSUSP] {
            settings.special_codes[key] = libc::_POSIX_VDISABLE;
        }
        tcsetattr(&slave, OptionalActions::Now, &settings)?;
        tcsetwinsize(&slave, SIZE)?;
        let device = rustix::fs::fstat(&slave)?.st_rdev;
        Ok(Self {
            master,
            slave,
            device,
            mode: Mode::default(),
            printed: Vec::new(),
            most_printed: 0,
            application_keys: false,
            has_typed: false,
            has_open_line: false,
            untyped: VecDeque::new(),
            echo: VecDeque::new(),
        })
    }

    /// Makes it the terminal of a screen, on which a line feed's return is the kernel's to add.
    pub fn fit(&self, Size { columns, rows }: Size) -> io::Result<()> {
        let mut settings = tcgetattr(&self.slave)?;
        settings.output_modes |= OutputModes::OPOST | OutputModes::ONLCR;
        tcsetattr(&self.slave, OptionalActions::Now, &settings)?;
        Ok(tcsetwinsize(&self.slave, Winsize { ws_row: rows, ws_col: columns, ..SIZE })?)
    }

    /// Our end, which is readable when the program has printed.
    pub fn screen(&self) -> BorrowedFd<'_> {
        self.master.as_fd()
    }

    /// The program's end.
    pub fn slave(&self) -> BorrowedFd<'_> {
        self.slave.as_fd()
    }

    /// Whether a device number is this terminal's, or that of /dev/tty.
    pub fn is(&self, device: u64) -> bool {
        device == self.device || device == rustix::fs::makedev(5, 0)
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn learn_mode(&mut self) -> io::Result<()> {
        let settings = tcgetattr(&self.slave)?;
        let raw = !settings.local_modes.contains(LocalModes::ICANON);
        let is_zero = |code| settings.special_codes[code] == 0;
        self.mode = Mode {
            raw,
            echo: settings.local_modes.contains(LocalModes::ECHO),
            impatient: raw && is_zero(SpecialCodeIndex::VMIN) && is_zero(SpecialCodeIndex::VTIME),
            enter_is_newline: settings.input_modes.contains(InputModes::ICRNL),
            newline_gains_return: settings
                .output_modes
                .contains(OutputModes::OPOST | OutputModes::ONLCR),
        };
        Ok(())
    }

    /// Whether the program could read now. Unlike `FIONREAD`, this waits for input on its way.
    pub fn has_unread_input(&self) -> io::Result<bool> {
        Ok(self.has_typed && readable([Some(self.slave())], Duration::ZERO)? == [true])
    }

    pub fn limit_output(&mut self, bytes: usize) {
        self.most_printed = bytes;
    }

    pub fn output_limit(&self) -> usize {
        self.most_printed
    }

    pub fn printed(&self) -> &[u8] {
        &self.printed
    }

    pub fn take_printed(&mut self) -> Vec<u8> {
        self.application_keys = cursor_key_mode(&self.printed).unwrap_or(self.application_keys);
        std::mem::take(&mut self.printed)
    }

    pub fn is_flooded(&self) -> bool {
        self.printed.len() > self.most_printed
    }

    /// Collects all that has been printed, up to a flood. Returns whether there was anything.
    pub fn drain(&mut self) -> io::Result<bool> {
        let before = self.printed.len();
        let mut buffer = Vec::with_capacity(4096);
        while !self.is_flooded() {
            buffer.clear();
            match rustix::io::read(&self.master, spare_capacity(&mut buffer)) {
                Ok(0) | Err(Errno::AGAIN | Errno::IO) => break,
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            let echoed = self.echo.iter().zip(&buffer).take_while(|(a, b)| a == b).count();
            self.echo.drain(..if echoed < buffer.len() { self.echo.len() } else { echoed });
            self.printed.extend_from_slice(&buffer[echoed..]);
        }
        Ok(self.printed.len() > before)
    }

    /// Queues an input for `type_some`.
    pub fn queue(&mut self, input: &Input, code_page: &CodePage) {
        let mode = self.mode;
        match input {
            Input::Line(text) => {
                self.untyped.extend(&*code_page.encode(text));
                if !mode.raw || text.chars().count() != 1 {
                    self.untyped.push_back(if mode.raw { b'\r' } else { b'\n' });
                }
            }
            Input::Keys(keys) => self.untyped.extend(&*code_page.encode(keys)),
            Input::Press(key) => {
                self.untyped.extend(&*code_page.encode(&key.sent(self.application_keys)));
            }
            Input::Wait(_) => {}
            Input::End => self.untyped.push_back(HAND_OVER),
        }
    }

    pub fn has_untyped(&self) -> bool {
        !self.untyped.is_empty()
    }

    /// Offers the queue to `deliver` if it is one plain line, which the terminal would hand over
    /// unchanged. Returns whether it was taken.
    pub fn offer_line(&mut self, deliver: impl FnOnce(&[u8]) -> bool) -> bool {
        let line = self.untyped.make_contiguous();
        let is_plain = matches!(line, [text @ .., b'\n'] if !text.iter().any(u8::is_ascii_control));
        // Part of a line may be in the terminal already.
        let taken = is_plain && !self.mode.raw && !self.has_open_line && deliver(line);
        if taken {
            self.untyped.clear();
        }
        taken
    }

    /// Types one key or one line of the queue, as a person would before the program asks again.
    /// Returns whether that is sure to be readable.
    pub fn type_some(&mut self) -> io::Result<bool> {
        let mode = self.mode;
        let untyped = self.untyped.make_contiguous();
        let line = untyped.iter().take(PIECE).position(|byte| *byte == b'\n').map(|end| end + 1);
        let length = if mode.raw { key_length(untyped) } else { line.unwrap_or(PIECE) };
        let mut keys: Vec<_> = self.untyped.drain(..length.min(self.untyped.len())).collect();
        if !mode.raw && line.is_none() && self.has_untyped() {
            keys.push(HAND_OVER);
        }
        (self.has_typed, self.has_open_line) = (true, !mode.raw && line.is_none());
        self.echo.clear();
        if mode.echo {
            self.expect_echo(&keys, mode);
        }
        match rustix::io::retry_on_intr(|| rustix::io::write(&self.master, &keys)) {
            // A terminal that is full loses keys.
            Ok(_) | Err(Errno::AGAIN) => Ok(!mode.raw && line.is_some()),
            Err(error) => Err(error.into()),
        }
    }

    fn expect_echo(&mut self, keys: &[u8], mode: Mode) {
        for key in keys.iter().filter(|key| mode.raw || **key != HAND_OVER) {
            let key = if *key == b'\r' && mode.enter_is_newline { b'\n' } else { *key };
            if key == b'\n' && mode.newline_gains_return {
                self.echo.push_back(b'\r');
            }
            self.echo.push_back(key);
        }
    }
}

/// Whether the last `ESC [ ? 1 h` or `l` in this output turns application cursor keys on.
fn cursor_key_mode(printed: &[u8]) -> Option<bool> {
    const OPENING: &[u8] = b"\x1b[?";
    memchr::memchr(ESCAPE, printed)?;
    memchr::memmem::rfind_iter(printed, OPENING).find_map(|at| {
        let rest = &printed[at + OPENING.len()..];
        let end = rest.iter().position(|byte| !byte.is_ascii_digit() && *byte != b';')?;
        let is_named = rest[..end].split(|byte| *byte == b';').any(|mode| mode == b"1");
        (is_named && b"hl".contains(&rest[end])).then_some(rest[end] == b'h')
    })
}

/// The bytes that one key sends: a character, or an escape sequence such as an arrow's.
fn key_length(keys: &[u8]) -> usize {
    match keys {
        [ESCAPE, b'[' | b'O', rest @ ..] => {
            3 + rest.iter().take(PIECE).take_while(|byte| (b' '..b'@').contains(byte)).count()
        }
        [first, ..] => (first.leading_ones() as usize).max(1),
        [] => 0,
    }
}
