//! Full-screen programs: their screens, their keys and their time.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use predicates::str::contains;
use serde_json::{Value, json};

use super::{Course, ONE_SCRIPT, ONE_TRANSCRIPT, common, first_message};

/// Moves a dot by the arrows, in keypad mode, and shows the code of any other key.
const CURSES: &str = r#"#include <ncurses.h>
int main(void) {
    initscr(); cbreak(); noecho(); keypad(stdscr, TRUE); start_color(); init_pair(1, COLOR_RED, COLOR_BLACK);
    for (int x = 0, key = 0; key != 'q'; key = getch()) {
        x += (key == KEY_RIGHT) - (key == KEY_LEFT);
        erase(); mvhline(0, 0, ACS_HLINE, 9); mvaddch(1, x, '@' | COLOR_PAIR(1));
        mvaddstr(2, 0, key == 27 ? "Escape" : key == KEY_F(5) ? "F5" : "");
    }
    endwin(); puts("Bye now");
}"#;
const WINDOWS: &str = r#"#include <conio.h>
#include <windows.h>
int main(void) {
    HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE); DWORD written;
    FillConsoleOutputCharacter(out, (char)196, 9, (COORD){0, 0}, &written);
    for (int x = 0, key = 0; key != 'q';) {
        x += (key == 1077) - (key == 1075);
        FillConsoleOutputCharacter(out, ' ', 9, (COORD){0, 1}, &written);
        WriteConsoleOutputCharacter(out, "@", 1, (COORD){x, 1}, &written);
        SetConsoleCursorPosition(out, (COORD){0, 2}); printf("%-6s", key == 27 ? "Escape" : key == 1063 ? "F5" : "");
        while (!_kbhit()) Sleep(20);
        if ((key = _getch()) == 0 || key == 224) key = 1000 + _getch();
    }
    printf("\nBye now\n"); system("pause");
}"#;

const EVENTS: &str = r#"#include <stdio.h>
#include <windows.h>
int main(void) {
    HANDLE in = GetStdHandle(STD_INPUT_HANDLE); INPUT_RECORD event; DWORD count;
    for (;;) {
        if (WaitForSingleObject(in, 200) == WAIT_TIMEOUT) putchar('.');
        else if (ReadConsoleInput(in, &event, 1, &count) && event.EventType == KEY_EVENT)
            putchar(event.Event.KeyEvent.wVirtualKeyCode == VK_UP ? '^' : event.Event.KeyEvent.uChar.AsciiChar);
    }
}"#;

impl Course {
    fn compile(&self, source: PathBuf) -> PathBuf {
        let program = self.0.path().join("program");
        let mut compile = Command::new("cc");
        compile.arg(source).args(["-pthread", "-lncurses", "-o"]).arg(&program);
        assert!(compile.status().unwrap().success());
        program
    }

    fn compile_text(&self, text: &str) -> PathBuf {
        common::write(&self.0.path().join("program.c"), text);
        self.compile(self.0.path().join("program.c"))
    }

    fn record(&self, keys: &str, program: &[&str]) -> String {
        let mut record = self.ttygrade(&["record", "spec", "run", "--screen", "--yes", "--press"]);
        record.arg(keys).args(program).assert().success();
        self.recorded()
    }

    fn recorded(&self) -> String {
        std::fs::read_to_string(self.0.path().join("spec/transcripts/run.txt")).unwrap()
    }

    fn judge(&self, program: &[&str]) -> Value {
        common::json(self.ttygrade(&["check", "--format", "json", "spec"]).args(program))
    }
}

fn walker(manifest: &str, files: &[(&str, &str)]) -> Course {
    let course = Course::new(manifest, files);
    course.compile(common::repository("tests/check/walker.c"));
    course
}

