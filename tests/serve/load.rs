//! Deadline night.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::common::browser::eventually;
use crate::common::greet::{self, RIGHT};
use crate::serve::server::Server;

#[test]
fn clients_at_one_address_take_turns_in_a_bounded_queue() {
    let server = Server::start(&["--jobs=1", "--queue=6"]);
    server.occupy();
    let anns = [(); 3].map(|()| server.queue(RIGHT, "ann"));
    server.post("upload", RIGHT, &["-F", "client=ann"]).assert_try_again(429, "still waiting");
    let bobs = server.queue(RIGHT, "bob");
    server.get(&bobs).assert(202, "number 2 in the queue");
    server.get(&anns[1]).assert(202, "number 3 in the queue");
    server.queue(RIGHT, "cy");
    server.post("upload", RIGHT, &["-F", "client=di"]).assert_try_again(503, "busy");
}

#[test]
fn a_client_that_hangs_up_gives_up_its_place() {
    let server = Server::start(&["--jobs=1"]);
    server.occupy();
    assert_eq!(server.post("check", RIGHT, &["--max-time", "1"]).status, 0);
    let report = server.queue(RIGHT, "bob");
    eventually("first place", || server.get(&report).body.contains("number 1 in").then_some(()));
}

#[test]
fn one_clients_rate_is_limited_and_its_neighbours_is_not() {
    let server = Server::start(&["--rate=1"]);
    server.queue(RIGHT, "ann");
    server.post("upload", RIGHT, &["-F", "client=ann"]).assert_try_again(429, "too often");
    server.queue(RIGHT, "bob");
}

#[test]
fn a_program_that_floods_gets_its_report_and_the_next_one_follows() {
    let server = Server::start(&["--jobs=1"]);
    let flood = server.queue(&greet::starting_with("for (;;) puts(\"again\");"), "ann");
    server.post("check", RIGHT, &[]).assert(200, "10 / 10");
    let report = server.get(&format!("{flood}?format=json")).json();
    assert_eq!(crate::common::criterion(&report, "completes")["status"], "fail");
}

#[test]
fn a_slow_client_is_told_so_and_leaves_nothing_behind() {
    let server = Server::start(&["--client-timeout=1s"]);
    let start = "POST /check HTTP/1.1\r\nContent-Type: multipart/form-data; boundary=b\r\n";
    let stalled =
        [start.to_owned(), format!("{start}Content-Length: 900\r\n\r\n--b")].map(|sent| {
            let mut stream = TcpStream::connect(&server.address).unwrap();
            stream.write_all(sent.as_bytes()).unwrap();
            stream
        });
    for mut stream in stalled {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 408") && answer.contains("Try again in"), "{answer}");
    }
    assert_eq!(server.stored_files(), 0);
}
