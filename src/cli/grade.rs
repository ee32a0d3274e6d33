//! `ttygrade grade`: a class.

use std::path::PathBuf;

use encoding_rs::Encoding;

use super::args::PlayArgs;
use super::class::{self, Decisions, Summary};
use super::output;
use crate::class::grading::{Failure, Grader};
use crate::class::intake::{self, Download};
use crate::class::{Class, Folder, Lms, Register, answers, publish};
use crate::model::{Error, Exit, Result};
use crate::run;
use crate::spec::Spec;

use crate::text::{counted, harmless, some_of};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, or the path of a spec
    spec: String,
    /// A folder of submissions, or an LMS's download. Leave it out to regrade the class in --out
    class: Vec<PathBuf>,
    /// The results folder. A later download adds to the class in it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
    /// Answers to questions that programs are stuck on; kept as DIR/answers.txt
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// How the download is laid out, where it is not recognised unasked
    #[arg(long, value_name = "LMS")]
    lms: Option<Lms>,
    /// The encoding of names in the download that are not UTF-8, such as shift_jis [default: guessed]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    name_encoding: Option<&'static Encoding>,
    /// Grade everyone again, though nothing has changed
    #[arg(long)]
    redo: bool,
    /// Run although this machine cannot keep programs away from your files
    #[arg(long)]
    allow_unconfined: bool,
    #[command(flatten)]
    decisions: Decisions,
}

fn encoding(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label(name.as_bytes()).ok_or_else(|| "no encoding has this name".into())
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = Spec::open(&args.spec, &args.play.settings)?;
    let jobs = args.play.jobs();
    let lists = args.decisions.lists()?;
    let given = args.answers.as_deref();
    let given_answers = given.zip(given.map(crate::files::read).transpose()?);
    let downloads = open_downloads(&args)?;
    if !args.allow_unconfined {
        class::require_confinement(args.class.iter().chain([&args.out]))?;
    }
    run::gaps().iter().for_each(|gap| eprintln!("warning: {}", gap.message));
    super::args::warn_of_open_reference(&spec);

    let folder = class::open_folder(&args.out)?;
    let answers = answers::load(&folder, given_answers)?;
    let mut grader = Grader::new(&spec, args.play.seed, answers, jobs);
    grader.redo = args.redo;
    let mut register = Register::load(&folder)?;
    let (name, other) = (&spec.name, &register.assignment.name);
    if !other.is_empty() && other != name {
        let held = format!("{} holds the results of {other}", args.out.display());
        return Err(Error::Usage(format!("{held}; give {name} a folder of its own")));
    }
    register.assignment = grader.assignment(&folder, &args.play.settings)?;
    let settings = args.decisions.settings(&folder)?;
    for (path, download) in args.class.iter().zip(downloads) {
        let lms = intake::admit(download, args.lms, &folder, &mut register, jobs)?;
        if lms != Lms::Plain {
            output::plain(&format!("Read {} as a download from {lms}.\n", path.display()))?;
        }
    }
    let class = Class::assemble(folder, register, settings, lists)?;

    let tasks = grader.tasks(&class);
    let bar = output::progress(Some(tasks.len() as u64)).with_message("graded");
    let failures = grader.run(&class, &tasks, || bar.inc(1));
    bar.finish_and_clear();
    let graded = tasks.len() - failures.len();
    // A run that got nowhere leaves the last one's tables as they are.
    if failures.is_empty() || graded > 0 || !class.folder.path(publish::GRADES).exists() {
        let standings = class.standings(jobs);
        let overview = class.publish(&standings, jobs, args.decisions.include_pending)?;
        let all = format!("Graded {}", counted(graded, "submission"));
        let done = match (tasks.len(), grader.graded_in_part()) {
            (0, _) => "Every result still holds, so nothing was graded again".to_owned(),
            (_, 0) => all,
            (_, some) => format!("{all}. For {some}, only what has changed was judged again"),
        };
        let summary = Summary { class: &class, overview: &overview, finished: failures.is_empty() };
        output::styled(&format!("{done}.\n{summary}"))?;
    }
    report_failures(failures)
}

fn open_downloads(args: &Args) -> Result<Vec<Download>> {
    let out = args.out.display();
    if args.class.is_empty() && !Folder::holds_results(&args.out) {
        let remedy = "name a folder of submissions or an LMS's download";
        return Err(Error::Usage(format!("{out} holds no class yet; {remedy}")));
    }
    let out = args.out.canonicalize().ok();
    let open = |path: &PathBuf| {
        if path.canonicalize().is_ok_and(|it| Some(it) == out) || Folder::holds_results(path) {
            let why = format!("{} cannot hold both submissions and results", path.display());
            return Err(Error::Usage(why));
        }
        Download::open(path, args.name_encoding, &args.out)
    };
    args.class.iter().map(open).collect()
}

/// Names who has no new result, and gives the first cause as the command's error.
fn report_failures(failures: Vec<Failure>) -> Result<Exit> {
    let students: Vec<String> =
        failures.iter().flat_map(|failure| failure.students.clone()).collect();
    if !students.is_empty() {
        eprintln!(
            "Not graded, through no fault of theirs: {}.\nEarlier results stand. Mend the cause, then run the same command again.",
            harmless(&some_of(&students))
        );
    }
    failures.into_iter().next().map_or(Ok(Exit::Passed), |failure| Err(failure.error))
}
