//! One student's folder: their report, and their files under the names that they gave them.

use std::collections::HashSet;
use std::{fs, io};

use super::INDEX;
use crate::class::Class;
use crate::class::folder::{STAMPS, fingerprint};
use crate::class::standing::{Standing, State};
use crate::model::{Report, Result};
use crate::report::html::{self, Link};
use crate::submission::Submission;

const STUDENTS: &str = "students";
/// Reports with their hidden detail, and a link to the index.
const STAFF: &str = "staff";

pub fn report_page(key: &str) -> String {
    format!("{STUDENTS}/{key}/report.html")
}

pub fn staff_page(key: &str) -> String {
    format!("{STAFF}/{key}.html")
}

pub fn files_folder(key: &str) -> String {
    format!("{STUDENTS}/{key}/files")
}

/// Work that never came, or that we failed to grade, has no report until a person scores it.
pub fn has_report(standing: &Standing) -> bool {
    standing.score().is_some() && standing.state != State::Unrecognised
}

/// Changes when anything in the student's folder would.
pub fn stamp(standing: &Standing) -> String {
    let whole = standing.graded.as_ref().map(|(_, record)| &record.stamp);
    fingerprint(&(&standing.student.name, standing.graded_files(), whole, &standing.report))
}

pub fn write(class: &Class, standing: &Standing) -> Result<()> {
    if !has_report(standing) {
        return Ok(());
    }
    let (folder, key) = (&class.folder, standing.student.key.as_str());
    let (page, json) = (report_page(key), format!("{STUDENTS}/{key}/report.json"));
    folder.refresh(
        &format!("{STUDENTS}/{key}"),
        &stamp(standing),
        &[&page, &json, &staff_page(key)],
        || {
            let submission = class.files_of(standing)?;
            folder.refresh(
                &format!("files/{key}"),
                standing.graded_files(),
                &[&files_folder(key)],
                || folder.replace(&files_folder(key), |draft| lay_out(&submission, draft)),
            )?;
            let (for_staff, for_student) = match &standing.graded {
                Some((record, _)) => {
                    let whole = record.whole_report(folder)?;
                    let marked = |report: Report| standing.adjustments.apply(report);
                    (marked(whole.clone()), marked(whole.for_student()))
                }
                None => (standing.report.clone(), standing.report.clone()),
            };
            let sources = html::sources(&for_staff, &submission);
            let render =
                |report, links| html::render_for(&standing.student.name, report, &sources, links);
            let back = Link { href: format!("../{INDEX}"), text: "The class".into() };
            folder.write(&staff_page(key), render(&for_staff, vec![back]).as_bytes())?;
            folder.write(&page, render(&for_student, Vec::new()).as_bytes())?;
            let text = serde_json::to_string_pretty(&for_student)
                .map_err(|error| folder.failure("write", &json, error))?;
            folder.write(&json, format!("{text}\n").as_bytes())
        },
    )
}

fn lay_out(submission: &Submission, root: &std::path::Path) -> io::Result<()> {
    fs::create_dir(root)?;
    for file in &submission.files {
        fs::create_dir_all(root.join(crate::model::path::folder(&file.path)))?;
        fs::write(root.join(&file.path), &file.bytes)?;
    }
    Ok(())
}

/// Removes what we wrote for those who no longer have a report, such as a dropped student.
pub fn remove_departed(class: &Class, standings: &[Standing]) -> Result<()> {
    let present: HashSet<&str> =
        standings.iter().filter(|s| has_report(s)).map(|s| s.student.key.as_str()).collect();
    let stamps = format!("{STAMPS}/{STUDENTS}");
    for key in class.folder.list(&stamps)?.iter().filter(|key| !present.contains(key.as_str())) {
        for name in [
            format!("{STUDENTS}/{key}"),
            staff_page(key),
            format!("{STAMPS}/files/{key}"),
            format!("{stamps}/{key}"),
        ] {
            class.folder.remove(&name)?;
        }
    }
    Ok(())
}
