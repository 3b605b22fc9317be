//! When to ask again, and when to give up. All of a run's threads share this.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::response::{Fault, Kind};
use crate::model::samples::completion::Completion;

const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(15 * 60);
/// So many requests in a row lost to an outage, each after all of its retries, end the run.
const MOST_OUTAGES: usize = 4;

pub struct Pace {
    retries: u32,
    state: Mutex<State>,
    stopping: Condvar,
}

struct State {
    /// `Retry-After` is about the client, so it holds back every thread.
    not_before: Instant,
    outages: usize,
    stopped: bool,
}

impl Pace {
    pub fn new(retries: u32) -> Pace {
        let state = State { not_before: Instant::now(), outages: 0, stopped: false };
        Pace { retries, state: Mutex::new(state), stopping: Condvar::new() }
    }

    /// Asks until there is a reply or no hope of one. `None` means that the run stopped first.
    pub fn persist(
        &self,
        ask: impl Fn() -> Result<Completion, Fault>,
        retrying: impl Fn(&Fault),
    ) -> Option<Result<Completion, Fault>> {
        let (mut due, mut retried) = (Instant::now(), 0);
        while self.wait_until(due) {
            let fault = match ask() {
                Ok(reply) => {
                    self.state().outages = 0;
                    return Some(Ok(reply));
                }
                Err(fault) => self.heed(fault),
            };
            if retried == self.retries || matches!(fault.kind, Kind::Refused | Kind::Fatal) {
                self.give_up(fault.kind);
                return Some(Err(fault));
            }
            retrying(&fault);
            due = Instant::now() + backoff(retried);
            retried += 1;
        }
        None
    }

    pub fn stop(&self) {
        self.state().stopped = true;
        self.stopping.notify_all();
    }

    pub fn stopped(&self) -> bool {
        self.state().stopped
    }

    /// Takes note of a `Retry-After`. One that is too long to sit through ends the run.
    fn heed(&self, fault: Fault) -> Fault {
        let Some(wait) = fault.retry_after else { return fault };
        if wait > LONGEST_RETRY_AFTER {
            let (why, minutes) = (fault.why, wait.as_secs().div_ceil(60));
            return Fault::new(Kind::Fatal, format!("{why} (come back in {minutes} minutes)"));
        }
        let mut state = self.state();
        state.not_before = state.not_before.max(Instant::now() + wait);
        fault
    }

    fn give_up(&self, kind: Kind) {
        self.state().outages += usize::from(kind == Kind::Outage);
        if kind == Kind::Fatal || self.state().outages >= MOST_OUTAGES {
            self.stop();
        }
    }

    /// False as soon as the run stops.
    fn wait_until(&self, due: Instant) -> bool {
        let mut state = self.state();
        loop {
            let left = due.max(state.not_before).saturating_duration_since(Instant::now());
            if state.stopped || left.is_zero() {
                return !state.stopped;
            }
            state =
                self.stopping.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It doubles from a second, less up to half by chance, so that threads do not return together.
fn backoff(retried: u32) -> Duration {
    let chance = RandomState::new().hash_one(retried) as f64 / u64::MAX as f64;
    Duration::from_secs(1 << retried.min(16)).min(LONGEST_BACKOFF).mul_f64(1.0 - chance / 2.0)
}
