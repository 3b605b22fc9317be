//! The grader's ends of a worker's pipes and socket. Nothing here blocks, except for a stated time.

use std::io::{self, PipeReader, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread, retry_on_intr};

use super::output::{Head, Tail};

/// A pipe's capacity, so that one read empties it.
const CHUNK: usize = 64 << 10;

pub struct Connection {
    stdout: Incoming<PipeReader>,
    stderr: Incoming<PipeReader>,
    responses: Incoming<PipeReader>,
    /// Requests go out on this, and the worker's notifications come in.
    socket: Incoming<UnixStream>,
    /// The start of what the worker has printed on each stream.
    first_stdout: Head,
    first_stderr: Head,
    last_stderr: Tail,
}

/// Something to read from, which remembers when it has ended.
struct Incoming<T> {
    from: T,
    is_open: bool,
}

/// What [`Connection::wait`] found ready.
#[derive(Default)]
pub struct Readiness {
    stdout: bool,
    stderr: bool,
    socket: bool,
    /// The fork server has something to say, which can only be that the worker has ended.
    pub server: bool,
}

impl<T: AsFd> Incoming<T> {
    fn new(from: T) -> io::Result<Incoming<T>> {
        ioctl_fionbio(&from, true)?;
        Ok(Incoming { from, is_open: true })
    }

    /// Adds what is waiting to `bytes`, and says whether there was anything.
    fn read(&mut self, bytes: &mut Vec<u8>) -> bool {
        bytes.reserve(CHUNK);
        let read = retry_on_intr(|| rustix::io::read(&self.from, spare_capacity(bytes)));
        self.is_open &= matches!(read, Ok(1..) | Err(Errno::AGAIN));
        matches!(read, Ok(1..))
    }

    /// An entry for `poll`. An ended descriptor is always ready, so `stand_in` is watched in its place.
    fn watched<'a>(&'a self, events: PollFlags, stand_in: BorrowedFd<'a>) -> PollFd<'a> {
        if self.is_open {
            PollFd::new(&self.from, events)
        } else {
            PollFd::from_borrowed_fd(stand_in, PollFlags::IN)
        }
    }
}

impl Connection {
    /// Opens a connection on which `setup` has been sent. Also gives the worker's ends of it, which are
    /// to be its descriptors 1 to 4.
    pub fn open(setup: &[u8]) -> io::Result<(Connection, [OwnedFd; 4])> {
        let (socket, their_socket) = UnixStream::pair()?;
        let (stdout, their_stdout) = io::pipe()?;
        let (stderr, their_stderr) = io::pipe()?;
        let (responses, their_responses) = io::pipe()?;
        let mut connection = Connection {
            stdout: Incoming::new(stdout)?,
            stderr: Incoming::new(stderr)?,
            responses: Incoming::new(responses)?,
            socket: Incoming::new(socket)?,
            first_stdout: Head::default(),
            first_stderr: Head::default(),
            last_stderr: Tail::default(),
        };
        connection.socket.from.write_all(setup)?;
        let theirs =
            [their_stdout.into(), their_stderr.into(), their_responses.into(), their_socket.into()];
        Ok((connection, theirs))
    }

    /// Sends as much of `unsent` as there is room for, and takes that off its start.
    pub fn send(&self, unsent: &mut &[u8]) {
        if unsent.is_empty() {
            return;
        }
        match rustix::io::write(&self.socket.from, unsent) {
            Ok(sent) => *unsent = &unsent[sent..],
            Err(Errno::AGAIN | Errno::INTR) => {}
            // The worker has closed its end, so nothing more can be sent.
            Err(_) => *unsent = &[],
        }
    }

    /// Waits up to `time` for the worker, or for its fork `server`.
    ///
    /// Responses are watched only when part of one has come. Otherwise the worker notifies.
    pub fn wait(
        &self,
        time: Duration,
        server: BorrowedFd,
        has_more_to_send: bool,
        is_in_a_response: bool,
    ) -> Result<Readiness, Errno> {
        let room = if has_more_to_send { PollFlags::OUT } else { PollFlags::empty() };
        let server_entry = PollFd::from_borrowed_fd(server, PollFlags::IN);
        let responses = if is_in_a_response {
            self.responses.watched(PollFlags::IN, server)
        } else {
            server_entry.clone()
        };
        let mut watched = [
            self.stdout.watched(PollFlags::IN, server),
            self.stderr.watched(PollFlags::IN, server),
            responses,
            self.socket.watched(PollFlags::IN | room, server),
            server_entry,
        ];
        poll(&mut watched, Timespec::try_from(time).ok().as_ref())?;
        let [stdout, stderr, _, socket, server] = watched.map(|entry| !entry.revents().is_empty());
        Ok(Readiness { stdout, stderr, socket, server })
    }

    /// Reads what the worker has printed and any notifications. Says whether there was a notification.
    pub fn read_ready(&mut self, ready: &Readiness) -> bool {
        if ready.stdout {
            self.read_stdout();
        }
        if ready.stderr {
            self.read_stderr();
        }
        ready.socket && self.socket.read(&mut Vec::new())
    }

    /// Adds the bytes of responses that are waiting to `inbox`, and says whether there were any.
    pub fn read_responses(&mut self, inbox: &mut Vec<u8>) -> bool {
        self.responses.read(inbox)
    }

    /// Whether the worker may be idle only because the grader has not kept up with it.
    pub fn is_behind(&self, has_more_to_send: bool) -> bool {
        if has_more_to_send && self.socket.is_open {
            let mut room = [PollFd::new(&self.socket.from, PollFlags::OUT)];
            if poll(&mut room, Some(&Timespec::default())) == Ok(1) {
                return true;
            }
        }
        let pipes = [&self.stdout, &self.stderr, &self.responses];
        pipes
            .iter()
            .any(|pipe| ioctl_fionread(&pipe.from).is_ok_and(|bytes| bytes >= CHUNK as u64 / 4))
    }

    /// Reads whatever the worker has printed that is still in its pipes.
    pub fn read_printed(&mut self) {
        self.read_stdout();
        self.read_stderr();
    }

    /// The start of what the worker has printed since this was last called.
    ///
    /// Standard output comes first, since the order in which two pipes are read is chance.
    pub fn take_printed(&mut self) -> Vec<u8> {
        self.read_printed();
        let mut printed = std::mem::take(&mut self.first_stdout.0);
        if !self.first_stderr.0.is_empty() && printed.last().is_some_and(|&last| last != b'\n') {
            printed.push(b'\n');
        }
        printed.append(&mut self.first_stderr.0);
        printed
    }

    /// Drops all that the worker has printed so far.
    pub fn forget_printed(&mut self) {
        self.take_printed();
        self.last_stderr = Tail::default();
    }

    /// The end of what has been read of the worker's standard error.
    pub fn last_stderr(&self) -> String {
        self.last_stderr.text()
    }

    fn read_stdout(&mut self) {
        let mut chunk = Vec::new();
        self.stdout.read(&mut chunk);
        self.first_stdout.push(&chunk);
    }

    fn read_stderr(&mut self) {
        let mut chunk = Vec::new();
        self.stderr.read(&mut chunk);
        self.first_stderr.push(&chunk);
        self.last_stderr.push(&chunk);
    }
}
