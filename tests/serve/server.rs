//! A running server, and curl as its client.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::browser::eventually;
use crate::common::{HARNESS, greet};

pub const CODE: &str = "ladder-42";

pub struct Server {
    child: Child,
    /// `HOST:PORT`.
    pub address: String,
    pub spec: TempDir,
    pub data: TempDir,
}

impl Server {
    /// Serves the `greet` assignment on a free port.
    pub fn start(options: &[&str]) -> Self {
        let (spec, data) = (greet::spec(), tempfile::tempdir().unwrap());
        let (child, address) = launch(spec.path(), data.path(), options);
        Self { child, address, spec, data }
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for it to end, and starts it again on the same folders. Says whether it ended well.
    pub fn restart(&mut self) -> bool {
        let ended = self.child.wait().unwrap();
        (self.child, self.address) = launch(self.spec.path(), self.data.path(), &[]);
        ended.success()
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}/{path}", self.address)
    }

    pub fn get(&self, path: &str) -> Reply {
        curl(&[&self.url(path)])
    }

    /// Posts a program as `main.c`, with more of curl's arguments.
    pub fn post(&self, path: &str, program: &str, more: &[&str]) -> Reply {
        post(&self.url(path), program, more)
    }

    /// Queues a program for a named client, and gives its report's path.
    pub fn queue(&self, program: &str, client: &str) -> String {
        let (client, code) = (format!("client={client}"), format!("code={CODE}"));
        let fields = ["-F", "spec=greet", "-F", &client, "-F", &code];
        let reply = self.post("upload?format=json", program, &fields);
        assert_eq!(reply.status, 202, "{}", reply.body);
        reply.json()["report"].as_str().unwrap().to_owned()
    }

    /// Keeps one worker busy, for as long as a test takes.
    pub fn occupy(&self) -> String {
        let report = self.queue(&greet::starting_with("for (;;);"), "spinner");
        let begun =
            || self.get(&format!("{report}/status")).json()["place"].is_null().then_some(());
        eventually("the check to begin", begun);
        report
    }

    pub fn stored_files(&self) -> usize {
        self.data.path().join("reports").read_dir().unwrap().count()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Two different signals, so that it neither waits for checks nor leaves their folders.
        self.signal(Signal::TERM);
        self.signal(Signal::INT);
        let _ = self.child.wait();
    }
}

fn launch(spec: &Path, data: &Path, options: &[&str]) -> (Child, String) {
    let mut command = Command::new(HARNESS);
    command.arg("serve").arg(spec).args(options).args(["--listen", "0", "--data"]).arg(data);
    command.env_remove("TTYGRADE_CLASS_CODE").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    let address = log
        .by_ref()
        .inspect(|line| eprintln!("{line}"))
        .find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned()))
        .expect("the server starts");
    let printed = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(printed.ends_with(&format!("http://{address}/")), "{printed}");
    std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
    (child, address)
}

pub struct Reply {
    pub status: u16,
    headers: Value,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("no JSON: {}", self.body))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name][0].as_str().unwrap_or_default()
    }

    #[track_caller]
    pub fn assert(&self, status: u16, text: &str) {
        assert!(self.status == status && self.body.contains(text), "{} {}", self.status, self.body);
    }

    #[track_caller]
    pub fn assert_try_again(&self, status: u16, text: &str) {
        self.assert(status, text);
        self.assert(status, "Try again in ");
        assert!(self.header("retry-after").parse::<u32>().unwrap() > 0);
    }
}

pub fn post(url: &str, program: &str, more: &[&str]) -> Reply {
    let folder = crate::common::folder(&[("main.c", program)]);
    let file = format!("file=@{}", folder.path().join("main.c").display());
    curl(&[&["-F", &file, url], more].concat())
}

pub fn curl(arguments: &[&str]) -> Reply {
    let mut curl = Command::new("curl");
    curl.args([
        "--silent",
        "--noproxy",
        "*",
        "--write-out",
        "%{stderr}%{http_code} %{header_json}",
    ]);
    let output = curl.args(arguments).output().unwrap();
    let about = String::from_utf8(output.stderr).unwrap();
    let (status, headers) = about.split_once(' ').unwrap();
    Reply {
        status: status.parse().unwrap(),
        headers: serde_json::from_str(headers).unwrap(),
        body: String::from_utf8(output.stdout).unwrap(),
    }
}
