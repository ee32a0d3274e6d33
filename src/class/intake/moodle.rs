//! Moodle: `Jane Doe_731_assignsubmission_file/main.c`, or the same with `_` for the slash.

use super::download::Item;
use super::{Label, Role};
use crate::class::register::Identity;

pub fn label(item: &Item) -> Option<Label> {
    let (owner, rest) = item.name.split_once("_assignsubmission_")?;
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    // The default team, for students without a group, has no number.
    let (name, id) = match owner.rsplit_once('_') {
        Some((name, id)) if id.parse::<u64>().is_ok() => (name, id),
        _ => (owner.trim_end_matches('_'), owner.trim_end_matches('_')),
    };
    let role = match plugin {
        "onlinetext" | "comments" => Role::NotWork,
        _ => Role::Work(file.into()),
    };
    Some(Label::by(Identity::new(id, name), role))
}
