//! Builds with the spec's own command.

use std::collections::BTreeSet;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::project::{Project, units};
use super::toolchain::Compiler;
use super::workspace::{Ran, Workspace};
use super::{Attempt, Failure, Method, Outcome, Request, diagnostics, rust};
use crate::model::{Error, Language, Result, path};
use crate::run::Tool;
use crate::submission::is_litter;

const WRAPPERS: &str = "compilers";

pub fn build(project: &Project, workspace: &Workspace, request: Request) -> Result<Attempt> {
    let language = project.language();
    let executable = run(project, workspace, request, false)?;
    let compiler = match language {
        Language::Rust => rust::Toolchain::find()?.version.clone(),
        _ => {
            let compiler = Compiler::of(request.settings, language)?;
            if executable.is_err() {
                compiler.confirm_working(request.settings.flags(language))?;
            }
            compiler.facts.version.clone()
        }
    };
    let files = project.tree.closure(units::likely(&project.tree, project.entry));
    Ok(Attempt {
        method: Method::Custom,
        language,
        compiler,
        files,
        repairs: Vec::new(),
        executable,
    })
}

pub fn sanitized(
    project: &Project,
    workspace: &Workspace,
    request: Request,
) -> Result<Outcome<PathBuf>> {
    let is_sanitized = |program: &Path| {
        let is_marked = |bytes: Vec<u8>| memchr::memmem::find(&bytes, b"__asan_init").is_some();
        std::fs::read(program).is_ok_and(is_marked)
    };
    Ok(run(project, workspace, request, true)?.and_then(|program| match is_sanitized(&program) {
        true => Ok(program),
        false => Err(Failure::new(
            "Its build names a compiler by a path, where it should use $(CC) or $(CXX).",
        )),
    }))
}

fn run(
    project: &Project,
    workspace: &Workspace,
    request: Request,
    sanitized: bool,
) -> Result<Outcome<PathBuf>> {
    let (settings, tree) = (request.settings, &project.tree);
    let command = settings.command.as_deref().unwrap_or_default();
    let folder = home(project);
    project.lay_out(workspace, &project.edits)?;
    let mut tool = workspace.tool(Path::new("/bin/sh"), ["-c", command]);
    tool.directory = workspace.source_folder(folder);
    if let Some(stale) = &settings.program {
        std::fs::remove_file(tool.directory.join(stale)).ok();
    }
    let ran = if project.language() == Language::Rust {
        match rust::run_command(tool, project, workspace, request)? {
            Ok(ran) => ran,
            Err(failure) => return Ok(Err(failure)),
        }
    } else {
        wrap_compilers(&mut tool, workspace, request, sanitized)?;
        workspace.run(&tool)?
    };
    if !ran.succeeded() {
        missing_tool(command, &ran)?;
        let read = if project.language() == Language::Rust {
            diagnostics::rust_failure
        } else {
            diagnostics::compile_failure
        };
        let failure = read(tree, folder, &ran.log);
        let reason = if failure.location.is_some() { &failure.message[..] } else { "" };
        let message = format!("The build command `{command}` failed. {reason}").trim_end().into();
        return Ok(Err(ran.over_limit().unwrap_or(Failure { message, ..failure })));
    }
    let made = match &settings.program {
        Some(program) => workspace
            .made(&workspace.source_folder(folder).join(program))
            .ok_or(format!("did not make {program}")),
        None => match &programs(&workspace.path(Workspace::SOURCE))[..] {
            [program] => Ok(program.clone()),
            [] => Err("made no program".to_owned()),
            _ => {
                let message = "the build command made several programs; name one as `program` in the spec's [build]";
                return Err(Error::Fault(message.to_owned()));
            }
        },
    };
    Ok(made.map_err(|lack| Failure::new(format!("The build command `{command}` {lack}."))))
}

