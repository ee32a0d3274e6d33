//! What the server does, without a browser.

use predicates::str::contains;
use serde_json::{Value, json};

use super::{Marker, Server, curl};
use crate::class::course::{Course, SET_UP, STYLE, asking, right, wrong_farewell, wrong_greeting};
use crate::common::browser::eventually;

/// Ann has 10 of 20 and Bob 6, and both wait for the 10 points of `style`.
fn graded_course() -> Course {
    let course = Course::with_criteria(STYLE);
    course.write("class/ann.c", right()).write("class/bob.c", wrong_greeting()).grade(&["class"]);
    course
}

#[test]
fn nothing_is_shown_or_changed_without_the_key_or_from_another_site() {
    let course = graded_course();
    let server = Server::start(&course);
    assert!(server.url.starts_with("http://127.0.0.1:"), "{}", server.url);
    assert_eq!(curl(&[&server.url]).0, 200);
    let mark = server.marker("pat").draft("ann", "style", json!({ "points": "1" })).to_string();
    let post = |url: &str, header: &str| {
        curl(&[
            url,
            "--header",
            "Content-Type: application/json",
            "--header",
            header,
            "--data",
            &mark,
        ])
    };
    for path in ["", "mark", "download", "grades.csv"] {
        let address = server.address_of(path);
        for wrong in [address.split('?').next().unwrap(), &address[..address.len() - 1]] {
            assert_eq!((curl(&[wrong]).0, post(wrong, "Accept: */*").0), (403, 403), "{wrong}");
        }
    }
    for header in ["Origin: http://example.org", "Sec-Fetch-Site: same-site", "Host: example.org"] {
        assert_eq!(post(&server.address_of("mark"), header).0, 403, "{header}");
    }
    assert!(!course.path("out/marks/browser.csv").exists());
    let download = |file| curl(&[&format!("{}&file={file}", server.address_of("download"))]).0;
    assert_eq!(["grades.csv", ".ttygrade/class.json"].map(download), [200, 404]);

    let second = crate::common::ttygrade().arg("mark").arg(course.path("out")).assert();
    second.code(2).stderr(contains("another `ttygrade mark` serves"));
    let old = server.url.clone();
    server.stop();
    assert_ne!(Server::start(&course).url, old);
}

#[test]
fn a_mark_survives_a_kill_and_is_one_with_the_sheets() {
    let course = graded_course();
    let server = Server::start(&course);
    let pat = server.marker("pat");
    assert_eq!(pat.mark("ann", "style", json!({ "points": "7,5", "reason": "=Tidy" })), 17.5);
    course.edit("out/marks/marks.csv", "bob,bob,style,10,,", "bob,bob,style,10,3,");
    assert_eq!(pat.find("bob")["score"], 9);
    assert_eq!(pat.mark("bob", "style", json!({ "points": "4" })), 10);
    let url = server.url.clone();
    drop(server);

    assert!(course.merge(&[]).contains("ann: 10 → 17.5 (style +7.5): mark"));
    assert_eq!(course.grades(&["score", "final"]), ["17.5|yes", "10|yes"]);
    assert_eq!(course.table("marks/browser.csv", &["reason", "marker"]), ["'=Tidy|pat", "|pat"]);
    let server = Server::start(&course);
    assert_eq!(server.url.split_once('?').unwrap().1, url.split_once('?').unwrap().1);
    assert_eq!(server.marker("pat").mark("bob", "style", json!({})), 6);
    assert!(server.stop().contains("bob: 10 → 6 (style -4): mark"));
}

#[test]
fn the_index_is_served_with_the_latest_marks_and_only_under_the_key() {
    let course = graded_course();
    let server = Server::start(&course);
    let (root, key) = server.url.split_once("?key=").unwrap();
    assert!(curl(&[&server.url]).1.contains(&format!("href=\"results/{key}/index.html\"")));
    server.marker("pat").mark("ann", "style", json!({ "points": "7" }));
    let get = |key: &str, file| curl(&[&format!("{root}results/{key}/{file}")]);
    assert!(get(key, "index.html").1.contains("10 → 17 (style +7): mark"));
    let files = ["staff/ann.html", "similarity.html", "grades.csv", ".ttygrade/marking.json"];
    assert_eq!(files.map(|file| get(key, file).0), [200, 200, 200, 404]);
    assert_eq!(get(&key[1..], "index.html").0, 403);
}

#[test]
fn opening_a_page_leaves_what_was_published_as_it_is() {
    let course = graded_course();
    let server = Server::start(&course);
    let (root, key) = server.url.split_once("?key=").unwrap();
    let pat = server.marker("pat");
    pat.ask("publish", json!({ "include_pending": true }));
    let files = ["feedback.csv", "grades.csv", "index.html", "staff/ann.html"];
    let published = || files.map(|file| course.read(&format!("out/{file}")));
    let before = published();
    assert!(before[0].contains("bob"));
    pat.mark("ann", "style", json!({ "points": "7", "reason": "Tidy enough" }));
    let get = |file| curl(&[&format!("{root}results/{key}/{file}")]).1;
    assert!(get("index.html").contains("shows the latest marks"));
    assert!(get("staff/ann.html").contains("Tidy enough"));
    assert_eq!(published(), before);
}

