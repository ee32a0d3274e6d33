//! `ttygrade serve`, as students and their tools use it.

mod access;
mod answers;
mod browser;
mod door;
mod load;
mod proxy;
mod server;

use rustix::process::Signal;

use server::{Server, curl};

use crate::common;
use crate::common::browser::eventually;
use crate::common::greet::{self, RIGHT, SECRET};

#[test]
fn curl_gets_the_report_that_check_gives_without_hidden_detail() {
    let server = Server::start(&[]);
    let program = greet::without_comma();
    let reply = server.post("check?format=json", &program, &["-F", "spec=greet"]);
    let served = reply.json();
    assert_eq!((reply.status, &served["score"]), (200, &2.into()));

    let folder = common::folder(&[("main.c", &program)]);
    let mut check = common::ttygrade();
    let checked = common::json(
        check.args(["check", "--format=json"]).args([server.spec.path(), folder.path()]),
    );
    for part in ["/score", "/rows", "/provenance", "/criteria/2/findings/0/diff"] {
        assert_eq!(served.pointer(part).unwrap(), checked.pointer(part).unwrap());
    }

    for format in ["text", "json", "html"] {
        let report = server.get(&format!("{}?format={format}", reply.header("content-location")));
        report.assert(200, "Mind the punctuation.");
        assert!(report.header("content-disposition").starts_with("attachment"));
        assert!(!report.body.contains(SECRET) && !report.body.contains('\x1b'));
        assert!(!report.body.contains(server.spec.path().file_name().unwrap().to_str().unwrap()));
    }
}

#[test]
fn a_zip_is_checked_and_the_report_is_text_unless_asked() {
    let server = Server::start(&[]);
    let folder = common::folder(&[("lab/main.c", RIGHT)]);
    let zipped = std::process::Command::new("zip")
        .args(["-qr", "lab.zip", "lab"])
        .current_dir(&folder)
        .status();
    assert!(zipped.unwrap().success());
    let reply =
        curl(&["-F", &format!("file=@{}/lab.zip", folder.path().display()), &server.url("check")]);
    reply.assert(200, "10 / 10");
    assert!(reply.header("content-type").starts_with("text/plain"));
}

#[test]
fn a_mistaken_request_is_told_what_to_change() {
    let server = Server::start(&["--max-upload=1"]);
    let check = server.url("check");
    server.post("check", RIGHT, &["-F", "spec=gret"]).assert(404, "as the spec: greet");
    server.post("check?format=pdf", RIGHT, &[]).assert(400, "text, json or html");
    server.get("check").assert(400, "curl -F spec=");
    curl(&["-F", "file=main.c", &check]).assert(400, "-F file=@main.cpp");
    curl(&["--data", "spec=greet", &check]).assert(400, "not a whole form");
    let huge = "x".repeat(2 << 20);
    server.post("check", &huge, &[]).assert(413, "larger than 1 MB");
    server
        .post("check", &huge, &["-H", "Transfer-Encoding: chunked"])
        .assert(413, "larger than 1 MB");
    assert_eq!(server.stored_files(), 0);

    let folder = common::folder(&[("lab.zip", "PK\x03\x04 and no more")]);
    let damaged = format!("file=@{}/lab.zip", folder.path().display());
    let reply = curl(&["-F", &damaged, &server.url("check?format=json")]);
    assert_eq!(reply.status, 422);
    assert!(reply.json()["error"].as_str().unwrap().contains("lab.zip"));
}

#[test]
fn a_report_is_deleted_after_the_stated_time() {
    let server = Server::start(&["--keep=2s"]);
    server.get("").assert(200, "deleted after 2 seconds");
    let reply = server.post("check", RIGHT, &[]);
    reply.assert(200, "10 / 10");
    eventually("the sweep", || (server.stored_files() == 0).then_some(()));
    server.get(reply.header("content-location")).assert(404, "deleted after 2 seconds");
}

#[test]
fn after_a_restart_a_finished_report_opens_and_an_unfinished_one_says_to_upload_again() {
    let mut server = Server::start(&["--jobs=1"]);
    let finished = server.post("check", RIGHT, &[]).header("content-location").to_owned();
    let running = server.occupy();
    let waiting = server.queue(RIGHT, "ann");
    server.signal(Signal::TERM);
    eventually("the queue to be dropped", || (server.get(&waiting).status == 503).then_some(()));
    server.post("check", RIGHT, &[]).assert_try_again(503, "stopping");
    server.signal(Signal::TERM);
    server.restart();

    server.get(&finished).assert(200, "10 / 10");
    server.get(&running).assert(503, "upload again");
    server.get(&waiting).assert(503, "upload again");
    assert_eq!(server.stored_files(), 3, "no upload is left");
}

