//! One worker process, from its fork to its end.

use std::io::{self, PipeReader, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread, retry_on_intr};
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process};

use super::ending::{self, MAX_THREADS};
use super::output::{Head, Tail};
use super::server::{Server, Servers};
use crate::build::Artifact;
use crate::error::{Doing, MachineError};
use crate::files::MIB;
use crate::limits::Limits;
use crate::protocol;
use crate::protocol::{Junk, Response, Setup, Trouble};
use crate::sandbox::Meter;
use crate::verdict::{Failure, Verdict};

/// How often a worker that says nothing is looked at.
const TICK: Duration = Duration::from_millis(20);
/// For page tables and relocated libraries, which the limit on allocation leaves out.
const MEMORY_SLACK: u64 = 8 * MIB;
/// How long a solver may sleep over all its calls, unless one call alone may sleep longer.
const TOTAL_SLEEP: Duration = Duration::from_secs(10);
/// A pipe's capacity, so that one read empties it.
const CHUNK: usize = 64 << 10;
const REPLIES: usize = 2;
const SOCKET: usize = 3;
/// For the worker's own set-up, in which no submitted code runs.
const SETUP_TIME: Duration = Duration::from_secs(30);

pub struct Session<'a> {
    servers: &'a Servers,
    /// Gone only if it has stopped answering.
    server: Option<Server>,
    pid: Pid,
    status: Option<ExitStatus>,
    limits: Limits,
    requests: UnixStream,
    /// Standard output, standard error and the replies.
    pipes: [PipeReader; 3],
    /// Each of the pipes, and then the socket, until its end of file.
    open: [bool; 4],
    /// It has rung for the first time.
    confined: bool,
    inbox: Vec<u8>,
    /// How much of `inbox` has been handed out.
    taken: usize,
    printed: Head,
    stderr: Tail,
    meter: Meter,
    /// The worker's CPU time when the current step began, and how long it has slept since.
    began: Duration,
    slept: Duration,
    /// How long the solver has slept in this process and in its earlier ones.
    pub slept_in_all: Duration,
    /// The worker's CPU time at the last look.
    last_cpu: Duration,
    last_look: Instant,
}