#[test]
fn two_markers_are_dealt_different_students_and_cannot_overwrite_each_other_unseen() {
    let course = graded_course();
    let server = Server::start(&course);
    let [pat, kim, lee] = ["pat", "kim", "lee"].map(|name| server.marker(name));
    let dealt =
        |marker: &Marker| marker.ask("next", json!({}))["shown"]["marks"]["student"]["name"].take();
    assert_eq!([&pat, &kim, &lee].map(dealt), [json!("ann"), json!("bob"), Value::Null]);
    pat.ask("leave", Value::Null);
    assert_eq!(dealt(&lee), "ann");
    assert_eq!(kim.open("ann")["also_with"], "lee");

    let mut late = kim.draft("ann", "style", json!({ "points": "2" }));
    let first = lee.draft("ann", "style", json!({ "points": "9" }));
    // The second time is after an answer that was lost.
    assert_eq!(lee.ask("mark", first.clone()), lee.ask("mark", first));
    let (status, refusal) = kim.try_ask("mark", &late);
    assert_eq!((status, &refusal["theirs"]["rows"][0]["marker"]), (409, &json!("lee")));
    assert_eq!(kim.find("ann")["score"], 19);
    late["seen"] = refusal["theirs"]["seen"].clone();
    assert_eq!(kim.ask("mark", late)["marks"]["student"]["score"], 12);
}

#[test]
fn a_rubric_item_changes_for_everyone_who_has_it_and_comments_reach_the_report() {
    let course = graded_course();
    let server = Server::start(&course);
    let pat = server.marker("pat");
    let item = |points: i32| json!({ "id": "i1", "criterion": "style", "points": points, "text": "Short names" });
    let change = |before: Value, after: Value| {
        let student = pat.find("ann")["id"].take();
        pat.try_ask("item", &json!({ "student": student, "before": before, "after": after })).0
    };
    assert_eq!(change(Value::Null, item(-11)), 422);
    assert_eq!(change(Value::Null, item(-2)), 200);
    let given = ["ann", "bob"].map(|name| pat.mark(name, "style", json!({ "items": ["i1"] })));
    assert_eq!(given, [18, 14]);
    assert_eq!([change(item(-2), item(-3)), change(item(-2), item(-4))], [200, 409]);
    assert_eq!(["ann", "bob"].map(|name| pat.find(name)["score"].take()), [17, 13]);

    let file = pat.open("ann")["work"]["files"][0]["id"].take();
    let comment = |line: usize| {
        let mut draft =
            pat.draft("ann", "style", json!({ "points": "-1", "reason": "<b>What is n?" }));
        (draft["line"], draft["seen"]) = (json!([file, line]), json!(""));
        pat.try_ask("mark", &draft).0
    };
    assert_eq!([comment(300), comment(3)], [404, 200]);
    pat.ask("publish", json!({ "include_pending": false }));
    assert_eq!(course.scores(), ["ann|16", "bob|13"]);
    let feedback = curl(&[&format!("{}&file=feedback.csv", server.address_of("download"))]).1;
    for told in ["Short names (-3)", "Comment on ann.c:3 (-1): <b>What is n?"] {
        assert!(feedback.contains(told), "{feedback}");
    }
    assert_eq!(change(item(-3), Value::Null), 200);
    assert_eq!(pat.find("bob")["to_do"], json!(["style"]));
}

#[test]
fn overrides_waivers_and_fixes_need_a_reason_and_a_stale_mark_waits_to_be_confirmed() {
    let course = graded_course();
    let server = Server::start(&course);
    let pat = server.marker("pat");
    for (item, points) in [("greeting", "2"), ("style", "waived"), ("extension", "2 days")] {
        let bare = pat.draft("bob", item, json!({ "points": points }));
        assert_eq!(pat.try_ask("mark", &bare).0, 422, "{item}");
    }
    let bob = pat.open("bob");
    let fix = |text: Option<String>, reason: &str| {
        let file = text.map(|text| json!([bob["work"]["files"][0]["id"], text]));
        let fix =
            json!({ "student": bob["marks"]["student"]["id"], "file": file, "reason": reason });
        (pat.try_ask("fix", &fix).0, pat.find("bob")["score"].take())
    };
    assert_eq!(fix(Some(right()), " "), (422, json!(6)));
    assert_eq!(fix(Some(right()), "One word"), (200, json!(10)));
    assert_eq!(fix(None, ""), (200, json!(6)));
    pat.ask("waive", json!({ "criterion": "greeting", "reason": "Unclear" }));
    assert_eq!(pat.find("bob")["score"], 10);

    pat.mark("ann", "style", json!({ "points": "7" }));
    course.write("class/ann.c", wrong_farewell()).grade(&["class"]);
    let ann = pat.find("ann");
    assert_eq!((&ann["score"], &ann["to_do"]), (&json!(4), &json!(["style"])));
    assert_eq!(pat.mark("ann", "style", json!({ "points": "7", "confirmed": "Same code" })), 11);
}

