//! What an image must have to build a spec's submissions.

use std::collections::BTreeSet;

use crate::model::Language;
use crate::spec::calls::Form;
use crate::spec::{Basis, Family, Part, Spec};
use crate::text::listed;

/// These come with the compilers, or stand for them in a build.
const PROVIDED: &str = "cc gcc clang c++ g++ clang++ make cargo rustc";
/// Tools whose Debian package has another name than theirs.
const PACKAGES: [(&str, &str); 5] = [
    ("ninja", "ninja-build"),
    ("ctest", "cmake"),
    ("autoreconf", "autoconf automake libtool"),
    ("python", "python-is-python3"),
    ("qmake", "qt5-qmake"),
];
/// A sign in the spec's build settings or its source, and the package that it calls for.
const SIGNS: [(&str, &str); 11] = [
    ("curses", "libncurses-dev"),
    ("<readline/", "libreadline-dev"),
    ("-lreadline", "libreadline-dev"),
    ("-lgmp", "libgmp-dev"),
    ("-lsqlite3", "libsqlite3-dev"),
    ("-lz ", "zlib1g-dev"),
    ("<boost/", "libboost-dev"),
    ("<gtest/", "libgtest-dev"),
    ("pkg-config", "pkg-config"),
    ("-G Ninja", "ninja-build"),
    ("-GNinja", "ninja-build"),
];

pub fn rust(spec: &Spec) -> bool {
    let calls_rust = |command: &String| command.contains("cargo") || command.contains("rustc");
    spec.languages.contains(&Language::Rust) || spec.build.command.as_ref().is_some_and(calls_rust)
}

/// Each program that the spec asks for or its build command starts, as `PROGRAM:PACKAGES`.
pub fn tools(spec: &Spec) -> BTreeSet<String> {
    let command = spec.build.command.as_deref().unwrap_or_default();
    let is_plain = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-+".contains(c))
    };
    let words =
        shlex::split(&command.replace(['\n', ';', '|', '(', ')'], " ; ").replace("&&", " ; "));
    let words = words.unwrap_or_default();
    let starts = words.split(|word| listed("; then else do", word));
    let starts = starts.filter_map(|words| words.iter().find(|word| !word.contains('=')));
    let tools = starts.map(String::as_str).filter(is_plain).filter(|it| !listed(PROVIDED, it));
    let with_package = |tool: &str| {
        let known = PACKAGES.iter().find(|(name, _)| *name == tool);
        format!("{tool}:{}", known.map_or(tool, |(_, packages)| packages))
    };
    let formats = |part: &Part| matches!(part.basis, Basis::Formatted(_));
    let is_native = spec.languages.iter().any(|language| *language != Language::Rust);
    let asked = [
        (spec.build.compiler == Some(Family::Clang), "clang:clang libclang-rt-dev llvm"),
        (is_native && spec.parts().any(|(.., part)| formats(part)), "clang-format:clang-format"),
    ];
    let asked =
        asked.into_iter().filter(|(is_asked, _)| *is_asked).map(|(_, tool)| tool.to_owned());
    tools.map(with_package).chain(asked).collect()
}

/// Those that the spec lists, and those of the libraries that it uses.
pub fn packages(spec: &Spec) -> BTreeSet<String> {
    let build = &spec.build;
    let settings = [&build.c_flags[..], &build.cpp_flags, build.command.as_slice()].concat();
    let settings = settings.join(" ") + " ";
    let mut code = spec.files();
    code.retain(|file| Language::of_path(&file.path).is_some() || file.path.ends_with(".h"));
    let shows = |sign: &str| {
        let in_code = if sign == "curses" { "curses.h>" } else { sign };
        let has_it = |bytes| memchr::memmem::find(bytes, in_code.as_bytes()).is_some();
        settings.contains(sign) || code.iter().any(|file| has_it(&file.bytes))
    };
    let called_for = SIGNS.iter().filter(|(sign, _)| shows(sign));
    let frameworks =
        spec.criteria.iter().flat_map(|it| it.trials()).filter_map(|trial| match &trial.form {
            Form::InFile(file, _) => file.framework.package(),
            Form::Call(_) => None,
        });
    // Students may draw with ncurses where the model does not.
    let for_screens = spec.is_full_screen.then_some("libncurses-dev");
    let packages = called_for.map(|(_, package)| *package).chain(for_screens).chain(frameworks);
    packages.map(str::to_owned).chain(build.packages.clone()).collect()
}
