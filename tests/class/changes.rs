//! No grade changes unseen: resubmissions, stale marks, the history, and a damaged store.

use predicates::str::contains;

use crate::class::course::{
    Course, SET_UP, STYLE, asking, right, wrong_farewell, wrong_greeting, zip,
};

const HEADER: &str = "student,criterion,points,reason\n";

#[test]
fn an_old_download_undoes_no_resubmission_unless_a_person_says_so() {
    let course = Course::new();
    course.write("first/ann.c", wrong_greeting()).grade(&["first"]);
    let printed = course.write("later/ann.c", right()).grade(&["later"]);
    assert!(printed.contains("ann: 6 → 10 (greeting +4): resubmission"), "{printed}");
    let printed = course.grade(&["first"]);
    assert!(printed.contains("older work, and the newer stays; --attempt 'ann=1'"), "{printed}");
    assert_eq!(course.scores(), ["ann|10"]);
    assert!(course.merge(&["--attempt", "ann=1"]).contains("ann: 10 → 6"));
}

#[test]
fn a_mark_on_other_work_is_held_back_until_it_is_confirmed() {
    let course = Course::new();
    course.write("class/bob.c", "").grade(&["class"]);
    course.edit("out/marks/marks.csv", "final score,10,,", "final score,10,0,Empty file");
    course.merge(&[]);
    assert_eq!(course.grades(&["score", "final"]), ["0|yes"]);

    assert!(course.write("class/bob.c", right()).grade(&["class"]).contains("held back"));
    assert_eq!(course.grades(&["score", "final"]), ["10|no"]);
    assert_eq!(course.table("feedback.csv", &["student"]), [""; 0]);
    let version = course.table("marks/marks.csv", &["version"]).remove(0);
    course.edit("out/marks/marks.csv", &version, "ok");
    assert!(course.merge(&[]).contains("bob: 10 → 0"));
    assert_eq!(course.grades(&["score", "final"]), ["0|yes"]);
}

#[test]
fn a_mark_is_held_back_when_the_points_change_and_flagged_when_the_checks_can_judge() {
    let course = Course::with_criteria(&format!("{SET_UP}{STYLE}"));
    course.write("class/ann.c", asking("Tiles? ")).grade(&["class"]);
    course.write("out/marks/pat.csv", format!("{HEADER}ann,style,7\nann,set-up,1\n")).merge(&[]);
    assert_eq!(course.grades(&["style", "set-up", "final"]), ["7|1|yes"]);

    course.edit("out/answers.txt", "# Tiles =>", "Tiles => 30");
    assert!(course.grade(&[]).contains("the checks can now judge set-up"));
    course.edit("spec/spec.toml", "points = 10", "points = 20");
    assert!(course.grade(&[]).contains("the points of style have changed"));
    assert_eq!(course.grades(&["style", "set-up", "final"]), ["|1|no"]);
}

#[test]
fn each_run_lists_its_own_moves_and_the_history_keeps_them_all() {
    let course = Course::with_criteria(STYLE);
    course.write("class/ann.c", right()).write("class/bob.c", wrong_greeting()).grade(&["class"]);
    let moves = |file| course.table(file, &["student", "criterion", "change", "cause"]);
    course.merge(&["--waive", "greeting=The handout was unclear"]);
    assert_eq!(moves("changes.csv"), ["bob|greeting|4|waiver"]);
    course.write("out/marks/pat.csv", format!("{HEADER}ann,style,7\n")).merge(&[]);
    assert_eq!(moves("changes.csv"), ["ann|style|7|mark"]);

    assert!(!course.merge(&[]).contains("Moved"));
    assert!(!course.path("out/changes.csv").exists());
    assert_eq!(moves("history.csv"), ["bob|greeting|4|waiver", "ann|style|7|mark"]);
    course.merge(&["--drop", "bob"]);
    for page in ["history.csv", "grades.csv", "index.html", "similarity.html", "marks/marks.csv"] {
        let text = std::fs::read_to_string(course.path("out").join(page)).unwrap_or_default();
        assert!(!text.contains("bob"), "{page}");
    }
}

#[test]
fn a_damaged_store_is_rebuilt_and_keeps_the_floor() {
    let course = Course::new();
    course.write("class/ann.c", right()).grade(&["class", "--never-lower"]);
    course.edit("spec/transcripts/greeting.txt", "Hello", "Hi");
    course.grade(&[]);
    let results = course.path("out/.ttygrade/results").read_dir().unwrap();
    let state = ["class.json", "ledger.json", "history.json"]
        .map(|name| course.path("out/.ttygrade").join(name));
    for file in results.map(|entry| entry.unwrap().path()).chain(state) {
        std::fs::File::options().write(true).open(file).unwrap().set_len(20).unwrap();
    }
    assert!(!course.grade(&[]).contains("Moved"));
    assert_eq!(course.grades(&["score", "raw_score", "final"]), ["10|6|yes"]);

    course.write("out/.ttygrade/class.json", "{").write("out/.ttygrade/spare/class.json", "{");
    course.try_grade(&[]).code(3).stderr(contains("delete it, and grade every download again"));
}

