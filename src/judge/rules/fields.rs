//! Reads the tables and texts that a script passes in.

use mlua::{FromLua, Lua, Table, Value};

use crate::model::suggestion;

/// A table of options, whose keys are all known.
pub struct Fields(Option<Table>);

impl Fields {
    pub fn new(table: Option<Table>, known: &[&str]) -> mlua::Result<Self> {
        if let Some(table) = &table {
            table.for_each(|Text(key), _: Value| {
                if known.contains(&key.as_str()) {
                    return Ok(());
                }
                Err(mlua::Error::runtime(format!(
                    "unknown key `{key}`; {}",
                    suggestion(&key, known.iter().copied())
                )))
            })?;
        }
        Ok(Self(table))
    }

    pub fn get<T: FromLua>(&self, key: &str) -> mlua::Result<Option<T>> {
        let Some(table) = &self.0 else { return Ok(None) };
        table
            .raw_get(key)
            .map_err(|error| mlua::Error::runtime(format!("`{key}` has a wrong value: {error}")))
    }

    pub fn text(&self, key: &str) -> mlua::Result<Option<String>> {
        Ok(self.get(key)?.map(|Text(text)| text))
    }
}

/// A Lua string or number. A script may cut a character in half, and that is no error.
pub struct Text(pub String);

impl FromLua for Text {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        Ok(Self(mlua::LuaString::from_lua(value, lua)?.to_string_lossy()))
    }
}
