//! Open files on a run's first process, which answer for nearly all programs without a survey.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};

use rustix::fs::AtFlags;

use crate::run::terminal::Terminal;

pub struct FirstProcess {
    threads: File,
    children: File,
    descriptors: File,
    memory: Option<File>,
}

impl FirstProcess {
    pub fn open(pid: u32) -> Option<Self> {
        let open = |name: &str| File::open(format!("/proc/{pid}/{name}")).ok();
        Some(Self {
            threads: open("task")?,
            children: open(&format!("task/{pid}/children"))?,
            descriptors: open("fd")?,
            memory: File::options().read(true).write(true).open(format!("/proc/{pid}/mem")).ok(),
        })
    }

    /// It has one thread and no child.
    pub fn is_alone(&self) -> bool {
        // A folder has two links, and one more for each folder in it.
        self.threads.metadata().is_ok_and(|threads| threads.nlink() == 3)
            && self.children.read_at(&mut [0], 0).is_ok_and(|length| length == 0)
    }

    pub fn has_as_input(&self, terminal: &Terminal) -> bool {
        let input = rustix::fs::statat(&self.descriptors, c"0", AtFlags::empty());
        input.is_ok_and(|input| terminal.is(input.st_rdev))
    }

    /// False once the process has become another program.
    pub fn write_at(&self, address: u64, bytes: &[u8]) -> bool {
        self.memory.as_ref().is_some_and(|memory| memory.write_all_at(bytes, address).is_ok())
    }

    /// `None` once the process has become another program.
    pub fn two_words_at(&self, address: u64) -> Option<[u8; 16]> {
        let mut words = [0; 16];
        self.memory.as_ref()?.read_exact_at(&mut words, address).ok().map(|()| words)
    }
}
