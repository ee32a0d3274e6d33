//! Builds drivers: programs that each make one call to a submission's code, by its number.
//!
//! A driver is built as any program is. Where that fails, `salvage` sets aside what the compiler
//! objects to and tries again, so that a fault costs only the calls that reach it.

mod complaints;
mod draft;
mod frameworks;
mod inventory;
mod native;
mod rust;
mod salvage;

use std::collections::{BTreeMap, BTreeSet};

use super::project::Project;
use super::repair::Repair;
use super::{Build, Failure, Outcome, Request};
use crate::model::{Language, Result};
use crate::run::Program;
use crate::spec::BuildSettings;
use crate::spec::calls::{Call, TestFile};
pub use frameworks::{arguments, restore_names};
pub(super) use inventory::Inventory;
use salvage::Salvage;

/// The file in the run's folder that a driver writes its findings to.
pub const RECORD: &str = ".ttygrade-record";
/// Printed before and after the call itself.
pub const FENCE: &str = "<ttygrade fence>";
/// Printed, with its number, by what stands in for a function that is lacking.
pub const TRAP: &str = "<ttygrade lacks> ";
/// Printed by a test in C++ once it runs. A framework is content with a test that an `#if` has turned off.
pub const ENTERED: &str = "<ttygrade entered>";
/// The names of all the files that we add start with this.
const OURS: &str = "ttygrade_";
const MOST_ROUNDS: usize = 20;

/// What one driver is made for.
pub enum Suite<'a> {
    Calls(Vec<&'a Call>),
    File(&'a TestFile),
}

/// Why a call cannot be made.
#[derive(Debug, Clone)]
pub enum Lack {
    /// The function with this name is not defined, or not with the types that are needed.
    Missing(String),
    Broken(String, Failure),
    /// The call itself does not compile.
    Unfit(Failure),
    /// Nothing could be saved.
    Unbuilt(Failure),
}

pub struct Driver {
    build: Build,
    settings: BuildSettings,
    pub program: Program,
    /// By the number that each prints.
    pub traps: Vec<Lack>,
}

/// The drivers of a suite. There is one, unless the files that its calls need clash.
#[derive(Default)]
pub struct Rig {
    pub drivers: Vec<Driver>,
    /// For each call or test, the index of its driver.
    pub places: BTreeMap<usize, std::result::Result<usize, Lack>>,
}

impl Driver {
    pub fn sanitized(&self, request: Request) -> Result<Outcome<Program>> {
        self.build.sanitized(Request { settings: &self.settings, ..request })
    }

    /// Those made to the student's files.
    pub fn repairs(&self) -> impl Iterator<Item = &String> {
        let is_for_driver =
            |repair: &str| repair.contains(OURS) || repair == Repair::Manifest.to_string();
        self.build.repairs.iter().filter(move |repair| !is_for_driver(repair))
    }
}

/// `request.main` names the file to prefer. `expected` are the functions that the student must write,
/// which the library must not stand in for.
pub fn build(request: Request, suite: &Suite, expected: &BTreeSet<&str>) -> Result<Rig> {
    let (mut submission, mut supplied) = (request.submission.clone(), request.supplied.to_vec());
    let mut settings = lenient(request.settings);
    let mut object = None;
    if let Suite::File(file) = suite {
        object = frameworks::equip(file, &mut submission, &mut supplied, &mut settings)?;
    }
    let request =
        Request { submission: &submission, supplied: &supplied, settings: &settings, ..request };
    let project = Inventory::project(request)?;
    let builder = Builder { request, inventory: Inventory::new(&project, request), suite, object };
    let (mut rig, mut numbers) = (Rig::default(), Vec::new());
    for number in 0..suite.len() {
        match builder.foreseen_lack(number, expected) {
            Some(lack) => drop(rig.places.insert(number, Err(lack))),
            None => numbers.push(number),
        }
    }
    builder.add(numbers, &mut rig)?;
    Ok(rig)
}

/// What stands for the build of a submission that has only its functions tested. Nothing is compiled.
pub fn without_program(request: Request, outcome: Outcome<Program>) -> Result<Build> {
    let project = Inventory::project(request)?;
    let inventory = Inventory::new(&project, request);
    let compiler = super::compiler_version(request.settings, inventory.language)?;
    let sources = project.tree.own_sources(&inventory.own_files());
    Ok(Build { compiler, sources, ..Build::described(inventory.language, outcome) })
}

/// A driver is ours, so the spec's own command and its warnings do not apply to it.
fn lenient(settings: &BuildSettings) -> BuildSettings {
    let mut settings = BuildSettings { command: None, program: None, ..settings.clone() };
    let warns = |flag: &String| {
        flag.trim_start_matches('-').starts_with("pedantic")
            || (flag.starts_with("-W") && !flag.starts_with("-Wl,"))
    };
    settings.c_flags.retain(|flag| !warns(flag));
    settings.cpp_flags.retain(|flag| !warns(flag));
    settings.rust_flags.push("--cap-lints=allow".to_owned());
    settings
}

impl Suite<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Calls(calls) => calls.len(),
            Self::File(file) => file.tests.len(),
        }
    }
}

