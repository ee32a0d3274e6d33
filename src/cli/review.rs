//! Shows an author a change to a transcript, asks, and saves it.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::output;
use crate::model::{Error, Result};
use crate::report::terminal::{BOLD, DIM, GREEN, RED, paint};
use crate::spec::Spec;

pub fn transcript_path(spec: &Spec, name: &str) -> Result<PathBuf> {
    path_of(spec, &format!("transcripts/{name}.txt"))
}

pub fn path_of(spec: &Spec, file: &str) -> Result<PathBuf> {
    let remedy = format!("copy it with `ttygrade new DIR --from {}`", spec.name);
    spec.disk_path(file).ok_or(Error::Usage(format!("a built-in spec cannot be changed; {remedy}")))
}

pub fn show_change(path: &Path, before: &str, after: &str) -> Result<()> {
    let diff = TextDiff::from_lines(before, after).unified_diff().context_radius(2).to_string();
    let style = |line: &str| match line.chars().next() {
        Some('-') => RED,
        Some('+') => GREEN,
        Some('@') => DIM,
        _ => anstyle::Style::new(),
    };
    let lines: String = diff.lines().map(|line| paint(style(line), line) + "\n").collect();
    output::styled(&format!("{}\n{lines}", paint(BOLD, &path.display().to_string())))
}

/// Asks the person at the keyboard. With nobody there, the answer is no.
pub fn agrees(question: &str) -> Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Ok(false);
    }
    output::plain(&format!("{question} [y/N] "))?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).map_err(|error| Error::io("read the answer", error))?;
    Ok(answer.trim().to_lowercase().starts_with('y'))
}

/// Replaces the file whole or not at all.
pub fn save(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let replace = || {
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))
            .tempfile_in(folder)?;
        file.write_all(content.as_ref())?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    replace().map_err(|error| Error::io(format!("write {}", path.display()), error))
}
