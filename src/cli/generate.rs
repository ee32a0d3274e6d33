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
    match args.what {
        What::Schema => output::plain(&crate::author::start::schema()),
        What::Lua => output::plain(&crate::judge::rules::annotations()),
        What::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut super::command_line(), "ttygrade", &mut script);
            output::plain(&String::from_utf8_lossy(&script))
        }
        What::Man { out: None } => {
            let mut page = Vec::new();
            // `help` has no page of its own to refer to.
            clap_mangen::Man::new(super::command_line().disable_help_subcommand(true))
                .render(&mut page)
                .map_err(|error| Error::io("make the man page", error))?;
            output::plain(&String::from_utf8_lossy(&page))
        }
        What::Man { out: Some(folder) } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(super::command_line(), &folder))
            .map_err(|error| {
                Error::io(format!("write the man pages to {}", folder.display()), error)
            }),
    }?;
    Ok(Exit::Passed)
}
