//! The instructor's page, in a real browser.

use crate::class::course::{
    Course, SET_UP, STYLE, asking, program, right, wrong_farewell, wrong_greeting,
};
use crate::common::browser::{Browser, ENTER, TAB};

const HOSTILE: &str = "<img src=x onerror=alert(1)> #1?";

/// Enough of their own for two students to be listed as alike.
const COPIED: &str = "int gcd(int a, int b) { while (b) { int r = a % b; a = b; b = r; } return a; }
int digits(long n) { int count = 0; do { count++; n /= 10; } while (n > 0); return count; }
int best(int *all, int n) { int top = 0; for (int i = 1; i < n; i++) if (all[i] > all[top]) top = i; return top; }
";

fn graded_course() -> Course {
    let course = Course::with_criteria(&format!("{SET_UP}{STYLE}"));
    for (name, work) in [
        ("Ann Ash", right() + COPIED),
        ("Bob Bay", wrong_greeting()),
        ("Cy Cole", wrong_farewell()),
        ("Dee Day", asking("How many tiles? ")),
        ("Eli Elm", asking("How many tiles do you want? ")),
        ("Zoë Zed", right() + COPIED),
        (HOSTILE, program("<script>alert(2)</script>", "Bye.")),
    ] {
        course.write(&format!("class/{name}/main.c"), work);
    }
    course.write("class/Fay Fir.zip", "PK\x03\x04");
    course
        .write("out/marks/pat.csv", "student,criterion,points\nAnn Ash,style,9\nBob Bay,style,6\n");
    course.grade(&["class"]);
    course
}

#[test]
fn the_index_shows_the_class_and_works_from_the_keyboard() {
    let Some(browser) = Browser::start() else { return };
    let course = graded_course();
    browser.open_file(&course.path("out/index.html"));
    let students = || browser.texts("#class tbody th");
    assert_eq!(students().len(), 8);
    assert_eq!(students()[0], HOSTILE);
    assert_eq!(browser.texts(".tiles dd"), ["8", "44%", "2", "6"]);
    assert_eq!(browser.texts(".rates .number")[2..], ["3 / 7", "4 / 7", "5 / 5", "by a marker"]);
    let mistakes = browser.texts(".mistakes summary");
    assert!(mistakes.contains(&"4 students The greeting: wrong text".into()), "{mistakes:?}");
    assert!(browser.text(".stuck summary").contains("2 stuck How many tiles"));
    assert!(browser.text("#remarks").contains("Fay Fir.zip is a corrupt archive"));

    for (name, width, dark) in
        [("light", 1200, false), ("dark", 1200, true), ("narrow", 380, false)]
    {
        browser.emulate(width, dark);
        assert!(!browser.scrolls_sideways(), "{name}");
        browser.screenshot(&format!("index-{name}"));
        browser.run("document.querySelectorAll('details').forEach(one => one.open = true)");
    }
    assert!(browser.text(".waiting").contains("ttygrade play spec 'out/students/Dee Day/files'"));
    assert_eq!(browser.run("return document.querySelectorAll('img, main script').length"), 0);

    // Past the table itself and its first heading lies the Score heading.
    browser.press(&format!("/{TAB}{TAB}{TAB}{ENTER}{ENTER}"));
    assert_eq!(students()[..2], ["Ann Ash", "Bob Bay"]);
    browser.press("/zoe");
    assert_eq!(students(), ["Zoë Zed"]);

    browser.open_file(&course.path("out/similarity.html"));
    assert!(browser.text(".pair h2").contains("Zoë Zed"));
    browser.audit("similarity");
    browser.click("nav a");
    browser.press("/greeting wrong text");
    assert_eq!(students(), [HOSTILE, "Bob Bay", "Dee Day", "Eli Elm"]);
    browser.click("#class tbody th a");
    assert_eq!(browser.text("#score"), "11");
    assert_eq!(
        browser.run("return document.querySelector('.back a').getAttribute('href')"),
        "../index.html"
    );
    browser.back();
    assert_eq!(students().len(), 4);
    browser.audit("index");
    assert_eq!(browser.errors(), Vec::<String>::new());
}

#[test]
fn reports_and_the_index_agree_with_the_marks() {
    let course = Course::with_criteria(STYLE);
    course.write("class/ann.c", right()).write("class/bob.c", wrong_greeting());
    course.write("class/cy.c", right()).write("class/dee.c", "").write("class/eli.c", "int main(");
    let rows = "ann,style,9.5,Nearly\nbob,style,10\nbob,greeting,waived,Our slip\ncy,final score,0,Copied\n";
    course.write(
        "out/marks/pat.csv",
        format!("student,criterion,points,reason\n{rows}ann,greeting,,Nice work\n"),
    );
    course.grade(&["class"]);
    for (page, told, untold) in [
        (
            "students/ann/report",
            &["has been marked", "Nearly", "Nice work"][..],
            &["to mend", "Partly", "../index"][..],
        ),
        ("students/bob/report", &["Waived: Our slip"], &["to mend", "Failed", "Waiting"]),
        ("students/cy/report", &["A marker set the score", "Copied"], &["Waiting", "For a marker"]),
        ("students/dee/report", &["Nothing could be checked."], &["passed.", "No mistake"]),
        ("index", &["Our slip", "Copied", "does not build"], &["wrong text", "program crashes"]),
    ] {
        let text = course.read(&format!("out/{page}.html"));
        let body = text.split_once("<body>").unwrap().1;
        told.iter().for_each(|words| assert!(body.contains(words), "{page} lacks {words}"));
        untold.iter().for_each(|words| assert!(!body.contains(words), "{page} has {words}"));
    }
}
