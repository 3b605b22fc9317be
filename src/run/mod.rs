//! Calling `solve` in a worker process, and supervising it.

mod ending;
mod output;
mod server;
mod session;

use std::time::Duration;

use crate::judge::Observation;
use crate::protocol::{self, Response, Setup, Trouble};
pub use ending::check_threads;
pub use server::Servers;
use session::Session;

use crate::build::{self, Artifact};
use crate::error::MachineError;
use crate::files::MIB;
use crate::limits::Limits;
use crate::sandbox;
use crate::value::{Signature, Value};
use crate::verdict::{Failure, Verdict};

/// After this many timeouts the remaining fixtures fail unrun, so an endless loop costs seconds.
const TIMEOUTS: usize = 2;

/// The arguments of some calls, encoded once for every solver that is to get them.
pub struct Calls {
    frames: Vec<u8>,
    starts: Vec<usize>,
    /// Time for a worker to unpack the largest arguments and pack the largest result.
    packing: Duration,
}

impl Calls {
    pub fn new<'a>(signature: &Signature, all: impl IntoIterator<Item = &'a [Value]>) -> Calls {
        let types = signature.args_type();
        let mut calls = Calls { frames: Vec::new(), starts: Vec::new(), packing: Duration::ZERO };
        for args in all {
            calls.allow_for(args.iter().map(|value| value.size().0).sum());
            calls.starts.push(calls.frames.len());
            protocol::frame(&mut calls.frames, |out| {
                protocol::encode_tuple(types.parts(), args, out)
            });
        }
        calls
    }

    /// Allows for arguments, or a result, of this many values. Python takes the longest over them.
    pub fn allow_for(&mut self, values: usize) {
        self.packing = self.packing.max(Duration::from_millis(values as u64 / 200));
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }
}

/// How the processor rounds each operation. Grading is always to the nearest; the other two show how
/// much a result owes to rounding.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    Up,
    Down,
}

impl Rounding {
    /// The constants of `fenv.h`, on x86-64 and else on aarch64.
    fn mode(self) -> i32 {
        match (self, cfg!(target_arch = "x86_64")) {
            (Rounding::Nearest, _) => 0,
            (Rounding::Up, true) => 0x800,
            (Rounding::Down, true) => 0x400,
            (Rounding::Up, false) => 0x40_0000,
            (Rounding::Down, false) => 0x80_0000,
        }
    }
}

/// The terms on which a solver is run.
#[derive(Clone, Copy)]
pub struct RunSettings<'a> {
    pub signature: &'a Signature,
    pub limits: Limits,
    pub rounding: Rounding,
    /// Make no more calls after a failure that is not a panic.
    pub stop_at_failure: bool,
    /// The calls that will be made first, if they may be sent before the code is loaded.
    pub opening: Option<&'a Calls>,
}

impl<'a> RunSettings<'a> {
    pub fn new(signature: &'a Signature, limits: Limits) -> RunSettings<'a> {
        RunSettings {
            signature,
            limits,
            rounding: Rounding::Nearest,
            stop_at_failure: false,
            opening: None,
        }
    }
}

/// One solver, in as many processes as its crashes make necessary.
pub struct Solver<'a> {
    servers: &'a Servers,
    artifact: &'a Artifact,
    terms: RunSettings<'a>,
    session: Option<Session<'a>>,
    /// What the worker has yet to be sent of the opening calls.
    unsent: &'a [u8],
    timeouts: usize,
    /// How long it has slept, in all of its processes.
    slept: Duration,
    died: bool,
    printed: output::Head,
}

