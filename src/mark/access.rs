//! The page's address, and who may use it.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::OpenOptionsExt;

use axum::http::HeaderMap;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;

use super::{Address, Refusal};
use crate::class::{FORMAT, Folder, STATE};
use crate::http::{self, Id};
use crate::model::Result;

pub struct Access {
    socket: SocketAddr,
    pub key: String,
}

/// What lets open pages go on after the server was killed. A server that stops in order keeps no key.
#[derive(Default, Serialize, Deserialize)]
struct Kept {
    format: u32,
    port: u16,
    key: Option<String>,
}

impl Kept {
    fn place() -> String {
        format!("{STATE}/marking.json")
    }

    /// Without it the page merely gets another address.
    fn load(folder: &Folder) -> Self {
        let bytes = folder.read(&Self::place()).ok().flatten().unwrap_or_default();
        let kept = serde_json::from_slice::<Self>(&bytes).ok();
        kept.filter(|kept| kept.format == FORMAT).unwrap_or_default()
    }

    fn save(folder: &Folder, port: u16, key: Option<String>) -> Result<()> {
        folder.replace(&Self::place(), |draft| {
            let mut file =
                std::fs::File::options().write(true).create_new(true).mode(0o600).open(draft)?;
            file.write_all(&serde_json::to_vec(&Self { format: FORMAT, port, key })?)
        })
    }
}

impl Access {
    pub fn listen(folder: &Folder, asked: Option<SocketAddr>) -> Result<(Self, TcpListener)> {
        let kept = Kept::load(folder);
        let on_loopback = |port| http::listen(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
        let (listener, socket) = match asked {
            Some(address) => http::listen(address),
            None => on_loopback(kept.port).or_else(|_| on_loopback(0)),
        }?;
        let key = kept.key.as_deref().and_then(Id::parse).map_or_else(Id::random, Ok)?.to_string();
        Kept::save(folder, socket.port(), Some(key.clone()))?;
        Ok((Self { socket, key }, listener))
    }

    pub fn address(&self) -> Address {
        Address { socket: self.socket, path: format!("/?key={}", self.key) }
    }

    pub fn retire(&self, folder: &Folder) -> Result<()> {
        Kept::save(folder, self.socket.port(), None)
    }

    /// `is_page` where the request is for the page itself, to which a link on any site may lead.
    pub fn admit(&self, key: &str, headers: &HeaderMap, is_page: bool) -> Result<(), Refusal> {
        let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        let host = header("host").unwrap_or_default();
        let is_foreign = match header("sec-fetch-site") {
            Some("same-origin" | "none") => false,
            Some(_) => !(is_page && header("sec-fetch-dest") == Some("document")),
            // Browsers send only `Origin` to an address that is neither loopback nor HTTPS.
            None => header("origin").is_some_and(|origin| {
                origin.split_once("://").is_none_or(|(_, from)| from != host)
            }),
        };
        // A site could reach this computer by pointing its own name at loopback.
        if is_foreign || (self.socket.ip().to_canonical().is_loopback() && !http::is_local(host)) {
            return Err(Refusal::OtherSite);
        }
        // Hashes compare in constant time.
        if blake3::hash(key.as_bytes()) != blake3::hash(self.key.as_bytes()) {
            return Err(Refusal::WrongKey);
        }
        Ok(())
    }
}
