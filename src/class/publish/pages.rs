//! One student's folder: their report, and their files under the names that they gave them.

use std::collections::HashSet;

use super::INDEX;
use crate::class::Class;
use crate::class::folder::{STAMPS, fingerprint};
use crate::class::standing::{Standing, State};
use crate::files;
use crate::model::Result;
use crate::report::html::{self, Link};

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
    let (staff, own_files) = (staff_page(key), files_folder(key));
    folder.refresh(&format!("{STUDENTS}/{key}"), &stamp(standing), &[&page, &json, &staff], || {
        let submission = class.files_of(standing)?;
        folder.refresh(&format!("files/{key}"), standing.graded_files(), &[&own_files], || {
            folder.replace(&own_files, |draft| files::lay_out(draft, &submission.files))
        })?;
        let whole = class.whole_report(standing)?;
        let [for_staff, for_student] =
            [whole.clone(), whole.for_student()].map(|report| standing.adjustments.apply(report));
        let sources = html::sources(&for_staff, &submission);
        let render =
            |report, links| html::render_for(&standing.student.name, report, &sources, links);
        folder.write(&staff, render(&for_staff, staff_links()).as_bytes())?;
        folder.write(&page, render(&for_student, Vec::new()).as_bytes())?;
        folder.write(&json, crate::report::json(&for_student)?.as_bytes())
    })
}

/// The page for staff, as `write` would write it.
pub fn preview(class: &Class, standing: &Standing) -> Result<String> {
    let report = standing.adjustments.apply(class.whole_report(standing)?);
    let submission = class.files_of(standing)?;
    let sources = html::sources(&report, &submission);
    Ok(html::render_for(&standing.student.name, &report, &sources, staff_links()))
}

fn staff_links() -> Vec<Link> {
    vec![Link { href: format!("../{INDEX}"), text: "The class".into() }]
}

/// Removes what we wrote for those who no longer have a report, such as a dropped student.
pub fn remove_departed(class: &Class, standings: &[Standing]) -> Result<()> {
    let present: HashSet<&str> =
        standings.iter().filter(|s| has_report(s)).map(|s| s.student.key.as_str()).collect();
    let stamps = format!("{STAMPS}/{STUDENTS}");
    for key in class.folder.list(&stamps)?.iter().filter(|key| !present.contains(key.as_str())) {
        class.folder.remove(&staff_page(key))?;
        for within in [STUDENTS, &format!("{STAMPS}/files"), &stamps] {
            class.folder.remove(&format!("{within}/{key}"))?;
        }
    }
    Ok(())
}
