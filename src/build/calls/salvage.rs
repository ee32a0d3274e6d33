//! Sets aside what keeps a driver from being built.
//!
//! A function that does not compile gets a trap for a body, and so does one that the linker misses. A
//! call then fails only if it really gets there. What still does not compile is taken out.

use std::collections::{BTreeMap, BTreeSet};

use super::complaints::{self, Complaint, Place};
use super::draft::{self, Draft, Owner};
use super::inventory::Inventory;
use super::{Lack, OURS, Suite, TRAP};
use crate::build::project::cuts::{self, Change, Cuts};
use crate::build::{Failure, diagnostics};
use crate::model::{Source, path};
use crate::spec::calls::{self, Call};
use crate::syntax::items::{self, Item, Shape};

/// One item of a file. No file stands for the file of tests.
type Spot = (Option<usize>, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Trapped,
    Removed,
}

enum Culprit {
    /// And whether the error may be in its body.
    Item(Spot, bool),
    Call(usize),
    Extras,
}

pub struct Salvage<'a> {
    pub inventory: &'a Inventory<'a>,
    pub suite: &'a Suite<'a>,
    pub test_items: Vec<Item>,
    /// The numbers of the calls or tests that can still be made, and what the others lack.
    pub live: Vec<usize>,
    pub dropped: BTreeMap<usize, Lack>,
    pub traps: Vec<Lack>,
    /// The symbols that need a definition, each with the number of its trap.
    pub stubs: Vec<(String, usize)>,
    pub has_extras: bool,
    fates: BTreeMap<Spot, (Fate, usize)>,
}

impl<'a> Salvage<'a> {
    pub fn new(inventory: &'a Inventory<'a>, suite: &'a Suite<'a>, live: Vec<usize>) -> Self {
        let test_items = match suite {
            Suite::File(file) => items::of(&file.text, file.language()),
            Suite::Calls(_) => Vec::new(),
        };
        let (dropped, traps, stubs, fates) = Default::default();
        Self { inventory, suite, test_items, live, dropped, traps, stubs, has_extras: true, fates }
    }

    /// Each with its number.
    pub fn calls(&self) -> Vec<(usize, &'a Call)> {
        let Suite::Calls(calls) = self.suite else { return Vec::new() };
        self.live.iter().map(|number| (*number, calls[*number])).collect()
    }

    fn file(&self, file: Option<usize>) -> (&str, &str, &[Item]) {
        match (file.map(|index| &self.inventory.files[index]), self.suite) {
            (Some(file), _) => (file.path, file.text, &file.items),
            (None, Suite::File(file)) => (&file.path, &file.text, &self.test_items),
            (None, Suite::Calls(_)) => ("", "", &[]),
        }
    }

    fn item(&self, (file, index): Spot) -> &Item {
        &self.file(file).2[index]
    }

    /// Whether anything within this item of the submission has been set aside.
    pub fn is_touched(&self, path: &str, item: &Item) -> bool {
        let is_within = |spot: &Spot| item.span.contains(&self.item(*spot).span.start);
        self.fates
            .keys()
            .any(|spot| spot.0.is_some() && self.file(spot.0).0 == path && is_within(spot))
    }

    /// The changes to one file so far.
    pub fn changes(&self, file: Option<usize>) -> Vec<Change> {
        let (language, text) = (self.inventory.dialect(), self.file(file).1);
        let change = |(spot, (fate, trap)): (&Spot, &(Fate, usize))| {
            let item = self.item(*spot);
            match (fate, item.body.clone(), item.shape) {
                (Fate::Trapped, Some(names), Shape::Import) => {
                    cuts::blank(text, language, names, "*")
                }
                (Fate::Trapped, Some(body), _) => {
                    cuts::blank(text, language, body, &draft::trap(*trap, language))
                }
                _ => cuts::blank(text, language, item.span.clone(), ""),
            }
        };
        self.fates.iter().filter(|(spot, _)| spot.0 == file).map(change).collect()
    }

    /// Those to all the files of the submission.
    pub fn cuts(&self) -> Cuts {
        let files = self.inventory.files.iter().enumerate();
        files.map(|(index, file)| (file.path.to_owned(), self.changes(Some(index)))).collect()
    }

