//! Blackboard: `Lab 1_jdoe_attempt_2026-03-01-21-05-33_main.c`, and a receipt for each attempt.

use std::collections::HashMap;

use super::download::{Download, Item};
use super::{Label, Role};
use crate::class::register::Identity;
use crate::class::time::Time;

const TIME_FORM: &str = "%Y-%m-%d-%H-%M-%S";
const TIME_LENGTH: usize = "2026-03-01-21-05-33".len();

struct Entry<'a> {
    /// The assignment's title and the username, either of which may hold `_`.
    owner: &'a str,
    time: Time,
    /// Absent for the receipt.
    file: Option<&'a str>,
}

fn entry(name: &str) -> Option<Entry<'_>> {
    name.match_indices("_attempt_").find_map(|(at, marker)| {
        let (time, rest) = name[at + marker.len()..].split_at_checked(TIME_LENGTH)?;
        let file = (rest != ".txt").then(|| rest.strip_prefix('_').unwrap_or(rest));
        Some(Entry { owner: &name[..at], time: Time::in_form(time, TIME_FORM)?, file })
    })
}

pub fn labels(download: &Download) -> Vec<Option<Label>> {
    let entries: Vec<_> = download.items.iter().map(|item| entry(&item.name)).collect();
    let mut receipts = ReceiptFiles::default();
    for (item, entry) in download.items.iter().zip(&entries) {
        if let Some(Entry { owner, file: None, .. }) = entry {
            receipts.read(owner, item, download);
        }
    }
    let title = shared_title(entries.iter().flatten().map(|entry| entry.owner));
    let label = |item: &Item, entry: &Entry| {
        let id = entry.owner.strip_prefix(title).unwrap_or(entry.owner);
        let identity = receipts.people.get(entry.owner).cloned().unwrap_or(Identity::new(id, id));
        let original = receipts.originals.get(&item.name).map(String::as_str);
        let role =
            entry.file.map_or(Role::NotWork, |file| Role::Work(original.unwrap_or(file).into()));
        Label::by(identity, role).at(entry.time)
    };
    let items = download.items.iter().zip(&entries);
    items.map(|(item, entry)| Some(label(item, entry.as_ref()?))).collect()
}

/// What every owner begins with, up to an underscore.
fn shared_title<'a>(mut owners: impl Iterator<Item = &'a str>) -> &'a str {
    let up_to_underscore = |text: &'a str| &text[..text.rfind('_').map_or(0, |at| at + 1)];
    let mut title = up_to_underscore(owners.next().unwrap_or_default());
    for owner in owners {
        while !owner.starts_with(title) {
            title = up_to_underscore(&title[..title.len() - 1]);
        }
    }
    title
}

/// Labels are translated, so a receipt is read by the shape of its lines.
#[derive(Default)]
struct ReceiptFiles {
    people: HashMap<String, Identity>,
    /// The name that the student gave each file, by its name in the download.
    originals: HashMap<String, String>,
}

impl ReceiptFiles {
    fn read(&mut self, owner: &str, item: &Item, download: &Download) {
        let Ok(text) = download.text(item) else { return };
        let values: Vec<&str> =
            text.lines().filter_map(|line| Some(line.split_once([':', '：'])?.1.trim())).collect();
        let person = values.first().and_then(|value| value.strip_suffix(')')?.rsplit_once('('));
        if let Some((name, id)) = person.filter(|(_, id)| owner.ends_with(&format!("_{id}"))) {
            self.people.insert(owner.to_owned(), Identity::new(id, name.trim()));
        }
        // A receipt quotes the student's comments, so it may speak of its own attempt only.
        let attempt = item.name.trim_end_matches(".txt");
        for (original, stored) in values.iter().zip(values.iter().skip(1)) {
            if stored.starts_with(attempt) && !original.is_empty() {
                let original = original.rsplit(['/', '\\']).next().unwrap_or(original);
                self.originals.insert(stored.to_string(), original.to_owned());
            }
        }
    }
}
