//! `ttygrade mark`: a running server, and markers who use it as the page does.

mod page;
mod requests;

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::class::course::Course;
use crate::common::HARNESS;

struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
    /// With the key.
    url: String,
}

impl Server {
    fn start(course: &Course) -> Self {
        let mut command = Command::new(HARNESS);
        command.args(["mark", "out", "--no-open"]).current_dir(course.path(""));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut first) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut first).unwrap();
        let url = first.split_whitespace().last().expect("an address").to_owned();
        Self { child, output, url }
    }

    /// As by Ctrl-C. Gives all else that it printed.
    fn stop(mut self) -> String {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        let mut printed = String::new();
        self.output.read_to_string(&mut printed).unwrap();
        assert!(self.child.wait().unwrap().success(), "{printed}");
        printed
    }

    fn address_of(&self, path: &str) -> String {
        self.url.replace("/?", &format!("/{path}?"))
    }

    fn marker<'a>(&'a self, name: &'a str) -> Marker<'a> {
        Marker { server: self, name, anonymous: false }
    }
}

/// As by `kill -9`.
impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The status and the body.
fn curl(arguments: &[&str]) -> (u16, String) {
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--noproxy", "*", "--write-out", "%{stderr}%{http_code}"]);
    let output = curl.args(arguments).output().unwrap();
    let status = String::from_utf8_lossy(&output.stderr).parse().unwrap();
    (status, String::from_utf8_lossy(&output.stdout).into_owned())
}

struct Marker<'a> {
    server: &'a Server,
    name: &'a str,
    anonymous: bool,
}

impl Marker<'_> {
    fn try_ask(&self, path: &str, question: &Value) -> (u16, Value) {
        let Self { server, name, anonymous } = self;
        let url =
            format!("{}&tab={name}&marker={name}&anonymous={anonymous}", server.address_of(path));
        let kind = "Content-Type: application/json";
        let (status, body) = curl(&[&url, "--header", kind, "--data", &question.to_string()]);
        (status, serde_json::from_str(&body).unwrap_or(body.into()))
    }

    fn ask(&self, path: &str, question: Value) -> Value {
        let (status, answer) = self.try_ask(path, &question);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    /// A student's line in the list of the class.
    fn find(&self, name: &str) -> Value {
        let class = self.ask("poll", json!({ "since": 0 }));
        let mut students = class["students"].as_array().unwrap().iter();
        students.find(|student| student["name"] == name).unwrap().clone()
    }

    fn open(&self, name: &str) -> Value {
        self.ask("student", json!({ "student": self.find(name)["id"] }))
    }

    /// The request that says `mark` of a student's `item`, as they are shown now.
    fn draft(&self, name: &str, item: &str, mut mark: Value) -> Value {
        let marks = self.open(name)["marks"].take();
        let subject = marks["subjects"].as_array().unwrap().iter().find(|it| it["item"] == item);
        for field in ["item", "seen", "version"] {
            mark[field] = subject.unwrap()[field].clone();
        }
        mark["student"] = marks["student"]["id"].clone();
        mark["marker"] = self.name.into();
        mark
    }

    /// Gives the student's new score.
    fn mark(&self, name: &str, item: &str, mark: Value) -> Value {
        self.ask("mark", self.draft(name, item, mark))["marks"]["student"]["score"].take()
    }
}
