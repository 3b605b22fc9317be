//! The worker's side: a fork server, and the child that loads and calls a native solver.
//!
//! This runs in a fresh exec of a copy of the binary that holds no answers.

mod abi;
mod last_words;
mod native;

use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;

use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::{self, Pid, WaitId, WaitIdOptions, WaitOptions};
use rustix::stdio::stdin;

use crate::error::Exit;

/// The name under which the binary is a fork server.
pub const ROLE: &str = "mutagrade-worker";

/// Forks a worker for each request on standard input; `run::server` describes the exchange.
pub fn serve() -> Exit {
    match fork_on_request() {
        Ok(()) => Exit::Done,
        Err(cause) => {
            eprintln!("the fork server failed: {cause}");
            Exit::GraderFailed
        }
    }
}

fn fork_on_request() -> io::Result<()> {
    last_words::install();
    let server = process::getpid();
    let mut previous = None;
    while let Some(descriptors) = request()? {
        if let Some(ended) = previous.take() {
            process::waitpid(Some(ended), WaitOptions::empty())?;
        }
        // SAFETY: this process has one thread, so the child inherits no held lock.
        let child = match unsafe { libc::fork() } {
            0 => native::work(server, descriptors),
            -1 => {
                answer(-io::Error::last_os_error().raw_os_error().unwrap_or(libc::EAGAIN))?;
                continue;
            }
            pid => Pid::from_raw(pid).ok_or(io::ErrorKind::InvalidData)?,
        };
        drop(descriptors);
        answer(child.as_raw_pid())?;
        let end =
            process::waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)?;
        answer(
            end.and_then(|e| e.terminating_signal().or_else(|| Some(e.exit_status()? << 8)))
                .unwrap_or(0),
        )?;
        previous = Some(child);
    }
    Ok(())
}

fn request() -> io::Result<Option<Vec<OwnedFd>>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(5))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(stdin(), &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::empty())?;
    Ok(attached.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(descriptors) => Some(descriptors.collect()),
        _ => None,
    }))
}

fn answer(number: i32) -> io::Result<()> {
    rustix::io::write(stdin(), &number.to_le_bytes())?;
    Ok(())
}
