//! One program's source, parsed.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::facts::{self, Facts, Place};
use super::gaps::{self, Gap};
use super::preprocess::{self, Preprocessed};
use super::read;
use super::tree::Tree;
use crate::model::{Language, Source};

/// A larger file is left unread, and so are files past the total.
pub const MAX_FILE_BYTES: usize = 512 << 10;
const MAX_TOTAL_BYTES: usize = 2 << 20;

/// One program's parsed source.
pub struct Code {
    pub language: Language,
    pub sources: Vec<Source>,
    /// Everything that was handed in.
    pub paths: Vec<String>,
    /// Each with its index in `sources`.
    pub trees: Vec<(usize, Tree)>,
    lines_turned_off: HashMap<usize, Vec<RangeInclusive<usize>>>,
    pub facts: Facts,
}

impl Code {
    pub fn parse(language: Language, sources: &[Source]) -> Self {
        let files: Vec<_> =
            within_limits(0..sources.len(), |file| sources[*file].text.len()).collect();
        let mut prepared = match language {
            Language::C | Language::Cpp => preprocess::preprocess(language, sources, &files),
            Language::Rust => {
                let as_written = |file: usize| Preprocessed {
                    file,
                    text: Some(sources[file].text.clone()),
                    ..Preprocessed::default()
                };
                files.into_iter().map(as_written).collect()
            }
        };
        let parse =
            |file: &mut Preprocessed| Some((file.file, Tree::parse(language, file.text.take()?)?));
        let trees: Vec<_> = prepared.iter_mut().filter_map(parse).collect();

        let mut facts = read::facts(language, &trees);
        let parsed: HashMap<_, _> = trees.iter().map(|(file, tree)| (*file, tree)).collect();
        for (file, source) in sources.iter().enumerate() {
            match parsed.get(&file) {
                Some(tree) => facts.gaps.extend(gaps::find(file, tree, language)),
                None => facts.gaps.push(Gap::whole_file(file, &source.text, language)),
            }
        }
        let mut lines_turned_off = HashMap::new();
        for Preprocessed { file, includes, numbers_in_macros, lines_turned_off: off, .. } in
            prepared
        {
            facts
                .headers
                .extend(includes.into_iter().map(|(header, line)| (header, Place { file, line })));
            facts.constant_numbers.extend(numbers_in_macros);
            lines_turned_off.insert(file, off);
        }
        let paths = sources.iter().map(|source| source.path.clone()).collect();
        Self { language, sources: sources.to_vec(), paths, trees, lines_turned_off, facts }
    }

    /// Names everything that was handed in, for `file` rules. Without it they see only the sources.
    pub fn with_files(self, paths: impl IntoIterator<Item = String>) -> Self {
        Self { paths: paths.into_iter().collect(), ..self }
    }

    /// Whether it has no function, and no unread part that could hold one.
    pub fn is_blank(&self) -> bool {
        self.facts.functions.is_empty() && self.facts.gaps.is_empty()
    }

    /// The innermost function around a line, as `draw` or `Board::draw`.
    pub fn function_at(&self, Place { file, line }: Place) -> Option<String> {
        let around = self.facts.functions.iter().filter(|function| {
            function.place.file == file
                && (function.place.line..=function.last_line).contains(&line)
        });
        let function = around.max_by_key(|function| function.place.line)?;
        let owner =
            function.owner.as_ref().filter(|_| function.kind == facts::FunctionKind::Method);
        Some(owner.map_or_else(String::new, |owner| format!("{owner}::")) + &function.name)
    }

    /// The first lines of the loops around a line, from the innermost outwards.
    pub fn loops_at(&self, Place { file, line }: Place) -> Vec<Place> {
        const LOOPS: &str = "while_statement for_statement do_statement for_range_loop \
            loop_expression while_expression for_expression";
        let trees = self.trees.iter().filter(|(index, _)| *index == file);
        let around = trees.flat_map(|(_, tree)| tree.nodes()).filter(|node| {
            (node.line()..=node.last_line()).contains(&line)
                && crate::text::listed(LOOPS, node.kind())
        });
        let mut loops: Vec<_> = around.map(|node| Place { file, line: node.line() }).collect();
        loops.sort_unstable_by(|a, b| b.cmp(a));
        loops
    }

    pub fn is_turned_off(&self, place: Place) -> bool {
        let ranges = self.lines_turned_off.get(&place.file).map_or(&[][..], Vec::as_slice);
        let next = ranges.partition_point(|range| *range.end() < place.line);
        ranges.get(next).is_some_and(|range| range.contains(&place.line))
    }
}

/// The files that are small enough to read, until they come to too much.
pub fn within_limits<T>(
    files: impl Iterator<Item = T>,
    size: impl Fn(&T) -> usize + Copy,
) -> impl Iterator<Item = T> {
    let mut total = 0;
    files.filter(move |file| size(file) <= MAX_FILE_BYTES).take_while(move |file| {
        total += size(file);
        total <= MAX_TOTAL_BYTES
    })
}
