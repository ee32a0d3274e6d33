//! Each kind of rule, held against a program's facts.

mod arrays;
mod calls;
mod data;
mod definitions;
mod lengths;
mod names;
mod query;

use super::verdict::Verdict;
use crate::spec::source_rule::Rule;
use crate::syntax::Code;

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
