//! One try at a driver: its text, and whose each line of it is.

use super::TRAP;
use crate::build::project::cuts::Cuts;
use crate::model::{File, Language};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Driver,
    /// A convenience that the driver can do without.
    Extras,
    Call(usize),
    TestFile,
}

#[derive(Default)]
pub struct Draft {
    /// The file that holds `main`, and the lines below.
    pub entry: String,
    /// Supplied beside the spec's own.
    pub files: Vec<File>,
    pub cuts: Cuts,
    pub text: String,
    /// How many lines the entry has so far.
    pub lines: usize,
    /// Each with its first line.
    owners: Vec<(usize, Owner)>,
}

impl Draft {
    pub fn new(entry: &str) -> Self {
        Self { entry: entry.to_owned(), ..Self::default() }
    }

    pub fn write(&mut self, owner: Owner, lines: &str) {
        self.owners.push((self.lines + 1, owner));
        self.lines += lines.matches('\n').count() + 1;
        self.text.extend([lines, "\n"]);
    }

    pub fn supply(&mut self, path: &str, text: &str) {
        self.files.push(File { path: path.to_owned(), bytes: text.as_bytes().into() });
    }

    /// Who wrote a line of the entry, and which line of theirs it is.
    pub fn owner(&self, line: usize) -> Option<(Owner, usize)> {
        let (first, owner) = self.owners.iter().rfind(|(first, _)| *first <= line)?;
        Some((*owner, line - first + 1))
    }
}

/// A function's body that says which lack it stands for, and ends the program. It needs no declaration.
pub fn trap(number: usize, language: Language) -> String {
    match language {
        Language::Rust => format!("{{ println!(\"{TRAP}{number}\"); ::std::process::exit(1) }}"),
        _ => format!("{{ __builtin_printf(\"{TRAP}{number}\\n\"); __builtin_trap(); }}"),
    }
}
