//! The marking page, in a real browser and from the keyboard.

use serde_json::json;

use super::Server;
use crate::class::course::{Course, STYLE, program, right, wrong_greeting};
use crate::common::browser::{Browser, ENTER, TAB, eventually};

const ESCAPE: &str = "\u{e00c}";
const HOSTILE: &str = "<img src=x onerror=alert(1)>";

fn wait_for(browser: &Browser, selector: &str, text: &str) {
    let is_shown = || browser.texts(selector).iter().any(|shown| shown.contains(text));
    eventually(&format!("`{text}` in {selector}"), || is_shown().then_some(()));
}

#[test]
fn a_class_is_marked_from_the_keyboard_through_a_conflict_and_a_lost_server() {
    let Some(browser) = Browser::start() else { return };
    let course = Course::with_criteria(STYLE);
    course.write("class/ann.c", right()).write("class/bob.c", wrong_greeting());
    course.write(&format!("class/z{HOSTILE}.c"), program(HOSTILE, "Bye.")).grade(&["class"]);
    let server = Server::start(&course);
    browser.open(&server.url);
    wait_for(&browser, "#student", "ann");

    browser.press(&format!("aShort names{TAB}2{ENTER}"));
    wait_for(&browser, "#points", "8 / 10");
    browser.press(&format!("c3{TAB}What is n?{TAB}0,5{ENTER}"));
    wait_for(&browser, "#total", "17.5 / 20, final");
    assert_eq!(browser.texts(".line[data-line='3'] + .said"), ["−0.5 on style: What is n?"]);
    browser.press(&format!("pBo{ENTER}"));
    wait_for(&browser, "#screen", "Hello, Bo!");
    browser.audit("marking");

    browser.press(&format!("{ESCAPE}n"));
    wait_for(&browser, "#student", "bob");
    let kim = server.marker("kim");
    kim.mark("bob", "style", json!({ "points": "3" }));
    browser.press("1");
    wait_for(
        &browser,
        "#messages",
        "It is now 3, by kim. Yours, not saved, is “Short names” (−2).",
    );
    browser.click("#messages .error button:last-child");
    wait_for(&browser, "#total", "14 / 20");

    browser.press("n");
    wait_for(&browser, "#student", HOSTILE);
    wait_for(&browser, "#source", HOSTILE);
    assert_eq!(browser.run("return document.querySelectorAll('img').length"), 0);
    let mut errors = browser.errors();
    errors.retain(|error| !error.contains("409"));
    assert_eq!(errors, [""; 0]);

    let port = server.url.split(['/', ':']).nth(4).unwrap().to_owned();
    drop(server);
    browser.press(&format!("m6{ENTER}"));
    wait_for(&browser, "#saved", "1 change not saved yet");
    let server = Server::start(&course);
    assert!(server.url.contains(&port), "{}", server.url);
    wait_for(&browser, "#total", "12 / 20, final");

    browser.press("f");
    wait_for(&browser, "#results", "3 of 3 students are final");
    assert_eq!(course.grades(&["score"]), ["17.5", "14", "12"]);
    assert!(course.read("out/students/ann/report.html").contains("What is n?"));
}
