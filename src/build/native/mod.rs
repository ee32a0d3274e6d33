//! Builds C and C++.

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
pub struct Plan {
    units: Vec<Unit>,
    edits: Edits,
}

/// A file to compile, and how.
#[derive(Debug, Clone)]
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

pub fn sanitized(
    project: &Project,
    workspace: &Workspace,
    request: Request,
    plan: &Plan,
) -> Result<Outcome<PathBuf>> {
    let session = Session::new(project, workspace, request, plan.edits.clone(), true)?;
    for unit in &plan.units {
        let ran = session.compile(unit)?;
        if !ran.succeeded() {
            return Ok(Err(session.failure(&ran)));
        }
    }
    let ran = session.link(&plan.units)?;
    Ok(if ran.succeeded() {
        Ok(session.executable())
    } else {
        Err(link_failure::of(&session, &plan.units, &ran))
    })
}

fn language_of(units: &[Unit]) -> Language {
    units.iter().map(|unit| unit.recipe.language).max().unwrap_or(Language::Cpp)
}
