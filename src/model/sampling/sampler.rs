//! A sampling run: many requests at once, with each reply saved as it comes.

use super::endpoint::Endpoint;
use super::ledger::{Ledger, LedgerLine};
use super::model::{Model, SampleRequest};
use super::retry::{RequestOutcome, Retrier};
use crate::error::Error;
use crate::model::samples::completion;
use crate::pool;

/// Collects the replies of one model from one endpoint.
pub struct Sampler<'a> {
    pub endpoint: &'a Endpoint,
    pub model: &'a Model,
    /// How many requests are open at once.
    pub jobs: usize,
    /// How often one request may be sent again.
    pub retries: u32,
}

/// Something that a user who watches a run wants to know.
pub enum SamplingEvent<'a> {
    /// A request failed, and will be sent again.
    Retrying { why: &'a str },
    /// A reply was saved.
    Saved,
    /// A request was given up.
    Failed { id: &'a str, why: &'a str },
}

/// What a run came to.
#[derive(Default)]
pub struct SamplingTotals {
    /// How many replies were saved.
    pub added: usize,
    /// How many of those ran out of tokens.
    pub cut_off: usize,
    /// How many of those hold a key or a value of the query that was taken for ordinary words.
    pub unmasked: usize,
    /// How many requests were given up.
    pub failed: usize,
    /// Why the last of those was.
    pub last_failure: String,
}

impl Sampler<'_> {
    /// Sends the requests, and adds each reply to the ledger.
    ///
    /// The run stops early once the server is unlikely to answer, or the ledger cannot be written.
    pub fn collect<'p>(
        &self,
        requests: impl Iterator<Item = SampleRequest<'p>> + Send,
        ledger: &Ledger,
        report: impl Fn(SamplingEvent) + Sync,
    ) -> Result<SamplingTotals, Error> {
        let retrier = Retrier::new(self.retries);
        let mut totals = SamplingTotals::default();
        let mut write_error = None;
        pool::each(
            self.jobs,
            requests.take_while(|_| !retrier.has_stopped()),
            |request, hand_over| hand_over((request, self.send(request, &retrier, &report))),
            |(request, outcome)| match outcome {
                // Nothing is added after a failed write, which may have left half a line.
                RequestOutcome::Replied(_) if write_error.is_some() => {}
                RequestOutcome::Replied(reply) => {
                    let line = LedgerLine::new(self.model, request, reply);
                    if let Err(error) = ledger.add(&line) {
                        write_error = Some(error);
                        retrier.stop();
                    } else {
                        self.count_saved(&line, &mut totals);
                        report(SamplingEvent::Saved);
                    }
                }
                RequestOutcome::Failed(failure) => {
                    report(SamplingEvent::Failed { id: &request.id(), why: &failure.why });
                    totals.failed += 1;
                    totals.last_failure = failure.why;
                }
                RequestOutcome::Abandoned => {}
            },
        );
        match write_error {
            Some(error) => Err(error),
            None => Ok(totals),
        }
    }

    fn send(
        &self,
        request: SampleRequest,
        retrier: &Retrier,
        report: &impl Fn(SamplingEvent),
    ) -> RequestOutcome {
        let _span = tracing::debug_span!("request", id = request.id()).entered();
        let body = self.model.request_body(request);
        retrier.send_with_retries(
            || self.endpoint.complete(&body),
            |failure| report(SamplingEvent::Retrying { why: &failure.why }),
        )
    }

    fn count_saved(&self, line: &LedgerLine, totals: &mut SamplingTotals) {
        totals.added += 1;
        if completion::is_cut_off(line.finish_reason.as_deref()) {
            totals.cut_off += 1;
        }
        if self.endpoint.is_stand_in_within(&line.completion) {
            totals.unmasked += 1;
        }
    }
}
