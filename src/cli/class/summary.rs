//! The last lines of `grade` and `gradebook`: how the class stands, and what to do next.

use std::fmt::{self, Formatter};

use anstyle::{AnsiColor, Style};

use crate::class::publish::{self, Overview};
use crate::class::{Class, answers};
use crate::text::{counted, harmless, shorten};

/// The index has the whole of every list.
const LINES_OF_A_LIST: usize = 10;
const HEADING: Style = Style::new().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub struct Summary<'a> {
    pub class: &'a Class,
    pub overview: &'a Overview<'a>,
    /// Whether this run graded anything.
    pub regraded: bool,
    /// Whether there is nothing left to grade.
    pub finished: bool,
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let overview = self.overview;
        write!(
            out,
            "{}, {} final",
            counted(overview.standings.len(), "student"),
            overview.finals()
        )?;
        overview.median().map_or(Ok(()), |median| write!(out, "; the median is {median}%"))?;
        writeln!(out, ".")?;

        if self.regraded {
            let moves = overview.moves.iter().map(|moved| {
                format!(
                    "{}: {} → {} ({})",
                    moved.standing.student.key,
                    moved.before,
                    moved.after,
                    moved.described()
                )
            });
            list(
                out,
                HEADING,
                &format!("Moved by the regrade (see {})", self.path(publish::CHANGES)),
                moves.collect(),
            )?;
        }
        let remarks = overview
            .remarks()
            .into_iter()
            .map(|(standing, text)| format!("{}: {text}", standing.student.key));
        let missing = overview.missing();
        let missing =
            (!missing.is_empty()).then(|| format!("nothing handed in: {}", some_of(&missing)));
        list(
            out,
            WARNING,
            "Look at",
            missing.into_iter().chain(overview.unmatched.iter().cloned()).chain(remarks).collect(),
        )?;
        list(out, HEADING, "Next", if self.finished { self.steps() } else { Vec::new() })
    }
}

impl Summary<'_> {
    fn path(&self, name: &str) -> String {
        self.class.folder.path(name).display().to_string()
    }

    fn steps(&self) -> Vec<String> {
        let overview = self.overview;
        let root = self.class.folder.root().to_string_lossy();
        let merge = format!("ttygrade gradebook {}", shlex::try_quote(&root).unwrap_or_default());
        let mut steps = vec![format!("Open {}", self.path(publish::INDEX))];
        if !overview.stuck.is_empty() {
            let questions = counted(overview.stuck.len(), "question");
            steps.push(format!(
                "Programs are stuck on {questions}: answer in {}, then grade again",
                self.path(answers::FILE)
            ));
        }
        if overview.has_unusable_marks() {
            steps.push(format!("Mend the marks named above, then run: {merge}"));
        } else if overview.unmarked() > 0 {
            let students = counted(overview.unmarked(), "student");
            steps.push(format!(
                "Fill in the marks of {students} in {}, then run: {merge}",
                self.path("marks/")
            ));
        }
        if overview.uploads.is_empty() {
            let (grades, feedback) = (self.path(publish::GRADES), self.path(publish::FEEDBACK));
            steps.push(format!(
                "The scores are in {grades}, and texts for a mail merge in {feedback}"
            ));
        }
        if !self.class.has_gradebook() {
            steps.push(format!(
                "To fill in your LMS's exported gradebook: {merge} --gradebook FILE"
            ));
        }
        for upload in overview.uploads.iter().filter(|upload| upload.students > 0) {
            let (file, students) = (self.path(&upload.file), counted(upload.students, "student"));
            steps.push(format!("Upload {file} ({students}) to {}", upload.destination));
        }
        steps
    }
}

fn list(out: &mut Formatter<'_>, style: Style, heading: &str, lines: Vec<String>) -> fmt::Result {
    if !lines.is_empty() {
        writeln!(out, "\n{style}{heading}:{style:#}")?;
    }
    for line in lines.iter().take(LINES_OF_A_LIST) {
        writeln!(out, "  {}", harmless(&shorten(&line.replace('\n', " "), 400)))?;
    }
    match lines.len().saturating_sub(LINES_OF_A_LIST) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more, listed in {}", publish::INDEX),
    }
}

/// `ann, bob and 12 more`
pub fn some_of(names: &[&str]) -> String {
    match names.split_at_checked(LINES_OF_A_LIST) {
        Some((first, more)) if !more.is_empty() => {
            format!("{} and {} more", first.join(", "), more.len())
        }
        _ => names.join(", "),
    }
}