    /// Says whether another try could go better.
    pub fn mend(&mut self, failure: &Failure, draft: &Draft) -> bool {
        let complaints = complaints::of(&failure.raw.compiler_log, self.inventory.language);
        let blame = |complaint| Some((self.culprit(complaint, draft)?, complaint));
        let blamed: Vec<_> = complaints.iter().filter_map(blame).collect();
        if !failure.raw.undefined.is_empty() {
            return self.add_stubs(&failure.raw.undefined);
        }
        // The errors of one kind cause those of the next.
        !complaints.is_empty()
            && (self.trap_ragged()
                || self.set_items_aside(&blamed)
                || self.drop_calls(&blamed)
                || std::mem::take(&mut self.has_extras))
    }

    fn add_stubs(&mut self, undefined: &[(String, String)]) -> bool {
        let before = self.stubs.len();
        for (symbol, readable) in undefined {
            if self.stubs.iter().all(|(known, _)| known != symbol) {
                let name = readable.split(['(', '[']).next().unwrap_or_default();
                let lack = self.root_cause(name).unwrap_or(Lack::Missing(name.to_owned()));
                self.stubs.push((symbol.clone(), self.traps.len()));
                self.traps.push(lack);
            }
        }
        self.stubs.len() > before
    }

    /// A compiler reports a missing brace far from where it is.
    fn trap_ragged(&mut self) -> bool {
        let before = self.fates.len();
        // Each branch of an `#if` may open a brace that is closed once.
        let files =
            self.inventory.files.iter().enumerate().filter(|(_, it)| !it.text.contains("#el"));
        for (index, file) in files {
            for (at, item) in file.items.iter().enumerate() {
                if item.is_ragged && !item.is_main() && !self.fates.contains_key(&(Some(index), at))
                {
                    let line = file.text[..item.opening].matches('\n').count() + 1;
                    let failure = Failure {
                        location: self.inventory.tree.source(file.id).location(line),
                        log: "Its braces do not pair up, or a `;` is missing after them."
                            .to_owned(),
                        ..Failure::default()
                    };
                    self.set_aside((Some(index), at), true, Lack::Broken(name_of(item), failure));
                }
            }
        }
        self.fates.len() > before
    }

    fn set_items_aside(&mut self, blamed: &[(Culprit, &Complaint)]) -> bool {
        let mut done = BTreeSet::new();
        for (culprit, complaint) in blamed {
            let Culprit::Item(spot, in_body) = *culprit else { continue };
            if !done.insert(spot) {
                continue;
            }
            // The first complaint quotes the code as the student wrote it.
            let earlier = self.fates.get(&spot).map(|(_, trap)| self.traps[*trap].clone());
            let lack = earlier.or_else(|| self.root_cause(complaint.message));
            self.set_aside(spot, in_body, lack.unwrap_or_else(|| self.lack_of(spot, complaint)));
            // Whatever uses it has errors that may not be its own.
            if matches!(self.item(spot).shape, Shape::Type | Shape::Variable | Shape::Import) {
                break;
            }
        }
        !done.is_empty()
    }

    fn set_aside(&mut self, spot: Spot, in_body: bool, lack: Lack) {
        let item = self.item(spot).clone();
        if let (None, Suite::File(file)) = (spot.0, self.suite) {
            let inside = |number: &mut usize| item.span.contains(&file.tests[*number].span.start);
            self.dropped.extend(self.live.extract_if(.., inside).map(|it| (it, lack.clone())));
        }
        let has_body = item.body.is_some() && matches!(item.shape, Shape::Function | Shape::Import);
        let is_first = !self.fates.contains_key(&spot);
        let fate = if has_body && in_body && is_first { Fate::Trapped } else { Fate::Removed };
        self.fates.insert(spot, (fate, self.traps.len()));
        self.traps.push(lack);
    }

    fn drop_calls(&mut self, blamed: &[(Culprit, &Complaint)]) -> bool {
        if self.has_extras && blamed.iter().any(|(culprit, _)| matches!(culprit, Culprit::Extras)) {
            return false;
        }
        let before = self.live.len();
        for (culprit, complaint) in blamed {
            if let Culprit::Call(number) = culprit {
                let lack = self.root_cause(complaint.message).unwrap_or_else(|| unfit(complaint));
                self.live.retain(|other| other != number);
                self.dropped.entry(*number).or_insert(lack);
            }
        }
        self.live.len() < before
    }

    /// The lack of something that has been taken out, and that this text names.
    fn root_cause(&self, text: &str) -> Option<Lack> {
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_named = |item: &Item| words.iter().any(|it| !it.is_empty() && item.is_named(it));
        let mut removed = self.fates.iter().filter(|(_, (fate, _))| *fate == Fate::Removed);
        removed
            .find(|(spot, _)| is_named(self.item(**spot)))
            .map(|(_, (_, trap))| self.traps[*trap].clone())
    }

