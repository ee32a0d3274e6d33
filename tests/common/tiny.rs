//! A tiny assignment, for tests of what happens to a submission before it is played.

use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use super::{criterion, folder, json, ttygrade, write};

/// A C program that passes the assignment as it comes.
pub const OK: &str = "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }\n";
/// One that builds and fails it.
pub const WRONG: &str = "#include <stdio.h>\nint main(void) { puts(\"no\"); return 0; }\n";

/// A C program whose `main` has these statements.
pub fn main_with(statements: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nint main(void) {{\n{statements}\n}}\n"
    )
}

/// A spec whose one transcript is the line `ok`, until `prints` says otherwise.
pub struct Assignment(TempDir);

impl Assignment {
    pub fn new() -> Self {
        Self::with("", "")
    }

    /// `settings` go before the criteria in spec.toml, and `criteria` after its own.
    pub fn with(settings: &str, criteria: &str) -> Self {
        let spec = format!(
            "format = 1\nname = 'tiny'\ntitle = 'Tiny'\n{settings}\n\
             [[criteria]]\nid = 'prints'\ntitle = 'Prints'\npoints = 1\ntranscripts = ['run']\n\
             {criteria}\n"
        );
        Self(folder(&[("spec.toml", &spec[..]), ("transcripts/run.txt", "ok\n")]))
    }

    pub fn prints(self, transcript: &str) -> Self {
        self.has("transcripts/run.txt", transcript)
    }

    pub fn supplies(self, name: &str, text: &str) -> Self {
        self.has(&format!("supplied/{name}"), text)
    }

    pub fn has(self, path: &str, text: &str) -> Self {
        write(&self.0.path().join(path), text);
        self
    }

    pub fn command(&self, submission: &Path) -> Command {
        let mut command = ttygrade();
        command.env_remove("CC").env_remove("CXX");
        command.args(["check", "--format", "json"]).args([self.0.path(), submission]);
        command
    }

    pub fn check<B: AsRef<[u8]>>(&self, files: &[(&str, B)]) -> Checked {
        Checked::by(&mut self.command(folder(files).path()))
    }

    pub fn check_with_clang<B: AsRef<[u8]>>(&self, files: &[(&str, B)]) -> Checked {
        Checked::by(self.command(folder(files).path()).env("CC", "clang").env("CXX", "clang++"))
    }
}

/// The message of a command that gives no report and ends with this exit code.
#[track_caller]
pub fn refusal(command: &mut Command, code: i32) -> String {
    let output = command.assert().code(code).stdout("").get_output().clone();
    String::from_utf8(output.stderr).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub struct Checked(pub Value);

impl Checked {
    pub fn by(command: &mut Command) -> Self {
        Self(json(command))
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        assert_eq!(self.0["score"], self.0["max_score"], "{:#}", self.0);
        self
    }

    #[track_caller]
    pub fn built_from(self, files: &[&str]) -> Self {
        assert_eq!(self.0["build"]["files"], serde_json::json!(files));
        self
    }

    /// The report lists one repair for each of these phrases, and no other.
    #[track_caller]
    pub fn repaired(self, phrases: &[&str]) -> Self {
        let repairs = self.0["build"]["repairs"].as_array().unwrap();
        let is_told = |phrase: &&str| repairs.iter().any(|r| r.as_str().unwrap().contains(phrase));
        assert!(repairs.len() == phrases.len() && phrases.iter().all(is_told), "{repairs:#?}");
        self
    }

    /// The first finding of a criterion that failed.
    #[track_caller]
    pub fn failure(&self, id: &str) -> &Value {
        assert_eq!(criterion(&self.0, id)["status"], "fail", "{:#}", self.0);
        &criterion(&self.0, id)["findings"][0]
    }

    #[track_caller]
    pub fn fails(&self, id: &str, phrase: &str) -> &Value {
        let finding = self.failure(id);
        assert!(finding["message"].as_str().unwrap().contains(phrase), "{finding:#}");
        finding
    }
}
