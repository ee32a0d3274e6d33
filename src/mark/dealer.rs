//! Which student each marker has open, so that no two are dealt the same.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::list::Line;

/// A browser lets a tab in the background speak only once a minute.
const HELD_FOR: Duration = Duration::from_secs(150);

/// The open page that a request comes from.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Visitor {
    pub tab: String,
    pub marker: String,
    /// Students' names are hidden.
    pub anonymous: bool,
}

struct Hold {
    marked_as: String,
    marker: String,
    renewed: Instant,
}

/// By tab.
#[derive(Default)]
pub struct Dealer(HashMap<String, Hold>);

impl Dealer {
    /// In place of the student whom this tab had before.
    pub fn hold(&mut self, visitor: &Visitor, line: &Line) {
        self.0.retain(|_, hold| hold.renewed.elapsed() < HELD_FOR);
        let (marked_as, marker) = (line.marked_as.clone(), visitor.marker.clone());
        self.0.insert(visitor.tab.clone(), Hold { marked_as, marker, renewed: Instant::now() });
    }

    pub fn release(&mut self, visitor: &Visitor) {
        self.0.remove(&visitor.tab);
    }

    /// The name, which may be empty, of another marker who has this student open.
    pub fn other_holder(&self, visitor: &Visitor, line: &Line) -> Option<&str> {
        let others = self.0.iter().filter(|(tab, _)| **tab != visitor.tab).map(|(_, hold)| hold);
        let mut holds = others.filter(|hold| hold.renewed.elapsed() < HELD_FOR);
        holds.find(|hold| hold.marked_as == line.marked_as).map(|hold| hold.marker.as_str())
    }

    /// The next student after `current` who is free and `is_mine`, with what to mark for them. That is
    /// `item` for as long as anyone needs it.
    pub fn deal<'a>(
        &self,
        visitor: &Visitor,
        lines: &'a [Line],
        current: Option<usize>,
        item: Option<&str>,
        is_mine: impl Fn(&Line) -> bool,
    ) -> Option<(usize, &'a str)> {
        let mut order: Vec<usize> = (0..lines.len()).collect();
        if visitor.anonymous {
            order.sort_by_key(|at| &lines[*at].id);
        }
        let start = order.iter().position(|at| Some(*at) == current).map_or(0, |at| at + 1);
        order.rotate_left(start);
        let is_free =
            |at: &usize| self.other_holder(visitor, &lines[*at]).is_none() && is_mine(&lines[*at]);
        let first = |fits: &dyn Fn(usize, &str) -> bool| {
            order.iter().copied().find_map(|at| {
                let name = lines[at].to_do.iter().find(|name| fits(at, name))?;
                is_free(&at).then_some((at, name.as_str()))
            })
        };
        // A student who was passed over comes again only when nothing else is left.
        first(&|at, name| Some(name) == item && Some(at) != current)
            .or_else(|| first(&|_, name| Some(name) != item))
            .or_else(|| first(&|_, _| true))
    }
}