#[test]
fn ncurses_and_the_windows_console_draw_the_same_screens() {
    let course = Course::new(ONE_TRANSCRIPT, &[("windows.c", WINDOWS)]);
    course.compile_text(CURSES);
    assert_eq!(
        course.record("right escape f5 f5 q", &["--", "./program"]),
        "+++\nformat = 1\nscreen = true\n+++\n|─────────\n|@\n\
         {{press right}}\n|─────────\n| @\n\
         {{press escape}}\n|─────────\n| @\n|Escape\n\
         {{press f5}}\n|─────────\n| @\n|F5\n\
         {{press f5}}\n{{same}}\n\
         {{press q}}\n{{shows \"Bye now\"}}\n"
    );
    let report = course.judge(&["windows.c"]);
    assert_eq!(report["score"], 10, "{report:#}");
}

#[test]
fn the_windows_console_gives_keys_as_events() {
    let course = Course::new(ONE_TRANSCRIPT, &[("events.c", EVENTS)]);
    let recorded = course.record("400ms up x 200ms", &["events.c"]);
    assert!(recorded.ends_with("{{wait 200}}\n|..^x.\n"), "{recorded}");
}

#[test]
fn a_wrong_cell_is_marked_and_update_draws_it_again() {
    let course = Course::new(&format!("[screen]\ncolour = true\n{ONE_TRANSCRIPT}"), &[]);
    course.compile_text(CURSES);
    assert!(course.record("right x q", &["--", "./program"]).contains("{{colour 2:2 red}}"));
    course.compile_text(&CURSES.replace("x += (key == KEY_RIGHT)", "x += 2 * (key == KEY_RIGHT)"));
    let report = course.judge(&["--", "./program"]);
    let finding = &common::criterion(&report, "run")["findings"][0];
    assert_eq!(finding["code"], "wrong-screen");
    let red = json!({ "text": "red", "background": "black" });
    let dot = json!({ "text": "@", "differs": true, "colours": red });
    assert_eq!(finding["screens"]["shown"][1][2], dot);
    course
        .ttygrade(&["check", "spec", "--", "./program"])
        .assert()
        .code(1)
        .stdout(contains("     2 │ @       │   │  @      │\n         ^^            ^^\n"));
    let plan = "@screen=80x24 @press=right @press=x";
    let mut replay = course.ttygrade(&["replay", "spec", "--run", plan, "--", "./program"]);
    replay.assert().success().stdout(contains("── right\n│─────────\n│  @\n── x (no change)\n"));

    course.ttygrade(&["update", "spec", "--yes", "--", "./program"]).assert().success();
    assert!(course.recorded().contains("|  @\n{{colour 2:3 red}}\n{{press x}}\n{{same}}\n"));
    course.compile_text(&CURSES.replace("COLOR_RED", "COLOR_BLUE"));
    assert_eq!(
        first_message(&course.judge(&["--", "./program"]), "run"),
        "At the start, the screen differs from the transcript “run” at row 2, column 1, \
         which should be red and is blue."
    );
}

#[test]
fn every_way_of_keeping_time_is_stepped_alike_and_a_wrong_pace_is_caught() {
    let course = walker(ONE_TRANSCRIPT, &[]);
    let keys = "200ms*2 down 200ms 100ms up 100ms 200ms*8 100ms 100ms 1s q";
    let recorded = course.record(keys, &["--", "./program", "sleep"]);
    assert!(
        recorded.contains("{{press down}}\n{{same}}\n{{wait 200}}\n|\n|\n|   @\n"),
        "{recorded}"
    );
    for way in "select spin fionread drifts vtime thread alarm timerfd busy".split(' ') {
        let report = course.judge(&["--", "./program", way]);
        assert_eq!(report["score"], 10, "{way}: {report:#}");
    }
    for way in ["fast", "slow", "hurries", "echoes"] {
        let report = course.judge(&["--", "./program", way]);
        assert_eq!(common::with_status(&report, "fail"), ["run"], "{way}");
    }
}

#[test]
fn record_waits_for_the_frames_of_a_model_that_runs_by_itself() {
    let recorded = walker(ONE_TRANSCRIPT, &[]).record("up q", &["--", "./program", "select"]);
    assert!(
        recorded.ends_with("{{press up}}\n{{same}}\n{{wait 200}}\n| @\n{{press q}}\n"),
        "{recorded}"
    );
}