#[test]
fn what_the_first_release_stored_still_opens() {
    let server = Server::start(&[]);
    let report = common::repository("tests/released/format-1/results/students/cal/report.json");
    let checked = format!(
        r#"{{"checked":{{"report":{},"sources":[],"changes":{{"score_before":7,"same_files":false,"better":[],"worse":[]}}}}}}"#,
        std::fs::read_to_string(report).unwrap()
    );
    let unusable = r#"{"unusable":{"reason":"lab.zip is encrypted"}}"#;
    for (digit, outcome, status, shown) in [
        ("1", &*checked, 200, "Since your last try: 7"),
        ("2", unusable, 422, "lab.zip is encrypted"),
    ] {
        let path = format!("reports/{}", digit.repeat(32));
        let record = format!(r#"{{"format":1,"spec":"greet","outcome":{outcome}}}"#);
        common::write(&server.data.path().join(format!("{path}.json")), record);
        curl(&["-H", "Accept: text/html", &server.url(&path)]).assert(status, shown);
    }
}

#[test]
fn the_starter_code_is_served_and_nothing_beside_it() {
    let door = door::spec();
    let server = Server::start(&[door::path(&door), "--code", server::CODE]);
    let get = |path: &str| server.get(&format!("starter/{path}?code={}", server::CODE));
    assert_eq!(get("door/start.c").body, door::STARTER);
    assert_eq!(get("door/lib/my%20key.h").body, door::HEADER);
    for path in ["door/rules.lua", "door/..%2Frules.lua", "greet", "dor/start.c"] {
        assert_eq!(get(path).status, 404, "{path}");
    }
    server.get("starter/door/start.c").assert(403, "class code");

    let saved = tempfile::tempdir().unwrap();
    let (zip, address) =
        (saved.path().join("door.zip"), format!("starter/door?code={}", server::CODE));
    curl(&["--output", zip.to_str().unwrap(), &server.url(&address)]);
    let unzipped = std::process::Command::new("unzip").arg("-p").arg(zip).arg("start.c").output();
    assert_eq!(unzipped.unwrap().stdout, door::STARTER.as_bytes());
}

#[test]
fn in_a_lab_a_new_exercise_replaces_no_other_and_none_has_to_be_picked() {
    let criterion = |n| {
        format!(
            "[[criteria]]\nid = 'ex{n}'\npoints = {n}\nprogram = 'ex{n}'\ncases = [{{ input = '', output = '{n}' }}]\n"
        )
    };
    let prints =
        |n| format!("#include <stdio.h>\nint main(void)\n{{\nputs(\"{n}\");\nreturn 0;\n}}\n");
    let lab = common::folder(&[
        ("spec/spec.toml", format!("format = 1\nname = 'lab'\n{}{}", criterion(1), criterion(2))),
        ("ex1.c", prints(1)),
        ("ex2.c", prints(2)),
    ]);
    let path = |name| lab.path().join(name).display().to_string();
    let server = Server::start(&[&path("spec")]);
    let first = format!("file=@{};filename=lab/ex1.c", path("ex1.c"));
    for second in [format!("file=@{}", path("ex2.c")), format!("text=<{}", path("ex2.c"))] {
        let reply =
            curl(&["-F", &first, "-F", &second, "-F", "name=ex2", &server.url("check?spec=lab")]);
        reply.assert(200, "Score: 3 / 3");
        let page =
            curl(&["-H", "Accept: text/html", &server.url(reply.header("content-location"))]);
        page.assert(200, "<option>ex2</option>");
        assert!(!page.body.contains("Check another?"));
    }
}

#[test]
fn stopping_lets_a_running_check_finish() {
    let mut server = Server::start(&[]);
    let report = server.queue(RIGHT, "ann");
    let begun = || server.get(&format!("{report}/status")).json()["place"].is_null().then_some(());
    eventually("the check to begin", begun);
    server.signal(Signal::INT);
    assert!(server.restart());
    server.get(&report).assert(200, "10 / 10");
}
