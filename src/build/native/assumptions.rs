//! What a Windows program may assume and still build here: a `long` as small as an `int`, a `clock` in
//! milliseconds, and the exit code 0 from a `void main`.

use std::collections::{BTreeMap, BTreeSet};

use super::compile::Session;
use super::{Unit, windows};
use crate::build::diagnostics::{self, Level};
use crate::build::project::edits::wrap_void_main;
use crate::build::project::formats::{self, Misfit};
use crate::build::project::{Edits, FileId, Origin, Tree};
use crate::model::Result;
use crate::text::listed;

/// The session's edits, with those that make the assumptions of these units true.
pub fn edits(session: &Session, units: &[Unit]) -> Result<Edits> {
    let tree = &session.project.tree;
    let mut edits = session.edits.clone();
    let mut own = tree.closure(units.iter().map(|unit| unit.file));
    own.retain(|file| tree[*file].origin == Origin::Student);
    edits.windows_clock = units.iter().any(|unit| uses_windows_console(tree, unit))
        && own.iter().any(|file| keeps_time(tree, *file));
    edits.void_main |= wrap_void_main(tree, session.project.entry).is_some();

    let has_long = tree.mentions(&own, |word| matches!(word, "long" | "DWORD"));
    let tokens = |file: FileId| tree.tokens(file).collect::<Vec<_>>();
    own.retain(|file| formats::may_mix_long(&tokens(*file), has_long));
    let mut misfits = BTreeMap::<FileId, Vec<Misfit>>::new();
    for unit in units.iter().filter(|unit| !tree.closure([unit.file]).is_disjoint(&own)) {
        for (file, misfit) in read_misfits(session, &session.check_formats(unit)?.log, &own) {
            misfits.entry(file).or_default().push(misfit);
        }
    }
    for (file, misfits) in misfits {
        let changes = formats::long_conversions(&tokens(file), &misfits);
        edits
            .long_conversions
            .extend((!changes.is_empty()).then(|| (tree[file].path.clone(), changes)));
    }
    Ok(edits)
}

fn uses_windows_console(tree: &Tree, unit: &Unit) -> bool {
    let is_console = |header: &&str| listed("windows.h conio.h dos.h", &header.to_lowercase());
    unit.recipe.stand_ins && windows::included(tree, unit.file).iter().any(is_console)
}

/// Whether `clock` is called for more than a seed, which is the better for finer ticks.
fn keeps_time(tree: &Tree, file: FileId) -> bool {
    let words: Vec<_> = tree.tokens(file).map(|token| token.text).collect();
    words.split(|word| matches!(*word, ";" | "{" | "}")).any(|statement| {
        statement.windows(2).any(|pair| pair == ["clock", "("]) && !statement.contains(&"srand")
    })
}

/// Each warning about a field is followed by a line such as `fix-it:"main.c":{4:14-4:16}:"%ld"`.
fn read_misfits(session: &Session, log: &str, files: &BTreeSet<FileId>) -> Vec<(FileId, Misfit)> {
    let tree = &session.project.tree;
    let compiled: BTreeMap<_, _> =
        files.iter().map(|it| (*it, session.edits.apply(tree, *it))).collect();
    let mut warned = None;
    let read = |text: &str| {
        if let Some(warning) = diagnostics::parse(text).find(|it| it.level == Level::Warning) {
            warned = diagnostics::find(tree, "", warning.file);
        }
        let (span, fitting) =
            text.strip_prefix("fix-it:")?.rsplit_once(":{")?.1.split_once("}:")?;
        let (line, column) = span.split_once('-')?.0.split_once(':')?;
        let [line, column] = [line, column].map(|it| it.parse::<usize>().ok()?.checked_sub(1));
        // Edits and encodings shift columns, and leave the count of percent signs as it was.
        let compiled = compiled.get(&warned?)?.split(|byte| *byte == b'\n').nth(line?)?;
        let (_, earlier) = compiled.get(..=column?)?.split_last().filter(|(at, _)| **at == b'%')?;
        let original = &tree.code(warned?).text;
        let start: usize = original.split_inclusive('\n').take(line?).map(str::len).sum();
        let nth = memchr::memchr_iter(b'%', earlier).count();
        let percent = start + original[start..].match_indices('%').nth(nth)?.0;
        Some((warned?, Misfit { percent, fitting: fitting.to_owned() }))
    };
    log.lines().filter_map(read).collect()
}