/// The folder of the build file around the program, or else the program's own.
fn home(project: &Project) -> &str {
    let build_file = project.nearest("makefile gnumakefile cmakelists.txt cargo.toml build.sh");
    path::folder(&project.tree[build_file.unwrap_or(project.entry)].path)
}

/// Makes every usual name of a compiler mean ours with our flags, for build files that ignore `CC`.
fn wrap_compilers(
    tool: &mut Tool,
    workspace: &Workspace,
    request: Request,
    sanitized: bool,
) -> Result<()> {
    let names = [
        (Language::C, "CC", ["cc", "gcc", "clang"]),
        (Language::Cpp, "CXX", ["c++", "g++", "clang++"]),
    ];
    for (language, variable, names) in names {
        // The program's own compiler is asked for later, and the other may not be needed.
        let Ok(compiler) = Compiler::of(request.settings, language) else { continue };
        let quoted = |words: &[String]| {
            shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
        };
        let mut compile =
            [compiler.compile_flags(sanitized), request.settings.flags(language).to_vec()].concat();
        compile
            .push(format!("-ffile-prefix-map={}/=", workspace.path(Workspace::SOURCE).display()));
        // Some flags serve only the compile or only the link, and -Werror must not object to that.
        compile.extend(compiler.facts.is_clang.then(|| "-Qunused-arguments".to_owned()));
        let (command, compile, link) = (
            quoted(&compiler.command()),
            quoted(&compile),
            quoted(&compiler.link_flags(sanitized)),
        );
        // These come first, so that the build's own flags decide.
        let mut defaults = Vec::new();
        if language == Language::C && request.settings.repairs && !compiler.fixes_standard() {
            defaults.push(format!("-std={}", compiler.usual_standard()));
            defaults.extend(compiler.facts.old_c_flags.clone());
        }
        let defaults = quoted(&defaults);
        let script = format!(
            "#!/bin/sh\nPATH=${{PATH#*:}}\nexec {command} {defaults} \"$@\" {compile} {link}\n"
        );
        for name in names {
            workspace.write(&format!("{WRAPPERS}/{name}"), script.as_bytes())?;
        }
        tool.env.push((variable.into(), names[0].into()));
        tool.readable.extend(compiler.installation());
    }
    tool.env.push(("PATH".into(), Workspace::search_path(&workspace.path(WRAPPERS)).into()));
    Ok(())
}

/// A tool that the spec's command names and this machine lacks is no fault of the student's.
fn missing_tool(command: &str, ran: &Ran) -> Result<()> {
    let words: BTreeSet<_> =
        command.split(|c: char| c.is_whitespace() || ";&|()".contains(c)).collect();
    let complaints =
        ran.log.lines().filter(|line| line.starts_with("/bin/sh:") && line.ends_with("not found"));
    let mut lacked = complaints.filter_map(|line| line.rsplit(": ").nth(1));
    match lacked.find(|name| words.contains(name) && !name.contains('/')) {
        Some(name) => Err(Error::Fault(format!(
            "the spec's build command needs {name}, which is not installed"
        ))),
        None => Ok(()),
    }
}

/// The programs below a folder, apart from the build tools' own. Any that the student handed in were
/// left out when the submission was read.
fn programs(folder: &Path) -> Vec<PathBuf> {
    let is_program = |entry: &walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
        let from_cargo = matches!(
            name.rsplit('/').collect::<Vec<_>>()[..],
            [_, "debug" | "release", "target", ..]
        );
        let mut magic = [0; 4];
        entry.file_type().is_file()
            && (from_cargo || !is_litter(&name) || name.ends_with(".exe"))
            && entry.path().metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
            && std::fs::File::open(entry.path())
                .and_then(|mut file| file.read_exact(&mut magic))
                .is_ok()
            && magic == *b"\x7fELF"
    };
    let entries = WalkDir::new(folder).follow_root_links(false).into_iter().flatten();
    entries.filter(is_program).map(walkdir::DirEntry::into_path).collect()
}
