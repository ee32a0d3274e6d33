//! `ttygrade generate`: files for editors and shells, made from the code.

use super::output;
use crate::model::{Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// The JSON Schema of spec.toml
    Schema,
    /// The script API, annotated for the Lua language server
    Lua,
    /// A shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn run(args: Args) -> Result<Exit> {
    output::plain(&match args.what {
        What::Schema => crate::author::start::schema(),
        What::Lua => crate::judge::rules::annotations(),
        What::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut super::command_line(), "ttygrade", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        }
    })?;
    Ok(Exit::Passed)
}
