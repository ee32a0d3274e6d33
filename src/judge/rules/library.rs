//! The referee library: Lua modules that ship inside the harness, as `referee.NAME`.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use include_dir::{Dir, include_dir};
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua};

static MODULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/referee");
const FOLDER: &str = "referee/";

/// Each module's path and source.
pub fn modules() -> impl Iterator<Item = (String, &'static str)> {
    MODULES.files().filter_map(|file| {
        Some((format!("{FOLDER}{}", file.path().to_str()?), file.contents_utf8()?))
    })
}

/// The module at this path, if the library has one.
pub fn module(lua: &Lua, path: &str) -> Option<mlua::Result<Function>> {
    let source = MODULES.get_file(path.strip_prefix(FOLDER)?)?.contents_utf8()?;
    Some(load(lua, &format!("@{path}"), source))
}

/// Every Lua state loads the same chunks, so each is compiled once.
pub fn load(lua: &Lua, name: &str, source: &'static str) -> mlua::Result<Function> {
    static COMPILED: LazyLock<Mutex<HashMap<usize, Arc<[u8]>>>> = LazyLock::new(Mutex::default);
    let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = compiled().get(&source.as_ptr().addr()).cloned();
    if let Some(bytecode) = known {
        return lua.load(&*bytecode).set_mode(ChunkMode::Binary).into_function();
    }
    let function = lua.load(source).set_name(name).into_function()?;
    compiled().insert(source.as_ptr().addr(), function.dump(false).into());
    Ok(function)
}
