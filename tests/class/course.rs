//! A course in a scratch folder: a tiny spec, some programs for it, and ways to look at `out/`.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

use crate::common;

const SPEC: &str = r#"
format = 1
name = "hello"
title = "Say hello"

[[criteria]]
id = "greeting"
title = "The greeting"
points = 4
transcripts = ["greeting"]

[[criteria]]
id = "farewell"
title = "The farewell"
points = 6
hidden = true
transcripts = ["farewell"]
"#;

/// A criterion to add to the spec.
pub const STYLE: &str = r#"
[[criteria]]
id = "style"
title = "Readable code"
points = 10
manual = true
gather = ["short-names", "comment-share"]
"#;

/// A criterion whose referee is stuck on any question before the name.
pub const SET_UP: &str = r#"
[[criteria]]
id = "set-up"
title = "It gets to the name"
points = 5
script = "rules.lua"
"#;

const REFEREE: &str = r#"
local run = start()
if not run.text:find("Name?", 1, true) then run:answer() end
if run.text:find("Name?", 1, true) then
  pass("set-up")
else
  unjudged("set-up", "It asks something else first.", { at = run, stuck = true })
end
"#;

pub fn program(greeting: &str, farewell: &str) -> String {
    format!(
        r#"#include <stdio.h>
int main(void) {{
    char n[40];
    printf("Name? ");
    fflush(stdout);
    if (scanf("%39s", n) != 1) return 1;
    printf("{greeting}, %s!\n{farewell}\n", n);
    return 0;
}}
"#
    )
}

/// Worth 10 of 10.
pub fn right() -> String {
    program("Hello", "Bye.")
}

/// Worth 6 of 10.
pub fn wrong_greeting() -> String {
    program("Hi", "Bye.")
}

/// Worth 4 of 10.
pub fn wrong_farewell() -> String {
    program("Hello", "Farewell.")
}

/// A right program that asks `question` first.
pub fn asking(question: &str) -> String {
    let ask =
        format!(r#"printf("{question}"); fflush(stdout); if (scanf("%39s", n) != 1) return 1;"#);
    right().replace("char n[40];", &format!("char n[40];\n    {ask}"))
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub struct Course(TempDir);

impl Course {
    pub fn new() -> Self {
        Self::with_criteria("")
    }

    pub fn with_criteria(more: &str) -> Self {
        Self(common::folder(&[
            ("spec/spec.toml", format!("{SPEC}{more}").as_str()),
            ("spec/rules.lua", REFEREE),
            ("spec/transcripts/greeting.txt", "Name? [[Ann]]\nHello, Ann!\n{{...}}\n"),
            ("spec/transcripts/farewell.txt", "Name? [[Secretia]]\n{{*}}\nBye.\n"),
        ]))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        common::write(&self.path(name), bytes);
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} lacks {from}:\n{text}");
        self.write(name, text.replace(from, to));
    }

    /// `ttygrade grade spec --out out`, with more arguments.
    pub fn grading(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(common::HARNESS);
        command.current_dir(self.0.path()).env("TZ", "UTC");
        command.args(["grade", "spec", "--out", "out"]).args(arguments);
        command
    }

    pub fn try_grade(&self, arguments: &[&str]) -> Assert {
        Command::from_std(self.grading(arguments)).assert()
    }

    /// What it printed.
    pub fn grade(&self, arguments: &[&str]) -> String {
        printed(self.try_grade(arguments))
    }

    /// `ttygrade gradebook out`, with more arguments.
    pub fn try_merge(&self, arguments: &[&str]) -> Assert {
        common::ttygrade()
            .current_dir(self.0.path())
            .args(["gradebook", "out"])
            .args(arguments)
            .assert()
    }

    pub fn merge(&self, arguments: &[&str]) -> String {
        printed(self.try_merge(arguments))
    }

    /// These columns of a CSV file in `out/`, with `|` between them, a row a string.
    pub fn table(&self, name: &str, columns: &[&str]) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path("out").join(name)).unwrap();
        let rows = reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
        rows.map(|row| {
            columns.iter().map(|column| row[*column].as_str()).collect::<Vec<_>>().join("|")
        })
        .collect()
    }

    pub fn grades(&self, columns: &[&str]) -> Vec<String> {
        self.table("grades.csv", columns)
    }

    pub fn scores(&self) -> Vec<String> {
        self.grades(&["student", "score"])
    }

    /// When each file in `out/` was last written.
    pub fn times(&self) -> BTreeMap<PathBuf, SystemTime> {
        let entries = walkdir::WalkDir::new(self.path("out")).into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| (file.path().to_owned(), file.metadata().unwrap().modified().unwrap()))
            .collect()
    }
}

fn printed(assert: Assert) -> String {
    String::from_utf8(assert.success().get_output().stdout.clone()).unwrap()
}
