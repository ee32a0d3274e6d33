//! Whether source compiles without a warning, and whether a formatter leaves it as it is.

use std::path::PathBuf;

use super::calls::Inventory;
use super::diagnostics::{self, Level};
use super::project::cuts::{self, Change};
use super::project::{Edits, Project};
use super::toolchain::Compiler;
use super::workspace::Workspace;
use super::{Build, Failure, Request, rust};
use crate::model::{Error, Language, Result, Source, path};
use crate::spec::{BuildSettings, Style};
use crate::syntax::{items, lexer};
use crate::text::{self, counted, harmless, listed};

/// What the compiler says of the student's files under these flags, if it says anything.
pub fn warnings(request: Request, build: &Build, flags: &[String]) -> Result<Option<Failure>> {
    // A part for several languages has the flags of gcc, which rustc would refuse.
    let is_for_gcc = |flag: &String| listed("-Wall -Wextra -Werror -pedantic -Wpedantic", flag);
    let flags =
        if build.language == Language::Rust && flags.iter().any(is_for_gcc) { &[] } else { flags };
    let failure = match build.language {
        Language::Rust => of_rustc(request, &build.sources, flags)?,
        language => of_gcc_or_clang(request, language, &build.sources, flags)?,
    };
    let under =
        if flags.is_empty() { String::new() } else { format!(" under `{}`", flags.join(" ")) };
    Ok(failure
        .map(|failure| Failure { message: format!("{}{under}.", failure.message), ..failure }))
}

fn of_gcc_or_clang(
    request: Request,
    language: Language,
    sources: &[Source],
    flags: &[String],
) -> Result<Option<Failure>> {
    let (project, workspace) = (Inventory::project(request)?, Workspace::new()?);
    let tree = &project.tree;
    let refused = |reason: &str| {
        Error::Setting(format!("the compiler does not accept `no_warnings` in spec.toml: {reason}"))
    };
    let cuts =
        sources.iter().map(|source| (source.path.clone(), silencers(&source.text))).collect();
    project.lay_out(&workspace, &Edits { cuts, microsoft: false, ..project.edits.clone() })?;
    let own: Vec<_> = sources.iter().filter_map(|source| tree.find(&source.path)).collect();
    let mut units: Vec<_> = Vec::new();
    // A file that another includes is compiled as part of that one.
    for file in own.iter().filter(|it| tree[**it].language.is_some()).chain(&own) {
        if !tree.closure(units.iter().copied()).contains(file) {
            units.retain(|unit| !tree.closure([*file]).contains(unit));
            units.push(*file);
        }
    }
    let mut said = Vec::new();
    for unit in units {
        let language = tree[unit].language.unwrap_or(language);
        let compiler = Compiler::of(request.settings, language)?;
        let mut args = vec!["-fdiagnostics-color=never".to_owned()];
        args.extend(
            (!compiler.fixes_standard()).then(|| format!("-std={}", compiler.usual_standard())),
        );
        let given = request.settings.flags(language).iter().chain(flags);
        args.extend(
            given
                .filter(|flag| !["-l", "-L", "-Wl,"].iter().any(|it| flag.starts_with(it)))
                .cloned(),
        );
        let file = Workspace::argument(&tree[unit].path);
        let kind = if language == Language::C { "c" } else { "c++" };
        let input = if tree[unit].language.is_some() {
            vec![&file[..]]
        } else {
            vec!["-include", &file, "/dev/null"]
        };
        let output = Workspace::output("unit.s");
        args.extend(["-S", "-o", &output, "-x", kind].into_iter().chain(input).map(str::to_owned));
        let ran = workspace.run(&compiler.tool(&workspace, args))?;
        if !ran.succeeded() && diagnostics::errors(&ran.log).next().is_none() {
            if let Some(failure) = ran.over_limit() {
                return Ok(Some(Failure {
                    message: failure.message.trim_end_matches('.').into(),
                    ..failure
                }));
            }
            return Err(refused(&diagnostics::excerpt(ran.log.lines().take(1))));
        }
        said.push(ran.log);
    }
    let log = said.concat();
    if let Some(unknown) =
        log.lines().find(|line| line.starts_with("warning: unknown warning option"))
    {
        return Err(refused(unknown));
    }
    Ok(own_warnings(&log, sources))
}

/// Pragmas that turn warnings off.
fn silencers(text: &str) -> Vec<Change> {
    let tokens: Vec<_> = lexer::code_tokens(text, Language::Cpp).collect();
    let silences = |line: &&[lexer::Token]| {
        matches!(line, [_, pragma, _, what, ..]
            if pragma.in_directive && pragma.text == "pragma" && listed("diagnostic system_header", what.text))
    };
    let lines = lexer::stretches(&tokens).filter(silences);
    lines.map(|line| (line[0].start..line[line.len() - 1].end(), String::new())).collect()
}

/// Warnings in the instructor's files and the system's are not the student's. An error anywhere is.
fn own_warnings(log: &str, sources: &[Source]) -> Option<Failure> {
    let (mut shown, mut seen, mut location, mut is_kept) = (Vec::new(), Vec::new(), None, false);
    for line in log.lines() {
        if let Some(diagnostic) = diagnostics::parse(line).next() {
            let file = path::resolve("", diagnostic.file);
            let source = sources.iter().find(|source| Some(&source.path) == file.as_ref());
            is_kept = (diagnostic.is_error()
                || (diagnostic.level == Level::Warning && source.is_some()))
                && !seen.contains(&line);
            seen.extend(is_kept.then_some(line));
            location =
                location.or(source.filter(|_| is_kept).and_then(|it| it.location(diagnostic.line)));
        } else {
            is_kept &= line.starts_with(' ');
        }
        shown.extend(is_kept.then_some(line));
    }
    let message = format!("The compiler gives {}", counted(seen.len(), "warning"));
    (!seen.is_empty()).then(|| Failure {
        log: diagnostics::excerpt(shown),
        location,
        ..Failure::new(message)
    })
}

