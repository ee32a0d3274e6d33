//! Finds the C and C++ compilers, and learns once what each of them accepts.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::cache::{self, Cache};
use super::workspace::Workspace;
use crate::jobs::lock;
use crate::model::{Error, Language, Result};
use crate::run::Tool;
use crate::spec::{BuildSettings, Family};
use crate::text::{harmless, shorten};

/// Flags that keep a program working as it does for its author. Of each group, the first that the
/// compiler knows is used.
const WISHES: [&[&str]; 2] = [
    // Uninitialised variables are zero, so that every run is the same.
    &[
        "-ftrivial-auto-var-init=zero",
        "-ftrivial-auto-var-init=zero -enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang",
    ],
    // A function that reaches its end without `return` does return.
    &["-fno-unreachable-traps", "-fno-strict-return"],
];
/// What newer compilers refuse in C, and the compilers that students have only warn of. Each that the
/// compiler knows is used.
const OLD_C: [&str; 3] = [
    "-fpermissive",
    "-Wno-error=return-mismatch",
    "-Wno-error=incompatible-function-pointer-types",
];
/// The faster first, each with the program that has to be there.
const LINKERS: [(&str, &str); 3] =
    [("-fuse-ld=mold", "ld.mold"), ("-fuse-ld=lld", "ld.lld"), ("-fuse-ld=gold", "ld.gold")];
const FACTS: &str = "facts.json";

pub struct Compiler {
    language: Language,
    program: PathBuf,
    /// What `CC` or `CXX` has after the program.
    arguments: Vec<String>,
    /// Changes when the compiler does.
    pub identity: String,
    pub facts: Facts,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub version: String,
    pub is_clang: bool,
    pub compile_flags: Vec<String>,
    pub link_flags: Vec<String>,
    pub old_c_flags: Vec<String>,
}

