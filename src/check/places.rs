//! Names the function and the line of each crash and hang, in every finding that points at one.

use std::collections::HashMap;

use crate::build::Build;
use crate::judge::evidence::{Evidence, Observation};
use crate::model::{Finding, Location};
use crate::play::diagnosis::{Accident, Mishap};
use crate::play::{lines, sanitizer};

use crate::syntax::Code;
use crate::syntax::facts::Place;

/// A line that is on the stack this often is a recursive call.
const RECURSIVE: usize = 3;

/// What a line has to do with a mishap.
#[derive(Clone, Copy)]
enum Role {
    Happened,
    Loop,
    Recursion,
    Waits,
}

/// Has each observation at a turn that went wrong say how, if it does not yet, and where.
pub fn add(evidence: &mut Evidence, build: &Build) {
    let tallies = evidence.parts.values_mut().chain([&mut evidence.completes]);
    let seen = tallies.flat_map(|tally| tally.against.iter_mut().chain(tally.blocks.iter_mut()));
    let finder =
        std::cell::LazyCell::new(|| Finder { code: Code::parse(build.language, &build.sources) });
    for Observation { finding, at, accident, .. } in seen {
        let played = at.as_ref().and_then(|at| at.accident.as_deref());
        if let Some(sentence) = played.map(|it| it.mishap.to_string())
            && !finding.message.contains(&sentence)
        {
            finding.message += &format!(" {sentence}");
        }
        if let Some(accident) = played.or(accident.as_deref()) {
            finder.place(finding, accident);
        }
    }
}

struct Finder {
    code: Code,
}

impl Finder {
    fn place(&self, finding: &mut Finding, accident: &Accident) {
        let Some((role, place)) = self.find(accident) else { return };
        let Some(location) = self.code.sources[place.file].location(place.line) else { return };
        let function = self.code.function_at(place).map(|name| format!("in `{name}`, "));
        let opening = match role {
            Role::Happened => "It happened",
            Role::Loop => "The loop is",
            Role::Recursion => "The call that repeats is",
            Role::Waits => "It waits",
        };
        let Location { file, line, .. } = &location;
        finding.message +=
            &format!(" {opening} {}at line {line} of {file}.", function.unwrap_or_default());
        finding.location = Some(location);
    }

    fn find(&self, accident: &Accident) -> Option<(Role, Place)> {
        let mishap = &accident.mishap;
        if let Mishap::Panicked { reason } = mishap {
            let named = sanitizer::innermost(reason.rsplit_once("(at ")?.1, &self.code.sources)?;
            return Some((Role::Happened, self.place_of(&named)?));
        }
        let looks = self.own_lines(accident)?;
        let (first, others) = looks.split_first()?;
        let innermost = looks.iter().filter_map(|look| look.first()).min().copied();
        match mishap {
            Mishap::OutOfStack => {
                let repeated = first.iter().filter(|place| is_recursive(first, place)).min();
                repeated
                    .map(|place| (Role::Recursion, *place))
                    .or(Some((Role::Happened, innermost?)))
            }
            Mishap::Stalled if others.is_empty() => Some((Role::Waits, innermost?)),
            Mishap::Spun | Mishap::Stalled | Mishap::Flooded | Mishap::LoopedAtEndOfInput => {
                self.endless_loop(&looks).or(Some((Role::Loop, innermost?)))
            }
            _ => Some((Role::Happened, innermost?)),
        }
    }

    /// The innermost loop, or recursive call, that the program was in at every look.
    fn endless_loop(&self, looks: &[Vec<Place>]) -> Option<(Role, Place)> {
        let mut loops = HashMap::new();
        for place in looks.iter().flatten() {
            loops.entry(*place).or_insert_with(|| self.code.loops_at(*place));
        }
        let is_in_all = |head: &&Place| {
            looks.iter().all(|look| look.iter().any(|place| loops[place].contains(head)))
        };
        let first = looks.first()?;
        first.iter().find_map(|place| match loops[place].iter().find(is_in_all) {
            Some(head) => Some((Role::Loop, *head)),
            None => is_recursive(first, place).then_some((Role::Recursion, *place)),
        })
    }

    /// The student's lines at each look that has any, from the innermost call outwards.
    fn own_lines(&self, Accident { stacks, program, .. }: &Accident) -> Option<Vec<Vec<Place>>> {
        let addresses = stacks.looks.iter().flatten().copied().collect();
        let lines = lines::of(program, &addresses, &self.code.sources)?;
        let places = |look: &Vec<u32>| {
            let named = look.iter().filter_map(|address| lines.get(address)).flatten();
            named.filter_map(|location| self.place_of(location)).collect::<Vec<_>>()
        };
        Some(stacks.looks.iter().map(places).filter(|look| !look.is_empty()).collect())
    }

    fn place_of(&self, location: &Location) -> Option<Place> {
        let file = self.code.sources.iter().position(|source| source.path == location.file)?;
        Some(Place { file, line: location.line })
    }
}

fn is_recursive(look: &[Place], place: &Place) -> bool {
    look.iter().filter(|other| *other == place).count() >= RECURSIVE
}
