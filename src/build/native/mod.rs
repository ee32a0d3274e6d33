//! Builds C and C++.

mod assumptions;
mod compile;
mod link_failure;
mod mend;
mod precompiled;
mod recipe;
mod remedy;
mod search;
pub mod standard;
mod symbols;
mod windows;

use std::path::PathBuf;

use super::project::{Edits, FileId, Project, units};
use super::repair::Repair;
use super::toolchain::Compiler;
use super::workspace::Workspace;
use super::{Attempt, Method, Outcome, Request};
use crate::model::{Language, Result};
use compile::Session;
use recipe::Recipe;
use search::Search;

/// All that is needed to build the same program again.
#[derive(Default)]
pub struct Plan {
    units: Vec<Unit>,
    pub edits: Edits,
}

/// Files that were compiled with sanitizers as they were submitted, in the hope that they need no repair.
pub struct HeadStart {
    pub workspace: Workspace,
    pub compiled: Plan,
}

impl HeadStart {
    /// Whatever goes wrong here is met again by the build that counts.
    pub fn new(project: &Project, request: Request) -> Option<Self> {
        if request.settings.command.is_some() || project.language() == Language::Rust {
            return None;
        }
        let (workspace, edits) = (Workspace::new().ok()?, project.edits.clone());
        let session = Session::new(project, &workspace, request, edits.clone(), true).ok()?;
        let units = units::likely(&project.tree, project.entry).into_iter();
        let units = units
            .map(|file| Unit { file, recipe: Recipe::of(&project.tree, file) })
            .take_while(|unit| session.compile(unit).is_ok_and(|ran| ran.succeeded()))
            .collect();
        Some(Self { workspace, compiled: Plan { units, edits } })
    }
}

/// A file to compile, and how.
#[derive(Debug, Clone, PartialEq)]
struct Unit {
    file: FileId,
    recipe: Recipe,
}

pub fn build(project: &Project, workspace: &Workspace, request: Request) -> Result<Attempt> {
    let tree = &project.tree;
    let likely = units::likely(tree, project.entry);
    let mut session = Session::new(project, workspace, request, project.edits.clone(), false)?;
    // These edits change symbols, so the files that were compiled before them are compiled again.
    let (search, linked) = loop {
        let Edits { renamed, constants, .. } = session.edits.clone();
        let mut search = Search::default();
        let linked = search.run(&mut session, &likely)?;
        if session.edits.renamed == renamed && session.edits.constants == constants {
            break (search, linked);
        }
    };
    if let Some(units) = linked.as_ref().ok().filter(|_| request.settings.repairs) {
        grant_assumptions(&mut session, units)?;
    }
    let units = linked.clone().unwrap_or_else(|_| search.tried());
    let language = language_of(&units);
    let compiler = Compiler::of(request.settings, language)?;
    let mut repairs = session.edits.repairs();
    repairs.extend(units.iter().flat_map(|unit| unit.recipe.repairs(tree, unit.file)));
    let mut files = tree.closure(units.iter().map(|unit| unit.file));
    if linked.is_ok() {
        let unneeded = likely.iter().filter(|file| !files.contains(file));
        repairs.extend(unneeded.map(|file| Repair::Unneeded { file: tree[*file].path.clone() }));
    } else {
        compiler.confirm_working(request.settings.flags(language))?;
        files.extend(tree.closure(likely));
    }
    Ok(Attempt {
        language,
        compiler: compiler.facts.version.clone(),
        files,
        repairs,
        executable: linked.map(|_| session.executable()),
        method: Method::Native(Plan { units, edits: session.edits }),
    })
}

/// The workspace holds the objects of `compiled` already.
pub fn sanitized(
    project: &Project,
    workspace: &Workspace,
    request: Request,
    plan: &Plan,
    compiled: &Plan,
) -> Result<Outcome<PathBuf>> {
    let session = Session::new(project, workspace, request, plan.edits.clone(), true)?;
    remake(&session, &plan.units, |unit| {
        compiled.edits != plan.edits || !compiled.units.contains(unit)
    })
}

/// Makes a program that has linked again, as its author's Windows would have it. It stays as it was
/// if it does not build that way.
fn grant_assumptions(session: &mut Session, units: &[Unit]) -> Result<()> {
    let (before, granted) = (session.edits.clone(), assumptions::edits(session, units)?);
    if granted == before {
        return Ok(());
    }
    for edits in [granted, before] {
        session.edit(&edits)?;
        if remake(session, units, |_| true)?.is_ok() {
            break;
        }
    }
    Ok(())
}

/// Compiles the units that are due, and links them all.
fn remake(
    session: &Session,
    units: &[Unit],
    is_due: impl Fn(&Unit) -> bool,
) -> Result<Outcome<PathBuf>> {
    for unit in units.iter().filter(|unit| is_due(unit)) {
        let ran = session.compile(unit)?;
        if !ran.succeeded() {
            return Ok(Err(session.failure(&ran)));
        }
    }
    let ran = session.link(units)?;
    Ok(if ran.succeeded() {
        Ok(session.executable())
    } else {
        Err(link_failure::of(session, units, &ran))
    })
}

fn language_of(units: &[Unit]) -> Language {
    units.iter().map(|unit| unit.recipe.language).max().unwrap_or(Language::Cpp)
}
