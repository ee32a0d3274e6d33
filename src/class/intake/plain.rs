//! No LMS: a folder, an archive or a single file for each student.

use std::collections::HashSet;

use super::download::Item;
use super::{Label, Role};
use crate::class::register::Identity;

pub fn labels(items: &[Item]) -> Vec<Option<Label>> {
    let mut taken: HashSet<&str> =
        items.iter().filter(|item| item.is_folder).map(|item| item.name.as_str()).collect();
    let mut labels = Vec::new();
    for item in items {
        let (stem, extension) = split_extension(&item.name);
        // ann.h goes with ann.c, but ann.c and ann.zip may be two people.
        let id = match item.is_folder {
            false if matches!(extension, "h" | "hpp" | "hh") || taken.insert(stem) => stem,
            _ => &item.name,
        };
        labels.push(Some(Label::by(Identity::new(id, id), Role::Work(item.name.clone()))));
    }
    labels
}

pub fn split_extension(name: &str) -> (&str, &str) {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => {
            (stem.strip_suffix(".tar").unwrap_or(stem), extension)
        }
        _ => (name, ""),
    }
}
