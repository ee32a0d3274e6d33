//! ttygrade grades interactive console programs.
//!
//! Data flows one way: spec + submission → build → run → judge → score → report.

mod author;
mod build;
mod check;
mod class;
mod cli;
mod error;
mod export;
mod jobs;
mod judge;
mod language;
mod report;
mod run;
mod serve;
mod spec;
mod submission;
#[cfg(test)]
mod testing;
mod text;

fn main() -> std::process::ExitCode {
    cli::main()
}
