//! Rules about a program's source, judged on what `syntax` has read.

mod check;
mod mutants;
mod style;
#[cfg(test)]
mod tests;

use crate::model::{Finding, FindingCode};
use crate::spec::source_rule::{Gather, Rule};
use crate::syntax::Code;
use crate::syntax::facts::Place;
pub use mutants::Mutant;

/// The most lines that one rule points at.
const MAX_FINDINGS: usize = 8;

#[derive(Debug, Clone)]
pub enum Verdict {
    Holds,
    Broken(Vec<Finding>),
    /// The answer lies in a part that could not be parsed.
    Unread(Box<Finding>),
}

impl Code {
    pub fn judge(&self, rule: &Rule) -> Verdict {
        check::judge(self, rule)
    }

    pub fn gather(&self, what: Gather) -> Vec<Finding> {
        match what {
            Gather::ShortNames => style::short_names(self),
            Gather::CommentShare => style::comment_share(self),
            Gather::UnevenIndentation => style::uneven_indentation(self),
            Gather::RepeatedBlocks => style::repeated_blocks(self),
        }
    }

    fn finding(&self, place: Place, message: String) -> Finding {
        Finding {
            location: self.sources[place.file].location(place.line),
            ..Finding::new(FindingCode::BrokenSourceRule, message)
        }
    }

    /// The first few, in order of place, and a count of the others.
    fn findings(&self, mut remarks: Vec<(Place, String)>) -> Vec<Finding> {
        remarks.sort();
        remarks.dedup();
        let others = remarks.len().saturating_sub(MAX_FINDINGS);
        let shown = remarks
            .into_iter()
            .take(MAX_FINDINGS)
            .map(|(place, message)| self.finding(place, message));
        shown
            .chain((others > 0).then(|| {
                Finding::new(FindingCode::BrokenSourceRule, format!("And {others} more like this."))
            }))
            .collect()
    }
}
