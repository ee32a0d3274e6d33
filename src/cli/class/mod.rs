//! What `grade`, `gradebook` and `mark` share.

mod summary;

use std::path::{Path, PathBuf};

use crate::class::settings::{AsTyped, EVERYONE, Settings, WhichAttempt};
use crate::class::{Class, Folder, LatePolicy, Lists, Register, Time};
use crate::model::{Error, Result};
use crate::run::{self, Gap};
pub use summary::Summary;

#[derive(clap::Args)]
#[command(next_help_heading = "Kept in the results folder for later runs")]
pub struct Decisions {
    /// The gradebook or grading worksheet, as the LMS exported it, to fill in
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for this assignment, or part of its name
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Everyone who should have handed in, as a CSV file or a workbook
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Share out the marking: one sheet for each of these names
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = marker)]
    markers: Vec<String>,
    /// Which attempt counts: latest, first, a number, or the last before a time
    #[arg(long, value_name = "[STUDENT=]WHICH", value_parser = attempt)]
    attempt: Vec<(String, AsTyped<WhichAttempt>)>,
    /// The file that holds a student's `main`, where there are several
    #[arg(long, value_name = "STUDENT=FILE", value_parser = main_file)]
    main: Vec<(String, String)>,
    /// The deadline, as in "2026-03-31 23:59"
    #[arg(long, value_name = "TIME")]
    due: Option<AsTyped<Time>>,
    /// What late work costs: points or a percentage, once or by the day, as in 5, 10% or 10%/day
    #[arg(long, value_name = "AMOUNT")]
    late_penalty: Option<AsTyped<LatePolicy>>,
    /// Give everyone the full points of a criterion. Students see the reason
    #[arg(long, value_name = "CRITERION[=REASON]")]
    waive: Vec<String>,
    /// Let no regrade lower a mark
    #[arg(long)]
    never_lower: bool,
    /// Leave a row out of the class
    #[arg(long, value_name = "STUDENT")]
    drop: Vec<String>,
    /// Export scores that are not final too, as they stand
    #[arg(long, help_heading = "For this run only")]
    pub include_pending: bool,
}

fn marker(name: &str) -> Result<String, String> {
    let name = name.trim();
    let plain = name.starts_with(char::is_alphanumeric) && !name.contains(['/', '\\']);
    if plain { Ok(name.into()) } else { Err("a marker's name must be fit to name a file".into()) }
}

fn attempt(text: &str) -> Result<(String, AsTyped<WhichAttempt>), String> {
    let (student, which) = text.rsplit_once('=').unwrap_or((EVERYONE, text));
    Ok((student.to_owned(), which.parse()?))
}

fn main_file(text: &str) -> Result<(String, String), String> {
    let (student, file) = text.rsplit_once('=').ok_or("write it as STUDENT=FILE")?;
    Ok((student.to_owned(), file.to_owned()))
}

impl Decisions {
    pub fn lists(&self) -> Result<Lists> {
        Lists::read(self.roster.as_deref(), self.gradebook.as_deref())
    }

    /// The folder's settings, with these on top.
    pub fn settings(&self, folder: &Folder) -> Result<Settings> {
        let mut kept = Settings::load(folder)?;
        kept.column = self.column.clone().or(kept.column);
        kept.due = self.due.clone().or(kept.due);
        kept.late_penalty = self.late_penalty.clone().or(kept.late_penalty);
        kept.never_lower |= self.never_lower;
        for waiver in &self.waive {
            let (criterion, reason) = waiver.split_once('=').unwrap_or((waiver, ""));
            kept.set_waiver(criterion, Some(reason));
        }
        kept.drop.extend(self.drop.iter().cloned());
        kept.attempt.extend(self.attempt.iter().cloned());
        kept.main.extend(self.main.iter().cloned());
        if !self.markers.is_empty() {
            kept.markers.clone_from(&self.markers);
        }
        Ok(kept)
    }
}

pub fn open_folder(path: &Path) -> Result<Folder> {
    Folder::open(path, || eprintln!("Waiting for another run on {} to finish.", path.display()))
}

/// Opens a folder in which a class has been graded.
pub fn open_results(path: &Path, open: fn(&Path) -> Result<Folder>) -> Result<(Folder, Register)> {
    if Folder::holds_results(path) {
        let folder = open(path)?;
        let register = Register::load(&folder)?;
        if !register.submitters.is_empty() {
            return Ok((folder, register));
        }
    }
    let remedy = "make them with `ttygrade grade`";
    Err(Error::Usage(format!("{} holds no results; {remedy}", path.display())))
}

/// Refuses where students' programs could read the `private` folders.
pub fn require_confinement<'a>(private: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    const OR: &str = "or pass --allow-unconfined to run programs all the same";
    if let Some(Gap { message, remedy, .. }) = run::gaps().iter().find(|gap| gap.exposes_files) {
        return Err(Error::Fault(format!("{message}\n{remedy}\nMend that, {OR}.")));
    }
    let mut private = private.into_iter().filter_map(|path| std::path::absolute(path).ok());
    private.find(|path| run::open_to_programs(path)).map_or(Ok(()), |path| {
        let path = path.display();
        Err(Error::Usage(format!(
            "every submission can read {path}, as it can all the system's folders; move it, {OR}"
        )))
    })
}

/// Writes the results with the marks in them, and sums them up. Says whether every mark could be used.
pub fn publish(class: &Class, include_pending: bool) -> Result<bool> {
    let jobs = crate::jobs::cores();
    let standings = class.standings(jobs);
    let overview = class.publish(&standings, jobs, include_pending)?;
    super::output::styled(&Summary { class, overview: &overview, finished: true }.to_string())?;
    Ok(!overview.has_unusable_marks())
}
