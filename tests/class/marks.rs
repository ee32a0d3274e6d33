//! Marks by a person.

use predicates::str::contains;

use crate::class::course::{Course, STYLE, right, wrong_farewell, wrong_greeting, zip};

const HEADER: &str = "student,criterion,points,reason\n";

/// Ann has 10 of 20 and Bob 6, and both wait for the 10 points of `style`.
fn graded_course() -> Course {
    let course = Course::with_criteria(STYLE);
    course.write("class/ann.c", right()).write("class/bob.c", wrong_greeting()).grade(&["class"]);
    course
}

#[test]
fn each_marker_fills_in_a_sheet_and_the_raw_score_stays_beside_the_final_one() {
    let course = graded_course();
    course.merge(&["--markers", "pat,kim"]);
    assert!(!course.path("out/marks/marks.csv").exists());
    course.edit(
        "out/marks/pat.csv",
        "ann,ann,style,10,,",
        "ann,ann,style,10,7.5,Name your variables",
    );
    course.merge(&[]);
    let columns = ["student", "score", "raw_score", "pending", "final", "style"];
    assert_eq!(course.grades(&columns), ["ann|17.5|10|0|yes|7.5", "bob|6|6|10|no|"]);
    assert!(course.read("out/students/ann/report.html").contains("Name your variables"));
    assert_eq!(course.table("marks/kim.csv", &["student"]), ["bob"]);
}

#[test]
fn a_sheet_that_was_touched_is_never_written_again() {
    let course = graded_course();
    course.edit("out/marks/marks.csv", "ann,ann,style,10,,", "ann,ann,style,10,7,");
    let filled = course.read("out/marks/marks.csv");
    course.write("class/cy.c", wrong_farewell()).grade(&["class"]);
    assert_eq!(course.read("out/marks/marks.csv"), filled);
    assert_eq!(course.table("marks/marks-2.csv", &["student", "criterion"]), ["cy|style"]);
}

