//! Standard output, errors and progress.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use miette::{GraphicalReportHandler, GraphicalTheme};

use crate::model::{Error, Exit, File, Result, Unusable};
use crate::report::terminal::{RED, paint};
use crate::text::harmless;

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

/// The last words of a command that went well.
pub fn done(text: &str) -> Result<Exit> {
    plain(text).map(|()| Exit::Passed)
}

/// A line of our own, among what a program prints.
pub fn say(style: anstyle::Style, sentence: &str) -> Result<()> {
    styled(&(paint(style, &format!("── {sentence}")) + "\n"))
}

/// Detail, under the line of a case.
pub fn indented(detail: &str) -> String {
    textwrap::indent(detail, "      ")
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
    aside(&drawn(error)).ok();
}

/// An error's message, and the line that it is about.
pub fn drawn(error: &Error) -> String {
    let label = paint(RED.bold(), "error:");
    let mut text = format!("{label} {}\n", harmless(error.to_string().trim_end()));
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
            let lines = drawn.lines().skip_while(|line| !line.contains('╭'));
            text.extend(lines.map(|line| format!("{line}\n")));
        }
    }
    text
}

/// Shown on standard error, if that is a terminal, until it is dropped.
pub fn progress(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:30} {pos}/{len} {msg} ({eta} left)"),
        None => (ProgressBar::new_spinner(), "{spinner} {msg}"),
    };
    let bar = bar.with_finish(indicatif::ProgressFinish::AndClear);
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Writes files below a folder, unless any of them is there already.
pub fn new_files(folder: &Path, files: &[File]) -> Result<()> {
    let mut paths = files.iter().map(|file| folder.join(&file.path));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        let taken = taken.display();
        return Err(Error::Usage(format!("{taken} is there already, so nothing was written")));
    }
    crate::files::lay_out(folder, files)
        .map_err(|error| Error::io(format!("write in {}", folder.display()), error))
}
