//! The grader's end of a fork server, which turns starting a worker into one `fork`.
//!
//! A request is one byte, with the child's descriptors attached. The server answers with the child's
//! id and, later, its wait status. If it cannot fork, it answers with the negative of the error number.
//!
//! The server reads none of those descriptors, so it never holds code, arguments or results. It reaps
//! a child only at the next request, so that until then the id cannot pass to another process.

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

/// The most bytes of a failed server's standard error that are reported.
const MAX_STDERR_BYTES: u64 = 4096;

/// A running fork server, which has one child at a time.
pub struct ForkServer {
    process: Child,
    /// The socket for requests and answers, which is the server's standard input.
    control: UnixStream,
    /// The server has forked a child whose wait status has not been read yet.
    status_is_due: bool,
}

impl ForkServer {
    /// The most descriptors that a child is given.
    pub const DESCRIPTORS: usize = 6;

    /// Starts `command`, which is to take its requests on standard input.
    pub(super) fn start(mut command: Command, spawner: &Spawner) -> io::Result<ForkServer> {
        let (control, servers_end) = UnixStream::pair()?;
        command.stdin(OwnedFd::from(servers_end)).stdout(Stdio::null());
        Ok(ForkServer { process: spawner.spawn(command)?, control, status_is_due: false })
    }

    /// Forks a child that has these descriptors. The previous child must have ended or been killed.
    pub fn fork(&mut self, descriptors: &[BorrowedFd]) -> io::Result<Pid> {
        self.send_request(descriptors)?;
        if self.status_is_due {
            // Nobody waited for the previous child, so its status comes first.
            self.read_number()?;
        }
        self.status_is_due = true;
        let answer = self.read_number()?;
        if answer < 0 {
            return Err(io::Error::from_raw_os_error(-answer));
        }
        Pid::from_raw(answer).ok_or(io::ErrorKind::InvalidData.into())
    }

    /// Waits for the child's end.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.status_is_due = false;
        Ok(ExitStatus::from_raw(self.read_number()?))
    }

    /// Kills the server, and gives what it wrote to standard error.
    ///
    /// The text is for the end of a message, so it starts with a newline unless it is empty.
    pub fn kill_and_read_stderr(&mut self) -> String {
        let _ = self.process.kill();
        let mut written = String::new();
        if let Some(pipe) = self.process.stderr.take() {
            let _ = pipe.take(MAX_STDERR_BYTES).read_to_string(&mut written);
        }
        format!("\n{written}").trim_end().to_owned()
    }

    fn send_request(&self, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let mut space =
            [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(ForkServer::DESCRIPTORS))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(descriptors));
        retry_on_intr(|| {
            sendmsg(&self.control, &[IoSlice::new(b"F")], &mut attached, SendFlags::NOSIGNAL)
        })?;
        Ok(())
    }

    fn read_number(&mut self) -> io::Result<i32> {
        let mut bytes = [0; 4];
        self.control.read_exact(&mut bytes)?;
        Ok(i32::from_le_bytes(bytes))
    }
}

/// The descriptor becomes readable once the child has ended.
impl AsFd for ForkServer {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.control.as_fd()
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        // At the end of its input the server reaps its child, which has been killed by now, and exits.
        if self.control.shutdown(Shutdown::Write).is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