#[test]
fn an_answer_grades_again_everyone_who_is_stuck_on_its_question() {
    let course = Course::with_criteria(SET_UP);
    course.write("class/ann.c", asking("How many tiles? "));
    course.write("class/bob.c", asking("How many tiles, please? ")).grade(&["class"]);
    let server = Server::start(&course);
    let pat = server.marker("pat");
    let student = pat.find("ann")["id"].take();
    assert_eq!(pat.ask("play", json!({ "student": student }))["asks"], true);
    let played = pat.ask("type", json!({ "line": "30" }));
    assert_eq!([&played["turns"][0]["printed"], &played["answer"]], ["Name? ", "30"]);
    assert_eq!(pat.ask("answer", json!({ "student": student, "answer": "30" }))["others"], 1);
    assert_eq!(pat.find("ann")["score"], 5);
    eventually("Bob's new result", || (pat.find("bob")["score"] == 5).then_some(()));
    server.stop();
    assert!(course.grade(&[]).contains("nothing was graded again"));
}

#[test]
fn a_hidden_name_is_in_nothing_that_the_server_sends() {
    let course = Course::with_criteria(STYLE);
    course.write("class/adoe/adoe_lab.c", format!("// By Annika DOE (ADoe)\n{}", right()));
    course.write("roster.csv", "username,name\nadoe,Annika Doe\n");
    course.grade(&["class", "--roster", "roster.csv"]);
    let server = Server::start(&course);
    let sent = |anonymous| {
        let marker = Marker { anonymous, ..server.marker("pat") };
        json!([marker.ask("poll", json!({ "since": 0 })), marker.ask("next", json!({}))])
            .to_string()
    };
    let (open, hidden) = (sent(false).to_lowercase(), sent(true).to_lowercase());
    for name in ["annika", "adoe", " doe "] {
        assert!(open.contains(name) && !hidden.contains(name), "{name}: {hidden}");
    }
}

#[test]
fn the_evidence_has_every_screen_that_a_referee_noted() {
    let menu = "[[criteria]]\nid = \"menu\"\ntitle = \"Menu\"\npoints = 3\nmanual = true\nscript = \"menu.lua\"\n";
    let course = Course::with_criteria(menu);
    let referee = r#"
        local run = start()
        for _, kind in ipairs({ "first", "second" }) do
          note("menu", "A screen of the menu.", { at = run, kind = kind })
          run:type("1")
        end"#;
    course
        .write("spec/menu.lua", referee)
        .write("class/ann.c", asking("Level? "))
        .grade(&["class"]);
    let shown = Server::start(&course).marker("pat").open("ann")["work"]["html"].take();
    for page in [shown.as_str().unwrap(), &course.read("out/index.html")] {
        let evidence = page.split_once("A screen of the menu.").unwrap().1;
        let screen = evidence.split_once("</pre>").unwrap().0;
        assert!(screen.contains("Level?") && screen.contains("Name?"), "{screen}");
    }
}

#[test]
fn a_full_screen_program_is_played_in_its_own_time() {
    let course = Course::with_criteria("[screen]\ncolumns = 20\n");
    let clock = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            for (int n = 0; n < 3; n++) { printf("\033[Htick %d", n); fflush(stdout); usleep(200000); }
        }"#;
    course.write("class/ann.c", clock).grade(&["class"]);
    let server = Server::start(&course);
    let pat = server.marker("pat");
    let shown = |played: Value| {
        (played["display"].as_str().unwrap().trim().to_owned(), played["idle"].clone())
    };
    let first = pat.ask("play", json!({ "student": pat.find("ann")["id"] }));
    assert_eq!(shown(first), ("tick 0".into(), json!(200)));
    assert_eq!(shown(pat.ask("type", json!({ "wait": 200 }))).0, "tick 1");
}

#[test]
fn in_a_lab_the_open_criterion_chooses_the_program() {
    let second = "[[criteria]]\nid = \"second\"\ntitle = \"Second\"\npoints = 3\nmanual = true\nprogram = \"ex2.c\"\n";
    let course = Course::with_criteria(second);
    course.write("class/ann/main.c", right()).write("class/ann/ex2.c", asking("Level? "));
    course.grade(&["class"]);
    let server = Server::start(&course);
    let pat = server.marker("pat");
    let first_screen = |item: &str| {
        let start = json!({ "student": pat.find("ann")["id"], "item": item });
        pat.ask("play", start)["turns"][0]["printed"].take()
    };
    assert_eq!(["greeting", "second"].map(first_screen), ["Name? ", "Level? "]);
}
