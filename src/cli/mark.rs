//! `ttygrade mark`: the marking page.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{class, output};
use crate::class::{Class, Folder};
use crate::mark::{self, Address, Settings};
use crate::model::{Exit, Result};
use crate::text::harmless;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade --out` wrote
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// HOST:PORT, or a port on loopback [default: a free port on loopback]
    #[arg(long, value_name = "ADDR", value_parser = crate::http::address)]
    listen: Option<SocketAddr>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// The spec, where it is no longer where the class was graded with it
    #[arg(long, value_name = "SPEC")]
    spec: Option<String>,
    /// Play programs although this machine cannot keep them away from your files
    #[arg(long)]
    allow_unconfined: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { results, listen, no_open, spec, allow_unconfined } = args;
    let (folder, _) = class::open_results(&results, Folder::open_for_marking)?;
    let exposure = class::require_confinement([&results]).err().filter(|_| !allow_unconfined);
    let unsafe_to_run = exposure.map(|why| why.to_string());
    let ready = |title: &str, address: &Address| {
        let url = announce(title, address)?;
        if !no_open {
            open_browser(&url);
        }
        Ok(())
    };
    if mark::serve(folder, Settings { listen, spec, unsafe_to_run }, ready)? {
        class::publish(&Class::read(class::open_folder(&results)?)?, false)?;
    }
    Ok(Exit::Passed)
}

/// Gives the address for this computer.
fn announce(title: &str, Address { socket, path }: &Address) -> Result<String> {
    let (ip, port) = (socket.ip(), socket.port());
    let own =
        SocketAddr::new(if ip.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { ip }, port);
    let url = format!("http://{own}{path}");
    let mut lines = format!("Marking {} at {url}\n", harmless(title).replace('\n', " "));
    if ip.is_unspecified() {
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        lines += &format!("From other computers: http://{host}:{port}{path}\n");
    }
    if !ip.to_canonical().is_loopback() {
        lines += "The connection is not encrypted, so use it only on a network that you trust.\n";
    }
    lines += "Whoever has this address can see and change every mark. Ctrl-C writes the results and stops.\n";
    output::plain(&lines).map(|()| url)
}

/// Where no browser starts, the printed address serves.
fn open_browser(url: &str) {
    let has_desktop =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    let opener = std::env::var_os("BROWSER").or_else(|| has_desktop.then(|| "xdg-open".into()));
    let Some(mut opener) = opener.map(Command::new) else { return };
    opener.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, the browser outlives Ctrl-C.
    std::os::unix::process::CommandExt::process_group(&mut opener, 0);
    std::thread::spawn(move || opener.status());
}
