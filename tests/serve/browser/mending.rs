//! The newest code is what is checked, and the report stays readable.

use super::{check, drop_a_file, paste};
use crate::common::browser::Browser;
use crate::common::folder;
use crate::common::greet::{self, RIGHT};
use crate::serve::server::Server;

#[test]
fn the_newest_code_is_checked_and_held_against_the_last_upload() {
    let server = Server::start(&[]);
    let Some(browser) = Browser::start() else { return };
    let project = folder(&[("lab/main.c", greet::without_comma())]);
    let mut zip = std::process::Command::new("zip");
    assert!(zip.args(["-qr", "lab.zip", "lab"]).current_dir(&project).status().unwrap().success());

    for (picker, old) in [("#folder", "lab"), ("#files", "lab.zip")] {
        browser.open(&server.url(""));
        browser.type_into(picker, project.path().join(old).to_str().unwrap());
        browser.text("#chosen code");
        drop_a_file(&browser, "main.c", RIGHT);
        assert_eq!(check(&browser), "10", "beside {old}");
        assert!(
            browser.text("main").contains("The file main.c that you added was checked in place of")
        );
    }
    paste(&browser, RIGHT);
    drop_a_file(&browser, "main.c", &greet::without_comma());
    assert_eq!(check(&browser), "2", "the file is newer than the text");
    paste(&browser, RIGHT);
    assert_eq!(check(&browser), "10");

    browser.back();
    assert_eq!(browser.text("#score"), "2");
    let chatty = "for (int i = 0; i < 30; i++) printf(\"%d\\n\", i);\n    printf(\"Hello,";
    paste(&browser, &RIGHT.replace("printf(\"Hello,", chatty));
    assert_eq!(check(&browser), "2");
    assert_eq!(browser.text("#changes"), "Since your last try: 10 → 2");
    assert_eq!(browser.texts(".changes .badge"), ["Worse"; 2]);

    the_steppers_buttons_stay_under_the_pointer(&browser);
    the_rubric_is_readable_on_a_phone_with_large_text(&browser);
}

fn the_steppers_buttons_stay_under_the_pointer(browser: &Browser) {
    browser.click(".playback summary");
    browser.run("scrollBy(0, document.querySelector('.screen').getBoundingClientRect().top + 200)");
    let place =
        "const { x, y } = document.querySelector('.stepper button').getBoundingClientRect();
        return new Promise(done => requestAnimationFrame(() => done([x, y])))";
    let before = browser.run(place);
    for label in ["Input 1 of 2", "Before any input"] {
        browser.click(".stepper button");
        assert_eq!((browser.text(".stepper output"), &browser.run(place)), (label.into(), &before));
    }
}

fn the_rubric_is_readable_on_a_phone_with_large_text(browser: &Browser) {
    browser.emulate(320, false);
    browser.run("document.documentElement.style.fontSize = '200%'");
    browser.screenshot("large-text");
    assert!(!browser.scrolls_sideways());
    let broken_words = browser.run(
        "const texts = document.createTreeWalker(document.querySelector('.rubric'), NodeFilter.SHOW_TEXT);
        const [range, broken] = [new Range(), []];
        while (texts.nextNode()) {
            for (const { 0: word, index } of texts.currentNode.data.matchAll(/\\w+/g)) {
                range.setStart(texts.currentNode, index);
                range.setEnd(texts.currentNode, index + word.length);
                if (range.getClientRects().length > 1) broken.push(word);
            }
        }
        return broken",
    );
    assert_eq!(broken_words, serde_json::json!([]));
}
