//! ttygrade grades interactive console programs.
//!
//! Its public interface is the command line. ARCHITECTURE.md gives the layers, of which each uses only
//! those below it.

mod author;
mod build;
mod check;
mod class;
mod cli;
mod export;
mod files;
mod http;
mod jobs;
mod judge;
mod mark;
mod model;
mod play;
mod report;
mod run;
mod serve;
mod spec;
mod submission;
mod syntax;
#[cfg(test)]
mod testing;
mod text;

pub use cli::main;
