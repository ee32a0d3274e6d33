//! Standard output, errors and progress.

use std::io::{ErrorKind, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use miette::{GraphicalReportHandler, GraphicalTheme};

use crate::model::{Error, Exit, Result, Unusable};
use crate::report::terminal::{RED, paint};

/// Prints styled text: with colour on a terminal, and without in a pipe or under NO_COLOR.
pub fn styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// The same, on standard error.
pub fn aside(text: &str) -> Result<()> {
    write(anstream::stderr().lock(), text)
}

/// Prints exactly this text.
pub fn plain(text: &str) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

fn write(mut out: impl Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write the output", error))
        }
        _ => Ok(()),
    }
}

/// The closing line of a command that tries many cases.
pub fn tally(held: &[bool]) -> Result<Exit> {
    let failed = held.iter().filter(|held| !**held).count();
    styled(&format!("{} passed, {failed} failed\n", held.len() - failed))?;
    Ok(if failed == 0 { Exit::Passed } else { Exit::Failed })
}

pub fn error(error: &Error) {
    // With standard error gone, the exit code is all that is left to tell.
    write(anstream::stderr().lock(), &drawn(error)).ok();
}

/// An error's message, and the line that it is about.
pub fn drawn(error: &Error) -> String {
    let mut text = format!(
        "{} {}\n",
        paint(RED.bold(), "error:"),
        crate::text::harmless(error.to_string().trim_end())
    );
    if let Error::Submission(Unusable::SeveralPrograms(_)) = error {
        text += "Choose one with --main FILE.\n";
    }
    if let Error::Spec(mistake) = error {
        let mut drawn = String::new();
        let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode())
            .with_width(usize::MAX / 2)
            .with_context_lines(1);
        if handler.render_report(&mut drawn, mistake.as_ref()).is_ok() {
            // Its first line repeats the message.
            text.extend(
                drawn
                    .lines()
                    .skip_while(|line| !line.contains('╭'))
                    .map(|line| format!("{line}\n")),
            );
        }
    }
    text
}

/// Shown on standard error, if that is a terminal, until it is dropped.
pub fn progress(length: Option<u64>) -> ProgressBar {
    let template = if length.is_some() {
        "{bar:30} {pos}/{len} {msg} ({eta} left)"
    } else {
        "{spinner} {msg}"
    };
    let bar = length
        .map_or_else(ProgressBar::new_spinner, ProgressBar::new)
        .with_finish(indicatif::ProgressFinish::AndClear);
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Writes files below a folder, unless any of them is there already.
pub fn new_files(folder: &std::path::Path, files: &[crate::model::File]) -> Result<()> {
    if let Some(taken) = files
        .iter()
        .map(|file| folder.join(&file.path))
        .find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::Usage(format!(
            "{} is there already, so nothing was written",
            taken.display()
        )));
    }
    files.iter().try_for_each(|file| {
        let path = folder.join(&file.path);
        let written = std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::write(&path, &file.bytes));
        written.map_err(|error| Error::io(format!("write {}", path.display()), error))
    })
}
