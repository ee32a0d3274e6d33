//! What a source rule says, and the findings that point at its lines.

use crate::model::{Finding, FindingCode};
use crate::syntax::Code;
use crate::syntax::facts::Place;
use crate::syntax::gaps::Gap;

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
    pub(super) fn finding(&self, place: Place, message: String) -> Finding {
        let location = self.sources[place.file].location(place.line);
        Finding { location, ..Finding::new(FindingCode::BrokenSourceRule, message) }
    }

    /// The first few, in order of place, and a count of the others.
    pub(super) fn findings(&self, mut remarks: Vec<(Place, String)>) -> Vec<Finding> {
        remarks.sort();
        remarks.dedup();
        let others = remarks.split_off(remarks.len().min(MAX_FINDINGS)).len();
        let rest = (others > 0).then(|| format!("And {others} more like this."));
        let rest = rest.map(|message| Finding::new(FindingCode::BrokenSourceRule, message));
        remarks
            .into_iter()
            .map(|(place, message)| self.finding(place, message))
            .chain(rest)
            .collect()
    }

    pub(super) fn unread(&self, place: Place) -> Verdict {
        let message = "This rule could not be checked, because the code here could not be read.";
        let finding = self.finding(place, message.into());
        Verdict::Unread(Box::new(Finding { code: FindingCode::UnreadSource, ..finding }))
    }

    /// The verdict, unless an unread part could change it.
    pub(super) fn unless(&self, doubt: Option<&Gap>, verdict: Verdict) -> Verdict {
        doubt.map_or(verdict, |gap| self.unread(gap.place()))
    }

    /// The verdict on faults that stand whatever the unread part holds.
    pub(super) fn faults(&self, faults: Vec<(Place, String)>, doubt: Option<&Gap>) -> Verdict {
        if faults.is_empty() {
            self.unless(doubt, Verdict::Holds)
        } else {
            Verdict::Broken(self.findings(faults))
        }
    }

    /// Something is missing. Where no line is to blame, the finding points at `main`.
    pub(super) fn lacks(&self, place: Option<Place>, message: String) -> Verdict {
        let main = || self.facts.functions.iter().find(|it| it.is_main()).map(|main| main.place);
        let location = place.or_else(main).and_then(|at| self.sources[at.file].location(at.line));
        let finding = Finding { location, ..Finding::new(FindingCode::MissingInSource, message) };
        Verdict::Broken(vec![finding])
    }
}
