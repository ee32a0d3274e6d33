//! Evidence for the person who marks style. It is never a verdict.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::model::{Finding, FindingCode};
use crate::syntax::Code;
use crate::syntax::facts::Place;
use crate::syntax::lexer::{self, Kind};
use crate::syntax::tree::Node;
use crate::text::counted;

/// The fewest lines of code that make a repeated block.
const BLOCK: usize = 6;
const TAB_WIDTHS: [usize; 3] = [4, 8, 2];

/// A summary, then the lines behind it.
fn evidence(code: &Code, summary: String, lines: Vec<(Place, String)>) -> Vec<Finding> {
    std::iter::once(Finding::new(FindingCode::Note, summary)).chain(code.findings(lines)).collect()
}

pub fn short_names(code: &Code) -> Vec<Finding> {
    let facts = &code.facts;
    let variables =
        facts.variables.iter().filter(|it| !it.is_counter).map(|it| (&it.name, it.place));
    let all = variables.chain(facts.functions.iter().map(|it| (&it.name, it.place)));
    let mut names = BTreeMap::new();
    for (name, place) in all.filter(|(name, place)| !name.is_empty() && facts.is_read(*place)) {
        names.entry(name.as_str()).or_insert(place);
    }
    let is_short = |name: &str| {
        name.chars().count() <= 2 && name.is_ascii() && !matches!(name, "i" | "j" | "k" | "_")
    };
    let short = names.iter().filter(|(name, _)| is_short(name));
    let lines: Vec<_> =
        short.map(|(name, place)| (*place, format!("`{name}` is a short name."))).collect();
    let (short, all) = (lines.len(), names.len());
    let summary = format!("Names of one or two letters, loop counters aside: {short} of {all}.");
    evidence(code, summary, lines)
}

pub fn comment_share(code: &Code) -> Vec<Finding> {
    let (mut written, mut commented) = (HashSet::new(), HashSet::new());
    for (file, _) in &code.trees {
        let tokens = lexer::tokens(&code.sources[*file].text, code.language);
        for token in tokens.filter(|token| token.kind != Kind::OddSpace) {
            let places = (token.line..=token.last_line()).map(|line| Place { file: *file, line });
            written.extend(places.clone());
            commented.extend(places.filter(|_| token.kind == Kind::Comment));
        }
    }
    let functions: Vec<_> =
        code.facts.functions.iter().filter(|function| function.is_outermost()).collect();
    let described = functions.iter().filter(|function| {
        let mut lines = function.place.line.saturating_sub(2)..=function.last_line;
        lines.any(|line| commented.contains(&Place { line, ..function.place }))
    });
    let (some, all) = (commented.len(), written.len());
    let lines = format!("Lines with a comment: {some} of {all} ({}%).", some * 100 / all.max(1));
    let (some, all) = (described.count(), functions.len());
    let summary = format!("{lines} Functions with a comment above or inside: {some} of {all}.");
    evidence(code, summary, Vec::new())
}

pub fn uneven_indentation(code: &Code) -> Vec<Finding> {
    let mut uneven = Vec::new();
    for (file, tree) in &code.trees {
        let lines: Vec<_> = code.sources[*file].text.lines().collect();
        let is_block = |node: &Node| matches!(node.kind(), "compound_statement" | "block");
        let blocks: Vec<_> = tree.nodes().filter(is_block).collect();
        // The student's editor had one tab width: take the one that lines up best.
        let by_width = TAB_WIDTHS.map(|tab| {
            blocks.iter().flat_map(|block| misplaced(*block, &lines, tab)).collect::<Vec<_>>()
        });
        let fewest = by_width.into_iter().min_by_key(Vec::len).unwrap_or_default();
        let places =
            fewest.into_iter().map(|(line, why)| (Place { file: *file, line }, why.into()));
        uneven.extend(places.filter(|(place, _)| code.facts.is_read(*place)));
    }
    evidence(code, format!("Statements with uneven indentation: {}.", uneven.len()), uneven)
}

/// The lines of a block's statements that are out of line.
fn misplaced(block: Node, lines: &[&str], tab: usize) -> Vec<(usize, &'static str)> {
    let indentation = |line: usize| {
        let leading = lines.get(line - 1).unwrap_or(&"").chars().take_while(|c| c.is_whitespace());
        leading.fold(0, |width, c| if c == '\t' { (width / tab + 1) * tab } else { width + 1 })
    };
    let opens_line = |statement: &Node| {
        statement.previous().is_some_and(|before| before.last_line() < statement.line())
    };
    let is_label =
        |statement: &Node| matches!(statement.kind(), "case_statement" | "labeled_statement");
    let statements =
        block.named_children().filter(opens_line).filter(|statement| !is_label(statement));
    let widths: Vec<_> =
        statements.map(|statement| (statement.line(), indentation(statement.line()))).collect();

    let mut counts = BTreeMap::new();
    for (_, width) in &widths {
        *counts.entry(*width).or_insert(0) += 1;
    }
    let Some((usual, _)) = counts.into_iter().max_by_key(|(_, count)| *count) else {
        return Vec::new();
    };
    let head = block.parent().map_or(block.line(), Node::line);
    let is_flat = block.parent_kind() != block.kind()
        && usual <= indentation(head).min(indentation(block.line()));
    let complaint = |width: usize| match width == usual {
        true => is_flat.then_some("This line is not indented within its block."),
        false => Some("This line does not line up with the others of its block."),
    };
    widths.into_iter().filter_map(|(line, width)| Some((line, complaint(width)?))).collect()
}

pub fn repeated_blocks(code: &Code) -> Vec<Finding> {
    let lines = significant_lines(code);
    let texts: Vec<_> = lines.iter().map(|(_, text)| text.as_str()).collect();
    let mut first_seen: HashMap<&[&str], usize> = HashMap::new();
    let mut repeats = Vec::new();
    let mut at = 0;
    while let Some(window) = texts.get(at..at + BLOCK) {
        let earlier = *first_seen.entry(window).or_insert(at);
        let pairs = (earlier..at).zip(at..texts.len());
        let same = |(old, new): &(usize, usize)| {
            texts[*old] == texts[*new] && lines[*new].0.file == lines[at].0.file
        };
        let length = pairs.take_while(same).count();
        if length >= BLOCK {
            let (original, place, last) = (lines[earlier].0, lines[at].0, lines[at + length - 1].0);
            let original =
                format!("line {} of {}", original.line, code.sources[original.file].path);
            let lines = format!("Lines {} to {}", place.line, last.line);
            repeats.push((place, format!("{lines} repeat those from {original}.")));
        }
        at += if length >= BLOCK { length } else { 1 };
    }
    let summary =
        format!("Repeated blocks of {} or more: {}.", counted(BLOCK, "line"), repeats.len());
    evidence(code, summary, repeats)
}

/// Each line that has more than punctuation, without its spaces and comments.
fn significant_lines(code: &Code) -> Vec<(Place, String)> {
    let mut lines = Vec::new();
    for (file, tree) in &code.trees {
        let tokens: Vec<_> = lexer::code_tokens(tree.text(), code.language).collect();
        for line in tokens.chunk_by(|a, b| a.line == b.line) {
            if line.iter().any(|token| token.kind != Kind::Symbol) {
                let place = Place { file: *file, line: line[0].line };
                lines.push((place, line.iter().map(|token| token.text).collect()));
            }
        }
    }
    lines
}
