//! Answers to a program's own questions: sent with an upload, given to the server, or handed in.

use crate::common::{self, folder};
use crate::serve::door::{self, ASKS};
use crate::serve::server::Server;

#[test]
fn answers_come_as_a_field_or_a_file_and_before_the_servers_own() {
    let spec = door::spec();
    let utf16 = "\u{feff}format = 1\r\nPassword => sesame\r\n".encode_utf16();
    let files = folder(&[
        ("mine.txt", utf16.flat_map(u16::to_le_bytes).collect()),
        ("theirs.txt", b"password => please".to_vec()),
    ]);
    let path = |name| files.path().join(name).display().to_string();
    let server = Server::start(&[door::path(&spec), "--answers", &path("theirs.txt")]);
    let check = |field: &str| server.post("check?spec=door", ASKS, &["-F", field]);

    let stuck = check("client=ann");
    stuck.assert(200, "No score yet");
    stuck.assert(200, "Typed: please");
    check("answers=password => sesame").assert(200, "Score: 10 / 10");
    check(&format!("answers=@{}", path("mine.txt"))).assert(200, "Score: 10 / 10");
    check("answers=sesame").assert(400, "then =>");
}

#[test]
fn a_handed_in_file_answers_only_what_a_referee_is_stuck_on() {
    let spec = door::spec();
    let check = |program, answers| {
        let work = folder(&[("lab/main.c", program), ("lab/answers.txt", answers)]);
        let mut check = common::ttygrade();
        let report =
            common::json(check.args(["check", "--format=json"]).args([spec.path(), work.path()]));
        (
            report["score"].to_string(),
            report["notices"].to_string().contains("answers.txt answered"),
        )
    };
    assert_eq!(check(ASKS, "password => sesame"), ("10".into(), true));
    assert_eq!(check(door::STARTER, "password => sesame"), ("4".into(), false));
    // A quiz keeps its own data under that name.
    assert_eq!(check(ASKS, "A\nC\nB\n"), ("0".into(), false));
}
