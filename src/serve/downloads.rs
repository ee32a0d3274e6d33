//! Files that a student saves: the starter code, and their answers.

use std::io::{Cursor, Write};

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use zip::write::SimpleFileOptions;

use super::refusal::Refusal;
use crate::check::handed_in;
use crate::model::{Error, File, path};
use crate::spec::Spec;

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A path as part of an address.
pub fn encoded(path: &str) -> String {
    utf8_percent_encode(path, NOT_IN_A_PATH).to_string()
}

pub fn starter_files(spec: &Spec) -> Vec<File> {
    spec.folder("starter")
}

/// From the first page.
pub fn starter_address(spec: &Spec, file: &str) -> String {
    format!("starter/{}/{}", encoded(&spec.name), encoded(file))
}

/// One file of the starter code, or else all of them in a zip.
pub fn starter(spec: &Spec, wanted: Option<&str>) -> Result<Response, Refusal> {
    let files = starter_files(spec);
    if let Some(wanted) = wanted {
        let file = files.iter().find(|file| file.path == wanted).ok_or(Refusal::NoStarter)?;
        return Ok(attachment(path::name(wanted), "application/octet-stream", file.bytes.to_vec()));
    }
    if files.is_empty() {
        return Err(Refusal::NoStarter);
    }
    let zip = zipped(&files).map_err(|error| Refusal::fault(Error::io("make a zip", error)))?;
    Ok(attachment(&format!("{}.zip", spec.name), "application/zip", zip))
}

fn zipped(files: &[File]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for file in files {
        zip.start_file(file.path.as_str(), stored)?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn answers(lines: &str) -> Response {
    let about = "# What to type at my program's own questions. Hand this file in with the source.";
    let file = format!("format = 1\n{about}\n{lines}");
    attachment(handed_in::FILE, "text/plain; charset=utf-8", file.into())
}

fn attachment(name: &str, kind: &str, bytes: Vec<u8>) -> Response {
    let disposition = match encoded(name) {
        plain if plain == name => format!("attachment; filename=\"{plain}\""),
        escaped => format!("attachment; filename*=UTF-8''{escaped}"),
    };
    ([(CONTENT_DISPOSITION, disposition.as_str()), (CONTENT_TYPE, kind)], bytes).into_response()
}