impl Compiler {
    /// The compiler for C, or else for C++, that a spec asks for. `CC` and `CXX` may name any release of it.
    pub fn of(settings: &BuildSettings, language: Language) -> Result<&'static Self> {
        let Some(family) = settings.compiler else { return Self::usual(language) };
        let fits = |usual: &&Self| usual.facts.is_clang == (family == Family::Clang);
        Self::usual(language)
            .ok()
            .filter(fits)
            .map_or_else(|| Self::once(language, Some(family)), Ok)
    }

    /// The one that this machine has or its user has chosen.
    pub fn usual(language: Language) -> Result<&'static Self> {
        Self::once(language, None)
    }

    fn once(language: Language, family: Option<Family>) -> Result<&'static Self> {
        static FOUND: [[OnceLock<Compiler>; 3]; 2] = [const { [const { OnceLock::new() }; 3] }; 2];
        static SEARCH: Mutex<()> = Mutex::new(());
        let found =
            &FOUND[usize::from(language != Language::C)][family.map_or(0, |it| it as usize + 1)];
        let _alone = lock(&SEARCH);
        match found.get() {
            Some(compiler) => Ok(compiler),
            None => Self::find(language, family).map(|compiler| found.get_or_init(|| compiler)),
        }
    }

    fn find(language: Language, family: Option<Family>) -> Result<Self> {
        let (program, arguments) = locate(language, family)?;
        let file =
            program.metadata().ok().map(|file| (file.len(), file.mtime(), file.mtime_nsec()));
        let linkers: Vec<_> =
            LINKERS.iter().filter(|(_, name)| which::which(name).is_ok()).collect();
        let identity = cache::key(
            "compiler",
            &(language, &program, &arguments, file, &linkers, WISHES, OLD_C),
        );
        let mut compiler = Self { language, program, arguments, identity, facts: Facts::default() };
        let cache = Cache::open();
        let stored = cache.as_ref().and_then(|cache| cache.get(&compiler.identity));
        let stored = stored.and_then(|entry| std::fs::read(entry.folder.join(FACTS)).ok());
        if let Some(facts) = stored.and_then(|json| serde_json::from_slice(&json).ok()) {
            compiler.facts = facts;
            return Ok(compiler);
        }
        let workspace = Workspace::new()?;
        compiler.facts = compiler.probe(&workspace, linkers.iter().map(|(flag, _)| *flag))?;
        if let (Some(cache), Ok(json)) = (cache, serde_json::to_vec(&compiler.facts)) {
            workspace.write(&format!("facts/{FACTS}"), &json)?;
            cache.put(&compiler.identity, &workspace.path("facts"));
        }
        Ok(compiler)
    }

    fn probe<'a>(
        &self,
        workspace: &Workspace,
        linkers: impl Iterator<Item = &'a str>,
    ) -> Result<Facts> {
        let mut facts = Facts::default();
        for linker in linkers {
            if self.try_trivial(workspace, &[linker])?.is_ok() {
                facts.link_flags.push(linker.to_owned());
                break;
            }
        }
        if facts.link_flags.is_empty() {
            self.confirm_working(&[])?;
        }
        let about = workspace.run(&self.tool(workspace, ["--version"]))?.log;
        facts.version = harmless(&shorten(about.lines().next().unwrap_or_default(), 200)).into();
        facts.is_clang = about.contains("clang");
        for group in WISHES {
            for flags in group.iter().map(|flags| flags.split(' ').collect::<Vec<_>>()) {
                if self.try_trivial(workspace, &[&flags[..], &["-fsyntax-only"]].concat())?.is_ok()
                {
                    facts.compile_flags.extend(flags.into_iter().map(str::to_owned));
                    break;
                }
            }
        }
        for flag in OLD_C.into_iter().filter(|_| self.language == Language::C) {
            if self.try_trivial(workspace, &[flag, "-Werror", "-fsyntax-only"])?.is_ok() {
                facts.old_c_flags.push(flag.to_owned());
            }
        }
        Ok(facts)
    }

    /// Builds a program of ours that cannot be at fault, and gives what the compiler had against it.
    pub fn try_trivial(&self, workspace: &Workspace, flags: &[&str]) -> Result<Result<(), String>> {
        let (name, header) = if self.language == Language::C {
            ("probe.c", "stdio.h")
        } else {
            ("probe.cpp", "cstdio")
        };
        let text = format!("#include <{header}>\nint main(void) {{ return 0; }}\n");
        workspace.write(&format!("{}/{name}", Workspace::SOURCE), text.as_bytes())?;
        let ran = workspace.run(&self.tool(workspace, [&[name, "-o", "probe"], flags].concat()))?;
        let made = flags.contains(&"-fsyntax-only") || workspace.source_folder("probe").is_file();
        let complaint = ran.log.lines().next().unwrap_or("it made no program, and gave no reason");
        Ok(if ran.succeeded() && made {
            Ok(())
        } else {
            Err(harmless(&shorten(complaint, 300)).into())
        })
    }

    /// Asked before a failure is put down to a student. `flags` are the spec's.
    pub fn confirm_working(&self, flags: &[String]) -> Result<()> {
        let (workspace, name) = (Workspace::new()?, self.program.display());
        self.try_trivial(&workspace, &[])?.map_err(|complaint| {
            Error::Fault(format!(
                "the {} compiler {name} cannot build any program: {complaint}",
                self.language
            ))
        })?;
        // These name files of a submission, which a trivial program has not got.
        let names_file = |flag: &String| !flag.starts_with('-') || flag.starts_with("-L");
        if flags.is_empty() || flags.iter().any(names_file) {
            return Ok(());
        }
        let flags: Vec<_> = flags.iter().map(String::as_str).collect();
        self.try_trivial(&workspace, &flags)?.map_err(|complaint| {
            let key = if self.language == Language::C { "c_flags" } else { "cpp_flags" };
            Error::Setting(format!("{name} does not accept `{key}` in spec.toml: {complaint}"))
        })
    }

    /// The standard that code is held to unless it needs another. Newer compilers would take C23.
    pub fn usual_standard(&self) -> &'static str {
        if self.language == Language::C { "gnu17" } else { "gnu++17" }
    }

    /// Whether `CC` or `CXX` names a standard.
    pub fn fixes_standard(&self) -> bool {
        self.arguments.iter().any(|argument| argument.starts_with("-std="))
    }

    /// The program and the arguments that always follow it.
    pub fn command(&self) -> Vec<String> {
        [self.program.display().to_string()].into_iter().chain(self.arguments.clone()).collect()
    }

    pub fn tool<A: AsRef<str>>(
        &self,
        workspace: &Workspace,
        args: impl IntoIterator<Item = A>,
    ) -> Tool {
        let args = args.into_iter().map(|arg| arg.as_ref().to_owned());
        let tool = workspace.tool(&self.program, self.arguments.iter().cloned().chain(args));
        Tool { readable: self.installation(), ..tool }
    }

    /// What the compiler reads of its own, wherever it is installed.
    pub fn installation(&self) -> Vec<PathBuf> {
        let named = self
            .arguments
            .iter()
            .filter_map(|argument| argument.find('/').map(|at| &argument[at..]));
        let places = named.map(Path::new).chain([self.program.as_path()]);
        places.flat_map(installation).collect()
    }

    /// Flags for every file, whatever its standard.
    pub fn compile_flags(&self, sanitized: bool) -> Vec<String> {
        // A bad access that Windows lets pass must not end the plain program, so the checks that some
        // systems turn on unasked are turned off.
        // The gold linker fails on the line tables of later DWARF when it has an error to report.
        let always = "-O0 -gdwarf-4 -g1 -pipe -pthread -fsigned-char -fno-stack-protector -fdiagnostics-color=never";
        let checks = if sanitized { "-D_GLIBCXX_ASSERTIONS" } else { "-D_GLIBCXX_NO_ASSERTIONS" };
        let sanitizers = if sanitized { self.sanitizers() } else { "" };
        // Without a limit on errors, headers that include each other take minutes to fail.
        let own = match self.facts.is_clang {
            true => "-ferror-limit=100 -Wno-invalid-source-encoding",
            false => "-fmax-errors=100",
        };
        words(&[always, checks, sanitizers, own]).chain(self.facts.compile_flags.clone()).collect()
    }

    /// Flags for the link. The sanitizer's runtime goes into the program, since it would otherwise
    /// insist on being loaded before the world's library.
    pub fn link_flags(&self, sanitized: bool) -> Vec<String> {
        let runtime = if self.facts.is_clang { "" } else { "-static-libasan -static-libubsan" };
        let sanitizers = [self.sanitizers(), runtime];
        let flags =
            words(&["-pthread", "-lm"]).chain(words(if sanitized { &sanitizers } else { &[] }));
        flags.chain(self.facts.link_flags.clone()).collect()
    }

    fn sanitizers(&self) -> &'static str {
        // Each run's options say whether a bad access ends it.
        match self.facts.is_clang {
            true => "-fsanitize=address,array-bounds -fsanitize-recover=all",
            false => "-fsanitize=address,bounds-strict -fsanitize-recover=all",
        }
    }
}

