//! A seccomp listener: a program's system calls stop until we answer them.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use libc::c_long;

use super::poll::poll;

/// The calls that a listener hears of, beside `FIONREAD`. A survey knows `epoll` too.
pub const WATCHED_CALLS: &[c_long] = &[
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_ppoll,
    libc::SYS_pselect6,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
];

const SET_FLAGS: libc::Ioctl = 0x4008_2104;
/// The program and we take turns on one core, which saves waking another.
const SYNC_WAKE_UP: libc::c_ulong = 1;
const RESUME: u32 = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;

pub struct Listener(OwnedFd);

#[derive(Debug, Clone, Copy)]
pub struct Call {
    pub thread: u32,
    pub number: c_long,
    pub args: [u64; 6],
}

/// A call that is stopped.
pub struct Request {
    id: u64,
    pub call: Call,
}

impl Listener {
    pub fn new(fd: OwnedFd) -> Self {
        // SAFETY: the request takes its flags by value. Kernels before 6.6 refuse it, harmlessly.
        unsafe { libc::ioctl(fd.as_raw_fd(), SET_FLAGS, SYNC_WAKE_UP) };
        Self(fd)
    }

    /// Kernels before 5.5 can only refuse a call, and call the attempt to resume one invalid.
    pub fn can_resume(fd: &OwnedFd) -> bool {
        respond(fd, 0, Ok(0), RESUME).is_err_and(|error| error.raw_os_error() == Some(libc::ENOENT))
    }

    pub fn fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }

    pub fn has_request(&self) -> bool {
        poll([Some(self.fd())], Duration::ZERO).is_ok_and(|[events]| events != 0)
    }

    /// Only for a listener that is readable. `None` if a signal has withdrawn the request.
    pub fn receive(&self) -> Option<Request> {
        // SAFETY: the kernel wants the structure zeroed, which is valid, and fills it in.
        let (result, heard) = unsafe {
            let mut heard: libc::seccomp_notif = std::mem::zeroed();
            (libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut heard), heard)
        };
        let call = Call { thread: heard.pid, number: heard.data.nr.into(), args: heard.data.args };
        (result == 0).then_some(Request { id: heard.id, call })
    }

    /// Lets the call go on into the kernel. A request that was withdrawn needs no answer.
    pub fn resume(&self, request: &Request) {
        let _ = respond(&self.0, request.id, Ok(0), RESUME);
    }

    /// Whether the call is still stopped, and not withdrawn by a signal.
    pub fn holds(&self, request: &Request) -> bool {
        const IS_VALID: libc::Ioctl = libc::SECCOMP_IOCTL_NOTIF_ID_VALID;
        // SAFETY: the request reads one id, which outlives the call.
        unsafe { libc::ioctl(self.0.as_raw_fd(), IS_VALID, &raw const request.id) == 0 }
    }

    /// Makes the call return a value, or fail with an error number. False if it was withdrawn.
    pub fn finish(&self, request: &Request, result: Result<i64, i32>) -> bool {
        respond(&self.0, request.id, result, 0).is_ok()
    }
}

fn respond(fd: &OwnedFd, id: u64, result: Result<i64, i32>, flags: u32) -> std::io::Result<()> {
    let (val, error) = result.map_or_else(|number| (0, -number), |value| (value, 0));
    let mut response = libc::seccomp_notif_resp { id, val, error, flags };
    // SAFETY: `response` is what the request expects, and outlives the call.
    while unsafe { libc::ioctl(fd.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) }
        < 0
    {
        let error = std::io::Error::last_os_error();
        if error.kind() != std::io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}
