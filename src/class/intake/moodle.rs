//! Moodle: `Jane Doe_731_assignsubmission_file/main.c`, or the same with `_` for the slash.

use super::download::Item;
use super::{Claim, Naming};
use crate::class::register::Identity;

pub fn claim(item: &Item) -> Option<Claim> {
    let (owner, rest) = item.name.split_once("_assignsubmission_")?;
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    // The default team, for students without a group, has no number.
    let (name, id) = match owner.rsplit_once('_') {
        Some((name, id)) if id.parse::<u64>().is_ok() => (name, id),
        _ => (owner.trim_end_matches('_'), owner.trim_end_matches('_')),
    };
    let naming = match plugin {
        "onlinetext" | "comments" => Naming::NotWork,
        _ => Naming::Was(file.into()),
    };
    Some(Claim::by(Identity { id: id.into(), name: name.into(), email: String::new() }, naming))
}
