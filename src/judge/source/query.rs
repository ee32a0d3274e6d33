//! An instructor's own tree-sitter query.

use tree_sitter::Query;

use crate::language::Language;

pub fn compile(language: Language, text: &str) -> Result<Query, String> {
    let grammar = match language {
        Language::C => tree_sitter_c::LANGUAGE,
        Language::Cpp => tree_sitter_cpp::LANGUAGE,
        Language::Rust => tree_sitter_rust::LANGUAGE,
    };
    Query::new(&grammar.into(), text).map_err(|error| format!("does not parse: {error}"))
}
