//! A loaded solver, which runs in as many worker processes as its crashes make necessary.

use std::ops::ControlFlow;
use std::time::Duration;

use super::calls::Calls;
use super::ending;
use super::loading::Loader;
use super::output::Head;
use super::servers::Servers;
use super::settings::RunSettings;
use super::worker_process::WorkerProcess;
use crate::build::Artifact;
use crate::code::Language;
use crate::error::MachineError;
use crate::judge::Observation;
use crate::language;
use crate::protocol::{Response, Trouble};
use crate::verdict::{Cause, Failure, Remarks, SolverError, Verdict};

/// After this many timeouts the remaining calls are not made, so an endless loop costs seconds.
const MOST_TIMEOUTS: usize = 2;
/// How often a call is made again because it ran out of time while it imported something.
const MOST_IMPORT_RETRIES: usize = 8;
/// How often a failed call is made again with less recursion, to see whether recursion was the cause.
const MOST_RECURSION_PROBES: usize = 2;

pub struct Solver<'a> {
    loader: Loader<'a>,
    artifact: &'a Artifact,
    settings: RunSettings<'a>,
    /// The worker that has the code loaded. There is none after a crash, until the next call.
    worker: Option<WorkerProcess<'a>>,
    /// What the first worker has yet to be sent of the settings' first calls.
    unsent_first_calls: &'a [u8],
    timeouts: usize,
    /// What the last worker to end had begun to import in its last call.
    last_imports: Vec<String>,
    import_retries: usize,
    /// Whether any worker has said that the code recurses.
    is_recursive: bool,
    recursion_probes: usize,
    failed_abruptly: bool,
    printed: Head,
    /// Whether calls are made one at a time, so that `printed` is only what the last of them printed.
    is_calling_alone: bool,
    /// Where the last worker to end had crashed, if it was traced.
    call_sites: Vec<u64>,
}

/// What came of a call that was made alone.
pub struct LoneCall {
    pub seen: Observation,
    /// The start of what the code printed during this call.
    pub printed: String,
    /// If a traced worker crashed, the addresses in the library of its frames, from the innermost on.
    pub call_sites: Vec<u64>,
}

