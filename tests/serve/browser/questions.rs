//! A report says what to do next, and a question is answered on the page.

use super::{check, look_at, paste, send};
use crate::common::browser::Browser;
use crate::common::{self, folder, greet};
use crate::serve::door::{self, ASKS};
use crate::serve::server::Server;

#[test]
fn a_report_leads_with_the_next_step_and_takes_an_answer_where_it_needs_one() {
    let door = door::spec();
    let poem = folder(&[
        (
            "spec.toml",
            "format = 1\nname = 'poem'\ncriteria = [{ id = 'text', points = 1, transcripts = ['poem'] }]",
        ),
        ("transcripts/poem.txt", "Roses\nare red\n\n{{int}} of them\n"),
    ]);
    let server = Server::start(&[door::path(&door), door::path(&poem)]);
    let Some(browser) = Browser::start() else { return };

    browser.open(&server.url("?spec=door"));
    let answers = a_question_is_asked_once_and_its_answer_remembered(&browser, &server);
    let work = folder(&[("main.c", ASKS), ("answers.txt", &answers)]);
    common::ttygrade().arg("check").args([door.path(), work.path()]).assert().success();

    browser.click("nav.back a:last-child");
    browser.text(".assignments");
    browser.click(".assignments a");
    browser.text(".handout");
    an_endless_loop_is_the_one_thing_to_mend(&browser);

    browser.open(&server.url("?spec=poem"));
    paste(&browser, "#include <stdio.h>\nint main(void) { puts(\"Roses\"); }");
    assert_eq!(check(&browser), "0");
    let expected = browser.texts(".diff td.expected");
    assert_eq!(expected, ["are red", "a blank line", "‹a whole number› of them"]);
}

/// Gives the answers file that the page offers.
fn a_question_is_asked_once_and_its_answer_remembered(
    browser: &Browser,
    server: &Server,
) -> String {
    paste(browser, door::STARTER);
    assert_eq!(check(browser), "4");
    paste(browser, ASKS);
    assert_eq!(check(browser), "No score yet");
    assert_eq!(browser.text("#first"), "Answer this first");
    assert_eq!(browser.texts("article h3"), ["The program asks a question"]);
    assert_eq!(browser.texts("article .consequences li").len(), 2);
    // A failure that is now without a verdict has not got better.
    assert_eq!(browser.text("#changes"), "Since your last try: 4 → no score");
    assert_eq!(browser.texts(".changes .badge"), ["Not checked"; 2]);

    let answer = |text| {
        browser.type_into("[name=answer]", text);
        send(browser, ".answer button");
    };
    answer("please");
    assert!(browser.text(".answer").contains("Your answer please did not get past it"));
    look_at(browser, "question");
    answer("sesame");
    assert_eq!(browser.text("#score"), "10");

    browser.click("nav.back a");
    browser.text(".handout");
    paste(browser, &ASKS.replace("Open", "Open wide"));
    assert_eq!(check(browser), "10");
    let address = browser.run("return document.getElementById('answers-file').pathname.slice(1)");
    server.get(address.as_str().unwrap()).body
}

fn an_endless_loop_is_the_one_thing_to_mend(browser: &Browser) {
    paste(browser, &greet::starting_with("for (;;) puts(\"Again\");"));
    check(browser);
    assert_eq!(browser.text("#first"), "Mend this first");
    assert!(browser.text("[aria-labelledby=first] .message").contains("prints without end"));
    assert!(browser.text("[aria-labelledby=first] .consequences").contains("The sample run"));
    assert!(!browser.text("body").contains("marker"));
}
