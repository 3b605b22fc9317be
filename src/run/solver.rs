//! A loaded solver, which runs in as many worker processes as its crashes make necessary.

use std::time::Duration;

use super::calls::Calls;
use super::ending;
use super::output::Head;
use super::servers::Servers;
use super::settings::RunSettings;
use super::worker_process::WorkerProcess;
use crate::build::{self, Artifact};
use crate::code::Language;
use crate::error::MachineError;
use crate::files::MIB;
use crate::judge::Observation;
use crate::language;
use crate::protocol::{Response, Setup, Trouble};
use crate::sandbox;
use crate::value::DEFAULT_ENTRY;
use crate::verdict::{Cause, Failure, Remarks, SolverError, Verdict, lacks_function};

/// After this many timeouts the remaining calls are not made, so an endless loop costs seconds.
const MOST_TIMEOUTS: usize = 2;

pub struct Solver<'a> {
    servers: &'a Servers,
    artifact: &'a Artifact,
    settings: RunSettings<'a>,
    /// The worker that has the code loaded. There is none after a crash, until the next call.
    worker: Option<WorkerProcess<'a>>,
    /// What the first worker has yet to be sent of the settings' first calls.
    unsent_first_calls: &'a [u8],
    timeouts: usize,
    /// How long it has slept, in all of its workers.
    slept: Duration,
    failed_abruptly: bool,
    printed: Head,
    /// What there is to say of how the code was built and loaded.
    pub remarks: Remarks,
}

