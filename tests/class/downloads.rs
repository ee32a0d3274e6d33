//! Each kind of download is recognised unasked, and loses nobody.

use predicates::str::contains;

use crate::class::course::{Course, right, wrong_farewell, wrong_greeting, zip};

#[test]
fn a_folder_may_hold_a_folder_an_archive_or_a_file_for_each_student() {
    let course = Course::new();
    course.write("class/ann/src/main.c", right()).write("class/bob.c", wrong_greeting());
    course.write("class/cy.zip", zip(&[("work/hello.c", &wrong_farewell())]));
    course.write("class/ann.c", wrong_greeting()).write("class/.DS_Store", "");
    course.grade(&["class"]);
    assert_eq!(
        course.grades(&["student", "score", "max_score", "pending", "greeting", "farewell"]),
        ["ann|10|10|0|4|6", "ann.c|6|10|0|0|6", "bob|6|10|0|0|6", "cy|4|10|0|4|0"]
    );
    let report: serde_json::Value =
        serde_json::from_str(&course.read("out/students/cy/report.json")).unwrap();
    assert_eq!(report["score"], 4);
}

#[test]
fn an_entry_that_cannot_be_graded_is_a_row_that_says_why() {
    let course = Course::new();
    course.write("class/ann.c", right()).write("class/bob.zip", "PK\x03\x04 and then nothing");
    course.write("class/cy.pdf", "%PDF").write("class/eve.c", "");
    std::fs::create_dir(course.path("class/dee")).unwrap();
    assert!(
        course.grade(&["class"]).contains("bob: bob.zip is a corrupt archive (it is cut short")
    );
    assert_eq!(
        course.grades(&["student", "status", "pending", "final"]),
        [
            "ann|graded|0|yes",
            "bob|unreadable|10|no",
            "cy|ungradable|10|no",
            "dee|empty|10|no",
            "eve|empty|10|no"
        ]
    );
}

#[test]
fn canvas_names_are_undone_and_namesakes_stay_apart() {
    let course = Course::new();
    let main = format!("#include \"board.h\"\n{}", right());
    let entries = [
        ("doejane_1_2_main-1.c", main.as_str()),
        ("doejane_1_3_board-2.h", "#define SQUARES 30\n"),
        ("doejane_LATE_1042_88311_hello.c", &wrong_greeting()),
        ("roesam_77_text.html", "<p>See my e-mail.</p>"),
        ("notes.txt", "for the marker"),
    ];
    course.write("in.zip", zip(&entries));
    assert!(course.grade(&["in.zip", "--late-penalty", "10%"]).contains("from Canvas"));
    assert_eq!(
        course.grades(&["student", "status", "score", "raw_score", "late"]),
        [
            "doejane_1|graded|10|10|",
            "doejane_1042|graded|5|6|late",
            "notes.txt|unrecognised|0||",
            "roesam_77|empty|0||"
        ]
    );
    assert!(course.path("out/students/doejane_1/files/board.h").exists());
}

#[test]
fn moodle_is_read_in_all_its_layouts() {
    let (course, right) = (Course::new(), right());
    let entries = [
        ("Ann Ash_1_assignsubmission_file_main.c", right.as_str()),
        ("Bob Bay_2_assignsubmission_file_/src/main.c", &right),
        ("Cy Cole_3_assignsubmission_file/main.c", &right),
        ("Cy Cole_3_assignsubmission_onlinetext/onlinetext.html", "<p>Done.</p>"),
        ("Default team_assignsubmission_file/main.c", &right),
    ];
    course.write("in.zip", zip(&entries)).grade(&["in.zip"]);
    assert_eq!(
        course.scores(),
        ["Ann Ash_1|10", "Bob Bay_2|10", "Cy Cole_3|10", "Default team|10"]
    );
}

