//! Who gets in, and what stays out of reach.

use predicates::str::contains;

use crate::common::greet::{self, RIGHT, SECRET};
use crate::common::ttygrade;
use crate::serve::server::{CODE, Server, curl};

#[test]
fn a_server_for_other_computers_needs_a_code_and_full_confinement() {
    let serve = |options: &[&str]| {
        let mut command = ttygrade();
        command.args(["serve", "chutes-40", "--behind-proxy", "--listen=0"]).args(options);
        command.env_remove("TTYGRADE_CLASS_CODE").timeout(std::time::Duration::from_secs(60));
        command
    };
    serve(&[]).assert().code(2).stderr(contains("needs a class code"));
    serve(&["--code=abc"]).assert().code(2).stderr(contains("at least 6 characters"));
    let unconfined = serve(&["--code", CODE]).env("TTYGRADE_DISABLE", "landlock").assert();
    unconfined.code(3).stderr(contains("needs full confinement"));
    let exposed = serve(&["--code", CODE, "--data=/usr/bin/env/reports"]).assert();
    exposed.code(3).stderr(contains("can read /usr/bin/env/reports"));
}

#[test]
fn the_class_code_guards_the_handout_and_the_checks() {
    let server = Server::start(&["--code", CODE]);
    let first_page = server.get("?spec=greet");
    first_page.assert(200, "class code");
    assert!(!first_page.body.contains("Greetings") && first_page.header("set-cookie").is_empty());
    server.post("check", RIGHT, &[]).assert(403, "-F code=");
    server.post("check", RIGHT, &["-F", "code=ladder-43"]).assert(403, "not the class code");

    let entered = curl(&["-F", "code= Ladder-42 ", &server.url("")]);
    let (cookie, _) = entered.header("set-cookie").split_once(';').unwrap();
    curl(&["--cookie", cookie, &server.url("")]).assert(200, "Greetings");
    let other = Server::start(&["--code", CODE]);
    other.post("check", RIGHT, &["--cookie", cookie]).assert(403, "class code");
}

#[test]
fn wrong_codes_are_slowed_down_for_all_but_those_already_in() {
    let server = Server::start(&["--code", CODE]);
    let entered = curl(&["-F", &format!("code={CODE}"), &server.url("")]);
    let (cookie, _) = entered.header("set-cookie").split_once(';').unwrap();
    let mut tries = (0..200).map(|_| curl(&["-F", "code=mistyped", &server.url("")]));
    tries.find(|reply| reply.status != 403).unwrap().assert_try_again(429, "wrong class codes");
    curl(&["--cookie", cookie, &server.url("")]).assert(200, "Greetings");
}

#[test]
fn another_sites_page_cannot_use_a_local_server() {
    let server = Server::start(&[]);
    server.post("check", RIGHT, &["-H", "Sec-Fetch-Site: cross-site"]).assert(403, "Another site");
    server.post("check", RIGHT, &["-H", "Host: other.example"]).assert(403, "only as localhost");
}

#[test]
fn nothing_lists_reports_or_serves_files() {
    let server = Server::start(&[]);
    for path in ["reports", "reports/", "reports/..%2Fsecret", "secret", "transcripts/unseen.txt"] {
        let reply = server.get(path);
        reply.assert(404, "nothing at this address");
        assert!(reply.header("content-security-policy").contains("default-src 'none'"));
    }
    let page = server.get("");
    assert!(
        !page.body.contains(SECRET) && !page.header("content-security-policy").contains("unsafe")
    );
}

#[test]
fn a_program_reads_neither_the_spec_nor_the_reports() {
    let server = Server::start(&[]);
    let (spec, data) = (server.spec.path(), server.data.path());
    let private = [
        spec.join("transcripts/unseen.txt"),
        spec.join("solutions/model/main.c"),
        data.join("reports"),
    ];
    let opens = private.map(|path| format!(r#"if (fopen({path:?}, "r")) return 1;"#));
    server.post("check", &greet::starting_with(&opens.concat()), &[]).assert(200, "10 / 10");

    let included = format!("#include {:?}\n", spec.join("solutions/model/main.c"));
    let report = server.post("check?format=json", &included, &[]).json();
    assert_eq!(crate::common::criterion(&report, "build")["status"], "fail");
}
