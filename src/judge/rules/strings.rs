//! The API's tools for text.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use mlua::{BorrowedBytes, Lua, Table, UserData, UserDataMethods};
use regex::{Captures, Regex};
use unicode_width::UnicodeWidthStr;

use super::fields::Text;
use super::state::Native;
use crate::model::bad_regex;
use crate::play::choices::{Choice, choices};

const MOST_CACHED: usize = 2000;
/// Edit distance takes time by the square of the length.
const LIKENESS_LENGTH: usize = 400;

/// Every state asks for the same patterns, and compiling them costs more than a run.
pub fn compiled(pattern: &str) -> mlua::Result<Arc<Regex>> {
    static CACHE: LazyLock<Mutex<HashMap<String, Arc<Regex>>>> = LazyLock::new(Mutex::default);
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(regex) = cache().get(pattern) {
        return Ok(regex.clone());
    }
    let regex =
        Arc::new(Regex::new(pattern).map_err(|error| mlua::Error::runtime(bad_regex(&error)))?);
    let mut cache = cache();
    if cache.len() >= MOST_CACHED {
        cache.clear();
    }
    cache.insert(pattern.to_owned(), regex.clone());
    Ok(regex)
}

struct Pattern(Arc<Regex>);

/// The bytes as text of the same length, so that positions in it hold for the Lua string.
fn readable(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let patch = |chunk: std::str::Utf8Chunk| {
        format!("{}{}", chunk.valid(), "?".repeat(chunk.invalid().len()))
    };
    std::str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().map(patch).collect(), Into::into)
}

impl Pattern {
    fn table(&self, lua: &Lua, found: &Captures) -> mlua::Result<Table> {
        let table = lua.create_table()?;
        table.raw_set("from", found.get_match().start() + 1)?;
        table.raw_set("to", found.get_match().end())?;
        for (index, (name, group)) in self.0.capture_names().zip(found.iter()).enumerate() {
            let Some(group) = group else { continue };
            table.raw_set(index, group.as_str())?;
            if let Some(name) = name {
                table.raw_set(name, group.as_str())?;
            }
        }
        Ok(table)
    }
}

impl UserData for Pattern {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("test", |_, pattern, text: BorrowedBytes| {
            Ok(pattern.0.is_match(&readable(&text)))
        });
        methods.add_method("match", |lua, pattern, text: BorrowedBytes| {
            pattern.0.captures(&readable(&text)).map(|found| pattern.table(lua, &found)).transpose()
        });
        methods.add_method("all", |lua, pattern, text: BorrowedBytes| {
            let all = lua.create_table()?;
            pattern
                .0
                .captures_iter(&readable(&text))
                .try_for_each(|found| all.raw_push(pattern.table(lua, &found)?))?;
            Ok(all)
        });
        methods.add_method("replace", |_, pattern, (Text(text), Text(with))| {
            Ok(pattern.0.replace_all(&text, with).into_owned())
        });
    }
}

pub fn define(native: &Native) -> mlua::Result<()> {
    native.define("regex", |_, _, Text(pattern)| compiled(&pattern).map(Pattern))?;
    native.define("likeness", |_, _, (Text(a), Text(b))| {
        let start = |text| crate::text::shorten(text, LIKENESS_LENGTH);
        Ok(strsim::normalized_levenshtein(&start(&a), &start(&b)))
    })?;
    native.define("columns", |_, _, Text(text)| Ok(text.width()))?;
    native.define("choices", |lua, _, Text(text)| {
        let table =
            |choice: Choice| lua.create_table_from([("key", choice.key), ("label", choice.label)]);
        choices(&text).into_iter().map(table).collect::<mlua::Result<Vec<_>>>()
    })
}
