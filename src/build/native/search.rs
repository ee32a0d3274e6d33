//! The search for the files that link into a program.

use super::compile::Session;
use super::recipe::Recipe;
use super::{Unit, language_of, link_failure, mend, symbols};
use crate::build::diagnostics::LinkErrors;
use crate::build::project::{FileId, edits, units};
use crate::build::{Failure, Outcome};
use crate::model::{Language, Result};

/// How many files one build may compile beyond the likely ones.
const MOST_FROM_RESERVE: usize = 60;
/// How many files may fail before the rest are not tried.
const MOST_BROKEN: usize = 6;

#[derive(Default)]
pub struct Search {
    /// The entry is first.
    compiled: Vec<Unit>,
    broken: Vec<(Unit, Failure)>,
}

impl Search {
    /// Links the likely files as they are. Where that fails, links only those that the entry needs,
    /// and looks further afield for what is still missing.
    pub fn run(&mut self, session: &mut Session, likely: &[FileId]) -> Result<Outcome<Vec<Unit>>> {
        let project = session.project;
        for file in likely {
            self.add(session, *file)?;
            let hopeless = self.compiled.is_empty() || self.broken.len() == MOST_BROKEN;
            if let Some((_, failure)) = self.broken.first().filter(|_| hopeless) {
                return Ok(Err(failure.clone()));
            }
        }
        let mut reserve = units::reserve(&project.tree, project.entry, likely);
        reserve.truncate(MOST_FROM_RESERVE);
        let mut units = self.compiled.clone();
        let mut pruned = units.len() == 1;
        loop {
            let ran = session.link(&units)?;
            if ran.succeeded() {
                return Ok(Ok(units));
            }
            if pruned {
                let errors = LinkErrors::parse(&ran.log);
                let missing = errors.undefined_names();
                let may_define = |file: FileId| {
                    project.tree.tokens(file).any(|token| missing.contains(token.text))
                };
                // An old copy must not stand in for a file that does not compile.
                if let Some((_, failure)) =
                    self.broken.iter().find(|(unit, _)| may_define(unit.file))
                {
                    return Ok(Err(failure.clone()));
                }
                if let Some(nearest) = reserve.iter().position(|file| may_define(*file)) {
                    self.add(session, reserve.remove(nearest))?;
                } else if !self.bend_c(session, &errors)? {
                    self.define_constants(session, &errors)?;
                    return Ok(Err(link_failure::of(session, &units, &ran)));
                }
            }
            (units, pruned) = (symbols::needed(session, &self.compiled), true);
        }
    }

    /// Every file that met the compiler.
    pub fn tried(self) -> Vec<Unit> {
        self.compiled.into_iter().chain(self.broken.into_iter().map(|(unit, _)| unit)).collect()
    }

    fn add(&mut self, session: &mut Session, file: FileId) -> Result<()> {
        match mend::compile(session, file)? {
            (unit, Ok(())) => self.compiled.push(unit),
            (unit, Err(failure)) => self.broken.push((unit, failure)),
        }
        Ok(())
    }

    /// Visual Studio defines a `static const` member that has its value in the class. The edit calls for
    /// another search.
    fn define_constants(&self, session: &mut Session, errors: &LinkErrors) -> Result<()> {
        let tree = &session.project.tree;
        let files = tree.closure(self.compiled.iter().map(|unit| unit.file));
        let is_constant = |name: &&str| {
            session.request.settings.repairs
                && files.iter().any(|file| edits::static_const(tree, *file, name).is_some())
        };
        let mut edits = session.edits.clone();
        edits
            .constants
            .extend(errors.undefined_names().into_iter().filter(is_constant).map(str::to_owned));
        session.edit(&edits)
    }

    /// Compiles C files again as their author's tools would, where that could mend the link. Says
    /// whether any changed. Each change is made once, so the search ends.
    fn bend_c(&mut self, session: &Session, errors: &LinkErrors) -> Result<bool> {
        let (tree, mixed) = (&session.project.tree, language_of(&self.compiled) == Language::Cpp);
        let missing = errors.undefined_names();
        let is_c = |unit: &&mut Unit| {
            unit.recipe.language == Language::C && session.request.settings.repairs
        };
        let mut changed = false;
        for unit in self.compiled.iter_mut().filter(is_c) {
            let (files, was) = (tree.closure([unit.file]), unit.recipe.clone());
            let recipe = if !tree.mentions(&files, |word| missing.contains(word)) {
                Recipe {
                    common: was.common
                        || tree.mentions(&files, |word| errors.doubled.contains(word)),
                    ..was
                }
            } else if mixed {
                was.into_cpp()
            } else {
                Recipe { old_inline: tree.mentions(&files, |word| word == "inline"), ..was }
            };
            let bent = Unit { file: unit.file, recipe };
            if bent.recipe == unit.recipe {
                continue;
            } else if session.compile(&bent)?.succeeded() {
                (*unit, changed) = (bent, true);
            } else {
                session.compile(unit)?;
            }
        }
        Ok(changed)
    }
}