#[test]
fn record_leaves_free_what_chance_decides_and_no_more() {
    let game = |player: u32, salt: u32| {
        format!(
            r#"n=$(date +%s); printf 'Game %s\n#........#\033[2;{player}H@\033[2;%dH*' $n $((5 + (n + {salt}) % 4)); read key"#
        )
    };
    let course = Course::new(ONE_TRANSCRIPT, &[]);
    let recorded = course.record("enter", &["--", "sh", "-c", &game(2, 0)]);
    assert!(
        recorded.contains("|Game {{int}}\n|#@..") && recorded.contains("{{anywhere *}}"),
        "{recorded}"
    );
    let score = |program: String| course.report(&program)["score"].clone();
    assert_eq!([score(game(2, 1)), score(game(3, 1))], [10, 0]);
}

#[test]
fn drawing_at_every_look_for_a_key_is_no_flood_on_a_screen() {
    let course = walker(&format!("[limits]\noutput_kb = 256\n{ONE_TRANSCRIPT}"), &[]);
    course.record("200ms q", &["--", "./program", "sleep"]);
    assert_eq!(course.judge(&["--", "./program", "heavy"])["score"], 10);
}

#[test]
fn a_referee_presses_keys_lets_time_pass_and_reads_cells() {
    let script = r#"
        local run <close> = start({ screen = true })
        for _ = 1, 20 do
          run:press("x")
          run:wait(200)
        end
        run:press("down")
        run:wait(199)
        local before = run:cell(2, 21).text
        run:wait(1)
        local row, column = run:cursor()
        local seen = table.concat({ before, run:cell(3, 22).text, row, column, #run.lines }, " ")
        check(seen == "@ @ 3 23 3" and not run:cell(25, 1), "rule", seen, { at = run })"#;
    let course = walker(ONE_SCRIPT, &[("spec/rules.lua", script)]);
    for way in ["sleep", "thread", "alarm"] {
        let report = course.judge(&["--", "./program", way]);
        assert_eq!(report["score"], 10, "{way}: {}", first_message(&report, "rule"));
    }
}

#[test]
fn an_ordinary_transcript_has_named_keys_and_rows_that_ncurses_drew() {
    let transcript = "{{...}}\n@{{press right}}\n{{*}}@{{press q}}\nBye now\n";
    let course = Course::with_transcript(transcript);
    course.compile_text(CURSES);
    let report = course.judge(&["--", "./program"]);
    assert_eq!(report["score"], 10, "{report:#}");
}

#[test]
fn drawing_while_looking_for_a_key_is_no_flood_in_an_ordinary_run() {
    let script = r#"local run <close> = start()
        run:type("x")
        check(run.waiting, "rule", run.ending or "")"#;
    let manifest = format!("[limits]\noutput_kb = 64\n{ONE_SCRIPT}");
    let report =
        walker(&manifest, &[("spec/rules.lua", script)]).judge(&["--", "./program", "heavy"]);
    assert_eq!(report["score"], 10, "{report:#}");
}

#[test]
fn play_gives_a_full_screen_program_its_arrows() {
    let course = Course::with_transcript("any\n");
    let program = course.compile_text(CURSES);
    let mut play = Command::new(common::HARNESS);
    play.arg("play").arg(course.0.path().join("spec")).arg("--").arg(program);
    let patience = Duration::from_secs(60).as_millis() as u64;
    let mut person = rexpect::session::spawn_command(play, Some(patience)).unwrap();
    person.exp_string("Ctrl-D stops").unwrap();
    person.send("\x1b[C\x1b[C").unwrap();
    person.flush().unwrap();
    person.exp_string("\x1b[2K  \x1b[31m@").unwrap();
    person.send_line("q").unwrap();
    person.exp_string("exit code 0").unwrap();
}

#[test]
fn an_unknown_key_is_refused_with_the_nearest() {
    let course = Course::new(ONE_TRANSCRIPT, &[]);
    let record = ["record", "spec", "run", "--screen", "--press", "rigth", "--", "true"];
    course.ttygrade(&record).assert().code(2).stderr(contains("`right`"));
}

#[test]
fn the_example_verifies() {
    let example = common::repository("examples/specs/snake");
    common::ttygrade().arg("verify").arg(example).assert().success();
}
