//! The forms in which `check` prints a report.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::args::Loaded;
use super::output;
use crate::model::{Error, Report, Result};
use crate::report::platform::{github, gradescope, junit};
use crate::report::{html, terminal};
use crate::run;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// For programs
    Json,
    /// One self-contained page
    Html,
    /// JUnit XML, for GitLab and Jenkins
    Junit,
    /// Gradescope's results.json
    Gradescope,
    /// Annotations and a step summary, for GitHub Actions
    Github,
}

impl Format {
    /// `paths` named the submission on the command line.
    pub fn print(self, report: &Report, loaded: &Loaded, paths: &[PathBuf]) -> Result<()> {
        let text = match self {
            Self::Text => return output::styled(&terminal::render(report)),
            Self::Json => crate::report::json(report)?,
            Self::Html => match loaded {
                Loaded::Submission(submission) => {
                    html::render(report, &html::sources(report, submission))
                }
                Loaded::ReadyMade(_) => html::render(report, &[]),
            },
            Self::Junit => junit::render(report)?,
            Self::Gradescope => {
                let gaps: Vec<String> = run::gaps().into_iter().map(|gap| gap.message).collect();
                // Gradescope shows standard error to staff alone.
                gaps.iter().for_each(|gap| eprintln!("warning: {gap}"));
                gradescope::render(report, &gaps)
            }
            Self::Github => {
                append_step_summary(report)?;
                github::log(report, |file| in_repository(file, paths))
            }
        };
        output::plain(&text)
    }

    /// Gradescope shows a student nothing but results, so unusable files need results too.
    pub fn print_refusal(self, error: &Error) {
        if let (Self::Gradescope, Error::Usage(_) | Error::Submission(_)) = (self, error) {
            // The error itself is on its way to standard error.
            output::plain(&gradescope::unusable(&error.to_string())).ok();
        }
    }
}

fn append_step_summary(report: &Report) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = std::fs::File::options().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(github::summary(report).as_bytes()))
        .map_err(|error| Error::io(format!("write {}", path.display()), error))
}

/// A submitted file's path from the repository's root. A file inside an archive has none.
fn in_repository(file: &str, paths: &[PathBuf]) -> String {
    let root = std::env::var_os("GITHUB_WORKSPACE").unwrap_or_else(|| ".".into());
    let find = || {
        let folders = paths.iter().flat_map(|path| path.ancestors());
        let found = folders.map(|folder| folder.join(file)).find(|path| path.is_file())?;
        let (found, root) = (found.canonicalize().ok()?, Path::new(&root).canonicalize().ok()?);
        Some(found.strip_prefix(root).ok()?.to_string_lossy().into_owned())
    };
    find().unwrap_or_else(|| file.to_owned())
}
