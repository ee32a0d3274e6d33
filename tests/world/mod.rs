//! Time and chance belong to the harness.

use std::process::{Command, Stdio};

use crate::common::rig::{Rig, Setting};
use crate::common::{self, repository};

fn rig(settings: &str) -> Rig {
    Rig::new(settings).compile("cc", "tests/world/probe.c", &["-w"])
}

fn shown(rig: &Rig, script: &str) -> Vec<String> {
    rig.shown(Setting::usual(), script)
}

/// Plays under one seed three times and under another once. The words at `fixed` are the same under all.
fn assert_follows_the_seed(rig: &Rig, fixed: &[(usize, &str)]) {
    let script = "for _, seed in ipairs({1, 1, 2, 1}) do
        show(start({ seed = seed, args = {'sources'} }).text)
    end";
    let runs = shown(rig, script);
    // From the third on, a run is started before its seed is known.
    assert_eq!([&runs[0], &runs[0]], [&runs[1], &runs[3]]);
    assert_eq!(runs, rig.shown(Setting { disabled: "listener", ..Setting::usual() }, script));
    let pairs: Vec<_> = runs[0].split(' ').zip(runs[2].split(' ')).collect();
    assert!(pairs.len() > 3, "{runs:?}");
    for (index, (one, other)) in pairs.into_iter().enumerate() {
        match fixed.iter().find(|(at, _)| *at == index) {
            Some((_, word)) => assert_eq!([one, other], [*word; 2]),
            None => assert_ne!(one, other, "word {index} of {runs:?}"),
        }
    }
}

#[test]
fn every_source_of_chance_in_c_follows_the_seed() {
    assert_follows_the_seed(&rig(""), &[(10, "./program")]);
}

#[test]
fn the_world_works_beside_a_sanitizer() {
    let flags = ["-w", "-fsanitize=address", "-static-libasan"];
    let rig = Rig::new("[limits]\nmemory_mb = 64").compile("gcc", "tests/world/probe.c", &flags);
    assert_follows_the_seed(&rig, &[(10, "./program")]);
}

#[test]
fn chrono_and_random_device_follow_the_seed() {
    for compiler in ["g++", "clang++"] {
        let rig = Rig::new("").compile(compiler, "tests/world/probe.cpp", &["-pthread"]);
        assert_follows_the_seed(&rig, &[(0, "60")]);
    }
}

#[test]
fn clocks_and_hash_seeds_in_rust_follow_the_seed() {
    let rig = Rig::new("").compile("rustc", "tests/world/probe.rs", &["--edition=2021"]);
    assert_follows_the_seed(&rig, &[(0, "60")]);
}

#[test]
fn the_glibc_flavour_is_the_c_librarys_own_rand() {
    let rig = rig("");
    for act in ["sequences", "first-draw"] {
        let real =
            Command::new(rig.path("program")).arg(act).stdin(Stdio::null()).output().unwrap();
        let expected = format!("{}|waits", String::from_utf8_lossy(&real.stdout));
        assert_eq!(shown(&rig, &format!("play({{'{act}'}})")), [expected]);
    }
}

#[test]
fn each_flavour_gives_its_platforms_numbers() {
    let script = "play({'first-draw'}, '') play({'dice', '10'})";
    for (flavour, unseeded, dice) in [
        ("glibc", "1804289383|846930886|waits", "253|waits"),
        ("msvc", "41|18467|waits", "643|waits"),
        ("macos", "16807|282475249|waits", "542|waits"),
    ] {
        let rig = rig(&format!("[world]\nrand = '{flavour}'"));
        assert_eq!(shown(&rig, script), [unseeded, dice], "{flavour}");
    }
}

#[test]
fn a_script_steers_the_generator_and_the_clock() {
    let script = "
        play({ args = {'dice'}, rand = 10 }, {'', { rand = 10 }}, {'', { draws = {5, 5, 0} }})
        play({ args = {'reseeded'}, clock = 1 }, {'', { draws = {7, 8} }}, {'', { clock = 1 }})
        local run = start({ args = {'dice', '42'}, rand = 3 })
        run:type('', { rand = 4 })
        local log = run:world()
        show(log.seedings, #log.seeds, log.seeds[1], log.draws, log.clock_reads, log.entropy_reads)";
    let expected = ["253|253|661|waits", "1804289383|7|1804289383|waits", "1 1 42 6 2 0"];
    assert_eq!(shown(&rig(""), script), expected);
}

#[test]
fn the_engines_of_cpp_give_the_standards_numbers_until_they_are_steered() {
    let spec = "format = 1\nname = 'engines'\ntitle = 'Engines'\n\
        [[criteria]]\nid = 'all'\ntitle = 'All'\npoints = 1\nscript = 'rules.lua'\n";
    let script = "local steer, run = require('referee.steer'), start()
        local text = run.text .. run:type('', steer.rolling({ 6, 1, 2, 5, 4, 3, 1, 6 }))
        fail('all', text)";
    let folder = common::folder(&[("spec.toml", spec), ("rules.lua", script)]);
    let report = common::json(
        common::ttygrade()
            .args(["check", "--format", "json"])
            .args([folder.path(), &repository("tests/world/engines.cpp")]),
    );
    // The C++ standard states each engine's 10,000th number.
    assert_eq!(
        common::criterion(&report, "all")["findings"][0]["message"],
        "4123659995 9981545732273789042 1043618065 399268537 /61254316"
    );
}

#[test]
fn a_new_seed_in_the_middle_of_a_run_decides_the_entropy_from_there_on() {
    let script = "for _, seeds in ipairs({{1, 7}, {2, 7}, {2, 8}}) do
        local run = start({ seed = seeds[1], args = {'sources'} })
        show(run:type('', { seed = seeds[2] }):match('%x+'))
    end";
    let words = shown(&rig(""), script);
    assert!(words[0] == words[1] && words[1] != words[2], "{words:?}");
}

#[test]
fn the_clock_jumps_unevenly_at_each_input() {
    let rig = rig("");
    for (wide, bounds) in [(false, 2..40), (true, 86_400..345_600)] {
        let script = format!(
            "local run = start({{ args = {{'time'}}, wide_clock = {wide} }})
            for _ = 1, 10 do show(run:type('')) end"
        );
        let times: Vec<u64> = shown(&rig, &script).iter().map(|t| t.parse().unwrap()).collect();
        let jumps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(jumps.iter().all(|jump| bounds.contains(jump)), "{jumps:?}");
        assert!(jumps.iter().any(|jump| *jump != jumps[0]), "{jumps:?}");
    }
}

#[test]
fn sleeps_and_busy_waits_end_at_once_and_the_shown_pid_works() {
    let script = "play({'sleep'}) play({'busy-wait'}) play({'signal-self'})";
    assert_eq!(shown(&rig(""), script), ["3600|waits", "|waits", "|crash"]);
}

#[test]
fn a_windows_programs_console_habits_work() {
    let source = repository("tests/world/windows.c");
    let script = "play({}, 'not a number', '7 and more', '', 'k')";
    let shown = Rig::new("").shown_for(Setting::usual(), &[source.to_str().unwrap()], script);
    assert_eq!(shown, ["|Again|Press any key to continue . . .||7|waits"]);
}