fn of_rustc(request: Request, sources: &[Source], flags: &[String]) -> Result<Option<Failure>> {
    let has_main =
        |source: &&Source| items::of(&source.text, Language::Rust).iter().any(items::Item::is_main);
    let library = || sources.iter().min_by_key(|source| path::name(&source.path) != "lib.rs");
    let Some(root) = sources.iter().find(has_main).or_else(library) else { return Ok(None) };
    let mut settings = BuildSettings { command: None, ..request.settings.clone() };
    settings.rust_flags.extend(flags.iter().cloned().chain(["-Dwarnings".to_owned()]));
    let mut changes = Vec::new();
    if !has_main(&root) {
        settings.rust_flags.push("-Adead_code".to_owned());
        changes.push((root.text.len()..root.text.len(), "\nfn main() {}\n".to_owned()));
    }
    let request = Request { settings: &settings, main: Some(&root.path), ..request };
    let mut project = Project::new(request)?;
    project.edits.cuts = cuts::Cuts::from([(root.path.clone(), changes)]);
    let failure = super::attempt(project, request)?.2.executable.err();
    Ok(failure
        .map(|failure| Failure { message: "The compiler gives warnings".to_owned(), ..failure }))
}

/// Each of the student's files as the formatter would have it, or else why it cannot read them.
pub fn formatted(
    request: Request,
    build: &Build,
    style: &Style,
) -> Result<Result<Vec<String>, Failure>> {
    let workspace = Workspace::new()?;
    let place = |file: &str| path::join(Workspace::SOURCE, file);
    // rustfmt follows `mod` lines into supplied files.
    let project = Inventory::project(request)?;
    for file in project.tree.files().filter(|file| project.tree.is_rust(*file)) {
        workspace
            .write(&place(&project.tree[file].path), project.tree.code(file).text.as_bytes())?;
    }
    build
        .sources
        .iter()
        .try_for_each(|it| workspace.write(&place(&it.path), it.text.as_bytes()))?;
    let run = |files: Vec<String>| -> Result<_> {
        let (program, mut args, readable) = formatter(&workspace, build.language, style, &project)?;
        args.extend(files);
        workspace.run(&crate::run::Tool { readable, ..workspace.tool(&program, args) })
    };
    let ran = run(build.sources.iter().map(|source| Workspace::argument(&source.path)).collect())?;
    if ran.succeeded() {
        let read = |source: &Source| {
            let bytes = std::fs::read(workspace.path(&place(&source.path)));
            bytes
                .map(|bytes| text::decode(&bytes))
                .map_err(|error| Error::io("read a formatted file", error))
        };
        return build.sources.iter().map(read).collect::<Result<_>>().map(Ok);
    }
    let probe =
        if build.language == Language::Rust { "ttygrade_probe.rs" } else { "ttygrade_probe.cpp" };
    workspace.write(&place(probe), b"struct A;\n")?;
    let on_probe = run(vec![probe.to_owned()])?;
    if !on_probe.succeeded() {
        let reason = harmless(on_probe.log.trim()).into_owned();
        return Err(Error::Setting(format!(
            "the formatter does not accept `formatted` in spec.toml: {reason}"
        )));
    }
    Ok(Err(Failure {
        log: diagnostics::excerpt(ran.log.lines()),
        ..Failure::new("The formatter cannot read the source.")
    }))
}

/// The program, its arguments and what it reads. The student's own settings for it play no part.
fn formatter(
    workspace: &Workspace,
    language: Language,
    style: &Style,
    project: &Project,
) -> Result<(PathBuf, Vec<String>, Vec<PathBuf>)> {
    let missing = |name| {
        Error::Fault(format!("the spec checks the layout with {name}, which is not installed"))
    };
    let settings = if let Style::File(text) = style { &text[..] } else { "" };
    if language == Language::Rust {
        let program = rust::Toolchain::find()?.program("rustfmt");
        let sysroot =
            program.ancestors().nth(2).filter(|_| program.is_file()).ok_or(missing("rustfmt"))?;
        workspace.write("rustfmt.toml", settings.as_bytes())?;
        let mut args = vec!["--config-path=../rustfmt.toml".to_owned()];
        args.extend(
            (!settings.contains("edition")).then(|| format!("--edition={}", edition(project))),
        );
        return Ok((program.clone(), args, vec![sysroot.to_owned()]));
    }
    let program = which::which("clang-format").map_err(|_| missing("clang-format"))?;
    let name = match style {
        Style::Named(name) => name,
        Style::File(_) => "file",
    };
    workspace.write(".clang-format", settings.as_bytes())?;
    let readable = super::toolchain::installation(&program);
    Ok((program, vec!["-i".to_owned(), format!("--style={name}")], readable))
}

/// `cargo fmt` formats by the edition in Cargo.toml.
fn edition(project: &Project) -> String {
    let of = |manifest| {
        let table: toml::Table = text::decode(&project.tree[manifest].bytes).parse().ok()?;
        let edition = table.get("package")?.get("edition")?.as_str()?;
        listed("2015 2018 2021 2024", edition).then(|| edition.to_owned())
    };
    project.tree.named("cargo.toml").find_map(of).unwrap_or_else(|| "2021".to_owned())
}
