//! Holding a worker to its limits on CPU time, sleep, memory and threads.
//!
//! The worker is measured from outside, so nothing that a solver does to signals or timers affects a
//! limit. A *step* is what the worker does between two responses: loading the code, or one call.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::ending::MAX_THREADS;
use crate::files::MIB;
use crate::limits::Limits;
use crate::sandbox::Meter;
use crate::verdict::{Failure, Verdict};

/// The longest time between two checks.
const TICK: Duration = Duration::from_millis(20);
/// An allowance for page tables and relocated libraries, which the limit on allocation leaves out.
const MEMORY_SLACK: u64 = 8 * MIB;
/// How long a solver may sleep over all its steps, unless one step alone may sleep longer.
const TOTAL_SLEEP: Duration = Duration::from_secs(10);

pub struct Watchdog {
    meter: Meter,
    limits: Limits,
    last_check: Instant,
    /// The worker's CPU time at the last check.
    last_cpu: Duration,
    /// The worker's CPU time when the current step began.
    step_began: Duration,
    slept_in_step: Duration,
    /// How long the solver has slept, in this worker and in its earlier ones.
    pub slept_in_all: Duration,
}

impl Watchdog {
    pub fn new(worker: Pid, limits: Limits) -> Watchdog {
        Watchdog {
            meter: Meter::of(worker),
            limits,
            last_check: Instant::now(),
            last_cpu: Duration::ZERO,
            step_began: Duration::ZERO,
            slept_in_step: Duration::ZERO,
            slept_in_all: Duration::ZERO,
        }
    }

    pub fn begin_step(&mut self) {
        self.step_began = self.meter.cpu().unwrap_or(self.step_began);
        self.slept_in_step = Duration::ZERO;
    }

    /// The CPU time that the worker had used when it was last measured.
    pub fn cpu(&self) -> Duration {
        self.last_cpu.max(self.step_began)
    }

    /// How long it is until the next check, in a step that may use `step_limit` of CPU time.
    ///
    /// Several threads use CPU time faster than the clock runs, so checks come well before the limit.
    /// The worker may have gone on to a call by now, so the limit on a call counts too.
    pub fn time_to_next_check(&self, step_limit: Duration) -> Duration {
        let left = step_limit.saturating_sub(self.last_cpu.saturating_sub(self.step_began));
        let interval = (left.min(self.call_limit()) / 4).clamp(Duration::from_millis(1), TICK);
        interval.saturating_sub(self.last_check.elapsed())
    }

    /// Measures the worker, and gives its failure if it is over a limit.
    ///
    /// `waits_for_the_grader` is asked only if the worker is idle, and excuses that.
    pub fn check(
        &mut self,
        step_limit: Duration,
        waits_for_the_grader: impl FnOnce() -> bool,
    ) -> Option<Failure> {
        // If the grader itself was stopped or starved, a long gap says nothing about the worker.
        let gap = self.last_check.elapsed().min(4 * TICK);
        self.last_check = Instant::now();
        let cpu = self.meter.cpu().unwrap_or_default();
        let worked = cpu.saturating_sub(self.last_cpu);
        self.last_cpu = cpu;
        let usage = self.meter.usage();
        let is_asleep = !usage.busy && !waits_for_the_grader();
        if is_asleep {
            // Threads that take turns can all look asleep at once, so time at work is taken off.
            self.slept_in_step += gap.saturating_sub(worked);
            self.slept_in_all += gap.saturating_sub(worked);
        }

        if usage.memory > self.limits.memory_mb * MIB + MEMORY_SLACK {
            return Some(self.out_of_memory());
        }
        if usage.threads > MAX_THREADS {
            let why = format!("over the limit of {MAX_THREADS} threads");
            return Some(Failure::new(Verdict::Forbidden, why));
        }
        if cpu.saturating_sub(self.step_began) > step_limit {
            return Some(out_of_time(step_limit));
        }
        if is_asleep { self.overslept(step_limit) } else { None }
    }

    /// The failure of a worker that has slept too long, in this step or in all.
    fn overslept(&self, step_limit: Duration) -> Option<Failure> {
        let for_the_step = sleep_allowance(step_limit);
        if self.slept_in_step > for_the_step {
            let why = format!("asleep or blocked for over {} ms", for_the_step.as_millis());
            return Some(Failure::new(Verdict::Timeout, why));
        }
        let in_all = TOTAL_SLEEP.max(sleep_allowance(self.call_limit()));
        if self.slept_in_all > in_all.max(for_the_step) {
            let why = format!("asleep or blocked for over {} s in all", in_all.as_secs());
            return Some(Failure::new(Verdict::Timeout, why));
        }
        None
    }

    pub fn out_of_memory(&self) -> Failure {
        let why = format!("over the limit of {} MB of memory", self.limits.memory_mb);
        Failure::new(Verdict::Memory, why)
    }

    /// The failure of a call that took too much CPU time.
    pub fn call_was_too_slow(&self) -> Failure {
        out_of_time(self.call_limit())
    }

    fn call_limit(&self) -> Duration {
        Duration::from_millis(self.limits.cpu_ms)
    }
}

/// How long a step may sleep, if it may use this much CPU time.
fn sleep_allowance(cpu: Duration) -> Duration {
    2 * cpu + Duration::from_secs(1)
}

fn out_of_time(limit: Duration) -> Failure {
    Failure::new(
        Verdict::Timeout,
        format!("over the limit of {} ms of CPU time", limit.as_millis()),
    )
}
