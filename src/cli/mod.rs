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

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use crate::model::{Error, Exit, Result};

/// Grades interactive console programs written in C, C++ or Rust.
#[derive(Parser)]
#[command(name = "ttygrade", version)]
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

fn command_line() -> clap::Command {
    log::with_flag(Command::command())
}

fn dispatch(matches: &ArgMatches) -> Result<Exit> {
    log::start_if_asked(matches);
    match Command::from_arg_matches(matches).unwrap_or_else(|error| error.exit()) {
        Command::Check(args) => check::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Mark(args) => mark::run(args),
        Command::Gradebook(args) => gradebook::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Play(args) => play::run(args),
        Command::List(args) => list::run(args),
        Command::Handout(args) => handout::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Test(args) => test::run(args),
        Command::Trace(args) => trace::run(args),
        Command::Doctor => doctor::run(),
        Command::Serve(args) => serve::run(args),
        Command::Export(args) => export::run(args),
        Command::New(args) => new::run(args),
        Command::Record(args) => record::run(args),
        Command::Update(args) => update::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Generate(args) => generate::run(args),
    }
}

pub fn main() -> ExitCode {
    if let Some(code) = crate::run::init() {
        return code;
    }
    // A defect of ours must not look like a verdict to whoever reads the exit code.
    let outcome = std::panic::catch_unwind(|| dispatch(&command_line().get_matches()));
    match outcome.unwrap_or_else(|_| Err(Error::defect())) {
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
