//! One worker process, from its fork to its end.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process};

use super::ending;
use super::output::{Head, Tail};
use super::server::{Server, Servers};
use super::wire::{self, Confinement, Entry, Junk, Reply, Trouble};
use crate::build::Artifact;
use crate::error::{Doing, MachineError};
use crate::files::MIB;
use crate::sandbox::{self, Meter};
use crate::suite::Limits;
use crate::verdict::{Failure, Verdict};

/// How often a worker that says nothing is looked at.
const TICK: Duration = Duration::from_millis(20);
/// For page tables and relocated libraries, which the limit on allocation leaves out.
const MEMORY_SLACK: u64 = 8 * MIB;
/// Waking for each reply costs more than most calls do. So while more than a few are due, they are
/// left to gather for a moment before each wait.
const GATHER: Duration = Duration::from_micros(100);
const FEW: usize = 4;
const MAX_THREADS: usize = 256;
/// A pipe's capacity, so that one read empties it.
const CHUNK: usize = 64 << 10;
/// For the worker's own set-up, in which no submitted code runs.
const SETUP_TIME: Duration = Duration::from_secs(30);

pub struct Session<'a> {
    servers: &'a Servers,
    /// Gone only if it has stopped answering.
    server: Option<Server>,
    pid: Pid,
    status: Option<ExitStatus>,
    limits: Limits,
    channel: UnixStream,
    /// The channel, standard output and standard error, each until its end of file.
    open: [bool; 3],
    pipes: [PipeReader; 2],
    inbox: Vec<u8>,
    /// How much of `inbox` has been handed out.
    taken: usize,
    printed: Head,
    stderr: Tail,
    meter: Meter,
    /// The worker's CPU time when the current step began, and how long it has slept since.
    began: Duration,
    slept: Duration,
    last_look: Instant,
}

impl<'a> Session<'a> {
    /// Gives a worker that has confined itself, and has gone on to load the code.
    pub fn start(
        servers: &'a Servers,
        artifact: &Artifact,
        entry: &Entry,
        limits: Limits,
    ) -> Result<Session<'a>, MachineError> {
        let memory = limits.memory_mb * MIB;
        if getrlimit(Resource::As).current.is_some_and(|space| space < 2 * memory) {
            return Err("`ulimit -v` is under twice memory_mb; raise it").doing("start a worker");
        }
        let connect = || -> io::Result<_> {
            let (channel, stdout, stderr) = (UnixStream::pair()?, io::pipe()?, io::pipe()?);
            for ours in [channel.0.as_fd(), stdout.0.as_fd(), stderr.0.as_fd()] {
                ioctl_fionbio(ours, true)?;
            }
            Ok(((channel.0, [stdout.0, stderr.0]), (stdout.1, stderr.1, channel.1)))
        };
        let ((channel, pipes), theirs) = connect().doing("open a channel to a worker")?;
        let descriptors =
            [theirs.0.as_fd(), theirs.1.as_fd(), theirs.2.as_fd(), artifact.file.as_fd()];
        let (server, pid) = servers.fork(&artifact.runtime, descriptors)?;
        drop(theirs);
        let mut session = Session {
            servers,
            server: Some(server),
            pid,
            status: None,
            limits,
            channel,
            open: [true; 3],
            pipes,
            inbox: Vec::new(),
            taken: 0,
            printed: Head::default(),
            stderr: Tail::default(),
            meter: Meter::of(pid),
            began: Duration::ZERO,
            slept: Duration::ZERO,
            last_look: Instant::now(),
        };
        let filter = servers.sandbox.worker_filter(pid)?;
        let confinement = Confinement { memory, stack: sandbox::worker_stack(), filter };
        let entry = serde_json::to_vec(entry).doing("describe the contract")?;
        let mut setup = Vec::new();
        wire::frame(&mut setup, |out| confinement.encode(out));
        wire::frame(&mut setup, |out| out.extend(entry));
        match session.next(SETUP_TIME, 1, &mut &setup[..])? {
            Ok(Reply::Confined) => Ok(session),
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
    /// `due` is how many replies are still to come, this one included.
    pub fn next(
        &mut self,
        cpu_limit: Duration,
        due: usize,
        unsent: &mut &[u8],
    ) -> Result<Result<Reply, Failure>, MachineError> {
        let (mut cpu_left, mut gather) = (cpu_limit, due > FEW);
        loop {
            match wire::first_frame(&self.inbox[self.taken..]) {
                Ok(None) => {}
                Ok(Some(body)) => {
                    self.taken += 4 + body.len();
                    return Ok(Reply::decode(body).map_err(|Junk| junk()));
                }
                Err(Junk) => return Ok(Err(junk())),
            }
            self.inbox.drain(..std::mem::take(&mut self.taken));
            let (ended, waited) = (self.status, self.last_look.elapsed());
            // Several threads use CPU time faster than the clock runs, so look well before the limit.
            let patience = TICK.min(cpu_left / 4).max(Duration::from_millis(1));
            // Look first and read second: a reply that came in time is then never missed.
            let overrun = match ended.is_none() && waited >= patience {
                true => self.look(cpu_limit, &mut cpu_left, unsent.is_empty()),
                false => None,
            };
            let stop = ended.is_some() || overrun.is_some();
            let wait = if stop { Duration::ZERO } else { patience.saturating_sub(waited) };
            if !stop && std::mem::take(&mut gather) {
                self.send(unsent);
                std::thread::sleep(GATHER);
            }
            let mut more = self.exchange(wait, unsent)?;
            while stop && more && wire::first_frame(&self.inbox) == Ok(None) {
                more = self.exchange(Duration::ZERO, unsent)?;
            }
            if wire::first_frame(&self.inbox) != Ok(None) {
                self.restart_clocks();
            } else if let Some(failure) = overrun {
                return Ok(Err(failure));
            } else if let Some(status) = ended {
                return ending::of_status(status, &self.stderr.text()).map(Err);
            }
        }
    }

    /// Ends the worker, and words whatever came in place of the reply that was due.
    pub fn fail(&mut self, instead: Result<Reply, Failure>) -> Result<Failure, MachineError> {
        self.end()?;
        self.read_pipes([true; 2]);
        let failure = match instead {
            Ok(Reply::Trouble(Trouble::Crash, what)) => ending::crash(&what, &self.stderr.text()),
            Ok(Reply::Trouble(Trouble::Memory, _)) => self.out_of_memory(),
            Ok(Reply::Trouble(Trouble::Slow, _)) => out_of_time(self.limits.cpu_ms.into()),
            Ok(_) => junk(),
            Err(failure) => failure,
        };
        ending::check_threads(&failure, MAX_THREADS).map(|()| failure)
    }

    pub fn take_printed(&mut self) -> Vec<u8> {
        self.read_pipes([true; 2]);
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
        let used = self.meter.cpu().unwrap_or_default().saturating_sub(self.began);
        *left = limit.saturating_sub(used);
        let usage = self.meter.usage();
        if !usage.busy && !self.waits_for_us(all_sent) {
            self.slept += gap;
        }
        let (ms, sleep_limit) = (limit.as_millis(), 2 * limit + Duration::from_secs(1));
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
        } else {
            None
        }
    }

