//! Gradescope: `submission_5512/main.c`, with the names in `submission_metadata.yml`.

use std::collections::{HashMap, HashSet};

use yaml_rust2::parser::{Event, Parser};

use super::download::{Download, Item};
use super::{Label, Role};
use crate::class::register::{Identity, Receipt};
use crate::class::sheet::folded;
use crate::class::time::Time;
use crate::model::{Error, Result};

pub const METADATA: &str = "submission_metadata.yml";

#[derive(Default)]
struct Metadata {
    submitters: Vec<Identity>,
    time: Option<Time>,
}

/// Also adds an empty item for each submission that the metadata lists and the download lacks.
pub fn labels(download: &mut Download) -> Result<Vec<Option<Label>>> {
    let mut metadata = HashMap::new();
    if let Some(item) = download.items.iter().find(|item| item.name == METADATA) {
        metadata = read_metadata(&download.text(item)?)
            .map_err(|error| Error::Usage(format!("cannot read {METADATA}: {error}")))?;
    }
    forget_shared_ids(&mut metadata);
    download.add_empty(metadata.keys());
    Ok(download.items.iter().map(|item| label(item, metadata.remove(&item.name))).collect())
}

/// An id is free text in Gradescope, so several students may have the same one, such as `N/A`.
fn forget_shared_ids(metadata: &mut HashMap<String, Metadata>) {
    let mut holders = HashMap::new();
    let shared: HashSet<String> = (metadata.values().flat_map(|entry| &entry.submitters))
        .filter(|person| *holders.entry(&person.id).or_insert(*person) != *person)
        .map(|person| person.id.clone())
        .collect();
    let people = metadata.values_mut().flat_map(|entry| &mut entry.submitters);
    people.filter(|person| shared.contains(&person.id)).for_each(|person| person.id.clear());
}

fn label(item: &Item, metadata: Option<Metadata>) -> Option<Label> {
    let order = item.name.strip_prefix("submission_")?.parse().ok()?;
    let Metadata { submitters: mut people, time } = metadata.unwrap_or_default();
    if people.is_empty() {
        people.push(Identity { id: item.name.clone(), ..Identity::default() });
    }
    for person in people.iter_mut().filter(|person| person.id.is_empty()) {
        person.id = match &person.email[..] {
            "" => format!("{order}-{}", folded(&person.name)),
            email => email.to_owned(),
        };
    }
    let team = (people.len() > 1).then(|| item.name.clone());
    let receipt = Receipt { order, time, late: false, team };
    Some(Label { people, receipt, role: Role::Work(String::new()) })
}

/// Reads events, not a tree: the file holds every test's output for every attempt, and Ruby
/// writes aliases, which a tree would copy out.
fn read_metadata(text: &str) -> Result<HashMap<String, Metadata>, yaml_rust2::ScanError> {
    let mut found: HashMap<String, Metadata> = HashMap::new();
    let mut anchors: HashMap<usize, String> = HashMap::new();
    // For each collection that is open: whether it is a mapping, and the key whose value is next.
    let mut open: Vec<(bool, Option<String>)> = Vec::new();
    let mut parser = Parser::new_from_str(text);
    loop {
        let scalar = match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(found),
            Event::MappingStart(..) => {
                if let [(_, Some(folder)), (_, Some(key)), (false, _)] = open.as_slice()
                    && key == "submitters"
                {
                    found.entry(folder.clone()).or_default().submitters.push(Identity::default());
                }
                open.push((true, None));
                continue;
            }
            Event::SequenceStart(..) => {
                open.push((false, None));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                String::new()
            }
            Event::Scalar(value, _, anchor, _) => {
                if anchor > 0 {
                    anchors.insert(anchor, crate::text::shorten(&value, 200).into());
                }
                value
            }
            Event::Alias(anchor) => anchors.get(&anchor).cloned().unwrap_or_default(),
            _ => continue,
        };
        note(&mut found, &open, &scalar);
        if let Some((true, key)) = open.last_mut() {
            *key = key.is_none().then(|| scalar.trim_start_matches(':').to_owned());
        }
    }
}

fn note(found: &mut HashMap<String, Metadata>, path: &[(bool, Option<String>)], value: &str) {
    match path {
        [(_, Some(folder)), (_, Some(key))] if key == "created_at" => {
            found.entry(folder.clone()).or_default().time = value.parse().ok();
        }
        [(_, Some(folder)), (_, Some(list)), _, (_, Some(key))] if list == "submitters" => {
            let Some(person) = found.get_mut(folder).and_then(|m| m.submitters.last_mut()) else {
                return;
            };
            let value = if matches!(value, "~" | "null") { "" } else { value }.to_owned();
            match key.as_str() {
                "name" => person.name = value,
                "sid" => person.id = value,
                "email" => person.email = value,
                _ => {}
            }
        }
        _ => {}
    }
}
