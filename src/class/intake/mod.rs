//! A download to attempts: whose each item is, and what its files were called.

mod blackboard;
mod brightspace;
mod canvas;
mod download;
mod gradescope;
mod moodle;
mod plain;

use std::collections::BTreeMap;

use super::folder::Folder;
use super::register::{Attempt, Content, Identity, Lms, Receipt, Register};
use super::store;
use super::time::Time;
use crate::jobs;
use crate::model::{Error, Language, Result};
use crate::submission::Submission;
pub use download::Download;
use download::Item;

/// What the name of an item says of it.
struct Label {
    /// Never empty.
    people: Vec<Identity>,
    receipt: Receipt,
    role: Role,
}

#[derive(Debug, PartialEq)]
enum Role {
    /// The name that the student gave it, if it is a file.
    Work(String),
    /// A receipt or a text entry, which shows only that there was an attempt.
    NotWork,
}

impl Label {
    fn by(person: Identity, role: Role) -> Self {
        Self { people: vec![person], receipt: Receipt::default(), role }
    }

    fn at(mut self, time: Time) -> Self {
        self.receipt.time = Some(time);
        self.receipt.order = time.as_written();
        self
    }

    fn owner(&self) -> &str {
        self.people.first().map_or("", |person| &person.id)
    }
}

/// Keeps the files of every attempt in the download, and enters it in the register.
pub fn admit(
    mut download: Download,
    told: Option<Lms>,
    folder: &Folder,
    register: &mut Register,
    jobs: usize,
) -> Result<Lms> {
    let (lms, labels) = recognise(&mut download, told)?;
    let mut attempts: BTreeMap<(&str, i64), Vec<(&Item, &Label)>> = BTreeMap::new();
    let mut unmatched = Vec::new();
    for (item, label) in download.items.iter().zip(&labels) {
        if let Some(label) = label {
            attempts.entry((label.owner(), label.receipt.order)).or_default().push((item, label));
        } else if !is_listing(item) {
            let (receipt, content) = (Receipt::default(), Content::Unrecognised);
            let attempt = Attempt { receipt, content, fix: None };
            unmatched.push((Identity::new(&item.name, &item.name), attempt));
        }
    }
    let attempts: Vec<_> = attempts.into_values().collect();
    let contents = jobs::map(&attempts, jobs, |items| match unpack(&download, lms, items) {
        Ok(submission) if submission.files.iter().all(|file| file.bytes.is_empty()) => {
            Ok(Content::Empty)
        }
        Ok(submission) => store::keep(folder, &submission).map(Content::Files),
        Err(error @ (Error::Usage(_) | Error::Submission(_))) => {
            Ok(Content::Unreadable(download.without_origin(&error.to_string())))
        }
        Err(fault) => Err(fault),
    });
    let mut arrivals = Vec::new();
    for (items, content) in attempts.iter().zip(contents) {
        let (content, Some((_, label))) = (content?, items.first()) else { continue };
        let attempt = Attempt { receipt: label.receipt.clone(), content, fix: None };
        arrivals.extend(label.people.iter().map(|person| (person.clone(), attempt.clone())));
    }
    for (student, number) in register.admit(lms, arrivals) {
        let choice = crate::text::shell_word(&format!("{student}={number}")).into_owned();
        folder.warn(format!(
            "{student}: this download holds older work, and the newer stays; --attempt {choice} chooses the older"
        ));
    }
    for name in &download.left_out {
        folder.warn(format!("{name} is left out of the class, because it is a folder of results"));
    }
    register.admit(Lms::Plain, unmatched);
    Ok(lms)
}

fn unpack(download: &Download, lms: Lms, items: &[(&Item, &Label)]) -> Result<Submission> {
    let mut files = Vec::new();
    for (item, label) in items {
        if let Role::Work(name) = &label.role {
            files.extend(download.files(item, if name.is_empty() { &item.name } else { name })?);
        }
    }
    Submission::from_files(if lms == Lms::Canvas { canvas::undo_numbering(files) } else { files })
}

/// An LMS's own account of the download.
fn is_listing(item: &Item) -> bool {
    [brightspace::LISTING, gradescope::METADATA].contains(&item.name.as_str())
}

/// The layout, and a label for each item that fits it. One folder around everything is taken off.
fn recognise(download: &mut Download, told: Option<Lms>) -> Result<(Lms, Vec<Option<Label>>)> {
    if let Some(found) = by_names(download, told)? {
        return Ok(found);
    }
    if let Some(inner) = download.inner_items() {
        let outer = std::mem::replace(&mut download.items, inner);
        if let Some(found) = by_names(download, told)? {
            return Ok(found);
        }
        if !download.is_archive() || looks_like_one_project(&download.items) {
            download.items = outer;
        }
    }
    match told {
        None | Some(Lms::Plain) => Ok((Lms::Plain, plain::labels(&download.items))),
        Some(lms) => {
            Err(Error::Usage(format!("nothing in the download is named as {lms} names it")))
        }
    }
}

fn looks_like_one_project(items: &[Item]) -> bool {
    let is_source = |item: &Item| !item.is_folder && Language::of_path(&item.name).is_some();
    let stem = |item: &Item| plain::split_extension(&item.name).0.to_owned();
    matches!(items, [only] if is_source(only))
        || items.iter().any(|item| matches!(&*stem(item), "main" | "src" | "Makefile"))
}

/// The LMS that has named at least half of the items, or any of them if it is the one `told`.
fn by_names(
    download: &mut Download,
    told: Option<Lms>,
) -> Result<Option<(Lms, Vec<Option<Label>>)>> {
    let has_metadata = download.items.iter().any(|item| item.name == gradescope::METADATA);
    // Canvas comes last, because its names are the least distinctive.
    for lms in [Lms::Gradescope, Lms::Moodle, Lms::Blackboard, Lms::Brightspace, Lms::Canvas] {
        let labels = match lms {
            _ if told.is_some_and(|told| told != lms) => continue,
            Lms::Gradescope if has_metadata => gradescope::labels(download)?,
            Lms::Gradescope | Lms::Plain => continue,
            Lms::Moodle => download.items.iter().map(moodle::label).collect(),
            Lms::Blackboard => blackboard::labels(download),
            Lms::Brightspace => brightspace::labels(&download.items),
            Lms::Canvas => canvas::labels(&download.items),
        };
        let named = labels.iter().flatten().count();
        let all = download.items.iter().filter(|item| !is_listing(item)).count();
        if named > 0 && (told.is_some() || named * 2 >= all) {
            return Ok(Some((lms, labels)));
        }
    }
    Ok(None)
}
