//! However a program reads and prints, it is played in step.

use crate::common::rig::{Rig, Setting, set_mode};
use crate::containment::{SOURCE, rig};

const WAYS_TO_READ: [&str; 16] = [
    "plain",
    "poll",
    "select",
    "epoll",
    "dev-tty",
    "dev-stdin",
    "thread",
    "thread-flag",
    "child",
    "late-prompt",
    "flush-first",
    "poll-loop",
    "tick-loop",
    "fionread-loop",
    "nonblocking-loop",
    "alarms",
];
const ASKED_TWICE: &str = "?|got a/?|got b/|exit";

#[test]
fn every_way_of_reading_is_seen_as_a_wait() {
    let rig = rig("");
    let script = WAYS_TO_READ.map(|way| format!("play({{'ask', '{way}'}}, 'a', 'b')\n")).concat();
    for setting in Setting::each(&["", "listener", "seccomp,landlock"]) {
        let shown = rig.shown(setting, &script);
        assert_eq!(shown.len(), WAYS_TO_READ.len());
        for (way, seen) in WAYS_TO_READ.iter().zip(shown) {
            assert_eq!(seen, ASKED_TWICE, "{way}, {setting:?}");
        }
    }
}

#[test]
fn a_static_program_is_played_without_the_world() {
    let rig = Rig::new("").compile("cc", SOURCE, &["-w", "-pthread", "-static"]);
    let script = "play({'ask', 'plain'}, 'a', 'b') play({'ask', 'select'}, 'a', 'b')";
    for setting in Setting::all() {
        assert_eq!(rig.shown(setting, script), [ASKED_TWICE; 2], "{setting:?}");
    }
}

#[test]
fn a_wrapper_script_may_start_the_program_beside_it() {
    let rig = rig("");
    rig.write("wrapper", "#!/bin/sh\n\"$(dirname \"$0\")/program\" ask plain | cat\n");
    set_mode(&rig.path("wrapper"), 0o755);
    let command = format!("true; {} ask plain; true", rig.text("program"));
    for setting in Setting::all() {
        for candidate in [&["--", "./wrapper"][..], &["--", "sh", "-c", &command]] {
            let shown = rig.shown_for(setting, candidate, "play({}, 'a', 'b')");
            assert_eq!(shown, [ASKED_TWICE], "{candidate:?}, {setting:?}");
        }
    }
}

#[test]
fn keys_lines_and_the_end_of_input_arrive_as_from_a_person() {
    let rig = rig("");
    let script = r#"
        play({'keys'}, 'a', '', 'é')
        play({'keys'}, 'xy')
        local run = start({ args = {'keys'} })
        show(run.raw, run:keys('\27[A'))
        play({'length'}, ('x'):rep(4095))
        play({'length'}, ('x'):rep(5000))
        play({'length'}, 'a\tb')
        play({'count-lines'}, 'a', 'b', END)
        play({'redirected'})
        play({'blinking'})
        play({'sleepy'})"#;
    let expected = [
        "|key 1097/|key 1010/|key 1939/|exit",
        "|key 1120/key 1121/key 1010/|exit",
        "true key 3027/",
        "|4095|exit",
        "|5000|exit",
        "|3|exit",
        "|||2 -1|exit",
        "-1|exit",
        "Press a key|waits",
        "onetwo|waits",
    ];
    for setting in Setting::all() {
        assert_eq!(rig.shown(setting, script), expected, "{setting:?}");
    }
}

#[test]
fn output_arrives_whole_and_in_order() {
    let rig = rig("[build]\nrepairs = false");
    let script = r"
        play({'streams'})
        local text = start({ args = {'bytes'} }).text
        show(text:sub(1, 3) == 'a\0b', utf8.len(text), text:sub(-2))
        local whole = 0
        for _ = 1, 30 do
          local run <close> = start({ args = {'burst'} })
          if run.text == ('123456789\n'):rep(2600) then whole = whole + 1 end
        end
        show(whole)";
    for setting in Setting::all() {
        assert_eq!(rig.shown(setting, script), ["ABC|exit", "true 6 é", "30"], "{setting:?}");
    }
}
