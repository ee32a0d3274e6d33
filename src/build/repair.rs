//! What was done to a submission to make it build, for the report.

use std::fmt;

use crate::model::Language;
use crate::text::{harmless, shorten, some_of};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Repair {
    Chose { file: String, over: Vec<String> },
    OwnMain { file: String },
    Replaced { file: String },
    Decoded { file: String, encoding: &'static str },
    Include { file: String, written: String, meant: String },
    StandardHeader { file: String, header: &'static str },
    WindowsHeader(String),
    WindowsName(&'static str),
    Standard { file: String, standard: &'static str },
    AsCpp { file: String },
    Lenient { file: String },
    OldInline { file: String },
    CommonVariables,
    VoidMain,
    OddSpaces,
    ExceptionText,
    IntegerSuffix,
    SizePrefix,
    WideFormat,
    LongInFormat,
    WindowsClock,
    WideMain,
    ForEach,
    OldLoops,
    LineEnds { file: String },
    Recognised { file: String, language: Language },
    Renamed(&'static str),
    Constant(String),
    Unneeded { file: String },
    Edition(&'static str),
    Manifest,
    UnusedCrate(String),
}

impl fmt::Display for Repair {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::Chose { file, over } => {
                format!("Took `main` from {file}, and not from {}.", some_of(over))
            }
            Self::OwnMain { file } => format!("Set aside the `main` in {file}."),
            Self::Replaced { file } => format!("Replaced {file} with the instructor's version."),
            Self::Decoded { file, encoding } => format!("Read {file} as {encoding}."),
            Self::Include { file, written, meant } => {
                format!("Took `#include {written}` in {file} to mean {meant}.")
            }
            Self::StandardHeader { file, header } => {
                format!("Added `#include <{header}>`, which {file} needs.")
            }
            Self::WindowsHeader(header) => format!("Supplied a stand-in for {header}."),
            Self::WindowsName(name) => format!("Supplied `{name}`, which this compiler lacks."),
            Self::Standard { file, standard } => format!("Compiled {file} with -std={standard}."),
            Self::AsCpp { file } => format!("Compiled {file} as C++."),
            Self::Lenient { file } => {
                format!("Let {file} bend the standard as compilers for Windows do.")
            }
            Self::OldInline { file } => format!("Gave the `inline` functions of {file} a body."),
            Self::CommonVariables => {
                "Let files share the variables that each of them defines.".to_owned()
            }
            Self::VoidMain => "Accepted `void main`; the standard asks for `int main`.".to_owned(),
            Self::OddSpaces => "Read no-break and zero-width spaces as plain spaces.".to_owned(),
            Self::ExceptionText => {
                "Threw `runtime_error` where `exception` is given a text.".to_owned()
            }
            Self::IntegerSuffix => {
                "Accepted Microsoft's integer suffixes, such as `i64`.".to_owned()
            }
            Self::SizePrefix => "Read `%I64d` and its kin in formats as Windows does.".to_owned(),
            Self::WideFormat => "Read `%s` and `%c` in wide formats as wide text.".to_owned(),
            Self::LongInFormat => {
                "Let `%d` and `%ld` stand for each other, as on Windows.".to_owned()
            }
            Self::WindowsClock => "Had `clock` count milliseconds, as on Windows.".to_owned(),
            Self::ForEach => "Accepted Microsoft's `for each`.".to_owned(),
            Self::OldLoops => "Let the variable of a `for` live on after its loop.".to_owned(),
            Self::WideMain => "Started the program at `wmain`.".to_owned(),
            Self::LineEnds { file } => format!("Gave {file} the line ends of Linux."),
            Self::Recognised { file, language } => {
                format!("Took {file} for {language}, which its name does not say.")
            }
            Self::Renamed(name) => {
                format!("Renamed the program's own `{name}`, a name that the C library uses here.")
            }
            Self::Constant(name) => format!("Defined the constant `{name}` outside its class too."),
            Self::Unneeded { file } => format!("Left out {file}, which the program does not need."),
            Self::Edition(edition) => format!("Compiled as Rust {edition}."),
            Self::Manifest => "Supplied what Cargo.toml has to say about the program.".to_owned(),
            Self::UnusedCrate(name) => format!("Left out the crate `{name}`, which is never used."),
        };
        out.write_str(&harmless(&shorten(&sentence, 500)))
    }
}
