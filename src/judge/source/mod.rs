//! Rules about a program's source, judged on what `syntax` has read.

mod check;
mod mutants;
mod style;
#[cfg(test)]
mod tests;
mod verdict;

use crate::model::Finding;
use crate::spec::source_rule::{Gather, Rule};
use crate::syntax::Code;
pub use mutants::Mutant;
pub use verdict::Verdict;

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
}
