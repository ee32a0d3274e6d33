//! Who may use the server, and how clients behind one address are told apart.

use std::net::IpAddr;
use std::sync::Mutex;
use std::time::Instant;

use axum::http::header::{COOKIE, HOST};
use axum::http::{HeaderMap, HeaderValue};
use blake3::Hash;
use cookie::{Cookie, CookieJar, Key, SameSite};
use sha2::{Digest, Sha512};

use super::limits::{Origin, Rate};
use super::refusal::Refusal;
use crate::http::Id;
use crate::jobs::lock;

const COOKIE_NAME: &str = "ttygrade";
const WRONG_CODES_A_MINUTE: u32 = 60;

/// Who takes a turn in the queue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Client {
    Named(Hash),
    /// All who send from one origin with neither a cookie nor a name.
    Anonymous(Origin),
}

/// The sender of one request.
#[derive(Clone, Copy)]
pub struct Visitor {
    pub origin: Origin,
    /// From a cookie that this server gave, under the present class code.
    pub session: Option<Id>,
    over_tls: bool,
}

impl Visitor {
    /// It names no path, so it holds for whatever folder a proxy shows the server in.
    pub fn cookie(&self, name: String, value: Id) -> Cookie<'static> {
        let cookie = Cookie::build((name, value.to_string())).same_site(SameSite::Lax);
        cookie.http_only(true).secure(self.over_tls).build()
    }

    pub fn client(&self, name: Option<&str>) -> Client {
        match (self.session, name) {
            (Some(session), _) => Client::Named(blake3::hash(session.to_string().as_bytes())),
            // Names can be guessed, so nobody elsewhere may use one up.
            (None, Some(name)) => {
                Client::Named(blake3::hash(format!("{:?} {name}", self.origin).as_bytes()))
            }
            (None, None) => Client::Anonymous(self.origin),
        }
    }
}

pub struct Access {
    /// Signs cookies. It depends on the code, so a new code ends every old session.
    key: Key,
    /// A hash, because hashes compare in constant time.
    code: Option<Hash>,
    behind_proxy: bool,
    wrong_codes: Mutex<Rate<Origin>>,
}

impl Access {
    pub fn new(secret: &[u8], code: Option<&str>, behind_proxy: bool) -> Self {
        let material = Sha512::digest([secret, code.unwrap_or_default().as_bytes()].concat());
        Self {
            key: Key::from(&material),
            code: code.map(code_hash),
            behind_proxy,
            wrong_codes: Mutex::new(Rate::new()),
        }
    }

    /// Refuses requests that another site's page has a browser send.
    pub fn identify(
        &self,
        peer: IpAddr,
        headers: &HeaderMap,
        posts: bool,
    ) -> Result<Visitor, Refusal> {
        let header = |name: &str| headers.get_all(name).iter().next_back()?.to_str().ok();
        if posts && matches!(header("sec-fetch-site"), Some("cross-site" | "same-site")) {
            return Err(Refusal::OtherSite);
        }
        // Without a code, a site could reach this computer by pointing its own name at loopback.
        if self.code.is_none()
            && header(HOST.as_str()).is_some_and(|host| !crate::http::is_local(host))
        {
            return Err(Refusal::OtherHost);
        }
        let forwarded = |name| header(name).filter(|_| self.behind_proxy)?.rsplit(',').next();
        let address = forwarded("x-forwarded-for").and_then(|last| last.trim().parse().ok());
        let session = cookies(headers)
            .filter_map(|cookie| CookieJar::new().signed(&self.key).verify(cookie.into_owned()))
            .find_map(|cookie| Id::parse(cookie.value()));
        let over_tls = forwarded("x-forwarded-proto") == Some("https");
        Ok(Visitor { origin: address.unwrap_or(peer).into(), session, over_tls })
    }

    /// Lets in a visitor who has a session or the class code.
    pub fn admit(&self, visitor: &Visitor, offered: Option<&str>) -> Result<(), Refusal> {
        let Some(code) = self.code.filter(|_| visitor.session.is_none()) else { return Ok(()) };
        let offered = offered.ok_or(Refusal::NoCode)?;
        let (mut wrong_codes, now) = (lock(&self.wrong_codes), Instant::now());
        if let Some(wait) = wrong_codes.wait(&visitor.origin, WRONG_CODES_A_MINUTE, now) {
            return Err(Refusal::TooManyWrongCodes { wait });
        }
        if code_hash(offered) != code {
            wrong_codes.count(visitor.origin, WRONG_CODES_A_MINUTE, now);
            return Err(Refusal::WrongCode);
        }
        Ok(())
    }

    /// A `Set-Cookie` value for an admitted visitor who has no session yet.
    pub fn cookie(&self, visitor: &Visitor) -> Option<HeaderValue> {
        let session = Id::random().ok().filter(|_| visitor.session.is_none())?;
        let mut jar = CookieJar::new();
        jar.signed_mut(&self.key).add(visitor.cookie(COOKIE_NAME.into(), session));
        jar.get(COOKIE_NAME)?.to_string().try_into().ok()
    }
}

pub fn cookies(headers: &HeaderMap) -> impl Iterator<Item = Cookie<'_>> {
    let lines =
        headers.get_all(COOKIE).into_iter().flat_map(|line| str::from_utf8(line.as_bytes()));
    lines.flat_map(Cookie::split_parse).flatten()
}

/// Phones capitalise the first letter, and pasting brings spaces along.
fn code_hash(code: &str) -> Hash {
    blake3::hash(code.trim().to_lowercase().as_bytes())
}