impl<'a> Solver<'a> {
    /// Loads the code into a worker. If that fails, no call could succeed.
    pub fn load(
        servers: &'a Servers,
        artifact: &'a Artifact,
        settings: RunSettings<'a>,
    ) -> Result<Solver<'a>, SolverError> {
        Solver::load_with_remarks(servers, artifact, settings, &mut Remarks::default())
    }

    /// As [`Solver::load`]. Whether or not the code loads, `remarks` gets what there is to say of it.
    pub fn load_with_remarks(
        servers: &'a Servers,
        artifact: &'a Artifact,
        settings: RunSettings<'a>,
        remarks: &mut Remarks,
    ) -> Result<Solver<'a>, SolverError> {
        *remarks = Remarks { notes: artifact.notes.clone(), ..Remarks::default() };
        let mut solver = Solver {
            loader: Loader::new(servers, artifact, settings),
            artifact,
            settings,
            worker: None,
            unsent_first_calls: &[],
            timeouts: 0,
            last_imports: Vec::new(),
            import_retries: 0,
            is_recursive: false,
            recursion_probes: 0,
            failed_abruptly: false,
            printed: Head::default(),
            is_calling_alone: false,
            call_sites: Vec::new(),
        };
        let mut unsent = settings.first_calls.map_or(&[][..], |calls| calls.frames_from(0));
        solver.worker = Some(solver.loader.start(&mut unsent, remarks)?);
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
        self.call_until(calls, |seen| observe(seen).map(ControlFlow::Continue))
    }

    /// As [`Solver::call`], but ends the worker once `observe` has seen enough.
    pub fn call_until(
        &mut self,
        calls: &Calls,
        mut observe: impl FnMut(Observation) -> Result<ControlFlow<()>, MachineError>,
    ) -> Result<(), MachineError> {
        let limit = Duration::from_millis(self.settings.limits.cpu_ms) + calls.packing_time();
        let mut unsent = self.prepare_for(calls);
        for index in 0..calls.len() {
            let has_stopped = self.failed_abruptly && self.settings.stop_at_failure;
            let mut seen = if has_stopped || self.timeouts >= MOST_TIMEOUTS {
                Observation::Unrun
            } else {
                self.make_call(limit, calls.frames_from(index), &mut unsent)?
            };
            if let Observation::Failed(failure) | Observation::Raised { failure, .. } = &mut seen {
                self.count(failure);
            }
            if observe(seen)?.is_break() {
                self.worker = None;
                break;
            }
        }
        Ok(())
    }

    /// Makes the one call in `calls`, which is sent only once all earlier output has been set aside.
    pub fn call_alone(&mut self, calls: &Calls) -> Result<LoneCall, MachineError> {
        self.is_calling_alone = true;
        let mut seen = Observation::Unrun;
        self.call(calls, |observation| {
            seen = observation;
            Ok(())
        })?;
        let call_sites = std::mem::take(&mut self.call_sites);
        Ok(LoneCall { seen, printed: self.printed(), call_sites })
    }

    /// Ends the worker as a timeout would, so that the next call gets a new one.
    pub fn end_worker(&mut self) {
        if let Some(mut worker) = self.worker.take() {
            self.printed.push(&worker.connection.take_printed());
        }
    }

    /// Makes the call that `frames` start with, and makes it again if a script may have an excuse.
    fn make_call<'c>(
        &mut self,
        limit: Duration,
        frames: &'c [u8],
        unsent: &mut &'c [u8],
    ) -> Result<Observation, MachineError> {
        loop {
            let seen = self.observe(limit, frames, unsent)?;
            let Observation::Failed(failure) = &seen else { return Ok(seen) };
            if !self.loader.is_script() {
                return Ok(seen);
            }
            if failure.verdict == Verdict::Timeout && self.plan_to_preload() {
                continue;
            }
            // Before Python 3.11, and through `lru_cache`, deep recursion overflows the stack.
            let may_be_recursion = matches!(failure.verdict, Verdict::Timeout | Verdict::Memory)
                || failure.message.contains("SIGSEGV");
            if may_be_recursion
                && let Some(runaway) = self.probe_recursion(limit, frames, unsent)?
            {
                return Ok(runaway);
            }
            return Ok(seen);
        }
    }

    /// Has later workers import, as they load, what the last call did. Says whether any of it is new.
    ///
    /// A worker could claim to be importing at any time, so no call is ever given longer for it.
    fn plan_to_preload(&mut self) -> bool {
        let preloads = &mut self.loader.plan.preloads;
        self.last_imports.retain(|module| !preloads.contains(module));
        if self.last_imports.is_empty() || self.import_retries >= MOST_IMPORT_RETRIES {
            return false;
        }
        tracing::debug!("a call ran out of time with an import, which is now left to loading");
        self.import_retries += 1;
        preloads.append(&mut self.last_imports);
        true
    }

    /// Makes a failed call again with a low recursion limit, and gives the RecursionError if it has one.
    ///
    /// If the last probe finds one too, the limit stays low, so that the other calls fail quickly.
    fn probe_recursion<'c>(
        &mut self,
        limit: Duration,
        frames: &'c [u8],
        unsent: &mut &'c [u8],
    ) -> Result<Option<Observation>, MachineError> {
        if !self.is_recursive || self.recursion_probes >= MOST_RECURSION_PROBES {
            return Ok(None);
        }
        self.recursion_probes += 1;
        self.loader.plan.caps_recursion = true;
        // Half the time is enough to reach a low limit, and a solver that is merely slow costs less.
        let seen = self.observe(limit / 2, frames, unsent)?;
        let runaway = match seen {
            // The call did not raise this under the real limit, so it is not an error to expect.
            Observation::Raised { classes: Some(classes), failure }
                if classes.iter().any(|class| class == "RecursionError") =>
            {
                Some(Observation::Failed(failure))
            }
            _ => None,
        };
        if runaway.is_none() || self.recursion_probes < MOST_RECURSION_PROBES {
            self.loader.plan.caps_recursion = false;
            self.end_worker();
        }
        if runaway.is_none() {
            self.recursion_probes = MOST_RECURSION_PROBES;
        }
        Ok(runaway)
    }

    /// What comes of the call that `frames` start with. A new worker is sent all of them.
    fn observe<'c>(
        &mut self,
        limit: Duration,
        frames: &'c [u8],
        unsent: &mut &'c [u8],
    ) -> Result<Observation, MachineError> {
        if self.worker.is_none() {
            *unsent = frames;
        }
        match self.next_observation(limit, unsent) {
            Ok(observation) => Ok(observation),
            Err(error) => Ok(Observation::Failed(error.into_failure()?)),
        }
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
        if self.is_calling_alone {
            self.printed = Head::default();
        }
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None if self.is_calling_alone => self.restart_worker(&mut &[][..])?,
            None => self.restart_worker(unsent)?,
        };
        if self.is_calling_alone {
            worker.connection.forget_printed();
        }
        worker.asides.imports.clear();
        let response = worker.next_response(limit, unsent);
        self.is_recursive |= worker.asides.is_recursive;
        self.loader.slept = worker.watchdog.slept_in_all;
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
                Ok(Observation::Raised { classes: Some(classes), failure })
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
                self.last_imports = std::mem::take(&mut worker.asides.imports);
                self.call_sites = std::mem::take(&mut worker.asides.call_sites);
                if !is_error_status {
                    return Err(failure.into());
                }
                let failure = Failure { cause: Cause::Reported, ..failure };
                Ok(Observation::Raised { classes: None, failure })
            }
        }
    }

    /// Takes note of a failed call, and words the failure as its submitter is to see it.
    fn count(&mut self, failure: &mut Failure) {
        if failure.cause != Cause::Reported {
            self.failed_abruptly = true;
        }
        if failure.verdict == Verdict::Timeout {
            self.timeouts += 1;
        }
        failure.message = self.artifact.without_batch_name(std::mem::take(&mut failure.message));
    }

    /// Starts a worker for code that has loaded before.
    ///
    /// If it does not load now, that is misbehaviour and not a fault in the file's form, so it is a crash.
    fn restart_worker(&mut self, unsent: &mut &[u8]) -> Result<WorkerProcess<'a>, SolverError> {
        // This worker may be sent hidden calls, so nobody is told what it says.
        match self.loader.start(unsent, &mut Remarks::default()) {
            Err(SolverError::Code(failure)) if !failure.verdict.was_run() => {
                Err(Failure { verdict: Verdict::Crash, ..failure }.into())
            }
            started => started,
        }
    }
}
