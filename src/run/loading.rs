//! Loading code into a worker. A script may take several workers, until all that it must skip is known.
//!
//! A script is first run whole. If that fails, it is run step by step, and the worker names each
//! statement as it begins. A statement that ends its worker is skipped by the next, so what the script
//! defines never depends on how far a loop had got.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::servers::Servers;
use super::settings::RunSettings;
use super::worker_process::WorkerProcess;
use crate::build::{self, Artifact};
use crate::digest;
use crate::files::MIB;
use crate::protocol::{LoadPlan, Response, Setup, Trouble};
use crate::sandbox;
use crate::value::DEFAULT_ENTRY;
use crate::verdict::{Cause, Failure, Remarks, SolverError, Verdict, lacks_function};

/// All the steps of all the tries together may take this many times `load_ms`.
const LOADS_IN_ALL: u32 = 10;
/// A statement always gets this fraction of `load_ms`, however much those before it have taken.
const LEAST_SHARE: u32 = 20;
/// The most statements that may each end a worker.
const MOST_SKIPS: usize = 100;

pub struct Loader<'a> {
    servers: &'a Servers,
    artifact: &'a Artifact,
    settings: RunSettings<'a>,
    pub plan: LoadPlan,
    /// How long the solver has slept, in all of its workers that loaded it.
    pub slept: Duration,
    /// Whether the code has loaded, after which no more is skipped.
    has_loaded: bool,
    /// A hash of the place of each statement that has begun, in any worker.
    begun: BTreeSet<u64>,
    /// What ended the worker at each statement that is skipped.
    endings: BTreeMap<String, Failure>,
    /// How many statements have used all the time that they had.
    overruns: u32,
    /// The time that earlier tries have taken, at work or asleep.
    spent: Duration,
}

/// How far one worker got.
struct Attempt<'a> {
    worker: WorkerProcess<'a>,
    /// What came in place of the next step.
    response: Result<Response, SolverError>,
    /// The place of the statement that it was in.
    place: Option<String>,
    /// Whether that statement had less than the whole of `load_ms`.
    was_hurried: bool,
}

impl<'a> Loader<'a> {
    pub fn new(servers: &'a Servers, artifact: &'a Artifact, settings: RunSettings<'a>) -> Self {
        Loader {
            servers,
            artifact,
            settings,
            plan: LoadPlan::default(),
            slept: Duration::ZERO,
            has_loaded: false,
            begun: BTreeSet::new(),
            endings: BTreeMap::new(),
            overruns: 0,
            spent: Duration::ZERO,
        }
    }

    /// Whether the code is run by an interpreter, whose worker follows a [`LoadPlan`].
    pub fn is_script(&self) -> bool {
        self.artifact.runtime.server.is_some()
    }

