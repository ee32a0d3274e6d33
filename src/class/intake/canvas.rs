//! Canvas: `doejane_LATE_1042_88311_main-1.cpp`, all in one folder.

use std::collections::{BTreeMap, HashMap, HashSet};

use regex::regex;

use super::download::Item;
use super::{Label, Role};
use crate::class::register::{Identity, Receipt};
use crate::model::File;
use crate::text::decode;

pub fn labels(items: &[Item]) -> Vec<Option<Label>> {
    let usual = usual_attachment(items);
    let mut labels: Vec<_> =
        items.iter().map(|item| label(&item.name, usual).filter(|_| !item.is_folder)).collect();
    // Names like lab_1_2_ann.c only look like Canvas's, where an id has one name and one file.
    let mut names = HashMap::new();
    let mut people = labels.iter().flatten().flat_map(|label| &label.people);
    let mut attachments = HashSet::new();
    let repeats = (labels.iter().flatten())
        .map(|label| (label.owner(), label.receipt.order))
        .any(|attachment| attachment.1 != 0 && !attachments.insert(attachment));
    if repeats || people.any(|who| *names.entry(&who.id).or_insert(&who.name) != &who.name) {
        return items.iter().map(|_| None).collect();
    }
    // A download has one attempt for each student, as recent as its newest attachment.
    let mut attempts: BTreeMap<String, Receipt> = BTreeMap::new();
    for label in labels.iter().flatten() {
        let attempt = attempts.entry(label.owner().to_owned()).or_default();
        if label.receipt.order >= attempt.order {
            attempt.clone_from(&label.receipt);
        }
    }
    for label in labels.iter_mut().flatten() {
        label.receipt = attempts.get(label.owner()).cloned().unwrap_or_default();
    }
    labels
}

fn is_number(word: &str) -> bool {
    word.parse::<u64>().is_ok()
}

/// Where a user's id and an attachment's could begin.
fn id_places<'a>(words: &'a [&str]) -> impl DoubleEndedIterator<Item = usize> + 'a {
    (1..words.len().saturating_sub(2))
        .filter(|&at| is_number(words[at]) && is_number(words[at + 1]))
}

/// The middle one of the attachment ids that read only one way. Those of one assignment lie close together.
fn usual_attachment(items: &[Item]) -> Option<u64> {
    let sure = |item: &Item| {
        let words: Vec<&str> = item.name.split('_').collect();
        let [at] = id_places(&words).collect::<Vec<_>>()[..] else { return None };
        words[at + 1].parse().ok()
    };
    let mut ids: Vec<u64> = items.iter().filter_map(sure).collect();
    ids.sort_unstable();
    ids.get(ids.len() / 2).copied()
}

fn label(entry: &str, usual_attachment: Option<u64>) -> Option<Label> {
    let words: Vec<&str> = entry.split('_').collect();
    let is_late = |word: &str| word.eq_ignore_ascii_case("late");
    let (before, id, attachment, file) = match words.as_slice() {
        [before @ .., id, "text.html" | "link.html"] if is_number(id) && !before.is_empty() => {
            (before, *id, "0", None)
        }
        ["anon", id, attachment, file @ ..] | ["LATE", "anon", id, attachment, file @ ..]
            if is_number(attachment) && !file.is_empty() =>
        {
            (&words[..words.len() - file.len() - 2], *id, *attachment, Some(file))
        }
        _ => {
            // A group's name may end in a number, and a file's may begin with one.
            let at = id_places(&words).rev().max_by_key(|&at| {
                let attachment = words[at + 1].parse::<u64>().ok();
                let distance =
                    attachment.zip(usual_attachment).map(|(id, usual)| id.abs_diff(usual));
                let lengths = (words[at].len().min(3), words[at + 1].len().min(3));
                (is_late(words[at - 1]), std::cmp::Reverse(distance), lengths)
            })?;
            (&words[..at], words[at], words[at + 1], Some(&words[at + 2..]))
        }
    };
    let (name, late) = match before {
        ["LATE", name @ ..] => (name, true),
        [name @ .., last] if is_late(last) && !name.is_empty() => (name, true),
        name => (name, false),
    };
    let order = attachment.parse().ok()?;
    Some(Label {
        people: vec![Identity::new(id, &name.join("_"))],
        receipt: Receipt { order, late, ..Receipt::default() },
        role: file.map_or(Role::NotWork, |words| Role::Work(words.join("_"))),
    })
}

