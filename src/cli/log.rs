//! `-v`: a log of what is built, run and typed.

use clap::builder::FalseyValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command};

const FLAG: &str = "log";

/// The flag may stand before a command or after it, except that `verify` has a `-v` of its own.
pub fn with_flag(command_line: Command) -> Command {
    let flag = Arg::new(FLAG)
        .short('v')
        .long(FLAG)
        .env("TTYGRADE_LOG")
        .action(ArgAction::SetTrue)
        .value_parser(FalseyValueParser::new())
        .help("Logs what is built, run and typed, on standard error");
    command_line.arg(&flag).mut_subcommands(|command| {
        let is_taken = command.get_arguments().any(|own| own.get_short() == Some('v'));
        command.arg(flag.clone().short((!is_taken).then_some('v')))
    })
}

pub fn start_if_asked(matches: &ArgMatches) {
    if matches.get_flag(FLAG) || matches.subcommand().is_some_and(|(_, own)| own.get_flag(FLAG)) {
        let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false);
        log.with_timer(tracing_subscriber::fmt::time::uptime()).init();
    }
}
