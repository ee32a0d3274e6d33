//! Turns addresses within a built program into lines of its source.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use addr2line::{Context, gimli};
use object::{Object, ObjectSection};

use super::sanitizer;
use crate::model::{Location, Source};

/// Where the standard library and the crates of a Rust program were compiled.
const NOT_OWN: [&str; 3] = ["/rustc/", "/rust/deps/", "crates/"];

/// For each address, the student's lines that it lies in, from the innermost inlined call outwards.
pub fn of(
    program: &Path,
    addresses: &BTreeSet<u32>,
    sources: &[Source],
) -> Option<HashMap<u32, Vec<Location>>> {
    let bytes = std::fs::read(program).ok()?;
    let file = object::File::parse(&*bytes).ok()?;
    let section = |id: gimli::SectionId| {
        let data = file.section_by_name(id.name()).and_then(|section| section.data().ok());
        Ok::<_, ()>(gimli::EndianSlice::new(data.unwrap_or_default(), gimli::NativeEndian))
    };
    let context = Context::from_dwarf(gimli::Dwarf::load(section).ok()?).ok()?;
    let own = |place: addr2line::Location| {
        let file = place.file.filter(|file| !NOT_OWN.iter().any(|it| file.starts_with(it)))?;
        sanitizer::innermost(&format!("{file}:{}", place.line?), sources)
    };
    let lines = |address: u32| {
        let mut frames = context.find_frames(address.into()).skip_all_loads().ok()?;
        let frames = std::iter::from_fn(|| frames.next().ok()?);
        Some((address, frames.filter_map(|frame| own(frame.location?)).collect()))
    };
    Some(addresses.iter().copied().filter_map(lines).collect())
}
