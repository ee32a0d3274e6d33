//! Runs the compiler and the linker.

use std::path::PathBuf;

use memchr::memmem;

use super::precompiled::Precompiled;
use super::{Unit, language_of, windows};
use crate::build::diagnostics;
use crate::build::project::{Edits, Project, Target};
use crate::build::toolchain::Compiler;
use crate::build::workspace::{Ran, Workspace};
use crate::build::{Failure, Request};
use crate::model::{Language, Result};
use crate::run::{ENGINES, Tool};

/// One build, plain or sanitized.
pub struct Session<'a> {
    pub project: &'a Project,
    pub workspace: &'a Workspace,
    pub request: Request<'a>,
    /// As the workspace has them now.
    pub edits: Edits,
    sanitized: bool,
}

impl<'a> Session<'a> {
    pub fn new(
        project: &'a Project,
        workspace: &'a Workspace,
        request: Request<'a>,
        edits: Edits,
        sanitized: bool,
    ) -> Result<Self> {
        project.lay_out(workspace, &edits)?;
        Ok(Self { project, workspace, request, edits, sanitized })
    }

    pub fn edit(&mut self, edits: &Edits) -> Result<()> {
        if self.edits != *edits {
            self.project.lay_out(self.workspace, edits)?;
            self.edits = edits.clone();
        }
        Ok(())
    }

    pub fn object(unit: &Unit) -> String {
        Workspace::output(&format!("{}.o", unit.file))
    }

    pub fn executable(&self) -> PathBuf {
        self.workspace.path(Workspace::OUTPUT).join(Workspace::PROGRAM)
    }

    /// Compiles with a precompiled header where one fits. That only ever saves time: a failure that is
    /// not plainly in the student's files is tried again without it.
    pub fn compile(&self, unit: &Unit) -> Result<Ran> {
        let Some(header) = self.precompiled(unit)? else { return self.compile_with(unit, None) };
        let ran = self.compile_with(unit, Some(&header))?;
        let first_error = diagnostics::parse(&ran.log).find(|diagnostic| diagnostic.is_error());
        let is_students = first_error.is_some_and(|error| {
            !error.file.starts_with(['/', '<']) && !error.says(&["PCH", "precompiled"])
        });
        if ran.succeeded() || is_students {
            return Ok(ran);
        }
        let again = self.compile_with(unit, None)?;
        if again.succeeded() {
            header.discard();
        }
        Ok(again)
    }

    fn precompiled(&self, unit: &Unit) -> Result<Option<Precompiled>> {
        let recipe = &unit.recipe;
        if recipe.language != Language::Cpp || recipe.standard.is_some() || recipe.lenient {
            return Ok(None);
        }
        let compiler = Compiler::of(self.request.settings, Language::Cpp)?;
        Ok(Precompiled::find(compiler, &self.flags(compiler, unit), &self.project.tree, unit.file))
    }

    /// Has the compiler say which fields of formats do not fit their arguments.
    pub fn check_formats(&self, unit: &Unit) -> Result<Ran> {
        const FLAGS: &str =
            "-fsyntax-only -Wformat -fdiagnostics-parseable-fixits -DTTYGRADE_CHECKS_FORMATS";
        let header = self.precompiled(unit)?;
        let mut tool = self.compiler_for(unit, header.as_ref())?;
        tool.args.retain(|arg| arg != "-w");
        tool.args.extend(FLAGS.split(' ').map(Into::into));
        self.workspace.run(&tool)
    }

    pub fn compile_with(&self, unit: &Unit, header: Option<&Precompiled>) -> Result<Ran> {
        self.workspace.run(&self.compiler_for(unit, header)?)
    }

    fn compiler_for(&self, unit: &Unit, header: Option<&Precompiled>) -> Result<Tool> {
        let (tree, recipe) = (&self.project.tree, &unit.recipe);
        let compiler = Compiler::of(self.request.settings, recipe.language)?;
        let mut args = self.flags(compiler, unit);
        args.extend(header.into_iter().flat_map(|header| header.flags(compiler)));
        args.extend(
            recipe.headers.iter().flat_map(|header| ["-include", header].map(str::to_owned)),
        );
        if tree[unit.file].main_is_aside {
            args.extend(["-Wno-unused-function", "-Wno-unused-variable"].map(str::to_owned));
        }
        args.extend(windows::prepare(self.workspace, tree, unit)?);
        if self.sanitized {
            args.push(format!(
                "-fdebug-prefix-map={}=.",
                self.workspace.path(Workspace::SOURCE).display()
            ));
        }
        let (source, object) = (Workspace::argument(&tree[unit.file].path), Self::object(unit));
        let language = if recipe.language == Language::C { "c" } else { "c++" };
        args.extend(["-c", "-x", language, &source, "-o", &object].map(str::to_owned));
        let mut tool = compiler.tool(self.workspace, args);
        tool.readable.extend(header.map(|header| header.folder().to_owned()));
        Ok(tool)
    }

