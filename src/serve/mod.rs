//! The students' upload page.
//!
//! One thread serves every connection; checks and the rendering of reports run on others. An upload
//! goes connection → routes → intake → scheduler → worker → store, and comes back through pages.

mod access;
mod connection;
mod downloads;
mod form;
mod history;
mod intake;
mod limits;
mod pages;
mod queue;
mod refusal;
mod reply;
mod routes;
mod scheduler;
mod store;
mod upload;
mod work;
mod worker;

use std::io::{Write, stderr, stdout};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::model::Result;
use crate::spec::{Answers, Spec};
use crate::text::counted;
use access::Access;
use limits::Slots;
use refusal::Refusal;
use scheduler::Scheduler;
use store::Store;

/// How long running checks may take to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(10);
const UPLOADS_AT_ONCE: usize = 512;

pub struct Settings {
    pub listen: SocketAddr,
    pub code: Option<String>,
    pub behind_proxy: bool,
    pub data: PathBuf,
    pub keep: Duration,
    pub seed: u64,
    /// The instructor's. A student's own come before them.
    pub answers: Answers,
    pub jobs: usize,
    pub queue: usize,
    /// Uploads a minute, for one client.
    pub rate: u32,
    pub upload_bytes: u64,
    pub client_timeout: Duration,
}

struct Server {
    settings: Settings,
    specs: Vec<Spec>,
    access: Access,
    scheduler: Scheduler,
    store: Store,
    arriving: Slots,
    /// Has a receiver for each open connection.
    connections: watch::Sender<()>,
}

impl Server {
    fn spec(&self, name: &str) -> Option<&Spec> {
        self.specs.iter().find(|spec| spec.name == name)
    }

    /// A server with one assignment needs no name for it.
    fn chosen_spec(&self, name: Option<&str>) -> Result<&Spec, Refusal> {
        let chosen = match (name, self.specs.as_slice()) {
            (Some(name), _) => self.spec(name),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        let known = || self.specs.iter().map(|spec| spec.name.clone()).collect();
        chosen.ok_or_else(|| Refusal::UnknownSpec { known: known() })
    }
}

/// Serves until SIGINT or SIGTERM.
pub fn serve(specs: Vec<Spec>, settings: Settings) -> Result<()> {
    let store = Store::open(&settings.data, settings.keep)?;
    let server = Server {
        specs,
        access: Access::new(&store.secret()?, settings.code.as_deref(), settings.behind_proxy),
        scheduler: Scheduler::new(&settings),
        arriving: Slots::new(UPLOADS_AT_ONCE),
        connections: watch::Sender::new(()),
        store,
        settings,
    };
    // Beyond the checks, a few for reports: more would only multiply the memory that they take.
    let runtime = crate::http::runtime(server.settings.jobs + 3)?;
    let served = runtime.block_on(run(Arc::new(server)));
    runtime.shutdown_background();
    served
}

async fn run(server: Arc<Server>) -> Result<()> {
    let told_to_stop = crate::http::told_to_stop();

    let (listener, address) = crate::http::listen(server.settings.listen)?;
    let offered = counted(server.specs.len(), "assignment");
    announce(&format!("Serving {offered} at http://{address}/"));

    let mut workers: JoinSet<()> =
        (0..server.settings.jobs).map(|_| worker::work(server.clone())).collect();
    tokio::spawn(sweep(server.clone()));
    tokio::spawn(connection::accept(listener, server.clone()));

    let _ = told_to_stop.await;
    server.scheduler.close();
    log(format_args!("Stopping. Running checks have {} seconds to finish.", GRACE.as_secs()));
    let _ = timeout(GRACE, async { while workers.join_next().await.is_some() {} }).await;
    workers.shutdown().await;
    // Clients that waited for a report still have to be sent it, or be told to upload again.
    let _ = timeout(Duration::from_secs(2), server.connections.closed()).await;
    Ok(())
}

async fn sweep(server: Arc<Server>) {
    let mut ticks = tokio::time::interval(server.settings.keep.min(Duration::from_secs(60)));
    loop {
        ticks.tick().await;
        let server = server.clone();
        let _ = tokio::task::spawn_blocking(move || server.store.sweep()).await;
    }
}

/// On standard output, where `mark` gives its address too, and in the log if that is elsewhere.
fn announce(line: &str) {
    let files = [rustix::fs::fstat(stdout()), rustix::fs::fstat(stderr())];
    let [output, errors] = files.map(|file| file.map(|file| (file.st_dev, file.st_ino)));
    if output != errors {
        let _ = writeln!(stdout(), "{line}");
    }
    log(line);
}

/// Never given a report's id, an address or a student's text. A closed log does not stop the server.
fn log(line: impl std::fmt::Display) {
    let _ = writeln!(stderr(), "{line}");
}

/// `45 seconds`, `3 minutes`, `24 hours`: rounded up.
fn in_words(time: Duration) -> String {
    let seconds = time.as_secs_f64().ceil() as usize;
    match seconds {
        0..120 => counted(seconds.max(1), "second"),
        120..7200 => counted(seconds.div_ceil(60), "minute"),
        _ => counted(seconds.div_ceil(3600), "hour"),
    }
}
