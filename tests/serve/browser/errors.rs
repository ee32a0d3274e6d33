//! No error loses anything, and none sends a student to a terminal.

use super::{check, drop_a_file, look_at, paste, send};
use crate::common::browser::{Browser, ENTER};
use crate::serve::door::{self, STARTER};
use crate::serve::server::{CODE, Server};

#[test]
fn a_student_gets_past_every_error_on_the_page_itself() {
    let door = door::spec();
    let server = Server::start(&[door::path(&door), "--code", CODE]);
    let Some(browser) = Browser::start() else { return };
    let opens = STARTER.replace("Shut", "Open");

    browser.open(&server.url("?spec=door"));
    the_link_survives_a_wrong_code(&browser);
    the_starter_code_is_a_click_away(&browser);
    a_lost_code_and_a_damaged_zip_keep_what_was_entered(&browser, &opens);
    one_of_two_programs_is_picked(&browser, &opens);

    browser.open(&server.url("reports/gone"));
    look_at(&browser, "not-found");
}

fn the_link_survives_a_wrong_code(browser: &Browser) {
    browser.type_into("#code", &format!("mistyped{ENTER}"));
    assert_eq!(browser.text("#problem"), "That is not the class code.");
    browser.type_into("#code", &format!("{CODE}{ENTER}"));
    assert_eq!(browser.text(".handout h2"), "The door");
}

fn the_starter_code_is_a_click_away(browser: &Browser) {
    assert_eq!(browser.text(".handout p"), "Start from start.c. Then run this page’s check on it.");
    for link in [".handout a", ".starter a[href$=\".c\"]"] {
        let download = format!(
            "return fetch(document.querySelector('{link}').href).then(file => file.text())"
        );
        assert_eq!(browser.run(&download), STARTER);
    }
}

fn a_lost_code_and_a_damaged_zip_keep_what_was_entered(browser: &Browser, opens: &str) {
    drop_a_file(browser, "lab.zip", "PK\x03\x04 and no more");
    paste(browser, opens);
    browser.forget_cookies();
    browser.click("#send");
    browser.text("#code");
    assert!(browser.text("#problem").starts_with("Please enter the class code"));
    browser.type_into("#code", CODE);
    send(browser, "#send");

    assert!(browser.text("#problem").starts_with("lab.zip is damaged"));
    assert_eq!(browser.texts("#kept code"), ["lab.zip"]);
    assert_eq!(browser.run("return document.querySelector('textarea').value.trim()"), opens.trim());
    browser.click("#kept input");
    assert_eq!(check(browser), "10");
    assert_eq!(browser.text("h1"), "The door");
}

fn one_of_two_programs_is_picked(browser: &Browser, opens: &str) {
    drop_a_file(browser, "one.c", STARTER);
    drop_a_file(browser, "two.c", opens);
    send(browser, "#send");
    assert_eq!(browser.text("#problem"), "Your upload holds more than one program.");
    look_at(browser, "two-programs");
    browser.click("[name=main][value='one.c']");
    assert_eq!(check(browser), "4");

    assert!(browser.text("#programs summary").contains("one.c was checked"));
    browser.click("#programs summary");
    browser.click("[name=main][value='two.c']");
    send(browser, "#programs button");
    assert_eq!(browser.text("#score"), "10");
}
