//! The files of a spec that is made from a course's model solution and its tests.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{Error, File, Language, Result};
use crate::spec::MANIFEST;
use crate::spec::cases::is_text;
use crate::submission::Submission;
use crate::text;

const CASES: &str = "tests";
const MOST_BYTES: u64 = 256 << 20;

/// Without a folder of cases, the spec gets one case to start from.
pub fn files(model: &[PathBuf], cases: Option<&Path>) -> Result<Vec<File>> {
    let solution = if model.is_empty() { Vec::new() } else { Submission::load(model)?.files };
    let mut languages: Vec<_> =
        solution.iter().filter_map(|it| Language::of_path(&it.path)).collect();
    languages.sort();
    languages.dedup();
    if let (Some(path), []) = (model.first(), &languages[..]) {
        return Err(Error::Usage(format!("{} holds no source in C, C++ or Rust", path.display())));
    }
    let mut files = match cases {
        Some(folder) => read_cases(folder)?,
        None => vec![File::new(format!("{CASES}/first.in"), "")],
    };
    files.push(File::new(MANIFEST, manifest(&languages, files.iter().any(has_blank_line))));
    let handout = "# The assignment\n\nSay here what the program reads and prints.\n";
    files.push(File::new("handout.md", handout));
    let kept = |file: File| File { path: format!("solutions/model/{}", file.path), ..file };
    files.extend(solution.into_iter().map(kept));
    Ok(files)
}

fn read_cases(folder: &Path) -> Result<Vec<File>> {
    let unreadable = |reason: &dyn std::fmt::Display| {
        Error::Usage(format!("cannot read the cases in {}: {reason}", folder.display()))
    };
    if folder.is_file() {
        return Err(unreadable(&"it is a file, not a folder"));
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let (mut files, mut total) = (Vec::new(), 0);
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_shown) {
        let path = entry.map_err(|error| unreadable(&error))?.into_path();
        let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
        // A solution that lies among the cases must not be handed to students with them.
        if !path.is_file() || Language::of_path(&name).is_some() && !name.contains(".files/") {
            continue;
        }
        total += path.metadata().map_err(|error| unreadable(&error))?.len();
        if total > MOST_BYTES {
            return Err(unreadable(&format!("they are over {} MB", MOST_BYTES >> 20)));
        }
        let bytes = std::fs::read(&path).map_err(|error| unreadable(&error))?;
        files.push(File::new(format!("{CASES}/{name}"), bytes));
    }
    if files.is_empty() { Err(unreadable(&"the folder holds none")) } else { Ok(files) }
}

/// Whether it is an answer in which a blank line says something.
fn has_blank_line(file: &File) -> bool {
    text::listed("out ans", &crate::model::path::extension(&file.path))
        && is_text(&file.bytes)
        && text::decode(&file.bytes).trim_end().lines().any(|line| line.trim().is_empty())
}

fn manifest(languages: &[Language], blank_lines: bool) -> String {
    let languages = match languages.last() {
        Some(Language::C) => r#"["c"]"#,
        Some(Language::Cpp) => r#"["cpp"]"#,
        Some(Language::Rust) => r#"["rust"]"#,
        None => r#"["c", "cpp", "rust"]"#,
    };
    include_str!("template/cases.toml")
        .replace(r#"["c"]"#, languages)
        .replace("blank_lines = false", &format!("blank_lines = {blank_lines}"))
}
