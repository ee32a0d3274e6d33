//! What the upload page and the marking page share as servers.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use axum::http::header::{
    CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, REFERRER_POLICY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use axum::response::{Html, IntoResponse, Response};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;

use crate::model::{Error, Result, path};
use crate::report::html::Page;
use crate::text::in_address;

/// That of a main thread, so that a check has the room that it has on the command line.
const STACK_BYTES: usize = 8 << 20;

/// 128 random bits, which name a report, a session or the marking page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Id(u128);

impl Id {
    pub fn random() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| Error::io("get random numbers", error))?;
        Ok(Self(u128::from_le_bytes(bytes)))
    }

    pub fn parse(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().map(Self).filter(|id| id.to_string() == text)
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

/// Wakes at SIGINT or SIGTERM.
pub fn told_to_stop() -> oneshot::Receiver<()> {
    let (tell, told) = oneshot::channel();
    crate::run::on_interrupt(move || tell.send(()).unwrap_or_default());
    told
}

/// A page states its own policy, but only a header can forbid framing.
pub fn page(page: &Page, context: impl serde::Serialize) -> Response {
    let policy = format!("{}; frame-ancestors 'none'", page.policy());
    ([(CONTENT_SECURITY_POLICY, policy)], Html(page.render(context))).into_response()
}

/// The same for one that was written to a file.
pub fn stored_page(html: Vec<u8>) -> Response {
    ([(CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")], Html(html)).into_response()
}

/// An answer that a browser saves under the last part of this path.
pub fn download(file: &str, content: impl IntoResponse) -> Response {
    let disposition = match in_address(path::name(file)) {
        plain if plain == path::name(file) => format!("attachment; filename=\"{plain}\""),
        escaped => format!("attachment; filename*=UTF-8''{escaped}"),
    };
    ([(CONTENT_DISPOSITION, disposition)], content).into_response()
}

/// One thread for every connection, and up to `threads` for work that blocks.
pub fn runtime(threads: usize) -> Result<Runtime> {
    Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .max_blocking_threads(threads)
        .build()
        .map_err(|error| Error::io("start the server", error))
}

/// Reads `HOST:PORT`, or a port on loopback.
pub fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
    }
    let found =
        text.to_socket_addrs().map_err(|error| format!("{error}; write it like 127.0.0.1:8080"))?;
    found.min().ok_or_else(|| "that host has no address".into())
}

/// Also gives the address, with the port that was chosen for port 0.
pub fn listen(address: SocketAddr) -> Result<(TcpListener, SocketAddr)> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        let listener = socket.listen(1024)?;
        listener.local_addr().map(|bound| (listener, bound))
    };
    bind().map_err(|error| Error::Usage(format!("cannot listen on {address}: {error}")))
}

/// The headers of every answer. An address may hold a key, so it must not leak or be cached.
pub fn protect(headers: &mut HeaderMap) {
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-store"),
    ] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    headers.insert("x-robots-tag", HeaderValue::from_static("noindex"));
}

/// Whether a `Host` header holds a name that no other site can make its own.
pub fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let host = authority.host().to_ascii_lowercase();
        host == "localhost"
            || host.ends_with(".localhost")
            || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}
