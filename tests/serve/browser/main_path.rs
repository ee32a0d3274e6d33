//! A student's evening, through nginx and under a sub-path.

use super::{check, drop_a_file, look_at, paste};
use crate::common::browser::{Browser, ENTER, LEFT, TAB};
use crate::common::folder;
use crate::common::greet::{self, RIGHT, SECRET};
use crate::serve::proxy::Proxy;
use crate::serve::server::{CODE, Server};

#[test]
fn a_student_uploads_a_faulty_program_reads_the_finding_mends_it_and_gets_full_marks() {
    let server = Server::start(&["chutes-40", "--jobs=1", "--behind-proxy", "--code", CODE]);
    let (Some(proxy), Some(browser)) = (Proxy::before(&server), Browser::start()) else { return };

    browser.open(&proxy.url);
    look_at(&browser, "code");
    browser.type_into("#code", &format!("{CODE}{ENTER}"));
    browser.text(".assignments");
    look_at(&browser, "assignments");
    browser.click(".assignments a");
    assert_eq!(browser.text(".handout em"), "name");
    assert!(browser.text(".rubric").contains("Short functions"));
    browser.click("#send");
    assert_eq!(browser.text("#problem"), "Choose your files first, or paste your code.");

    let faulty = greet::without_comma().replace("Next year", "<b id=marked>Next</b> year");
    let project =
        folder(&[("lab/main.c", &*faulty), ("lab/.vs/cache.bin", "x"), ("lab/Debug/lab.exe", "x")]);
    browser.type_into("#folder", project.path().join("lab").to_str().unwrap());
    browser.text("#chosen code");
    assert_eq!(browser.texts("#chosen code"), ["lab/main.c"]);
    look_at(&browser, "assignment");
    browser.click("#send");
    assert_eq!(browser.text("#score"), "2");
    read_the_finding(&browser);
    assert!(browser.text(".screen").contains("<b id=marked>Next</b>"));
    assert_eq!(browser.errors(), [""; 0]);
    assert!(browser.text(".line.flagged").contains("Hello %s!"));
    assert!(browser.text(".line.flagged + .remark").contains("“Hello, Ann!” is expected"));
    look_at(&browser, "failed");

    browser.click("#paste summary");
    browser.type_into("textarea", RIGHT);
    browser.press(&format!("{TAB}{ENTER}"));
    assert_eq!(browser.text("#changes"), "Since your last try: 2 → 10");
    assert_eq!(browser.text("#verdict"), "Everything passed.");
    assert_eq!(browser.texts(".better").len(), 2);
    look_at(&browser, "mended");

    drop_a_file(&browser, "main.c", &greet::without_comma());
    browser.press(ENTER);
    assert!(browser.text(".worse").contains("The sample run: 5 / 5 → 0 / 5"));

    let download = browser.run("return document.getElementById('download').href");
    let report = server.get(download.as_str().unwrap().strip_prefix(&proxy.url).unwrap());
    browser.open_file(&folder(&[("report.html", report.body)]).path().join("report.html"));
    read_the_finding(&browser);
    assert_eq!(browser.errors(), [""; 0]);

    server.occupy();
    browser.open(&format!("{}{}", proxy.url, server.queue(RIGHT, "ann")));
    assert!(browser.text("#waiting").contains("number 1 in the queue, with 1 check under way"));
    look_at(&browser, "waiting");
}

#[test]
fn the_main_path_works_in_firefox() {
    let server = Server::start(&["--code", CODE]);
    let Some(browser) = Browser::firefox() else { return };
    browser.open(&server.url(""));
    browser.type_into("#code", &format!("{CODE}{ENTER}"));
    assert_eq!(browser.text(".handout em"), "name");

    let project = folder(&[("main.c", greet::without_comma())]);
    browser.type_into("#files", project.path().join("main.c").to_str().unwrap());
    assert_eq!(browser.text("#chosen code"), "main.c");
    assert_eq!(check(&browser), "2");
    read_the_finding(&browser);

    paste(&browser, RIGHT);
    assert_eq!(check(&browser), "10");
    assert_eq!(browser.text("#changes"), "Since your last try: 2 → 10");
}

fn read_the_finding(browser: &Browser) {
    assert_eq!(browser.text(".diff .expected mark"), ",");
    assert_eq!(
        browser.run(&format!("return document.body.textContent.includes('{SECRET}')")),
        false
    );

    browser.click(".playback summary");
    assert!(browser.text(".screen").contains("Hello Ann!"));
    browser.type_into(".stepper input", LEFT);
    assert_eq!(browser.text(".stepper output"), "Input 1 of 2");
    assert_eq!(browser.text(".screen").trim_end(), "Name? Ann\nAge?");
    browser.press(&format!("{TAB}{ENTER}"));
    assert!(browser.text(".screen").contains("Hello Ann!"));
}
