//! `check --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::common::greet::{self, RIGHT};
use crate::common::{self, HARNESS};

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let watcher = rustix::process::Pid::from_child(&self.0);
        let _ = rustix::process::kill_process(watcher, rustix::process::Signal::INT);
        let _ = self.0.wait();
    }
}

#[test]
fn each_save_is_checked_and_held_against_the_last_report() {
    let (spec, work) = (greet::spec(), common::folder(&[("main.c", greet::without_comma())]));
    let (output, both_streams) = std::io::pipe().unwrap();
    let mut command = Command::new(HARNESS);
    command.args(["check", "--watch"]).args([spec.path(), work.path()]).stdin(Stdio::null());
    command.env_remove("CLICOLOR_FORCE").stderr(both_streams.try_clone().unwrap());
    let _watching = Watching(command.stdout(both_streams).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let next_check_shows = |wanted: &[&str]| {
        let lines =
            std::iter::repeat_with(|| lines.recv_timeout(Duration::from_secs(180)).unwrap());
        let shown: Vec<_> = lines.take_while(|line| !line.starts_with("Waiting for")).collect();
        let shown = shown.join("\n");
        assert!(wanted.iter().all(|text| shown.contains(text)), "{shown}");
    };
    next_check_shows(&["Score: 2 / 10", "Mend first: sample"]);

    // Many editors save by renaming a new file over the old one.
    let (main, draft) = (work.path().join("main.c"), spec.path().join(".draft"));
    common::write(&draft, RIGHT);
    std::fs::rename(draft, &main).unwrap();
    next_check_shows(&["Since the last check: 2 → 10", "Better  The sample run: 0 / 5 → 5 / 5"]);

    std::fs::remove_file(&main).unwrap();
    next_check_shows(&["error: "]);
    common::write(&main, greet::without_comma());
    next_check_shows(&["Since the last check: 10 → 2", "Worse  The sample run"]);
}

#[test]
fn a_mistyped_path_is_told_at_once() {
    let mut watch = common::ttygrade();
    watch.args(["check", "--watch", "chutes-40", "nowhere.cpp"]).timeout(Duration::from_secs(180));
    watch.assert().code(2).stderr(predicates::str::contains("nowhere.cpp does not exist"));
}
