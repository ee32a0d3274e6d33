//! Waits on several descriptors.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;

/// Waits until one of the descriptors can be read, and says which.
pub fn readable<const N: usize>(
    fds: [Option<BorrowedFd>; N],
    most: Duration,
) -> io::Result<[bool; N]> {
    Ok(poll(fds, most)?.map(|events| events != 0))
}

/// The events of each descriptor, among them a hang-up.
pub fn poll<const N: usize>(fds: [Option<BorrowedFd>; N], most: Duration) -> io::Result<[i16; N]> {
    let mut polled = fds.map(|fd| libc::pollfd {
        fd: fd.map_or(-1, |fd| fd.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    let time = libc::timespec { tv_sec: most.as_secs() as _, tv_nsec: most.subsec_nanos().into() };
    // SAFETY: the array has the length given, and it and `time` outlive the call.
    while unsafe { libc::ppoll(polled.as_mut_ptr(), N as _, &raw const time, std::ptr::null()) } < 0
    {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(polled.map(|polled| polled.revents))
}
