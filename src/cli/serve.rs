//! `ttygrade serve`: the students' upload page.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::args::{PlayArgs, read_answers};
use crate::model::{Error, Exit, Result};
use crate::run;
use crate::serve::{self, Settings};
use crate::spec::{MANIFEST, Spec};

const SHORTEST_CODE: usize = 6;
const MOST_JOBS: usize = 256;
const REACHABLE: &str = "a server that other computers can reach";

#[derive(clap::Args)]
pub struct Args {
    /// The assignments: built-in names, or the paths of specs
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<String>,
    /// HOST:PORT, or a port on loopback. Any other address needs --code and full confinement
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = crate::http::address)]
    listen: SocketAddr,
    /// The class code that students must give
    #[arg(long, env = "TTYGRADE_CLASS_CODE", hide_env_values = true)]
    code: Option<String>,
    /// Takes clients' addresses from X-Forwarded-For. Needs --code and full confinement
    #[arg(long)]
    behind_proxy: bool,
    /// Where reports are kept [default: ~/.local/state/ttygrade/serve]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// How long reports are kept, such as 90m, 24h or 7d
    #[arg(long, value_name = "TIME", default_value = "24h", value_parser = time)]
    keep: Duration,
    /// A file of `question => answer` lines, for questions that the specs do not know
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// How many uploads may wait
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u16).range(1..))]
    queue: u16,
    /// Uploads a minute for one client
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    rate: u32,
    /// The largest upload, in megabytes
    #[arg(long, value_name = "MB", default_value_t = 5, value_parser = value_parser!(u64).range(1..=64))]
    max_upload: u64,
    /// How long a client may send nothing
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = time)]
    client_timeout: Duration,
    #[command(flatten)]
    play: PlayArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let specs = args.open_specs()?;
    let data = args.data.clone().or_else(default_data).ok_or_else(|| {
        Error::Usage("there is no home folder to keep reports in: name a folder with --data".into())
    })?;
    let folders = specs.iter().filter_map(|spec| spec.disk_path(MANIFEST));
    specs.iter().for_each(super::args::warn_of_open_reference);
    args.check_safety(folders.chain([data.clone()]))?;
    let settings = Settings {
        listen: args.listen,
        code: args.code,
        behind_proxy: args.behind_proxy,
        data,
        keep: args.keep,
        seed: args.play.seed,
        answers: read_answers(args.answers.as_deref())?,
        jobs: args.play.jobs().min(MOST_JOBS),
        queue: args.queue.into(),
        rate: args.rate,
        upload_bytes: args.max_upload << 20,
        client_timeout: args.client_timeout,
    };
    serve::serve(specs, settings).map(|()| Exit::Passed)
}

impl Args {
    fn open_specs(&self) -> Result<Vec<Spec>> {
        let declares = |spec: &Spec, setting: &str| {
            setting.split_once('=').is_some_and(|(name, _)| spec.parameters.contains_key(name))
        };
        let plain =
            self.specs.iter().map(|spec| Spec::open(spec, &[])).collect::<Result<Vec<_>>>()?;
        let mut specs: Vec<Spec> = Vec::new();
        for (argument, spec) in self.specs.iter().zip(&plain) {
            if specs.iter().any(|earlier| earlier.name == spec.name) {
                return Err(Error::Usage(format!("two of the specs are named {}", spec.name)));
            }
            // A setting that no spec declares is passed on, to be refused in the usual words.
            let applies =
                |set: &&String| declares(spec, set) || !plain.iter().any(|s| declares(s, set));
            let settings: Vec<_> = self.play.settings.iter().filter(applies).cloned().collect();
            specs.push(Spec::open(argument, &settings)?);
        }
        Ok(specs)
    }

    /// Once others can reach the server, anyone can have it run a program.
    fn check_safety(&self, private: impl Iterator<Item = PathBuf>) -> Result<()> {
        let public = self.behind_proxy || !self.listen.ip().to_canonical().is_loopback();
        if public && self.code.is_none() {
            let remedy = "give --code, or set TTYGRADE_CLASS_CODE";
            return Err(Error::Usage(format!("{REACHABLE} needs a class code: {remedy}")));
        }
        if self.code.as_ref().is_some_and(|code| code.trim().chars().count() < SHORTEST_CODE) {
            let why = format!("the class code needs at least {SHORTEST_CODE} characters");
            return Err(Error::Usage(why));
        }
        let mut risks: Vec<String> = run::gaps().into_iter().map(|gap| gap.message).collect();
        for path in private.filter(|path| run::open_to_programs(path)) {
            let path = path.display();
            risks.push(format!(
                "Students' programs can read {path}. Keep it under /srv or /var/lib."
            ));
        }
        if public && !risks.is_empty() {
            let risks = risks.join("\n  ");
            return Err(Error::Fault(format!("{REACHABLE} needs full confinement:\n  {risks}")));
        }
        risks.iter().for_each(|risk| eprintln!("warning: {risk}"));
        Ok(())
    }
}

fn default_data() -> Option<PathBuf> {
    let state =
        std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("ttygrade/serve"))
}

fn time(text: &str) -> Result<Duration, String> {
    [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)]
        .into_iter()
        .find_map(|(unit, seconds)| {
            Some(u64::from(text.strip_suffix(unit)?.parse::<u16>().ok()?) * seconds)
        })
        .filter(|seconds| *seconds > 0)
        .map(Duration::from_secs)
        .ok_or_else(|| "write a whole number and s, m, h or d, such as 24h".into())
}
