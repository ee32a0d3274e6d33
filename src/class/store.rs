//! Every submission that the class has seen, kept by its digest, so that a regrade needs no download.

use std::io::{self, Read};

use super::folder::{Folder, STATE};
use crate::model::{File, Result};
use crate::submission::Submission;

fn place(name: &str) -> String {
    format!("{STATE}/submissions/{name}.tar")
}

fn name_of(submission: &Submission) -> String {
    submission.digest().chars().take(32).collect()
}

/// Gives the name by which to fetch it.
pub fn keep(folder: &Folder, submission: &Submission) -> Result<String> {
    let name = name_of(submission);
    let packed = pack(submission).map_err(|error| folder.failure("write", &place(&name), error))?;
    folder.write(&place(&name), &packed)?;
    Ok(name)
}

pub fn fetch(folder: &Folder, name: &str) -> Result<Submission> {
    let packed = folder.read(&place(name))?.unwrap_or_default();
    unpack(&packed).ok().filter(|submission| name_of(submission) == name).ok_or_else(|| {
        folder.failure("read", &place(name), "it is lost or damaged; grade its download again")
    })
}

fn pack(submission: &Submission) -> io::Result<Vec<u8>> {
    let mut builder = tar::Builder::new(Vec::new());
    for file in &submission.files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.bytes.len() as u64);
        header.set_mode(0o644);
        builder.append_data(&mut header, &file.path, &*file.bytes)?;
    }
    builder.into_inner()
}

fn unpack(packed: &[u8]) -> io::Result<Submission> {
    let mut files = Vec::new();
    for entry in tar::Archive::new(packed).entries()? {
        let (mut entry, mut bytes) = (entry?, Vec::new());
        entry.read_to_end(&mut bytes)?;
        files.push(File::new(String::from_utf8_lossy(&entry.path_bytes()), bytes));
    }
    Ok(Submission { files })
}
