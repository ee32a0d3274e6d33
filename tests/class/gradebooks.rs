//! What goes back to the LMS and to the students.

use std::io::Read;

use predicates::str::contains;

use crate::class::course::{Course, STYLE, program, right, wrong_farewell, wrong_greeting, zip};

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Lab 1 (12),Current Score\n\
    \x20   Points Possible,,,,,5.00,25.00,(read only)\n\
    \"Doe, Jane\",1,S1,jdoe,A,4.00,,80\n\
    \"Doe, Jane\",2,S2,jdoe2,A,5.00,,100\n\
    \"Roe, Sam\",3,S3,sroe,A,3.00,1.50,60\n\
    \"Student, Test\",9,,,A,,,\n";

const MOODLE: &str = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,\
    Last modified (submission),Last modified (grade),Feedback comments\n";

#[test]
fn a_canvas_gradebook_is_filled_in_and_scaled_to_its_points() {
    let course = Course::new();
    course.write(
        "in.zip",
        zip(&[("doejane_1_10_a.c", &right()), ("doejane_2_11_a.c", &wrong_greeting())]),
    );
    course.write("book.csv", CANVAS);
    course
        .try_grade(&["in.zip", "--gradebook", "book.csv"])
        .code(2)
        .stderr(contains("`Quiz (11)`, `Lab 1 (12)`"));
    let printed = course.grade(&["in.zip", "--gradebook", "book.csv", "--column", "lab 1"]);
    assert!(printed.contains("Upload out/upload/canvas.csv (2 students)"), "{printed}");
    assert_eq!(
        course.read("out/upload/canvas.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (12)\nPoints Possible,,,,,25\n\
         \"Doe, Jane\",1,S1,jdoe,A,25\n\"Doe, Jane\",2,S2,jdoe2,A,15\n\"Roe, Sam\",3,S3,sroe,A,1.5\n"
    );
}

#[test]
fn a_moodle_group_is_not_mistaken_for_the_student_with_its_number() {
    let course = Course::new();
    let entries = [
        ("Team A_7_assignsubmission_file/a.c", &program("<b>", "Bye.")[..]),
        ("Team B_8_assignsubmission_file/a.c", &right()),
    ];
    let rows = "Participant 7,Ann Ash,,Submitted,Team B,,100.00,Yes,-,-,\n\
        Participant 8,Bob_Bay,,Submitted - 2 hours late,Team A,,100.00,Yes,-,-,\n\
        Participant 9,Cy Cole,,No submission,Team C,,100.00,Yes,-,-,\n";
    course.write("in.zip", zip(&entries)).write("book.csv", format!("{MOODLE}{rows}"));
    course.grade(&["in.zip", "--gradebook", "book.csv"]);
    let columns = ["Identifier", "Grade", "Last modified (grade)"];
    assert_eq!(
        course.table("upload/moodle.csv", &columns),
        ["Participant 7|100|-", "Participant 8|60|-", "Participant 9||-"]
    );
    let comment = &course.table("upload/moodle.csv", &["Feedback comments"])[1];
    assert!(comment.contains("Printed: &lt;b&gt;, Ann!"), "{comment}");
    assert_eq!(course.grades(&["late"]), ["", "1 day late", ""]);

    let file = std::fs::File::open(course.path("out/upload/moodle-feedback.zip")).unwrap();
    let (mut feedback, mut page) = (zip::ZipArchive::new(file).unwrap(), String::new());
    assert_eq!(feedback.len(), 2);
    feedback
        .by_name("Bob Bay_8_assignsubmission_file/report.html")
        .unwrap()
        .read_to_string(&mut page)
        .unwrap();
    assert_eq!(page, course.read("out/students/Bob_Bay_8/report.html"));
    assert!(page.contains("<title>Bob_Bay · "));
}

#[test]
fn moodle_says_how_late_work_is_and_an_extension_counts_against_that() {
    let (course, mut rows) = (Course::new(), String::new());
    for (id, late) in [(1, "2 days 3 hours"), (2, "2 days 3 hours"), (3, "5 mins 1 sec")] {
        course.write(&format!("class/S_{id}_assignsubmission_file/a.c"), right());
        rows += &format!("Participant {id},S,,Submitted - {late} late,,,10.00,Yes,-,-,\n");
    }
    course.write("book.csv", format!("{MOODLE}{rows}"));
    course.grade(&["class", "--gradebook", "book.csv", "--late-penalty", "1/day"]);
    course.write("out/marks/pat.csv", "student,criterion,points\nS_2,extension,1 day\n").merge(&[]);
    assert_eq!(course.scores(), ["S_1|7", "S_2|8", "S_3|9"]);
}

#[test]
fn a_translated_worksheet_with_semicolons_and_decimal_commas_is_filled_in() {
    let course = Course::new();
    course.write("in.zip", zip(&[("Jörg Ast_7_assignsubmission_file/a.c", &wrong_greeting())]));
    let sheet = "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;\
        Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\r\n\
        Teilnehmer/in7;Jörg Ast;j@example.edu;Abgegeben;3,00;12,50;Ja;-;-;\r\n";
    course.write("book.csv", encoding_rs::WINDOWS_1252.encode(sheet).0);
    course.grade(&["in.zip", "--gradebook", "book.csv"]);
    assert_eq!(
        course.table("upload/moodle.csv", &["ID", "Vollständiger Name", "Bewertung"]),
        ["Teilnehmer/in7|Jörg Ast|7.5"]
    );
}

#[test]
fn a_blackboard_sheet_in_utf16_comes_back_quoted_with_its_column_id() {
    let course = Course::new();
    course.write("in.zip", zip(&[("Lab_jdoe_attempt_2026-03-01-21-05-33_a.c", &wrong_greeting())]));
    let sheet = "\u{feff}Last Name\tFirst Name\tUsername\tLab 1 [Total Pts: 50 Score] |123\r\nDoe\tJane\tjdoe\tNeeds Grading\r\n";
    course.write("book.xls", sheet.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    course.grade(&["in.zip", "--gradebook", "book.xls"]);
    assert_eq!(
        course.read("out/upload/blackboard.csv"),
        "\"Last Name\",\"First Name\",\"Username\",\"Lab 1 [Total Pts: 50 Score] |123\"\n\"Doe\",\"Jane\",\"jdoe\",\"30\"\n"
    );
}

#[test]
fn brightspace_namesakes_are_not_guessed_at_and_a_roster_tells_them_apart() {
    let course = Course::new();
    let entries = [
        ("1-88 - Jane Doe - Sep 24, 2026 926 PM/a.c", &right()[..]),
        ("2-88 - Jane Doe - Sep 24, 2026 927 PM/a.c", &wrong_greeting()),
        ("3-88 - Sam Roe - Sep 24, 2026 928 PM/a.c", &wrong_greeting()),
    ];
    let column = "Lab Points Grade <Numeric MaxPoints:20>";
    let book = format!(
        "Username,Last Name,First Name,{column},End-of-Line Indicator\n#jd1,Doe,Jane,,#\n#jd2,Doe,Jane,,#\n#sr,Roe,Sam,,#\n"
    );
    course.write("in.zip", zip(&entries)).write("book.csv", book);
    assert!(
        course
            .grade(&["in.zip", "--gradebook", "book.csv"])
            .contains("Jane Doe_1: several have this name")
    );
    assert_eq!(course.table("upload/brightspace.csv", &[column]), ["", "", "12"]);
    course
        .write("roster.csv", "student,username\nJane Doe_1,jd2\nJane Doe_2,jd1\n")
        .merge(&["--roster", "roster.csv"]);
    assert_eq!(
        course.read("out/upload/brightspace.csv"),
        format!("Username,{column},End-of-Line Indicator\n#jd1,12,#\n#jd2,20,#\n#sr,12,#\n")
    );
}

#[test]
fn pending_scores_are_exported_only_when_the_instructor_says_so() {
    let course = Course::with_criteria(STYLE);
    course.write("in.zip", zip(&[("doejane_1_10_a.c", &right())])).write("book.csv", CANVAS);
    course.grade(&["in.zip", "--gradebook", "book.csv", "--column", "12"]);
    let exported = || {
        (
            course.table("upload/canvas.csv", &["Lab 1 (12)"])[1].clone(),
            course.table("feedback.csv", &["score"]).len(),
        )
    };
    assert_eq!(exported(), (String::new(), 0));
    course.merge(&["--include-pending"]);
    assert_eq!(exported(), ("12.5".into(), 1));
}

#[test]
fn names_like_formulas_stay_text_and_can_still_be_marked() {
    let course = Course::with_criteria(STYLE);
    for name in ["=1+1", "+x", "-x", "@x"] {
        course.write(&format!("class/{name}.c"), right());
    }
    course.grade(&["class"]);
    course.edit("out/marks/marks.csv", ",10,,", ",10,5,");
    course.merge(&[]);
    for table in ["grades.csv", "feedback.csv"] {
        assert_eq!(
            course.table(table, &["student", "name", "score"]),
            ["'+x|'+x|15", "'-x|'-x|15", "'=1+1|'=1+1|15", "'@x|'@x|15"]
        );
    }
}

#[test]
fn a_students_copy_holds_no_hidden_detail_and_no_path_of_the_instructors() {
    let course = Course::new();
    course.write("class/ann.c", wrong_farewell()).write("class/bob.c", wrong_greeting());
    let [spec, class] = ["spec", "class"].map(|name| course.path(name));
    let root = course.path("");
    crate::common::ttygrade()
        .arg("grade")
        .args([spec, class])
        .arg("--out")
        .arg(course.path("out"))
        .assert()
        .success();
    assert!(course.read("out/staff/ann.html").contains("Secretia"));
    for copy in [
        "students/ann/report.html",
        "students/ann/report.json",
        "students/bob/report.json",
        "feedback.csv",
    ] {
        let text = course.read(&format!("out/{copy}"));
        assert!(!text.contains("Secretia") && !text.contains(root.to_str().unwrap()), "{copy}");
    }
    assert!(course.read("out/students/bob/report.json").contains("ttygrade replay hello"));
}

#[test]
fn the_feedback_for_a_program_that_does_not_build_tells_the_cause_once() {
    let course = Course::new();
    course.write("class/ann.c", right().replace("return 0;", "return 0")).grade(&["class"]);
    let feedback = &course.table("feedback.csv", &["feedback"])[0];
    assert!(feedback.starts_with("Say hello: 0 of 10.\n* The program builds: "), "{feedback}");
    assert_eq!(feedback.matches("could not be built").count(), 1, "{feedback}");
}