fn words(flags: &[&str]) -> std::vec::IntoIter<String> {
    flags
        .iter()
        .flat_map(|flags| flags.split_whitespace())
        .map(str::to_owned)
        .collect::<Vec<_>>()
        .into_iter()
}

fn locate(language: Language, family: Option<Family>) -> Result<(PathBuf, Vec<String>)> {
    let (variable, usual) = match language {
        Language::C => ("CC", ["gcc", "cc", "clang"]),
        _ => ("CXX", ["g++", "c++", "clang++"]),
    };
    let find = |name: &str| std::path::absolute(which::which(name).ok()?).ok();
    let [gnu, _, clang] = usual;
    if let Some(name) = family.map(|family| if family == Family::Gcc { gnu } else { clang }) {
        let missing = || {
            Error::Fault(format!("the spec asks for {name}; install it, or name it in {variable}"))
        };
        return Ok((find(name).ok_or_else(missing)?, Vec::new()));
    }
    let chosen = std::env::var(variable).unwrap_or_default();
    if chosen.trim().is_empty() {
        let program = usual.into_iter().find_map(find).ok_or_else(|| {
            Error::Fault(format!(
                "there is no {language} compiler; install {gnu} or {clang}, or set {variable}"
            ))
        })?;
        return Ok((program, Vec::new()));
    }
    let split = || {
        let mut words = shlex::split(&chosen)?.into_iter();
        Some((find(&words.next()?)?, words.collect()))
    };
    find(&chosen).map(|program| (program, Vec::new())).or_else(split).ok_or_else(|| {
        Error::Fault(format!(
            "the {language} compiler that {variable} names cannot be found: {chosen}"
        ))
    })
}

/// A file or folder, and for a program in a `bin` the parts of its prefix that a toolchain uses. The
/// prefix itself may be a home folder.
pub fn installation(place: &Path) -> Vec<PathBuf> {
    let Ok(real) = place.canonicalize() else { return Vec::new() };
    if real.starts_with("/usr") && place.starts_with("/usr") {
        return Vec::new();
    }
    let prefix = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let parts = prefix.and_then(|prefix| prefix.read_dir().ok()).into_iter().flatten().flatten();
    let is_used = |name: &str| {
        name.contains("-linux-") || crate::text::listed("bin include lib lib64 libexec", name)
    };
    let parts = parts.filter(|part| part.file_name().to_str().is_some_and(is_used));
    parts.map(|part| part.path()).chain([place.to_owned(), real.clone()]).collect()
}
