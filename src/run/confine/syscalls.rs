//! Seccomp: the system calls that a submission is refused, and those that come to us first.

use std::io;
use std::os::fd::OwnedFd;

use libc::*;

use super::filter::{ALLOW, Filter, IGNORE, NOTIFY, fail};
use super::modes;
use crate::run::listener::{Listener, WATCHED_CALLS};
use crate::run::process_spec::ProcessSpec;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind,
    // Objects that would outlive the run.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
    SYS_add_key, SYS_request_key, SYS_keyctl,
    // Other processes.
    SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_setpriority, SYS_ioprio_set,
    SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr,
    // Changes to files, and news of them, that Landlock does not always cover.
    SYS_truncate, SYS_open_by_handle_at, SYS_inotify_add_watch, SYS_fanotify_init,
    // Parts of the kernel that no console program needs.
    SYS_unshare, SYS_setns, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog,
];

/// These hide their arguments from the filter, and callers fall back to older calls.
const ABSENT: &[c_long] = &[SYS_io_uring_setup, SYS_openat2, SYS_clone3];

#[rustfmt::skip]
const UNSUPPORTED: &[c_long] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    // It could fill a disk at once, past the limit on a file's size.
    SYS_fallocate,
];

const IGNORED: &[c_long] = &[SYS_utimensat, SYS_fchown, SYS_fchownat, SYS_sched_setaffinity];

#[cfg(target_arch = "x86_64")]
const IGNORED_OLD: &[c_long] = &[SYS_utime, SYS_utimes, SYS_futimesat, SYS_chown, SYS_lchown];
#[cfg(not(target_arch = "x86_64"))]
const IGNORED_OLD: &[c_long] = &[];

/// glibc's loader reads this many bytes of each library.
const LOADER_READ: u32 = 832;

const FS_IOC_FSSETXATTR: u32 = 0x401c_5820;
const REFUSED_IOCTLS: [u32; 5] =
    [TIOCSTI as u32, TIOCSETD as u32, TIOCLINUX as u32, FS_IOC_SETFLAGS as u32, FS_IOC_FSSETXATTR];

/// The rules that are the same for every program. A filter is slow to install, so a supervisor takes
/// these on itself, once.
pub fn restrict_supervisor() -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    let mut filter = Filter::new();
    filter.always(REFUSED, fail(EPERM));
    filter.always(ABSENT, fail(ENOSYS));
    filter.always(UNSUPPORTED, fail(EOPNOTSUPP));
    filter.always(IGNORED, IGNORE);
    filter.always(IGNORED_OLD, IGNORE);
    for request in REFUSED_IOCTLS {
        filter.when(SYS_ioctl, 1, !0, request, fail(EPERM));
    }
    // A datagram socket can send to any address. Without the bit, a pair is only a pipe.
    filter.when(SYS_socketpair, 1, SOCK_DGRAM as u32, SOCK_DGRAM as u32, fail(EPERM));
    filter.when(SYS_clone, 0, CLONE_NEWUSER as u32, CLONE_NEWUSER as u32, fail(EPERM));
    filter.only_with(SYS_prlimit64, 0, &[0]);
    // Before its third version, Landlock lets a file that is opened for reading be emptied.
    let (opening, emptying) = ((O_ACCMODE | O_TRUNC) as u32, (O_RDONLY | O_TRUNC) as u32);
    filter.when(SYS_openat, 2, opening, emptying, fail(EACCES));
    #[cfg(target_arch = "x86_64")]
    filter.when(SYS_open, 1, opening, emptying, fail(EACCES));
    filter.install(false).map(drop)
}

/// The rules that depend on the program.
pub fn restrict(process: &ProcessSpec) -> io::Result<Option<OwnedFd>> {
    let machine = &process.machine;
    let mut filter = Filter::new();
    let listens = machine.listener && (process.has_terminal() || process.user.is_none());
    if listens && process.has_terminal() {
        // The loader's reads go unheard. Any other read that looks the same is found by a survey.
        filter.when(SYS_read, 0, !0, STDIN_FILENO as u32, NOTIFY);
        filter.when(SYS_read, 2, !0, LOADER_READ, ALLOW);
        filter.always(WATCHED_CALLS, NOTIFY);
        filter.when(SYS_ioctl, 1, !0, FIONREAD as u32, NOTIFY);
    }
    // The whole run stays one process group, which one signal ends.
    filter.always(&[SYS_setsid, SYS_setpgid], IGNORE);
    // The leak checker traces its own process.
    if !process.sanitized {
        filter.always(&[SYS_ptrace], fail(EPERM));
    }
    if process.user.is_none() {
        // With no listener a build keeps these calls, because a linker cannot do without them.
        if listens || process.interactive {
            filter.always(modes::CALLS, if listens { NOTIFY } else { IGNORE });
        }
        if !machine.scoped_signals {
            keep_signals_in(&mut filter);
        }
    }
    filter.install(listens)
}

/// Lets signals go to the first process and to the run's whole group, and nowhere else.
fn keep_signals_in(filter: &mut Filter) {
    const F_SETOWN_EX: u32 = 15;
    const SOCKET_OWNER_IOCTLS: [u32; 2] = [0x8901, 0x8902];
    let own = std::process::id();
    filter.only_with(SYS_kill, 0, &[0, own, own.wrapping_neg()]);
    for call in [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
        filter.only_with(call, 0, &[own]);
    }
    filter.always(&[SYS_pidfd_send_signal], fail(ENOSYS));
    for command in [F_SETOWN as u32, F_SETOWN_EX] {
        filter.when(SYS_fcntl, 1, !0, command, fail(EPERM));
    }
    for request in SOCKET_OWNER_IOCTLS {
        filter.when(SYS_ioctl, 1, !0, request, fail(EPERM));
    }
}

/// Puts a harmless filter on the calling thread.
pub fn can_filter() -> bool {
    rustix::thread::set_no_new_privs(true).is_ok() && Filter::new().install(false).is_ok()
}

/// The same, with a listener.
pub fn can_listen() -> bool {
    rustix::thread::set_no_new_privs(true).is_ok()
        && matches!(Filter::new().install(true), Ok(Some(fd)) if Listener::can_resume(&fd))
}
