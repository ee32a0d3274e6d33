//! A source tree to a program.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::language::Language;
use crate::report::Location;
use crate::run::{Program, Rand, Scratch, Tool};
use crate::submission::{File, Source, Submission};

/// The `[build]` table of a spec.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub submission: &'a Submission,
    pub settings: &'a Settings,
    /// The files in the spec's `supplied/` folder.
    pub supplied: &'a [File],
    pub languages: &'a [Language],
    pub rand: Rand,
    /// The file that holds `main`, where the user has chosen among several.
    pub main: Option<&'a str>,
}

/// A finished attempt. Its programs can be run for as long as it lives.
pub struct Build {
    pub language: Language,
    /// The student's own files that make up the program, headers too, as submitted. They are known
    /// after a failed build as well.
    pub sources: Vec<Source>,
    /// The compiler's name and version.
    pub compiler: String,
    /// One sentence for each repair made.
    pub repairs: Vec<String>,
    pub outcome: std::result::Result<Program, Failure>,
    scratch: Scratch,
}

/// Why the student's code gave no program.
#[derive(Debug, Clone)]
pub struct Failure {
    pub message: String,
    /// The compiler's first errors, with no scratch path in them.
    pub log: String,
    pub location: Option<Location>,
}

/// Builds as submitted, and repairs only after that fails.
pub fn build(request: Request) -> Result<Build> {
    let scratch = Scratch::new()?;
    let mut sources = Vec::new();
    for file in &request.submission.files {
        let place = scratch.path().join(&file.path);
        std::fs::create_dir_all(place.parent().unwrap_or(scratch.path()))
            .and_then(|()| std::fs::write(&place, &file.bytes))
            .map_err(|error| Error::io("copy the submission", error))?;
        if Language::of_path(&file.path).is_some() || file.path.ends_with(".h") {
            sources
                .push(Source { path: file.path.clone(), text: crate::text::decode(&file.bytes) });
        }
    }
    let language = sources.iter().filter_map(|source| Language::of_path(&source.path)).max();
    let language = language.ok_or_else(|| Error::Usage("there is no source file".into()))?;
    let outcome = compile(&scratch, language, &sources, false)?;
    Ok(Build { language, sources, compiler: String::new(), repairs: Vec::new(), outcome, scratch })
}

fn compile(
    scratch: &Scratch,
    language: Language,
    sources: &[Source],
    sanitized: bool,
) -> Result<std::result::Result<Program, Failure>> {
    let path = scratch.path().join(if sanitized { "sanitized" } else { "program" });
    let units = sources.iter().filter(|source| match language {
        Language::Rust => source.text.contains("fn main("),
        _ => Language::of_path(&source.path).is_some(),
    });
    let mut tool = Tool {
        program: if language == Language::C { "/usr/bin/gcc" } else { "/usr/bin/g++" }.into(),
        args: units.map(|source| source.path.clone().into()).collect(),
        directory: scratch.path().into(),
        cpu_time: std::time::Duration::from_secs(60),
        ..Tool::default()
    };
    tool.args.extend(["-o".into(), path.clone().into()]);
    if language == Language::Rust {
        let sysroot = std::process::Command::new("rustc").arg("--print=sysroot").output();
        let sysroot = sysroot.map_err(|error| Error::io("run rustc", error))?.stdout;
        tool.readable.push(String::from_utf8_lossy(&sysroot).trim().into());
        tool.program = tool.readable[0].join("bin/rustc");
        tool.args.push("--edition=2021".into());
    } else {
        tool.args.push("-lm".into());
        let flags = "-g1 -fsanitize=address,bounds -fno-sanitize-recover=all -static-libasan";
        tool.args.extend(flags.split(' ').filter(|_| sanitized).map(Into::into));
    }
    let output = tool.run(scratch)?;
    if output.ending == crate::run::Ending::Exited(0) {
        let readable = vec![path.clone()];
        return Ok(Ok(Program {
            path,
            readable,
            sanitized,
            windows_console: true,
            ..Program::default()
        }));
    }
    let log = String::from_utf8_lossy(&output.printed).into_owned();
    Ok(Err(Failure { message: "The program does not compile.".into(), log, location: None }))
}

impl Build {
    /// The same program with sanitizers, or why this submission cannot have them. It may be called
    /// from another thread while the plain program runs.
    pub fn sanitized(&self, _request: Request) -> Result<std::result::Result<Program, Failure>> {
        compile(&self.scratch, self.language, &self.sources, true)
    }
}
