//! An instructor's own tree-sitter query.

use tree_sitter::Query;

use super::tree;
use crate::model::Language;

/// The error continues the words "the query".
pub fn compile(language: Language, text: &str) -> Result<Query, String> {
    let query = Query::new(&tree::grammar(language), text)
        .map_err(|error| format!("does not parse: {error}"))?;
    if query.capture_names().is_empty() {
        return Err("needs a capture, such as `@here`, to say which line is meant".into());
    }
    match (0..query.pattern_count()).find_map(|pattern| query.general_predicates(pattern).first()) {
        Some(predicate) => Err(format!("uses `#{}`, which is not supported", predicate.operator)),
        None => Ok(query),
    }
}
