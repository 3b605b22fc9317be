//! The grader's end of a fork server, which turns starting a worker into one `fork`.
//!
//! A server gets one byte and a child's descriptors, and answers with the child's id and, later, its
//! wait status. It reads none of those descriptors, so it never holds code, arguments or results. It
//! reaps a child only at the next request, so that until then the id cannot pass to another process.

use std::io::{self, IoSlice, Read};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::io::retry_on_intr;
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::Pid;

use super::spawner::Spawner;

pub struct ForkServer {
    process: Child,
    control: UnixStream,
    /// It has forked a child whose end has not been heard of yet.
    has_child: bool,
}

impl ForkServer {
    /// The most descriptors that a child is given.
    pub const DESCRIPTORS: usize = 6;

    /// `command` is to take its requests on standard input.
    pub(super) fn start(mut command: Command, spawner: &Spawner) -> io::Result<ForkServer> {
        let (control, theirs) = UnixStream::pair()?;
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null());
        Ok(ForkServer { process: spawner.spawn(command)?, control, has_child: false })
    }

    /// Forks a child that has these descriptors.
    pub fn fork(&mut self, descriptors: &[BorrowedFd]) -> io::Result<Pid> {
        let mut space =
            [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(ForkServer::DESCRIPTORS))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(descriptors));
        retry_on_intr(|| {
            sendmsg(&self.control, &[IoSlice::new(b"F")], &mut attached, SendFlags::NOSIGNAL)
        })?;
        if std::mem::replace(&mut self.has_child, true) {
            self.number()?;
        }
        match self.number()? {
            failed @ ..0 => Err(io::Error::from_raw_os_error(-failed)),
            pid => Pid::from_raw(pid).ok_or(io::ErrorKind::InvalidData.into()),
        }
    }

    /// Waits for the child's end.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.has_child = false;
        self.number().map(ExitStatus::from_raw)
    }

    fn number(&mut self) -> io::Result<i32> {
        let mut bytes = [0; 4];
        self.control.read_exact(&mut bytes)?;
        Ok(i32::from_le_bytes(bytes))
    }

    /// Ends it, and gives what it wrote to standard error, on lines of their own.
    pub fn last_words(&mut self) -> String {
        let _ = self.process.kill();
        let mut said = String::new();
        let _ = self.process.stderr.take().map(|pipe| pipe.take(4096).read_to_string(&mut said));
        format!("\n{said}").trim_end().to_owned()
    }
}

/// Readable once the child has ended.
impl AsFd for ForkServer {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.control.as_fd()
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        // At the end of its input it reaps its child, which has been killed by now, and exits.
        if self.control.shutdown(Shutdown::Write).is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
