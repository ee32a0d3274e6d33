//! `ttygrade export`: a spec in the form that a platform takes.

use std::path::{Path, PathBuf};

use super::args::read_answers;
use super::output;
use crate::check::DEFAULT_SEED;
use crate::export::{self, Autograder, Glibc};
use crate::files;
use crate::model::{Error, Exit, Points, Result};
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    platform: Platform,
}

#[derive(clap::Subcommand)]
enum Platform {
    /// Writes an autograder zip that is ready to upload
    Gradescope(Gradescope),
}

#[derive(clap::Args)]
struct Gradescope {
    /// A built-in name, or the path of a spec
    spec: String,
    /// The zip to write [default: NAME-gradescope.zip]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The ttygrade executable to put in it [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The C library of the base image; the default is Ubuntu 22.04's
    #[arg(long, value_name = "VERSION", default_value = "2.35")]
    glibc: Glibc,
    /// Decides the clock and all chance
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Sets a parameter that the spec declares
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// A file of answers to questions that the spec does not know
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let Platform::Gradescope(gradescope) = args.platform;
    gradescope.run()
}

impl Gradescope {
    fn run(self) -> Result<Exit> {
        let spec = Spec::open(&self.spec, &self.set)?;
        let settings = self.set.iter().map(|setting| format!("--set={setting}"));
        read_answers(self.answers.as_deref())?;
        let autograder = Autograder {
            spec: &spec,
            binary: &self.binary()?,
            options: [format!("--seed={}", self.seed)].into_iter().chain(settings).collect(),
            answers: self.answers.as_deref().map(files::read).transpose()?,
        };
        let out = self.out.unwrap_or_else(|| format!("{}-gradescope.zip", spec.name).into());
        std::fs::write(&out, autograder.zip()?)
            .map_err(|error| Error::Usage(format!("cannot write {}: {error}", out.display())))?;
        let automatic: Points = spec.criteria.iter().filter(|c| !c.manual).map(|c| c.points).sum();
        let next = format!("In Gradescope, set Autograder Points to {automatic}, and upload it.");
        output::done(&format!("Wrote {}. {next}\n", out.display()))
    }

    /// Refused now, it cannot fail in Gradescope's image later.
    fn binary(&self) -> Result<Vec<u8>> {
        let name =
            self.binary.as_ref().map_or("this ttygrade".into(), |path| path.display().to_string());
        let binary = std::fs::read(self.binary.as_deref().unwrap_or(Path::new("/proc/self/exe")))
            .map_err(|error| Error::Usage(format!("cannot read {name}: {error}")))?;
        let problem = match export::needed_by(&binary) {
            Some(needed) if needed <= self.glibc => return Ok(binary),
            Some(needed) => format!(
                "{name} needs glibc {needed}, and Gradescope's image has {} (--glibc names a newer image's)",
                self.glibc
            ),
            None => format!("{name} is not a program for x86-64 Linux, which Gradescope runs"),
        };
        let remedy = "Give the ttygrade of a release archive with --binary";
        Err(Error::Usage(format!("{problem}. {remedy}")))
    }
}
