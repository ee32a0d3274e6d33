//! The console that a spec gives a program.

use std::collections::BTreeSet;

use crate::model::path;
use crate::run::Program;
use crate::spec::Spec;
use crate::text::{self, listed};

pub fn set_up(spec: &Spec, program: Program) -> Program {
    Program {
        windows_console: program.windows_console && spec.build.repairs,
        code_page: program.code_page.fitted_to(|| alphabet(spec)),
        ..program
    }
}

/// The characters beyond ASCII in the spec's transcripts, answers, scripts and handout.
fn alphabet(spec: &Spec) -> BTreeSet<char> {
    const LARGEST: usize = 256 << 10;
    let mut files = spec.files();
    files.retain(|file| listed("txt out ans toml lua md", &path::extension(&file.path)));
    files.retain(|file| file.bytes.len() <= LARGEST && !file.bytes.is_ascii());
    let text: String = files.iter().map(|file| text::decode(&file.bytes)).collect();
    text.chars().filter(|c| !c.is_ascii()).collect()
}
