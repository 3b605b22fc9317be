//! One worker process as the grader sees it, from its fork to its end.

use std::os::fd::AsFd;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process};

use super::asides::Asides;
use super::connection::Connection;
use super::ending;
use super::servers::{Forked, Server, Servers};
use super::watchdog::Watchdog;
use crate::build::Artifact;
use crate::error::{Doing, MachineError};
use crate::limits::Limits;
use crate::protocol::{self, Response, Setup, Trouble};
use crate::verdict::{Failure, SolverError, Verdict};

/// The CPU time for the worker's own set-up, in which no submitted code runs.
const SETUP_TIME: Duration = Duration::from_secs(30);

pub struct WorkerProcess<'a> {
    servers: &'a Servers,
    /// The server that forked it. It is gone only if it has stopped answering.
    server: Option<Server>,
    pid: Pid,
    /// How it ended, once it has.
    status: Option<ExitStatus>,
    pub connection: Connection,
    pub watchdog: Watchdog,
    pub asides: Asides,
    /// Whether its first notification has come, which says that it has confined itself.
    is_confined: bool,
    /// The bytes of its responses that have been read.
    inbox: Vec<u8>,
    /// How many of those have been handed out.
    taken: usize,
}

impl<'a> WorkerProcess<'a> {
    /// Starts a worker, and waits until it has confined itself. It then goes on to load the code.
    ///
    /// As much of `unsent` as fits is sent before the fork, so that the worker need not wait for it.
    pub fn start(
        servers: &'a Servers,
        artifact: &Artifact,
        setup: &Setup,
        limits: Limits,
        unsent: &mut &[u8],
    ) -> Result<WorkerProcess<'a>, MachineError> {
        if getrlimit(Resource::As).current.is_some_and(|space| space < 2 * setup.memory) {
            return Err("`ulimit -v` is under twice memory_mb; raise it").doing("start a worker");
        }
        let mut setup_frame = Vec::new();
        protocol::frame(&mut setup_frame, |out| setup.encode(out));
        let (connection, theirs) =
            Connection::open(&setup_frame).doing("open a channel to a worker")?;
        connection.send(unsent);
        let descriptors = [&theirs[0], &theirs[1], &theirs[2], &theirs[3], &*artifact.file];
        let Forked { server, pid } =
            servers.fork(&artifact.runtime, descriptors.map(AsFd::as_fd))?;
        drop(theirs);
        let mut worker = WorkerProcess {
            servers,
            server: Some(server),
            pid,
            status: None,
            connection,
            watchdog: Watchdog::new(pid, limits),
            asides: Asides::default(),
            is_confined: false,
            inbox: Vec::new(),
            taken: 0,
        };
        match worker.next_response(SETUP_TIME, unsent) {
            Ok(Response::Confined) => Ok(worker),
            other => Err(worker.end_after(other)?.message).doing("confine a worker"),
        }
    }

    /// Begins a new step after a pause that was the grader's, and says whether the worker can go on.
    ///
    /// It cannot if it has ended, or has sent something that was not asked for.
    pub fn resume(&mut self) -> bool {
        self.watchdog.begin_step();
        self.status.is_none() && self.taken == self.inbox.len()
    }

    /// Waits for one response, and meanwhile sends what it can of `unsent`.
    ///
    /// It fails if the worker ends, sends junk or goes over a limit first.
    pub fn next_response(
        &mut self,
        cpu_limit: Duration,
        unsent: &mut &[u8],
    ) -> Result<Response, SolverError> {
        loop {
            self.take_asides()?;
            if let Some(body) =
                protocol::first_frame(&self.inbox[self.taken..]).map_err(|_| junk())?
            {
                self.taken += protocol::FRAME_HEADER_BYTES + body.len();
                return Ok(Response::decode(body).map_err(|_| junk())?);
            }
            self.inbox.drain(..self.taken);
            self.taken = 0;

            // The worker is checked first and read second, so a response that came in time is never missed.
            let ended = self.status;
            let wait = self.watchdog.time_to_next_check(cpu_limit);
            let mut overrun = None;
            if ended.is_none() && wait.is_zero() {
                overrun = self
                    .watchdog
                    .check(cpu_limit, || self.connection.is_behind(!unsent.is_empty()));
            }
            if ended.is_some() || overrun.is_some() {
                // Read all that it has already written.
                while self.exchange(Duration::ZERO, unsent)? && !self.has_a_response()? {}
            } else {
                self.exchange(wait, unsent)?;
            }

            if self.has_a_response()? {
                self.watchdog.begin_step();
            } else if let Some(failure) = overrun {
                return Err(failure.into());
            } else if let Some(status) = ended {
                return Err(ending::of_status(status, &self.connection.last_stderr()));
            }
        }
    }

    /// Ends the worker, and gives the failure for what came `instead` of the response that was due.
    pub fn end_after(
        &mut self,
        instead: Result<Response, SolverError>,
    ) -> Result<Failure, MachineError> {
        self.end()?;
        self.connection.read_printed();
        let failure = match instead {
            Ok(Response::Trouble(Trouble::Crash | Trouble::ErrorStatus, what)) => {
                ending::crash(&what, &self.connection.last_stderr())
            }
            Ok(Response::Trouble(Trouble::Memory, _)) => self.watchdog.out_of_memory(),
            Ok(Response::Trouble(Trouble::Slow, _)) => self.watchdog.call_was_too_slow(),
            Ok(_) => junk(),
            Err(error) => error.into_failure()?,
        };
        ending::check_threads(&failure)?;
        Ok(failure)
    }

    /// Whether the inbox goes on with a whole response, or with junk.
    fn has_a_response(&mut self) -> Result<bool, Failure> {
        self.take_asides()?;
        Ok(protocol::first_frame(&self.inbox[self.taken..]) != Ok(None))
    }

    /// Takes the asides that come next. They begin no step, so they win the worker no time.
    fn take_asides(&mut self) -> Result<(), Failure> {
        while let Ok(Some(body)) = protocol::first_frame(&self.inbox[self.taken..])
            && let Some((aside, text)) = protocol::Aside::decode(body)
        {
            self.taken += protocol::FRAME_HEADER_BYTES + body.len();
            self.asides.add(aside, &text)?;
        }
        Ok(())
    }

    /// Waits up to `time` for anything to be ready, and moves whatever is.
    ///
    /// Says whether more bytes of responses may be waiting.
    fn exchange(&mut self, time: Duration, unsent: &mut &[u8]) -> Result<bool, MachineError> {
        self.connection.send(unsent);
        let Some(server) = &self.server else { return Ok(false) };
        let server = server.process.as_fd();
        let ready =
            match self.connection.wait(time, server, !unsent.is_empty(), !self.inbox.is_empty()) {
                Ok(ready) => ready,
                Err(Errno::INTR) => return Ok(true),
                Err(cause) => return Err(cause).doing("wait for a worker"),
            };
        if ready.server && self.status.is_none() {
            self.read_status()?;
        }
        let was_notified = self.connection.read_ready(&ready);
        if was_notified && !self.is_confined {
            self.is_confined = true;
            protocol::frame(&mut self.inbox, |out| Response::Confined.encode(out));
        }
        Ok(self.is_confined && self.connection.read_responses(&mut self.inbox))
    }

    /// Waits for the server to say how the worker ended. A server that fails to is dropped.
    fn read_status(&mut self) -> Result<(), MachineError> {
        if let Some(mut server) = self.server.take() {
            self.status = Some(server.process.wait().doing("hear from a worker's fork server")?);
            self.server = Some(server);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<(), MachineError> {
        if self.status.is_none() && self.server.is_some() {
            let _ = kill_process(self.pid, Signal::KILL);
            self.read_status()?;
        }
        Ok(())
    }
}

impl Drop for WorkerProcess<'_> {
    /// Kills the worker without waiting. The server's next fork waits, so teardown overlaps judging.
    fn drop(&mut self) {
        if let Some(server) = self.server.take() {
            if self.status.is_none() {
                let _ = kill_process(self.pid, Signal::KILL);
            }
            self.servers.give_back(server);
        }
    }
}

/// The failure of a worker whose bytes are not the response that is due.
fn junk() -> Failure {
    let why = "it wrote to the grader's result channel, or its result is over the size limit";
    Failure::new(Verdict::Crash, why)
}
