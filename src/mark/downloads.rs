//! What a marker takes away at the end.

use serde_json::{Value, json};

use super::Refusal;
use crate::class::publish::{self, Overview, pages};
use crate::class::{Class, Folder};
use crate::files;
use crate::model::{File, Result};
use crate::text::counted;

const REPORTS: &str = "reports.zip";
const TABLES: [(&str, &str); 4] = [
    (publish::GRADES, "Every student's score, by criterion"),
    (publish::FEEDBACK, "Each student's feedback, for a mail merge"),
    (publish::CHANGES, "The scores that have moved since the results were last written"),
    (publish::HISTORY, "Every score that has ever moved"),
];

/// How the class stands after its results were written, and the files that can be had.
pub fn offer(class: &Class, overview: &Overview, anonymous: bool) -> Value {
    let uploads = overview.uploads.iter().map(|upload| {
        let students = counted(upload.students, "student");
        (upload.file.as_str(), format!("Upload it to {} ({students})", upload.destination))
    });
    let tables = TABLES.into_iter().filter(|(name, _)| class.folder.path(name).exists());
    let others = tables.chain([(REPORTS, "Each student's own report")]);
    let files = uploads.chain(others.map(|(name, about)| (name, about.to_owned())));
    let moves = overview.moves.iter().map(|moved| match anonymous {
        true => moved.described(),
        false => format!("{}: {}", moved.student, moved.described()),
    });
    let remarks = overview.warnings.iter().chain(&overview.unmatched).filter(|_| !anonymous);
    json!({
        "students": overview.standings.len(),
        "finals": overview.finals(),
        "has_gradebook": class.has_gradebook(),
        "files": files.collect::<Vec<_>>(),
        "moves": moves.collect::<Vec<_>>(),
        "remarks": remarks.collect::<Vec<_>>(),
    })
}

/// One of the files that `offer` names, or that the index leads to. `students` are the keys of the class.
pub fn read(folder: &Folder, students: &[String], name: &str) -> Result<Vec<u8>, Refusal> {
    if name == REPORTS {
        let report = |key: &String| {
            let page = folder.read(&pages::report_page(key)).transpose()?;
            Some(page.map(|page| File::new(format!("{key}.html"), page)))
        };
        return Ok(files::zip(&mut students.iter().filter_map(report))?);
    }
    let is_offered = [publish::INDEX, publish::SIMILARITY].contains(&name)
        || TABLES.iter().any(|(table, _)| *table == name)
        || publish::upload_files().any(|upload| upload == name)
        || students.iter().any(|key| pages::staff_page(key) == name);
    let bytes = if is_offered { folder.read(name)? } else { None };
    bytes.ok_or(Refusal::Unknown("file"))
}
