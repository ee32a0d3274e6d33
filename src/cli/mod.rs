//! The command line: one file a command.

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
    List,
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::List => Ok(Exit::Passed),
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
            eprintln!("error: {error}");
            error.exit().into()
        }
    }
}
