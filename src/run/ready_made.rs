//! A program named on the command line, and the files that it needs in order to start.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Program;
use crate::model::{Error, Result};

/// These run the file that is named after them, though it is not marked as executable.
const INTERPRETERS: [&str; 9] =
    ["sh", "bash", "dash", "zsh", "python", "perl", "ruby", "node", "lua"];
/// Wrappers may start wrappers, but not without end.
const MOST_READABLE: usize = 100;
/// A script's commands lie within this many bytes of its start.
const HEAD: u64 = 256 << 10;

impl Program {
    /// The program of `-- PROGRAM ARG...`. It may also read the programs that it names, and the
    /// files given to an interpreter, but no other file of the user's.
    pub fn ready_made(words: &[OsString]) -> Result<Self> {
        let (name, args) = words
            .split_first()
            .ok_or_else(|| Error::Usage("name a program after `--`".to_owned()))?;
        let path = find(name)?;
        let mut readable = vec![path.clone()];
        let mut args = args.to_vec();
        let mut is_interpreted = is_interpreter(name);
        for arg in &mut args {
            let file = Path::new(arg);
            let is_needed = is_executable(file) || (is_interpreted && file.is_file());
            is_interpreted |= is_interpreter(arg);
            if is_needed {
                // The run starts in a folder of its own.
                *arg = std::path::absolute(file).unwrap_or_else(|_| file.to_owned()).into();
                readable.push(arg.clone().into());
            } else {
                readable.extend(programs_named_in(&arg.to_string_lossy(), None));
            }
        }
        add_what_they_need(&mut readable);
        Ok(Self { path, args, readable, windows_console: true, ..Self::default() })
    }
}

fn find(name: &OsStr) -> Result<PathBuf> {
    let (given, shown) = (Path::new(name), name.display());
    Err(Error::Usage(match which::which(name).map(std::path::absolute) {
        Ok(Ok(path)) => return Ok(path),
        _ if given.is_dir() => {
            format!("{shown} is a folder, not a program; leave out `--` to build it")
        }
        _ if is_executable(given) => {
            format!("there is no program {shown} on PATH; for the file here, write ./{shown}")
        }
        _ if given.exists() => {
            format!("{shown} is not executable; leave out `--` if it is source code")
        }
        _ => format!("there is no program {shown}"),
    }))
}

fn add_what_they_need(readable: &mut Vec<PathBuf>) {
    let mut next = 0;
    while let Some(path) = readable.get(next).filter(|_| next < MOST_READABLE).cloned() {
        next += 1;
        let mut needed: Vec<_> = installation(&path).into_iter().collect();
        let start = head(&path);
        if !start.is_empty() && !start.contains(&0) {
            needed.extend(programs_named_in(&String::from_utf8_lossy(&start), path.parent()));
        }
        for path in needed {
            if !readable.contains(&path) {
                readable.push(path);
            }
        }
    }
}

/// The libraries of an interpreter that is installed outside the system's folders.
fn installation(program: &Path) -> Option<PathBuf> {
    let real = program.canonicalize().ok().filter(|_| is_interpreter(program.as_os_str()))?;
    let folder = real.parent()?;
    match folder.file_name()?.to_str()? {
        "bin" => Some(folder.with_file_name("lib")),
        // Version managers such as pyenv.
        "shims" => folder.parent().map(Path::to_owned),
        _ => None,
    }
}

/// Programs that a command names by their full path, or that lie beside its script.
fn programs_named_in(commands: &str, beside: Option<&Path>) -> Vec<PathBuf> {
    let quoted = commands.split(['"', '\'']);
    let bare = commands.split(|c: char| c.is_whitespace() || "\"'`;|&()[]{}<>=,!".contains(c));
    let mut found = Vec::new();
    let mut runs_next = false;
    for word in quoted.chain(bare).filter(|word| !word.is_empty()) {
        let path = Path::new(word);
        let full = Some(path.to_owned()).filter(|path| path.is_absolute());
        let sibling = beside.zip(path.file_name()).map(|(folder, name)| folder.join(name));
        let runnable = |path: &PathBuf| is_executable(path) || (runs_next && path.is_file());
        found.extend(full.into_iter().chain(sibling).find(runnable));
        runs_next = is_interpreter(word.as_ref()) || (runs_next && word.starts_with(['-', '$']));
    }
    found
}

fn is_interpreter(program: &OsStr) -> bool {
    let name = Path::new(program).file_name().and_then(OsStr::to_str).unwrap_or_default();
    INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut bytes));
    bytes
}
