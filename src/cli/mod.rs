//! The command line: one file a command.

mod args;
mod by_hand;
mod check;
mod class;
mod export;
mod format;
mod grade;
mod gradebook;
mod handout;
mod list;
mod mutate;
mod output;
mod play;
mod replay;
mod serve;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Exit, Result};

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
    /// Gives students a page where they upload a program and get its report
    Serve(serve::Args),
    /// Packages a spec for a platform that runs the checks itself
    Export(export::Args),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Grade(args) => grade::run(args),
            Self::Gradebook(args) => gradebook::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Play(args) => play::run(args),
            Self::List(args) => list::run(args),
            Self::Handout(args) => handout::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Export(args) => export::run(args),
        }
    }
}

pub fn main() -> ExitCode {
    if let Some(code) = crate::run::init() {
        return code;
    }
    match Cli::parse().command.run() {
        Ok(exit) => exit.into(),
        Err(error) => {
            output::error(&error);
            error.exit().into()
        }
    }
}
