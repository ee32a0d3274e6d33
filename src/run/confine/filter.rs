//! Builds and installs a seccomp filter.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use libc::*;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// Calls from `fchmodat2` on are newer than this filter's knowledge, and libraries do without them.
const FIRST_UNKNOWN: u32 = 452;

pub const ALLOW: u32 = SECCOMP_RET_ALLOW;
pub const NOTIFY: u32 = SECCOMP_RET_USER_NOTIF;
/// The call does nothing and reports success.
pub const IGNORE: u32 = fail(0);

pub const fn fail(error: c_int) -> u32 {
    SECCOMP_RET_ERRNO | error as u32
}

/// A classic BPF program. The first rule that fits a call decides, and other calls are allowed.
pub struct Filter(Vec<sock_filter>);

impl Filter {
    // Offsets in `seccomp_data`. Only the low half of an argument is tested: all are `int`s.
    const NUMBER: u32 = 0;
    const ARCH: u32 = 4;
    const ARGUMENTS: u32 = 16;

    pub fn new() -> Self {
        let mut filter = Self(Vec::new());
        filter.load(Self::ARCH);
        filter.jump(BPF_JEQ, ARCHITECTURE, 1, 0);
        filter.answer(fail(ENOSYS));
        filter.load(Self::NUMBER);
        filter.jump(BPF_JGE, FIRST_UNKNOWN, 0, 1);
        filter.answer(fail(ENOSYS));
        filter
    }

    pub fn always(&mut self, calls: &[c_long], action: u32) {
        for (index, call) in calls.iter().enumerate() {
            let later = (calls.len() - 1 - index) as u8;
            self.jump(BPF_JEQ, *call as u32, later, u8::from(later == 0));
        }
        if !calls.is_empty() {
            self.answer(action);
        }
    }

    /// Acts where the argument's bits under `mask` equal `value`.
    pub fn when(&mut self, call: c_long, argument: u32, mask: u32, value: u32, action: u32) {
        self.jump(BPF_JEQ, call as u32, 0, 5);
        self.load(Self::ARGUMENTS + 8 * argument);
        self.push(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
        self.jump(BPF_JEQ, value, 0, 1);
        self.answer(action);
        self.load(Self::NUMBER);
    }

    /// Refuses the call unless the argument is one of these.
    pub fn only_with(&mut self, call: c_long, argument: u32, values: &[u32]) {
        for value in values {
            self.when(call, argument, !0, *value, ALLOW);
        }
        self.always(&[call], fail(EPERM));
    }

    fn load(&mut self, offset: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    }

    fn jump(&mut self, test: u32, value: u32, skip_if_true: u8, skip_if_false: u8) {
        self.push(BPF_JMP | test | BPF_K, value, skip_if_true, skip_if_false);
    }

    fn answer(&mut self, action: u32) {
        self.push(BPF_RET | BPF_K, action, 0, 0);
    }

    fn push(&mut self, code: u32, k: u32, jt: u8, jf: u8) {
        self.0.push(sock_filter { code: code as u16, jt, jf, k });
    }

    /// Binds the calling thread, and all that it starts.
    pub fn install(mut self, listens: bool) -> io::Result<Option<OwnedFd>> {
        self.answer(ALLOW);
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        let flags = if listens { SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
        // SAFETY: `program` and the instructions that it points to outlive the call.
        match unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program) } {
            ..0 => Err(io::Error::last_os_error()),
            // SAFETY: asked for a listener, the call returns a new descriptor that nobody owns.
            fd => Ok(listens.then(|| unsafe { OwnedFd::from_raw_fd(fd as RawFd) })),
        }
    }
}