#[test]
fn blackboard_counts_the_latest_attempt_unless_told_which() {
    let course = Course::new();
    let receipt = "Naam: Jane Doe (j_doe)\n\nBestanden:\n\tOorspronkelijke bestandsnaam: main.c\n\
        \tBestandsnaam: Lab_1_j_doe_attempt_2026-03-02-09-00-00_a8f3\n";
    let entries = [
        ("Lab_1_j_doe_attempt_2026-03-01-21-05-33_main.c", &wrong_greeting()[..]),
        ("Lab_1_j_doe_attempt_2026-03-02-09-00-00_a8f3", &right()),
        ("Lab_1_j_doe_attempt_2026-03-02-09-00-00.txt", receipt),
        ("Lab_1_sroe_attempt_2026-03-01-10-00-00.txt", "Name: Sam Roe (sroe)\n"),
    ];
    course.write("in.zip", zip(&entries)).grade(&["in.zip"]);
    let columns = ["student", "name", "status", "score"];
    assert_eq!(course.grades(&columns), ["j_doe|Jane Doe|graded|10", "sroe|Sam Roe|empty|0"]);
    for (which, score) in
        [("first", "j_doe|6"), ("j_doe=2", "j_doe|10"), ("j_doe=2026-03-01", "j_doe|6")]
    {
        course.grade(&["--attempt", which]);
        assert_eq!(course.scores()[0], score, "{which}");
    }
    course.try_grade(&["--attempt", "jdoe=1"]).code(2).stderr(contains("did you mean `j_doe`"));
}

#[test]
fn brightspace_times_decide_the_attempt_and_the_days_late() {
    let course = Course::new();
    let entries = [
        ("401-88 - Jane Doe-Li - Sep 24, 2026 1126 AM/main.c", &wrong_greeting()[..]),
        ("401-88 - Jane Doe-Li - Sep 24, 2026 926 PM/main.c", &right()),
        ("402-88 - Sam Roe - Sep 26, 2026 1201 AM - main.c", &right()),
        ("index.html", "<html>"),
    ];
    course.write("in.zip", zip(&entries));
    course.grade(&["in.zip", "--due", "2026-09-24", "--late-penalty", "1/day"]);
    assert_eq!(
        course.grades(&["student", "score", "submitted", "late"]),
        ["Jane Doe-Li_401|10|2026-09-24 21:26|", "Sam Roe_402|8|2026-09-26 00:01|2 days late"]
    );
}

#[test]
fn a_gradescope_pair_gets_two_rows_and_one_row_to_mark() {
    let course = Course::with_criteria(crate::class::course::STYLE);
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ann Ash\n    :sid: '007'\n    :email: ann@example.edu\n\
        \x20 - :name: Bob Bay\n    :sid:\n    :email: bob@example.edu\n  :created_at: &1 2026-03-01 12:00:00.000000000 -08:00\n\
        \x20 :results:\n    tests:\n    - name: Nobody\n...\nsubmission_2:\n  :submitters:\n  - :name: Cy Cole\n    :sid: S3\n\
        \x20 :created_at: 2026-03-01 09:00:00 Z\nsubmission_3:\n  :submitters:\n  - :name: Dee Day\n    :sid: S4\n";
    let entries = [
        ("assignment_9_export/submission_metadata.yml", metadata),
        ("assignment_9_export/submission_1/main.c", &right()),
        ("assignment_9_export/submission_2/main.c", &wrong_greeting()),
    ];
    course.write("in.zip", zip(&entries)).grade(&["in.zip"]);
    assert_eq!(
        course.table("marks/marks.csv", &["student"]),
        ["Dee Day_S4", "submission_1", "Cy Cole_S3"]
    );
    course
        .write("out/marks/pat.csv", "student,criterion,points\nsubmission_1,style,7\n")
        .merge(&[]);
    assert_eq!(
        course.grades(&["student", "score", "submitted"]),
        [
            "Ann Ash_007|17|2026-03-01 20:00",
            "Bob Bay_bob@example.edu|17|2026-03-01 20:00",
            "Cy Cole_S3|6|2026-03-01 09:00",
            "Dee Day_S4|0|"
        ]
    );
}

#[test]
fn names_in_gbk_cp437_and_unflagged_utf8_are_decoded() {
    for (raw, name) in
        [(&b"\xd5\xc5\xc8\xfd"[..], "张三"), (b"Jos\x82", "José"), ("Zoë".as_bytes(), "Zoë")]
    {
        // The zip crate flags every name beyond ASCII, so the bytes are put in afterwards.
        let mut archive = zip(&[("QQQQ/main.c", &right()), ("zz/main.c", &right())]);
        while let Some(at) = archive.windows(5).position(|bytes| bytes == b"QQQQ/") {
            archive[at..at + 4].copy_from_slice(raw);
        }
        let course = Course::new();
        course.write("in.zip", archive).grade(&["in.zip"]);
        assert!(course.scores().contains(&format!("{name}|10")), "{:?}", course.scores());
    }
}

