//! A spec, the harness and two scripts, as a zip that Gradescope builds an autograder from.

mod glibc;
mod needs;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::{Error, Result};
use crate::spec::Spec;
pub use glibc::{Glibc, needed_by};

/// The folders of a spec that grading never reads, but for a model that gives answers.
const LEFT_OUT: [&str; 2] = ["solutions/", "faults/"];

pub struct Autograder<'a> {
    pub spec: &'a Spec,
    /// The harness's executable.
    pub binary: &'a [u8],
    /// Further arguments of `check`.
    pub options: Vec<String>,
    /// The content of an answers file.
    pub answers: Option<Vec<u8>>,
}

impl Autograder<'_> {
    pub fn zip(&self) -> Result<Vec<u8>> {
        let settings = self.settings()?;
        let spec_files = self.spec.files();
        let mut entries: Vec<(String, &[u8], u32)> = vec![
            ("setup.sh".into(), include_bytes!("setup.sh"), 0o755),
            ("run_autograder".into(), include_bytes!("run_autograder"), 0o755),
            ("settings.sh".into(), settings.as_bytes(), 0o644),
            ("ttygrade".into(), self.binary, 0o755),
        ];
        entries
            .extend(self.answers.as_deref().map(|answers| ("answers.txt".into(), answers, 0o644)));
        let is_needed = self.spec.verify.model.is_some()
            || self.spec.criteria.iter().any(|criterion| criterion.needs_model());
        let model =
            self.spec.model().filter(|_| is_needed).map(|name| format!("solutions/{name}/"));
        // Calls take their signatures from a solution in the student's language.
        let has_calls = self.spec.parts().any(|(.., part)| part.basis.trial().is_some());
        let needed = spec_files.iter().filter(|file| {
            (has_calls && file.path.starts_with("solutions/"))
                || model.as_ref().is_some_and(|model| file.path.starts_with(model))
                || !LEFT_OUT.iter().any(|left| file.path.starts_with(left))
        });
        entries.extend(needed.map(|file| (format!("spec/{}", file.path), &*file.bytes, 0o644)));

        let write = || -> zip::result::ZipResult<Vec<u8>> {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            for (name, bytes, mode) in entries {
                let options = SimpleFileOptions::default().compression_level(Some(1));
                zip.start_file(name, options.unix_permissions(mode))?;
                zip.write_all(bytes)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        write().map_err(|error| Error::io("make the zip", error))
    }

    /// What the two scripts need to know of the spec, as Bash.
    fn settings(&self) -> Result<String> {
        let array = |words: Vec<String>| {
            shlex::try_join(words.iter().map(String::as_str))
                .map_err(|error| Error::Usage(format!("a setting cannot be passed on: {error}")))
        };
        Ok(format!(
            "# Written by ttygrade export.\nneeds_rust={}\ntools=({})\npackages=({})\noptions=({})\n",
            needs::rust(self.spec),
            array(Vec::from_iter(needs::tools(self.spec)))?,
            array(Vec::from_iter(needs::packages(self.spec)))?,
            array(self.options.clone())?,
        ))
    }
}