    /// Starts a worker, and waits until it has loaded the code. Adds to `remarks` even if it fails.
    pub fn start(
        &mut self,
        unsent: &mut &[u8],
        remarks: &mut Remarks,
    ) -> Result<WorkerProcess<'a>, SolverError> {
        let all_unsent = *unsent;
        loop {
            *unsent = all_unsent;
            let Attempt { mut worker, response, place, was_hurried } = self.attempt(unsent)?;
            let said = std::mem::take(&mut worker.asides.remarks);
            let slept = worker.watchdog.slept_in_all;
            let has_overrun = is_timeout(&response) && place.is_some();
            let failure = match response {
                Ok(Response::Loaded) => {
                    self.has_loaded = true;
                    self.slept = slept;
                    remarks.extend(said);
                    return Ok(worker);
                }
                Ok(Response::Trouble(trouble, why)) if is_a_refusal(trouble) => {
                    remarks.extend(said);
                    return Err(self.refusal(trouble, &why).into());
                }
                Ok(Response::Trouble(Trouble::Stuck, why)) => Failure::new(Verdict::Timeout, why),
                other => {
                    let is_reported = matches!(other, Ok(Response::Trouble(Trouble::Crash, _)));
                    let failure = worker.end_after(other)?;
                    if is_reported || failure.cause == Cause::NoThread {
                        remarks.extend(said);
                        return Err(while_loading(&failure).into());
                    }
                    failure
                }
            };
            if self.has_loaded {
                self.slept = slept;
            }
            self.spent += worker.watchdog.cpu() + slept.saturating_sub(self.slept);
            self.overruns += u32::from(has_overrun);
            let why =
                if has_overrun { "did not finish in time" } else { reason_for_skip(&failure) };
            if !self.plan_around(place, why, &failure) {
                remarks.extend(said);
                return Err(while_loading(&failure).into());
            }
            if was_hurried && has_overrun {
                let why = "several statements at the top level were slow, and some were skipped \
                           before they had used load_ms; a higher load_ms may let them finish";
                remarks.extend(Remarks { if_it_fails: vec![why.to_owned()], ..Remarks::default() });
            }
        }
    }

    /// Starts one worker, and follows its steps.
    fn attempt(&mut self, unsent: &mut &[u8]) -> Result<Attempt<'a>, SolverError> {
        let limits = self.settings.limits;
        let mut worker =
            WorkerProcess::start(self.servers, self.artifact, &self.setup(), limits, unsent)?;
        worker.watchdog.slept_in_all = self.slept;
        let whole = self.whole_limit();
        let mut limit = whole;
        let mut place = None;
        loop {
            worker.asides.imports.clear();
            let mut response = worker.next_response(limit, unsent);
            // A slow import is no sign of a loop, so the statement goes on with the whole limit.
            if limit < whole && is_timeout(&response) && !worker.asides.imports.is_empty() {
                limit = whole;
                response = worker.next_response(limit, unsent);
            }
            match response {
                Ok(Response::Step(next)) if self.plan.is_stepwise => {
                    let used = worker.watchdog.cpu();
                    if self.spent + used > LOADS_IN_ALL * whole {
                        return Err(while_loading(&self.out_of_time()).into());
                    }
                    worker.asides.count_one()?;
                    limit = if self.has_loaded || !self.begun.insert(digest::short(next.as_bytes()))
                    {
                        whole
                    } else {
                        self.limit_for_new_statement(used)
                    };
                    place = Some(next);
                }
                response => {
                    if matches!(response, Ok(Response::Loaded)) {
                        self.spent = Duration::ZERO;
                    }
                    return Ok(Attempt { worker, response, place, was_hurried: limit < whole });
                }
            }
        }
    }

    fn whole_limit(&self) -> Duration {
        Duration::from_millis(self.settings.limits.load_ms)
    }

    /// What is left of `load_ms`, but half as much for each statement that has overrun already.
    fn limit_for_new_statement(&self, used: Duration) -> Duration {
        let whole = self.whole_limit();
        let least = whole / LEAST_SHARE;
        let mut limit = whole / 2u32.saturating_pow(self.overruns);
        // The quick statements before the first slow one take nothing from it.
        if used > least {
            limit = limit.min(whole.saturating_sub(used));
        }
        limit.max(least)
    }

    fn out_of_time(&self) -> Failure {
        let limit = (LOADS_IN_ALL * self.whole_limit()).as_millis();
        Failure::new(Verdict::Timeout, format!("the top level took over {limit} ms in all"))
    }

    /// Changes the plan so that the next worker may avoid this failure, and says whether it could.
    fn plan_around(&mut self, place: Option<String>, why: &str, failure: &Failure) -> bool {
        if self.has_loaded || !self.is_script() || self.endings.len() >= MOST_SKIPS {
            return false;
        }
        if !self.plan.is_stepwise {
            tracing::debug!("loading the script again, step by step");
            self.plan.is_stepwise = true;
            return true;
        }
        let Some(place) = place else { return false };
        if self.endings.insert(place.clone(), failure.clone()).is_some() {
            return false;
        }
        tracing::debug!(place, verdict = failure.verdict.name(), "skipping a statement");
        self.plan.skips.insert(place, why.to_owned());
        true
    }

    /// The failure of code that a worker has found unfit to call.
    fn refusal(&self, trouble: Trouble, why: &str) -> Failure {
        let declaration = &self.artifact.declaration;
        match trouble {
            Trouble::Undefined => {
                let entry = &self.settings.signature.entry;
                Failure::no_solve(&lacks_function(entry, why.split_whitespace()), declaration)
            }
            Trouble::NoSolve if why.is_empty() => {
                Failure::no_solve(&lacks_function(DEFAULT_ENTRY, []), declaration)
            }
            Trouble::NoSolve => Failure::no_solve(why, declaration),
            Trouble::OtherContract => Failure::new(
                Verdict::Invalid,
                "the library was built from the header of another contract: its solve_signature \
                 differs. Rebuild it with what `mutagrade header` prints for this case",
            ),
            Trouble::Unloadable => Failure {
                verdict: Verdict::Invalid,
                message: format!("not a library that can be loaded: {why}"),
                cause: build::cause_of(why),
            },
            Trouble::Indispensable => match self.endings.get(why) {
                Some(ending) => while_loading(ending),
                None => Failure::new(Verdict::Crash, "while loading: the function was lost"),
            },
            _ => build::compile_error(why),
        }
    }

    fn setup(&self) -> Setup {
        let RunSettings { signature, limits, rounding, .. } = self.settings;
        Setup {
            memory: limits.memory_mb * MIB,
            stack: sandbox::worker_stack(),
            filter: self.servers.sandbox.worker_filter().to_vec(),
            symbol: self.artifact.symbol.clone(),
            plan: self.plan.to_json(),
            signature: signature.hash(),
            args: signature.args_type(),
            result: signature.result_type(),
            cpu_ms: limits.cpu_ms,
            rounding: rounding.fenv_mode(),
            is_traced: self.settings.is_traced,
        }
    }
}

/// Whether the trouble is that the code is unfit to call, which no other plan would change.
fn is_a_refusal(trouble: Trouble) -> bool {
    use Trouble::*;
    matches!(trouble, NoSolve | Undefined | OtherContract | Unloadable | Unparsable | Indispensable)
}

fn is_timeout(response: &Result<Response, SolverError>) -> bool {
    matches!(response, Err(SolverError::Code(failure)) if failure.verdict == Verdict::Timeout)
}

fn while_loading(failure: &Failure) -> Failure {
    Failure::new(failure.verdict, format!("while loading: {}", failure.message))
}

/// What a note says of a statement that ended its worker, after "which".
fn reason_for_skip(failure: &Failure) -> &str {
    match failure.verdict {
        // The worker found itself stuck, and has said how.
        Verdict::Timeout => &failure.message,
        Verdict::Memory => "ran out of memory",
        Verdict::Forbidden => "does what the sandbox forbids, such as using the network",
        _ => "crashed the interpreter",
    }
}