#[test]
fn one_download_may_mix_encodings_and_a_gbk_backslash_is_no_folder() {
    let names = [("QQQQ/", &b"\xcd\xf5\xd5\x5c"[..]), ("WWWW/", b"Jos\x82"), ("ZZZZ/", b"M\x81ll")];
    let right = right();
    let mut archive = zip(&[("QQQQ/a.c", &right), ("WWWW/a.c", &right), ("ZZZZ/a.c", &right)]);
    for (stand_in, raw) in names {
        while let Some(at) = archive.windows(5).position(|bytes| bytes == stand_in.as_bytes()) {
            archive[at..at + 4].copy_from_slice(raw);
        }
    }
    let course = Course::new();
    course.write("in.zip", archive).grade(&["in.zip"]);
    assert_eq!(course.scores(), ["José|10", "Müll|10", "王誠|10"]);
}

#[test]
fn gradescope_students_who_share_a_stand_in_for_an_id_stay_two() {
    let course = Course::new();
    let entry = |number, name| {
        format!(
            "submission_{number}:\n  :submitters:\n  - :name: {name}\n    :sid: N/A\n    :email: {name}@example.edu\n"
        )
    };
    course.write("class/submission_metadata.yml", entry(1, "ann") + &entry(2, "bob"));
    course.write("class/submission_1/a.c", right());
    course.write("class/submission_2/a.c", wrong_greeting()).grade(&["class"]);
    assert_eq!(course.grades(&["name", "score"]), ["ann|10", "bob|6"]);
}

#[test]
fn a_later_download_adds_to_the_class_and_an_older_one_takes_nothing_back() {
    let course = Course::new();
    course.write(
        "first.zip",
        zip(&[("ann_1_10_a.c", &wrong_greeting()), ("bob_2_11_a.c", &wrong_farewell())]),
    );
    course.write("second.zip", zip(&[("ann_1_20_a-1.c", &right()), ("cy_3_21_a.c", &right())]));
    for download in ["first.zip", "second.zip", "first.zip"] {
        course.grade(&[download]);
    }
    assert_eq!(course.scores(), ["ann_1|10", "bob_2|4", "cy_3|10"]);
    course.merge(&["--drop", "bob_2"]);
    assert_eq!(course.scores(), ["ann_1|10", "cy_3|10"]);
    assert!(!course.path("out/students/bob_2").exists());
}

#[test]
fn a_roster_names_who_handed_in_nothing_and_who_shares_work() {
    let course = Course::new();
    course.write("class/aash.c", right()).write("class/Team 1/main.c", wrong_greeting());
    let roster = "CS 101\n\nUsername;Name;Group\naash;Ann Ash;\nbbay;Bob Bay;Team 1\nccole;Cy Cole;Team 1\ndday;Dee Day;Team 2\n";
    let printed = course.write("roster.csv", roster).grade(&["class", "--roster", "roster.csv"]);
    assert!(printed.contains("nothing handed in: Dee Day_dday"), "{printed}");
    assert_eq!(
        course.grades(&["name", "status", "score"]),
        ["Ann Ash|graded|10", "Bob Bay|graded|6", "Cy Cole|graded|6", "Dee Day|missing|"]
    );
}

#[test]
fn names_that_only_look_like_canvas_are_a_student_each() {
    let course = Course::new();
    course
        .write("class/lab_1_2_ann.c", right())
        .write("class/lab_1_2_bob.c", right())
        .grade(&["class"]);
    assert_eq!(course.scores(), ["lab_1_2_ann|10", "lab_1_2_bob|10"]);
}

#[test]
fn a_class_that_cannot_be_read_is_refused_before_anything_is_written() {
    let course = Course::new();
    course.try_grade(&["nowhere"]).code(2).stderr(contains("nowhere does not exist"));
    course.write("in.zip", "not a zip").try_grade(&["in.zip"]).code(2).stderr(contains("corrupt"));
    course.try_grade(&[]).code(2).stderr(contains("holds no class yet"));
    assert!(!course.path("out").exists());
}