impl<'a> Session<'a> {
    /// Gives a worker that has confined itself, and has gone on to load the code. It is sent what
    /// fits of `unsent` before it starts, so that it need not stop to wait for that.
    pub fn start(
        servers: &'a Servers,
        artifact: &Artifact,
        setup: &Setup,
        limits: Limits,
        unsent: &mut &[u8],
    ) -> Result<Session<'a>, MachineError> {
        if getrlimit(Resource::As).current.is_some_and(|space| space < 2 * setup.memory) {
            return Err("`ulimit -v` is under twice memory_mb; raise it").doing("start a worker");
        }
        let mut first = Vec::new();
        protocol::frame(&mut first, |out| setup.encode(out));
        let connect = || -> io::Result<_> {
            let (mut socket, pipes) =
                (UnixStream::pair()?, [io::pipe()?, io::pipe()?, io::pipe()?]);
            for ours in pipes.iter().map(|pipe| pipe.0.as_fd()).chain([socket.0.as_fd()]) {
                ioctl_fionbio(ours, true)?;
            }
            socket.0.write_all(&first)?;
            let [stdout, stderr, replies] = pipes;
            let theirs = [stdout.1.into(), stderr.1.into(), replies.1.into(), socket.1.into()];
            Ok((socket.0, [stdout.0, stderr.0, replies.0], theirs))
        };
        let (requests, pipes, theirs): (_, _, [OwnedFd; 4]) =
            connect().doing("open a channel to a worker")?;
        send(&requests, unsent);
        let descriptors =
            [&theirs[0], &theirs[1], &theirs[2], &theirs[3], &*artifact.file].map(AsFd::as_fd);
        let (server, pid) = servers.fork(&artifact.runtime, descriptors)?;
        drop(theirs);
        let mut session = Session {
            servers,
            server: Some(server),
            pid,
            status: None,
            limits,
            requests,
            pipes,
            open: [true; 4],
            confined: false,
            inbox: Vec::new(),
            taken: 0,
            printed: Head::default(),
            stderr: Tail::default(),
            meter: Meter::of(pid),
            began: Duration::ZERO,
            slept: Duration::ZERO,
            slept_in_all: Duration::ZERO,
            last_cpu: Duration::ZERO,
            last_look: Instant::now(),
        };
        match session.next(SETUP_TIME, unsent)? {
            Ok(Response::Confined) => Ok(session),
            other => Err(session.fail(other)?.message).doing("confine a worker"),
        }
    }

    /// Starts the clocks anew after a pause that was the grader's. False if the worker has ended, or
    /// has spoken out of turn.
    pub fn resume(&mut self) -> bool {
        self.restart_clocks();
        self.status.is_none() && self.taken == self.inbox.len()
    }

    /// Sends what it can of `unsent`, and waits for one reply or for a reason to stop waiting.
    pub fn next(
        &mut self,
        cpu_limit: Duration,
        unsent: &mut &[u8],
    ) -> Result<Result<Response, Failure>, MachineError> {
        let mut cpu_left = cpu_limit;
        loop {
            match protocol::first_frame(&self.inbox[self.taken..]) {
                Ok(None) => {}
                Ok(Some(body)) => {
                    self.taken += 4 + body.len();
                    return Ok(Response::decode(body).map_err(|Junk| junk()));
                }
                Err(Junk) => return Ok(Err(junk())),
            }
            self.inbox.drain(..std::mem::take(&mut self.taken));
            let (ended, waited) = (self.status, self.last_look.elapsed());
            // Several threads use CPU time faster than the clock runs, so look well before the limit.
            // It may have gone on to a call by now, so the limit on those counts too.
            let nearest = cpu_left.min(Duration::from_millis(self.limits.cpu_ms));
            let patience = (nearest / 4).clamp(Duration::from_millis(1), TICK);
            // Look first and read second: a reply that came in time is then never missed.
            let overrun = match ended.is_none() && waited >= patience {
                true => self.look(cpu_limit, &mut cpu_left, unsent.is_empty()),
                false => None,
            };
            let stop = ended.is_some() || overrun.is_some();
            let wait = if stop { Duration::ZERO } else { patience.saturating_sub(waited) };
            let mut more = self.exchange(wait, unsent)?;
            while stop && more && protocol::first_frame(&self.inbox) == Ok(None) {
                more = self.exchange(Duration::ZERO, unsent)?;
            }
            if protocol::first_frame(&self.inbox) != Ok(None) {
                self.restart_clocks();
            } else if let Some(failure) = overrun {
                return Ok(Err(failure));
            } else if let Some(status) = ended {
                return ending::of_status(status, &self.stderr.text()).map(Err);
            }
        }
    }

    /// Ends the worker, and words whatever came in place of the reply that was due.
    pub fn fail(&mut self, instead: Result<Response, Failure>) -> Result<Failure, MachineError> {
        self.end()?;
        self.read_printed([true; 2]);
        let failure = match instead {
            Ok(Response::Trouble(Trouble::Crash, what)) => {
                ending::crash(&what, &self.stderr.text())
            }
            Ok(Response::Trouble(Trouble::Memory, _)) => self.out_of_memory(),
            Ok(Response::Trouble(Trouble::Slow, _)) => out_of_time(self.limits.cpu_ms.into()),
            Ok(_) => junk(),
            Err(failure) => failure,
        };
        ending::check_threads(&failure).map(|()| failure)
    }

    pub fn take_printed(&mut self) -> Vec<u8> {
        self.read_printed([true; 2]);
        std::mem::take(&mut self.printed.0)
    }

    fn restart_clocks(&mut self) {
        self.began = self.meter.cpu().unwrap_or(self.began);
        self.slept = Duration::ZERO;
    }

    /// Says which limit the worker is over, if any.
    fn look(&mut self, limit: Duration, left: &mut Duration, all_sent: bool) -> Option<Failure> {
        // If the grader itself was stopped or starved, the gap says nothing about the worker.
        let gap = std::mem::replace(&mut self.last_look, Instant::now()).elapsed().min(4 * TICK);
        let cpu = self.meter.cpu().unwrap_or_default();
        let worked = cpu.saturating_sub(std::mem::replace(&mut self.last_cpu, cpu));
        let used = cpu.saturating_sub(self.began);
        *left = limit.saturating_sub(used);
        let usage = self.meter.usage();
        let is_asleep = !usage.busy && !self.waits_for_us(all_sent);
        if is_asleep {
            // Threads that take turns can all look asleep at once, so time at work is taken off.
            self.slept += gap.saturating_sub(worked);
            self.slept_in_all += gap.saturating_sub(worked);
        }
        let (ms, sleep_limit) = (limit.as_millis(), sleep_allowance(limit));
        let total_limit =
            TOTAL_SLEEP.max(sleep_allowance(Duration::from_millis(self.limits.cpu_ms)));
        if usage.memory > self.limits.memory_mb * MIB + MEMORY_SLACK {
            Some(self.out_of_memory())
        } else if usage.threads > MAX_THREADS {
            Some(Failure::new(
                Verdict::Forbidden,
                format!("over the limit of {MAX_THREADS} threads"),
            ))
        } else if used > limit {
            Some(out_of_time(ms))
        } else if self.slept > sleep_limit {
            let why = format!("asleep or blocked for over {} ms", sleep_limit.as_millis());
            Some(Failure::new(Verdict::Timeout, why))
        } else if is_asleep && self.slept_in_all > total_limit.max(sleep_limit) {
            let why = format!("asleep or blocked for over {} s in all", total_limit.as_secs());
            Some(Failure::new(Verdict::Timeout, why))
        } else {
            None
        }
    }

    /// Whether the worker may be asleep only because we have not kept up with it.
    fn waits_for_us(&self, all_sent: bool) -> bool {
        let full = |fd| ioctl_fionread(fd).is_ok_and(|bytes| bytes >= CHUNK as u64 / 4);
        let mut room = [PollFd::new(&self.requests, PollFlags::OUT)];
        let starved =
            !all_sent && self.open[SOCKET] && poll(&mut room, Some(&Timespec::default())) == Ok(1);
        starved || self.pipes.iter().any(full)
    }

    fn out_of_memory(&self) -> Failure {
        Failure::new(
            Verdict::Memory,
            format!("over the limit of {} MB of memory", self.limits.memory_mb),
        )
    }

    /// Waits for anything to be ready, and moves what is. True if there were bytes of replies.
    fn exchange(&mut self, wait: Duration, unsent: &mut &[u8]) -> Result<bool, MachineError> {
        send(&self.requests, unsent);
        let Some(server) = &mut self.server else { return Ok(false) };
        let room = if unsent.is_empty() { PollFlags::empty() } else { PollFlags::OUT };
        // Replies are watched only for the rest of a frame. Otherwise the worker rings.
        let sources = [
            (self.open[0], self.pipes[0].as_fd(), PollFlags::IN),
            (self.open[1], self.pipes[1].as_fd(), PollFlags::IN),
            (
                self.open[REPLIES] && !self.inbox.is_empty(),
                self.pipes[REPLIES].as_fd(),
                PollFlags::IN,
            ),
            (self.open[SOCKET], self.requests.as_fd(), PollFlags::IN | room),
            (true, server.process.as_fd(), PollFlags::IN),
        ];
        // A descriptor at its end of file is always ready, so the server's stands in for it.
        let mut watched = sources.map(|(watched, fd, events)| match watched {
            true => PollFd::from_borrowed_fd(fd, events),
            false => PollFd::from_borrowed_fd(server.process.as_fd(), PollFlags::IN),
        });
        match poll(&mut watched, Timespec::try_from(wait).ok().as_ref()) {
            Ok(_) => {}
            Err(Errno::INTR) => return Ok(true),
            Err(cause) => return Err(cause).doing("wait for a worker"),
        }
        let [stdout, stderr, _, rung, ended] = watched.map(|fd| !fd.revents().is_empty());
        if ended && self.status.is_none() {
            self.hear_end()?;
        }
        self.read_printed([stdout, stderr]);
        if rung
            && self.read(SOCKET, &mut Vec::new())
            && !std::mem::replace(&mut self.confined, true)
        {
            protocol::frame(&mut self.inbox, |out| Response::Confined.encode(out));
        }
        let mut inbox = std::mem::take(&mut self.inbox);
        let more = self.confined && self.read(REPLIES, &mut inbox);
        self.inbox = inbox;
        Ok(more)
    }

    /// Adds what is waiting on one of the pipes, or on the socket, to `bytes`. False if nothing is.
    fn read(&mut self, source: usize, bytes: &mut Vec<u8>) -> bool {
        let from = self.pipes.get(source).map_or(self.requests.as_fd(), AsFd::as_fd);
        bytes.reserve(CHUNK);
        let read = retry_on_intr(|| rustix::io::read(from, spare_capacity(bytes)));
        self.open[source] &= matches!(read, Ok(1..) | Err(Errno::AGAIN));
        matches!(read, Ok(1..))
    }

    fn read_printed(&mut self, which: [bool; 2]) {
        for stream in (0..2).filter(|&stream| which[stream]) {
            let mut chunk = Vec::new();
            self.read(stream, &mut chunk);
            self.printed.push(&chunk);
            if stream == 1 {
                self.stderr.push(&chunk);
            }
        }
    }

    fn hear_end(&mut self) -> Result<(), MachineError> {
        if let Some(mut server) = self.server.take() {
            self.status = Some(server.process.wait().doing("hear from a worker's fork server")?);
            self.server = Some(server);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<(), MachineError> {
        if self.status.is_none() && self.server.is_some() {
            let _ = kill_process(self.pid, Signal::KILL);
            self.hear_end()?;
        }
        Ok(())
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        // The next fork hears of its end, so its teardown overlaps the judging.
        if let Some(server) = self.server.take() {
            if self.status.is_none() {
                let _ = kill_process(self.pid, Signal::KILL);
            }
            self.servers.give_back(server);
        }
    }
}

fn send(requests: &UnixStream, unsent: &mut &[u8]) {
    if !unsent.is_empty() {
        match rustix::io::write(requests, unsent) {
            Ok(sent) => *unsent = &unsent[sent..],
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(_) => *unsent = &[],
        }
    }
}

/// How long one call, or loading, may sleep if it may use this much CPU time.
fn sleep_allowance(cpu: Duration) -> Duration {
    2 * cpu + Duration::from_secs(1)
}

fn out_of_time(ms: u128) -> Failure {
    Failure::new(Verdict::Timeout, format!("over the limit of {ms} ms of CPU time"))
}

fn junk() -> Failure {
    let why = "it wrote to the grader's result channel, or its result is over the size limit";
    Failure::new(Verdict::Crash, why)
}
