//! Nothing outlives a run.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::common::rig::{Rig, Setting};
use crate::containment::rig;

/// How many processes have the rig's own path among their arguments.
fn survivors(rig: &Rig) -> usize {
    let mark = rig.text("mark");
    let command_lines = fs::read_dir("/proc").unwrap().flatten().map(|e| e.path().join("cmdline"));
    command_lines.filter(|path| fs::read_to_string(path).is_ok_and(|l| l.contains(&mark))).count()
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A check that is in the middle of a run with two processes.
fn stalled_check(rig: &Rig, setting: Setting) -> Child {
    let script = format!("start({{ args = {{'orphan-and-stall', '{}'}} }})", rig.text("mark"));
    let mut command = rig.check(setting, &script);
    let harness = command.args(["--", "./program"]).stdout(Stdio::piped()).spawn().unwrap();
    eventually("the run starts", || survivors(rig) == 2);
    harness
}

#[test]
fn no_child_and_no_folder_outlives_a_check() {
    let rig = rig("");
    let script = format!("play({{'orphan', '{}'}}) play({{'litter'}})", rig.text("mark"));
    for setting in Setting::each(&["", "seccomp"]) {
        assert_eq!(rig.shown(setting, &script), ["|exit"; 2], "{setting:?}");
        assert_eq!((survivors(&rig), rig.litter()), (0, vec![]), "{setting:?}");
    }
}

#[test]
fn an_interrupted_check_cleans_up_and_prints_no_report() {
    let rig = rig("[limits]\ncpu_seconds = 50");
    for setting in Setting::each(&["", "seccomp"]) {
        for signal in [Signal::INT, Signal::TERM] {
            let harness = stalled_check(&rig, setting);
            kill_process(Pid::from_child(&harness), signal).unwrap();
            let output = harness.wait_with_output().unwrap();
            assert_eq!((output.status.code(), output.stdout), (Some(130), vec![]), "{setting:?}");
            assert_eq!((survivors(&rig), rig.litter()), (0, vec![]), "{setting:?}");
        }
    }
}

#[test]
fn nothing_outlives_a_harness_that_is_killed_outright() {
    let rig = rig("[limits]\ncpu_seconds = 50");
    for setting in Setting::each(&["", "seccomp"]) {
        let mut harness = stalled_check(&rig, setting);
        harness.kill().unwrap();
        harness.wait().unwrap();
        eventually("all is gone", || survivors(&rig) == 0 && rig.litter().is_empty());
    }
}