/// Takes off the `-1` that Canvas adds to a name which the student has uploaded before.
pub fn undo_numbering(files: Vec<File>) -> Vec<File> {
    let start = |file: &File| decode(&file.bytes[..file.bytes.len().min(1 << 18)]).to_lowercase();
    let texts: Vec<String> = files.iter().map(start).collect();
    let included = |name: &str| {
        let forms = ['"', '<', '/'].map(|opening| format!("{opening}{}", name.to_lowercase()));
        texts.iter().any(|text| forms.iter().any(|form| text.contains(form)))
    };
    let mut by_name: BTreeMap<String, Vec<(u32, File)>> = BTreeMap::new();
    for file in files {
        let (name, copy) = match unnumbered(&file.path) {
            Some((name, copy)) if !included(&file.path) => {
                let twice = unnumbered(&name).map(|(name, _)| name).filter(|name| included(name));
                (twice.filter(|_| !included(&name)).unwrap_or(name), copy)
            }
            _ => (file.path.clone(), 0),
        };
        by_name.entry(name).or_default().push((copy, file));
    }
    let mut restored = Vec::new();
    for (path, mut copies) in by_name {
        copies.sort_by_key(|(copy, _)| *copy);
        // main.c and main-1.c are versions of one file; part-1.c and part-2.c are two files.
        let versions = copies.len() == 1
            || copies.first().is_some_and(|(copy, _)| *copy == 0)
            || path.starts_with("main.")
            || included(&path);
        if versions {
            restored.extend(copies.pop().map(|(_, file)| File { path, bytes: file.bytes }));
        } else {
            restored.extend(copies.into_iter().map(|(_, file)| file));
        }
    }
    restored
}

/// `board.h` and 2 for `board-2.h`. The number stands before the last extension, or the first.
fn unnumbered(name: &str) -> Option<(String, u32)> {
    [name.rfind('.'), name.find('.')].into_iter().find_map(|dot| {
        let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
        // Canvas adds this in place of a number once a name has been used often.
        if let Some(uuid) = regex!("-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$").find(stem) {
            return Some((format!("{}{extension}", &stem[..uuid.start()]), u32::MAX));
        }
        let (stem, digits) = stem.rsplit_once('-')?;
        let copy = digits.parse().ok().filter(|copy| (1..100).contains(copy))?;
        (!stem.is_empty() && !digits.starts_with('0')).then(|| (format!("{stem}{extension}"), copy))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_are_not_taken_for_ids() {
        for (entry, name, id, late, file) in [
            ("doejane_1_2_main.c", "doejane", "1", false, "main.c"),
            ("team_3_1042_88311_main.c", "team_3", "1042", false, "main.c"),
            ("doejane_1042_88311_20260001_a.c", "doejane", "1042", false, "20260001_a.c"),
            ("doejane_LATE_7_8_2026_1234_a.c", "doejane", "7", true, "2026_1234_a.c"),
            ("doeann_512_88311_20260001_a.c", "doeann", "512", false, "20260001_a.c"),
            ("LATE_anon_x7Kp2_88311_main.c", "anon", "x7Kp2", true, "main.c"),
        ] {
            let label = label(entry, None).unwrap();
            assert_eq!((label.people[0].name.as_str(), label.owner()), (name, id), "{entry}");
            assert_eq!((label.receipt.late, label.role), (late, Role::Work(file.into())));
        }
    }

    #[test]
    fn the_rest_of_the_class_shows_which_number_is_the_attachment() {
        for (entry, id) in [("team_101_1042_88311_a.c", "1042"), ("doe_7_88311_20260001_a.c", "7")]
        {
            assert_eq!(label(entry, Some(88_000)).unwrap().owner(), id);
        }
    }

    #[test]
    fn only_numbers_that_canvas_added_are_taken_off() {
        let restored = |files: &[(&str, &str)]| {
            let files = files.iter().map(|(path, text)| File::new(*path, text));
            undo_numbering(files.collect()).into_iter().map(|file| file.path).collect::<Vec<_>>()
        };
        assert_eq!(restored(&[("a.c", "#include \"v-2.h\""), ("v-2.h", "")]), ["a.c", "v-2.h"]);
        assert_eq!(restored(&[("part-1.c", ""), ("part-2.c", "")]), ["part-1.c", "part-2.c"]);
        assert_eq!(restored(&[("game.c", ""), ("game-1.c", "")]), ["game.c"]);
        assert_eq!(restored(&[("game-0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d.h", "")]), ["game.h"]);
        assert_eq!(
            restored(&[("Makefile-1", ""), ("x.tar-1.gz", ""), ("y-1.tar.gz", "")]),
            ["Makefile", "x.tar.gz", "y.tar.gz"]
        );
    }
}
