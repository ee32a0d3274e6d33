//! What a student does in a browser. Starting one is costly, so each test tells a longer story.

mod errors;
mod main_path;
mod mending;
mod questions;

use serde_json::json;

use crate::common::browser::{Browser, eventually};

/// Clicks a form's button, and waits for the page that ends the check: a report or an error.
fn send(browser: &Browser, button: &str) {
    browser.run("window.isOldPage = true");
    browser.click(button);
    let arrived = "return !window.isOldPage && document.readyState === 'complete'
        && !document.querySelector('.waiting')";
    eventually("the next page", || (browser.run(arrived) == true).then_some(()));
}

/// Sends the upload form, and gives the report's score.
fn check(browser: &Browser) -> String {
    send(browser, "#send");
    browser.text("#score")
}

fn paste(browser: &Browser, program: &str) {
    browser.run(&format!(
        "const field = document.querySelector('#paste textarea');
        field.closest('details').open = true;
        field.value = {};
        field.dispatchEvent(new Event('input'));",
        json!(program)
    ));
}

fn drop_a_file(browser: &Browser, name: &str, text: &str) {
    browser.run(&format!(
        "const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([{}], {}));
        document.querySelector('.drop').dispatchEvent(new DragEvent('drop', {{ dataTransfer, bubbles: true }}));",
        json!(text),
        json!(name)
    ));
    let is_listed = || browser.texts("#chosen code").iter().any(|path| path == name).then_some(());
    eventually("the dropped file", is_listed);
}

/// Every page has its landmarks, passes the audit, and names nothing that needs a terminal.
fn look_at(browser: &Browser, page: &str) {
    assert_eq!(browser.texts("body > header h1, body > main, body > footer").len(), 3, "{page}");
    let words = browser.run("return document.querySelector('main').textContent").to_string();
    for jargon in ["--main", "--answers", "ttygrade ", "curl", "EOCD", "{{"] {
        assert!(!words.contains(jargon), "{page} says {jargon}");
    }
    browser.audit(page);
    // A refusal's status is logged as an error.
    let mut errors = browser.errors();
    errors.retain(|error| !error.contains("the server responded with a status of 4"));
    assert_eq!(errors, [""; 0], "{page}");
}
