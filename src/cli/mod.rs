//! The command line: one file a command.

mod args;
mod by_hand;
mod check;
mod class;
mod console;
mod disguise;
mod doctor;
mod export;
mod format;
mod full_screen;
mod generate;
mod grade;
mod gradebook;
mod handout;
mod list;
mod log;
mod mark;
mod mutate;
mod new;
mod output;
mod pack;
mod play;
mod record;
mod replay;
mod replay_case;
mod review;
mod serve;
mod stack;
mod test;
mod trace;
mod update;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::{Error, Exit, Result};

/// Grades interactive console programs written in C, C++ or Rust.
#[derive(Parser)]
#[command(name = "ttygrade", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Builds one submission, plays it, and prints a graded report
    Check(check::Args),
    /// Grades a class: a folder of submissions, or an LMS's download
    Grade(grade::Args),
    /// Serves a page for marking a graded class in the browser
    Mark(mark::Args),
    /// Merges the marks of a graded class, and writes its gradebook and reports again
    Gradebook(gradebook::Args),
    /// Shows one run again, as the screen looked
    Replay(replay::Args),
    /// Lets you play a submission by hand, confined
    Play(play::Args),
    /// Lists the built-in specs, or one spec's rubric
    List(list::Args),
    /// Prints an assignment's handout
    Handout(handout::Args),
    /// Checks that a spec passes its good solutions and catches its known faults
    Verify(verify::Args),
    /// Runs a spec's Lua unit tests
    Test(test::Args),
    /// Shows how a referee read each line of a run
    Trace(trace::Args),
    /// Reports the compilers and the protections that this machine has
    Doctor,
    /// Gives students a page where they upload a program and get its report
    Serve(serve::Args),
    /// Packages a spec for a platform that runs the checks itself
    Export(export::Args),
    /// Starts a spec for your own assignment
    New(new::Args),
    /// Plays the model solution and stores the run as a transcript
    Record(record::Args),
    /// Rewrites a spec's transcripts after its model solution has changed
    Update(update::Args),
    /// Writes a spec's copy for students, without hidden criteria or solutions
    Pack(pack::Args),
    /// Prints a file for editors or shells, or the man pages
    Generate(generate::Args),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Grade(args) => grade::run(args),
            Self::Mark(args) => mark::run(args),
            Self::Gradebook(args) => gradebook::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Play(args) => play::run(args),
            Self::Doctor => doctor::run(),
            Self::List(args) => list::run(args),
            Self::Handout(args) => handout::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Test(args) => test::run(args),
            Self::Trace(args) => trace::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Export(args) => export::run(args),
            Self::New(args) => new::run(args),
            Self::Record(args) => record::run(args),
            Self::Update(args) => update::run(args),
            Self::Pack(args) => pack::run(args),
            Self::Generate(args) => generate::run(args),
        }
    }
}

fn command_line() -> clap::Command {
    log::with_flag(Cli::command())
}

fn dispatch(matches: &ArgMatches) -> Result<Exit> {
    log::start_if_asked(matches);
    Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit()).command.run()
}

pub fn main() -> ExitCode {
    if let Some(code) = crate::run::init() {
        return code;
    }
    // A defect of ours must not look like a verdict to whoever reads the exit code.
    let outcome = std::panic::catch_unwind(|| dispatch(&command_line().get_matches()));
    match outcome
        .unwrap_or_else(|_| Err(Error::Fault("ttygrade met a defect of its own".to_owned())))
    {
        Ok(exit) => exit.into(),
        Err(error) => {
            output::error(&error);
            error.exit().into()
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_flags_clash() {
        super::command_line().debug_assert();
    }
}
