//! The marking page.
//!
//! A request passes `access` and `routes`. A `Marking` holds the class in memory, reads it again when its
//! files change, and writes each mark to a sheet before it answers. What takes long, or runs a program,
//! works without its lock (`play`, `runs`), so that other markers go on meanwhile.

mod access;
mod dealer;
mod downloads;
mod list;
mod marking;
mod marks;
mod mask;
mod play;
mod refusal;
mod routes;
mod runs;
mod save;
mod work;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::class::{Class, Folder};
use crate::http;
use crate::jobs::lock;
use crate::model::{Error, Result};
use crate::spec::Spec;
use access::Access;
use marking::Marking;
use play::Games;
use refusal::Refusal;

const THREADS: usize = 16;

pub struct Settings {
    /// Loopback and the last port, if absent.
    pub listen: Option<SocketAddr>,
    /// In place of the spec that the folder names.
    pub spec: Option<String>,
    /// Why no program may be run, if none may.
    pub unsafe_to_run: Option<String>,
}

/// Where the page is served.
pub struct Address {
    pub socket: SocketAddr,
    /// What follows the host and the port, with the key in it.
    pub path: String,
}

struct Server {
    results: PathBuf,
    settings: Settings,
    access: Access,
    marking: Mutex<Marking>,
    games: Games,
}

impl Server {
    /// The class and its markers, up to date with the folder.
    fn marking(&self) -> Result<MutexGuard<'_, Marking>, Refusal> {
        let mut marking = lock(&self.marking);
        marking.catch_up().map_err(Refusal::Unreadable)?;
        Ok(marking)
    }

    /// The spec, for running a student's program.
    fn spec(&self, class: &Class) -> Result<Spec> {
        if let Some(why) = &self.settings.unsafe_to_run {
            return Err(Error::Usage(why.clone()));
        }
        let assignment = &class.register.assignment;
        let place = self.settings.spec.as_ref().or(assignment.location.as_ref());
        let remedy = "Start `ttygrade mark` with --spec to say where the spec is.";
        Spec::open(place.unwrap_or(&assignment.argument), &assignment.settings)
            .map_err(|error| Error::Usage(format!("{error}\n{remedy}")))
    }
}

/// Calls `ready` with the assignment's title, and serves until SIGINT or SIGTERM. Says whether anything
/// has changed since the results were last written.
pub fn serve(
    folder: Folder,
    settings: Settings,
    ready: impl FnOnce(&str, &Address) -> Result<()>,
) -> Result<bool> {
    let marking = Marking::open(folder.clone())?;
    let runtime = http::runtime(THREADS)?;
    let changed = runtime.block_on(async {
        let told_to_stop = http::told_to_stop();
        let (access, listener) = Access::listen(&folder, settings.listen)?;
        ready(&marking.class.register.assignment.title, &access.address())?;

        let server = Arc::new(Server {
            results: folder.root().to_owned(),
            settings,
            access,
            marking: Mutex::new(marking),
            games: Games::default(),
        });
        tokio::select! {
            _ = axum::serve(listener, routes::router(server.clone())) => {}
            _ = told_to_stop => {}
        }
        server.access.retire(&folder)?;
        Ok(lock(&server.marking).has_unpublished_changes)
    });
    runtime.shutdown_background();
    changed
}
