//! The last lines of `grade` and `gradebook`: how the class stands, and what to do next.

use std::fmt::{self, Formatter};

use anstyle::{AnsiColor, Style};

use crate::class::publish::{self, Overview};
use crate::class::{Class, answers};
use crate::text::{counted, harmless, shell_word, shorten, some_of};

/// The index has the whole of every list.
const LINES_OF_A_LIST: usize = 10;
const HEADING: Style = Style::new().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub struct Summary<'a> {
    pub class: &'a Class,
    pub overview: &'a Overview<'a>,
    /// Whether there is nothing left to grade.
    pub finished: bool,
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let overview = self.overview;
        let students = counted(overview.standings.len(), "student");
        write!(out, "{students}, {} final", overview.finals())?;
        overview.median().map_or(Ok(()), |median| write!(out, "; the median is {median}%"))?;
        writeln!(out, ".")?;

        let moves =
            overview.moves.iter().map(|moved| format!("{}: {}", moved.student, moved.described()));
        let heading = format!("Moved by this run (see {})", self.path(publish::CHANGES));
        list(out, HEADING, &heading, moves.collect())?;

        let remarks = overview.remarks().into_iter().map(|(students, text)| {
            let keys: Vec<String> =
                students.iter().map(|standing| standing.student.key.clone()).collect();
            format!("{}: {text}", some_of(&keys))
        });
        let missing: Vec<String> = overview.missing().into_iter().map(str::to_owned).collect();
        let missing =
            (!missing.is_empty()).then(|| format!("nothing handed in: {}", some_of(&missing)));
        let general = overview.warnings.iter().chain(&missing).chain(&overview.unmatched).cloned();
        list(out, WARNING, "Look at", general.chain(remarks).collect())?;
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
        let [merge, mark] = ["gradebook", "mark"]
            .map(|command| format!("ttygrade {command} {}", shell_word(&root)));
        let [index, answers, sheets, grades, feedback] =
            [publish::INDEX, answers::FILE, "marks/", publish::GRADES, publish::FEEDBACK]
                .map(|name| self.path(name));
        let mut steps = vec![format!("Open {index}")];
        if !overview.stuck.is_empty() {
            let stuck =
                format!("Programs are stuck on {}", counted(overview.stuck.len(), "question"));
            steps.push(format!("{stuck}: answer in {answers}, then grade again"));
        }
        if overview.has_unusable_marks() {
            steps.push(format!("Mend the marks named above, then run: {merge}"));
        } else if overview.unmarked() > 0 {
            let students = counted(overview.unmarked(), "student");
            steps.push(format!("Mark {students} in the browser: {mark}"));
            steps.push(format!("Or fill in the sheets in {sheets}, then run: {merge}"));
        }
        if overview.has_stale_marks() {
            steps.push(format!("Confirm the marks that are held back, in the browser ({mark}) or by writing ok in their `version` cells"));
        }
        if overview.uploads.is_empty() {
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
