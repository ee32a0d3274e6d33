//! `ttygrade check` and `replay`, on small specs of the tests' own.

mod bad_input;
mod calls;
mod cases;
mod free_wording;
mod labs;
mod referee_tools;
mod reports;
mod scoring;
mod screens;
mod scripts;
mod transcripts;
mod watch;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use crate::common;

const HEAD: &str = "format = 1\nname = \"test\"\n";
const ONE_TRANSCRIPT: &str = "[[criteria]]\nid = \"run\"\npoints = 10\ntranscripts = [\"run\"]\n";
const ONE_SCRIPT: &str = "[[criteria]]\nid = \"rule\"\npoints = 10\nscript = \"rules.lua\"\n";
/// Asks for words and repeats them, until `quit`. It crashes on `crash`.
const PARROT: &str = r#"while printf 'Say: '; read word; do
  case $word in quit) exit 0;; crash) kill -SEGV $$;; *) echo "You said $word.";; esac
done"#;

/// A folder with a spec in `spec/`, in which commands run.
struct Course(TempDir);

impl Course {
    fn new(manifest: &str, files: &[(&str, &str)]) -> Self {
        let folder = common::folder(files);
        common::write(&folder.path().join("spec/spec.toml"), format!("{HEAD}{manifest}"));
        Self(folder)
    }

    fn with_transcript(text: &str) -> Self {
        Self::new(ONE_TRANSCRIPT, &[("spec/transcripts/run.txt", text)])
    }

    fn with_script(lua: &str) -> Self {
        Self::new(ONE_SCRIPT, &[("spec/rules.lua", lua)])
    }

    fn ttygrade(&self, args: &[&str]) -> Command {
        let mut command = common::ttygrade();
        command.current_dir(self.0.path()).args(args);
        command
    }

    /// Checks a shell program.
    fn check(&self, flags: &[&str], program: &str) -> Command {
        let mut command = self.ttygrade(&["check", "spec"]);
        command.args(flags).args(["--", "sh", "-c", program]);
        command
    }

    fn report(&self, program: &str) -> Value {
        common::json(&mut self.check(&["--format", "json"], program))
    }
}

fn first_message<'a>(report: &'a Value, id: &str) -> &'a str {
    common::criterion(report, id)["findings"][0]["message"].as_str().unwrap_or_default()
}