struct Builder<'a> {
    request: Request<'a>,
    inventory: Inventory<'a>,
    suite: &'a Suite<'a>,
    /// A test framework's `main`, compiled.
    object: Option<std::sync::Arc<[u8]>>,
}

impl Builder<'_> {
    fn foreseen_lack(&self, number: usize, expected: &BTreeSet<&str>) -> Option<Lack> {
        let language = self.inventory.language;
        match self.suite {
            Suite::Calls(calls) => {
                self.inventory.absent(calls[number], expected).map(Lack::Missing)
            }
            Suite::File(file) => ((file.language() == Language::Rust)
                != (language == Language::Rust))
                .then(|| {
                    format!("The tests are in {}, and the code is in {language}.", file.language())
                })
                .map(|message| Lack::Unbuilt(Failure::new(message))),
        }
    }

    /// Builds a driver for these calls, or else says what each lacks.
    fn add(&self, numbers: Vec<usize>, rig: &mut Rig) -> Result<()> {
        let mut salvage = Salvage::new(&self.inventory, self.suite, numbers.clone());
        let mut outcome = Err(Failure::new("The code has too many errors to be tested."));
        for round in 0..MOST_ROUNDS {
            if salvage.live.is_empty() {
                break;
            }
            let draft = match self.inventory.language {
                Language::Rust => rust::draft(&salvage),
                _ => native::draft(&salvage),
            };
            let build = self.attempt(&draft)?;
            let failure = match build.outcome.clone() {
                Ok(program) => {
                    outcome = Ok((build, program));
                    break;
                }
                Err(failure) => failure,
            };
            if let (0, groups @ [_, _, ..]) = (round, &self.by_files(&numbers)[..]) {
                return groups.iter().try_for_each(|group| self.add(group.clone(), rig));
            } else if !salvage.mend(&failure, &draft) {
                outcome = Err(Salvage::without_our_lines(failure));
                break;
            }
        }
        let Salvage { live, dropped, traps, .. } = salvage;
        let place = outcome.map_err(Lack::Unbuilt).map(|(build, program)| {
            rig.drivers.push(Driver {
                build,
                program,
                traps,
                settings: self.request.settings.clone(),
            });
            rig.drivers.len() - 1
        });
        rig.places.extend(live.into_iter().map(|number| (number, place.clone())));
        rig.places.extend(dropped.into_iter().map(|(number, lack)| (number, Err(lack))));
        Ok(())
    }

    /// Groups calls by the source files that they need. Two files that compile apart may not compile as one.
    fn by_files(&self, numbers: &[usize]) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        if let Suite::Calls(calls) = self.suite {
            for number in numbers {
                let mut files = self.inventory.homes(&[calls[*number]]);
                files.retain(|file| file.is_source);
                let paths: Vec<_> = files.iter().map(|file| file.path).collect();
                groups.entry(paths).or_default().push(*number);
            }
        }
        groups.into_values().collect()
    }

    fn attempt(&self, draft: &draft::Draft) -> Result<Build> {
        let supplied = [self.request.supplied, &draft.files].concat();
        let mut languages = self.request.languages.to_vec();
        languages.extend(Language::of_path(&draft.entry).filter(|_| !languages.is_empty()));
        let main = Some(&draft.entry[..]);
        let request = Request { supplied: &supplied, languages: &languages, main, ..self.request };
        let mut project = Project::new(request)?;
        for (path, changes) in &draft.cuts {
            project.edits.cuts.entry(path.clone()).or_default().extend(changes.iter().cloned());
        }
        project.object = self.object.clone();
        super::finish(super::attempt(project, request)?, request)
    }
}
