//! Compiles one file: as submitted, and then with the repairs that its errors call for.

use super::Unit;
use super::compile::Session;
use super::recipe::Recipe;
use super::remedy::{self, Setup};
use crate::build::Outcome;
use crate::build::diagnostics::{self, Level};
use crate::build::project::FileId;
use crate::build::workspace::Ran;
use crate::model::{Error, Language, Result};
use crate::text::listed;

/// The most times that one file is compiled.
const MOST_TRIES: usize = 12;

struct Try {
    setup: Setup,
    ran: Ran,
}

impl Try {
    /// Whether the compiler gave up before it had shown all the errors.
    fn stopped_early(&self) -> bool {
        let mut errors = diagnostics::errors(&self.ran.log).peekable();
        errors.peek().is_none() || errors.any(|error| error.level == Level::Fatal)
    }

    fn improves_on(&self, other: &Self) -> bool {
        let badness = |of: &Self| (of.stopped_early(), diagnostics::errors(&of.ran.log).count());
        let dialect = |of: &Self| (of.setup.recipe.language, of.setup.recipe.standard);
        // Another standard or language rewords errors and merges them, which is no progress.
        let comparable = dialect(self) == dialect(other) || other.stopped_early();
        // The header to blame is one that has no stand-in.
        let gained_stand_ins = self.setup.recipe.stand_ins && !other.setup.recipe.stand_ins;
        self.ran.succeeded()
            || (!other.ran.succeeded()
                && (gained_stand_ins || (comparable && badness(self) < badness(other))))
    }
}

/// On failure, the unit is the one that came nearest, and the errors are those that it still has.
pub fn compile(session: &mut Session, file: FileId) -> Result<(Unit, Outcome<()>)> {
    let start =
        Setup { recipe: Recipe::of(&session.project.tree, file), edits: session.edits.clone() };
    let mut mender = Mender { session, file, tried: Vec::new() };
    let mut best = mender.follow(start)?;
    while !best.ran.succeeded() && best.ran.over_limit().is_none() {
        let guesses = remedy::guesses(mender.session, file, &best.setup, &best.ran.log)?;
        let Some(guess) = guesses.into_iter().find(|guess| mender.may_try(guess)) else { break };
        let next = mender.follow(guess)?;
        if next.improves_on(&best) {
            best = next;
        }
    }
    require_new_headers(session, &best.ran.log)?;
    let unit = Unit { file, recipe: best.setup.recipe };
    session.edit(&best.setup.edits)?;
    // The errors that a student reads must not depend on what the cache holds.
    let settled = best.ran.succeeded()
        || unit.recipe.language == Language::C
        || best.ran.over_limit().is_some();
    let ran = if settled { best.ran } else { session.compile_with(&unit, None)? };
    Ok((unit, if ran.succeeded() { Ok(()) } else { Err(session.failure(&ran)) }))
}

/// A standard header that our compiler is too old to have is no mistake, unless the spec names a standard.
fn require_new_headers(session: &Session, log: &str) -> Result<()> {
    let settings = session.request.settings;
    let is_open =
        settings.repairs && !settings.cpp_flags.iter().any(|flag| flag.starts_with("-std="));
    match diagnostics::errors(log).find_map(|error| error.missing_header()) {
        Some(header)
            if is_open
                && listed("format print expected mdspan flat_map flat_set generator", header) =>
        {
            Err(Error::Fault(format!(
                "the program includes <{header}>, which this machine's C++ compiler is too old to have; \
             install a newer one, or name the course's standard in the spec's `cpp_flags`"
            )))
        }
        _ => Ok(()),
    }
}

struct Mender<'a, 'b> {
    session: &'a mut Session<'b>,
    file: FileId,
    tried: Vec<Setup>,
}

impl Mender<'_, '_> {
    fn may_try(&self, setup: &Setup) -> bool {
        self.session.request.settings.repairs
            && self.tried.len() < MOST_TRIES
            && !self.tried.contains(setup)
    }

    fn attempt(&mut self, setup: Setup) -> Result<Try> {
        self.tried.push(setup.clone());
        self.session.edit(&setup.edits)?;
        let ran = self.session.compile(&Unit { file: self.file, recipe: setup.recipe.clone() })?;
        Ok(Try { setup, ran })
    }

    /// Tries a setup, then makes the repairs that the compiler's messages name for as long as there
    /// are any. Gives the best of those tries.
    fn follow(&mut self, setup: Setup) -> Result<Try> {
        let mut best = self.attempt(setup)?;
        let mut next = remedy::named(self.session.project, self.file, &best.setup, &best.ran.log);
        while self.may_try(&next) {
            let latest = self.attempt(next)?;
            next = remedy::named(self.session.project, self.file, &latest.setup, &latest.ran.log);
            if latest.improves_on(&best) {
                best = latest;
            } else if best.ran.succeeded() {
                // The failed try removed the object file.
                return self.attempt(best.setup);
            }
        }
        Ok(best)
    }
}
