//! Plays a test program through `ttygrade check`, as different users and with layers turned off.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{HARNESS, repository, write};

pub const NOBODY: u32 = 65534;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum User {
    /// Whoever runs the tests, if that is not root.
    Ordinary,
    Root,
    /// As in Docker.
    RootWithoutPtrace,
}

#[derive(Debug, Clone, Copy)]
pub struct Setting {
    pub user: User,
    pub disabled: &'static str,
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

impl Setting {
    pub fn usual() -> Self {
        Self { user: if is_root() { User::Root } else { User::Ordinary }, disabled: "" }
    }

    /// Every user that we can be, with each of these lists of layers turned off.
    pub fn each(disabled: &[&'static str]) -> Vec<Self> {
        let mut users = vec![User::Ordinary];
        if is_root() {
            users.extend([User::Root, User::RootWithoutPtrace]);
        } else {
            super::skip("some of its cases need root");
        }
        let settings = |user| disabled.iter().map(move |&disabled| Self { user, disabled });
        users.into_iter().flat_map(settings).collect()
    }

    /// Each user, with and without a seccomp listener.
    pub fn all() -> Vec<Self> {
        Self::each(&["", "listener"])
    }
}

/// A folder that every user can reach, with the harness, a spec and a temporary folder in it.
pub struct Rig(TempDir);

impl Rig {
    /// `settings` are tables for spec.toml.
    pub fn new(settings: &str) -> Self {
        let rig = Self(tempfile::tempdir_in("/tmp").unwrap());
        let spec = "format = 1\nname = 'rig'\ntitle = 'Rig'\n\
            [[criteria]]\nid = 'all'\ntitle = 'All'\npoints = 1\n";
        rig.write("spec/spec.toml", &format!("{spec}script = 'rules.lua'\n{settings}"));
        rig.write("spec/rules.lua", "");
        for folder in ["", "tmp", "home"] {
            fs::create_dir_all(rig.path(folder)).unwrap();
            set_mode(&rig.path(folder), if folder.is_empty() { 0o755 } else { 0o777 });
        }
        if fs::hard_link(HARNESS, rig.path("ttygrade")).is_err() {
            // Not `fs::copy`: a file that was open for writing while another test forked may be
            // too busy to run.
            succeed(Command::new("cp").arg(HARNESS).arg(rig.path("ttygrade")));
        }
        rig
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, text: &str) {
        write(&self.path(name), text);
    }

    /// Compiles a source of the repository to the rig's `program`.
    pub fn compile(self, compiler: &str, source: &str, flags: &[&str]) -> Self {
        let mut command = Command::new(compiler);
        succeed(command.arg(repository(source)).args(flags).arg("-o").arg(self.path("program")));
        self
    }

    pub fn ttygrade(&self, setting: Setting) -> Command {
        let as_nobody = [format!("--reuid={NOBODY}"), format!("--regid={NOBODY}")];
        let mut command = Command::new("setpriv");
        match setting.user {
            User::Ordinary if is_root() => command.args(as_nobody).arg("--clear-groups"),
            User::RootWithoutPtrace => command.arg("--bounding-set=-sys_ptrace,-dac_read_search"),
            User::Ordinary | User::Root => &mut command,
        };
        command.arg(self.path("ttygrade")).current_dir(self.path(""));
        command.env("TMPDIR", self.path("tmp")).env("TTYGRADE_DISABLE", setting.disabled);
        command.env("XDG_CACHE_HOME", self.path(&format!("home/{:?}", setting.user)));
        command
    }

    /// `ttygrade check` with this script, as JSON. The candidate is still to be named.
    pub fn check(&self, setting: Setting, script: &str) -> Command {
        self.write("spec/rules.lua", &format!("{script}\npass('all')"));
        let mut command = self.ttygrade(setting);
        command.args(["check", "./spec", "--format", "json"]);
        command
    }

    /// The lines that a script shows when it plays the rig's program.
    pub fn shown(&self, setting: Setting, script: &str) -> Vec<String> {
        self.shown_for(setting, &["--", "./program"], script)
    }

    /// The script has `show(...)`, and `play(options, inputs...)`, which shows each turn's text
    /// and then the run's ending, joined by `|`. An input is a line, a line and its steering, or
    /// `END`.
    pub fn shown_for(&self, setting: Setting, candidate: &[&str], script: &str) -> Vec<String> {
        let output = self.check(setting, &format!("{PRELUDE}{script}")).args(candidate).output();
        let output = output.unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        let shown: Vec<_> = errors.lines().filter_map(|line| line.strip_prefix("> ")).collect();
        let report = String::from_utf8_lossy(&output.stdout);
        let was_graded = matches!(output.status.code(), Some(0 | 1));
        assert!(was_graded && !shown.is_empty(), "{setting:?}: {errors}{report}");
        shown.into_iter().map(str::to_owned).collect()
    }

    /// What the harness has left in its temporary folder.
    pub fn litter(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

const PRELUDE: &str = r#"
END = {}
function show(...)
  local words = {}
  for _, word in ipairs({ ... }) do words[#words + 1] = tostring(word) end
  print("> " .. table.concat(words, " "):gsub("\n", "/"))
end
function play(options, ...)
  local run <close> = start(options[1] and { args = options } or options)
  local turns = { run.text }
  for _, input in ipairs({ ... }) do
    if input == END then run:end_input()
    elseif type(input) == "table" then run:type(input[1], input[2])
    else run:type(input) end
    turns[#turns + 1] = run.text
  end
  show(table.concat(turns, "|") .. "|" .. (run.ending or "waits"))
end
"#;

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}