    fn lack_of(&self, spot: Spot, complaint: &Complaint) -> Lack {
        let Some(file) = spot.0.map(|index| &self.inventory.files[index]) else {
            return unfit(complaint);
        };
        let source = Source { path: file.path.to_owned(), text: file.text.to_owned() };
        let own = complaint.places.iter().find(|place| self.index_of(place.file) == spot.0);
        let lines =
            complaint.lines.iter().take_while(|line| !line.contains(OURS) && !line.contains(TRAP));
        let failure = Failure {
            location: own.and_then(|place| source.location(place.line)),
            log: diagnostics::excerpt(lines),
            ..Failure::default()
        };
        Lack::Broken(name_of(self.item(spot)), failure)
    }

    /// Cargo names a file from its own folder.
    fn index_of(&self, named: &str) -> Option<usize> {
        let (named, files) = (path::resolve("", named)?, &self.inventory.files);
        let ends_so = || files.iter().position(|file| file.path.ends_with(&format!("/{named}")));
        files.iter().position(|file| file.path == named).or_else(ends_so)
    }

    fn culprit(&self, complaint: &Complaint, draft: &Draft) -> Option<Culprit> {
        complaint.places.iter().find_map(|place| {
            let file = self.index_of(place.file);
            let path = file.map_or(path::name(place.file), |file| self.file(Some(file)).0);
            match draft.owner(place.line).filter(|_| path == draft.entry) {
                Some((Owner::Call(number), _)) => Some(Culprit::Call(number)),
                Some((Owner::Extras, _)) => Some(Culprit::Extras),
                Some((Owner::TestFile, line)) => self.item_at(None, Place { line, ..*place }),
                Some((Owner::Driver, _)) => None,
                None => self.item_at(Some(file?), *place),
            }
        })
    }

    /// The innermost item on that line. The column only decides among several, since compilers count
    /// it in different ways.
    fn item_at(&self, file: Option<usize>, place: Place) -> Option<Culprit> {
        let (_, text, items) = self.file(file);
        let mut lines = text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(place.line.checked_sub(1)?).map(str::len).sum();
        let end = start + lines.next()?.len();
        let mut offset = start + place.column.saturating_sub(1);
        for (span, replacement) in self.changes(file) {
            if (start..offset).contains(&span.start) {
                offset = offset.saturating_sub(replacement.len() - span.len()).max(span.start);
            }
        }
        let is_removed =
            |at: usize| matches!(self.fates.get(&(file, at)), Some((Fate::Removed, _)));
        let is_candidate = |(at, item): &(usize, &Item)| {
            item.span.start < end
                && item.span.end > start
                && !is_removed(*at)
                && (item.shape != Shape::Module || item.body.is_none())
        };
        let on_line: Vec<_> = items.iter().enumerate().filter(is_candidate).collect();
        let is_innermost = |(at, item): &&(usize, &Item)| {
            !on_line
                .iter()
                .any(|(other, inner)| other > at && item.span.contains(&inner.span.start))
        };
        let innermost = || on_line.iter().filter(is_innermost);
        let (at, item) =
            innermost().rfind(|(_, item)| item.span.start <= offset).or(innermost().next())?;
        Some(Culprit::Item((file, *at), item.head().end < end))
    }

    /// The failure, without the lines that quote a driver.
    pub fn without_our_lines(failure: Failure) -> Failure {
        let lines = failure.log.lines().map(|line| match line.split_once(": ") {
            Some((place, said)) if place.contains(OURS) => said,
            _ => line,
        });
        let log = diagnostics::excerpt(lines.filter(|line| !line.to_lowercase().contains(OURS)));
        Failure { log, location: failure.location.filter(|it| !it.file.contains(OURS)), ..failure }
    }

    /// The names in all the calls that are left.
    pub fn words(&self) -> BTreeSet<String> {
        let text = match self.suite {
            Suite::File(file) => file.text.clone(),
            Suite::Calls(_) => self.calls().iter().map(|(_, call)| call.text()).collect(),
        };
        calls::words(&text, self.inventory.dialect()).into_iter().map(str::to_owned).collect()
    }
}

fn name_of(item: &Item) -> String {
    let class = item.class.as_ref().filter(|class| !class.is_empty());
    let name = item.alias.as_ref().filter(|_| item.name.is_empty()).unwrap_or(&item.name);
    class.map_or(name.clone(), |class| format!("{class}::{name}"))
}

fn unfit(complaint: &Complaint) -> Lack {
    let log = diagnostics::excerpt([format!("error: {}", complaint.message)]);
    Lack::Unfit(Failure { log, ..Failure::default() })
}
