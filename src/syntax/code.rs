//! One program's source, parsed.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::facts::{self, Facts, Place};
use super::gaps::{self, Gap};
use super::preprocess::{self, Preprocessed};
use super::read;
use super::tree::Tree;
use crate::model::{Language, Location, Source};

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

    /// The name and place of the first of the linker's symbols that is a function of the program's own.
    pub fn first_own(&self, symbols: &[String]) -> Option<(&str, Location)> {
        const LIBRARIES: [&str; 7] =
            ["_ZSt", "_ZNSt", "_ZNKSt", "_ZN9__gnu", "_ZNK9__gnu", "_ZN3std", "_ZN4core"];
        let mut own =
            symbols.iter().filter(|symbol| !LIBRARIES.iter().any(|s| symbol.starts_with(s)));
        own.find_map(|symbol| {
            // C++ and Rust write each part of a name after its length.
            let position = |name: &str| symbol.find(&format!("{}{name}", name.len()));
            let fits = |function: &&facts::Function| {
                *symbol == function.name
                    || (position(&function.name).is_some()
                        && function.owner.as_deref().is_none_or(|owner| position(owner).is_some()))
            };
            // A constructor's name is also in the symbols of its class's other functions.
            let function = self.facts.functions.iter().filter(fits).min_by_key(|function| {
                (function.is_main(), function.owner.as_ref() == Some(&function.name))
            })?;
            let Place { file, line } = function.place;
            Some((function.name.as_str(), self.sources[file].location(line)?))
        })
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
