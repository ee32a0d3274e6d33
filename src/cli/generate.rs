//! `ttygrade generate`: files for editors, shells and `man`, made from the code.

use std::path::PathBuf;

use super::output;
use crate::model::{Error, Exit, Result};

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
    /// The man page of ttygrade
    Man {
        /// Writes it to this folder instead, with a page for each command
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

pub fn run(args: Args) -> Result<Exit> {
    let mut printed = Vec::new();
    match args.what {
        What::Schema => printed.extend(crate::author::start::schema().bytes()),
        What::Lua => printed.extend(crate::judge::rules::annotations().bytes()),
        What::Completions { shell } => {
            clap_complete::generate(shell, &mut super::command_line(), "ttygrade", &mut printed);
        }
        What::Man { out: None } => {
            // `help` has no page of its own to refer to.
            let page = clap_mangen::Man::new(super::command_line().disable_help_subcommand(true));
            page.render(&mut printed).map_err(|error| Error::io("make the man page", error))?;
        }
        What::Man { out: Some(folder) } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(super::command_line(), &folder))
            .map_err(|why| {
                Error::io(format!("write the man pages to {}", folder.display()), why)
            })?,
    }
    output::done(&String::from_utf8_lossy(&printed))
}
