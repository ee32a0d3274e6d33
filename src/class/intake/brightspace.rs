//! Brightspace: `40211-8812 - Jane Doe - Sep 24, 2024 926 PM/main.c`, or ` - ` for the slash.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::download::Item;
use super::{Label, Role};
use crate::class::register::Identity;
use crate::class::time::Time;

/// The list of submissions that the download adds.
pub const LISTING: &str = "index.html";

static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?<date>\w+\.? [0-9]{1,2}, [0-9]{4}|[0-9]{1,2} \w+\.?,? [0-9]{4})";
    let time = r"(?<hour>[0-9]{1,2})[:_]?(?<minute>[0-9]{2})\s?(?<half>[AaPp][Mm])?";
    let dashed = r"(?<first>[0-9]+)-(?<second>[0-9]+) - (?<name>.+?) - ";
    let underscored = r"(?<number>[[:alnum:]]+)_(?<joined>.+?)_";
    Regex::new(&format!(r"^(?:{dashed}|{underscored}){date} {time}(?:(?: - |_)(?<file>.+))?$"))
        .expect("a valid pattern")
});

pub fn labels(items: &[Item]) -> Vec<Option<Label>> {
    let entries: Vec<_> = items.iter().map(|item| ENTRY.captures(&item.name)).collect();
    let distinct = |group| {
        entries.iter().flatten().map(|entry| part(entry, group)).collect::<HashSet<_>>().len()
    };
    // One number is the student's, and the other is the same for the whole class.
    let own = if distinct("first") == 1 && distinct("name") > 1 { "second" } else { "first" };
    let label = |entry: &Captures| {
        let id = [own, "number"].map(|group| part(entry, group)).concat();
        let name = ["name", "joined"].map(|group| part(entry, group)).concat();
        let identity = Identity::new(&id, &name.replace('_', " "));
        Some(Label::by(identity, Role::Work(part(entry, "file").into())).at(time(entry)?))
    };
    entries.iter().map(|entry| label(entry.as_ref()?)).collect()
}

fn part<'a>(entry: &Captures<'a>, group: &str) -> &'a str {
    entry.name(group).map_or("", |found| found.as_str())
}

fn time(entry: &Captures) -> Option<Time> {
    let [date, hour, minute, half] = ["date", "hour", "minute", "half"].map(|g| part(entry, g));
    let date = date.replace([',', '.'], "").replace("Sept ", "Sep ");
    let clock = if half.is_empty() { "%H:%M" } else { "%I:%M%p" };
    ["%B %d %Y", "%d %B %Y"].iter().find_map(|day| {
        Time::in_form(&format!("{date} {hour}:{minute}{half}"), &format!("{day} {clock}"))
    })
}
