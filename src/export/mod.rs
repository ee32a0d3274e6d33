//! A spec, the harness and two scripts, as a zip that Gradescope builds an autograder from.

mod glibc;
mod needs;

use crate::model::{Error, File, Result};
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
        let mut files = vec![
            File::new("setup.sh", include_bytes!("setup.sh")),
            File::new("run_autograder", include_bytes!("run_autograder")),
            File::new("settings.sh", self.settings()?),
            File::new("ttygrade", self.binary),
        ];
        files.extend(self.answers.as_ref().map(|answers| File::new("answers.txt", answers)));
        let is_needed = self.spec.verify.model.is_some()
            || self.spec.criteria.iter().any(|criterion| criterion.needs_model());
        let model =
            self.spec.model().filter(|_| is_needed).map(|name| format!("solutions/{name}/"));
        // Calls take their signatures from a solution in the student's language.
        let has_calls = self.spec.parts().any(|(.., part)| part.basis.trial().is_some());
        let needed = self.spec.files().into_iter().filter(|file| {
            (has_calls && file.path.starts_with("solutions/"))
                || model.as_ref().is_some_and(|model| file.path.starts_with(model))
                || !LEFT_OUT.iter().any(|left| file.path.starts_with(left))
        });
        files.extend(needed.map(|file| File { path: format!("spec/{}", file.path), ..file }));
        crate::files::zip(&mut files.into_iter().map(Ok))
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
