//! What every thread of a run is doing, according to /proc.

use std::time::Duration;

use procfs_core::process::Syscall;
use procfs_core::{FromRead, ProcError};

use super::call::Purpose;
use crate::run::listener::Call;
use crate::run::processes::{self, Status};
use crate::run::terminal::Terminal;

#[derive(Debug, Default, PartialEq)]
pub struct Survey {
    pub cpu_time: Duration,
    /// A thread is running, or may have been during the survey.
    pub busy: bool,
    /// A thread will wake by itself.
    pub timer: bool,
    /// A thread that is asleep on the terminal.
    pub reader: Option<u32>,
    /// A thread that waits for the world's time.
    pub rester: Option<u32>,
    /// How often each thread has gone to sleep, where there are several.
    naps: Vec<String>,
}

impl Survey {
    pub fn take(supervisor: u32, terminal: &Terminal) -> Self {
        let first = Self::pass(supervisor, terminal);
        // A thread can start another, or wake one that we have passed, and then sleep before we
        // reach it.
        if first.busy || first == Self::pass(supervisor, terminal) {
            first
        } else {
            Self { busy: true, ..first }
        }
    }

    fn pass(supervisor: u32, terminal: &Terminal) -> Self {
        let all = processes::descendants(supervisor);
        let threads: Vec<_> = all.iter().flat_map(Status::thread_ids).collect();
        let mut survey = Self { cpu_time: all.iter().map(|p| p.cpu_time).sum(), ..Self::default() };
        let mut living = 0;
        for thread in &threads {
            match Status::of_thread(*thread) {
                Some(status) if status.is_dead() => continue,
                Some(status) if status.is_asleep() => survey.add_sleeper(*thread, terminal),
                _ => survey.busy = true,
            }
            living += 1;
            if threads.len() > 1 {
                let status = processes::read(format!("/proc/{thread}/status")).unwrap_or_default();
                survey.naps.push(status.lines().filter(|line| line.contains("ctxt_")).collect());
            }
        }
        survey.busy |= living == 0;
        survey
    }

    fn add_sleeper(&mut self, thread: u32, terminal: &Terminal) {
        let purpose = match Syscall::from_file(format!("/proc/{thread}/syscall")) {
            Ok(Syscall::Blocked { syscall_number: number, argument_registers: args, .. }) => {
                Some(Call { thread, number, args }.purpose(terminal))
            }
            Ok(_) => None,
            // A thread that sleeps outside any call has a shorter line.
            Err(ProcError::InternalError(_)) => Some(Purpose::Other),
            Err(_) => Some(Purpose::Unknown),
        };
        // What we read of a thread that has woken meanwhile means nothing.
        match purpose.filter(|_| Status::of_thread(thread).is_some_and(|now| now.is_asleep())) {
            None => self.busy = true,
            Some(Purpose::Timer) => self.timer = true,
            Some(Purpose::Rest(_)) => self.rester = Some(thread),
            Some(Purpose::Other) => {}
            // Where we may not look, a program that sleeps most likely waits for input.
            Some(_) => self.reader = Some(thread),
        }
    }
}