    /// The flags that a precompiled header must share with the file.
    fn flags(&self, compiler: &Compiler, unit: &Unit) -> Vec<String> {
        let (recipe, settings) = (&unit.recipe, self.request.settings);
        let own = settings.flags(recipe.language);
        let mut flags = compiler.compile_flags(self.sanitized);
        flags.extend(recipe.flags(compiler, settings.repairs));
        // Warnings could crowd the errors out of the log, and only those of C lead to a repair.
        let asks_for_warnings =
            own.iter().any(|flag| flag.starts_with("-W") || flag.starts_with("-pedantic"));
        if recipe.language == Language::Cpp && !asks_for_warnings {
            flags.push("-w".to_owned());
        }
        let is_for_link =
            |flag: &&String| ["-l", "-L", "-Wl,"].iter().any(|start| flag.starts_with(start));
        flags.extend(own.iter().filter(|flag| !is_for_link(flag)).cloned());
        flags
    }

    pub fn link(&self, units: &[Unit]) -> Result<Ran> {
        self.link_with(units, &[])
    }

    pub fn link_with(&self, units: &[Unit], flags: &[&str]) -> Result<Ran> {
        let (tree, language) = (&self.project.tree, language_of(units));
        let compiler = Compiler::of(self.request.settings, language)?;
        let margins = if self.sanitized { self.margins(compiler)? } else { None };
        let objects = units.iter().flat_map(|unit| [margins.clone(), Some(Self::object(unit))]);
        let mut args: Vec<_> = objects.flatten().collect();
        if let Some(object) = &self.project.object {
            self.workspace.write("given.o", object)?;
            args.push("../given.o".to_owned());
        }
        if units.iter().any(|unit| self.has_engine(unit)) {
            self.workspace.write("engines.o", ENGINES)?;
            args.push("../engines.o".to_owned());
        }
        args.extend(flags.iter().map(|&flag| flag.to_owned()));
        args.extend(["-o".to_owned(), Workspace::output(Workspace::PROGRAM)]);
        args.extend(compiler.link_flags(self.sanitized));
        args.extend(self.request.settings.flags(language).iter().cloned());
        let files = tree.closure(units.iter().map(|unit| unit.file));
        let mut targets = files.iter().flat_map(|file| &tree.code(*file).targets);
        let uses_curses = targets
            .any(|target| matches!(target, Target::System(name) if name.ends_with("curses.h")));
        let link = |library: &[String]| {
            self.workspace.run(&compiler.tool(self.workspace, [&args, library].concat()))
        };
        if !uses_curses || args.iter().any(|arg| arg.starts_with("-l") && arg.contains("curses")) {
            return link(&[]);
        }
        // The wide library has all of the narrow one, and can draw UTF-8 too.
        let wide = link(&["-lncursesw".to_owned()])?;
        if wide.succeeded() { Ok(wide) } else { link(&["-lncurses".to_owned()]) }
    }

    /// Whether the object names an engine of `<random>`, as libstdc++ has them on a 64-bit machine.
    fn has_engine(&self, unit: &Unit) -> bool {
        let object = std::fs::read(self.workspace.source_folder(&Self::object(unit)));
        ["_ZNSt23mersenne_twister_engineIm", "_ZNSt26linear_congruential_engineIm"]
            .iter()
            .any(|name| object.as_ref().is_ok_and(|it| memmem::find(it, name.as_bytes()).is_some()))
    }

    /// AddressSanitizer guards only what follows each global, so an index of -1 on a file's first
    /// would pass. This object, linked before each file's, has a global in each section.
    fn margins(&self, compiler: &Compiler) -> Result<Option<String>> {
        const TEXT: &str = "__attribute__((used)) static char ttygrade_zero[1], ttygrade_set[1] = {1};\n\
                            __attribute__((used)) static const char ttygrade_const[1] = {1};\n";
        let object = Workspace::output("margins.o");
        self.workspace.write("margins.c", TEXT.as_bytes())?;
        let mut args = compiler.compile_flags(true);
        args.extend(["-c", "../margins.c", "-o", &object].map(str::to_owned));
        let ran = self.workspace.run(&compiler.tool(self.workspace, args))?;
        Ok(ran.succeeded().then_some(object))
    }

    pub fn failure(&self, ran: &Ran) -> Failure {
        ran.over_limit()
            .unwrap_or_else(|| diagnostics::compile_failure(&self.project.tree, "", &ran.log))
    }
}
