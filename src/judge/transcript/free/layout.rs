//! Knows a menu when it is printed again. No I/O.

use super::shape::Line;
use crate::play::choices;

/// How much a screen looks like the menu.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Same,
    /// The entries are not shown, but the prompt is the menu's.
    Prompt,
    /// The entries are shown, with another prompt.
    Entries,
    None,
}

/// The lines of a menu, as it is printed.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// From the first entry to the prompt.
    foot: Vec<Line>,
    /// The lines above the entries that always come with them.
    heading: Vec<Line>,
    /// How many lines of the foot hold entries.
    listed: usize,
}

impl Layout {
    pub fn of(screen: &str, lines: &[Line]) -> Self {
        let read = choices::menu(screen).map(|menu| (menu.height, menu.lines_below));
        let (listed, below) = read.unwrap_or((0, 1));
        let (heading, foot) = lines.split_at(lines.len().saturating_sub(listed + below));
        Self { foot: foot.to_vec(), heading: heading.to_vec(), listed }
    }

    pub fn foot(&self) -> &[Line] {
        &self.foot
    }

    /// Keeps of the heading what this later showing of the menu has too.
    pub fn learn(&mut self, lines: &[Line]) {
        let above = &lines[..lines.len().saturating_sub(self.foot.len())];
        let shared = common_end(above, &self.heading, |a, b| a.text == b.text);
        self.heading.drain(..self.heading.len() - shared);
    }

    pub fn likeness(&self, lines: &[Line]) -> Likeness {
        // Output that lacks its line break runs into the menu.
        let fits = |line: &Line, own: &Line| line.shape.ends_with(&own.shape);
        let entries = self.entries();
        match common_end(lines, &self.foot, fits) {
            shared if shared == self.foot.len() && self.listed > 0 => Likeness::Same,
            0 if self.listed > 0
                && entries.iter().all(|own| lines.iter().any(|l| fits(l, own))) =>
            {
                Likeness::Entries
            }
            0 => Likeness::None,
            _ => Likeness::Prompt,
        }
    }

    /// The lines that are no part of the menu. A line of the heading that has changed, such as a
    /// balance, stays if `keeps_news`.
    pub fn strip<'a>(&self, lines: &'a [Line], keeps_news: bool) -> Vec<&'a Line> {
        let same_shape = |a: &Line, b: &Line| a.shape == b.shape;
        let rest = &lines[..lines.len() - common_end(lines, &self.foot, same_shape)];
        let entries = self.entries();
        let is_listing = |some: &[Line]| common_end(some, entries, same_shape) == entries.len();
        // A message may stand between the entries and the prompt.
        let apart =
            (!entries.is_empty()).then(|| rest.windows(entries.len()).rposition(is_listing));
        let (above, below) = match apart.flatten() {
            _ if lines.len() - rest.len() == self.foot.len() => (rest, &[][..]),
            Some(first) => (&rest[..first], &rest[first + entries.len()..]),
            None => return rest.iter().collect(),
        };
        let is_same = |a: &Line, b: &Line| a.text == b.text || (!keeps_news && same_shape(a, b));
        let above = &above[..above.len() - common_end(above, &self.heading, is_same)];
        let is_message = |line: &&Line| !self.foot.iter().any(|own| own.text == line.text);
        above.iter().chain(below.iter().filter(is_message)).collect()
    }

    fn entries(&self) -> &[Line] {
        &self.foot[..self.listed.min(self.foot.len())]
    }
}

fn common_end(a: &[Line], b: &[Line], same: impl Fn(&Line, &Line) -> bool) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| same(a, b)).count()
}