impl<'a> Solver<'a> {
    /// Loads the code. If that fails, no call could succeed.
    pub fn load(
        servers: &'a Servers,
        artifact: &'a Artifact,
        terms: RunSettings<'a>,
    ) -> Result<Result<Solver<'a>, Failure>, MachineError> {
        let printed = output::Head::default();
        let mut unsent = terms.opening.map_or(&[][..], |calls| &calls.frames);
        let mut solver = Solver {
            servers,
            artifact,
            terms,
            session: None,
            unsent,
            timeouts: 0,
            slept: Duration::ZERO,
            died: false,
            printed,
        };
        let started = solver.start(&mut unsent)?;
        Ok(started.map(|session| Solver { session: Some(session), unsent, ..solver }))
    }

    fn start(&mut self, unsent: &mut &[u8]) -> Result<Result<Session<'a>, Failure>, MachineError> {
        let setup = Setup {
            memory: self.terms.limits.memory_mb * MIB,
            stack: sandbox::worker_stack(),
            filter: self.servers.sandbox.worker_filter().to_vec(),
            symbol: self.artifact.symbol.clone(),
            signature: self.terms.signature.hash(),
            args: self.terms.signature.args_type(),
            result: self.terms.signature.result_type(),
            cpu_ms: self.terms.limits.cpu_ms,
            rounding: self.terms.rounding.mode(),
        };
        let mut session =
            Session::start(self.servers, self.artifact, &setup, self.terms.limits, unsent)?;
        session.slept_in_all = self.slept;
        let loaded = session.next(Duration::from_millis(self.terms.limits.load_ms), unsent)?;
        self.slept = session.slept_in_all;
        let wanted = &self.artifact.wanted;
        let failure = match loaded {
            Ok(Response::Loaded) => return Ok(Ok(session)),
            Ok(Response::Trouble(Trouble::NoSolve, why)) => Failure::no_solve(&why, wanted),
            Ok(Response::Trouble(Trouble::OtherContract, _)) => Failure::new(
                Verdict::Invalid,
                "the library was built from the header of another contract: its solve_signature \
                 differs. Rebuild it with what `mutagrade header` prints for this case",
            ),
            Ok(Response::Trouble(Trouble::Unloadable, why)) => {
                Failure::new(Verdict::Invalid, format!("not a library that can be loaded: {why}"))
            }
            Ok(Response::Trouble(Trouble::Unparsable, why)) => {
                Failure::new(Verdict::CompileError, build::excerpt(&why))
            }
            other => {
                let Failure { verdict, message } = session.fail(other)?;
                Failure::new(verdict, format!("while loading: {message}"))
            }
        };
        Ok(Err(failure))
    }

    /// Makes every call, in order. Unless they are the opening ones, no worker has had them before.
    pub fn call(
        &mut self,
        calls: &Calls,
        mut observe: impl FnMut(Observation),
    ) -> Result<(), MachineError> {
        let limit = Duration::from_millis(self.terms.limits.cpu_ms) + calls.packing;
        let mut unsent = &calls.frames[..];
        match self.terms.opening.take() {
            Some(opening) if std::ptr::eq(opening, calls) => unsent = self.unsent,
            None if self.session.as_mut().is_some_and(Session::resume) => {}
            _ => self.session = None,
        }
        for &start in &calls.starts {
            if self.timeouts >= TIMEOUTS || (self.died && self.terms.stop_at_failure) {
                observe(Observation::Unrun);
                continue;
            }
            let session = match self.session.take() {
                Some(session) => Ok(session),
                None => {
                    unsent = &calls.frames[start..];
                    self.start(&mut unsent)?
                }
            };
            let failure = match session {
                Ok(mut session) => {
                    let reply = session.next(limit, &mut unsent)?;
                    self.slept = session.slept_in_all;
                    match reply {
                        Ok(Response::Returned(value)) => {
                            self.session = Some(session);
                            let value = self.terms.signature.conform_result(value);
                            observe(Observation::Returned(value));
                            continue;
                        }
                        Ok(Response::Raised(traceback)) => {
                            self.session = Some(session);
                            let failure = Failure::new(Verdict::Crash, traceback);
                            check_threads(&failure)?;
                            failure
                        }
                        other => {
                            let failure = session.fail(other)?;
                            self.printed.push(&session.take_printed());
                            failure
                        }
                    }
                }
                // It loaded once, so this is misbehaviour and not a matter of the file's form.
                Err(failure) if !failure.verdict.was_run() => {
                    Failure { verdict: Verdict::Crash, ..failure }
                }
                Err(failure) => failure,
            };
            self.died |= !failure.message.starts_with("panicked at ");
            self.timeouts += usize::from(failure.verdict == Verdict::Timeout);
            let message = self.artifact.as_if_alone(failure.message);
            observe(Observation::Failed(Failure { message, ..failure }));
        }
        Ok(())
    }

    /// Whether any call has failed other than by a Rust panic.
    pub fn has_died(&self) -> bool {
        self.died
    }

    /// The start of all that it has printed so far.
    pub fn printed(&mut self) -> String {
        if let Some(session) = &mut self.session {
            self.printed.push(&session.take_printed());
        }
        self.artifact.as_if_alone(self.printed.text())
    }
}
