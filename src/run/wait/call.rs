//! What a system call is waiting for.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;

use crate::run::listener::Call;
use crate::run::processes::{self, memory};
use crate::run::terminal::Terminal;
use crate::run::world::REST_MARK;

/// No run can open more descriptors.
const MOST_FDS: u64 = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It reads the terminal through this descriptor.
    Read(u64),
    /// It waits for the terminal, and for nothing else but time.
    Await,
    /// It waits for the terminal among other things.
    AwaitAny,
    /// It asks whether a key has been pressed, and does not wait.
    Glance,
    /// It waits for the world's time, having seen this epoch.
    Rest(u32),
    /// It waits for something else, for a limited time.
    Timer,
    Other,
    /// We may not look.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Timeout {
    Zero,
    Limited,
    Never,
}

impl Call {
    pub fn is_read(&self) -> bool {
        matches!(self.number, libc::SYS_read | libc::SYS_readv)
    }

    pub fn purpose(&self, terminal: &Terminal) -> Purpose {
        self.decode(terminal).unwrap_or(Purpose::Unknown)
    }

    fn decode(&self, terminal: &Terminal) -> Option<Purpose> {
        let [a, b, c, d, e, f] = self.args;
        let if_terminal =
            |purpose| Some(if self.is_terminal(a, terminal)? { purpose } else { Purpose::Other });
        let (fds, timeout) = match self.number {
            libc::SYS_ppoll if f == REST_MARK && b == 0 => return Some(Purpose::Rest(e as u32)),
            libc::SYS_futex if f == REST_MARK && d == 0 => return Some(Purpose::Rest(c as u32)),
            libc::SYS_read | libc::SYS_readv if c == 0 => return Some(Purpose::Other),
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice => {
                return if_terminal(Purpose::Read(a));
            }
            libc::SYS_ioctl if b as u32 == libc::FIONREAD as u32 => {
                return if_terminal(Purpose::Glance);
            }
            libc::SYS_nanosleep | libc::SYS_clock_nanosleep => return Some(Purpose::Timer),
            libc::SYS_futex if d != 0 => return Some(Purpose::Timer),
            libc::SYS_ppoll => (self.polled(a, b)?, self.timeout_at(c)?),
            libc::SYS_pselect6 => (self.selected(a, b)?, self.timeout_at(e)?),
            libc::SYS_epoll_pwait => (self.epolled(a)?, milliseconds(d)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (self.polled(a, b)?, milliseconds(c)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (self.selected(a, b)?, self.timeout_at(e)?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (self.epolled(a)?, milliseconds(d)),
            _ => return Some(Purpose::Other),
        };
        let watched =
            fds.iter().filter(|fd| self.is_terminal(**fd, terminal) == Some(true)).count();
        Some(match (watched, timeout) {
            (0, Timeout::Limited) => Purpose::Timer,
            (0, _) => Purpose::Other,
            (_, Timeout::Zero) => Purpose::Glance,
            _ if watched == fds.len() => Purpose::Await,
            _ => Purpose::AwaitAny,
        })
    }

    fn is_terminal(&self, fd: u64, terminal: &Terminal) -> Option<bool> {
        match fs::metadata(format!("/proc/{}/fd/{}", self.thread, fd as i32)) {
            Ok(metadata) => Some(terminal.is(metadata.rdev())),
            Err(error) => (error.kind() == ErrorKind::NotFound).then_some(false),
        }
    }

    /// Whether reads of this descriptor return at once.
    pub fn is_nonblocking(&self, fd: u64) -> bool {
        let info = self.descriptor_info(fd).unwrap_or_default();
        let flags = info.lines().find_map(|line| line.strip_prefix("flags:"));
        let flags = flags.and_then(|flags| i32::from_str_radix(flags.trim(), 8).ok());
        flags.is_some_and(|flags| flags & libc::O_NONBLOCK != 0)
    }

    fn descriptor_info(&self, fd: u64) -> Option<String> {
        processes::read(format!("/proc/{}/fdinfo/{}", self.thread, fd as i32))
    }

    /// The descriptors that an array of `pollfd` wants to read.
    fn polled(&self, address: u64, count: u64) -> Option<Vec<u64>> {
        let bytes = memory(self.thread, address, count.min(MOST_FDS) as usize * 8)?;
        let wanted = |&[a, b, c, d, low, high, _, _]: &[u8; 8]| {
            let reads = i16::from_ne_bytes([low, high]) & (libc::POLLIN | libc::POLLRDNORM) != 0;
            u64::try_from(i32::from_ne_bytes([a, b, c, d])).ok().filter(|_| reads)
        };
        Some(bytes.as_chunks().0.iter().filter_map(wanted).collect())
    }

    fn selected(&self, count: u64, address: u64) -> Option<Vec<u64>> {
        let count = if address == 0 { 0 } else { u64::from(count as u32).min(MOST_FDS) };
        let bits = memory(self.thread, address, count.div_ceil(8) as usize)?;
        let is_set = |fd: &u64| bits.get(*fd as usize / 8).is_some_and(|b| b >> (fd % 8) & 1 == 1);
        Some((0..count).filter(is_set).collect())
    }

    fn epolled(&self, fd: u64) -> Option<Vec<u64>> {
        let target =
            |line: &str| line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok();
        Some(self.descriptor_info(fd)?.lines().filter_map(target).collect())
    }

    /// Reads a `timespec` or a `timeval`.
    fn timeout_at(&self, address: u64) -> Option<Timeout> {
        if address == 0 {
            return Some(Timeout::Never);
        }
        Some(if memory(self.thread, address, 16)? == [0; 16] {
            Timeout::Zero
        } else {
            Timeout::Limited
        })
    }
}

fn milliseconds(argument: u64) -> Timeout {
    match argument as i32 {
        ..0 => Timeout::Never,
        0 => Timeout::Zero,
        _ => Timeout::Limited,
    }
}