    /// Whether the worker may be asleep only because we have not kept up with it.
    fn waits_for_us(&self, all_sent: bool) -> bool {
        let full = |fd| ioctl_fionread(fd).is_ok_and(|bytes| bytes >= CHUNK as u64 / 4);
        let mut room = [PollFd::new(&self.channel, PollFlags::OUT)];
        let starved =
            !all_sent && self.open[0] && poll(&mut room, Some(&Timespec::default())) == Ok(1);
        starved
            || [self.channel.as_fd(), self.pipes[0].as_fd(), self.pipes[1].as_fd()]
                .into_iter()
                .any(full)
    }

    fn out_of_memory(&self) -> Failure {
        Failure::new(
            Verdict::Memory,
            format!("over the limit of {} MB of memory", self.limits.memory_mb),
        )
    }

    fn send(&mut self, unsent: &mut &[u8]) {
        if !unsent.is_empty() {
            match self.channel.write(unsent) {
                Ok(sent) => *unsent = &unsent[sent..],
                Err(cause) if would_block(&cause) => {}
                Err(_) => *unsent = &[],
            }
        }
    }

    /// Waits for anything to be ready, and moves what is. True if the channel gave bytes.
    fn exchange(&mut self, wait: Duration, unsent: &mut &[u8]) -> Result<bool, MachineError> {
        self.send(unsent);
        let Some(server) = &mut self.server else { return Ok(false) };
        let room = if unsent.is_empty() { PollFlags::empty() } else { PollFlags::OUT };
        let sources = [
            (self.open[0], self.channel.as_fd(), PollFlags::IN | room),
            (self.open[1], self.pipes[0].as_fd(), PollFlags::IN),
            (self.open[2], self.pipes[1].as_fd(), PollFlags::IN),
        ];
        // A descriptor at its end of file is always ready, so the server's stands in for it.
        let control = server.as_fd();
        let [a, b, c] = sources.map(|(open, fd, events)| match open {
            true => PollFd::from_borrowed_fd(fd, events),
            false => PollFd::from_borrowed_fd(control, PollFlags::IN),
        });
        let mut watched = [a, b, c, PollFd::from_borrowed_fd(control, PollFlags::IN)];
        match poll(&mut watched, Timespec::try_from(wait).ok().as_ref()) {
            Ok(_) => {}
            Err(Errno::INTR) => return Ok(true),
            Err(cause) => return Err(cause).doing("wait for a worker"),
        }
        let [reply, stdout, stderr, ended] = watched.map(|fd| !fd.revents().is_empty());
        if ended && self.status.is_none() {
            self.hear_end()?;
        }
        self.read_pipes([stdout, stderr]);
        if !(reply && self.open[0]) {
            return Ok(false);
        }
        self.inbox.reserve(CHUNK);
        match rustix::io::read(&self.channel, rustix::buffer::spare_capacity(&mut self.inbox)) {
            Ok(1..) | Err(Errno::INTR) => return Ok(true),
            Err(Errno::AGAIN) => {}
            Ok(0) | Err(_) => self.open[0] = false,
        }
        Ok(false)
    }

    fn read_pipes(&mut self, which: [bool; 2]) {
        for stream in (0..2).filter(|&stream| which[stream]) {
            let mut chunk = [0; CHUNK];
            match self.pipes[stream].read(&mut chunk) {
                Err(cause) if would_block(&cause) => {}
                Ok(0) | Err(_) => self.open[1 + stream] = false,
                Ok(length) => {
                    self.printed.push(&chunk[..length]);
                    if stream == 1 {
                        self.stderr.push(&chunk[..length]);
                    }
                }
            }
        }
    }

    fn hear_end(&mut self) -> Result<(), MachineError> {
        if let Some(mut server) = self.server.take() {
            self.status = Some(server.wait()?);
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

fn would_block(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}

fn out_of_time(ms: u128) -> Failure {
    Failure::new(Verdict::Timeout, format!("over the limit of {ms} ms of CPU time"))
}

fn junk() -> Failure {
    let why = "it wrote to the grader's result channel, or its result is over the size limit";
    Failure::new(Verdict::Crash, why)
}
