//! Landlock does not cover a file's mode. So where a submission runs as the user who owns the files
//! around it, we make each change for it, and only inside its folder.

use std::ffi::{CStr, OsStr};
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use libc::c_long;
use rustix::fs::{Mode, OFlags};

use crate::run::listener::{Call, Listener, Request};
use crate::run::processes::memory;

pub const CALLS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
];

pub fn answer(listener: &Listener, request: &Request, folder: &Path) {
    let result = change(&request.call, folder).map(|()| 0);
    listener.finish(request, result.map_err(|error| error.raw_os_error().unwrap_or(libc::EPERM)));
}

fn change(call: &Call, folder: &Path) -> io::Result<()> {
    let [first, second, third, ..] = call.args;
    let (path, mode) = match call.number {
        libc::SYS_fchmod => (descriptor(call, first), second),
        libc::SYS_fchmodat => (descriptor(call, first).join(name(call, second)?), third),
        _ => (descriptor(call, libc::AT_FDCWD as u64).join(name(call, first)?), second),
    };
    // The file is held while its place is checked, so that it cannot be swapped for another.
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let held = format!("/proc/self/fd/{}", file.as_raw_fd());
    if !fs::read_link(&held)?.parent().is_some_and(|parent| parent.starts_with(folder)) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    fs::set_permissions(held, Permissions::from_mode(mode as u32 & 0o777))
}

fn descriptor(call: &Call, fd: u64) -> PathBuf {
    match fd as i32 {
        libc::AT_FDCWD => format!("/proc/{}/cwd", call.thread).into(),
        fd => format!("/proc/{}/fd/{fd}", call.thread).into(),
    }
}

fn name(call: &Call, address: u64) -> io::Result<PathBuf> {
    let bytes = memory(call.thread, address, libc::PATH_MAX as usize).unwrap_or_default();
    let name = CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?;
    let name = Path::new(OsStr::from_bytes(name.to_bytes()));
    // The C library names a descriptor this way, and means its own process.
    Ok(match name.strip_prefix("/proc/self") {
        Ok(rest) => Path::new("/proc").join(call.thread.to_string()).join(rest),
        Err(_) => name.to_owned(),
    })
}
