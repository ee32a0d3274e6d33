//! The files of a new spec.

use std::path::Path;

use toml_edit::DocumentMut;

use crate::model::{Error, File, Result};
use crate::spec::{MANIFEST, Manifest};

const TEMPLATE: [(&str, &str); 4] = [
    (MANIFEST, include_str!("template/spec.toml")),
    ("handout.md", include_str!("template/handout.md")),
    ("solutions/model/main.c", include_str!("template/solutions/model/main.c")),
    ("transcripts/sample.txt", include_str!("template/transcripts/sample.txt")),
];
const SCHEMA_FILE: &str = ".editor/spec.schema.json";
const LUA_SETTINGS: &str =
    "{ \"runtime.version\": \"Lua 5.4\", \"workspace.library\": [\".editor\"] }\n";

/// The JSON Schema of spec.toml.
pub fn schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Manifest).as_value())
}

/// A spec named after its folder: these files, or else a small one that works. Editors find the schema
/// and the script API beside it.
pub fn files(folder: &Path, given: Option<Vec<File>>) -> Result<Vec<File>> {
    let mut files =
        given.unwrap_or_else(|| TEMPLATE.map(|(path, text)| File::new(path, text)).to_vec());
    for file in files.iter_mut().filter(|file| file.path == MANIFEST) {
        let mut manifest = parse_manifest(&crate::text::decode(&file.bytes))?;
        if let Some(name) = name_for(folder) {
            manifest["name"] = toml_edit::value(name);
        }
        let manifest = manifest.to_string();
        let below = manifest.strip_prefix("#:schema").and_then(|line| line.split_once('\n'));
        let rest = below.map_or(&*manifest, |(_, rest)| rest);
        *file = File::new(MANIFEST, format!("#:schema {SCHEMA_FILE}\n{rest}"));
    }
    files.push(File::new(SCHEMA_FILE, schema()));
    files.push(File::new(".editor/ttygrade.lua", crate::judge::rules::annotations()));
    let library = crate::judge::rules::library::modules();
    files.extend(library.map(|(path, source)| File::new(format!(".editor/{path}"), source)));
    files.push(File::new(".luarc.json", LUA_SETTINGS));
    Ok(files)
}

pub(super) fn parse_manifest(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error| Error::io("read TOML that was read before", error))
}

fn name_for(folder: &Path) -> Option<String> {
    let folder = std::path::absolute(folder).ok()?;
    let is_odd = |c: char| !c.is_alphanumeric() && c != '_';
    let name = folder.file_name()?.to_string_lossy().replace(is_odd, "-");
    Some(name.trim_matches('-').to_owned()).filter(|name| !name.is_empty())
}