impl<'a> Solver<'a> {
    /// Loads the code into a worker. If that fails, no call could succeed.
    pub fn load(
        servers: &'a Servers,
        artifact: &'a Artifact,
        settings: RunSettings<'a>,
    ) -> Result<Solver<'a>, SolverError> {
        let mut solver = Solver {
            servers,
            artifact,
            settings,
            worker: None,
            unsent_first_calls: &[],
            timeouts: 0,
            slept: Duration::ZERO,
            failed_abruptly: false,
            printed: Head::default(),
            remarks: Remarks { notes: artifact.notes.clone(), ..Remarks::default() },
        };
        let mut unsent = settings.first_calls.map_or(&[][..], |calls| calls.frames_from(0));
        solver.worker = Some(solver.start_worker(&mut unsent)?);
        solver.unsent_first_calls = unsent;
        Ok(solver)
    }

    /// Makes every call, in order, and gives `observe` what came of each.
    ///
    /// Unless they are the settings' first calls, no worker is sent any of them before now.
    pub fn call(
        &mut self,
        calls: &Calls,
        mut observe: impl FnMut(Observation) -> Result<(), MachineError>,
    ) -> Result<(), MachineError> {
        let limit = Duration::from_millis(self.settings.limits.cpu_ms) + calls.packing_time();
        let mut unsent = self.prepare_for(calls);
        for index in 0..calls.len() {
            let has_stopped = self.failed_abruptly && self.settings.stop_at_failure;
            if has_stopped || self.timeouts >= MOST_TIMEOUTS {
                observe(Observation::Unrun)?;
                continue;
            }
            if self.worker.is_none() {
                unsent = calls.frames_from(index);
            }
            observe(match self.next_observation(limit, &mut unsent) {
                Ok(observation) => observation,
                Err(error) => Observation::Failed(self.count(error.into_failure()?)),
            })?;
        }
        Ok(())
    }

    /// The language that the solver was written in.
    pub fn language(&self) -> Language {
        self.artifact.language
    }

    /// Whether any call has failed in a way that native code did not report itself, as by a signal.
    pub fn has_failed_abruptly(&self) -> bool {
        self.failed_abruptly
    }

    pub fn has_timed_out(&self) -> bool {
        self.timeouts > 0
    }

    /// The start of all that it has printed so far.
    pub fn printed(&mut self) -> String {
        if let Some(worker) = &mut self.worker {
            self.printed.push(&worker.connection.take_printed());
        }
        self.artifact.without_batch_name(self.printed.text())
    }

    /// Drops the worker unless it can take these calls next, and gives what is left to send of them.
    fn prepare_for<'c>(&mut self, calls: &'c Calls) -> &'c [u8]
    where
        'a: 'c,
    {
        let can_go_on = match self.settings.first_calls.take() {
            Some(first) if std::ptr::eq(first, calls) => return self.unsent_first_calls,
            // The worker is busy with other calls than these.
            Some(_) => false,
            None => self.worker.as_mut().is_some_and(WorkerProcess::resume),
        };
        if !can_go_on {
            self.worker = None;
        }
        calls.frames_from(0)
    }

    /// What the next call gives, in the present worker or else in a new one.
    fn next_observation(
        &mut self,
        limit: Duration,
        unsent: &mut &[u8],
    ) -> Result<Observation, SolverError> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => self.restart_worker(unsent)?,
        };
        let response = worker.next_response(limit, unsent);
        self.slept = worker.watchdog.slept_in_all;
        match response {
            Ok(Response::Returned(value)) => {
                self.worker = Some(worker);
                let source = language::of(self.artifact.language).value_source();
                Ok(Observation::Returned(self.settings.signature.conform_result(value, source)))
            }
            Ok(Response::Raised { classes, traceback }) => {
                self.worker = Some(worker);
                let failure = ending::exception(traceback);
                ending::check_threads(&failure)?;
                Ok(Observation::Raised { classes: Some(classes), failure: self.count(failure) })
            }
            Ok(Response::Misfit(message)) => {
                self.worker = Some(worker);
                Err(Failure { verdict: Verdict::Wrong, message, cause: Cause::Reported }.into())
            }
            other => {
                let is_error_status =
                    matches!(other, Ok(Response::Trouble(Trouble::ErrorStatus, _)));
                let failure = worker.end_after(other)?;
                self.printed.push(&worker.connection.take_printed());
                if !is_error_status {
                    return Err(failure.into());
                }
                let failure = self.count(Failure { cause: Cause::Reported, ..failure });
                Ok(Observation::Raised { classes: None, failure })
            }
        }
    }

    /// Takes note of a failed call, and gives the failure as its submitter is to see it.
    fn count(&mut self, failure: Failure) -> Failure {
        if failure.cause != Cause::Reported {
            self.failed_abruptly = true;
        }
        if failure.verdict == Verdict::Timeout {
            self.timeouts += 1;
        }
        Failure { message: self.artifact.without_batch_name(failure.message), ..failure }
    }

    /// Starts a worker for code that has loaded before.
    ///
    /// If it does not load now, that is misbehaviour and not a fault in the file's form, so it is a crash.
    fn restart_worker(&mut self, unsent: &mut &[u8]) -> Result<WorkerProcess<'a>, SolverError> {
        match self.start_worker(unsent) {
            Err(SolverError::Code(failure)) if !failure.verdict.was_run() => {
                Err(Failure { verdict: Verdict::Crash, ..failure }.into())
            }
            started => started,
        }
    }

    /// Starts a worker, and waits until it has loaded the code.
    fn start_worker(&mut self, unsent: &mut &[u8]) -> Result<WorkerProcess<'a>, SolverError> {
        let limits = self.settings.limits;
        let mut worker =
            WorkerProcess::start(self.servers, self.artifact, &self.setup(), limits, unsent)?;
        worker.watchdog.slept_in_all = self.slept;
        let response = worker.next_response(Duration::from_millis(limits.load_ms), unsent);
        self.slept = worker.watchdog.slept_in_all;
        let failure = match response {
            Ok(Response::Loaded) => return Ok(worker),
            Ok(Response::Trouble(Trouble::NoSolve, why)) => {
                let why = if why.is_empty() { lacks_function(DEFAULT_ENTRY, []) } else { why };
                Failure::no_solve(&why, &self.artifact.declaration)
            }
            Ok(Response::Trouble(Trouble::OtherContract, _)) => Failure::new(
                Verdict::Invalid,
                "the library was built from the header of another contract: its solve_signature \
                 differs. Rebuild it with what `mutagrade header` prints for this case",
            ),
            Ok(Response::Trouble(Trouble::Unloadable, why)) => Failure {
                verdict: Verdict::Invalid,
                message: format!("not a library that can be loaded: {why}"),
                cause: build::cause_of(&why),
            },
            Ok(Response::Trouble(Trouble::Unparsable, why)) => build::compile_error(&why),
            other => {
                let failure = worker.end_after(other)?;
                Failure::new(failure.verdict, format!("while loading: {}", failure.message))
            }
        };
        Err(failure.into())
    }

    fn setup(&self) -> Setup {
        let RunSettings { signature, limits, rounding, .. } = self.settings;
        Setup {
            memory: limits.memory_mb * MIB,
            stack: sandbox::worker_stack(),
            filter: self.servers.sandbox.worker_filter().to_vec(),
            symbol: self.artifact.symbol.clone(),
            signature: signature.hash(),
            args: signature.args_type(),
            result: signature.result_type(),
            cpu_ms: limits.cpu_ms,
            rounding: rounding.fenv_mode(),
        }
    }
}
