//! Files that a command reads or hands out.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::model::{Error, File, Result, path};

const MOST_BYTES: u64 = 32 << 20;

/// A file that the user named. It may be a pipe.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let refuse = |why: String| Error::Usage(format!("cannot read {}: {why}", path.display()));
    let mut bytes = Vec::new();
    let length = std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(error.to_string()))?;
    if length as u64 > MOST_BYTES {
        return Err(refuse(format!("it is over {} MB", MOST_BYTES >> 20)));
    }
    Ok(bytes)
}

/// Writes files below a folder, which is made if need be.
pub fn lay_out(root: &Path, files: &[File]) -> io::Result<()> {
    std::fs::create_dir_all(root)?;
    files.iter().try_for_each(|file| {
        std::fs::create_dir_all(root.join(path::folder(&file.path)))?;
        std::fs::write(root.join(&file.path), &file.bytes)
    })
}

/// The files come one at a time, so that only the zip is held whole. Scripts and programs in it can be run.
pub fn zip(files: &mut dyn Iterator<Item = Result<File>>) -> Result<Vec<u8>> {
    let failure = |error| Error::io("make a zip", error);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let File { path, bytes } = file?;
        let runs = bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF");
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(path, options.unix_permissions(if runs { 0o755 } else { 0o644 }))
            .and_then(|()| Ok(zip.write_all(&bytes)?))
            .map_err(failure)?;
    }
    Ok(zip.finish().map_err(failure)?.into_inner())
}
