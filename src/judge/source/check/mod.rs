//! Each kind of rule, held against a program's facts.

mod arrays;
mod calls;
mod data;
mod definitions;
mod lengths;
mod names;
mod query;

use super::Verdict;
use crate::model::{Finding, FindingCode};
use crate::spec::source_rule::Rule;
use crate::syntax::Code;
use crate::syntax::facts::Place;
use crate::syntax::gaps::Gap;

pub fn judge(code: &Code, rule: &Rule) -> Verdict {
    match rule {
        Rule::File(rule) => definitions::file(code, rule),
        Rule::Function(rule) => definitions::function(code, rule),
        Rule::Functions(rule) => definitions::function_count(code, rule),
        Rule::Class(rule) => definitions::class(code, rule),
        Rule::Length(rule) => lengths::length(code, rule),
        Rule::Forbid(names) => names::forbid(code, names),
        Rule::Require(names) => names::require(code, names),
        Rule::Globals(rule) => data::globals(code, rule),
        Rule::Array(rule) => arrays::array(code, rule),
        Rule::Constants(rule) => data::constants(code, rule),
        Rule::Query(rule) => query::judge(code, rule),
    }
}

impl Code {
    fn unread(&self, place: Place) -> Verdict {
        let message = "This rule could not be checked, because the code here could not be read.";
        let finding = self.finding(place, message.into());
        Verdict::Unread(Box::new(Finding { code: FindingCode::UnreadSource, ..finding }))
    }

    /// The verdict, unless an unread part could change it.
    fn unless(&self, doubt: Option<&Gap>, verdict: Verdict) -> Verdict {
        doubt.map_or(verdict, |gap| self.unread(gap.place()))
    }

    /// The verdict on faults that stand whatever the unread part holds.
    fn faults(&self, faults: Vec<(Place, String)>, doubt: Option<&Gap>) -> Verdict {
        if faults.is_empty() {
            self.unless(doubt, Verdict::Holds)
        } else {
            Verdict::Broken(self.findings(faults))
        }
    }

    /// Something is missing. Where no line is to blame, the finding points at `main`.
    fn lacks(&self, place: Option<Place>, message: String) -> Verdict {
        let main = || {
            self.facts.functions.iter().find(|function| function.is_main()).map(|main| main.place)
        };
        Verdict::Broken(vec![match place.or_else(main) {
            Some(place) => {
                Finding { code: FindingCode::MissingInSource, ..self.finding(place, message) }
            }
            None => Finding::new(FindingCode::MissingInSource, message),
        }])
    }
}
