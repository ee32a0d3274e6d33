//! Files that a student saves: the starter code, and their answers.

use axum::http::header::CONTENT_TYPE;
use axum::response::Response;

use super::refusal::Refusal;
use crate::check::handed_in;
use crate::files;
use crate::http::download;
use crate::spec::Spec;
use crate::text::in_address;

/// From the first page.
pub fn starter_address(spec: &Spec, file: &str) -> String {
    in_address(&format!("starter/{}/{file}", spec.name))
}

/// One file of the starter code, or else all of them in a zip.
pub fn starter(spec: &Spec, wanted: Option<&str>) -> Result<Response, Refusal> {
    let files = spec.folder("starter");
    if let Some(wanted) = wanted {
        let file = files.iter().find(|file| file.path == wanted).ok_or(Refusal::NoStarter)?;
        return Ok(download(wanted, file.bytes.to_vec()));
    }
    if files.is_empty() {
        return Err(Refusal::NoStarter);
    }
    let zip = files::zip(&mut files.into_iter().map(Ok)).map_err(Refusal::fault)?;
    Ok(download(&format!("{}.zip", spec.name), ([(CONTENT_TYPE, "application/zip")], zip)))
}

pub fn answers(lines: &str) -> Response {
    let about = "# What to type at my program's own questions. Hand this file in with the source.";
    download(handed_in::FILE, format!("format = 1\n{about}\n{lines}"))
}
