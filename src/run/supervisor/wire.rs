//! What the harness and a supervisor say to each other. The harness opens with its `Machine`.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::run::Ending;
use crate::run::machine::Machine;

/// A program to start. Its output's descriptor comes with it, and then the world's two, if any.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub program: PathBuf,
    /// The program's name first.
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub directory: PathBuf,
    /// All that it may write to.
    pub folder: PathBuf,
    pub readable: Vec<PathBuf>,
    /// It has a terminal and the world.
    pub interactive: bool,
    pub sanitized: bool,
    pub caps: Caps,
    pub user: Option<u32>,
    pub machine: Machine,
}

/// Limits on a whole job. Sizes are in bytes.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Caps {
    pub cpu_time: Duration,
    pub memory: u64,
    pub processes: u64,
    pub file: u64,
    pub disk: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Start(Box<Job>),
    /// Ignored if the job has ended by itself.
    Kill,
}

#[derive(Serialize, Deserialize)]
pub enum News {
    /// Comes with the listener, if there is one.
    Started { pid: u32 },
    /// The last news of a job. None of its processes is left.
    Ended(Result<Outcome, String>),
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    pub cpu_time: Duration,
}

const MOST_FDS: usize = 3;

pub fn send(socket: &UnixStream, message: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let bytes = [&body.len().to_ne_bytes(), &body[..]].concat();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_FDS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    let slices = [IoSlice::new(&bytes)];
    let sent = retry_on_intr(|| sendmsg(socket, &slices, &mut control, SendFlags::NOSIGNAL))?;
    { socket }.write_all(&bytes[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; size_of::<usize>()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_FDS))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, fds))
}
