//! The files to upload to the LMS.

use clap::ValueEnum;

use super::{feedback, pages};
use crate::class::folder::fingerprint;
use crate::class::gradebook::Entry;
use crate::class::standing::Standing;
use crate::class::{Class, Lms};
use crate::model::{File, Result};

const MOODLE_FEEDBACK: &str = "upload/moodle-feedback.zip";

pub struct Upload {
    /// In the results folder.
    pub file: String,
    /// Where in the LMS it goes.
    pub destination: String,
    pub students: usize,
}

pub fn write(class: &Class, exported: &[&Standing]) -> Result<Vec<Upload>> {
    let uploads: Vec<_> =
        gradebook(class, exported)?.into_iter().chain(moodle_feedback(class, exported)?).collect();
    // A file from an earlier run would hold scores that are out of date.
    for file in files().filter(|file| uploads.iter().all(|upload| upload.file != *file)) {
        class.folder.remove(&file)?;
    }
    Ok(uploads)
}

/// Every file that `write` may write.
pub fn files() -> impl Iterator<Item = String> {
    Lms::value_variants().iter().map(|lms| gradebook_file(*lms)).chain([MOODLE_FEEDBACK.into()])
}

fn gradebook_file(lms: Lms) -> String {
    format!("upload/{}.csv", lms.to_string().to_lowercase())
}

fn gradebook(class: &Class, exported: &[&Standing]) -> Result<Option<Upload>> {
    let Some((gradebook, target)) = &class.gradebook else { return Ok(None) };
    let entry = |standing: &&Standing| {
        let (score, max_score) = (standing.report.score, standing.report.max_score);
        let entry = Entry { score, max_score, feedback: feedback::text(standing) };
        Some((standing.student.gradebook_row?, entry))
    };
    let entries = exported.iter().filter_map(entry).collect();
    let file = gradebook_file(gradebook.lms);
    let dropped: Vec<usize> =
        class.dropped.iter().filter_map(|student| student.gradebook_row).collect();
    class.folder.write(&file, &gradebook.fill(target, &entries, &dropped)?)?;
    let destination = match gradebook.lms {
        Lms::Moodle => "Moodle as the grading worksheet".into(),
        lms => format!("{lms}'s gradebook, for “{}”", target.title),
    };
    Ok(Some(Upload { file, destination, students: entries.len() }))
}

fn moodle_feedback(class: &Class, exported: &[&Standing]) -> Result<Option<Upload>> {
    let from_moodle = |standing: &&&Standing| {
        class.gradebook.is_none() || standing.student.gradebook_row.is_some()
    };
    let entry = |standing: &&Standing| match &standing.student.account {
        Some((Lms::Moodle, id)) if pages::has_report(standing) && id.parse::<u64>().is_ok() => {
            // Moodle cuts the folder's name at underscores, and skips one that begins with . or ~.
            let name = standing.student.name.replace(['_', '/', '\\'], " ");
            let name =
                Some(name.trim_start_matches(['.', '~', ' '])).filter(|name| !name.is_empty());
            let path =
                format!("{}_{id}_assignsubmission_file/report.html", name.unwrap_or("Participant"));
            Some((path, pages::report_page(&standing.student.key), pages::stamp(standing)))
        }
        _ => None,
    };
    let entries: Vec<_> = exported.iter().filter(from_moodle).filter_map(entry).collect();
    let folder = &class.folder;
    if entries.is_empty() {
        return Ok(None);
    }
    let page = |(path, page, _): &(String, String, _)| {
        Ok(File::new(path, folder.read(page)?.unwrap_or_default()))
    };
    folder.refresh(MOODLE_FEEDBACK, &fingerprint(&entries), &[MOODLE_FEEDBACK], || {
        folder.write(MOODLE_FEEDBACK, &crate::files::zip(&mut entries.iter().map(page))?)
    })?;
    let destination = "Moodle as multiple feedback files in a zip".into();
    Ok(Some(Upload { file: MOODLE_FEEDBACK.into(), destination, students: entries.len() }))
}
