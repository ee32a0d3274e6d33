//! Connections: one request each, and none kept by a client that is slow to send or to read.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::limits::Slots;
use super::refusal::Refusal;
use super::{Server, routes};

const MOST_CONNECTIONS: u64 = 2048;
/// Connections beyond the limit are told so, unless there are this many of those too.
const MOST_TURNED_AWAY: usize = 64;
const BUFFER_BYTES: usize = 32 << 10;
/// How long a client may go on sending after its answer.
const LINGER: Duration = Duration::from_secs(5);

/// The address that a request's connection comes from.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

pub async fn accept(listener: TcpListener, server: Arc<Server>) {
    let router = routes::router(server.clone());
    let (open, turned_away) = (Slots::new(connection_limit()), Slots::new(MOST_TURNED_AWAY));
    loop {
        let Ok((mut stream, peer)) = listener.accept().await else {
            // Out of descriptors, most likely, which only time mends.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        let (router, client_timeout) = (router.clone(), server.settings.client_timeout);
        if let Some(slot) = open.take(peer.ip().into()) {
            let open = server.connections.subscribe();
            tokio::spawn(async move {
                converse(&mut stream, Peer(peer.ip()), router, client_timeout).await;
                drop(open);
                close(stream).await;
                drop(slot);
            });
        } else if let Some(slot) = turned_away.take(peer.ip().into()) {
            tokio::spawn(async move {
                refuse(&mut stream, Refusal::Busy { wait: client_timeout }).await;
                close(stream).await;
                drop(slot);
            });
        }
    }
}

/// Leaves descriptors for uploads and for the checks, which must never fail for want of one.
fn connection_limit() -> usize {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(4 * MOST_CONNECTIONS);
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
    (getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 4).min(MOST_CONNECTIONS) as usize
}

async fn converse(stream: &mut TcpStream, peer: Peer, router: Router, client_timeout: Duration) {
    let answered = Notify::new();
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<_>| {
        request.extensions_mut().insert(peer);
        let (answering, answered) = (router.call(request), &answered);
        async move { answering.await.inspect(|_| answered.notify_one()) }
    });
    let connection = hyper::server::conn::http1::Builder::new()
        .keep_alive(false)
        .max_buf_size(BUFFER_BYTES)
        .timer(TokioTimer::new())
        .header_read_timeout(client_timeout)
        .serve_connection(TokioIo::new(&mut *stream), service);
    let slow_to_read = async {
        answered.notified().await;
        sleep(4 * client_timeout).await;
    };
    let slow_to_ask = tokio::select! {
        ended = connection => ended.is_err_and(|error| error.is_timeout()),
        () = slow_to_read => false,
    };
    if slow_to_ask {
        refuse(stream, Refusal::TooSlow).await;
    }
}

/// Answers where no request has been read.
async fn refuse(stream: &mut TcpStream, refusal: Refusal) {
    let body = refusal.message() + "\n";
    let answer = format!(
        "HTTP/1.1 {}\r\nretry-after: {}\r\ncontent-type: text/plain\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        refusal.status(),
        refusal.retry_after().unwrap_or_default(),
        body.len(),
    );
    let _ = timeout(LINGER, stream.write_all(answer.as_bytes())).await;
}

/// Closing with input unread would reset the connection, and the client would lose its answer.
async fn close(mut stream: TcpStream) {
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}
