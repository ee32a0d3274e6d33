//! How one file is compiled.

use std::collections::BTreeSet;

use super::windows;
use crate::build::project::{FileId, Tree};
use crate::build::repair::Repair;
use crate::build::toolchain::Compiler;
use crate::model::Language;

/// What stays a warning in C, whatever the compiler makes of it.
const OLD_C: [&str; 5] = [
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
    "return-type",
];

/// A new recipe compiles the file as submitted. Every other field is a repair.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe {
    pub language: Language,
    pub standard: Option<&'static str>,
    /// Standard headers to include first.
    pub headers: BTreeSet<&'static str>,
    /// Our stand-ins for Windows headers can be included.
    pub stand_ins: bool,
    /// Names from Microsoft's library to define.
    pub names: BTreeSet<&'static str>,
    pub lenient: bool,
    /// `inline` in C gives a function that can be called.
    pub old_inline: bool,
    /// A variable that a C header defines is shared by the files that include it.
    pub common: bool,
}

impl Recipe {
    pub fn of(tree: &Tree, file: FileId) -> Self {
        let (headers, names) = Default::default();
        Self {
            language: tree[file].language.unwrap_or(Language::Cpp),
            standard: None,
            headers,
            stand_ins: false,
            names,
            lenient: false,
            old_inline: false,
            common: false,
        }
    }

    pub fn into_cpp(self) -> Self {
        Self { language: Language::Cpp, standard: None, old_inline: false, common: false, ..self }
    }

    pub fn flags(&self, compiler: &Compiler, repairs: bool) -> Vec<String> {
        let is_clang = compiler.facts.is_clang;
        let standard = format!("-std={}", self.standard.unwrap_or(compiler.usual_standard()));
        let wishes = [
            (!compiler.fixes_standard(), standard.as_str()),
            (self.old_inline, "-fgnu89-inline"),
            (self.common, "-fcommon"),
            (self.lenient, "-Wno-narrowing"),
            (self.lenient, if is_clang { "-fms-extensions" } else { "-fpermissive" }),
        ];
        let mut flags: Vec<_> = wishes
            .iter()
            .filter(|(wanted, _)| *wanted)
            .map(|(_, flag)| (*flag).to_owned())
            .collect();
        if self.language == Language::C && repairs {
            flags.extend(OLD_C.map(|warning| format!("-Wno-error={warning}")));
            flags.extend(compiler.facts.old_c_flags.clone());
        }
        flags
    }

    pub fn repairs(&self, tree: &Tree, unit: FileId) -> Vec<Repair> {
        let file = || tree[unit].path.clone();
        let mut repairs = Vec::new();
        repairs.extend(
            (tree[unit].language != Some(self.language)).then(|| Repair::AsCpp { file: file() }),
        );
        repairs.extend(self.standard.map(|standard| Repair::Standard { file: file(), standard }));
        repairs.extend(
            self.headers.iter().map(|header| Repair::StandardHeader { file: file(), header }),
        );
        if self.stand_ins {
            let included = windows::included(tree, unit).into_iter();
            repairs.extend(included.map(|header| Repair::WindowsHeader(header.to_lowercase())));
        }
        repairs.extend(self.names.iter().map(|name| Repair::WindowsName(name)));
        repairs.extend(self.lenient.then(|| Repair::Lenient { file: file() }));
        repairs.extend(self.old_inline.then(|| Repair::OldInline { file: file() }));
        repairs.extend(self.common.then_some(Repair::CommonVariables));
        repairs
    }
}