#[test]
fn no_student_vanishes_and_no_link_is_followed() {
    let course = Course::new();
    course.write("class/bob/main.c", right()).write("class/bob/.ttygrade/lock", "");
    std::os::unix::fs::symlink("../spec", course.path("class/eve")).unwrap();
    course.grade(&["class"]);
    assert_eq!(course.grades(&["student", "status"]), ["bob|graded", "eve|unreadable"]);
    assert!(!course.path("out/students/eve/files/spec.toml").exists());
}

/// Worksheets of OpenDocument, whose cells are numbers wherever they can be.
fn workbook(worksheets: &[&[&[&str]]]) -> Vec<u8> {
    let cell = |text: &&str| match text.parse::<f64>() {
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let row = |cells: &&[&str]| {
        format!("<table:table-row>{}</table:table-row>", String::from_iter(cells.iter().map(cell)))
    };
    let worksheet = |(name, rows): (usize, &&[&[&str]])| {
        let rows = String::from_iter(rows.iter().map(row));
        format!(r#"<table:table table:name="{name}">{rows}</table:table>"#)
    };
    let tables = String::from_iter(worksheets.iter().enumerate().map(worksheet));
    let content = format!("<office:document-content>{tables}</office:document-content>");
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

#[test]
fn workbooks_and_comments_are_read_and_litter_is_not() {
    let course = Course::with_criteria(STYLE);
    course.write("class/ann.c", right());
    course.write("roster.ods", workbook(&[&[&["username", "name"], &["ann", "Ann Ash"]]]));
    let marks: [&[&str]; 2] = [&["student", "criterion", "points"], &["ann", "style", "7.5"]];
    course.write("out/marks/pat.ods", workbook(&[&marks]));
    course.write("out/marks/kim.csv", format!("{HEADER}ann,greeting,,Nice work\n"));
    for litter in ["desktop.ini", "kim.csv:Zone.Identifier", ".~lock.pat.ods#", "~$pat.xlsx"] {
        course.write(&format!("out/marks/{litter}"), "[ZoneTransfer]\r\n");
    }
    assert!(!course.grade(&["class", "--roster", "roster.ods"]).contains("Look at"));
    assert_eq!(course.grades(&["name", "score", "final"]), ["Ann Ash|17.5|yes"]);

    course.write("out/marks/kim.csv", format!("{HEADER}ann,greeting,3,5\n"));
    course.try_merge(&[]).code(2).stdout(contains("a decimal comma"));
    course.write("out/marks/from-lee/marks.csv", HEADER);
    course.try_merge(&[]).stdout(contains("marks/from-lee is left out"));
}

#[test]
fn a_gradebook_with_a_worksheet_for_each_section_gives_everyone_their_own_mark() {
    let course = Course::new();
    let header = ["Username", "Lab Points Grade MaxPoints:10", "End-of-Line Indicator"];
    let sections: [&[&[&str]]; 2] =
        [&[&header, &["ann", "-", "#"]], &[&header, &["bob", "-", "#"]]];
    course.write("class/ann.c", right()).write("class/bob.c", wrong_greeting());
    course.write("book.ods", workbook(&sections)).grade(&["class", "--gradebook", "book.ods"]);
    assert_eq!(course.table("upload/brightspace.csv", &header[..2]), ["ann|10", "bob|6"]);
}

#[test]
fn a_change_to_one_criterion_gives_what_grading_everything_again_would() {
    let rule =
        "[[criteria]]\nid = \"plain\"\ntitle = \"Plain\"\npoints = 2\ntranscripts = [\"plain\"]\n";
    let memory = "[[criteria]]\nid = \"memory\"\ntitle = \"Memory\"\npoints = 0\nmemory = {}\n";
    let course = Course::with_criteria(&format!("{rule}{memory}"));
    course.write("spec/transcripts/plain.txt", "Name? [[Bo]]\n{{...}}\n");
    course.write("class/ann.c", wrong_farewell()).grade(&["class"]);
    let report = || {
        let text = course.read("out/students/ann/report.json");
        let mut report: serde_json::Value = serde_json::from_str(&text).unwrap();
        report["timing"].take();
        report
    };
    for (file, from, to, score) in [
        ("spec.toml", "points = 4", "points = 8", "ann|10"),
        ("transcripts/plain.txt", "{{...}}", "Hey, Bo!\n{{...}}", "ann|8"),
    ] {
        course.edit(&format!("spec/{file}"), from, to);
        assert!(course.grade(&[]).contains("only what has changed was judged again"), "{file}");
        assert_eq!(course.scores(), [score]);
        let in_part = report();
        course.grade(&["--redo"]);
        assert_eq!(in_part, report());
    }
    assert!(!course.grade(&["--seed", "2"]).contains("only what has changed"));
}
