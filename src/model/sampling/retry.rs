//! When to retry a request, and when to give up on it or on the whole run.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::response::{RequestFailure, RequestFailureKind};

const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// A server that asks for a longer wait than this ends the run.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(15 * 60);
/// So many requests in a row lost to an outage, each after all of its retries, end the run.
const MOST_OUTAGES: usize = 4;

/// Retries the requests of one run. All of the run's threads share it.
pub struct Retrier {
    /// How often one request may be sent again.
    most_retries: u32,
    state: Mutex<RetryState>,
    /// Wakes the waiting threads when the run stops.
    stopping: Condvar,
}

struct RetryState {
    /// The end of the server's `Retry-After`. That is about the client, so it holds back every thread.
    not_before: Instant,
    /// How many requests have been lost to an outage since the last reply.
    outages: usize,
    stopped: bool,
}

/// How a request ended, after any retries.
pub enum RequestOutcome<T> {
    Replied(T),
    Failed(RequestFailure),
    /// The run stopped while the request was waiting to be sent.
    Abandoned,
}

impl Retrier {
    pub fn new(most_retries: u32) -> Retrier {
        let state = RetryState { not_before: Instant::now(), outages: 0, stopped: false };
        Retrier { most_retries, state: Mutex::new(state), stopping: Condvar::new() }
    }

    /// Calls `send` until there is a reply or no hope of one.
    ///
    /// `on_retry` is told of each failure after which the request will be sent again.
    pub fn send_with_retries<T>(
        &self,
        send: impl Fn() -> Result<T, RequestFailure>,
        on_retry: impl Fn(&RequestFailure),
    ) -> RequestOutcome<T> {
        let mut due = Instant::now();
        let mut retries = 0;
        loop {
            self.wait_until(due);
            if self.has_stopped() {
                return RequestOutcome::Abandoned;
            }
            let failure = match send() {
                Ok(reply) => {
                    self.state().outages = 0;
                    return RequestOutcome::Replied(reply);
                }
                Err(failure) => self.apply_retry_after(failure),
            };
            if retries == self.most_retries || !failure.is_worth_a_retry() {
                tracing::debug!(retries, kind = ?failure.kind, why = failure.why, "giving up");
                self.note_lost_request(failure.kind);
                return RequestOutcome::Failed(failure);
            }
            on_retry(&failure);
            let delay = backoff(retries);
            due = Instant::now() + delay;
            retries += 1;
            tracing::debug!(
                retry = retries,
                backoff = ?delay,
                retry_after = ?failure.retry_after,
                why = failure.why,
                "retrying"
            );
        }
    }

    /// Stops the run: no request is sent after this.
    pub fn stop(&self) {
        self.state().stopped = true;
        self.stopping.notify_all();
    }

    pub fn has_stopped(&self) -> bool {
        self.state().stopped
    }

    /// Holds back every thread for as long as a failure's `Retry-After` asks.
    /// If that is too long to wait, the failure becomes fatal.
    fn apply_retry_after(&self, failure: RequestFailure) -> RequestFailure {
        let Some(wait) = failure.retry_after else { return failure };
        if wait > LONGEST_RETRY_AFTER {
            let minutes = wait.as_secs().div_ceil(60);
            let why = format!("{} (come back in {minutes} minutes)", failure.why);
            return RequestFailure::new(RequestFailureKind::Fatal, why);
        }
        let mut state = self.state();
        state.not_before = state.not_before.max(Instant::now() + wait);
        failure
    }

    /// Counts a request that was given up, and stops the run if later ones would fare no better.
    fn note_lost_request(&self, kind: RequestFailureKind) {
        if kind == RequestFailureKind::Outage {
            self.state().outages += 1;
        }
        let outages = self.state().outages;
        if kind == RequestFailureKind::Fatal || outages >= MOST_OUTAGES {
            tracing::debug!(?kind, outages, "sending no more requests");
            self.stop();
        }
    }

    /// Sleeps until both `due` and the end of any `Retry-After` have come, or the run stops.
    fn wait_until(&self, due: Instant) {
        let mut state = self.state();
        loop {
            let left = due.max(state.not_before).saturating_duration_since(Instant::now());
            if state.stopped || left.is_zero() {
                return;
            }
            (state, _) =
                self.stopping.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn state(&self) -> MutexGuard<'_, RetryState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The wait before the next retry, after `retries` earlier ones.
///
/// The wait doubles from a second. Jitter takes off up to half, so that threads do not return together.
fn backoff(retries: u32) -> Duration {
    let full = Duration::from_secs(1 << retries.min(16)).min(LONGEST_BACKOFF);
    let jitter = RandomState::new().hash_one(retries) as f64 / u64::MAX as f64;
    full.mul_f64(1.0 - jitter / 2.0)
}

#[cfg(test)]
mod tests {
    use super::RequestFailureKind::{Fatal, Outage, Refused, Transient};
    use super::*;

    fn fail(retrier: &Retrier, kind: RequestFailureKind) -> RequestOutcome<()> {
        retrier.send_with_retries(|| Err(RequestFailure::new(kind, "no")), |_| panic!("retried"))
    }

    #[test]
    fn the_backoff_doubles_up_to_a_minute() {
        for (retries, full) in [(0, 1.0), (1, 2.0), (5, 32.0), (6, 60.0), (u32::MAX, 60.0)] {
            assert!((full / 2.0..=full).contains(&backoff(retries).as_secs_f64()), "{retries}");
        }
    }

    #[test]
    fn a_refusal_is_not_retried_and_a_fatal_failure_stops_the_run() {
        let retrier = Retrier::new(5);
        assert!(matches!(fail(&retrier, Refused), RequestOutcome::Failed(_)));
        assert!(matches!(fail(&retrier, Fatal), RequestOutcome::Failed(_)));
        assert!(matches!(fail(&retrier, Refused), RequestOutcome::Abandoned));
    }

    #[test]
    fn four_outages_with_no_reply_between_them_stop_the_run() {
        let retrier = Retrier::new(0);
        fail(&retrier, Outage);
        retrier.send_with_retries(|| Ok(()), |_| {});
        for kind in [Outage, Outage, Transient, Outage] {
            fail(&retrier, kind);
        }
        assert!(!retrier.has_stopped());
        fail(&retrier, Outage);
        assert!(retrier.has_stopped());
    }

    #[test]
    fn a_retry_after_that_is_too_long_is_fatal() {
        let retry_after = Some(Duration::from_secs(901));
        let busy = RequestFailure { retry_after, ..RequestFailure::new(Outage, "busy") };
        let failure = Retrier::new(5).apply_retry_after(busy);
        assert_eq!(failure.kind, Fatal);
        assert_eq!(failure.why, "busy (come back in 16 minutes)");
    }
}
