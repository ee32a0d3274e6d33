//! A spec's Lua files, compiled once.

use std::collections::BTreeMap;

use mlua::chunk::ChunkMode;
use mlua::{Lua, LuaOptions, StdLib};

use super::files::Files;
use crate::model::{Error, Result};

/// Bytecode, by path.
pub type Scripts = BTreeMap<String, Vec<u8>>;

pub fn compile(files: &Files) -> Result<Scripts> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::default())
        .map_err(|error| Error::io("start Lua", error))?;
    let paths = files.contents.keys().filter(|path| path.ends_with(".lua"));
    paths
        .filter_map(|path| Some((path, files.document(path)?)))
        .map(|(path, document)| {
            let chunk =
                lua.load(&document.text).set_name(format!("@{path}")).set_mode(ChunkMode::Text);
            match chunk.into_function() {
                Ok(function) => Ok((path.clone(), function.dump(false))),
                Err(mlua::Error::SyntaxError { message, .. }) => {
                    Err(locate(files, path, &message, ""))
                }
                Err(other) => Err(locate(files, path, &other.to_string(), "")),
            }
        })
        .collect()
}

/// Places an error of `script` at the first line of the spec's own that its message or traceback names.
pub fn locate(files: &Files, script: &str, message: &str, traceback: &str) -> Error {
    let place = |line: &'_ str| {
        let (stem, rest) = line.trim_start().split_once(".lua:")?;
        let (number, said) = rest.split_once(':')?;
        Some((
            files.document(&format!("{stem}.lua"))?,
            number.parse().ok()?,
            said.trim().to_owned(),
        ))
    };
    let located = place(message).or_else(|| {
        let (document, line) = traceback
            .lines()
            .find_map(place)
            .map(|(document, line, _)| (document, line))
            .or_else(|| Some((files.document(script)?, 1)))?;
        Some((document, line, message.to_owned()))
    });
    match located {
        Some((document, line, message)) => document.mistake_on(line, message).into(),
        None => Error::Usage(format!("{script}: {message}")),
    }
}