#[test]
fn a_sheet_gives_the_same_marks_however_it_was_saved() {
    let course = graded_course();
    let german = "Lab 1;;\r\n\r\nStudent;Criterion;Points\r\n ANN ;Style;7,5\r\n;;\r\n";
    let utf16 = format!("\u{feff}{}", german.replace(';', "\t"));
    for saved in [
        format!("\u{feff}sep=;\r\n{german}").into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"points,student,criterion\r\"7,5\",ann,style".to_vec(),
        format!("{HEADER}ann,style,75%\n").into_bytes(),
    ] {
        course.write("out/marks/pat.csv", &saved).merge(&[]);
        assert_eq!(course.scores()[0], "ann|17.5", "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn conflicting_marks_are_reported_and_hold_the_student_back_until_settled() {
    let course = graded_course();
    course.write("out/marks/pat.csv", format!("{HEADER}ann,style,7\nbob,style,5\n"));
    course.write("out/marks/kim.csv", format!("{HEADER}ann,style,9\nbob,style,5.0\n"));
    course
        .try_merge(&[])
        .code(2)
        .stdout(contains("conflict: 9 in marks/kim.csv:2 and 7 in marks/pat.csv:2"));
    assert_eq!(course.grades(&["score", "final"]), ["10|no", "11|yes"]);
    course.write("out/marks/final.csv", format!("{HEADER}ann,style,8\n")).merge(&[]);
    assert_eq!(course.grades(&["score", "final"]), ["18|yes", "11|yes"]);
}

#[test]
fn a_row_that_cannot_be_used_is_named_with_its_cause() {
    let course = graded_course();
    for (row, cause) in [
        ("ann,style,11", "11 is not between 0 and 10"),
        ("ann,style,good", "`good` is not a number"),
        ("ann,styel,5", "did you mean `style`"),
        ("anne,style,5", "no student `anne`"),
        ("ann,style,7,5,tidy", "more cells than the header"),
        ("ann,extension,03/04/2026", "the day or the month first"),
    ] {
        course.write("out/marks/pat.csv", format!("{HEADER}{row}\n"));
        course.try_merge(&[]).code(2).stdout(contains("marks/pat.csv:2: ")).stdout(contains(cause));
        assert_eq!(course.grades(&["score", "final"])[0], "10|no");
    }
    course.write("out/marks/pat.csv", format!("{HEADER}ann,style,5,\"Tidy\nbob,style,2\n"));
    course.try_merge(&[]).code(2).stderr(contains("a quote on line 2 is never closed"));
    course.write("out/marks/pat.csv", zip(&[("xl/workbook.xml", "")]));
    course.try_merge(&[]).code(2).stderr(contains("save it as CSV"));
}

#[test]
fn overrides_late_penalties_and_extensions_apply() {
    let (course, work) = (Course::new(), wrong_greeting());
    let names =
        ["a", "b", "c", "d", "e"].map(|who| format!("Lab_{who}_attempt_2026-03-03-08-00-00_a.c"));
    course.write("in.zip", zip(&names.each_ref().map(|name| (name.as_str(), work.as_str()))));
    let rows = "b,extension,1 day,ill\nc,extension,2026-03-04\nc,greeting,3\nc,adjustment,-0.5\nd,late penalty,-5%\ne,final score,9\n";
    course.write("out/marks/pat.csv", format!("{HEADER}{rows}"));
    course.grade(&["in.zip", "--due", "2026-03-01 23:59", "--late-penalty", "10%/day"]);
    assert_eq!(
        course.grades(&["student", "score", "raw_score", "late_penalty"]),
        ["a|4|6|2", "b|5|6|1", "c|8.5|6|0", "d|5.5|6|0.5", "e|9|6|2"]
    );
}

#[test]
fn marks_survive_a_regrade_and_are_flagged_when_what_they_marked_has_changed() {
    let course = graded_course();
    course.edit("out/marks/marks.csv", "ann,ann,style,10,,", "ann,ann,style,10,7,");
    course.write("out/marks/pat.csv", format!("{HEADER}bob,greeting,2,Near enough\n"));
    course.write("class/ann.c", wrong_farewell());
    course.edit("spec/transcripts/greeting.txt", "Hello", "{{/Hello|Hey/}}");
    course.grade(&["class"]);
    assert_eq!(
        course.grades(&["score", "notes"]),
        [
            "4|marks/marks.csv:2: the submission has changed since style was marked, so that mark is held back until it is confirmed",
            "8|marks/pat.csv:2: the criterion has changed since greeting was marked"
        ]
    );
    course.edit("out/marks/pat.csv", "Near enough", "Still near enough");
    course.merge(&[]);
    assert_eq!(course.grades(&["score", "notes"])[1], "8|");
}

#[test]
fn a_regrade_lists_who_moved_and_can_be_forbidden_to_lower_a_mark() {
    let course = Course::new();
    course.write("class/ann.c", right()).write("class/bob.c", wrong_greeting()).grade(&["class"]);
    course.edit("spec/transcripts/greeting.txt", "Hello", "Hi");
    let printed = course.grade(&[]);
    assert!(
        printed.contains("ann: 10 → 6 (greeting -4)")
            && printed.contains("bob: 6 → 10 (greeting +4)"),
        "{printed}"
    );
    assert_eq!(
        course.table("changes.csv", &["student", "criterion", "change"]),
        ["ann|greeting|-4", "bob|greeting|4"]
    );
    course.merge(&["--never-lower"]);
    assert_eq!(course.grades(&["score", "raw_score"]), ["10|6", "10|10"]);
    course.grade(&["--seed", "2"]);
    assert_eq!(course.scores(), ["ann|10", "bob|10"]);
}

#[test]
fn a_waived_criterion_gives_everyone_its_points_until_the_waiver_is_deleted() {
    let course = graded_course();
    course.try_merge(&["--waive", "greting"]).code(2).stderr(contains("did you mean `greeting`"));
    course.merge(&["--waive", "greeting"]);
    course.grade(&["class"]);
    assert_eq!(course.grades(&["score", "raw_score"]), ["10|10", "10|6"]);
    course.write("out/settings.toml", "format = 1\n").merge(&[]);
    assert_eq!(course.scores(), ["ann|10", "bob|6"]);
}
